"""How a study names a task."""

import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from gardenpath.errors import suggest_spelling
from gardenpath.io.settings import Settings, Source

DEFAULT_SOURCE = "ud-ewt"
DEFAULT_SENTENCES = 1500
SPANS = "spans"
COLUMN_TASKS = ("upos", "xpos", "dependencies")  # Any CoNLL-U file has these, and the morphological features.
USUAL_SOURCES = {"constituents": "gum", "entities": "uner-ewt", "semantic_roles": "up-ewt"}
_COMMON_FEATURES = ("Number", "Tense", "Person", "Gender", "Case", "Mood", "VerbForm", "Definite", "Animacy")
_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?")

SentenceCount = Annotated[int, Field(ge=10, le=1_000_000)]


class TaskSource(Settings):
    """Which labels a task has, and where its sentences are. `valid` and `test` replace the source's own splits."""

    task: str
    source: Source | None = None
    valid: Source | None = None
    test: Source | None = None
    sheet: str | None = None

    @field_validator("task")
    @classmethod
    def _check_task(cls, task: str) -> str:
        names = [*COLUMN_TASKS, *USUAL_SOURCES, SPANS]
        is_feature = _FEATURE.fullmatch(task) and task.lower() not in names
        if task not in names and not is_feature:
            raise ValueError(f"unknown task '{task}'. {suggest_spelling(task, [*names, *_COMMON_FEATURES])}")
        return task

    @model_validator(mode="after")
    def _check_sheet(self) -> Self:
        if self.task == SPANS and self.source is None:
            raise ValueError("the task 'spans' reads your own sheet of labelled spans. Name it with 'source'.")
        if self.task != SPANS and self.sheet is not None:
            raise ValueError("only the task 'spans' is read from a workbook. Leave out 'sheet'.")
        return self

    @property
    def chosen_source(self) -> str:
        return self.source or USUAL_SOURCES.get(self.task, DEFAULT_SOURCE)

    @property
    def label(self) -> str:
        """What the results call the task. A sheet of spans goes by its file's name."""
        return Path(self.chosen_source).name.split(".")[0] if self.task == SPANS else self.task
