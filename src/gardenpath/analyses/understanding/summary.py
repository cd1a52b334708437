"""From each run's accuracy to each model's, beside the majority baseline."""

from collections.abc import Mapping

import pandas as pd

from gardenpath.analyses.jobs import Summary, SummaryJob
from gardenpath.analyses.understanding import CHECK_TASKS
from gardenpath.analyses.understanding.settings import UnderstandingKeys
from gardenpath.analyses.understanding.tables import RUNS, SCORES, TaskFacts
from gardenpath.stats.accuracy import compute_wilson_interval


def summarise_tasks(job: SummaryJob[UnderstandingKeys]) -> Summary:
    facts = job.get_stage(CHECK_TASKS).facts
    scores = average_over_seeds(job.tables[RUNS.name], facts["tasks"], job.study.analysis.level)
    return Summary({SCORES.name: scores}, facts=facts["tasks"], checksums=facts["checksums"])


def average_over_seeds(runs: pd.DataFrame, tasks: Mapping[str, TaskFacts], level: float) -> pd.DataFrame:
    """All seeds answer the same items, so more seeds do not narrow the Wilson interval of the mean accuracy."""
    scores = runs.groupby(["model", "task"], sort=False, as_index=False).agg(
        n_seeds=("seed", "size"),
        n_items=("n_items", "first"),
        accuracy=("accuracy", "mean"),
        lowest=("accuracy", "min"),
        highest=("accuracy", "max"),
        n_constant=("is_constant", "sum"),
        n_cut=("n_cut", "first"),
    )
    accuracy, n_items = scores["accuracy"].to_numpy(), scores["n_items"].to_numpy()
    low, high = compute_wilson_interval(accuracy, n_items, level)
    scores = scores.assign(
        low=low,
        high=high,
        majority=[tasks[task]["majority"] for task in scores["task"]],
    )
    return scores[SCORES.column_names]
