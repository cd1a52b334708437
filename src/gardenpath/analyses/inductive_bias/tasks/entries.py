"""An entry under `tasks`: the name of a built-in task, or a sheet or templates that define one."""

from pathlib import PurePath
from typing import Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from gardenpath.analyses.inductive_bias.tasks.names import BUILT_IN_TASKS, GROUPS
from gardenpath.errors import suggest_spelling
from gardenpath.io.settings import Settings, Source
from gardenpath.stimuli.templates.slots import MAX_SLOTS, Slots, check_slots_exist

MAX_ITEMS = 100_000  # of all the templates of one task
# Each pattern of a template has a linguistic and a surface label.
LABELS_OF_PATTERN = {"both": (1, 1), "neither": (0, 0), "linguistic_only": (1, 0), "surface_only": (0, 1)}


class TaskTemplate(Settings):
    """The recipe for some items of one split. An item is an ambiguous pair, a conflicting pair, or one of each.

    Attributes:
        split: Whether the items are for training or for the test.
        items: How many items to generate.
        slots: What each slot requires of its word.
        both: The pattern of a sentence that has both features.
        neither: The pattern of its partner, which has neither.
        linguistic_only: The pattern of a sentence that has only the linguistic feature.
        surface_only: The pattern of its partner, which has only the surface feature.
    """

    split: Literal["train", "test"]
    items: PositiveInt
    slots: Slots = Field(max_length=MAX_SLOTS)
    both: str | None = None
    neither: str | None = None
    linguistic_only: str | None = None
    surface_only: str | None = None

    @property
    def patterns(self) -> dict[str, str]:
        return {key: getattr(self, key) for key in LABELS_OF_PATTERN if getattr(self, key)}

    @model_validator(mode="after")
    def _check_patterns(self) -> Self:
        lacks_partner = bool(self.both) != bool(self.neither) or bool(self.linguistic_only) != bool(self.surface_only)
        if lacks_partner or not self.patterns:
            raise ValueError("give 'both' and 'neither', or 'linguistic_only' and 'surface_only', or all four.")
        for key, pattern in self.patterns.items():
            check_slots_exist(key, [pattern], self.slots)
        return self


class TaskEntry(Settings):
    """One task of a study.

    Attributes:
        name: The name of a built-in task, or the name that the user's own task has in the results.
        source: A sheet of labelled sentences. Its file's name is the default name of the task.
        sheet: The worksheet of that file.
        vocabulary: The sheet of words from which `templates` are filled.
        templates: The recipes for the task's sentences.
    """

    name: str = Field(min_length=1)
    source: Source | None = None
    sheet: str | None = None
    vocabulary: Source | None = None
    templates: list[TaskTemplate] = Field(default_factory=list)

    @property
    def is_own(self) -> bool:
        return bool(self.source or self.templates)

    @model_validator(mode="before")
    @classmethod
    def _fill_in_name(cls, entry: Any) -> Any:
        """Let a bare name or path stand for a whole entry."""
        if isinstance(entry, str):
            entry = {"source" if PurePath(entry).suffix else "name": entry}
        if isinstance(entry, dict) and isinstance(entry.get("source"), str) and entry.get("name") is None:
            return entry | {"name": PurePath(entry["source"].replace("\\", "/").removesuffix(".gz")).stem}
        return entry

    @model_validator(mode="after")
    def _check_keys_fit_together(self) -> Self:
        if bool(self.vocabulary) != bool(self.templates) or (self.source and self.templates):
            raise ValueError("give either a 'source', or both 'vocabulary' and 'templates'.")
        if self.sheet and not self.source:
            raise ValueError("'sheet' chooses a worksheet of the 'source', and there is none. Leave it out.")
        if sum(template.items for template in self.templates) > MAX_ITEMS:
            raise ValueError(f"the templates ask for more than the limit of {MAX_ITEMS:,} items. Ask for fewer.")
        names = [*GROUPS, *BUILT_IN_TASKS]
        if self.is_own and self.name.casefold() in [*names, "all"]:
            raise ValueError(f"the name '{self.name}' is taken by gardenpath. Give your own task another 'name'.")
        if not self.is_own and self.name not in BUILT_IN_TASKS:
            raise ValueError(f"there is no task '{self.name}'. {suggest_spelling(self.name, names)}")
        return self
