"""The `tables` folder: tidy CSV files, their dictionary, and a workbook for spreadsheet users."""

from pathlib import Path
from typing import Any

import pandas as pd

from gardenpath.io.contracts import Column, TableContract
from gardenpath.io.files import write_atomically
from gardenpath.io.tables import write_csv
from gardenpath.report.measures.wording import Wording
from gardenpath.report.results import Results
from gardenpath.report.workbook import write_workbook

_MEASURE = "measure"
_SIMULATED = Column("simulated", bool, "True, because the reading times are simulated and do not come from people.")


def write_tables(results: Results[Any], folder: Path) -> None:
    parts: dict[str, list[pd.DataFrame]] = {}
    entries, only_as_csv = [], set()
    for contract in results.contracts.values():
        for of_measure, label in _list_measures(results, contract):
            if contract.name in of_measure.tables or contract.always_published:
                wording = Wording(of_measure.study.measure)
                table, columns = _publish_table(of_measure, contract, wording, label)
                name = wording.rename_file(contract.name)
                parts.setdefault(name, []).append(table)
                if not contract.in_workbook:
                    only_as_csv.add(name)
                entries.append(columns.assign(measure=label) if results.of_measures else columns)
    tables = {name: _stack_measures(of_measures) for name, of_measures in parts.items()}
    tables["dictionary"] = pd.concat(entries)
    with write_atomically(folder) as scratch:
        for name, table in tables.items():
            write_csv(table, scratch / f"{name}.csv")
        write_workbook(tables, scratch / "tables.xlsx", only_as_csv)


def _list_measures(results: Results[Any], contract: TableContract) -> list[tuple[Results[Any], str]]:
    """Return the results that have rows for this table, each with its measure's name if there are several."""
    if results.of_measures and contract.rests_on_human_data:
        return [(each, each.study.measure.name) for each in results.of_measures]
    return [(results, "")]


def _publish_table(
    results: Results[Any], contract: TableContract, wording: Wording, label: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the table with its columns named for the measure, and its rows of the dictionary."""
    table = _prepare_table(results, contract)
    entries = pd.DataFrame(_describe_columns(table, contract), columns=["table", "column", "is_key", "meaning", "row"])
    names = {name: wording.rename_column(name) for name in contract.column_names if name in table}
    taken = {new for old, new in names.items() if new != old} | ({_MEASURE} if label else set())
    names |= {name: f"data_{name}" for name in table if name in taken}
    table = table.rename(columns=names)
    entries["column"] = table.columns
    if label:
        table.insert(0, _MEASURE, label)
        entries.loc[-1] = (contract.name, _MEASURE, True, "The measure that the row is about.", contract.row)
    entries[["meaning", "row"]] = entries[["meaning", "row"]].map(wording.reword_with_columns)
    return table, entries.sort_index().assign(table=wording.rename_file(contract.name))


def _stack_measures(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """A column in one measure's unit is empty in the rows of the others. Whole numbers stay whole."""
    if len(tables) == 1:
        return tables[0]
    nullable = [table.astype(dict.fromkeys(table.select_dtypes("integer"), "Int64")) for table in tables]
    return pd.concat(nullable, ignore_index=True)


def _prepare_table(results: Results[Any], contract: TableContract) -> pd.DataFrame:
    table, first = results.tables.get(contract.name, pd.DataFrame()), contract.always_published
    table = table.reindex(columns=[*first, *(column for column in table if column not in first)])
    if results.simulated and contract.rests_on_human_data:
        table[_SIMULATED.name] = True
    return table


def _describe_columns(table: pd.DataFrame, contract: TableContract) -> list[tuple[str, str, bool, str, str]]:
    meanings = {column.name: column.meaning for column in (*contract.columns, _SIMULATED)}
    further = contract.meaning_of_further_columns or ""
    return [(contract.name, name, name in contract.key, meanings.get(name, further), contract.row) for name in table]
