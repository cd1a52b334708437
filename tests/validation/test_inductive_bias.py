"""The tasks of inductive bias at their published size."""

import pandas as pd
import pytest
from bias_rules import RULES_OF_TASK, check_task

from gardenpath.analyses.inductive_bias.scores import compute_bias_score, compute_pair_accuracy
from gardenpath.analyses.inductive_bias.sentences import tabulate_sentences
from gardenpath.analyses.inductive_bias.tasks.msgs import generate_task
from gardenpath.analyses.inductive_bias.tasks.structural import read_structural_task
from gardenpath.analyses.inductive_bias.tasks.task import Amounts

PUBLISHED = Amounts(train=10_000, test=10_000, held_out=0.1)
# What the linear rule says of the two sentences of a test pair follows from each task's design.
LINEAR_LABELS = {"subject_aux_inversion": [0, 1], "reflexive": [1, 1], "npi": [1, 1], "tense": [0, 0]}


@pytest.mark.parametrize("name", RULES_OF_TASK)
def test_every_label_of_a_generated_task_is_that_of_its_text(name):
    check_task(name, generate_task(name, Amounts(train=10_000, test=10_000, inoculations=(0.01,))))


@pytest.mark.parametrize("name", LINEAR_LABELS)
def test_a_structural_task_is_scored_on_the_pairs_that_tell_the_rules_apart(name, shared):
    task = read_structural_task(name, PUBLISHED)
    lines = (shared / f"data/structural-bias/{name}/test_full.tsv").read_text("utf-8").splitlines()
    telling = [line.split("\t") for number, line in enumerate(lines) if number % 4 >= 2]
    assert {(each.text, each.label) for each in task.test} == {(row[3].strip(), int(row[1])) for row in telling}
    assert len(task.train) == 10_000
    assert all(each.linguistic == each.surface for each in task.train + task.held_out + task.check)
    texts = pd.Series([each.text for each in task.train + task.held_out + task.check + task.test])
    assert texts.is_unique

    test = tabulate_sentences(task, ["test"])
    structural = test.assign(predicted=test["linguistic"])
    linear = test.assign(predicted=LINEAR_LABELS[name] * (len(test) // 2))
    assert (compute_bias_score(structural), compute_pair_accuracy(structural)) == (1, 1)
    assert (compute_bias_score(linear), compute_pair_accuracy(linear)) == (-1, 0)
