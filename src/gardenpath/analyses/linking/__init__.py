"""The linking analysis: how far does a model's surprisal account for people's reading times?

`experiment/` prepares the human data, `estimates/` fits and tests each model, and `report/` presents the results.
"""

from typing import TYPE_CHECKING

from gardenpath.analyses.interface import AnalysingStep, Analysis, PreparingStep
from gardenpath.analyses.linking.experiment.tables import (
    ANALYSED_REGIONS,
    CELLS,
    CONTRASTS,
    LEVELS,
    RESPONSES,
    SHOWN_WORDS,
)
from gardenpath.analyses.linking.idle import find_idle_settings
from gardenpath.analyses.linking.settings import LinkingKeys
from gardenpath.analyses.linking.tables import regressions, responses, slowdowns
from gardenpath.analyses.suites import READ_SUITES
from gardenpath.analyses.texts import TEXT_WORDS
from gardenpath.analyses.words import SENTENCES
from gardenpath.human.tables import ACCURACY_TABLES, TRIALS

if TYPE_CHECKING:
    from gardenpath.analyses.linking.preparing import ExperimentSummary
    from gardenpath.human.summary import TrialSummary

READ_TRIALS: "PreparingStep[TrialSummary]" = PreparingStep(
    name="read_trials",
    function="gardenpath.analyses.linking.reading:read_results_files",
    folder="trials",
    # A new limit on the times, or another statistic, does not make the files be read again.
    settings=(
        "human.source",
        "human.where",
        "human.columns",
        "human.context",
        "human.task",
        "human.measure",
        "human.index_from",
        "human.index_counts",
        "human.stimuli",
        "human.whole_sentences",
        "human.allow_gaps",
        "human.lists",
        "human.source_lists",
        "human.item_code",
        "human.rt_unit",
        "human.decimal",
        "human.sheet",
        "human.joiner",
        "human.simulated",
        "human.skips",
        "human.fixation_ms",
        "human.areas",
        "human.exclude.practice",
        "human.exclude.participants",
        "human.exclude.mismatched_words",
        "human.exclude.repeats",
        "design",
        "analysis.columns",
        "predictive_power.columns",
    ),
    needs=(READ_SUITES,),  # a file without words takes them from the suites
    writes=(TRIALS, SENTENCES, TEXT_WORDS, *ACCURACY_TABLES),
)

PREPARE_EXPERIMENT: "PreparingStep[ExperimentSummary]" = PreparingStep(
    name="prepare_experiment",
    function="gardenpath.analyses.linking.preparing:prepare_responses",
    folder="experiment",
    settings=("human", "design", "contrasts", "analysis", "predictive_power.columns"),
    needs=(READ_SUITES, READ_TRIALS),
    writes=(
        RESPONSES,
        CELLS,
        CONTRASTS,
        LEVELS,
        ANALYSED_REGIONS,
        SHOWN_WORDS,
        responses.EXCLUDED_RESPONSES,
        responses.EXCLUSIONS,
        responses.SENTENCE_MATCHES,
    ),
)

ANALYSE = AnalysingStep(
    name="analyse",
    function="gardenpath.analyses.linking.analysing:analyse_one_model",
    folder="analyses",
    settings=("analysis", "human.measure"),
    needs=(PREPARE_EXPERIMENT,),
    writes=(*regressions.PUBLISHED, *slowdowns.PUBLISHED),
)

LINKING = Analysis(
    name="linking",
    key="human",
    settings=LinkingKeys,
    steps=(READ_TRIALS, PREPARE_EXPERIMENT, ANALYSE),
    summarise="gardenpath.analyses.linking.analysing:summarise_models",
    tables=(*ANALYSE.writes, *responses.PUBLISHED, *ACCURACY_TABLES),
    report="gardenpath.analyses.linking.report.contribution:report_on_reading_times",
    find_idle_settings=find_idle_settings,
    reserved_names=("humans",),  # in numbers.tex
    uses_word_frequency=True,
)
