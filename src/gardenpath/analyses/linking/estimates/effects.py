"""The observed slowdown against the predicted one, with confidence intervals and a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gardenpath.analyses.linking.estimates.fitting import Fit
from gardenpath.stats.arrays import Floats
from gardenpath.stats.contrasts import Contrasts
from gardenpath.stats.evidence import adjust_by_holm
from gardenpath.stats.intervals import compute_two_sided_p, estimate_ratio, find_bonferroni_t, find_critical_t
from gardenpath.variable_names import SURPRISAL

UNDERPREDICTS = "underpredicts"
OVERPREDICTS = "overpredicts"
UNCLEAR = "no clear difference"
TOO_LITTLE_DATA = "too little data"
# By the measure's `harder_is`. Such a model predicts no slowdown for any surprising word, so it cannot fall short.
WRONG_SLOPE = {1: "no positive slope", -1: "no negative slope"}


@dataclass(frozen=True)
class _Slowdowns:
    """The observed and the predicted contrast. Each array has an element for each row of `groups`."""

    groups: pd.DataFrame
    degrees_of_freedom: Floats
    observed_ms: Floats
    predicted_ms: Floats
    surprisal_bits: Floats
    observed_variance: Floats
    predicted_variance: Floats
    covariance: Floats


def tabulate_effects(
    contrasts: Contrasts,
    rows: pd.DataFrame,
    fit: Fit,
    by: Sequence[str],
    level: float,
    *,
    from_every_term: bool = False,
) -> pd.DataFrame:
    """Return a row for each group of `by`, with its observed and predicted slowdown and their difference.

    The prediction is that of the terms that involve surprisal, unless it is to come `from_every_term`.
    """
    slowdowns = _estimate_slowdowns(contrasts, rows, fit, by, from_every_term)
    critical_t = find_critical_t(slowdowns.degrees_of_freedom, level)
    numbers = pd.concat(
        [
            _tabulate_underprediction(slowdowns, critical_t, fit, level),
            _tabulate_intervals(slowdowns, critical_t),
            _tabulate_ratios(slowdowns, critical_t),
        ],
        axis=1,
    )
    numbers[SURPRISAL] = slowdowns.surprisal_bits
    keys = list(by) or ["circuit"]
    return pd.concat([slowdowns.groups[keys], numbers, slowdowns.groups.drop(columns=keys)], axis=1)


def _estimate_slowdowns(
    contrasts: Contrasts, rows: pd.DataFrame, fit: Fit, by: Sequence[str], from_every_term: bool
) -> _Slowdowns:
    predicted_ms, gradient = fit.predict_ms(from_every_term=from_every_term)
    estimates = contrasts.estimate(np.column_stack([rows["rt_ms"], predicted_ms, rows[SURPRISAL], gradient]), by)
    # A contrast is linear, so the contrast of the gradient is the gradient g of the predicted contrast. By the delta
    # method, the uncertainty of the coefficients adds g' cov(beta) g to the prediction's variance.
    contrast_gradient = estimates.values[:, 3:]
    slope_variance = np.einsum("gi,ij,gj->g", contrast_gradient, fit.covariance, contrast_gradient)
    return _Slowdowns(
        groups=estimates.groups,
        degrees_of_freedom=estimates.groups["df"].to_numpy(),
        observed_ms=estimates.values[:, 0],
        predicted_ms=estimates.values[:, 1],
        surprisal_bits=estimates.values[:, 2],
        observed_variance=estimates.covariance[:, 0, 0],
        predicted_variance=estimates.covariance[:, 1, 1] + slope_variance,
        covariance=estimates.covariance[:, 0, 1],
    )


def _tabulate_underprediction(slowdowns: _Slowdowns, critical_t: Floats, fit: Fit, level: float) -> pd.DataFrame:
    """A prediction that falls short gives a positive difference, also where harder words have lower values."""
    difference = fit.regression.measure.harder_is * (slowdowns.observed_ms - slowdowns.predicted_ms)
    variance = slowdowns.observed_variance - 2 * slowdowns.covariance + slowdowns.predicted_variance
    std_error = np.sqrt(variance.clip(min=0))
    with np.errstate(divide="ignore", invalid="ignore"):
        p = compute_two_sided_p(difference / std_error, slowdowns.degrees_of_freedom)
    p_adjusted = adjust_by_holm(p)
    bonferroni_t = find_bonferroni_t(slowdowns.degrees_of_freedom, level)
    verdicts = [
        _choose_verdict(difference[row], p_adjusted[row] < 1 - level, slowdowns.degrees_of_freedom[row], fit)
        for row in range(len(difference))
    ]
    return pd.DataFrame(
        {
            "observed_ms": slowdowns.observed_ms,
            "predicted_ms": slowdowns.predicted_ms,
            "underprediction_ms": difference,
            "low": difference - critical_t * std_error,
            "high": difference + critical_t * std_error,
            "verdict": verdicts,
            "std_error": std_error,
            "p": p,
            "p_adjusted": p_adjusted,
            "low_adjusted": difference - bonferroni_t * std_error,
            "high_adjusted": difference + bonferroni_t * std_error,
        }
    )


def _choose_verdict(underprediction_ms: float, significant: bool, degrees_of_freedom: float, fit: Fit) -> str:
    if np.isnan(degrees_of_freedom):
        return TOO_LITTLE_DATA
    harder_is = fit.regression.measure.harder_is
    if harder_is * fit.total_slope <= 0:
        return WRONG_SLOPE[harder_is]
    if not significant:
        return UNCLEAR
    return UNDERPREDICTS if underprediction_ms > 0 else OVERPREDICTS


def _tabulate_intervals(slowdowns: _Slowdowns, critical_t: Floats) -> pd.DataFrame:
    observed_margin = critical_t * np.sqrt(slowdowns.observed_variance)
    predicted_margin = critical_t * np.sqrt(slowdowns.predicted_variance)
    return pd.DataFrame(
        {
            "observed_low": slowdowns.observed_ms - observed_margin,
            "observed_high": slowdowns.observed_ms + observed_margin,
            "predicted_low": slowdowns.predicted_ms - predicted_margin,
            "predicted_high": slowdowns.predicted_ms + predicted_margin,
        }
    )


def _tabulate_ratios(slowdowns: _Slowdowns, critical_t: Floats) -> pd.DataFrame:
    """Return the share of the slowdown that is predicted, and its inverse, by which the slope would have to grow."""
    share = estimate_ratio(
        slowdowns.predicted_ms,
        slowdowns.observed_ms,
        numerator_variance=slowdowns.predicted_variance,
        denominator_variance=slowdowns.observed_variance,
        covariance=slowdowns.covariance,
        critical_t=critical_t,
    )
    factor = estimate_ratio(
        slowdowns.observed_ms,
        slowdowns.predicted_ms,
        numerator_variance=slowdowns.observed_variance,
        denominator_variance=slowdowns.predicted_variance,
        covariance=slowdowns.covariance,
        critical_t=critical_t,
    )
    return pd.DataFrame(
        {
            "predicted_share": share.estimate,
            "share_low": share.low,
            "share_high": share.high,
            "scale_factor": factor.estimate,
            "factor_low": factor.low,
            "factor_high": factor.high,
        }
    )
