"""Deciding whether a table has a column of times for each word, and which columns go with them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.human.readers.columns import USUAL_NAMES
from gardenpath.human.readers.reader import Content
from gardenpath.human.readers.sentence_rows.readings import find_roles
from gardenpath.human.readers.wide.series import (
    ANSWERS,
    TIMES,
    WORDS,
    ColumnSeries,
    is_from_psychopy,
    is_pattern,
    list_numbered_series,
    match_pattern,
    order_as_shown,
    select_series,
)
from gardenpath.io.sheets import Sheet, fold_name
from gardenpath.io.sheets.sheet import FALSE, MISSING

# Two numbered times are more often a first and a second answer, or a prime and a target, than a sentence.
_FEWEST_COLUMNS = 3
_NAME_THE_TIMES = 'Name the right columns with a pattern, as in \'columns: {rt_ms: "rt*"}\' or "rt{2..9}".'


class Layout(NamedTuple):
    """The columns of a wide table. Those of words and answers have the same labels as the times that they go with."""

    roles: dict[str, str]  # the columns that hold one value for the whole sentence
    times: ColumnSeries
    words: ColumnSeries | None
    answers: ColumnSeries | None  # whether each word of a maze was chosen


def has_column_per_word(content: Content) -> bool:
    table = content.table
    if table is None:
        return False
    if chosen := content.human.measure_column:
        return is_pattern(table, chosen)
    try:
        return any(_times_words(content, series) for series in _list_series_of_times(table))
    except GardenpathError:  # a column is missing or repeated, which the reader of tidy tables explains
        return False


def find_layout(content: Content) -> Layout:
    table, roles = content.require_table(), _find_single_roles(content)
    if chosen := content.human.measure_column:
        times = match_pattern(table, chosen)
    else:
        candidates = [series for series in _list_series_of_times(table) if _times_words(content, series)]
        if len(candidates) > 1:
            names = " and ".join(f"'{series.pattern}'" for series in candidates)
            raise GardenpathError(f"{table.path}: the columns {names} could all hold the times. {_NAME_THE_TIMES}")
        times = candidates[0]
    if is_from_psychopy(table, times):
        times = order_as_shown(table, times)
    times, question_column = _set_question_apart(table, times)
    if "correct" not in roles and (question_column := question_column or _find_psychopy_question(table, times)):
        roles["correct"] = question_column
    words = _find_words(content, times)
    if words and roles.get("participant") in words.columns.values():  # `subject` is that of the sentence
        others = replace(table, cells=table.cells.drop(columns=roles.pop("participant")))
        if participant := others.find(USUAL_NAMES["participant"]):
            roles["participant"] = participant
    return Layout(roles, times, words, _find_answers(content, times))


def _find_single_roles(content: Content) -> dict[str, str]:
    table = content.require_table()
    patterns = [str(role) for role, name in content.human.columns.items() if is_pattern(table, name)]
    if refused := sorted({*patterns} - {"rt_ms", "word", "correct"}):
        raise GardenpathError(
            f"'columns': {refused[0]} must be one column. Only rt_ms, word and correct take a pattern."
        )
    return find_roles(content, without=["rt_ms", *patterns])


def _list_series_of_times(table: Sheet) -> list[ColumnSeries]:
    return [
        series
        for series in list_numbered_series(table)
        if len(series.columns) >= _FEWEST_COLUMNS
        and (TIMES.fullmatch(fold_name(series.pattern)) or is_from_psychopy(table, series))
    ]


def _times_words(content: Content, series: ColumnSeries) -> bool:
    """In a table with a row per word, numbered times are those of earlier words, or of repeated attempts."""
    table, roles = content.require_table(), _find_single_roles(content)
    has_times = ~table.cells[list(series.columns.values())[1]].str.lower().isin(MISSING)

    def is_filled(column: str | None) -> bool:
        return column is not None and (~table.cells[column][has_times].str.lower().isin(MISSING)).mean() > 0.5

    has_own_time = is_filled(table.find(USUAL_NAMES["rt_ms"]))
    describes_one_word = is_filled(roles.get("word")) or is_filled(roles.get("word_index"))
    if not has_times.any() or (has_own_time and (describes_one_word or is_filled(roles.get("region")))):
        return False
    if is_from_psychopy(table, series) and _has_row_per_word(table, series, roles):
        return False
    if _list_series_of_words(table) or "word" in content.human.columns:
        return not describes_one_word
    return is_filled(roles.get("sentence")) or (is_filled(roles.get("item")) and not describes_one_word)


def _has_row_per_word(table: Sheet, series: ColumnSeries, roles: dict[str, str]) -> bool:
    """PsychoPy also numbers the keyboards of instructions, words and questions, which fill different rows."""
    times_in_row = sum(~table.cells[column].str.lower().isin(MISSING) for column in series.columns.values())
    return ("word" in roles or "word_index" in roles) and bool(np.max(times_in_row) < _FEWEST_COLUMNS)


def _list_series_of_words(table: Sheet) -> list[ColumnSeries]:
    """Columns such as `region1` may hold the times of regions, in place of their text."""

    def has_text(series: ColumnSeries) -> bool:
        cells = table.cells[next(iter(series.columns.values()))]
        return bool((cells.str.contains(r"[^\d.,+−-]") & ~cells.str.lower().isin(MISSING)).any())

    return [series for series in select_series(table, WORDS) if has_text(series)]


def _list_scored(table: Sheet, times: ColumnSeries) -> dict[str, str]:
    """Return the column `NAME.corr` of each of PsychoPy's components that has one."""
    columns = {label: column.removesuffix(".rt") + ".corr" for label, column in times.columns.items()}
    return {label: column for label, column in columns.items() if column in table.cells}


