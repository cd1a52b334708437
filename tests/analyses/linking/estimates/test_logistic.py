"""The linking model of a measure that is 0 or 1, on SIMULATED skips."""

from dataclasses import replace

import numpy as np
import pytest
from experiments import read_r_values

from gardenpath.analyses.linking.estimates.fitting import CannotFit, fit_linking_model
from gardenpath.analyses.linking.planning import plan_regression
from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.human.measures.eye_movements import SKIPPED

ROWS = read_r_values("simulated_trials.csv.gz").assign(rt_ms=read_r_values("simulated_skips.csv.gz")["skipped"])


def fit_skips(rows, method):
    return fit_linking_model(rows, plan_regression(AnalysisSettings(method=method), 0, SKIPPED), clustered=False)


@pytest.mark.parametrize(("method", "name"), [("mixed", "mixed_logistic"), ("ols", "logistic")])
def test_the_fit_equals_that_of_r(method, name):
    in_r, fit = read_r_values("logistic_fits.csv").query("method == @method"), fit_skips(ROWS, method)
    assert (str(fit.regression), fit.method, fit.note) == (in_r["formula"].iloc[0], name, "")
    np.testing.assert_allclose(fit.beta, in_r["estimate"], rtol=1e-3)
    np.testing.assert_allclose(np.sqrt(np.diag(fit.covariance)), in_r["std_error"], rtol=1e-3)
    assert fit.log_likelihood == pytest.approx(in_r["log_likelihood"].iloc[0], abs=0.01)
    assert fit.fitted_ms.mean() == pytest.approx(ROWS["rt_ms"].mean(), abs=0.005)


def test_the_prediction_has_the_gradient_that_small_steps_give():
    fit = fit_skips(ROWS, "ols")
    predicted, gradient = fit.predict_ms()
    for term, step in enumerate(np.eye(4) * 1e-7):
        moved = replace(fit, beta=fit.beta + step, linear_predictor=fit.design @ (fit.beta + step))
        slope = (moved.predict_ms()[0] - predicted) / 1e-7
        np.testing.assert_allclose(gradient[:, term], slope, atol=1e-4)


@pytest.mark.parametrize("skips", [ROWS["surprisal_bits"] < 6, ROWS.index < 3])
def test_skips_that_allow_no_fit_get_none(skips):
    with pytest.raises(CannotFit):
        fit_skips(ROWS.assign(rt_ms=skips.astype(float)), "ols")
