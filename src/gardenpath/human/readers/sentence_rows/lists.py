"""Tables with a row per sentence, whose cells list a value for each word."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from gardenpath.errors import GardenpathError
from gardenpath.human.readers.columns import NAME_THE_WORDS, USUAL_NAMES, list_names_of_times
from gardenpath.human.readers.reader import Content, Source
from gardenpath.human.readers.sentence_rows.markup import remove_html
from gardenpath.human.readers.sentence_rows.questions import may_hold_answer_key
from gardenpath.human.readers.sentence_rows.readings import (
    Reading,
    build_source,
    find_roles,
    is_maze,
    leave_answers_to_questions,
    list_further_columns,
    refuse_unmatched,
)
from gardenpath.io.sheets.sheet import FALSE, MISSING, TRUE

LIST_CELL = r"(?s)\[.+\]|.*\|.*"
_LIST_OF_NUMBERS = r"\[[\d., ]+\]|[\d. ]+\|[\d.| ]+"
# These names are too vague for a column of single times or words, but not for one that holds lists.
_FURTHER_NAMES_OF_TIMES = ("times", "spr_rts", "word_rts", "word_times", "rt_word", "word_rt", "chunk_times")
_FURTHER_NAMES_OF_WORDS = ("chunks", "targets", "segments", "spr_words")
_TIME_OUTS = ("spr_timeout", "maze_timeout", "timeout")
_SELF_PACED_COLUMNS = ("spr_timeout", "spr_rts", "underline")
_ONE_PER_WORD = "Give one per word, or name the column that lists the words or phrases with 'columns: {word: ...}'."

# It returns the values in a cell, or None if the cell is not a list. It raises ValueError for a broken list.
ListParser = Callable[[str], list[str] | None]


def find_listed_times(content: Content) -> pd.Series | None:
    """Return the first column of times whose cells hold lists. Another may hold the time of the whole trial."""
    table = content.table
    if table is None:
        return None
    try:
        candidates = [(name, LIST_CELL) for name in list_names_of_times(content.human)]
        if not content.human.measure_column and not table.find(USUAL_NAMES["word_index"]):
            candidates += [(name, _LIST_OF_NUMBERS) for name in _FURTHER_NAMES_OF_TIMES]
        for name, pattern in candidates:
            column = table.find([name])
            if column and _lists_several_times(table.cells[column], pattern):
                return table.cells[column]
    except GardenpathError:  # several columns have one name, which the reader of tidy tables explains
        pass
    return None


def _lists_several_times(cells: pd.Series, pattern: str) -> bool:
    """A table with a row per word may have lists too, but most of those hold one time, as in `[310]`."""
    lists = cells[cells.str.fullmatch(pattern)]
    return bool(lists.str.contains("[,|]").mean() >= 0.5)


def find_columns_of_words(content: Content) -> list[str]:
    """Return the columns that may hold a sentence or list its words, with the likeliest first."""
    table, roles = content.require_table(), find_roles(content, without=["rt_ms"])
    columns = [roles.get("word"), roles.get("sentence")]
    if "word" not in content.human.columns:
        columns += [table.find([name]) for name in _FURTHER_NAMES_OF_WORDS]
    if not any(columns):
        raise table.explain_missing_column("sentences or words", NAME_THE_WORDS)
    return [column for column in columns if column]


def split_into_words(content: Content, times_column: str, is_trial: pd.Series, parse_list: ListParser) -> Source:
    """Turn each row that `is_trial` marks into a row per word."""
    lists = _ListedTrials(content, times_column, parse_list)
    answers = lists.table.cells[lists.roles["correct"]][is_trial] if "correct" in lists.roles else None
    lists_answers = answers is not None and bool(answers.str.fullmatch(LIST_CELL).any())
    asks_at_each_word = lists_answers or is_maze(content)
    source = build_source(content, lists.roles, lists.read_rows(is_trial), asks_at_each_word=asks_at_each_word)
    if lists.is_magpie_maze:
        return replace(source, task="maze")
    if answers is not None and not asks_at_each_word:
        holds_key = not answers.str.lower().isin([*TRUE, *FALSE, *MISSING]).all()
        if holds_key or may_hold_answer_key(content, lists.roles):
            source = leave_answers_to_questions(source)
    if lists.table.find(_SELF_PACED_COLUMNS) and not asks_at_each_word:
        return replace(source, task="self_paced")
    return source


class _ListedTrials:
    """One file's columns, and the reading of its rows."""

    def __init__(self, content: Content, times_column: str, parse_list: ListParser) -> None:
        self.content, self.table, self.parse_list = content, content.require_table(), parse_list
        self.roles = find_roles(content, without=["rt_ms"]) | {"rt_ms": times_column}
        self.word_columns = find_columns_of_words(content)
        self.time_outs = self.table.find(_TIME_OUTS)
        self.is_magpie_maze = self.table.find(["competitors"]) is not None

    def read_rows(self, is_trial: pd.Series) -> Iterator[Reading]:
        further = list_further_columns(self.content)
        columns = list(
            dict.fromkeys(filter(None, [*self.roles.values(), *self.word_columns, self.time_outs, *further]))
        )
        rows = zip(*(self.table.cells[column][is_trial].tolist() for column in columns), strict=True)
        for row, cells in zip(np.flatnonzero(is_trial).tolist(), rows, strict=True):
            yield self._read_row(row, dict(zip(columns, cells, strict=True)))

    def _read_row(self, row: int, cells: dict[str, str]) -> Reading:
        lists = {column: values for column, cell in cells.items() if (values := self._parse(cell, row, column))}
        times_column, answers_column = self.roles["rt_ms"], self.roles.get("correct", "")
        times = lists.setdefault(times_column, [cells[times_column]])
        sentence, words = self._find_words(row, cells, lists)
        stopped_early = self._ends_in_error(cells, lists)
        has_timed_out = self.time_outs is not None and cells[self.time_outs].lower() in TRUE
        # A plain `timeout` after a whole sentence may be that of a question.
        if has_timed_out and (len(times) < len(words) or self.is_magpie_maze or self.time_outs == "spr_timeout"):
            times[-1], stopped_early = "", True  # the last time is the limit, at which no key was pressed
        if self.is_magpie_maze and answers_column and cells[answers_column].lower() in (*TRUE, *FALSE):
            lists[answers_column] = ["true"] * (len(times) - 1) + [cells[answers_column]]
        return self._fill_unreached_words(Reading(row, sentence, words, lists), stopped_early=stopped_early)

    def _fill_unreached_words(self, reading: Reading, *, stopped_early: bool) -> Reading:
        """A trial that stopped early has fewer values than words. Any other difference in number is refused."""
        lists, count = dict(reading.values), len(reading.words)
        for role in ("rt_ms", "correct", "region"):
            if (column := self.roles.get(role)) in lists:
                unreached = count - len(lists[column])
                if unreached < 0 or (unreached > 0 and role != "correct" and not stopped_early):
                    return refuse_unmatched(self.content, reading, column, _ONE_PER_WORD)
                lists[column] = [*lists[column], *[""] * unreached]
        return reading._replace(values={column: values for column, values in lists.items() if len(values) == count})

    def _parse(self, cell: str, row: int, column: str) -> list[str] | None:
        try:
            return self.parse_list(cell)
        except ValueError as error:
            raise GardenpathError(f"{self.table.describe_place(row)}, column '{column}': {error}") from error

    def _ends_in_error(self, cells: dict[str, str], lists: dict[str, list[str]]) -> bool:
        """A maze may stop at an error. magpie then says only that the trial as a whole was not correct."""
        if "correct" not in self.roles:
            return False
        answers = lists.get(self.roles["correct"]) or [cells[self.roles["correct"]]]
        last = 0 if self.is_magpie_maze and len(answers) == 1 else len(lists[self.roles["rt_ms"]]) - 1
        return last < len(answers) and answers[last].lower() in FALSE

    def _find_words(self, row: int, cells: dict[str, str], lists: dict[str, list[str]]) -> tuple[str, list[str]]:
        """Return the sentence, and its words or phrases as they were shown."""
        count = len(lists[self.roles["rt_ms"]])
        text_column = self.roles.get("sentence") or self.roles.get("word")
        sentence = cells[text_column] if text_column and text_column not in lists else ""
        listed = [column for column in self.word_columns if column in lists]
        if listed and (listed[0] in self.roles.values() or self.is_magpie_maze or not sentence):
            return sentence, lists[listed[0]]
        words = remove_html(sentence).split()
        if len(words) != count:
            for chunks in (*(lists[column] for column in listed), self._restore_spaces(sentence, row).split(" ")):
                if len(chunks) == count:
                    return sentence, chunks
        return sentence, words

    @cached_property
    def _lines(self) -> list[str]:
        return self.content.text.split("\n") if self.table.unit == "line" else []

    def _restore_spaces(self, cell: str, row: int) -> str:
        """Return the cell with the spaces around it in the file. JavaScript makes a blank screen of each one."""
        numbers = self.table.cells.index
        end = numbers[row + 1] - 1 if row + 1 < len(numbers) else None
        text = "\n".join(self._lines[numbers[row] - 1 : end])
        before, found, after = text.partition(cell.replace('"', '""') or "\n")
        is_quoted = before.rstrip(" ").endswith('"')
        is_aligned = bool(self._lines) and any(f"{mark} " in self._lines[0] for mark in ",;\t")
        if not found or (is_aligned and not is_quoted):
            return cell
        return before[len(before.rstrip(" ")) :] + cell + after[: len(after) - len(after.lstrip(" "))]
