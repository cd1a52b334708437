"""Logs in which each component that takes responses has columns of its own, such as `Word.RT` and `Question.RT`."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from gardenpath.errors import GardenpathError
from gardenpath.human.readers.columns import NAME_THE_TIMES
from gardenpath.human.readers.programs.events import Events, get_cells, get_shown_text, read_answers, replace_columns
from gardenpath.io.sheets import Sheet
from gardenpath.prose import join_with_and


class Component(NamedTuple):
    """What one component logged. The series of cells have the names of their columns."""

    ran: pd.Series  # whether it ran in each row
    times: pd.Series  # empty after a time-out
    keys: pd.Series  # empty after a time-out
    scores: pd.Series  # empty if no response was defined as the right one


def find_words(sheet: Sheet, roles: dict[str, str], components: Sequence[Component]) -> Events:
    """Return the log's events. The components that time one word after another give the times, and others ask."""
    text = get_shown_text(sheet, roles)
    timing = [component for component in components if _times_words(component, text != "")]
    timing.sort(key=lambda component: (component.times.name != roles.get("rt_ms"), -component.ran.sum()))
    if "rt_ms" not in roles:
        _check_times_are_clear(sheet, timing)
    others = [component for component in components if not any(component is each for each in timing)]

    is_timed = _ran_any(timing, sheet)
    # A word that nothing timed was skipped, unless it is left over from the row above or its row is a question's.
    is_word = (text != "") & (is_timed | ~(_ran_any(others, sheet) | (text == text.shift())))
    answers = [read_answers(other.scores, other.keys).where(other.ran) for other in others]
    if not timing:  # the experimenter's own code took the times
        is_word |= (text != "") & (get_cells(sheet, roles["rt_ms"]) != "")
        no_keys = pd.Series("", sheet.cells.index, dtype="str")
        return Events(sheet=sheet, roles=roles, is_word=is_word, keys=no_keys, answers=answers)

    merged = _merge_components(timing)
    if "rt_ms" not in roles:
        roles = roles | {"rt_ms": str(merged.times.name)}
        sheet = replace_columns(sheet, {roles["rt_ms"]: merged.times})
    elif roles["rt_ms"] == merged.times.name:
        sheet = replace_columns(sheet, {roles["rt_ms"]: merged.times.where(timing[0].ran, "")})
    return Events(sheet=sheet, roles=roles, is_word=is_word, keys=merged.keys, scores=merged.scores, answers=answers)


def _times_words(component: Component, has_word: pd.Series) -> bool:
    """Return whether the component has a new time in row after row. A question comes once in a sentence."""
    is_timed = component.ran & has_word & (component.times != "")
    follows_itself = is_timed & is_timed.shift(fill_value=False)
    is_new = follows_itself & (component.times != component.times.shift())
    # A time that every row of a sentence repeats is new in at most half of them.
    return bool(follows_itself.sum() >= is_timed.sum() / 3 and is_new.sum() > follows_itself.sum() / 2)


def _check_times_are_clear(sheet: Sheet, timing: Sequence[Component]) -> None:
    """Several components may time words, as in practice and test, but never the same word."""
    if not timing:
        raise sheet.explain_missing_column("reading times", NAME_THE_TIMES)
    if (pd.concat([component.ran for component in timing], axis=1).sum(axis=1) > 1).any():
        columns = join_with_and([f"'{component.times.name}'" for component in timing])
        raise GardenpathError(f"{sheet.path}: the columns {columns} have times for the same words. {NAME_THE_TIMES}")


def _ran_any(components: Sequence[Component], sheet: Sheet) -> pd.Series:
    ran = pd.Series(False, sheet.cells.index)
    for component in components:
        ran |= component.ran
    return ran


def _merge_components(components: Sequence[Component]) -> Component:
    """Return the first component, filled in from the others in the rows where it did not run."""
    ran, *columns = components[0]
    columns = [column.where(ran, "") for column in columns]
    for other_ran, *other_columns in components[1:]:
        columns = [own.mask(other_ran & ~ran, other) for own, other in zip(columns, other_columns, strict=True)]
        ran = ran | other_ran
    return Component(ran, *columns)
