"""Weighing evidence: Holm's correction for multiple tests, and the Bayes factor for two samples."""

import math

import numpy as np
from numpy.typing import ArrayLike

from gardenpath.stats.arrays import Floats

_CAUCHY_SCALE = math.sqrt(2) / 2  # the default of R's BayesFactor package
_LARGEST_EXPONENT = 700  # exp() overflows a little above this


def adjust_by_holm(p: Floats) -> Floats:
    """Return p-values with Holm's correction. A missing p-value stays missing, and does not count as a test.

    The k-th smallest of m is multiplied by m − k + 1, and none may end up below a smaller one. statsmodels has this
    too, but importing it would add a second to every study.
    """
    tested = np.flatnonzero(np.isfinite(p))
    ascending = tested[np.argsort(p[tested])]
    adjusted = np.full(len(p), np.nan)
    adjusted[ascending] = np.maximum.accumulate(p[ascending] * np.arange(len(tested), 0, -1)).clip(max=1)
    return adjusted


def compute_bayes_factor(first_sample: ArrayLike, second_sample: ArrayLike) -> float:
    """Return the Bayes factor for a difference between two samples' means, against no difference.

    The size of the difference has a Cauchy prior (Rouder et al. 2009, equation 1). The result is missing if either
    sample has a single value, or if neither varies.
    """
    first, second = np.asarray(first_sample, float), np.asarray(second_sample, float)
    if min(len(first), len(second)) < 2 or np.ptp(first) + np.ptp(second) < 1e-12:
        return math.nan
    degrees_of_freedom = len(first) + len(second) - 2
    effective_n = 1 / (1 / len(first) + 1 / len(second))
    sum_of_squares = len(first) * first.var() + len(second) * second.var()
    t_squared = (first.mean() - second.mean()) ** 2 * effective_n * degrees_of_freedom / sum_of_squares

    # A Cauchy prior is a normal one whose variance g has an inverse chi-square prior. The integral runs over log g.
    log_g = np.linspace(-8, 60, 1400)
    inflation = 1 + effective_n * _CAUCHY_SCALE**2 * np.exp(log_g)
    log_kernel_ratio = np.log1p(t_squared / inflation / degrees_of_freedom) - np.log1p(t_squared / degrees_of_freedom)
    log_likelihood_ratio = -0.5 * np.log(inflation) - (degrees_of_freedom + 1) / 2 * log_kernel_ratio
    log_prior = -0.5 * (math.log(2 * math.pi) + log_g + np.exp(-log_g))
    return float(np.trapezoid(np.exp(np.minimum(log_likelihood_ratio + log_prior, _LARGEST_EXPONENT)), log_g))
