"""`tables.xlsx`. CSV cannot say that `=1+1` or `MAR1` is text without changing it. A workbook can."""

import io
import math
import re
from collections.abc import Callable, Collection, Mapping
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

_MAX_ROWS = 50_000
_MAX_CELLS = 500_000
_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FIXED_DATE = datetime(2000, 1, 1, tzinfo=UTC)  # so that the same results give the same file


def write_workbook(tables: Mapping[str, pd.DataFrame], path: Path, only_as_csv: Collection[str] = ()) -> None:
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": _FIXED_DATE})
        stays_text = book.add_format({"quote_prefix": True})
        for name, table in tables.items():
            if name in only_as_csv or len(table) > _MAX_ROWS or table.size > _MAX_CELLS:
                advice = f"This table has {len(table):,} rows. Import {name}.csv, with its text columns as text."
                table = pd.DataFrame(columns=[advice])
            _fill_sheet(book.add_worksheet(name), table, stays_text)
    path.write_bytes(content.getvalue())


def _fill_sheet(sheet: Worksheet, table: pd.DataFrame, stays_text: Format) -> None:
    """A missing value has no cell. Each distinct value of a column is looked at once, since most are repeated."""
    for column, (name, values) in enumerate(table.items()):
        write, arguments = _choose_writer(sheet, name, stays_text)
        write(0, column, *arguments)
        # In a column of mixed types, True and 1 would count as one value.
        codes, distinct = (np.arange(len(values)), values) if values.dtype == object else pd.factorize(values)
        writers = [_choose_writer(sheet, value, stays_text) for value in distinct.tolist()]
        filled = np.flatnonzero(values.notna())
        for row, code in zip((filled + 1).tolist(), codes[filled].tolist(), strict=True):
            write, arguments = writers[code]
            write(row, column, *arguments)


def _choose_writer(sheet: Worksheet, value: object, stays_text: Format) -> tuple[Callable[..., int], list[object]]:
    """Text that looks like a formula or an error stays text even after an edit."""
    if isinstance(value, bool | np.bool_):
        return sheet.write_boolean, [value]
    if isinstance(value, int | float | np.number) and math.isfinite(value):
        return sheet.write_number, [value]
    text = _FORBIDDEN_IN_XML.sub("\ufffd", str(value))
    return sheet.write_string, [text, stays_text if text.startswith(("=", "#")) else None]
