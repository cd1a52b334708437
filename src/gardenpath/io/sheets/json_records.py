"""Tables saved as JSON: a list of objects, or an object on each line."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from gardenpath.errors import GardenpathError
from gardenpath.io.files import parse_json
from gardenpath.io.sheets.sheet import MAX_COLUMNS, Sheet, format_cell


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(\[\s*)?\{\s*"', text))


def read_json_records(text: str, path: Path) -> Sheet:
    if text.lstrip().startswith("["):
        unit = "record"
        records = list(enumerate(parse_json(text, path), 1))
    else:
        unit = "line"
        lines = enumerate(text.split("\n"), 1)
        records = [(number, parse_json(line, path, number)) for number, line in lines if line.strip()]
    for number, record in records:
        if not isinstance(record, dict):
            raise GardenpathError(f"{path}, {unit} {number} is not a JSON object. Give an object per row.")
    return tabulate_records(records, path, unit)


def tabulate_records(records: Sequence[tuple[int, Mapping[str, object]]], path: Path, unit: str) -> Sheet:
    """Return a row for each numbered record, and a column for each key that any record has."""
    header = list(dict.fromkeys(name for _, record in records for name in record))
    if len(header) > MAX_COLUMNS:
        raise GardenpathError(f"{path} has more than the limit of {MAX_COLUMNS:,} keys. Give an object per row.")
    rows = ((number, [format_cell(record.get(name)) for name in header]) for number, record in records)
    return Sheet.from_rows(path, header, rows, unit)
