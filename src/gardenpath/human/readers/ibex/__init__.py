"""The results files of Ibex and PCIbex.

They have no header. Lines of several layouts alternate, and comments such as `# 8. Word number.` name the columns of
the lines below them. The server's backup, `raw_results`, holds the same lines as JSON.
"""

from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gardenpath.errors import GardenpathError, log
from gardenpath.human.measures.maze import MAZE
from gardenpath.human.measures.self_paced import SELF_PACED
from gardenpath.human.readers.columns import USUAL_NAMES, get_chosen_columns
from gardenpath.human.readers.ibex.from_r import is_table_from_r, read_lines_from_r
from gardenpath.human.readers.ibex.grid import has_ibex_rows, read_grid
from gardenpath.human.readers.ibex.key_presses import KeyPressReader
from gardenpath.human.readers.ibex.labels import expand_labels
from gardenpath.human.readers.ibex.layouts import HASH, ITEM_NUMBER, TIME, Line
from gardenpath.human.readers.ibex.lines import read_lines
from gardenpath.human.readers.ibex.questions import Answers
from gardenpath.human.readers.ibex.raw_results import is_raw_results, read_raw_lines
from gardenpath.human.readers.ibex.table import WordTable
from gardenpath.human.readers.ibex.words import find_controller_words
from gardenpath.human.readers.reader import Content, Reader, Source
from gardenpath.human.settings import Human
from gardenpath.io.sheets import Sheet

# Given the lines of one trial, it returns a line for each word, under the place of the line that the word came from.
WordFinder = Callable[[list[Line]], dict[int, list[Line]]]


class _Results(NamedTuple):
    words: WordTable
    answers: Answers
    other_rows: int


def _sort_lines(lines: Iterator[Line], find_words: WordFinder, path: Path) -> _Results:
    """Sort a file's lines into words, answers and the rest, one trial at a time."""
    table, answers, other_rows = WordTable(path), Answers(), 0
    for _, lines_of_trial in groupby(lines, _identify_trial):
        trial = list(lines_of_trial)
        words_by_place = find_words(trial)
        answers.add_trial(trial, words_by_place, first_position=len(table))
        for words in words_by_place.values():
            table.add_words(words)
        other_rows += len(trial) - len(words_by_place)
    return _Results(table, answers, other_rows)


def _identify_trial(line: Line) -> tuple[str, str, str]:
    return line.cells[TIME], line.cells[HASH], line.cells[ITEM_NUMBER]


def _is_ibex(content: Content) -> bool:
    return is_raw_results(content.text) or has_ibex_rows(content) or is_table_from_r(content)


def _read_results(content: Content, human: Human) -> Source:
    table = content.table if is_table_from_r(content) else None
    grid = None if table or is_raw_results(content.text) else read_grid(content)
    origin = table or grid
    unit, worksheet, decimal = (origin.unit, origin.worksheet, origin.decimal) if origin else ("line", None, ".")

    def iterate_lines() -> Iterator[Line]:
        if table:
            return read_lines_from_r(table)
        return read_lines(grid, content.label) if grid else read_raw_lines(content)

    where = f"{content.path}, {unit}"
    results = _sort_lines(iterate_lines(), lambda trial: find_controller_words(trial, where), content.path)
    if not results.words:
        # Beside a controller's words, a run of key presses is more likely a series of questions than a sentence.
        keys = KeyPressReader(where, human.columns.get("sentence"))
        results = _sort_lines(iterate_lines(), keys.find_words, content.path)
        if not results.words:
            remedy = keys.suggest_remedy()
            raise GardenpathError(f"{content.path} is an Ibex results file without reading times. {remedy}")
        keys.warn_of_doubts(content.label)

    cells = expand_labels(results.words.build_cells(), content.path)
    if decimal == "." and human.decimal == ",":
        log.warning("'decimal' has no effect on Ibex files, whose decimal mark is always a full stop.")
    sheet = Sheet(content.path, cells, unit, decimal or human.decimal, worksheet)
    # Only a suite and a region are looked for under their usual names. The other roles' columns were named here.
    exact_names = {role: (role,) for role in USUAL_NAMES if role not in ("suite", "region")}
    return Source(
        sheet,
        sheet.assign_roles(USUAL_NAMES | exact_names, get_chosen_columns(human)),
        results.other_rows,
        task=_find_task(sheet),
        format="PCIbex" if "PennElementType" in cells else "Ibex",
        questions=results.answers.mark(),
    )


def _find_task(sheet: Sheet) -> str | pd.Series:
    """Only the lines of a maze say whether the word was right."""
    if "correct" not in sheet.cells:
        return SELF_PACED.name
    return (sheet.cells["correct"] != "").map({True: MAZE.name, False: SELF_PACED.name})


IBEX = Reader(name="Ibex", recognises=_is_ibex, read=_read_results)
