"""The runs of the steps that open a model's network, as the plan and the jobs both need to know them."""

from typing import NamedTuple

from gardenpath.analyses.interface import NetworkStep, Run
from gardenpath.io.files import make_file_name
from gardenpath.models.settings import ModelSettings
from gardenpath.study import Study

_SURPRISAL_KEYS = ("word_boundary", "temperature", "entropy", "context_limit", "method")


class PlannedRun(NamedTuple):
    """A job that is about to run. The model and the run go by their names in paths.

    Without a number of `threads`, the job is taken to have all of this machine's.
    """

    step: str
    model: str
    run: str
    threads: int | None = None


def name_runs(step: NetworkStep, study: Study) -> dict[str, Run]:
    """Return the step's runs by their names in paths."""
    runs = list(step.list_runs(study))
    by_name = {make_file_name(run.name): run for run in runs}
    assert len(by_name) == len(runs), f"Two runs of the step {step.name} have the same name."
    return by_name


def list_all_runs(study: Study) -> list[PlannedRun]:
    return [
        PlannedRun(step.name, make_file_name(model.name), run)
        for step in study.network_steps
        for model in step.select_models(study)
        for run in name_runs(step, study)
    ]


def reset_surprisal_keys(model: ModelSettings) -> ModelSettings:
    """Return the model without the choices that shape only its surprisals, so that a change in them repeats no run."""
    fields = type(model).model_fields
    return model.model_copy(update={key: fields[key].default for key in _SURPRISAL_KEYS if key in fields})
