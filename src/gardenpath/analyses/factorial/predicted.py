"""The step that asks, for each effect of a factorial experiment, what one model predicts and what remains.

The linking model turns each word's surprisal into a time ŷ. The condition model weighs the trials, with weights L, to
estimate an effect L y. Then

    predicted = L ŷ,    remaining = L (y − ŷ),    var(remaining) = se² + g' cov(β) g

where se is the standard error of a condition model of y − ŷ, β are the linking model's coefficients, and g is the
gradient of L ŷ in β. For a measure that is 0 or 1, ŷ is the probability from the logistic linking model, and the
effects are differences in probability.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from gardenpath.analyses.factorial import tables
from gardenpath.analyses.factorial.descriptions import sort_cells
from gardenpath.analyses.factorial.trials import FactorialExperiment, select_experiment
from gardenpath.analyses.jobs import ModelJob, Tables, label_tables, stack_tables
from gardenpath.analyses.linking import PREPARE_EXPERIMENT
from gardenpath.analyses.linking.estimates.design_matrix import find_usable_rows
from gardenpath.analyses.linking.estimates.fitting import CannotFit, Fit, fit_linking_model, mark_rows_to_fit
from gardenpath.analyses.linking.experiment.predictors import add_surprisal
from gardenpath.analyses.linking.experiment.responses import Experiment
from gardenpath.analyses.linking.planning import plan_regression
from gardenpath.analyses.linking.settings import AnalysisSettings, LinkingKeys
from gardenpath.errors import log
from gardenpath.human.design.settings import Design
from gardenpath.human.measures.measure import READING_TIME, Measure
from gardenpath.stats.arrays import Floats, compute_column_scales
from gardenpath.stats.factorial.coding import code_effects
from gardenpath.stats.factorial.means import choose_sampled_unit
from gardenpath.stats.factorial.model import CannotEstimate, Observations, fit_condition_model, tabulate_effects
from gardenpath.stats.intervals import compute_two_sided_p, find_critical_t, find_critical_z
from gardenpath.stats.least_squares import find_independent_columns
from gardenpath.variable_names import SURPRISAL, SURPRISALS


def predict_conditions(job: ModelJob[LinkingKeys]) -> Tables:
    stage = job.get_stage(PREPARE_EXPERIMENT)
    experiment, designs = Experiment(**stage.tables), job.study.factorial_designs
    analysis, lags = job.study.analysis, stage.facts["lags"]
    return predict_experiments(job.model, experiment, designs, job.words, analysis, lags, job.study.measure)


def predict_experiments(
    model: str,
    experiment: Experiment,
    designs: list[Design],
    words: pd.DataFrame,
    analysis: AnalysisSettings,
    lags: int,
    measure: Measure = READING_TIME,
) -> Tables:
    """Return one model's predictions for these designs. `words` is its word table."""
    regression = plan_regression(analysis, lags, measure)
    if not regression.has_surprisal:
        return {}
    responses = add_surprisal(experiment.responses, words)
    rows = responses[find_usable_rows(responses, regression)]
    parts, fit = [], None
    for design in designs:
        factorial = select_experiment(experiment, design)
        if fit is None or analysis.slope_from == "fillers":  # The other experiments serve as this one's fillers.
            fit_on = mark_rows_to_fit(
                rows.assign(filler=~rows.index.isin(factorial.cells["response"])), analysis.slope_from
            )
            try:
                fit = fit_linking_model(rows, regression, fit_on, clustered=analysis.clustered)
            except CannotFit as reason:
                log.warning(f"{design.place}: {model} predicts no effects, since {reason}.")
                continue
            _warn_of_unclear_slope(model, fit, analysis.level, measure.harder_is)
        predictions = stack_tables(_predict_regions(model, factorial, rows, fit, analysis.level))
        parts.append(label_tables(predictions, experiment=design.name))
    return stack_tables(parts)


def _warn_of_unclear_slope(model: str, fit: Fit, level: float, harder_is: int) -> None:
    """A slope with the wrong sign has a warning of its own, from the linking analysis."""
    if 0 < harder_is * fit.total_slope <= find_critical_z(level) * fit.total_slope_error:
        log.warning(
            f"{model}: its slope is not clearly {'above' if harder_is > 0 else 'below'} zero. It may therefore predict "
            "too little of an effect even if its surprisal differs greatly between the conditions."
        )


