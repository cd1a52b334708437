"""Acceptability: can a model tell, of a single sentence, whether people accept it?"""

from gardenpath.analyses.acceptability import tables
from gardenpath.analyses.acceptability.settings import AcceptabilityKeys, find_idle_settings, get_settings, list_runs
from gardenpath.analyses.interface import Analysis, CurveScore, NetworkStep, PreparingStep, ScoringStep
from gardenpath.models.tuning.settings import explain_why_not_tunable

_READING_KEYS = tuple(f"acceptability.{key}" for key in ("source", "columns", "labels", "sheet", "decimal"))

READ_LABELLED = PreparingStep[tables.SentenceFacts](
    name="read_labelled",
    function="gardenpath.analyses.acceptability.reading:read_tested",
    folder="labelled",
    settings=(*_READING_KEYS, "acceptability.z_scores", "acceptability.train"),
    writes=(tables.SENTENCES, tables.SHOWN_PHENOMENA),
)

READ_TRAINING = PreparingStep[tables.TrainingFacts](
    name="read_labelled_training",
    function="gardenpath.analyses.acceptability.reading:read_training",
    folder="labelled_training",
    settings=(*_READING_KEYS, "acceptability.train", "acceptability.train_sample"),
    needs=(READ_LABELLED,),
    writes=(tables.TRAINING_SENTENCES,),
    only_if=lambda study: get_settings(study).fine_tunes,
)

COUNT_UNIGRAMS = PreparingStep[tables.UnigramFacts](
    name="count_unigrams",
    function="gardenpath.analyses.acceptability.unigrams:tabulate_unigrams",
    folder="unigrams",
    settings=("acceptability.unigrams", "analysis.language"),
    needs=(READ_LABELLED,),
    writes=(tables.UNIGRAMS,),
    only_if=lambda study: get_settings(study).uses_frequencies,
)

SCORE_ACCEPTABILITY = ScoringStep(
    name="score_acceptability",
    function="gardenpath.analyses.acceptability.scoring:score_shard_of_sentences",
    folder="acceptability_scores",
    needs=(READ_LABELLED, COUNT_UNIGRAMS),
    writes=(tables.JUDGMENTS,),
    only_if=lambda study: get_settings(study).uses_probabilities,
)

TUNE_ACCEPTABILITY = NetworkStep(
    name="tune_acceptability",
    function="gardenpath.analyses.acceptability.tuning:tune_and_judge",
    folder="acceptability_runs",
    needs=(READ_LABELLED, READ_TRAINING),
    writes=(tables.JUDGMENTS, tables.RUNS),
    only_if=lambda study: get_settings(study).fine_tunes,
    list_runs=list_runs,
    explain_skip=explain_why_not_tunable,
    activity="fine-tuning",
    estimate="gardenpath.analyses.acceptability.tuning:estimate_run",
)

ACCEPTABILITY = Analysis(
    name="acceptability",
    key="acceptability",
    settings=AcceptabilityKeys,
    steps=(READ_LABELLED, READ_TRAINING, COUNT_UNIGRAMS, SCORE_ACCEPTABILITY, TUNE_ACCEPTABILITY),
    summarise="gardenpath.analyses.acceptability.summary:summarise_judgments",
    tables=tables.PUBLISHED,
    report="gardenpath.analyses.acceptability.report:report_on_acceptability",
    find_idle_settings=find_idle_settings,
    uses_word_frequency=True,
    curve_scores=(
        CurveScore(
            table=tables.MEANS,
            column="mcc",
            benchmark="acceptability-{method}",
            title="Acceptability MCC, {method}",
            where={"split": "dev"},
        ),
        CurveScore(
            table=tables.CORRELATIONS,
            column="pearson",
            benchmark="acceptability-ratings-{method}",
            title="Correlation with ratings, {method}",
            where={"split": "dev"},
        ),
    ),
)
