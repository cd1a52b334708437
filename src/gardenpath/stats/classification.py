"""The Matthews correlation coefficient (MCC) of predicted classes, its interval, and thresholds that maximise it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gardenpath.stats.arrays import Codes, Floats

_RESAMPLES = 2000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def compute_mcc(truth: ArrayLike, predicted: ArrayLike) -> float:
    """Return the MCC of classes that are numbered from 0. It is 0 if either side has only one class."""
    return float(_compute_mcc_of_counts(_count_confusions(truth, predicted)))


def estimate_mcc(truth: ArrayLike, predicted: ArrayLike, level: float) -> Estimate:
    """Return the MCC with a percentile bootstrap interval over the examples."""
    counts = _count_confusions(truth, predicted)
    n = int(counts.sum())
    if n == 0:
        return Estimate(np.nan, np.nan, np.nan)
    # Drawing examples with replacement is drawing the cells of their table from a multinomial distribution.
    resampled = np.random.default_rng(0).multinomial(n, counts.ravel() / n, _RESAMPLES).reshape(-1, *counts.shape)
    low, high = np.quantile(_compute_mcc_of_counts(resampled), [(1 - level) / 2, (1 + level) / 2])
    return Estimate(float(_compute_mcc_of_counts(counts)), float(low), float(high))


def _count_confusions(truth: ArrayLike, predicted: ArrayLike) -> Floats:
    """Return the number of examples in each true class (the rows) and each predicted class (the columns)."""
    rows, columns = np.asarray(truth, dtype=np.intp), np.asarray(predicted, dtype=np.intp)
    n_classes = int(max(rows.max(initial=1), columns.max(initial=1))) + 1
    return np.bincount(rows * n_classes + columns, minlength=n_classes**2).reshape(n_classes, -1).astype(float)


def _compute_mcc_of_counts(counts: ArrayLike) -> Floats:
    """Return the MCC of each table in the last two axes, which is quicker than calling scikit-learn for each.

    With n examples, c of them right, and t and p the counts of the true and the predicted classes (Gorodkin 2004):

        MCC = (c n - t·p) / sqrt((n² - t·t) (n² - p·p))
    """
    counts = np.asarray(counts, dtype=float)
    true, predicted = counts.sum(-1), counts.sum(-2)
    n = true.sum(-1)
    covariance = np.trace(counts, axis1=-2, axis2=-1) * n - (true * predicted).sum(-1)
    variances = (n**2 - (true**2).sum(-1)) * (n**2 - (predicted**2).sum(-1))
    return np.where(variances > 0, covariance / np.sqrt(variances.clip(min=1)), 0.0)


def choose_threshold(scores: Floats, is_positive: NDArray[np.bool_]) -> float:
    """Return the cut with the highest MCC, when scores above it count as positive. Of equals, it is the lowest.

    It lies halfway between two scores. If no cut does better than chance, every score counts as positive.
    """
    values, rank = np.unique(scores, return_inverse=True)
    missed = np.bincount(rank, is_positive, len(values)).cumsum()[:-1]
    rejected = np.bincount(rank, ~is_positive, len(values)).cumsum()[:-1]
    cells = [rejected, (~is_positive).sum() - rejected, missed, is_positive.sum() - missed]
    mcc = _compute_mcc_of_counts(np.stack(cells, axis=-1).reshape(-1, 2, 2))
    if mcc.max(initial=0) <= 0:
        return -np.inf
    best = int(mcc.argmax())
    return float((values[best] + values[best + 1]) / 2)


def predict_by_cross_validation(scores: Floats, is_positive: NDArray[np.bool_], fold: Codes) -> NDArray[np.bool_]:
    """Classify the scores of each fold by the threshold that is best for all the other folds."""
    predicted = np.zeros(len(scores), dtype=bool)
    for number in np.unique(fold):
        is_in_fold = fold == number
        predicted[is_in_fold] = scores[is_in_fold] > choose_threshold(scores[~is_in_fold], is_positive[~is_in_fold])
    return predicted
