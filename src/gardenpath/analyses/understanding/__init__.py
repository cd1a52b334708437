"""Language understanding: how well does a model do on WiC, COPA and BoolQ, once it is fine-tuned on each?"""

from gardenpath.analyses.interface import Analysis, CurveScore, NetworkStep, PreparingStep
from gardenpath.analyses.understanding import tables
from gardenpath.analyses.understanding.settings import UnderstandingKeys, find_idle_settings, list_runs
from gardenpath.models.tuning.settings import explain_why_not_tunable

CHECK_TASKS = PreparingStep[tables.UnderstandingFacts](
    name="check_understanding",
    function="gardenpath.analyses.understanding.tasks:check_tasks",
    folder="understanding_tasks",
    settings=("understanding",),
)

# Each run reads its own task, so that adding a task to a study repeats no fine-tuning.
TUNE_ON_TASKS = NetworkStep(
    name="tune_understanding",
    function="gardenpath.analyses.understanding.tuning:run_task",
    folder="understanding_runs",
    list_runs=list_runs,
    explain_skip=explain_why_not_tunable,
    activity="fine-tuning",
    check="gardenpath.analyses.understanding.tuning:refuse_long_questions",
    estimate="gardenpath.analyses.understanding.tuning:estimate_run",
    writes=(tables.RUNS, tables.PREDICTIONS),
)

UNDERSTANDING = Analysis(
    name="understanding",
    key="understanding",
    settings=UnderstandingKeys,
    steps=(CHECK_TASKS, TUNE_ON_TASKS),
    summarise="gardenpath.analyses.understanding.summary:summarise_tasks",
    tables=tables.PUBLISHED,
    report="gardenpath.analyses.understanding.report:report_on_understanding",
    find_idle_settings=find_idle_settings,
    reserved_names=(tables.MAJORITY,),
    curve_scores=(
        CurveScore(
            table=tables.SCORES,
            column="accuracy",
            benchmark="understanding-{task}",
            title="Fine-tuned accuracy, {task}",
            is_accuracy=True,
        ),
    ),
)
