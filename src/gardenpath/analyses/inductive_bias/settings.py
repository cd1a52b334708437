"""The key `inductive_bias` of a study, and the runs that it asks for."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, field_validator

from gardenpath.analyses.inductive_bias.tasks.entries import TaskEntry
from gardenpath.analyses.inductive_bias.tasks.names import (
    CONTROL_TASKS,
    GROUPS,
    MSGS_TASKS,
    STRUCTURAL_TASKS,
    list_controls,
)
from gardenpath.analyses.inductive_bias.tasks.task import Amounts
from gardenpath.analyses.interface import Run
from gardenpath.analyses.keys import CommonKeys
from gardenpath.analyses.task_lists import refuse_repeated_names, wrap_bare_tasks
from gardenpath.io.settings import IdleSetting, OneOrMore
from gardenpath.models.tuning.settings import Tuning

MAX_SENTENCES = 200_000
MAX_TASKS = 100
MAX_INOCULATIONS = 20


def _check_count(count: int) -> int:
    if count % 2:
        raise ValueError(f"{count} is odd. Give an even number, so that both labels can have as many sentences.")
    return count


def _check_inoculation(inoculation: float) -> float:
    if inoculation < 0 or (inoculation >= 1 and inoculation % 2):
        raise ValueError(
            f"{inoculation:g} is neither a share of the training sentences, such as 0.01 for 1%, nor an even number "
            "of sentences, such as 10. Give one of those."
        )
    return inoculation


_SentenceCount = Annotated[int, Field(ge=2, le=MAX_SENTENCES), AfterValidator(_check_count)]
_Inoculation = Annotated[float, AfterValidator(_check_inoculation)]


class InductiveBias(Tuning):
    """docs/inductive_bias.md explains these keys."""

    tasks: list[TaskEntry] = Field(min_length=1, max_length=MAX_TASKS)
    inoculation: OneOrMore[_Inoculation] = Field(
        default_factory=lambda: [0.0], min_length=1, max_length=MAX_INOCULATIONS
    )
    controls: bool = True
    train_sample: _SentenceCount | None = None
    test_sample: _SentenceCount | None = None
    batch_size: PositiveInt = 16
    # Either rule fits the ambiguous sentences, so stopping early on them may end a run before inoculation has acted.
    held_out: float = Field(default=0, ge=0, le=0.5)

    @field_validator("tasks", mode="before")
    @classmethod
    def _expand_groups(cls, entries: Any) -> list[Any]:
        expanded: list[Any] = []
        for entry in entries if isinstance(entries, list | tuple) else [entries]:
            expanded += GROUPS.get(entry, [entry]) if isinstance(entry, str) else [entry]
        return expanded

    @field_validator("tasks")
    @classmethod
    def _check_names_differ(cls, entries: list[TaskEntry]) -> list[TaskEntry]:
        refuse_repeated_names(entry.name for entry in entries)
        return entries

    @field_validator("inoculation")
    @classmethod
    def _drop_repeats(cls, inoculations: list[float]) -> list[float]:
        return list(dict.fromkeys(inoculations))

    @property
    def tasks_with_controls(self) -> list[TaskEntry]:
        """The study's tasks, and then the control tasks of their features."""
        listed = [entry.name for entry in self.tasks]
        needed = dict.fromkeys(control for name in listed for control in list_controls(name) if self.controls)
        return [*self.tasks, *(TaskEntry(name=name) for name in needed if name not in listed)]

    def get_amounts(self, task: str) -> Amounts:
        return Amounts(
            train=self.train_sample,
            test=self.test_sample,
            held_out=self.held_out if self.stops_early else 0,
            inoculations=(0.0,) if task in CONTROL_TASKS else tuple(self.inoculation),
        )


class BiasKeys(CommonKeys):
    inductive_bias: Annotated[InductiveBias, BeforeValidator(wrap_bare_tasks)] | None = None


def get_settings(study: BiasKeys) -> InductiveBias:
    """Return the section of a study that is known to have it."""
    assert study.inductive_bias is not None
    return study.inductive_bias


def list_runs(study: BiasKeys) -> Iterator[Run]:
    """Yield a run for each task, inoculation and seed. Adding one of those repeats as few other runs as it can."""
    settings = get_settings(study)
    for entry in settings.tasks_with_controls:
        amounts = settings.get_amounts(entry.name)
        for inoculation in amounts.inoculations:
            # A structural task takes its inoculating sentences from its test file, and all runs need the same test.
            its_amounts = amounts if entry.name in STRUCTURAL_TASKS else replace(amounts, inoculations=(inoculation,))
            shared = {
                "task": entry.model_dump(mode="json"),
                "amounts": asdict(its_amounts) | {"inoculations": list(its_amounts.inoculations)},
                "inoculation": inoculation,
                "tuning": settings.dump_tuning(),
            }
            for seed in settings.seed_list:
                yield Run(f"{entry.name}-inoculation{inoculation:.12g}-seed{seed}", shared | {"seed": seed})


def find_idle_settings(study: BiasKeys) -> Iterator[IdleSetting]:
    settings = study.inductive_bias
    if settings is None:
        return
    yield from settings.find_idle_tuning_keys()
    if not settings.controls and not any(entry.name in MSGS_TASKS for entry in settings.tasks):
        yield IdleSetting("controls", "only the MSGS-style tasks have control tasks")
    if settings.find_changed(["inoculation"]) and all(entry.name in CONTROL_TASKS for entry in settings.tasks):
        yield IdleSetting("inoculation", "a control task has only one rule")
