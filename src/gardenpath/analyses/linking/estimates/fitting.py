"""The linking model: reading time as a linear function of surprisal and other predictors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd
from scipy.special import expit

from gardenpath.analyses.linking.estimates.design_matrix import (
    DesignMatrix,
    build_design_matrix,
    compute_response,
    get_variable,
)
from gardenpath.analyses.linking.estimates.random_effects import fit_fullest_structure
from gardenpath.analyses.linking.regression import Regression
from gardenpath.stats.arrays import Floats, Mask, compute_column_scales
from gardenpath.stats.formulas import list_names
from gardenpath.stats.least_squares import find_independent_columns

_MIN_RESPONSES = 10


class CannotFit(Exception):
    """The data do not allow this fit. The rest of the analysis goes on, and says so."""


@dataclass(frozen=True)
class Fit:
    """A fitted linking model. `design`, `fitted_ms` and `rt_ms` cover every row, also those that were not fitted on.

    `total_slope` is the mean change in the response when a word and each earlier word in the regression gain one
    bit. Without spillover or interactions it is the coefficient of surprisal.
    """

    regression: Regression  # as it was fitted, without the terms that had to be left out
    terms: list[str]
    of_surprisal: Mask  # the terms that involve surprisal
    design: Floats  # (rows, terms)
    due_to_surprisal: Floats  # the design minus what it would be if every surprisal were 0 bits
    beta: Floats
    covariance: Floats  # of beta
    fitted_ms: Floats  # with the random effects
    linear_predictor: Floats  # the same on the scale of the coefficients
    rt_ms: Floats
    n: int  # the number of rows that were fitted on
    log_likelihood: float
    sigma: float
    total_slope: float
    total_slope_error: float
    standard_errors: str  # how they were computed
    singular: bool
    note: str  # how the fit differs from the planned one, and why
    theta: Floats | None  # the parameters of the random effects
    response_sd: float = 1.0  # If the response was standardised, `beta` is this many times the fitted coefficients.
    response_mean: float = 0.0  # If the response was standardised, this much was taken out of the intercept.

    @property
    def aic(self) -> float:
        """Akaike's criterion. As in R, the variances of the random effects and of the residuals count as parameters."""
        n_variances = (0 if self.theta is None else len(self.theta)) + (0 if self.regression.measure.is_binary else 1)
        return 2 * (len(self.beta) + n_variances) - 2 * self.log_likelihood

    @property
    def method(self) -> str:
        if self.regression.measure.is_binary:
            return "mixed_logistic" if self.regression.random else "logistic"
        return "mixed" if self.regression.random else "ols"

    def predict_ms(self, *, from_every_term: bool = False) -> tuple[Floats, Floats]:
        """Return each row's time that is due to surprisal, or to every term, and that time's gradient in beta."""
        design = self.design if from_every_term else self.due_to_surprisal
        if self.regression.measure.is_binary:
            return self._predict_probability(design)
        offset = self.response_mean if from_every_term else 0.0
        if not self.regression.log_rt:
            return design @ self.beta + offset, design
        # On the log scale the terms multiply the time: time = T exp(x β) / mean(exp(x β)), where T is the mean time.
        # A word with x = 0 takes time too. That is not due to the terms, and matters if a region's words are summed.
        factor = np.exp((design - design.mean(axis=0)) @ self.beta)
        time_ms = self.rt_ms.mean() * factor / factor.mean()
        time_at_zero_ms = self.rt_ms.mean() * np.exp(-design.mean(axis=0) @ self.beta - offset) / factor.mean()
        weighted_mean = factor @ design / factor.sum()
        gradient = time_ms[:, None] * (design - weighted_mean) + time_at_zero_ms * weighted_mean
        return time_ms - time_at_zero_ms, gradient

    def _predict_probability(self, design: Floats) -> tuple[Floats, Floats]:
        """Return σ(η) − σ(η − (x − mean x) β): how much more likely a 1 is than if these terms had their mean value.

        η is the row's own fitted log odds, since a step in log odds changes a middling probability most.
        """
        centred = design - design.mean(axis=0)
        p, at_mean = expit(self.linear_predictor), expit(self.linear_predictor - centred @ self.beta)
        gradient = (p * (1 - p))[:, None] * self.design - (at_mean * (1 - at_mean))[:, None] * (self.design - centred)
        return p - at_mean, gradient


def mark_rows_to_fit(rows: pd.DataFrame, words: str) -> Mask:
    """Mark the responses from which the slope is taken, given a value of the setting `slope_from`."""
    if words == "non_critical":
        return np.asarray(~rows["critical"])
    return np.asarray(rows["filler"]) if words == "fillers" else np.ones(len(rows), dtype=bool)


