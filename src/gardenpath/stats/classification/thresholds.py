"""Turning scores into two classes, by a threshold that is chosen on other examples."""

import numpy as np
from numpy.typing import NDArray

from gardenpath.stats.arrays import Codes, Floats
from gardenpath.stats.classification.mcc import compute_mcc_of_counts

# A bootstrap of cross-validated predictions takes their thresholds as given, and its 95% interval holds the true MCC in
# about 90% of simulated studies. Margins that are longer by this factor mend that (see
# benchmarks/acceptability_calibration.py). Repeating the choice in each bootstrap sample makes them far too long.
WIDENING_FOR_THRESHOLD = 1.25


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
