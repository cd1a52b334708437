"""A stage on disk: a folder of Parquet tables, and `facts.json`.

In a study of several measures, a stage that rests on the human data holds such a folder for each measure.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from gardenpath.analyses.jobs import Stage
from gardenpath.io.contracts import BrokenContract, TableContract
from gardenpath.io.files import read_json, write_atomically, write_json
from gardenpath.pipeline.jobs.stage_files import FACTS, MEASURES, list_measures


@dataclass(frozen=True)
class StoredStage(Stage[Any]):
    """A stage with the warnings of the job that made it, and the name of its model if it is about one."""

    notes: list[str]
    model: str | None = None


class _ParquetTables(Mapping[str, pd.DataFrame]):
    """The tables of a folder. Each is read when it is first used, since most jobs need only a few."""

    def __init__(self, folder: Path) -> None:
        self._files = {file.stem: file for file in sorted(folder.glob("*.parquet"))}
        self._tables: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            self._tables[name] = pd.read_parquet(self._files[name])
        return self._tables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


def save_measures(measures: Iterable[str], folder: Path) -> None:
    write_json(folder / MEASURES, list(measures))


def load_stage(folder: Path, measure: str | None = None) -> StoredStage:
    """Return the stage. If each measure has its own, return that of this measure, or else of the first."""
    if measures := list_measures(folder):
        folder = folder / (measure or measures[0])
    content = read_json(folder / FACTS)
    return StoredStage(_ParquetTables(folder), content["facts"], content["notes"], content["model"])


def save_stage(stage: StoredStage, contracts: Iterable[TableContract], folder: Path) -> None:
    """Check each table against its contract, and write the stage."""
    contract_by_name = {contract.name: contract for contract in contracts}
    for name, table in stage.tables.items():
        if name not in contract_by_name:
            raise BrokenContract(f"The table '{name}' is not among those that its step or analysis declares.")
        contract_by_name[name].check(table)
    with write_atomically(folder) as scratch:
        scratch.mkdir()
        for name, table in stage.tables.items():
            table.to_parquet(scratch / f"{name}.parquet", index=False)
        write_json(scratch / FACTS, {"model": stage.model, "facts": stage.facts, "notes": stage.notes})
