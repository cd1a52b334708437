"""The step that fits the reading times to one model's surprisal, and the tables of all responses after it."""

from typing import TypedDict

import pandas as pd

from gardenpath.analyses.jobs import ModelJob, Summary, SummaryJob, Tables
from gardenpath.analyses.linking import PREPARE_EXPERIMENT, READ_TRIALS
from gardenpath.analyses.linking.estimates.underprediction import analyse_model
from gardenpath.analyses.linking.experiment.responses import Experiment
from gardenpath.analyses.linking.planning import plan_regression
from gardenpath.analyses.linking.preparing import ExperimentSummary
from gardenpath.analyses.linking.published_responses import tabulate_responses
from gardenpath.analyses.linking.region_means import tabulate_region_means
from gardenpath.analyses.linking.regression import Regression
from gardenpath.analyses.linking.settings import AnalysisSettings, LinkingKeys
from gardenpath.analyses.linking.tables import responses as tables
from gardenpath.analyses.stimulus_files import list_checksums
from gardenpath.errors import log
from gardenpath.human.summary import TrialSummary
from gardenpath.human.tables import ACCURACY_TABLES


class LinkingFacts(TypedDict):
    trials: TrialSummary  # what was read
    experiment: ExperimentSummary  # what was left to analyse


def analyse_one_model(job: ModelJob[LinkingKeys]) -> Tables:
    stage = job.get_stage(PREPARE_EXPERIMENT)
    experiment, study = Experiment(**stage.tables), job.study
    return analyse_model(job.model, experiment, job.words, study.analysis, stage.facts["lags"], study.measure)


def summarise_models(job: SummaryJob[LinkingKeys]) -> Summary:
    analysis, stage = job.study.analysis, job.get_stage(PREPARE_EXPERIMENT)
    _warn_of_unfitted_random_terms(analysis)
    experiment = Experiment(**stage.tables)
    regression = plan_regression(analysis, stage.facts["lags"], job.study.measure)
    published = {tables.ANALYSED_RESPONSES.name: tabulate_responses(experiment, job.words, regression)}
    published[tables.EXCLUDED_RESPONSES.name] = experiment.excluded_responses
    published[tables.EXCLUSIONS.name] = experiment.exclusions
    published[tables.SENTENCE_MATCHES.name] = experiment.sentence_matches
    published[tables.WORD_TIMES.name] = _average_by_word(experiment.responses)
    if not (region_means := tabulate_region_means(experiment, analysis.level)).empty:
        published[tables.REGION_MEANS.name] = region_means
    read, trials = job.get_stage(READ_TRIALS).tables, job.get_stage(READ_TRIALS).facts
    published |= {contract.name: read[contract.name] for contract in ACCURACY_TABLES if contract.name in read}
    assert job.study.human is not None
    checksums = list_checksums(job.study.human.stimulus_sources, "suites", "texts")
    return Summary(published, LinkingFacts(trials=trials, experiment=stage.facts), checksums, trials["simulated"])


def _warn_of_unfitted_random_terms(analysis: AnalysisSettings) -> None:
    if analysis.method != "ols" or not analysis.formula:
        return
    random_terms = Regression.parse(analysis.formula).random
    if random_terms:
        log.warning(
            f"The formula's {' + '.join(map(str, random_terms))} was left out, since 'method: ols' fits no random "
            "terms. To fit it, set 'method: mixed'."
        )


def _average_by_word(responses: pd.DataFrame) -> pd.DataFrame:
    groups = responses.groupby(["sentence", "word_index", "word"])
    return groups.agg(rt_ms=("rt_ms", "mean"), n=("rt_ms", "size"), critical=("critical", "any")).reset_index()
