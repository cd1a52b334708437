"""Norms that were joined with the stimuli list each response once for each stimulus, which would multiply N."""

import math

import pandas as pd

from gardenpath.errors import log
from gardenpath.prose import count_things

# Among this many different answers, real people nearly always give one just once.
_VARIED_ANSWERS = 4
_SHARE_WITH_MULTIPLES = 0.1  # of the contexts with varied answers. Chance gives a few percent at most.


def drop_copies_for_other_targets(rows: pd.DataFrame, model: str) -> pd.DataFrame:
    """Return the rows that are no copies. Each has its `place`, its target `word`, its `answer` and its `count`."""
    tallies = rows.groupby(["place", "word", "answer"], sort=False)["count"].sum().reset_index()
    tallies["responses"] = list(zip(tallies["answer"], tallies["count"], strict=True))
    targets = tallies.groupby(["place", "word"], sort=False)["responses"].agg(frozenset).reset_index()
    copies = targets[targets.duplicated(["place", "responses"])]
    has_different_respondents = len(copies) < targets["place"].duplicated().sum()
    if has_different_respondents:  # Where a context allows only one word, different people do give the same responses.
        copies = copies[copies["responses"].map(len) > 1]
    if copies.empty:
        return rows
    log.warning(
        f"{model}: in {count_things(copies['place'].nunique(), 'context')}, several target words have exactly the same "
        "responses, so these count only once. If different people gave them, remove the column of target words."
    )
    copied = set(zip(copies["place"], copies["word"], strict=True))
    return rows[[target not in copied for target in zip(rows["place"], rows["word"], strict=True)]]


def warn_of_other_copies(rows: pd.DataFrame, model: str) -> None:
    """Copies for each condition or list show only in that the number of rows of every answer is a multiple."""
    rows_of_answer = rows[rows["answer"] != ""].groupby(["place", "answer"], sort=False).size().rename("n_rows")
    by_place = rows_of_answer.reset_index().groupby("place", sort=False)["n_rows"]
    varied = [n_rows for n_rows in by_place.agg(list) if len(n_rows) >= _VARIED_ANSWERS]
    n_with_multiples = sum(math.gcd(*n_rows) > 1 for n_rows in varied)
    if n_with_multiples > _SHARE_WITH_MULTIPLES * len(varied):
        log.warning(
            f"{model}: in {count_things(n_with_multiples, 'context')}, all the responses seem to be listed more than "
            "once, as when norms were joined with a table of conditions. Every row was counted, which makes rare words "
            "too surprising. If these are copies, keep one row for each person and context."
        )
