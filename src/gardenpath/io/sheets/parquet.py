"""Tables saved as Parquet files."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from gardenpath.errors import GardenpathError, shorten_error
from gardenpath.io.sheets.sheet import MAX_COLUMNS, Sheet, format_cell, format_column, name_columns

MAX_PARQUET_ROWS = 20_000_000


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1")


def read_parquet(data: bytes, path: Path) -> Sheet:
    import pyarrow.parquet  # slow to import, and seldom needed

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        if file.metadata.num_rows > MAX_PARQUET_ROWS:
            raise GardenpathError(f"{path} has more than the limit of {MAX_PARQUET_ROWS:,} rows. Split it.")
        if len(file.schema_arrow) > MAX_COLUMNS:
            raise GardenpathError(f"{path} has more than the limit of {MAX_COLUMNS:,} columns. Keep fewer.")
        table = file.read()
        names = name_columns([format_cell(name) for name in table.column_names])
        columns = dict(zip(names, map(_format_column, table.columns), strict=True))
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise GardenpathError(f"{path} is a damaged Parquet file ({shorten_error(error)}). Copy it again.") from error
    if not table.num_rows or not columns:
        raise GardenpathError(f"{path} has no rows. Check that it is the right file.")
    return Sheet(path, pd.DataFrame(columns, index=range(1, table.num_rows + 1)), "row")


def _format_column(column: pa.ChunkedArray) -> pd.api.extensions.ExtensionArray:
    if pa.types.is_nested(column.type):
        return format_column(pd.Series(column.to_pylist(), dtype=object))
    cells = pd.Series(pd.array(column.cast(pa.large_string()).fill_null(""), dtype="str"))
    return cells.str.strip().array if cells.str.isascii().all() else format_column(cells)
