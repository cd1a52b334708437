"""Turning one file's sheet into typed rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from gardenpath.errors import log
from gardenpath.human.readers.columns import PRACTICE_FLAGS, SIMULATED, TRIAL_LABELS, read_design_labels
from gardenpath.human.readers.conventions import find_practice_loops
from gardenpath.human.readers.reader import Source
from gardenpath.human.selection import Selector
from gardenpath.human.sentences.lists import Lists
from gardenpath.human.sentences.locating import locate_words
from gardenpath.human.sentences.positions import Counting
from gardenpath.human.sentences.stimuli import Stimuli
from gardenpath.human.settings import Human
from gardenpath.human.texts.columns import read_text_columns
from gardenpath.human.times import read_values
from gardenpath.io.sheets import Sheet
from gardenpath.io.sheets.sheet import FALSE, MISSING, TRUE
from gardenpath.variable_names import COVARIATE, LABEL, LABELS, LAG_OF, POSITIONS, WORD_PROPERTIES

_PRACTICE = r"(?:practi[cs]e|warm-?up)(?:$|[^a-z]|trial|item)"
# As in a sentence with no attractor, or a null pronoun. NULL is how R and databases write a missing value.
_LEVELS_THAT_LOOK_MISSING = ("none", "None", "NONE", "null", "Null")


def tidy_rows(
    source: Source,
    human: Human,
    covariates: Sequence[str],
    labels: Sequence[str],
    where: Selector,
    practice: Selector | None,
    stimuli: Stimuli,
    lists: Lists | None,
) -> tuple[pd.DataFrame, Counting]:
    """Return a row per word, and how the file counts its positions.

    Some columns only serve the next steps: `person` and `submission` are the lab's identifiers, `line` is the place in
    the file, `run` numbers each reading of a sentence, and `order` is the file's own trial number.
    """
    sheet, roles = source.sheet, source.roles
    rows = _read_labels(source)
    if lists:
        lists.add_conditions(rows, source)
    _add_responses(rows, source, human)
    rows["selected"] = where.select_rows(source)
    rows["practice"] = practice.select_rows(source) if practice else _find_practice(sheet, rows)
    rows[SIMULATED] = human.simulated or _is_marked_simulated(sheet)
    for name in covariates:
        if column := _find_covariate(source, name):
            rows[COVARIATE + name] = _read_covariate(sheet, column)
    for name in labels:
        if column := sheet.find([name]):
            rows[LABEL + name] = sheet.read_labels(column)
    for role in ("word", "sentence"):
        rows[role] = sheet.cells[roles[role]] if role in roles else ""
    if "text" in roles:
        rows = rows.assign(**read_text_columns(source))
    if _counts_words_as_trials(rows):
        del rows["trial"]
    rows, counting = locate_words(rows.reset_index(names="line"), source, human, stimuli)
    rows["order"] = _read_trial_order(rows)
    return rows.drop(columns="trial", errors="ignore"), counting


def _read_labels(source: Source) -> pd.DataFrame:
    """Return the columns that say who read what. They are empty where the file has none."""
    sheet, roles = source.sheet, source.roles
    rows = read_design_labels(sheet, roles).assign(person="", submission="")
    for role in ("trial", "submission"):
        if role in roles:
            rows[role] = sheet.read_labels(roles[role])
    if "participant" in roles:
        rows["person"] = sheet.read_labels(roles["participant"])
        sheet.refuse(rows["person"].isin(["", "NA"]), roles["participant"], "names no participant. Fill it in.")
    return rows


def _add_responses(rows: pd.DataFrame, source: Source, human: Human) -> None:
    sheet, roles = source.sheet, source.roles
    if source.responses is None:
        rows["rt_ms"] = read_values(sheet, roles["rt_ms"], human)
    else:
        rows["rt_ms"], rows["skip"] = source.responses["rt_ms"].array, source.responses["skip"].array
    if "correct" in roles:
        rows["correct"] = sheet.read_booleans(roles["correct"])
    else:
        rows["correct"] = pd.array([None] * len(rows), "boolean")
    rows["marked_wrong"] = ~rows["correct"].fillna(True).astype(bool)
    rows["correct"] = rows["correct"].mask(rows["rt_ms"].isna())  # some programs mark unseen words as wrong


def _is_marked_simulated(sheet: Sheet) -> bool:
    column = sheet.find([SIMULATED])
    return column is not None and bool(sheet.cells[column].str.lower().isin(TRUE).any())


def _counts_words_as_trials(rows: pd.DataFrame) -> bool:
    """Return whether the program numbered each word as a trial of its own."""
    if "trial" not in rows or len(rows) <= 2:
        return False
    return bool(rows.groupby(["person", "submission", "trial"]).ngroups > len(rows) / 2)


def _read_trial_order(rows: pd.DataFrame) -> pd.Series | int:
    """Return the file's trial numbers. Without them all rows get 0, which keeps the order of the file."""
    if "trial" not in rows:
        return 0
    numbers = pd.to_numeric(rows["trial"], errors="coerce")
    return numbers if numbers.notna().all() else 0


def _find_practice(sheet: Sheet, rows: pd.DataFrame) -> pd.Series:
    labels = [rows["item"], rows["condition"]]
    for name in TRIAL_LABELS:
        if column := sheet.find([name]):
            labels.append(sheet.cells[column])
    practice = np.logical_or.reduce([label.str.lower().str.match(_PRACTICE).to_numpy() for label in labels])
    if flag := sheet.find(PRACTICE_FLAGS):
        practice |= sheet.cells[flag].str.lower().isin(TRUE).to_numpy()
    else:
        practice |= find_practice_loops(sheet).to_numpy()
    return pd.Series(practice, rows.index)


def _find_covariate(source: Source, name: str) -> str | None:
    """Return the file's column for a name in the regression, unless that name stands for gardenpath's own variable."""
    column = source.sheet.find([name])
    if column is None:
        return None
    if name in LABELS or (name in LAG_OF and name not in WORD_PROPERTIES):
        if column != source.roles.get(name) and source.has_users_columns:
            log.warning(
                f"In the regression, '{name}' is gardenpath's variable and not the file's own column '{column}'. "
                "To use that column, rename it."
            )
        return None
    if name in POSITIONS and not source.has_users_columns:  # the reader made this column, to tell readings apart
        return None
    return column


def _read_covariate(sheet: Sheet, column: str) -> pd.Series:
    """Return numbers if most cells look like them, since one stray cell must not turn a measure into categories."""
    cells = sheet.cells[column]
    is_infinite = cells.str.fullmatch(r"[-+−]?[Ii]nf(inity)?")  # as R writes the logarithm of a frequency of 0
    if is_infinite.any() and cells.str.contains(r"\d").any():
        log.warning(f"The column '{column}' has {is_infinite.sum():,} infinite values, which count as missing.")
        cells = cells.mask(is_infinite, "")
        sheet = replace(sheet, cells=cells.to_frame())
    is_missing = cells.str.lower().isin(MISSING)
    filled = cells[~is_missing]
    if filled.str.fullmatch(r"[-+−]?[\d.,]+([eE][-+]?\d+)?").mean() > 0.5:
        return sheet.read_numbers(column)
    if not filled.str.lower().isin([*TRUE, *FALSE]).all():
        is_missing &= ~cells.isin(_LEVELS_THAT_LOOK_MISSING)
    if (filled == "+").any():
        is_missing &= ~cells.isin(["-", "–"])
    return cells.mask(is_missing)
