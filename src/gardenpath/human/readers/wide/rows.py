"""Reading the rows of a wide table, each of which holds one reading of a sentence."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import compress

import pandas as pd

from gardenpath.errors import GardenpathError, log
from gardenpath.human.measures.measure import Measure
from gardenpath.human.readers.columns import PRACTICE_FLAGS
from gardenpath.human.readers.conventions import (
    convert_seconds,
    find_practice_loops,
    names_practice,
    unwrap_single_values,
)
from gardenpath.human.readers.reader import Content, Source
from gardenpath.human.readers.sentence_rows.readings import (
    Reading,
    build_source,
    is_maze,
    leave_answers_to_questions,
    refuse_unmatched,
)
from gardenpath.human.readers.wide.chunks import find_region_mark, split_sentence
from gardenpath.human.readers.wide.layout import Layout, find_layout
from gardenpath.human.readers.wide.series import ColumnSeries, is_from_psychopy
from gardenpath.human.settings import Human
from gardenpath.io.sheets import Sheet, fold_name
from gardenpath.io.sheets.sheet import FALSE, MISSING

_UNUSED_TIME = r"(0|[-−](1|9+))([.,]0+)?"
_UNUSED_VALUE = r"[-−]9{3,}([.,]0+)?"  # Unlike a time, an amplitude or a count may well be 0 or -1.
_UNUSED_WORDS = ("", "[]", "NA", "N/A", "#N/A", "NaN", "nan", "NULL")
_REGION = "(region)"
_TEXTS = ("sentence", "word")
_ONE_PER_WORD = (
    "Mark the regions in the sentence with |, or name the columns of words with 'columns: {word: \"word*\"}'. If some "
    "of the columns are not the times of words, give the range of those that are, as in "
    "'columns: {rt_ms: \"rt{2..9}\"}'."
)


def read_wide_table(content: Content, human: Human) -> Source:
    layout = find_layout(content)
    rows = _WideRows(content, layout)
    roles = {role: column for role, column in layout.roles.items() if role not in ("word", "word_index")}
    roles["rt_ms"] = layout.times.pattern
    if layout.answers:
        roles["correct"] = layout.answers.pattern
    if layout.words:
        readings = rows.read_word_columns(layout.words)
    elif "sentence" in roles:
        readings = rows.read_sentences()
    else:
        readings = rows.read_positions()
    if "region" not in human.columns and rows.has_regions():
        roles["region"] = _REGION
    asks_at_each_word = layout.answers is not None or is_maze(content)
    source = build_source(content, roles, readings, asks_at_each_word=asks_at_each_word, has_every_word=False)
    if not asks_at_each_word:
        source = leave_answers_to_questions(source)
    if not layout.words and "sentence" not in roles:
        source = replace(source, roles={role: name for role, name in source.roles.items() if role not in _TEXTS})
    if human.rt_unit == "ms" and is_from_psychopy(rows.table, layout.times):
        source = _convert_seconds(source)
    if not source.sheet.find(PRACTICE_FLAGS):
        is_practice = _find_practice_loops(rows.table).loc[source.sheet.cells.index]
        cells = source.sheet.cells.assign(**{"(practice)": is_practice.astype("str").array})
        source = replace(source, sheet=replace(source.sheet, cells=cells))
    return source


def _find_practice_loops(table: Sheet) -> pd.Series:
    """Return whether each row comes from a list of E-Prime, or a loop of PsychoPy, whose name says practice."""
    is_practice = find_practice_loops(table)
    for column in table.cells:
        cells = table.cells[column]
        if re.fullmatch(r"(?i)running(\W.+)?", column):
            is_practice |= cells.isin([name for name in cells.unique() if names_practice(name)])
    return is_practice


def _convert_seconds(source: Source) -> Source:
    """PsychoPy saves seconds. Times that are far too long for that were converted since, and stay as they are."""
    column = source.roles["rt_ms"]
    milliseconds = convert_seconds(source.sheet, column)
    if milliseconds is None:
        return source
    log.info("PsychoPy's times were converted from seconds to milliseconds.")
    cells = source.sheet.cells.assign(**{column: milliseconds.array})
    return replace(source, sheet=replace(source.sheet, cells=cells))


def _read_times(table: Sheet, column: str, measure: Measure) -> list[str]:
    """Return a column's cells, with the unused ones empty."""
    cells = unwrap_single_values(table.cells[column])
    unused = _UNUSED_TIME if measure.is_time else _UNUSED_VALUE
    times: list[str] = cells.mask(cells.str.lower().isin(MISSING) | cells.str.fullmatch(unused), "").tolist()
    return times


