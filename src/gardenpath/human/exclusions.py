"""Which responses are left out, each under the first reason that applies to it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from gardenpath.study.human import Human

KEPT = ""


def reasons(rows: pd.DataFrame, human: Human) -> tuple[pd.Series, list[str]]:
    """The reason for each row, KEPT for most, and every reason that was looked for, in order."""
    reason = pd.Series(KEPT, rows.index, dtype="str")
    tried = []
    for name, applies in _rules(rows, human):
        reason = reason.mask((reason == KEPT) & applies, name)
        tried.append(name)
    if (limit := human.exclude.rt_sd) is not None:  # last, so that what is excluded anyway does not widen the SD
        own = human.exclude.rt_sd_by == "participant"
        tried.append(f"more than {limit:g} SD from {'the participant’s' if own else 'the grand'} mean")
        kept = rows["rt_ms"].where(reason == KEPT)
        reason = reason.mask(outlying(kept, rows["participant"] if own else np.zeros(len(rows)), limit), tried[-1])
    return reason, tried


def outlying(rt_ms: pd.Series, groups: object, limit: float) -> pd.Series:
    grouped = rt_ms.groupby(groups)
    return (rt_ms - grouped.transform("mean")).abs() > limit * grouped.transform("std")


def _rules(rows: pd.DataFrame, human: Human) -> Iterator[tuple[str, pd.Series]]:
    exclude, (low, high) = human.exclude, human.rt_ms
    if exclude.repeats:
        yield "repeated submission or reading", rows["repeat"]
    if human.where:
        yield f"not selected by {', '.join(human.where)}", ~rows["selected"]
    if exclude.practice:
        yield "practice item", rows["practice"]
    if exclude.participants:
        yield "participant named in the study", rows["unwanted"]
    if exclude.min_accuracy is not None:
        # A maze's first word has no real distractor, so it says nothing about accuracy.
        answers = rows["correct"].astype(float).where(~rows["practice"] & (rows["start"] > 0))
        accuracy = answers.groupby(rows["participant"]).transform("mean")
        yield f"participant’s accuracy below {exclude.min_accuracy:g}", accuracy < exclude.min_accuracy
    if exclude.mismatched_words:
        yield "word does not fit its sentence", rows["start"] < 0
    yield "no reading time (not reached after an error)", rows["rt_ms"].isna()
    if exclude.errors:
        yield "wrong answer", rows["marked_wrong"]
    if exclude.after_error:
        reach = np.inf if exclude.after_error is True else exclude.after_error
        yield "after an error", _words_since_error(rows).between(1, reach)
    if exclude.first_word:
        yield "first word", rows["start"] == 0
    if exclude.last_word:
        yield "last word", rows["end"] == rows["sentence"].str.len()
    if exclude.words_with:
        marked = [word for word in rows["word"].unique() if set(word) & set(exclude.words_with)]
        yield f"word with one of {' '.join(exclude.words_with)}", rows["word"].isin(marked)
    yield f"faster than {low or 0:g} ms", rows["rt_ms"] < (low or 0)
    if high is not None:
        yield f"slower than {high:g} ms", rows["rt_ms"] > high


def _words_since_error(rows: pd.DataFrame) -> pd.Series:
    ordered = rows.sort_values(["participant", "trial", "start"])
    reading = [ordered["participant"], ordered["trial"]]
    index = ordered["word_index"].astype(float)
    latest = index.where(ordered["marked_wrong"]).groupby(reading).ffill().groupby(reading).shift()
    return (index - latest).reindex(rows.index)
