"""Linear and logistic mixed models, fitted by maximum likelihood with `mixedlm`, which follows lme4."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import mixedlm
import numpy as np
import pandas as pd

from gardenpath.stats.arrays import Floats, Mask
from gardenpath.stats.formulas import RandomTerm
from gardenpath.stats.least_squares import LinearFit
from gardenpath.stats.variances import search_for_theta

_SMALLEST_START = 0.02
_MAX_GRADIENT_PER_ROW = 1e-6  # beyond this, mixedlm's default optimiser does not accept a fit


def fit_mixed_model(
    design: Floats,
    response: Floats,
    fit_on: Mask,
    random_terms: Sequence[RandomTerm],
    variables: Mapping[str, pd.Series],
    start: Floats | None = None,
    *,
    logistic: bool = False,
) -> LinearFit | None:
    """Fit on the rows that `fit_on` marks. Return None if the optimiser does not converge.

    `variables` holds the values of the groups and numeric slopes that the random terms name. `start` is the `theta`
    of an earlier fit with the same random terms, from which the search then starts. A `logistic` model is fitted by
    Laplace's approximation.
    """
    formula, frame = _write_in_plain_names(design, fit_on, random_terms, variables)
    if start is not None:  # At zero the gradient vanishes, and the search would stay there.
        start = np.where(np.abs(start) < _SMALLEST_START, _SMALLEST_START, start)
    data = frame.assign(y=response)[fit_on]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Convergence and singularity are read from the result.
        try:
            if logistic:
                model: Any = mixedlm.glmer(formula, data, family=mixedlm.families.Binomial(), start=start)
            else:
                model = _fit_linear_model(formula, data, start)
            covariance = model.vcov()
        except (ValueError, RuntimeError, np.linalg.LinAlgError):
            return None
        if not model.converged or not np.isfinite(covariance).all():
            return None
        scale = {"type": "link"} if logistic else {}
        fitted = np.asarray(model.predict(frame, allow_new_levels=True, **scale))
    return LinearFit(
        beta=model.beta.astype(float),
        covariance=covariance.astype(float),
        fitted=fitted,
        log_likelihood=model.logLik().value,
        sigma=np.nan if logistic else model.sigma,
        singular=model.isSingular(),
        theta=model.theta.astype(float),
    )


def _fit_linear_model(formula: str, data: pd.DataFrame, start: Floats | None) -> Any:
    """Have `mixedlm` confirm the result of the quick search. If either fails, it makes its own, longer search."""
    control = mixedlm.lmerControl(gtol=_MAX_GRADIENT_PER_ROW * len(data))
    deviance = mixedlm.mkLmerDevfun(mixedlm.lFormula(formula, data, REML=False), control=control)
    theta = search_for_theta(deviance.optimizer, start)
    if theta is not None:
        optimum = mixedlm.optimizeLmer(deviance, theta, "L-BFGS-B", restart_edge=False, use_analytic_gradient=True)
        if optimum.converged:
            return mixedlm.mkLmerMod(deviance, optimum)
    return mixedlm.lmer(formula, data, REML=False, start=start)


def _write_in_plain_names(
    design: Floats, fit_on: Mask, random_terms: Sequence[RandomTerm], variables: Mapping[str, pd.Series]
) -> tuple[str, pd.DataFrame]:
    """Return a formula such as `y ~ 0 + x0 + x1 + (1 + z0x0 || g0)`, and a table with its predictors."""
    frame = pd.DataFrame(design, columns=[f"x{number}" for number in range(design.shape[1])])
    terms = ["0", *frame.columns]
    groups = list(dict.fromkeys(term.group for term in random_terms))
    for term_number, term in enumerate(random_terms):
        group = f"g{groups.index(term.group)}"
        frame[group] = pd.factorize(variables[term.group])[0]
        effects = ["1" if term.intercept else "0"]
        for slope_number, name in enumerate(term.slopes):
            slope = f"z{term_number}x{slope_number}"
            values = variables[name].to_numpy(float)
            frame[slope] = values / values[fit_on].std()
            effects.append(slope)
        bar = "||" if term.slopes and not term.correlated else "|"
        terms.append(f"({' + '.join(effects)} {bar} {group})")
    return f"y ~ {' + '.join(terms)}", frame
