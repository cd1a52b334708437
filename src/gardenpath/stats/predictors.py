"""What reading times are regressed on: length, frequency and surprisal, of each word and of those before it."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gardenpath.errors import GardenpathError, log
from gardenpath.study.regression import MAX_LAG, SURPRISAL, WORD_PROPERTIES, lagged

MIN_LAGS = 2  # always prepared, since the robustness checks use them


def add_lag_spans(rows: pd.DataFrame, words: pd.DataFrame, lags: int) -> pd.DataFrame:
    """Where the unit `lag` steps back lies: what was shown then, or else the sentence's own previous word.

    `rows` are all responses before any exclusion, and `words` has the start and end of each sentence's words.
    Spans before the start of the text are -1.
    """
    reading = ["participant", "trial"]
    previous = words[["sentence", "start"]].assign(
        word_start=words.groupby("sentence")["start"].shift(), before_end=words.groupby("sentence")["end"].shift()
    )
    phrases = rows.loc[rows["n_words"] > 1, [*reading, "end", "start"]].drop_duplicates([*reading, "end"])
    phrases = phrases.set_axis([*reading, "before_end", "phrase_start"], axis=1).astype({"before_end": float})
    step = rows[[*reading, "sentence", "start"]]
    spans: dict[str, NDArray[np.intp]] = {}
    for lag in range(1, lags + 1):
        found = step.merge(previous, how="left", on=["sentence", "start"], validate="many_to_one")
        found = found.merge(phrases, how="left", on=[*reading, "before_end"], validate="many_to_one")
        start = found["phrase_start"].fillna(found["word_start"]).fillna(-1).to_numpy(int)
        spans |= {lagged("start", lag): start, lagged("end", lag): found["before_end"].fillna(-1).to_numpy(int)}
        step = step.assign(start=start)
    return rows.assign(**spans)


def summed(rows: pd.DataFrame, words: pd.DataFrame, values: pd.Series, lag: int = 0) -> NDArray[np.float64]:
    """The sum of a per-word value over each row's span; NaN if any word of it has none."""
    if words.empty:
        return np.full(len(rows), np.nan)
    codes, texts = pd.factorize(words["sentence"])
    stride = int(words["end"].max()) + 1
    offsets = codes * stride + words["start"].to_numpy()
    order = np.argsort(offsets)
    own = pd.Index(texts).get_indexer(rows["sentence"]) * stride
    start, end = (rows[lagged(name, lag)].to_numpy() for name in ("start", "end"))
    first, stop = (np.searchsorted(offsets[order], own + edge) for edge in (start, end))
    padded = np.append(values.to_numpy(float)[order], 0.0)
    # One addition per word of the longest phrase: a running total would let rounding break exact ties.
    total = np.zeros(len(rows))
    for step in range(int((stop - first).max(initial=0))):
        total += padded[np.where(first + step < stop, first + step, -1)]
    return np.where((own >= 0) & (start >= 0) & (stop > first), total, np.nan)


@cache
def zipf(word: str, language: str) -> float:
    """log10 of a word's occurrences per billion; 0 if it is unknown."""
    import wordfreq  # loads slowly

    try:
        return wordfreq.zipf_frequency(word, language)
    except (LookupError, ValueError, ImportError) as error:
        raise GardenpathError(
            f"wordfreq cannot give frequencies for the language '{language}' ({error}). Set 'language' under "
            "'analysis' to one that it has, or name a column of the human data with 'frequency'."
        ) from error


def add_word_properties(
    rows: pd.DataFrame, words: pd.DataFrame, lags: int, language: str, columns: dict[str, str]
) -> pd.DataFrame:
    """Length in characters and mean Zipf frequency, unless `columns` names a column of `rows` for either."""
    added: dict[str, NDArray[np.float64]] = {}
    for name in WORD_PROPERTIES:
        if name in columns:
            own = rows[["sentence", "start", columns[name]]].dropna().drop_duplicates(["sentence", "start"])
            added[name] = rows[columns[name]].to_numpy(float)
            for lag in range(1, lags + 1):
                earlier = rows[["sentence"]].assign(start=rows[lagged("start", lag)])
                added[lagged(name, lag)] = earlier.merge(own, how="left", validate="many_to_one")[
                    columns[name]
                ].to_numpy(float)
            continue
        values = words["word"].str.len() if name == "length" else words["word"].map(lambda word: zipf(word, language))
        if name == "frequency" and (values == 0).mean() > 0.3:
            log.warning(f"Many words have no frequency in the language '{language}'. Set 'language' under 'analysis'.")
        for lag in range(lags + 1):
            count = summed(rows, words, pd.Series(np.ones(len(words))), lag) if name == "frequency" else 1
            added[lagged(name, lag)] = summed(rows, words, values, lag) / count
    return rows.assign(**added)


def with_surprisal(rows: pd.DataFrame, words: pd.DataFrame, column: str = SURPRISAL) -> pd.DataFrame:
    lags = [lag for lag in range(MAX_LAG + 1) if lagged("start", lag) in rows]
    return rows.assign(**{lagged(SURPRISAL, lag): summed(rows, words, words[column], lag) for lag in lags})
