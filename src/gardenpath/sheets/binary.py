"""XLSX workbooks and Parquet files."""

import io
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from gardenpath.errors import GardenpathError, single_line, suggest
from gardenpath.files import MAX_FILE_BYTES
from gardenpath.sheets.delimited import as_text
from gardenpath.sheets.sheet import HEADER_SEARCH_ROWS, NumberedRow, Sheet, header_score

MAX_PARQUET_ROWS = 20_000_000


def read_parquet(data: bytes, path: Path) -> Sheet:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        if file.metadata.num_rows > MAX_PARQUET_ROWS:
            raise GardenpathError(f"{path} has more than the limit of {MAX_PARQUET_ROWS:,} rows. Split it.")
        table = file.read()
        columns = {
            name: pd.array([as_text(value) for value in column.to_pylist()], dtype="str")
            if pa.types.is_nested(column.type)
            else pd.array(column.cast(pa.large_string()).fill_null(""), dtype="str")
            for name, column in zip(table.column_names, table.columns, strict=True)
        }
    except (pa.ArrowException, OSError) as error:
        raise GardenpathError(f"{path} is a damaged Parquet file ({single_line(error)}). Copy it again.") from error
    if not table.num_rows:
        raise GardenpathError(f"{path} has no rows. Check that it is the right file.")
    cells = pd.DataFrame(columns, index=range(1, table.num_rows + 1))
    return Sheet(path, cells.apply(lambda column: column.str.strip()), "row")


def read_workbook(data: bytes, path: Path, known: Collection[str], worksheet: str | None) -> Sheet:
    import openpyxl

    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_FILE_BYTES:
            raise GardenpathError(f"{path} unpacks to more than the limit of 1,024 MB. Save it as CSV.")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return _read_best_page(book, path, known, worksheet)
    except GardenpathError:
        raise
    except Exception as error:  # openpyxl passes on whatever zip and XML parsing raise
        raise GardenpathError(
            f"{path} is a zip archive but not a readable XLSX workbook ({single_line(error, 80)}). Unpack "
            "it, or save it as XLSX or CSV."
        ) from error


def _read_best_page(book: Any, path: Path, known: Collection[str], worksheet: str | None) -> Sheet:
    pages = {page.title: page for page in book.worksheets}
    if worksheet is not None:
        if worksheet not in pages:
            raise GardenpathError(f"{path} has no sheet '{worksheet}'. {suggest(worksheet, pages)}")
        pages = {worksheet: pages[worksheet]}
    headers = {}
    for title, page in pages.items():
        if top := [row for row in islice(_rows(page), HEADER_SEARCH_ROWS) if any(row[1])]:
            headers[title] = max(top, key=lambda row: header_score(row[1], known))
    if not headers:
        raise GardenpathError(f"{path} is empty. Check that it is the right file, and that it was saved.")
    scores = {title: header_score(header, known) for title, (_, header) in headers.items()}
    title, *rivals = [title for title, score in scores.items() if score == max(scores.values())]
    if rivals:
        raise GardenpathError(
            f"{path} has several sheets that could hold the table: {', '.join([title, *rivals])}. Choose one "
            "with 'sheet' in the study (--sheet)."
        )
    line, header = headers[title]
    width = len(header)
    rows = ((number, (cells + [""] * width)[:width]) for number, cells in islice(_rows(pages[title]), line, None))
    return Sheet.from_rows(path, header, rows, "row")


def _rows(page: Any) -> Iterator[NumberedRow]:
    page.reset_dimensions()  # some programs state a wrong size, which would cut the table short
    for number, values in enumerate(page.iter_rows(values_only=True), 1):
        yield number, [unicodedata.normalize("NFC", as_text(value)) for value in values]
