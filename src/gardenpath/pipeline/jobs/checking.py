"""Getting all that a study needs, and finding its mistakes before any long work."""

import json
import pkgutil
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from gardenpath.analyses.interface import PreparingStep
from gardenpath.analyses.jobs import Job, Stage
from gardenpath.analyses.words import SENTENCES, restore_sentences
from gardenpath.errors import log, show_progress_without_warnings
from gardenpath.io.files import make_file_name
from gardenpath.models import loading
from gardenpath.models.train import check_training_data
from gardenpath.pipeline.jobs.context import leave_errors_beside, restrict_study, speak_of_measure
from gardenpath.pipeline.jobs.estimating import announce_runs
from gardenpath.pipeline.progress.events import CHECK, send_progress_of
from gardenpath.pipeline.runs import PlannedRun
from gardenpath.pipeline.starting.garbage import collect_garbage_rarely
from gardenpath.study import Study
from gardenpath.study.idle import refuse_impossible_settings
from gardenpath.text import Sentence


def fetch_and_check(study: Study, runs: Sequence[PlannedRun] = (), to_train: Collection[str] | None = None) -> None:
    """Read every file of the study, open every model, and say how long the runs will take.

    Reading a dataset by its name downloads it. A corpus can take minutes to read, so `to_train` may name the only
    models that still need theirs, by the names of their folders.
    """
    refuse_impossible_settings(study)
    texts: list[Sentence] = []
    for name, of_measure in study.split_by_measure().items() or [("", study)]:
        with speak_of_measure(of_measure, name):
            stages = _try_preparing_steps(of_measure)
        for stage in stages.values():
            if SENTENCES.name in stage.tables:
                texts += restore_sentences(stage.tables[SENTENCES.name])
    needed_layers: dict[str, list[int]] = {model.name: [] for model in study.models}
    for step in study.network_steps:
        for model in step.select_models(study):
            needed_layers[model.name] += step.list_needed_layers(study)
    for model in study.models:
        loading.fetch_and_check_model(model, needed_layers[model.name], texts)
    untrained = [model for model in study.models if to_train is None or make_file_name(model.name) in to_train]
    check_training_data(untrained, texts)
    _check_network_steps(study, runs)
    announce_runs(study, runs, stages)


def _try_preparing_steps(study: Study) -> dict[str, Stage[Any]]:
    stages: dict[str, Stage[Any]] = {}
    for step in study.steps:
        if isinstance(step, PreparingStep):
            stages[step.name] = pkgutil.resolve_name(step.function)(Job(restrict_study(study, step), stages))
    return stages


def _check_network_steps(study: Study, runs: Sequence[PlannedRun]) -> None:
    planned = {(run.step, run.model) for run in runs}
    for step in study.network_steps:
        for model in step.select_models(study):
            if step.check and (step.name, make_file_name(model.name)) in planned:
                pkgutil.resolve_name(step.check)(study, model)


if __name__ == "__main__":  # a process of its own, so that Snakemake does not keep PyTorch in memory
    collect_garbage_rarely()
    show_progress_without_warnings()  # the jobs will give the warnings
    log.info("Checking the study before the long work starts.")
    with leave_errors_beside(Path(sys.argv[1])), send_progress_of(CHECK):
        request = json.load(sys.stdin.buffer)
        planned_runs = [PlannedRun(*run) for run in request["runs"]]
        fetch_and_check(Study.model_validate(request["study"]), planned_runs, request["to_train"])
