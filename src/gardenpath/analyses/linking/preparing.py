"""The step that turns the trials into the responses that are analysed."""

import math
from typing import TypedDict

import pandas as pd

from gardenpath.analyses.jobs import Job, Stage
from gardenpath.analyses.linking import READ_TRIALS
from gardenpath.analyses.linking.experiment.responses import (
    Experiment,
    find_regions_of_several_words,
    prepare_experiment,
)
from gardenpath.analyses.linking.experiment.variables import find_property_columns
from gardenpath.analyses.linking.planning import count_spillover_words
from gardenpath.analyses.linking.settings import AnalysisSettings, LinkingKeys
from gardenpath.analyses.suites.reading import restore_suites
from gardenpath.human.measures.measure import Measure
from gardenpath.human.tables import TRIALS
from gardenpath.variable_names import COVARIATE


class ExperimentSummary(TypedDict):
    """What the report says about the prepared experiment."""

    analysed: int  # the number of responses
    analysed_participants: int
    lags: int  # the number of earlier words whose predictors enter the regression
    frequency_column: str  # the user's column that stands in for frequency, or ""
    length_column: str  # the same for length
    timed_unit: str  # "word", "phrase", or "word or phrase"
    averages_words: bool  # whether a mean over words stands in for a region's own value, which it is not
    decimals: int  # with which an effect is shown, in the measure's unit


def prepare_responses(job: Job[LinkingKeys]) -> Stage[ExperimentSummary]:
    study, stage = job.study, job.get_stage(READ_TRIALS)
    assert study.human is not None
    trials, task = stage.tables[TRIALS.name], stage.facts["task"]
    experiment = prepare_experiment(
        trials,
        task,
        restore_suites(job),
        study.human,
        study.analysis,
        study.design,
        study.contrasts,
        study.predictive_power.columns,
    )
    summary = _summarise_experiment(experiment, trials, study.analysis, study.human.get_measure(task))
    return Stage(vars(experiment), summary)  # The fields of an Experiment have the names of their contracts.


def _summarise_experiment(
    experiment: Experiment, trials: pd.DataFrame, analysis: AnalysisSettings, measure: Measure
) -> ExperimentSummary:
    users_columns = find_property_columns(trials, analysis)
    return ExperimentSummary(
        analysed=len(experiment.responses),
        analysed_participants=len(set(experiment.responses["participant"].unique()) - {""}),
        lags=count_spillover_words(analysis, measure),
        frequency_column=users_columns.get("frequency", "").removeprefix(COVARIATE),
        length_column=users_columns.get("length", "").removeprefix(COVARIATE),
        timed_unit=_name_timed_unit(experiment.responses["n_words"]),
        averages_words=not measure.adds_up and not find_regions_of_several_words(experiment).empty,
        decimals=_count_decimals(experiment.responses["rt_ms"], measure),
    )


def _count_decimals(values: pd.Series, measure: Measure) -> int:
    """Times are shown in whole milliseconds. Any other measure is shown to a hundredth of its spread or finer."""
    if measure.is_time:
        return 0
    spread = values.std()
    return max(2, math.ceil(2 - math.log10(spread))) if spread > 0 else 2


def _name_timed_unit(word_counts: pd.Series) -> str:
    """Return what one reading time is the time of."""
    if (word_counts <= 1).all():
        return "word"
    return "phrase" if (word_counts > 1).mean() >= 0.5 else "word or phrase"
