"""Users' tables, however they were saved: as delimited text, a workbook, an R file, Parquet or JSON records.

Several functions take `known`, the column names that the caller looks for. They show which row is the header.
"""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from gardenpath.errors import GardenpathError, log
from gardenpath.io.decoding import decode_text
from gardenpath.io.files import read_bytes
from gardenpath.io.sheets.delimited import read_delimited
from gardenpath.io.sheets.json_records import is_json, read_json_records
from gardenpath.io.sheets.parquet import is_parquet, read_parquet
from gardenpath.io.sheets.r_files import is_r_file, read_r_file
from gardenpath.io.sheets.sheet import Sheet, fold_name, format_column, name_columns
from gardenpath.io.sheets.workbooks import is_workbook, read_workbook

__all__ = [
    "Sheet",
    "convert_frame",
    "fold_name",
    "is_binary_table",
    "is_worksheet",
    "parse_table",
    "read_binary_table",
    "read_content",
    "read_sheet",
    "warn_if_sheet_is_idle",
]


def read_sheet(path: Path, known: Collection[str], worksheet: str | None = None) -> Sheet:
    """Return the table in a file. `worksheet` chooses among the sheets of a workbook or the tables of an R file."""
    content = read_content(path, known, worksheet)
    return parse_table(content, path, known) if isinstance(content, str) else content


def read_content(path: Path, known: Collection[str], worksheet: str | None = None) -> Sheet | str:
    """Return the table in a workbook, R file or Parquet file, or else the file's text, which need not be a table."""
    data = read_bytes(path)
    if is_binary_table(data):
        return read_binary_table(data, path, known, worksheet)
    return decode_text(data, path)


def is_binary_table(data: bytes) -> bool:
    return is_parquet(data) or is_workbook(data) or is_r_file(data)


def read_binary_table(data: bytes, path: Path, known: Collection[str], worksheet: str | None) -> Sheet:
    if is_parquet(data):
        return read_parquet(data, path)
    if is_r_file(data):
        return read_r_file(data, path, worksheet)
    return read_workbook(data, path, known, worksheet)


def parse_table(text: str, path: Path, known: Collection[str]) -> Sheet:
    """Return the table in delimited text or JSON records."""
    if is_json(text):
        return read_json_records(text, path)
    return read_delimited(text, path, known)


def convert_frame(frame: pd.DataFrame, needed: Collection[str] | None = None) -> Sheet:
    """Return the table as text, with all its rows, which count from 1.

    If `needed` names some columns, the others are left empty to save time. Messages still list them.
    """
    path = Path("The DataFrame")
    if frame.empty:
        raise GardenpathError(f"{path} is empty. Give it at least one row and one column.")
    if frame.columns.nlevels > 1:
        raise GardenpathError(f"{path} has several levels of column names. Give each column one name.")
    names = name_columns([str(label) for label in frame.columns])
    folded_needed = set(map(fold_name, names if needed is None else needed))
    empty = pd.array([""] * len(frame), dtype="str")
    columns = {
        name: format_column(values) if fold_name(name) in folded_needed else empty
        for name, (_, values) in zip(names, frame.items(), strict=True)
    }
    return Sheet(path, pd.DataFrame(columns, index=pd.RangeIndex(1, len(frame) + 1), copy=False), "row")


def is_worksheet(content: Sheet | str) -> bool:
    """Return whether the content of a file is a sheet of a workbook, or a named table of an R file."""
    return isinstance(content, Sheet) and content.worksheet is not None


def warn_if_sheet_is_idle(worksheet: str | None, *contents: Sheet | str) -> None:
    """Warn if the user named a sheet, and none of the contents that were read is a worksheet."""
    if worksheet and not any(is_worksheet(content) for content in contents):
        log.warning(f"'sheet' (--sheet) has no effect, since no workbook was read for '{worksheet}'. Leave it out.")
