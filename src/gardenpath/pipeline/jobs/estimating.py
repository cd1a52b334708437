"""Telling the user, before a study starts, how long its fine-tuning and other such runs will take."""

import os
import pkgutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gardenpath.analyses.jobs import RunJob, Stage
from gardenpath.errors import log
from gardenpath.io.files import make_file_name
from gardenpath.neural.threads import limit_threads
from gardenpath.pipeline.jobs.context import restrict_study
from gardenpath.pipeline.progress.stages import format_estimate
from gardenpath.pipeline.runs import PlannedRun, name_runs
from gardenpath.prose import count_things
from gardenpath.study import Study


def announce_runs(study: Study, planned: Sequence[PlannedRun], stages: Mapping[str, Stage[Any]]) -> None:
    models = {make_file_name(model.name): model for model in study.models}
    seconds_by_activity: dict[str, list[float]] = defaultdict(list)
    for step in study.network_steps:
        if step.estimate is None:
            continue
        estimate, runs = pkgutil.resolve_name(step.estimate), name_runs(step, study)
        for each in planned:
            if each.step == step.name:
                job = RunJob(restrict_study(study, step), stages, models[each.model], runs[each.run], Path(os.devnull))
                with limit_threads(each.threads):  # The speed must be measured with no more than the job will have.
                    seconds_by_activity[step.activity].append(estimate(job))
    for activity, seconds in seconds_by_activity.items():
        message = f"On this machine, {activity} will take {format_estimate(sum(seconds))}"
        if len(seconds) > 1:
            message += f" for {count_things(len(seconds), 'run')}, and {format_estimate(max(seconds))} for the longest"
        log.info(f"{message}.")