class _WideRows:
    """The times of the rows that have any, and the ways of finding their words."""

    def __init__(self, content: Content, layout: Layout) -> None:
        self.content, self.table, self.layout = content, content.require_table(), layout
        cells, sentence_column = self.table.cells, layout.roles.get("sentence")
        self.sentences: list[str] = cells[sentence_column].tolist() if sentence_column else [""] * len(cells)
        measure = content.human.measures[0]
        self.times = {label: _read_times(self.table, column, measure) for label, column in layout.times.columns.items()}
        self.answers = self._read_series(layout.answers)
        self.mark = None if layout.words else find_region_mark(self._count_trials())

    def has_regions(self) -> bool:
        """Return whether the columns stand for regions, whose numbers or names are then kept."""
        names = fold_name(self.layout.times.pattern + (self.layout.words.pattern if self.layout.words else ""))
        is_named = not all(label.isdigit() for label in self.times)
        return is_named or self.mark is not None or re.search("reg|seg|chunk|phrase", names) is not None

    def read_word_columns(self, series: ColumnSeries) -> Iterator[Reading]:
        labels, word_cells = list(series.columns), self._read_series(series)
        for row, _ in self._iterate_timed_rows():
            words = [word_cells[label][row] for label in labels]
            values = self._collect_values(row, labels)
            times = values[self.layout.times.pattern]
            words = ["" if _is_unused(word, time) else word for word, time in zip(words, times, strict=True)]
            for place in reversed(range(len(words))):
                if words[place] not in ("", "None"):  # after the last word, this is PsychoPy's empty cell
                    break
                words[place] = ""
            sentence = self.sentences[row]
            if any(mark in sentence and mark not in "".join(words) for mark in "|/*^_"):
                sentence = re.sub(r"[|/*^_]", " ", sentence)
            yield Reading(row, sentence, words, values)

    def read_sentences(self) -> Iterator[Reading]:
        labels, trials = self._list_labels_in_use(), self._count_trials()
        split = lru_cache(maxsize=None)(split_sentence)
        for row, count in self._iterate_timed_rows():
            if self.sentences[row].lower() in MISSING:
                continue
            chunks = split(self.sentences[row], self.mark)
            sentence, needed = self.content.human.joiner.join(chunks.texts), len(chunks.timed)
            # Too few times may mean that the columns are regions, unless the trial is known to have been cut short.
            is_cut_short = count < needed and (
                self._ends_in_error(row, labels[count - 1]) or (self.sentences[row], needed) in trials
            )
            if count != needed and not is_cut_short:
                timed_texts = [chunks.texts[position] for position in chunks.timed]
                reading = Reading(row, sentence, timed_texts, self._collect_values(row, labels[:count]))
                yield refuse_unmatched(self.content, reading, self.layout.times.pattern, _ONE_PER_WORD)
                continue
            label_at = dict(zip(chunks.timed, labels, strict=False))
            chunk_labels = [label_at.get(position, "") for position in range(len(chunks.texts))]
            yield Reading(row, sentence, chunks.texts, self._collect_values(row, chunk_labels))

    def read_positions(self) -> Iterator[Reading]:
        """Read a table without words, which come from the study's stimuli. Its columns must be known to be words."""
        pattern = self.layout.times.pattern
        are_words = self.content.human.measure_column or "word" in fold_name(pattern)
        if "item" not in self.layout.roles or self.has_regions() or not are_words:
            raise self.table.explain_missing_column(
                "sentences or words",
                "Name it with 'columns: {sentence: ...}', or name the columns of words as in 'columns: {word: "
                f"\"word*\"}}'. If each row names its item, and '{pattern}' has a time for every word from the first "
                f"on, set 'columns: {{rt_ms: \"{pattern}\"}}' to take the words from the study's stimuli.",
            )
        labels = self._list_labels_in_use()
        if labels and labels[0] != str(1 if self.content.human.index_from is None else self.content.human.index_from):
            raise GardenpathError(
                f"{self.table.path}: the columns '{pattern}' start at {labels[0]}, and nothing shows which word that "
                "is. Add a 'sentence' column, or set 'index_from: 0' if the first word has the number 0."
            )
        for row, count in self._iterate_timed_rows():
            yield Reading(row, "", labels[:count], self._collect_values(row, labels[:count]))

    def _read_series(self, series: ColumnSeries | None) -> dict[str, list[str]]:
        return {label: self.table.cells[column].tolist() for label, column in series.columns.items()} if series else {}

    def _list_labels_in_use(self) -> list[str]:
        """Return the labels of the times. PsychoPy's first components may belong to instructions, on other rows."""
        labels = list(self.times)
        if "sentence" in self.layout.roles and is_from_psychopy(self.table, self.layout.times):
            has_sentence = [sentence.lower() not in MISSING for sentence in self.sentences]
            while labels and not any(compress(self.times[labels[0]], has_sentence)):
                del labels[0]
        return labels

    def _iterate_timed_rows(self) -> Iterator[tuple[int, int]]:
        """Yield each row that has a time, with the number of columns up to its last time."""
        for row, times in enumerate(zip(*(self.times[label] for label in self._list_labels_in_use()), strict=True)):
            count = len(times)
            while count and not times[count - 1]:
                count -= 1
            if count:
                yield row, count

    def _count_trials(self) -> Counter[tuple[str, int]]:
        return Counter((self.sentences[row], count) for row, count in self._iterate_timed_rows())

    def _ends_in_error(self, row: int, last_label: str) -> bool:
        return last_label in self.answers and self.answers[last_label][row].lower() in FALSE

    def _collect_values(self, row: int, labels: list[str]) -> dict[str, list[str]]:
        """Return the time, the answer and the region of the words with these labels."""
        times = [self.times[label][row] if label in self.times else "" for label in labels]
        values = {self.layout.times.pattern: times, _REGION: labels}
        if self.layout.answers:
            pairs = zip(labels, times, strict=True)
            answers = [self.answers[label][row] if time and label in self.answers else "" for label, time in pairs]
            values[self.layout.answers.pattern] = answers
        return values


def _is_unused(word: str, time: str) -> bool:
    """A cell such as `-` or `none` is a word if it was timed."""
    return word in _UNUSED_WORDS or (
        not time and (word in ("-", ".", "None") or re.fullmatch(_UNUSED_TIME, word) is not None)
    )
