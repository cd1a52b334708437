"""The text that a JATOS server exports: the JSON that each run of an experiment sent, one run after another."""

from collections.abc import Iterator

from gardenpath.errors import GardenpathError
from gardenpath.human.readers.reader import Content
from gardenpath.io.files import parse_json
from gardenpath.io.sheets import Sheet
from gardenpath.io.sheets.json_records import tabulate_records

RUN = "(run)"  # the column that tells the runs apart
_SEARCHED_CHARACTERS = 200_000


def has_runs_with(content: Content, *signs: str) -> bool:
    """Return whether the file is such an export, and has all these pieces of text near its start."""
    start = content.text[:_SEARCHED_CHARACTERS].lstrip()
    return start.startswith(('[{"', '{"data":')) and all(sign in start for sign in signs)


def read_runs(content: Content) -> Sheet:
    """Return a row for each record of each run."""
    records = [record | {RUN: f"{content.path}, line {line}"} for line, record in _iterate_records(content)]
    if not records:
        raise GardenpathError(f"{content.path} has no records. Export it again.")
    return tabulate_records(list(enumerate(records, 1)), content.path, "record").with_decimal(".")


def _iterate_records(content: Content) -> Iterator[tuple[int, dict[str, object]]]:
    """Yield each record, with the line on which its run starts.

    A finished run is one line: a list of records, or an object with that list as its `data`. An unfinished run of
    OSWeb is a list that was never closed, with a record on each line.
    """
    first_line = 1
    for number, line in enumerate(content.text.split("\n"), 1):
        text = line.strip()
        if text.startswith(("[", '{"data":')):
            first_line = number
        if not (text.startswith("[") and text.endswith("]")):
            text = f"[{text.removeprefix('[').removesuffix(']').removesuffix(',')}]"
        for value in parse_json(text, content.path, number):
            records = value["data"] if isinstance(value, dict) and isinstance(value.get("data"), list) else [value]
            for record in records:
                if not isinstance(record, dict):
                    raise GardenpathError(f"{content.path}, line {number} is not a list of records. Export it again.")
                yield first_line, record
