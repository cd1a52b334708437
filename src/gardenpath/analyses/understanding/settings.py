"""The key that the tasks of language understanding add to a study."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, model_validator

from gardenpath.analyses.interface import Run
from gardenpath.analyses.keys import CommonKeys
from gardenpath.analyses.task_lists import refuse_repeated_names, wrap_bare_tasks
from gardenpath.io.settings import IdleSetting, OneOrMore, Settings, Source
from gardenpath.models.tuning.settings import Tuning

Kind = Literal["wic", "copa", "boolq"]
_OWN_TUNING_KEYS = {"epochs", "learning_rate", "batch_size"}


class TaskSource(Settings):
    """One task, and where its examples come from.

    Attributes:
        task: Which task it is. This decides the columns of its files, and the dataset if no files are given.
        name: What the results call it, if not `task`.
        train: A file of examples to learn from.
        test: A file of examples to report on.
        train_sample: How many training examples to draw. None keeps them all.
        test_sample: How many test examples to draw.
        epochs: With the next two, this replaces for one task what the study gives for all.
    """

    task: Kind
    name: str | None = Field(default=None, min_length=1, max_length=100)
    train: Source | None = None
    test: Source | None = None
    train_sample: int | None = Field(default=None, ge=2)
    test_sample: int | None = Field(default=None, ge=2)
    epochs: int | None = Field(default=None, ge=1, le=1000)
    learning_rate: PositiveFloat | None = None
    batch_size: PositiveInt | None = None

    @model_validator(mode="after")
    def _require_both_files(self) -> Self:
        if (self.train is None) != (self.test is None):
            raise ValueError("give both 'train' and 'test', or neither to use the public dataset.")
        return self

    @property
    def label(self) -> str:
        return self.name or self.task


def _wrap_bare_task(value: Any) -> Any:
    return {"task": value} if isinstance(value, str) else value


class Understanding(Tuning):
    tasks: OneOrMore[Annotated[TaskSource, BeforeValidator(_wrap_bare_task)]] = Field(min_length=1)
    epochs: int = Field(default=10, ge=1, le=1000)
    batch_size: PositiveInt = 16
    max_tokens: int = Field(default=256, ge=8)

    @model_validator(mode="after")
    def _check_names_differ(self) -> Self:
        refuse_repeated_names(task.label for task in self.tasks)
        return self

    def choose_tuning(self, task: TaskSource) -> Tuning:
        own = task.model_dump(include=_OWN_TUNING_KEYS, exclude_none=True)
        return Tuning(**self.dump_tuning() | own, seeds=self.seeds)


class UnderstandingKeys(CommonKeys):
    understanding: Annotated[Understanding, BeforeValidator(wrap_bare_tasks)] | None = None


def get_settings(study: UnderstandingKeys) -> Understanding:
    """Return the section of a study that is known to have it."""
    assert study.understanding is not None
    return study.understanding


def list_runs(study: UnderstandingKeys) -> Iterator[Run]:
    settings = get_settings(study)
    for task in settings.tasks:
        source, tuning = task.model_dump(mode="json", exclude=_OWN_TUNING_KEYS), settings.choose_tuning(task)
        for seed in settings.seed_list:
            yield Run(f"{task.label}-seed{seed}", {"task": source, "seed": seed, "tuning": tuning.dump_tuning()})


def find_idle_settings(study: UnderstandingKeys) -> Iterator[IdleSetting]:
    if settings := study.understanding:
        of_tasks = [set(settings.choose_tuning(task).find_idle_tuning_keys()) for task in settings.tasks]
        yield from sorted(set.intersection(*of_tasks))
        for key in settings.find_changed(sorted(_OWN_TUNING_KEYS)):
            if all(getattr(task, key) is not None for task in settings.tasks):
                yield IdleSetting(key, "every task under 'understanding' has its own")
