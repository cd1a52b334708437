"""The signs that a file of responses has been tallied, so that one of its rows stands for several respondents."""

import re

import pandas as pd

from gardenpath.errors import GardenpathError
from gardenpath.io.sheets import Sheet, fold_name
from gardenpath.io.sheets.sheet import MISSING
from gardenpath.stimuli.column_names import PARTICIPANT_NAMES

_NAME_OF_A_TALLY = re.compile(r"^(n|k|num|number|nresponses|p|pct)$|count|freq|prop|prob|percent|share|cloze")
_RESPONDENT_NAMES = (*PARTICIPANT_NAMES, "respondent", "respondent_id")
# These names may mean other things, so such a column only serves to check the counts.
_POSSIBLE_TOTALS = ("total", "n", "n_total", "total_n", "total_count", "n_participants", "n_subjects", "sample_size")
# Single completions repeat far more often than this. Tallied ones repeat only if a context is listed twice.
_MOST_REPEATS_IN_TALLIES = 0.1


def find_total(sheet: Sheet, roles: dict[str, str], places: pd.Series) -> str | None:
    """Return the column that gives the number of respondents at each place, if there is one."""
    if "total" in roles or "count" not in roles:
        return roles.get("total")
    for name in _POSSIBLE_TOTALS:
        column = sheet.find([name])
        if column and column not in roles.values() and not _varies_within_places(sheet, column, places):
            return column
    return None


def find_participants(sheet: Sheet, places: pd.Series) -> pd.Series | None:
    """Return who gave each row, if the file says so for all. A column `subject` may instead describe the sentence."""
    for column in _list_respondent_columns(sheet):
        is_filled = not sheet.cells[column].str.lower().isin(MISSING).any()
        if is_filled and _varies_within_places(sheet, column, places):
            return sheet.cells[column]
    return None


def refuse_unnamed_tallies(sheet: Sheet, roles: dict[str, str], places: pd.Series, model: str) -> None:
    """Stop if each response is listed once, beside a number that may say how often it was given."""
    responses = pd.DataFrame({"place": places, "response": sheet.cells[roles["response"]]})
    if _list_respondent_columns(sheet) or responses.duplicated().mean() > _MOST_REPEATS_IN_TALLIES:
        return
    used = [column for role, column in roles.items() if role != "total"]
    numeric = [column for column in sheet.cells if column not in used and _holds_numbers(sheet.cells[column])]
    candidates = [column for column in numeric if _NAME_OF_A_TALLY.search(fold_name(column))]
    candidates += [column for column in numeric if _varies_within_places(sheet, column, places)]
    if not candidates:
        return
    column = candidates[0]
    raise GardenpathError(
        f"{sheet.path}: hardly any response is listed twice, so the column '{column}' may say how often each was "
        f"given. In the entry of '{model}', set 'columns: {{count: {column}}}' if it holds counts, or 'columns: "
        f"{{word: {roles['response']}, probability: {column}}}' if it holds shares. If each row is one person's "
        "response, add a column 'participant'."
    )


def _list_respondent_columns(sheet: Sheet) -> list[str]:
    return [column for name in _RESPONDENT_NAMES for column in sheet.cells if fold_name(column) == fold_name(name)]


def _holds_numbers(cells: pd.Series) -> bool:
    return bool(cells[~cells.str.lower().isin(MISSING)].str.fullmatch(r"[\d.,]+([eE]-?\d+)? ?%?").mean() > 0.5)


def _varies_within_places(sheet: Sheet, column: str, places: pd.Series) -> bool:
    return bool((sheet.cells[column].groupby(places, sort=False).nunique() > 1).any())
