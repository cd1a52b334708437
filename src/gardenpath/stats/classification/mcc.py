"""The Matthews correlation coefficient (MCC) of predicted classes, and its confidence interval."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gardenpath.stats.accuracy import compute_wilson_interval
from gardenpath.stats.arrays import Floats

_RESAMPLES = 2000
# A plain bootstrap never draws a kind of error that did not occur, so ten right answers would give the interval 1 to 1.
# Half an example is therefore added to each cell of the table, as in Jeffreys's prior.
_ADDED_TO_EACH_CELL = 0.5


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def widen(self, factor: float) -> "Estimate":
        """Return the estimate with both its margins multiplied by the factor, within the range of a correlation."""
        low, high = np.clip(self.value + factor * (np.array([self.low, self.high]) - self.value), -1, 1)
        return Estimate(self.value, float(low), float(high))


def compute_mcc(truth: ArrayLike, predicted: ArrayLike) -> float:
    """Return the MCC of classes that are numbered from 0. It is 0 if either side has only one class."""
    return float(compute_mcc_of_counts(_count_confusions(truth, predicted)))


def estimate_mcc(truth: ArrayLike, predicted: ArrayLike, level: float) -> Estimate:
    """Return the MCC with a percentile bootstrap interval over the examples."""
    counts = _count_confusions(truth, predicted)
    n = int(counts.sum())
    if n == 0:
        return Estimate(np.nan, np.nan, np.nan)
    # Drawing examples with replacement is drawing the cells of their table from a multinomial distribution.
    weights = counts.ravel() + _ADDED_TO_EACH_CELL
    resampled = np.random.default_rng(0).multinomial(n, weights / weights.sum(), _RESAMPLES).reshape(-1, *counts.shape)
    return _add_interval(float(compute_mcc_of_counts(counts)), compute_mcc_of_counts(resampled), level)


def estimate_means_over_runs(
    truth: NDArray[np.bool_], runs: NDArray[np.bool_], level: float
) -> tuple[Estimate, Estimate]:
    """Return the mean MCC and the mean accuracy of predictions that are given as (runs, examples).

    The bootstrap draws both the examples and the runs anew. All runs were tested on the same examples, and so they
    share each draw of them. The accuracy's interval is never narrower than Wilson's for the examples alone.
    """
    n_runs, n = runs.shape
    # Examples with the same label and the same predictions are interchangeable, so only their counts are drawn.
    cells = np.hstack([2 * truth + runs, np.tile(np.arange(4), (n_runs, 1))])  # The last four are the added examples.
    patterns, pattern = np.unique(cells, axis=1, return_inverse=True)  # (runs, patterns), with cells from 0 to 3
    counts, added = (np.bincount(part, minlength=patterns.shape[1]) for part in np.split(pattern.ravel(), [n]))
    weights, rng = counts + _ADDED_TO_EACH_CELL * added, np.random.default_rng(0)
    drawn = np.vstack([counts, rng.multinomial(n, weights / weights.sum(), _RESAMPLES)])  # The first row is the data.
    tables = np.einsum("dp,rpc->drc", drawn, np.eye(4)[patterns], optimize=True).reshape(len(drawn), n_runs, 2, 2)
    drawn_runs = np.vstack([np.arange(n_runs), rng.integers(n_runs, size=(_RESAMPLES, n_runs))])

    def estimate(values: Floats) -> Estimate:
        means = np.take_along_axis(values, drawn_runs, axis=1).mean(axis=1)
        return _add_interval(float(means[0]), means[1:], level)

    accuracy = estimate(np.trace(tables, axis1=-2, axis2=-1) / n)
    low, high = compute_wilson_interval(np.array(accuracy.value), np.array(n, float), level)
    widened = Estimate(accuracy.value, min(accuracy.low, float(low)), max(accuracy.high, float(high)))
    return estimate(compute_mcc_of_counts(tables)), widened


def _add_interval(value: float, resampled: Floats, level: float) -> Estimate:
    low, high = np.quantile(resampled, [(1 - level) / 2, (1 + level) / 2])
    return Estimate(value, min(float(low), value), max(float(high), value))


def _count_confusions(truth: ArrayLike, predicted: ArrayLike) -> Floats:
    """Return the number of examples in each true class (the rows) and each predicted class (the columns)."""
    rows, columns = np.asarray(truth, dtype=np.intp), np.asarray(predicted, dtype=np.intp)
    n_classes = int(max(rows.max(initial=1), columns.max(initial=1))) + 1
    return np.bincount(rows * n_classes + columns, minlength=n_classes**2).reshape(n_classes, -1).astype(float)


def compute_mcc_of_counts(counts: ArrayLike) -> Floats:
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
