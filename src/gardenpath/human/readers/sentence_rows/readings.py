"""Turning the readings of whole sentences into a sheet with a row per word."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.human.readers.columns import SIMULATED, TRIAL_LABELS, USUAL_NAMES, get_chosen_columns
from gardenpath.human.readers.reader import Content, Source
from gardenpath.human.readers.sentence_rows.markup import remove_html
from gardenpath.human.readers.sentence_rows.questions import find_questions
from gardenpath.io.sheets import fold_name

_NEW_COLUMNS = {role: f"({role})" for role in ("sentence", "word", "word_index", "trial")}
_UNKNOWN_WORD = "(unknown word)"  # fits no sentence, so that its rows are excluded and counted as mismatched


class Reading(NamedTuple):
    """One participant's reading of one sentence."""

    row: int  # the position in the file's table
    sentence: str  # empty if the file gives only the words
    words: Sequence[str]  # the words or phrases, in which an empty one is a blank screen
    values: Mapping[str, Sequence[str]]  # for some columns, a value for each word


def find_roles(content: Content, *, without: Sequence[str] = ()) -> dict[str, str]:
    """Return the column for each role that the table has one for. The reader itself fills the roles in `without`."""
    usual = {role: names for role, names in USUAL_NAMES.items() if role not in without}
    chosen = {role: name for role, name in get_chosen_columns(content.human).items() if role not in without}
    return content.require_table().assign_roles(usual, chosen)


def list_further_columns(content: Content) -> list[str]:
    """Return the columns that have no role, but that later steps look for."""
    table = content.require_table()
    return [column for name in (*content.wanted_columns, *TRIAL_LABELS, SIMULATED) if (column := table.find([name]))]


def is_maze(content: Content) -> bool:
    """Return whether the study or the file says that the task is a maze, whose answers are about the words."""
    if task := content.human.named_task:
        return task.asks_at_each_word
    table = content.require_table()
    if any(fold_name(column).startswith(("competitors", "distractors")) for column in table.cells):
        return True
    plugins = table.find(["trial_type"])
    return plugins is not None and bool(table.cells[plugins].str.lower().str.contains("maze").any())


def refuse_unmatched(content: Content, reading: Reading, column: str, remedy: str) -> Reading:
    """Stop at a reading whose values in `column` do not match its words, unless the study excludes such rows."""
    count = len(reading.values[column])
    if content.human.exclude.mismatched_words and reading.sentence and count:
        values = {name: cells if name == column else [""] * count for name, cells in reading.values.items()}
        return reading._replace(words=[_UNKNOWN_WORD] * count, values=values)
    shown = quote_excerpt(reading.sentence or " ".join(reading.words))
    raise GardenpathError(
        f"{content.require_table().describe_place(reading.row)}: the column '{column}' has {count} values for the "
        f"{len(reading.words)} words of {shown}. {remedy} To drop a few such trials, set "
        "'exclude: {mismatched_words: true}'."
    )


def build_source(
    content: Content,
    roles: dict[str, str],
    readings: Iterable[Reading],
    *,
    asks_at_each_word: bool,
    has_every_word: bool = True,
) -> Source:
    """Return a row for each word of the readings. A column without values of its own is repeated for each word.

    The roles may name columns that the table lacks. Every reading then has values for them. A reading that lacks
    its sentence gets it by joining its words if the format `has_every_word`, and otherwise in `human/sentences/`.
    """
    table = content.require_table()
    columns = list(dict.fromkeys([*roles.values(), *list_further_columns(content)]))
    row_cells = {column: table.cells[column].tolist() for column in columns if column in table.cells}
    word_cells: dict[str, list[str]] = {column: [] for column in (*columns, *_NEW_COLUMNS.values())}
    clean = lru_cache(maxsize=None)(remove_html)
    rows: list[int] = []
    blank_screens = 0
    for reading in readings:
        words = [clean(word) for word in reading.words]
        if "" in words:
            blank_screens += sum(
                1 for word, time in zip(words, reading.values[roles["rt_ms"]], strict=True) if time and not word
            )
            reading, words = _drop_blank_screens(reading, words), list(filter(None, words))
        count = len(words)
        for column in columns:
            if column in reading.values:
                word_cells[column] += reading.values[column]
            else:
                word_cells[column] += [row_cells[column][reading.row] if column in row_cells else ""] * count
        sentence = clean(reading.sentence)
        if has_every_word and not sentence:
            sentence = content.human.joiner.join(words)
        word_cells[_NEW_COLUMNS["sentence"]] += [sentence] * count
        word_cells[_NEW_COLUMNS["word"]] += words
        word_cells[_NEW_COLUMNS["word_index"]] += _list_indexes(count)
        word_cells[_NEW_COLUMNS["trial"]] += [str(reading.row)] * count
        rows += [reading.row] * count
    if not rows:
        raise GardenpathError(
            f"{table.path}: no row has both words and times in '{roles['rt_ms']}'. Name the right columns in 'columns'."
        )
    if blank_screens:
        log.info(f"Screens without a word, whose times were left out: {blank_screens:,}.")
    row_of_word = np.array(rows)
    cells = pd.DataFrame(word_cells, index=table.cells.index[row_of_word], dtype="str")
    table_roles = {role: column for role, column in roles.items() if column in table.cells}
    return Source(
        replace(table, cells=cells),
        roles | _NEW_COLUMNS,
        other_rows=len(table.cells) - len(set(rows)),
        sentence_rows=table,
        questions=find_questions(content, table_roles, row_of_word, on_sentence_rows=not asks_at_each_word),
    )


def leave_answers_to_questions(source: Source) -> Source:
    """Return the source without the role `correct`, whose column is about each sentence's question."""
    return replace(source, roles={role: column for role, column in source.roles.items() if role != "correct"})


def _drop_blank_screens(reading: Reading, words: list[str]) -> Reading:
    values = {
        column: [value for value, word in zip(cells, words, strict=True) if word]
        for column, cells in reading.values.items()
    }
    return reading._replace(values=values)


@lru_cache(maxsize=100)
def _list_indexes(count: int) -> tuple[str, ...]:
    return tuple(str(index) for index in range(1, count + 1))