def _predict_regions(
    model: str, factorial: FactorialExperiment, rows: pd.DataFrame, fit: Fit, level: float
) -> Iterator[Tables]:
    in_experiment = rows.index.isin(factorial.cells["response"])
    if not in_experiment.any():
        return
    predicted_ms, gradient = fit.predict_ms()
    # The baseline is only for the figure. In an effect, it would credit surprisal with a summed region's extra words.
    baseline_ms = (rows["rt_ms"] - predicted_ms)[in_experiment].mean()
    surprisals = [name for name in SURPRISALS if name in fit.regression.variables]
    measures = rows[list(dict.fromkeys(["rt_ms", SURPRISAL, *surprisals]))]
    measures = measures.assign(predicted_ms=predicted_ms, baseline_ms=baseline_ms)
    measures = measures.join(pd.DataFrame(gradient, rows.index).add_prefix("gradient"))
    values = factorial.measure_regions(measures).dropna()
    yield {tables.PREDICTED_MEANS.name: _average_predictions(factorial, values)}
    for region, is_critical in factorial.regions.items():
        trials = values[values["region"] == region]
        try:
            effects = _compare_with_prediction(factorial, trials, fit, level)
        except CannotEstimate as reason:
            log.warning(f"{factorial.design.place}: {model} has no prediction for '{region}', since {reason}.")
            continue
        effects = effects.join(_control_for_surprisal(factorial, trials, surprisals, level))
        effects = effects.assign(total_slope=fit.total_slope, n_trials=len(trials), critical=is_critical)
        yield label_tables({tables.PREDICTED_EFFECTS.name: effects}, region=region)


def _average_predictions(factorial: FactorialExperiment, values: pd.DataFrame) -> pd.DataFrame:
    values = values.assign(predicted_ms=values["predicted_ms"] + values["baseline_ms"])
    by_unit = values.groupby(["region", "condition", choose_sampled_unit(values)])[["predicted_ms", SURPRISAL]].mean()
    return sort_cells(by_unit.groupby(["region", "condition"]).mean().reset_index(), factorial)


def _compare_with_prediction(
    factorial: FactorialExperiment, trials: pd.DataFrame, fit: Fit, level: float
) -> pd.DataFrame:
    observations, correlations = factorial.describe_trials(trials), factorial.design.correlations
    rt_ms, predicted_ms = trials["rt_ms"].to_numpy(float), trials["predicted_ms"].to_numpy(float)
    observed = fit_condition_model(observations, rt_ms, correlations=correlations)
    unexplained = fit_condition_model(observations, rt_ms - predicted_ms, correlations=correlations)
    predicted = observed.compute_effects_of(predicted_ms)
    gradient = observed.compute_effects_of(trials.filter(like="gradient").to_numpy(float))
    variance = np.diag(unexplained.covariance) + np.einsum("ei,ij,ej->e", gradient, fit.covariance, gradient)

    remaining, std_error, df = observed.estimates - predicted, np.sqrt(variance), unexplained.degrees_of_freedom
    margin = find_critical_t(df, level) * std_error
    labels = tabulate_effects(observed, level)
    return pd.DataFrame(
        {
            "term": labels["term"],
            "observed_ms": observed.estimates,
            "predicted_ms": predicted,
            "remaining_ms": remaining,
            "std_error": std_error,
            "low": remaining - margin,
            "high": remaining + margin,
            "p": compute_two_sided_p(remaining / std_error, df),
            "df": df,
            SURPRISAL: observed.compute_effects_of(trials[SURPRISAL].to_numpy(float)),
            "meaning": labels["meaning"],
        }
    )


def _control_for_surprisal(
    factorial: FactorialExperiment, trials: pd.DataFrame, surprisals: list[str], level: float
) -> pd.DataFrame:
    """Return the effects with surprisal as a covariate. They are missing if it cannot be told from the conditions."""
    names = {"estimate": "controlled_ms", "low": "controlled_low", "high": "controlled_high", "p": "controlled_p"}
    observations = factorial.describe_trials(trials)
    try:
        fit = fit_condition_model(
            observations,
            trials["rt_ms"].to_numpy(float),
            correlations=factorial.design.correlations,
            covariates=_prepare_covariates(observations, trials[surprisals]),
        )
    except CannotEstimate:
        return pd.DataFrame(columns=list(names.values()), dtype=float)
    return tabulate_effects(fit, level)[list(names)].rename(columns=names)


def _prepare_covariates(observations: Observations, values: pd.DataFrame) -> Floats:
    """Return the columns that vary, in standard units."""
    varying = values.loc[:, values.std() > 1e-9].to_numpy(float)
    covariates = (varying - varying.mean(axis=0)) / compute_column_scales(varying)
    design = np.column_stack(
        [np.ones(len(values)), code_effects(observations.levels, observations.factors), covariates]
    )
    if not find_independent_columns(design).all():
        raise CannotEstimate("surprisal is the same in all items of a condition")
    return np.asarray(covariates)
