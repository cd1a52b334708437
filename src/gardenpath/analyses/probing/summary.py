"""Listing the tasks, and choosing each model's best layer."""

import pandas as pd

from gardenpath.analyses.jobs import Summary, SummaryJob
from gardenpath.analyses.probing import READ_TASKS, tables
from gardenpath.analyses.probing.settings import ProbingKeys


def summarise_probes(job: SummaryJob[ProbingKeys]) -> Summary:
    facts, probes = job.get_stage(READ_TASKS).facts, job.tables[tables.PROBES.name]
    # The best of many test accuracies would be too high, so the validation sentences choose.
    best_rows = probes.groupby(["model", "task"], sort=False)["valid_accuracy"].idxmax()
    published = {
        tables.PROBE_TASKS.name: pd.DataFrame(facts["tasks"]),
        tables.PROBE_BEST_LAYERS.name: probes.loc[best_rows].reset_index(drop=True),
    }
    return Summary(published, checksums=facts["checksums"])