def fit_linking_model(
    rows: pd.DataFrame,
    regression: Regression,
    fit_on: Mask | None = None,
    *,
    clustered: bool = True,
    start_from: Fit | None = None,
) -> Fit:
    """Fit the regression by maximum likelihood. Raise CannotFit if the data do not allow that.

    Args:
        rows: The responses, each of which has every predictor (see `find_usable_rows`).
        regression: The planned regression. Terms that the data do not support are left out, with a note.
        fit_on: The rows to estimate the model from. By default these are all rows.
        clustered: Whether a fit by least squares gets clustered standard errors.
        start_from: An earlier fit. The search starts from it, if it has the same random terms.
    """
    if fit_on is None:
        fit_on = np.ones(len(rows), dtype=bool)
    n_fitted = int(fit_on.sum())
    if n_fitted < _MIN_RESPONSES:
        raise CannotFit(f"only {n_fitted} responses have every predictor")

    # Raw counts beside bits would stall the optimiser, so the columns are scaled. They are not centred, since
    # centring would change what uncorrelated random slopes mean.
    full_design = build_design_matrix(rows, regression)
    full_scale = compute_column_scales(full_design.matrix[fit_on])
    kept = find_independent_columns(full_design.matrix[fit_on] / full_scale)
    if (regression.has_surprisal and not (kept & full_design.of_surprisal).any()) or n_fitted <= 2 * kept.sum():
        raise CannotFit("surprisal does not vary enough, or there are too few responses")
    design, scale = full_design.matrix[:, kept], full_scale[kept]
    notes = _note_dropped_terms(rows, regression, full_design, kept)
    fixed = _write_fixed_part(list(compress(full_design.formula_terms, kept))) if notes else regression.fixed

    response = compute_response(rows, regression)
    logistic = regression.measure.is_binary
    if logistic and min(response[fit_on].sum(), (1 - response[fit_on]).sum()) < _MIN_RESPONSES:
        raise CannotFit(f"fewer than {_MIN_RESPONSES} responses differ from the rest")
    starts = {start_from.regression.random: start_from.theta} if start_from else {}
    mean, sd = 0.0, 1.0
    if regression.standardise == "all" and not logistic and response.std() > 0:
        mean, sd = float(response.mean()), float(response.std(ddof=1))
    result = fit_fullest_structure(
        rows,
        design / scale,
        (response - mean) / sd,
        fit_on,
        regression,
        clustered=clustered,
        starts=starts,
        logistic=logistic,
    )
    if result is None:
        raise CannotFit("the predictors separate the 0s from the 1s completely")
    model = result.model
    beta, covariance = model.beta * sd / scale, model.covariance * sd**2 / np.outer(scale, scale)
    fitted = model.fitted * sd + mean
    change_per_bit = _compute_change_per_bit(rows, regression, full_design, fit_on)[kept]
    return Fit(
        regression=replace(regression, fixed=fixed, random=result.structure),
        terms=list(compress(full_design.terms, kept)),
        of_surprisal=full_design.of_surprisal[kept],
        design=design,
        due_to_surprisal=_compute_part_due_to_surprisal(rows, regression, full_design)[:, kept],
        beta=beta,
        covariance=covariance,
        fitted_ms=_convert_to_measure(fitted, response, fit_on, regression),
        linear_predictor=fitted,
        rt_ms=rows["rt_ms"].to_numpy(float),
        n=n_fitted,
        log_likelihood=model.log_likelihood,
        sigma=model.sigma,
        total_slope=float(change_per_bit @ beta) if regression.has_surprisal else np.nan,
        total_slope_error=float(np.sqrt(change_per_bit @ covariance @ change_per_bit)),
        standard_errors=result.standard_errors,
        singular=model.singular,
        note="; ".join(notes + result.notes),
        theta=model.theta,
        response_sd=sd,
        response_mean=mean,
    )


def _note_dropped_terms(rows: pd.DataFrame, regression: Regression, design: DesignMatrix, kept: Mask) -> list[str]:
    notes = [f"{term} was left out: it does not vary apart from the rest" for term in compress(design.terms, ~kept)]
    # A factor with a single level gets no column at all.
    names_with_columns = list_names(" ".join(design.formula_terms))
    for name in list_names(regression.fixed):
        if name not in names_with_columns and get_variable(rows, name).nunique() < 2:
            notes.append(f"{name} was left out: it has only one value, or its column was not found")
    return notes


def _write_fixed_part(formula_terms: Sequence[str]) -> str:
    """Write the fixed part of a formula that has just these terms. The intercept's term is empty."""
    slopes = list(dict.fromkeys(term for term in formula_terms if term))
    has_intercept = "" in formula_terms
    return " + ".join(slopes if has_intercept else ["0", *slopes])


def _compute_part_due_to_surprisal(rows: pd.DataFrame, regression: Regression, design: DesignMatrix) -> Floats:
    if regression.standardise == "none":
        return np.where(design.of_surprisal, design.matrix, 0.0)
    # A z-score is 0 at the mean surprisal, so a word's z-score leaves out the cost of that many bits.
    return design.matrix - build_design_matrix(rows, regression, lambda bits: 0 * bits).matrix


def _compute_change_per_bit(rows: pd.DataFrame, regression: Regression, design: DesignMatrix, fit_on: Mask) -> Floats:
    """Return the mean change in each column of the design when every surprisal gains one bit."""
    change = build_design_matrix(rows, regression, lambda bits: bits + 1).matrix - design.matrix
    return np.asarray(change[fit_on].mean(axis=0))


def _convert_to_measure(fitted: Floats, response: Floats, fit_on: Mask, regression: Regression) -> Floats:
    """Return probabilities for log odds, and mean times for log times by Duan's (1983) smearing estimate."""
    if regression.measure.is_binary:
        return np.asarray(expit(fitted))
    if not regression.log_rt:
        return fitted
    return np.exp(fitted) * float(np.exp(response - fitted)[fit_on].mean())
