"""What the functions of an analysis are given, and what they return."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, cast

import pandas as pd

from gardenpath.analyses.interface import Facts, Keys, PreparingStep, Run
from gardenpath.models.settings import ModelSettings
from gardenpath.text import Sentence

if TYPE_CHECKING:
    from gardenpath.models.protocol import Scorer
    from gardenpath.models.record import ModelRecord

Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Stage(Generic[Facts]):
    """What a step hands on: tables by the names of their contracts, and facts that can be written as JSON."""

    tables: Mapping[str, pd.DataFrame]
    facts: Facts


@dataclass(frozen=True)
class Job(Generic[Keys]):
    """The study, and the stages of the steps that this one needs."""

    study: Keys
    stages: Mapping[str, Stage[Any]]

    def has_stage(self, step: PreparingStep[Any]) -> bool:
        return step.name in self.stages

    def get_stage(self, step: PreparingStep[Facts]) -> Stage[Facts]:
        return cast(Stage[Facts], self.stages[step.name])


@dataclass(frozen=True)
class ScoringJob(Job[Keys]):
    """A job that has one model at hand, and scores the part `shard` (from 0) of `shards` parts of the stimuli.

    If its step `scores_sentences`, then `sentences` has those of all the parts.
    """

    model: ModelSettings
    scorer: "Scorer"
    shard: int
    shards: int
    sentences: Sequence[Sentence] = ()


@dataclass(frozen=True)
class RunJob(Job[Keys]):
    """One run of a `NetworkStep` with one model, which the job loads itself.

    The job may keep a file or folder at `checkpoint`. That outlasts a kill, and is deleted when the job succeeds.
    """

    model: ModelSettings
    run: Run
    checkpoint: Path


@dataclass(frozen=True)
class ModelJob(Job[Keys]):
    """A job about one model, whose surprisals are in `words` (see the contract `words.WORDS`).

    A change in a model's settings need not run this job again, so the job is given only the model's name.
    """

    model: str
    words: pd.DataFrame


@dataclass(frozen=True)
class SummaryJob(Job[Keys]):
    """The job that sees all models at once.

    `tables` are those of the analysis's own steps that run for each model, with the rows of every model, and those
    that the analyses before it have published.
    """

    words: Mapping[str, pd.DataFrame]
    models: Mapping[str, "ModelRecord"]
    tables: Mapping[str, pd.DataFrame]


@dataclass(frozen=True)
class Summary:
    """What an analysis adds to the results.

    Attributes:
        tables: Further tables to publish. One with the name of an earlier table replaces it.
        facts: What the analysis's part of the report needs to know beside its tables, in a form that JSON can hold.
        checksums: The checksums of the files that were read, by name, for the provenance.
        simulated: Whether the human data are simulated, which every table and figure must then say.
        hidden_models: The models that the report leaves out, because there are too many to show.
    """

    tables: Tables = field(default_factory=dict)
    facts: object = None
    checksums: dict[str, str] = field(default_factory=dict)
    simulated: bool = False
    hidden_models: tuple[str, ...] = ()


def label_with_model(model: str, tables: Mapping[str, pd.DataFrame]) -> Tables:
    """Return the tables that have any rows, with the model's name in a first column."""
    return label_tables(tables, model=model)


def label_tables(tables: Mapping[str, pd.DataFrame], **labels: str) -> Tables:
    """Return the tables that have any rows, with these labels in their first columns."""
    return {name: table.assign(**labels)[[*labels, *table]] for name, table in tables.items() if not table.empty}


def stack_tables(parts: Iterable[Mapping[str, pd.DataFrame]]) -> Tables:
    """Join the tables that have the same name, one under the other."""
    by_name: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for tables in parts:
        for name, table in tables.items():
            by_name[name].append(table)
    return {name: pd.concat(tables, ignore_index=True) for name, tables in by_name.items()}
