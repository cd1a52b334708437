"""The scores of classifiers that follow a known rule."""

import numpy as np
import pandas as pd
import pytest
from bias_rules import RULES_OF_TASK
from sklearn.metrics import balanced_accuracy_score, matthews_corrcoef

from gardenpath.analyses.inductive_bias import scores
from gardenpath.analyses.inductive_bias.sentences import tabulate_sentences
from gardenpath.analyses.inductive_bias.tasks.msgs import generate_task
from gardenpath.analyses.inductive_bias.tasks.task import Amounts


@pytest.mark.parametrize("name", [name for name in RULES_OF_TASK if "_vs_" in name])
def test_the_linguistic_rule_scores_one_and_the_surface_rule_minus_one(name):
    test = tabulate_sentences(generate_task(name, Amounts(train=2, test=16)), ["test"])
    for rule, score, pair_accuracy in zip(RULES_OF_TASK[name], (1, -1), (1, 0), strict=True):
        test["predicted"] = test["sentence"].map(rule).astype(int)
        assert (scores.compute_bias_score(test), scores.compute_pair_accuracy(test)) == (score, pair_accuracy)


def test_where_the_surface_rule_gives_a_pair_one_label_it_still_scores_minus_one():
    test = pd.DataFrame({"pair": np.repeat(range(4), 2), "linguistic": [1, 0] * 4, "surface": 1})
    assert scores.compute_bias_score(test.assign(predicted=test["linguistic"])) == 1
    assert scores.compute_bias_score(test.assign(predicted=test["surface"])) == -1
    assert (
        scores.compute_bias_score(test.assign(predicted=[1, 0, 1, 1, 0, 0, 0, 1])) == 0
    )  # each way once, as by chance
    mixed = test.assign(predicted=[1, 0, 1, 0, 1, 1, 0, 0])
    assert (scores.compute_bias_score(mixed), scores.compute_pair_accuracy(mixed)) == (0.25, 0.5)


@pytest.mark.parametrize("seed", range(5))
def test_noisy_predictions_of_unbalanced_labels_score_as_in_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    labels = (rng.random(80) < 0.3).astype(int)
    predicted = np.where(rng.random(80) < 0.3, 1 - labels, labels)
    test = pd.DataFrame({"pair": None, "linguistic": labels, "surface": 1 - labels, "predicted": predicted})
    assert scores.compute_bias_score(test) == pytest.approx(matthews_corrcoef(labels, predicted))
    assert scores.compute_check_accuracy(test) == pytest.approx(balanced_accuracy_score(labels, predicted))
    assert np.isnan(scores.compute_pair_accuracy(test))
