"""Confidence intervals that resample whole sentences, since the words of a sentence are not independent."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gardenpath.ragged import Indexes

RESAMPLES = 1000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def name_columns(self, name: str, prefix: str = "") -> dict[str, float]:
        """Return the estimate as cells of a table. The interval's columns begin with the prefix."""
        return {name: self.value, f"{prefix}low": self.low, f"{prefix}high": self.high}


class SentenceBootstrap:
    """Percentile intervals for values of which there is one for each example. Every call draws the same resamples."""

    def __init__(self, sentence_of_example: Indexes, level: float) -> None:
        self.sentences = np.unique(sentence_of_example, return_inverse=True)[1]
        self.level = level

    def estimate_mean(self, values: ArrayLike) -> Estimate:
        return self.estimate_ratio(values, np.ones(len(self.sentences)))

    def estimate_ratio(self, numerators: ArrayLike, denominators: ArrayLike) -> Estimate:
        """Estimate sum(numerators) / sum(denominators)."""
        totals = self._total_by_sentence(numerators, denominators)
        return self._summarise(totals[0].sum() / totals[1].sum(), self._resample_ratios(totals))

    def estimate_gain(self, parts: ArrayLike, earlier_parts: ArrayLike) -> Estimate:
        """Estimate one ratio minus another. Each is given as its numerators and its denominators."""
        later, earlier = (self._total_by_sentence(*np.asarray(each)) for each in (parts, earlier_parts))
        gain = later[0].sum() / later[1].sum() - earlier[0].sum() / earlier[1].sum()
        return self._summarise(gain, self._resample_ratios(later) - self._resample_ratios(earlier))

    def _total_by_sentence(self, *columns: ArrayLike) -> np.ndarray:
        return np.stack([np.bincount(self.sentences, np.asarray(column, dtype=float)) for column in columns])

    def _resample_ratios(self, totals: np.ndarray) -> np.ndarray:
        rng, count = np.random.default_rng(0), totals.shape[1]
        sums = np.array([totals[:, rng.integers(count, size=count)].sum(axis=1) for _ in range(RESAMPLES)])
        return np.asarray(sums[:, 0] / sums[:, 1])

    def _summarise(self, value: float, resampled: np.ndarray) -> Estimate:
        if self.sentences.max() == 0:  # One sentence shows no variation.
            return Estimate(float(value), np.nan, np.nan)
        low, high = np.quantile(resampled, [(1 - self.level) / 2, (1 + self.level) / 2])
        return Estimate(float(value), float(low), float(high))
