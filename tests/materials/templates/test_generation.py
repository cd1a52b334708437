"""Stimuli from templates. The vocabulary and the templates are model-written."""

import json

import pytest
from builders import DEMO
from experiments import demo_suites

from gardenpath import GardenpathError
from gardenpath.materials.templates.generation import generate_files
from gardenpath.stimuli.suites.suite import CIRCUITS

VOCABULARY = """word,category,lemma,number,kind,takes
owl,noun,owl,sg,animal,
owls,noun,owl,pl,animal,
tap,noun,tap,sg,thing,
hoots,verb,hoot,sg,,animal
hoot,verb,hoot,pl,,animal
falls,verb,fall,sg,,animal|thing
fall,verb,fall,pl,,animal|thing
"""
TEMPLATES = """vocabulary: words.csv
seed: 1
templates:
  - name: agreement
    items: 5
    slots:
      subject: {category: noun}
      verb: {category: verb, number: {same_as: subject}, takes: {same_as: subject.kind}}
      wrong: {lemma: {same_as: verb}, number: {differs_from: subject}}
    good: "{subject} {verb}."
    bad: "{subject} {wrong}."
"""


@pytest.fixture
def pairs(write):
    write("words.csv", VOCABULARY)

    def pairs(old="", new=""):
        text = generate_files(write("t.yaml", TEMPLATES.replace(old, new)))["pairs/agreement.jsonl"]
        return [(row["good"], row["bad"]) for row in map(json.loads, text.splitlines())]

    return pairs


def test_every_requirement_holds_and_nothing_repeats(pairs):
    assert sorted(pairs()) == [
        ("Owl falls.", "Owl fall."),
        ("Owl hoots.", "Owl hoot."),
        ("Owls fall.", "Owls falls."),
        ("Owls hoot.", "Owls hoots."),
        ("Tap falls.", "Tap fall."),
    ]
    assert pairs() == pairs() != pairs("seed: 1", "seed: 2")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("items: 5", "items: 6", "gives only 5 items"),
        ("category: noun", "category: name", "no word fits the slot 'subject'"),
        (
            "subject.kind",
            "subject.lemma",
            "cannot be satisfied: no word is left for the slot 'verb' that fits with subject",
        ),
        ("{same_as: subject}", "{same_as: subject, differs_from: subject}", "cannot be satisfied"),
        (
            "items: 5",
            "items: 5\n    corpus_sentences: 9\n    grammatical: god",
            "no condition 'god'. Did you mean 'good'",
        ),
        ("takes:", "take:", "no feature 'take'. Did you mean 'takes'"),
        ("same_as: verb", "same_as: vreb", "no slot 'vreb'"),
        ("{wrong}.", "{wrong.__class__}.", "not a slot"),
    ],
)
def test_mistakes(pairs, old, new, complaint):
    with pytest.raises(GardenpathError, match=complaint):
        pairs(old, new)


@pytest.mark.parametrize("line", ["circuit: Agreement", "predictions: 1 > 0", "grammatical: bad"])
def test_a_key_that_cannot_act_is_pointed_out(pairs, notes, line):
    assert pairs("items: 5", f"items: 5\n    {line}") == pairs()
    assert len(notes) == 1 and f"'{line.split(':')[0]}' has no effect" in notes[0]


def test_the_demos_material_is_what_its_templates_give(notes):
    files = generate_files(DEMO / "templates.yaml")
    assert files == {name: (DEMO / name).read_text("utf-8") for name in files}
    assert not notes
    suites = demo_suites()
    assert {suite.circuit for suite in suites} == set(CIRCUITS)
    assert not {s.sentence.text for suite in suites for s in suite.stimuli} & set(files["corpus.txt"].splitlines())
