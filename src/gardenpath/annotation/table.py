"""The user's table, both as it is handed back and as the text cells that gardenpath reads."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gardenpath.errors import GardenpathError, log
from gardenpath.human.readers.dmdx import DMDX
from gardenpath.human.readers.ibex import IBEX
from gardenpath.human.readers.linger import LINGER
from gardenpath.human.readers.reader import Content
from gardenpath.human.settings import Human
from gardenpath.io import sheets
from gardenpath.io.files import read_bytes
from gardenpath.io.sheets.sheet import MISSING, Sheet
from gardenpath.labels import list_first_few
from gardenpath.prose import count_things

_NAMELESS_COLUMN = re.compile(r"\(column \d+\)")
_SAMPLED_ROWS = 2000


class UsersTable(NamedTuple):
    """`own` is what the user gets back. `sheet` has the same rows, and at least the columns that may be needed."""

    own: pd.DataFrame
    sheet: Sheet


def read_table(source: str | Path | pd.DataFrame, needed: Collection[str], worksheet: str | None) -> UsersTable:
    """Read a file or take a DataFrame. `needed` holds the names of all columns that may be looked at."""
    if isinstance(source, pd.DataFrame):
        table = UsersTable(source, sheets.convert_frame(source, needed))
    elif isinstance(source, str | Path):
        table = _read_file(Path(source), needed, worksheet)
    else:
        raise GardenpathError(f"Cannot annotate a {type(source).__name__}. Give a pandas DataFrame or a file.")
    sheets.warn_if_sheet_is_idle(worksheet, table.sheet)
    return table


def _read_file(path: Path, needed: Collection[str], worksheet: str | None) -> UsersTable:
    sheet = sheets.read_sheet(path, needed, worksheet)
    _report_skipped_lines(sheet)
    _warn_of_decimal_commas(sheet)
    own = sheet.cells.reset_index(drop=True).set_axis(_restore_header(list(sheet.cells.columns)), axis="columns")
    return UsersTable(own, sheet)


def _restore_header(names: list[str]) -> list[str]:
    """Take back the names that a sheet gives to nameless columns, and the `?` that it adds to a repeated name."""
    header = []
    for place, name in enumerate(names):
        if _NAMELESS_COLUMN.fullmatch(name):
            header.append("")
        elif name.endswith("?") and name[:-1] in names[:place]:
            header.append(header[names.index(name[:-1])])
        else:
            header.append(name)
    return header


def _report_skipped_lines(sheet: Sheet) -> None:
    """Say how many lines between the first and the last row are no rows of the table."""
    numbers = sheet.cells.index
    skipped = numbers[-1] - numbers[0] + 1 - len(numbers)
    if skipped and sheet.unit == "line":  # A cell with a line break takes up more lines than one.
        skipped -= sum(cells.iloc[:-1].str.count("\n").sum() for _, cells in sheet.cells.items())
    if skipped > 0:
        log.warning(f"Left out as empty, a comment or a repeat of the header: {count_things(skipped, sheet.unit)}.")


def _warn_of_decimal_commas(sheet: Sheet) -> None:
    """R would read such a column as text beside ours, and a regression would take its numbers for categories."""
    columns = []
    for name, cells in sheet.cells.head(_SAMPLED_ROWS).items():
        filled = cells[~cells.str.lower().isin(MISSING)]
        if filled.str.contains(",").any() and filled.str.fullmatch("-?[0-9]+(?:,[0-9]+)?").all():
            columns.append(f"'{name}'")
    if columns:
        log.warning(
            f"The numbers in {list_first_few(columns)} keep their commas, but the added columns have a decimal point. "
            "Convert those numbers before you analyse the table."
        )


def refuse_raw_results(source: object) -> None:
    """Stop if the file is in an experiment server's own format, which has no columns to add to."""
    if not isinstance(source, str | Path) or not Path(source).is_file():
        return
    path = Path(source)
    content = Content(path, str(path), read_bytes(path), Human(source=[str(path)]))
    for reader in (IBEX, DMDX, LINGER):
        if reader.recognises(content):
            raise GardenpathError(
                f"{path} seems to be from {reader.name}. Make a table of it with `gardenpath trials {path} > "
                "trials.tsv` (read_trials in Python), and annotate that with `--word-column word`."
            )
