"""Norms that were joined with the stimuli list each response once for each stimulus, which would multiply N."""

import math
from statistics import fmean

import pandas as pd
from scipy import special

from gardenpath.errors import log
from gardenpath.prose import count_things

# Among this many different answers, real people nearly always give one just once.
_VARIED_ANSWERS = 4
_SHARE_WITH_MULTIPLES = 0.1  # of the contexts with varied answers
_FALSE_ALARM_RATE = 0.01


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


def warn_of_other_copies(rows: pd.DataFrame, participants: pd.Series | None, model: str) -> None:
    """Warn of copies for each condition or list. `participants` says who gave each row, if the file tells that."""
    answered = rows[rows["answer"] != ""]
    if participants is not None:
        n_repeats = answered[["place", "answer"]].assign(participant=participants).duplicated().sum()
        sign = f"{n_repeats:,} of {len(rows):,} rows repeat a participant's response" if n_repeats else None
    else:
        n_contexts = _count_contexts_with_multiples(answered)
        contexts = count_things(n_contexts, "context")
        sign = f"in at least {contexts}, all the responses seem to be listed more than once" if n_contexts else None
    if sign:
        log.warning(
            f"{model}: {sign}, as when norms were joined with a table of conditions. Every row was counted, which "
            "makes rare words too surprising. If these are copies, keep one row for each person and context."
        )


def _count_contexts_with_multiples(rows: pd.DataFrame) -> int:
    """Count the contexts in which every answer's number of rows is a multiple. Return 0 if chance explains them."""
    rows_of_answer = rows.groupby(["place", "answer"], sort=False).size().rename("n_rows")
    by_place = rows_of_answer.reset_index().groupby("place", sort=False)["n_rows"]
    varied = [n_rows for n_rows in by_place.agg(list) if len(n_rows) >= _VARIED_ANSWERS]
    n_with_multiples = sum(math.gcd(*n_rows) > 1 for n_rows in varied)
    if n_with_multiples <= _SHARE_WITH_MULTIPLES * len(varied):
        return 0
    # Given their sum, k large counts are all even with the probability 2^(1 − k), and multiples of 3 with 3^(1 − k).
    chance = fmean(2 ** (1 - len(n_rows)) + 3 ** (1 - len(n_rows)) for n_rows in varied)
    p_of_as_many = special.bdtrc(n_with_multiples - 1, len(varied), chance)  # the binomial distribution's upper tail
    return n_with_multiples if p_of_as_many < _FALSE_ALARM_RATE else 0
