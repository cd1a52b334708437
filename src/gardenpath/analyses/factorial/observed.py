"""The step that analyses people's times and errors by condition. It needs no language model."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from scipy.special import logit

from gardenpath.analyses.factorial import FIT_CONDITIONS, tables
from gardenpath.analyses.factorial.checks import check_design
from gardenpath.analyses.factorial.descriptions import tabulate_condition_means, tabulate_error_rates, tabulate_levels
from gardenpath.analyses.factorial.trials import TRIAL, FactorialExperiment, count_trials, select_experiment
from gardenpath.analyses.jobs import Job, Stage, Summary, SummaryJob, Tables, label_tables, stack_tables
from gardenpath.analyses.linking import PREPARE_EXPERIMENT, READ_TRIALS
from gardenpath.analyses.linking.experiment.responses import Experiment
from gardenpath.analyses.linking.settings import LinkingKeys
from gardenpath.errors import log
from gardenpath.human.design.settings import Design
from gardenpath.human.measures.listing import TASKS
from gardenpath.human.measures.measure import READING_TIME, Measure
from gardenpath.prose import count_things
from gardenpath.stats.arrays import Floats
from gardenpath.stats.factorial.coding import compute_plain_effects
from gardenpath.stats.factorial.model import (
    CannotEstimate,
    ConditionFit,
    fit_condition_model,
    tabulate_effects,
    tabulate_joint_tests,
)

RAW, LOG, LOGIT, ERRORS = "raw", "log", "logit", "errors"
_P_METHOD_OF_TIMES = "t test with Satterthwaite's degrees of freedom, from a fit by REML"
_P_METHOD_OF_LOG_ODDS = "Wald's z test"
_NO_DF_IN_Z_TESTS = {"df": {np.inf: np.nan}}


def analyse_conditions(job: Job[LinkingKeys]) -> Stage[None]:
    stage = job.get_stage(PREPARE_EXPERIMENT)
    experiment = Experiment(**stage.tables)
    users_columns = {"length": stage.facts["length_column"], "frequency": stage.facts["frequency_column"]}
    task = TASKS.get(job.get_stage(READ_TRIALS).facts["task"])
    has_errors = task is not None and task.asks_at_each_word
    parts = [
        analyse_experiment(
            experiment,
            design,
            job.study.analysis.level,
            has_errors=has_errors,
            measure=job.study.measure,
            users_columns=users_columns,
        )
        for design in job.study.factorial_designs
    ]
    return Stage(stack_tables(parts), None)


def publish_conditions(job: SummaryJob[LinkingKeys]) -> Summary:
    return Summary(dict(job.get_stage(FIT_CONDITIONS).tables))


def analyse_experiment(
    experiment: Experiment,
    design: Design,
    level: float,
    *,
    has_errors: bool = False,
    measure: Measure = READING_TIME,
    users_columns: Mapping[str, str] | None = None,
) -> Tables:
    """Return one design's tables.

    `has_errors` says that the task asks for an answer at each word, as a maze does. `users_columns` names the data's
    columns that stand in for `length` and `frequency`.
    """
    factorial = select_experiment(experiment, design)
    times = factorial.measure_regions(experiment.responses[["rt_ms"]])
    errors = _find_errors(factorial) if has_errors else None
    descriptions = {
        tables.DESIGN_CHECKS.name: check_design(factorial, times.dropna(), users_columns or {}),
        tables.CONDITION_LEVELS.name: tabulate_levels(factorial),
        tables.CONDITION_MEANS.name: tabulate_condition_means(factorial, times.dropna(), level),
    }
    if errors is not None and not errors.empty:
        descriptions[tables.ERROR_RATES.name] = tabulate_error_rates(factorial, errors)
    values = _list_words(factorial, experiment) if measure.is_binary else times
    fits = stack_tables(_fit_regions(factorial, values, errors, level, measure))
    return label_tables(descriptions | fits, experiment=design.name)


def _list_words(factorial: FactorialExperiment, experiment: Experiment) -> pd.DataFrame:
    """A mean over a region's words is neither 0 nor 1, so a logistic model takes the words one by one."""
    return factorial.cells.join(experiment.responses["rt_ms"], on="response")


def _find_errors(factorial: FactorialExperiment) -> pd.DataFrame:
    """Return a row for each region that was reached in each trial. `error` is 1 if any of its answers was wrong."""
    answers = factorial.shown_words.dropna(subset="correct")
    answers = answers.assign(error=1.0 - answers["correct"].astype(float))
    return answers.groupby(["region", *TRIAL], sort=False)["error"].max().reset_index()


def _fit_regions(
    factorial: FactorialExperiment, times: pd.DataFrame, errors: pd.DataFrame | None, level: float, measure: Measure
) -> Iterator[Tables]:
    for region in factorial.regions:
        yield fit_measure(factorial, times, region, LOGIT if measure.is_binary else RAW, level, measure)
        if measure.is_time:
            yield fit_measure(factorial, times, region, LOG, level, measure)
        if errors is not None and not errors.empty:
            yield _fit_errors(factorial, errors, region, level)