def _set_question_apart(table: Sheet, times: ColumnSeries) -> tuple[ColumnSeries, str | None]:
    """If only the last of PsychoPy's components has a right answer, it is the question and not a word."""
    scored, last = _list_scored(table, times), list(times.columns)[-1]
    if list(scored) != [last] or len(times.columns) == 1:
        return times, None
    columns = {label: column for label, column in times.columns.items() if label != last}
    return times._replace(columns=columns), scored[last]


def _find_psychopy_question(table: Sheet, times: ColumnSeries) -> str | None:
    """Return the only other component with a right answer, if there is just one."""
    of_words = set(_list_scored(table, times).values())
    others = [column for column in table.cells if column.endswith(".corr") and column not in of_words]
    return others[0] if len(others) == 1 else None


def _find_words(content: Content, times: ColumnSeries) -> ColumnSeries | None:
    table, chosen = content.require_table(), content.human.columns.get("word")
    if chosen and not is_pattern(table, chosen):
        raise GardenpathError(
            f"{table.path} has a column of times for each word, so 'columns: {{word: ...}}' needs a pattern such as "
            f"\"word*\". If '{chosen}' holds whole sentences, name it with 'columns: {{sentence: ...}}'."
        )
    candidates = [match_pattern(table, chosen)] if chosen else _list_series_of_words(table)
    if not candidates:
        # The times `rt_subject` and `rt_verb` go with the columns `subject` and `verb`.
        has_namesakes = all(label in table.cells and not label.isdigit() for label in times.columns)
        return ColumnSeries("*", {label: label for label in times.columns}) if has_namesakes else None
    if len(candidates) > 1:
        names = " and ".join(f"'{series.pattern}'" for series in candidates)
        raise GardenpathError(f"{table.path}: {names} could all hold the words. Name one in 'columns: {{word: ...}}'.")
    if "sentence" not in _find_single_roles(content) and not _counts_from_first_word(list(candidates[0].columns)):
        raise GardenpathError(
            f"{table.path}: the columns '{candidates[0].pattern}' do not count from the first word without a gap, so "
            "they seem to hold only parts of the sentences. Add a 'sentence' column."
        )
    return _pair_with_times(content, candidates[0], times)


def _counts_from_first_word(labels: list[str]) -> bool:
    """Named columns, such as `subject` and `verb`, are taken to be complete."""
    if not all(label.isdecimal() for label in labels):
        return True
    return any(labels == [str(start + offset) for offset in range(len(labels))] for start in (0, 1))


def _pair_with_times(content: Content, series: ColumnSeries, times: ColumnSeries) -> ColumnSeries:
    """Columns go together if they have the same number. Times that the study names may also be numbered otherwise."""
    # A time with the number 0 may be that of a blank screen, if every word has a time besides it.
    if set(times.columns) <= set(series.columns) or set(times.columns) - {"0"} == set(series.columns):
        return series
    if len(series.columns) == len(times.columns) and content.human.measure_column:
        return series._replace(columns=dict(zip(times.columns, series.columns.values(), strict=True)))
    raise GardenpathError(
        f"{content.path}: the {len(times.columns)} columns '{times.pattern}' are not numbered like the "
        f"{len(series.columns)} columns '{series.pattern}', so nothing shows which go together. {_NAME_THE_TIMES}"
    )


def _find_answers(content: Content, times: ColumnSeries) -> ColumnSeries | None:
    table, chosen = content.require_table(), content.human.columns.get("correct")
    if chosen:
        return _pair_with_times(content, match_pattern(table, chosen), times) if is_pattern(table, chosen) else None
    candidates = [ColumnSeries("*.corr", _list_scored(table, times)), *select_series(table, ANSWERS)]
    fitting = [series for series in candidates if set(series.columns) == set(times.columns)]
    return next((series for series in fitting if _has_right_answer(table, series)), None)


def _has_right_answer(table: Sheet, series: ColumnSeries) -> bool:
    """E-Prime gives every response an accuracy of 0 if the experimenter has defined no right one."""
    return any(not table.cells[column].str.lower().isin([*FALSE, *MISSING]).all() for column in series.columns.values())
