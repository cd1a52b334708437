"""Turning scores into two classes, by a threshold that is chosen on other examples."""

import numpy as np
from numpy.typing import NDArray

from gardenpath.stats.arrays import Codes, Floats
from gardenpath.stats.classification.mcc import compute_mcc_of_counts

# These keep the time of `measure_widening` the same for any number of examples.
_RESAMPLES = 300
_MAX_FOLDS = 10
_MAX_CUTS = 100


def choose_threshold(scores: Floats, is_positive: NDArray[np.bool_]) -> float:
    """Return the cut with the highest MCC, when scores above it count as positive. Of equals, it is the lowest.

    It lies halfway between two scores. If no cut does better than chance, every score counts as positive.
    """
    values, rank = np.unique(scores, return_inverse=True)
    missed = np.bincount(rank, is_positive, len(values)).cumsum()[:-1]
    rejected = np.bincount(rank, ~is_positive, len(values)).cumsum()[:-1]
    cells = [rejected, (~is_positive).sum() - rejected, missed, is_positive.sum() - missed]
    mcc = compute_mcc_of_counts(np.stack(cells, axis=-1).reshape(-1, 2, 2))
    if mcc.max(initial=0) <= 0:
        return -np.inf
    best = int(mcc.argmax())
    return float((values[best] + values[best + 1]) / 2)


def deal_into_folds(group: Codes, is_positive: NDArray[np.bool_], n_folds: int) -> Codes:
    """Return each example's fold. A group stays together, and each class is spread evenly over the folds."""
    is_group_positive = np.bincount(group, is_positive) > 0
    order = np.lexsort((np.random.default_rng(0).random(len(is_group_positive)), is_group_positive))
    return np.asarray(np.argsort(order) % n_folds)[group]


def predict_by_cross_validation(scores: Floats, is_positive: NDArray[np.bool_], fold: Codes) -> NDArray[np.bool_]:
    """Classify the scores of each fold by the threshold that is best for all the other folds."""
    predicted = np.zeros(len(scores), dtype=bool)
    for number in np.unique(fold):
        is_in_fold = fold == number
        predicted[is_in_fold] = scores[is_in_fold] > choose_threshold(scores[~is_in_fold], is_positive[~is_in_fold])
    return predicted


def measure_widening(scores: Floats, is_positive: NDArray[np.bool_], fold: Codes) -> float:
    """Return the factor by which the choice of the thresholds increases the standard error of the MCC.

    A bootstrap of the predictions takes the thresholds as given, and its interval is too narrow. This compares it with
    a bootstrap that repeats the whole cross-validation, on a table of counts by fold, band of scores and class.
    """
    n = len(scores)
    if n == 0:
        return 1.0
    band = np.searchsorted(np.sort(scores), scores) * _MAX_CUTS // n
    counts = np.zeros((_MAX_FOLDS, _MAX_CUTS, 2))
    np.add.at(counts, (fold % _MAX_FOLDS, band, is_positive.astype(np.intp)), 1)
    resampled = np.random.default_rng(0).multinomial(n, counts.ravel() / n, _RESAMPLES).reshape(-1, *counts.shape)
    drawn = np.concatenate([counts[None], resampled])  # (draws, folds, bands, classes). The first draw is the data.
    below = drawn.cumsum(2) - drawn
    tables = np.stack([below, drawn.sum(2, keepdims=True) - below], axis=-1)  # for a cut below each band
    best_cut = compute_mcc_of_counts(tables.sum(1, keepdims=True) - tables).argmax(2)  # (draws, folds)

    def compute_standard_error(cuts: Codes) -> float:
        chosen = np.take_along_axis(tables, cuts[..., None, None, None], axis=2)
        return float(compute_mcc_of_counts(chosen.sum((1, 2)))[1:].std())

    with_given_cuts = compute_standard_error(best_cut[:1])
    return max(compute_standard_error(best_cut) / with_given_cuts, 1.0) if with_given_cuts > 0 else 1.0
