"""Looking inside a model: what do its layers represent (probing), and does it use that (erasure)?"""

from gardenpath.analyses.interface import Analysis, CurveScore, NetworkStep, PreparingStep, Run
from gardenpath.analyses.probing import settings, tables
from gardenpath.models.settings import ModelSettings

READ_TASKS = PreparingStep[tables.ProbingFacts](
    name="read_probe_tasks",
    function="gardenpath.analyses.probing.reading:read_tasks",
    folder="probe_tasks",
    settings=("probing",),
)

# These runs read their own task again, so that adding a task repeats none of them.
FIT_PROBES = NetworkStep(
    name="fit_probes",
    function="gardenpath.analyses.probing.linear:probe_layers",
    folder="probes",
    settings=("analysis.level",),
    writes=tables.OF_LINEAR_PROBES,
    list_runs=settings.list_linear_runs,
    list_needed_layers=settings.list_needed_layers,
    is_meant_for=settings.is_probed,
    explain_skip=ModelSettings.explain_lack_of_states,
    activity="probing",
)
FIT_EDGE_PROBES = NetworkStep(
    name="fit_edge_probes",
    function="gardenpath.analyses.probing.edge:probe_mixes",
    folder="edge_probes",
    settings=("analysis.level",),
    writes=tables.OF_EDGE_PROBES,
    list_runs=settings.list_edge_runs,
    is_meant_for=settings.is_probed,
    explain_skip=ModelSettings.explain_lack_of_states,
    activity="probing",
)
MEASURE_ERASURE = NetworkStep(
    name="measure_erasure",
    function="gardenpath.analyses.probing.erasure:measure_erasure",
    folder="erasure",
    settings=("analysis.level",),
    writes=(tables.ERASURE,),
    list_runs=lambda study: [Run("effects")],
    is_meant_for=settings.is_erased,
    explain_skip=ModelSettings.explain_lack_of_states,
    activity="erasure",
)

PROBING = Analysis(
    name="probing",
    key="probing",
    settings=settings.ProbingKeys,
    steps=(READ_TASKS, FIT_PROBES, FIT_EDGE_PROBES),
    summarise="gardenpath.analyses.probing.summary:summarise_probes",
    tables=tables.OF_PROBING,
    report="gardenpath.analyses.probing.report.probes:report_on_probes",
    find_idle_settings=settings.find_idle_settings,
    curve_scores=(
        CurveScore(
            table=tables.PROBE_BEST_LAYERS,
            column="accuracy",
            benchmark="probing-{task}",
            title="Probe accuracy, {task}",
            is_accuracy=True,
        ),
    ),
)
ERASURE = Analysis(
    name="erasure",
    key="has_erased_models",
    settings=settings.ProbingKeys,
    steps=(MEASURE_ERASURE,),
    tables=(tables.ERASURE,),
    report="gardenpath.analyses.probing.report.erasure:report_on_erasure",
)
