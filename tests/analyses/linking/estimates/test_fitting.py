"""The linking model, on SIMULATED times: against lme4, and against the truth."""

import mixedlm
import numpy as np
import pytest
from experiments import build_demo_materials, read_r_values

from gardenpath.analyses.linking.estimates.effects import tabulate_effects
from gardenpath.analyses.linking.estimates.fitting import fit_linking_model
from gardenpath.analyses.linking.experiment.predictors import add_surprisal
from gardenpath.analyses.linking.planning import plan_regression
from gardenpath.analyses.linking.regression import Regression
from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.stats.contrasts import Contrasts

SUITES, WORDS, MATERIALS = build_demo_materials()


@pytest.mark.parametrize("name", ["default", "correlated", "intercepts", "log_times"])
def test_a_mixed_model_equals_lme4s(name):
    terms = read_r_values("fits.csv").query("fit == @name")
    lme4 = terms.iloc[0]
    regression = Regression.parse(lme4["formula"])
    fit = fit_linking_model(read_r_values("simulated_trials.csv.gz"), regression)
    assert (fit.regression, fit.note) == (regression, "")
    assert (fit.terms, fit.n, fit.singular) == (terms["term"].tolist(), lme4["n"], lme4["singular"])
    np.testing.assert_allclose(fit.beta, terms["estimate"], rtol=1e-4)
    np.testing.assert_allclose(np.sqrt(np.diag(fit.covariance)), terms["std_error"], rtol=1e-3)
    assert fit.log_likelihood == pytest.approx(lme4["log_likelihood"], abs=1e-3)
    assert fit.sigma == pytest.approx(lme4["sigma"], rel=1e-4)


def test_the_default_formula_is_the_one_compared_with_lme4():
    formulas = read_r_values("fits.csv").groupby("fit")["formula"].first()
    assert str(plan_regression(AnalysisSettings(), 0)) == formulas["default"]
    assert str(plan_regression(AnalysisSettings(rt_scale="log"), 0)) == formulas["log_times"]


def test_spillover_and_log_times_are_recovered(planted):
    rows = add_surprisal(planted.responses, WORDS).dropna(subset="surprisal_bits_lag2")
    noise = np.random.default_rng(0).normal(0, 0.02, len(rows))
    rows = rows.assign(rt_ms=400 * np.exp(0.01 * rows["surprisal_bits"] + 0.02 * rows["surprisal_bits_lag1"] + noise))
    fit = fit_linking_model(rows, plan_regression(AnalysisSettings(method="ols", rt_scale="log"), 2))
    np.testing.assert_allclose(fit.beta[fit.of_surprisal], [0.01, 0.02, 0], atol=3e-4)
    result = tabulate_effects(Contrasts(rows, planted.cells, planted.contrasts), rows, fit, [], 0.95).iloc[0]
    assert result["predicted_ms"] == pytest.approx(result["observed_ms"], abs=1.5) and result["observed_ms"] > 10


def test_frequency_in_raw_counts_changes_only_its_own_slope(planted):
    rows = add_surprisal(planted.responses, WORDS)[:8000]
    regression = plan_regression(AnalysisSettings(), 0)
    small, huge = (
        fit_linking_model(rows.assign(frequency=10 ** rows["frequency"] * k), regression) for k in (1e-7, 100)
    )
    assert huge.method == "mixed" and huge.note == ""
    np.testing.assert_allclose(huge.beta * [1, 1, 1, 1e9], small.beta, rtol=1e-3)


def test_a_structure_that_does_not_converge_is_simplified_and_named(planted, monkeypatch):
    lmer = mixedlm.lmer

    def one_step_for_slopes(formula, data, **options):
        return lmer(formula, data, **options, control=mixedlm.LmerControl(maxiter=1 if "||" in formula else 1000))

    monkeypatch.setattr(mixedlm, "lmer", one_step_for_slopes)
    monkeypatch.setattr("gardenpath.stats.variances._MAX_EVALUATIONS", 1)
    fit = fit_linking_model(add_surprisal(planted.responses, WORDS)[:8000], plan_regression(AnalysisSettings(), 0))
    assert "did not converge" in fit.note and "simplified to (1 || participant) + (1 || sentence)" in fit.note


def test_an_own_formula_with_a_categorical_covariate(planted):
    rows = add_surprisal(planted.responses, WORDS).assign(
        **{"age group": lambda r: np.where(r.index % 2, "old", "young")}
    )
    rows["rt_ms"] += 30 * rows["surprisal_bits"].where(rows["age group"] == "young", 0)
    fit = fit_linking_model(rows, Regression.parse("rt ~ surprisal_bits * `age group` + (1 | participant)"))
    assert fit.terms[-1] == "surprisal_bits:age group[T.young]"
    assert fit.of_surprisal.tolist() == [False, True, False, True]
    assert fit.beta[-1] == pytest.approx(30, abs=2)