def fit_measure(
    factorial: FactorialExperiment, times: pd.DataFrame, region: str, scale: str, level: float, measure: Measure
) -> Tables:
    """Return the tables of the model of one region's values, on one scale."""
    of_region, logistic = times[times["region"] == region], scale == LOGIT
    trials, notes = _select_trials(factorial, of_region, region, scale)
    response = (np.log(trials["rt_ms"]) if scale == LOG else trials["rt_ms"]).to_numpy(float)
    name_of_response = f"log({measure.column})" if scale == LOG else measure.column
    fit, summary = _fit_and_summarise(factorial, trials, response, name_of_response, notes, logistic=logistic)
    fitted = {tables.CONDITION_FITS.name: summary.assign(n_left_out=len(of_region) - len(trials))}
    if isinstance(fit, CannotEstimate):
        log.warning(
            f"{factorial.design.place}: the {scale} reading times of the region '{region}' have no model, since {fit}."
        )
        return label_tables(fitted, region=region, scale=scale)

    means = pd.Series(response).groupby(trials["condition"].to_numpy()).transform("mean").to_numpy()
    levels = factorial.describe_trials(trials).levels
    effects = tabulate_effects(fit, level).assign(
        plain_difference=compute_plain_effects(logit(means) if logistic else means, levels, factorial.factors),
        p_method=_P_METHOD_OF_LOG_ODDS if logistic else _P_METHOD_OF_TIMES,
        critical=factorial.regions[region],
    )
    fitted[tables.CONDITION_EFFECTS.name] = effects.replace(_NO_DF_IN_Z_TESTS)
    fitted[tables.CONDITION_TESTS.name] = tabulate_joint_tests(fit).replace(_NO_DF_IN_Z_TESTS)
    return label_tables(fitted, region=region, scale=scale)


def _select_trials(
    factorial: FactorialExperiment, trials: pd.DataFrame, region: str, scale: str
) -> tuple[pd.DataFrame, list[str]]:
    """Return the trials that have a value on this scale, and a note for each reason why others have none."""
    notes = []
    lacks_word = trials["rt_ms"].isna()
    if lacks_word.any():
        notes.append(f"{count_things(lacks_word.sum(), 'trial')} left out, since a word of the sum is missing")
    lacks_logarithm = (trials["rt_ms"] <= 0) & (scale == LOG)
    if lacks_logarithm.any():
        notes.append(f"{count_things(lacks_logarithm.sum(), 'trial')} left out, since 0 ms or less has no logarithm")
        log.warning(
            f"{factorial.design.place}: the model of the log times in '{region}' has {notes[-1]}. It may therefore "
            "disagree with the model of the raw times."
        )
    return trials[~lacks_word & ~lacks_logarithm], notes


def _fit_errors(factorial: FactorialExperiment, errors: pd.DataFrame, region: str, level: float) -> Tables:
    """A region with too few errors for a model is common, so it gets a note and no warning."""
    trials = errors[errors["region"] == region]
    fit, summary = _fit_and_summarise(factorial, trials, trials["error"].to_numpy(float), "error", [], logistic=True)
    fitted = label_tables({tables.CONDITION_FITS.name: summary.assign(n_left_out=0)}, scale=ERRORS)
    if not isinstance(fit, CannotEstimate):
        effects = tabulate_effects(fit, level).drop(columns="df").rename(columns={"t": "z"})
        fitted[tables.ERROR_EFFECTS.name] = effects.assign(
            p_method=_P_METHOD_OF_LOG_ODDS, critical=factorial.regions[region]
        )
    return label_tables(fitted, region=region)


def _fit_and_summarise(
    factorial: FactorialExperiment,
    trials: pd.DataFrame,
    response: Floats,
    name_of_response: str,
    notes: list[str],
    *,
    logistic: bool,
) -> tuple[ConditionFit | CannotEstimate, pd.DataFrame]:
    """Return the fit or the reason why there is none, and its row of `condition_fits`."""
    observations, correlations = factorial.describe_trials(trials), factorial.design.correlations
    counts = count_trials(trials.drop_duplicates(TRIAL))
    try:
        fit = fit_condition_model(observations, response, correlations=correlations, logistic=logistic)
    except CannotEstimate as reason:
        note = "; ".join([f"no model, since {reason}", *notes])
        return reason, pd.DataFrame([{"formula": "", **counts, "singular": False, "note": note}])
    notes = [*notes, *fit.notes]
    if counts["n_trials"] < len(trials):
        notes.append("each word counts as an observation")
    formula = fit.write_formula(name_of_response)
    return fit, pd.DataFrame([{"formula": formula, **counts, "singular": fit.singular, "note": "; ".join(notes)}])
