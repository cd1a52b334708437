"""The generated tasks, checked by rules that see only the text."""

import functools
import re
from collections import Counter

import numpy as np
import pytest
from bias_rules import ADJECTIVES, CONTROL, IRREGULAR_PASTS, RAISING, RULES_OF_TASK, check_task, split_words

from gardenpath.analyses.inductive_bias.tasks.msgs import generate_task
from gardenpath.analyses.inductive_bias.tasks.names import GENERATED_TASKS
from gardenpath.analyses.inductive_bias.tasks.task import Amounts

every_task = pytest.mark.parametrize("name", RULES_OF_TASK)


@functools.cache
def generate(name):
    return generate_task(name, Amounts(train=120, test=240, held_out=0.1, inoculations=(0, 12)))


def test_there_are_twenty_tasks_and_nine_controls():
    assert set(GENERATED_TASKS) == set(RULES_OF_TASK) and len(RULES_OF_TASK) == 29


@every_task
def test_the_labels_are_those_of_the_text(name):
    task = generate(name)
    assert [len(part) for part in (task.train, task.held_out, task.inoculating, task.test)] == [120, 12, 12, 240]
    check_task(name, task)


@every_task
def test_a_sentence_has_no_slot_left_and_no_a_before_a_vowel(name):
    for sentence in generate(name).train + generate(name).test:
        assert re.fullmatch(r"[A-Z][a-z]+(,? [A-Za-z][a-z]*)+\.", sentence.text)
        assert not re.search(r"\ba ([aeiou]|\w+[^sua]s\b)", sentence.text.lower())


@every_task
def test_a_determiner_suits_its_noun(name):
    for sentence in generate(name).train + generate(name).test:
        text = sentence.text.lower()
        assert not re.search(r"\b(my|our|your|his|her|their) \w+ (who|whose|that)\b", text)
        assert not re.search(r"\b(this|one|another|every|each) \w+[^su]s\b", text)


@every_task
def test_neither_length_nor_punctuation_gives_a_test_label_away(name):
    test = generate(name).test
    for first, second in zip(test[::2], test[1::2], strict=True):
        assert first.pair == second.pair and re.findall(r"[^\w ]", first.text) == re.findall(r"[^\w ]", second.text)
        assert "length" in name or len(first.text.split()) == len(second.text.split())
    if "length" not in name:
        assert abs(np.corrcoef([len(each.text) for each in test], [each.label for each in test])[0, 1]) < 0.15


@every_task
def test_no_word_of_training_gives_a_test_label_away(name):
    task = generate(name)
    known = {word for sentence in task.train for word in split_words(sentence.text)}
    if "lexical_content" in name:
        known.remove("the")
    counts = [
        Counter(w for each in task.test if each.label == label for w in set(split_words(each.text))) for label in (0, 1)
    ]
    # The share of sentences that have a word differs little between the labels. A long sentence has more of any word.
    largest = max(abs(counts[0][word] - counts[1][word]) for word in known) / (len(task.test) / 2)
    assert largest < (0.3 if "length" in name else 0.2)


@pytest.mark.parametrize(
    ("feature", "words"),
    [("morphology", IRREGULAR_PASTS), ("category", ADJECTIVES), ("construction", CONTROL | RAISING)],
)
def test_the_words_that_decide_a_test_label_are_new(feature, words):
    task = generate(f"{feature}_control")
    in_training, in_test = (
        words & {word for sentence in part for word in split_words(sentence.text)}
        for part in (task.train + task.check + task.inoculating, task.test)
    )
    assert len(in_training) >= 10 and len(in_test) >= 10 and in_training.isdisjoint(in_test)


@pytest.mark.parametrize("part", ["train", "test"])
def test_the_order_of_the_verbs_says_nothing_about_the_main_one(part):
    sentences = getattr(generate("position_control"), part)
    verbs = [re.findall(r"\b(?!is|his|this)\w+(ing|s)\b", sentence.text.lower())[0] for sentence in sentences]
    cells = Counter(zip(verbs, (sentence.label for sentence in sentences), strict=True))
    assert len(cells) == 4 and len(set(cells.values())) == 1


def test_one_amount_changes_no_other_part():
    small = generate_task("category_vs_length", Amounts(train=20, test=10, inoculations=(4,)))
    large = generate("category_vs_length")
    assert small.train == large.train[:20] and small.test == large.test[:10]
    assert large.inoculate(4) == large.train[:-4] + small.inoculating and large.inoculate(0) == large.train
