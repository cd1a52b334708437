"""Users' tables, however they were saved: delimited text, XLSX, Parquet or JSON records, also gzipped."""

from collections.abc import Collection
from pathlib import Path

from gardenpath.files import decode, read_bytes
from gardenpath.sheets import binary, delimited
from gardenpath.sheets.sheet import Sheet, key

__all__ = ["Sheet", "from_text", "key", "read_content", "read_sheet"]


def read_content(path: Path, known: Collection[str], worksheet: str | None = None) -> Sheet | str:
    """A binary table, or else the file's text. `known` are column names by which to tell the header row."""
    data = read_bytes(path)
    if data.startswith(b"PAR1"):
        return binary.read_parquet(data, path)
    if data.startswith(b"PK\x03\x04"):
        return binary.read_workbook(data, path, known, worksheet)
    return decode(data, path)


def from_text(text: str, path: Path, known: Collection[str]) -> Sheet:
    return delimited.read_records(text, path) if delimited.is_json(text) else delimited.read(text, path, known)


def read_sheet(path: Path, known: Collection[str], worksheet: str | None = None) -> Sheet:
    content = read_content(path, known, worksheet)
    return from_text(content, path, known) if isinstance(content, str) else content
