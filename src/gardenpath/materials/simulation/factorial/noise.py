"""How the times of one region vary, and the skewed distributions that give them that variation.

A time is shifted lognormal: (1 − s) m + (s m + d) L. Here m adds the participant's and the item's intercepts to the
mean, d is what the condition and the slopes add, L is lognormal with the mean 1, and s is the tail's share of the time.
So the expected time is m + d, and slow participants vary more than fast ones.

An effect lengthens the tail, as it does in real data. If it moved all times alike, its size on the log scale would be
about half as large again as in the SAP Benchmark, and the power on log times would be far too high.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from gardenpath.materials.simulation.factorial.settings import MAX_SKEW
from gardenpath.stats.arrays import Floats

_LEAST_SHARE_OF_MEAN = 0.1  # This keeps expected times positive, however large the SDs are.
_MOST_CHANGE_OF_TAIL = 3  # The rest of a larger effect goes into the shift.


@dataclass(frozen=True)
class Noise:
    """The standard deviations are in ms, as a mixed model of the region's raw times reports them."""

    mean_ms: float  # over all conditions
    participant_sd: float  # of the intercepts
    item_sd: float
    participant_slope_sd: Floats  # of each of `coding.code_random_slopes`; 0 for an effect between participants
    item_slope_sd: Floats
    residual_sd: float
    skew: float  # the skewness of one participant's times for one item

    @property
    def relative_residual_sd(self) -> float:
        """The SD of s L. The residual's variance is that of s L times the mean of m²."""
        return float(self.residual_sd / np.linalg.norm([self.mean_ms, self.participant_sd, self.item_sd]))

    @property
    def least_skew(self) -> float:
        """The skew at which s = 1. With less of it, some times would be negative."""
        return _compute_lognormal_skew(self.relative_residual_sd)

    def compute_times(self, baseline_ms: Floats, added_ms: Floats, z: Floats) -> Floats:
        """Return a time for each m, d and standard normal deviate."""
        sd_of_lognormal = _compute_lognormal_sd(self.skew)
        baseline_ms = np.maximum(baseline_ms, _LEAST_SHARE_OF_MEAN * baseline_ms.mean())
        expected = np.maximum(baseline_ms + added_ms, _LEAST_SHARE_OF_MEAN * baseline_ms)
        usual_tail = baseline_ms * self.relative_residual_sd / sd_of_lognormal
        tail = np.clip(usual_tail + added_ms, usual_tail / _MOST_CHANGE_OF_TAIL, usual_tail * _MOST_CHANGE_OF_TAIL)
        tail *= np.linalg.norm(usual_tail) / np.linalg.norm(tail)  # The residual SD holds over all conditions together.
        return np.asarray(expected + np.minimum(tail, expected) * (convert_to_lognormal(z, sd_of_lognormal) - 1))


def convert_to_lognormal(z: Floats, sd: float) -> Floats:
    """Return, for standard normal deviates, those of the lognormal distribution with the mean 1 and this SD."""
    sigma = np.sqrt(np.log1p(sd**2))
    return np.asarray(np.exp(sigma * z - sigma**2 / 2))


def _compute_lognormal_skew(sd: float) -> float:
    return sd**3 + 3 * sd


def _compute_lognormal_sd(skew: float) -> float:
    """Return the real root of sd³ + 3 sd = skew."""
    return float(2 * np.sinh(np.arcsinh(skew / 2) / 3))


def match_residuals(
    mean_ms: float, between_sd: float, raw_sd: float, log_sd: float, limits: tuple[float, float]
) -> tuple[float, float]:
    """Return the `residual_sd` and `skew` at which the times within the limits have these two residual SDs.

    Power depends on the residual SD of the scale that is analysed, so both scales are matched. The skewness of a
    sample would not do, since it hangs on its few slowest times. `between_sd` is the SD of the expected times.
    """
    expected = mean_ms * convert_to_lognormal(special.ndtri((np.arange(25) + 0.5) / 25), between_sd / mean_ms)
    z = np.linspace(-6, 7, 2601)

    def compute_mismatch(parameters: Floats) -> Floats:
        share, sd_of_lognormal = parameters
        times = np.outer(expected, 1 - share + share * convert_to_lognormal(z, sd_of_lognormal))
        weights = np.exp(-(z**2) / 2) * ((times >= limits[0]) & (times <= limits[1])) + 1e-300
        return np.log([_pool_sd(times, weights) / raw_sd, _pool_sd(np.log(times), weights) / log_sd])

    largest_sd = _compute_lognormal_sd(MAX_SKEW)
    start = [0.7, min(raw_sd / mean_ms / 0.7, largest_sd)]
    # The limits make the mismatch a step function, so its derivative is taken over wide steps.
    solution = optimize.least_squares(compute_mismatch, start, bounds=([0, 0], [1, largest_sd]), diff_step=0.02)
    share, sd_of_lognormal = solution.x
    return float(share * sd_of_lognormal * np.hypot(mean_ms, between_sd)), _compute_lognormal_skew(sd_of_lognormal)


def _pool_sd(values: Floats, weights: Floats) -> float:
    """Return the SD of the values around the means of their rows."""
    means = np.average(values, axis=1, weights=weights, keepdims=True)
    return float(np.sqrt(np.average((values - means) ** 2, weights=weights)))
