"""Plugins that save a row per sentence, with lists in its cells.

The maze plugin and version 2 of `plugin-self-paced-reading` list the times, as in `[700, 650]`. `plugin-spr` lists a
record for each key press, as in `[{"rt": 700, "segment": "Owls"}]`.
"""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.human.readers.reader import Content, Source
from gardenpath.human.readers.sentence_rows.lists import LIST_CELL, find_listed_times, split_into_words
from gardenpath.human.readers.sentence_rows.readings import (
    Reading,
    build_source,
    find_roles,
    leave_answers_to_questions,
)
from gardenpath.io.sheets.sheet import format_cell

_MAX_CELL_CHARACTERS = 1_000_000
_SEGMENT_RECORDS = r"""\[\s*\{[^{]*["']segment["']\s*:"""


def has_times_in_brackets(content: Content) -> bool:
    times = find_listed_times(content)
    return times is not None and bool(times.str.startswith("[").any())


def read_lists(content: Content) -> Source:
    times = find_listed_times(content)
    assert times is not None
    return split_into_words(content, str(times.name), times.str.fullmatch(LIST_CELL), _parse_cells)


def has_segment_results(content: Content) -> bool:
    return _find_segment_results(content) is not None


def read_segment_results(content: Content) -> Source:
    results = _find_segment_results(content)
    assert results is not None
    roles = find_roles(content, without=["rt_ms", "sentence", "word", "word_index"]) | {"rt_ms": str(results.name)}
    source = build_source(content, roles, _read_segments(content, results), asks_at_each_word=False)
    return replace(leave_answers_to_questions(source), task="self_paced")


def _find_segment_results(content: Content) -> pd.Series | None:
    table = content.require_table()
    column = table.find([content.human.measure_column or "results"])
    if column is None or not table.cells[column].str.match(_SEGMENT_RECORDS).any():
        return None
    return table.cells[column]


def _read_segments(content: Content, results: pd.Series) -> Iterator[Reading]:
    table, cells = content.require_table(), results.tolist()
    chosen = content.human.columns.get("sentence")
    sentences = table.cells[table.require(chosen, "the sentences")].tolist() if chosen else [""] * len(cells)
    if "word" in content.human.columns:
        raise GardenpathError(f"{table.path}: the words are in '{results.name}'. Remove 'word' from 'columns'.")
    for row in np.flatnonzero(results.str.match(_SEGMENT_RECORDS)).tolist():
        records = _parse_list(cells[row])
        if records is None or not all(isinstance(each, dict) and {"rt", "segment"} <= set(each) for each in records):
            raise GardenpathError(
                f"{table.describe_place(row)}, column '{results.name}': {quote_excerpt(cells[row])} is not a list "
                "with an 'rt' and a 'segment' for each key press. Export the file again."
            )
        words = [format_cell(record["segment"]).strip() for record in records]
        if re.fullmatch("[_ ]+", words[0]):  # the first key press ends a screen that shows only masks
            words[0] = ""
        times = [format_cell(record["rt"]) for record in records]
        sentence = "" if sentences[row].startswith("[") else sentences[row].replace("^", " ")
        yield Reading(row, sentence, words, {str(results.name): times})


def _parse_cells(cell: str) -> list[str] | None:
    """Return the values in a cell as text, or None if it is not a list."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    if (values := _parse_list(cell)) is not None:
        return [format_cell(value).strip() for value in values]
    if cell[1].isdigit() or cell[1] in "'\"":
        raise ValueError(f"{quote_excerpt(cell)} is not a readable list. Export the file again.")
    return None


def _parse_list(cell: str) -> list[Any] | None:
    for parse in (json.loads, _parse_python):
        try:
            values = parse(cell[:_MAX_CELL_CHARACTERS])
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(values, list):
            return values
    return None


def _parse_python(cell: str) -> object:
    """Read Python's spelling of a list, which some servers save. Nothing is run."""
    with warnings.catch_warnings(action="ignore"):  # such as that of a backslash in a word
        return ast.literal_eval(cell)
