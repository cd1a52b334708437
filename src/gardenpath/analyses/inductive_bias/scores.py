"""The scores of one run, from a table of its sentences with the columns of `tables.PREDICTIONS`."""

import math

import pandas as pd

from gardenpath.stats.classification import compute_mcc


def compute_bias_score(test: pd.DataFrame) -> float:
    """Return the linguistic bias score, which is 1 for the linguistic rule and -1 for the surface rule.

    If the rules conflict on every sentence, it is the MCC of the predictions with the linguistic labels (Warstadt et
    al. 2020). In three structural tasks the surface rule gives both sentences of every test pair the same label, and
    its MCC would be that of guessing. The score is then the share of pairs that are labelled as by the linguistic
    rule, minus the share that are labelled as by the surface rule.
    """
    if (test["linguistic"] != test["surface"]).all():
        return compute_mcc(test["linguistic"], test["predicted"])
    return compute_pair_accuracy(test, "linguistic") - compute_pair_accuracy(test, "surface")


def compute_pair_accuracy(test: pd.DataFrame, rule: str = "linguistic") -> float:
    """Return the share of pairs in which both sentences got the rule's label. It is NaN if there are no pairs."""
    if test["pair"].isna().any():
        return math.nan
    return float((test["predicted"] == test[rule]).groupby(test["pair"]).all().mean())


def compute_control_mcc(test: pd.DataFrame) -> float:
    return compute_mcc(_select_labels(test), test["predicted"])


def compute_check_accuracy(check: pd.DataFrame) -> float:
    """Return the mean of the two labels' accuracies, which is 0.5 for a constant answer however rare one label is."""
    labels = _select_labels(check)
    return float((check["predicted"] == labels).groupby(labels).mean().mean())


def _select_labels(sentences: pd.DataFrame) -> pd.Series:
    """Return the linguistic labels, or the surface labels in a control task that has only those."""
    return sentences["linguistic"].fillna(sentences["surface"])
