"""A warning that several models share is given once."""

import json
import random

import pytest
from builders import DEMO
from in_process import run_jobs

from gardenpath.pipeline.jobs.notes import merge_notes_of_models


@pytest.mark.parametrize(
    ("notes", "merged"),
    [
        (["a: flat.", "other", "b: flat.", "c: odd."], ["For each of a and b: flat.", "other", "c: odd."]),
        (["c: flat.", "a: flat.", "b: flat."], ["For every model: flat."]),
        (["a: flat.", "a: flat."], ["a: flat."]),
        (["a: 2 words.", "b: 3 words."], ["a: 2 words.", "b: 3 words."]),
        (["a.csv: empty.", "b.csv: empty.", "a: empty."], ["a.csv: empty.", "b.csv: empty.", "a: empty."]),
        (["[gaze] a: x", "[total] c: x", "[gaze] b: x"], ["[gaze] For each of a and b: x", "[total] c: x"]),
    ],
)
def test_only_the_same_warning_of_several_models_is_merged(notes, merged):
    assert merge_notes_of_models(notes, ["a", "b", "c"]) == merged


def test_a_models_name_may_hold_any_character():
    notes = ["m: big: flat.", "[m] (2): flat.", "m: flat."]
    assert merge_notes_of_models(notes, ["m", "m: big", "[m] (2)"]) == ["For every model: flat."]
    assert merge_notes_of_models(notes[2:], ["m"]) == ["m: flat."]


def test_each_model_keeps_just_its_own_warnings():
    rng, models = random.Random(0), ["a", "b", "c"]
    for _ in range(200):
        given = [(rng.choice(models), rng.choice("xyz")) for _ in range(6)]
        kept = []
        for note in merge_notes_of_models([f"{model}: {text}" for model, text in given], models):
            names, text = note.split(": ")
            named = models if names == "For every model" else names.removeprefix("For each of ").split(" and ")
            kept += [(model, text) for model in named]
        assert sorted(kept) == sorted(set(given))


def test_a_run_and_its_report_give_a_shared_warning_once(cli, write, tmp_path):
    write("corpus.txt", "owls hunt\n" * 100)
    models = [f"{{name: {name}, type: ngram, corpus: corpus.txt}}" for name in "ab"]
    study = write("s.yaml", f"models: [{', '.join(models)}]\nsuites: {DEMO / 'suites/npi_ever.json'}\n")
    printed = cli("run", study, "--cores", 1).stderr
    for text in (printed, (tmp_path / "results/s/report.html").read_text("utf-8")):
        assert "For every model: " in text
        assert not any(f"{opening}{name}: " in text for opening in ("Warning: ", "<li>") for name in "ab")


def test_a_warning_from_scoring_words_names_its_models(write):
    write("corpus.txt", "Owls hunt. Voles hide.\n" * 100)
    write("owls.csv", "item,condition,start,end\n1,a,Owls hunt. Voles,hide.\n1,b,Owls hunt. Voles,hunt.\n")
    entries = [
        {"name": name, "type": "ngram", "corpus": {"source": "corpus.txt", "split_sentences": name != "whole"}}
        for name in ("a", "b", "whole")
    ]
    suite = {"source": "owls.csv", "predictions": ["(2;%b%) > (2;%a%)"]}
    notes = run_jobs(write("s.yaml", json.dumps({"models": entries, "suites": [suite]}))).notes
    assert [note.partition(": ")[0] for note in notes if "starts afresh" in note] == ["a", "b"]
