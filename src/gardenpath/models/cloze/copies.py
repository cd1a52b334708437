"""Norms that were joined with the stimuli list each response once for each stimulus, which would multiply N."""

import pandas as pd

from gardenpath.errors import log
from gardenpath.io.sheets import Sheet
from gardenpath.prose import count_things
from gardenpath.stimuli.column_names import CONDITION_NAMES


def drop_copied_responses(sheet: Sheet, rows: pd.DataFrame, model: str) -> pd.DataFrame:
    """Return the rows that are no copies. Each has its `place`, its target `word`, its `answer` and its `count`."""
    if column := sheet.find(CONDITION_NAMES):
        rows = rows.assign(condition=sheet.cells[column])
        rows = _drop_copies(rows, _find_copies_for_conditions(rows), "conditions", model)
    return _drop_copies(rows, _find_copies_for_targets(rows), "target words", model)


def _find_copies_for_conditions(rows: pd.DataFrame) -> pd.DataFrame:
    """Conditions often have different people, who may agree by chance. So all the contexts must show copying."""
    conditions = _collect_responses(rows, ["place", "word", "condition"])
    copies = conditions[conditions.duplicated(["place", "word", "responses"])]
    has_different_respondents = len(copies) < conditions.duplicated(["place", "word"]).sum()
    if has_different_respondents or (copies["responses"].map(len) == 1).all():
        return copies.iloc[:0]
    return copies


def _find_copies_for_targets(rows: pd.DataFrame) -> pd.DataFrame:
    targets = _collect_responses(rows, ["place", "word"])
    copies = targets[targets.duplicated(["place", "responses"])]
    has_different_respondents = len(copies) < targets["place"].duplicated().sum()
    if has_different_respondents:  # Where a context allows only one word, different people do give the same responses.
        return copies[copies["responses"].map(len) > 1]
    return copies


def _collect_responses(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Return a row for each group of rows, whose `responses` is the set of its answers with their counts."""
    tallies = rows.groupby([*keys, "answer"], sort=False)["count"].sum().reset_index()
    tallies["responses"] = list(zip(tallies["answer"], tallies["count"], strict=True))
    return tallies.groupby(keys, sort=False)["responses"].agg(frozenset).reset_index()


def _drop_copies(rows: pd.DataFrame, copies: pd.DataFrame, copied_for: str, model: str) -> pd.DataFrame:
    if copies.empty:
        return rows
    log.warning(
        f"{model}: in {count_things(copies['place'].nunique(), 'context')}, several {copied_for} have exactly the same "
        f"responses, so these count only once. If different people gave them, remove the column of {copied_for}."
    )
    keys = copies.columns.drop("responses")
    copied = set(copies[keys].itertuples(index=False, name=None))
    return rows[[group not in copied for group in rows[keys].itertuples(index=False, name=None)]]
