"""The key that probing adds to a study, and the runs that it stands for."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt, model_validator

from gardenpath.analyses.interface import Run
from gardenpath.analyses.keys import CommonKeys
from gardenpath.analyses.task_lists import refuse_repeated_names
from gardenpath.corpora.probing.settings import (
    DEFAULT_SENTENCES,
    DEFAULT_SOURCE,
    USUAL_SOURCES,
    SentenceCount,
    TaskSource,
)
from gardenpath.errors import suggest_spelling
from gardenpath.io.settings import IdleSetting, OneOrMore, Settings, Source, wrap_bare_source
from gardenpath.models.settings import ModelSettings, Neural
from gardenpath.models.states.settings import Pooling

_DATASETS = (DEFAULT_SOURCE, *USUAL_SOURCES.values())
_OF_EVERY_RUN = {"sentences", "seed"}
_OF_LINEAR_RUNS = {"layers", "pooling", "random_weights", "code_length"}


class ProbingTask(TaskSource):
    name: str | None = Field(default=None, min_length=1, max_length=100)

    @property
    def label(self) -> str:
        return self.name or super().label


class Probing(Settings):
    source: Source | None = None
    tasks: OneOrMore[ProbingTask] = Field(min_length=1)
    models: OneOrMore[str] | None = Field(default=None, min_length=1)
    sentences: SentenceCount = DEFAULT_SENTENCES
    layers: OneOrMore[NonNegativeInt] | None = Field(default=None, min_length=1)
    pooling: Pooling = "mean"
    seed: int = Field(default=1, ge=0, lt=2**32)
    random_weights: bool = True
    code_length: bool = True
    edge_probe: bool = False
    edge_updates: PositiveInt = 1000

    @model_validator(mode="before")
    @classmethod
    def _give_tasks_their_sources(cls, content: Any) -> Any:
        if not isinstance(content, dict):
            return content
        tasks = "upos" if content.get("tasks") is None else content["tasks"]
        entries = tasks if isinstance(tasks, list) else [tasks]
        return content | {"tasks": [_add_source(entry, content.get("source")) for entry in entries]}

    @model_validator(mode="after")
    def _check_names_differ(self) -> Self:
        refuse_repeated_names(task.label for task in self.tasks)
        return self


class ProbingKeys(CommonKeys):
    probing: Annotated[Probing, BeforeValidator(wrap_bare_source)] | None = None

    @property
    def has_erased_models(self) -> bool:
        return any(is_erased(self, model) for model in self.models)

    @model_validator(mode="after")
    def _check_probed_models(self) -> Self:
        names = [name for model in self.models for name in (model.grid, model.name) if name]
        for name in (self.probing and self.probing.models) or ():
            if name not in names:
                raise ValueError(f"'probing' names the model '{name}'. {suggest_spelling(name, names)}")
        return self

    @model_validator(mode="after")
    def _check_probed_layers(self) -> Self:
        """Refuse now what would otherwise fail only after the training."""
        lowest = min(self.probing.layers or [0]) if self.probing else 0
        for model in self.models:
            has_states = is_probed(self, model) and not model.explain_lack_of_states()
            if has_states and isinstance(model, Neural) and model.corpus and lowest > model.layers:
                raise ValueError(
                    f"the model '{model.name}' has none of the 'layers' of 'probing'. Add a layer from 0 to "
                    f"{model.layers}, or name the models to probe under 'models'."
                )
        return self


def get_settings(study: ProbingKeys) -> Probing:
    """Return the section of a study that is known to have it."""
    assert study.probing is not None
    return study.probing


def _add_source(entry: Any, source: Any) -> Any:
    """One of our datasets gives way to a task's usual one, since no other has its labels. A file is always read."""
    task = {"task": entry} if isinstance(entry, str) else entry
    if not isinstance(task, dict) or task.get("source") is not None:
        return task
    return task if source in _DATASETS and task.get("task") in tuple(USUAL_SOURCES) else task | {"source": source}


def is_probed(study: ProbingKeys, model: ModelSettings) -> bool:
    chosen = study.probing.models if study.probing else None
    return chosen is None or model.name in chosen or model.grid in chosen


def is_erased(study: ProbingKeys, model: ModelSettings) -> bool:
    """A model with random directions removed needs no row of its own, since it is the control of every other."""
    return model.erase is not None and not model.erase.random


def list_needed_layers(study: ProbingKeys) -> list[int]:
    """A model is probed at those of the listed layers that it has, so it needs only the lowest."""
    layers = get_settings(study).layers
    return [min(layers)] if layers else []


def list_linear_runs(study: ProbingKeys) -> list[Run]:
    return _list_runs(study, _OF_LINEAR_RUNS)


def list_edge_runs(study: ProbingKeys) -> list[Run]:
    return _list_runs(study, {"edge_updates"}) if get_settings(study).edge_probe else []


def _list_runs(study: ProbingKeys, keys: set[str]) -> list[Run]:
    """A run's settings are those of a `Probing` with one task."""
    probing = get_settings(study)
    shared = probing.model_dump(mode="json", include=_OF_EVERY_RUN | keys)
    return [Run(task.label, shared | {"tasks": [task.model_dump(mode="json")]}) for task in probing.tasks]


def find_idle_settings(study: ProbingKeys) -> Iterator[IdleSetting]:
    probing = study.probing
    if probing is None:
        return
    if probing.source and all(task.chosen_source != probing.source for task in probing.tasks):
        yield IdleSetting("source", "every task of 'probing' is read from another one")
    if probing.find_changed(["edge_updates"]) and not probing.edge_probe:
        yield IdleSetting("edge_updates", "'edge_probe' is off")
