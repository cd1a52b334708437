"""Inductive bias: fine-tuned on data that fit two rules, does a model learn the linguistic or the surface one?"""

from gardenpath.analyses.inductive_bias import tables
from gardenpath.analyses.inductive_bias.settings import BiasKeys, find_idle_settings, list_runs
from gardenpath.analyses.interface import Analysis, CurveScore, NetworkStep, PreparingStep
from gardenpath.models.tuning.settings import explain_why_not_tunable

PREPARE_TASKS = PreparingStep[tables.BiasFacts](
    name="prepare_bias_tasks",
    function="gardenpath.analyses.inductive_bias.preparing:prepare_tasks",
    folder="bias_tasks",
    settings=("inductive_bias",),
    writes=(tables.SENTENCES,),
)

# Each run builds its task again, since a run that needed the stage above would be repeated whenever a task is added.
TUNE_ON_TASK = NetworkStep(
    name="tune_on_bias_task",
    function="gardenpath.analyses.inductive_bias.tuning:tune_on_task",
    folder="bias_runs",
    writes=(tables.RUNS, tables.PREDICTIONS),
    list_runs=list_runs,
    explain_skip=explain_why_not_tunable,
    activity="fine-tuning",
    estimate="gardenpath.analyses.inductive_bias.tuning:estimate_run",
)

INDUCTIVE_BIAS = Analysis(
    name="inductive_bias",
    key="inductive_bias",
    settings=BiasKeys,
    steps=(PREPARE_TASKS, TUNE_ON_TASK),
    summarise="gardenpath.analyses.inductive_bias.summary:summarise_runs",
    tables=tables.PUBLISHED,
    report="gardenpath.analyses.inductive_bias.report:report_on_inductive_bias",
    find_idle_settings=find_idle_settings,
    curve_scores=(
        CurveScore(
            table=tables.BIAS,
            column="score",
            benchmark="inductive_bias-{inoculation:.12g}",
            title="Linguistic bias, inoculation {inoculation:.12g}",
            parts="task",
            where={"kept": True},
        ),
    ),
)
