"""Warnings about rows that can be used as they stand, but are more often a slip than meant."""

import difflib

import pandas as pd

from gardenpath.errors import log, quote_excerpt
from gardenpath.labels import find_variants, quote_labels
from gardenpath.prose import count_things, join_with_and

_CODES_FOR_MISSING = (-999, -99, -77, -9, -1, 9, 99, 999, 9999)  # as survey programs and SPSS files have them
_LONGEST_LIKERT_RANGE = 10
_LIKENESS_OF_A_TYPO = 0.8


def warn_of_misspelled_groups(rows: pd.DataFrame, names: str) -> None:
    """`rows` are the tested ones, and `names` names their files."""
    for column, plural in (("split", "splits"), ("phenomenon", "phenomena")):
        for variants in find_variants(rows[column]):
            log.warning(f"{names}: {quote_labels(variants)} count as different {plural}. Check their spelling.")
    for split in rows["split"].unique():
        if difflib.get_close_matches(split.lower(), ["train", "training"], cutoff=_LIKENESS_OF_A_TYPO):
            log.warning(
                f"{names}: the split {quote_excerpt(split)} is tested, and not trained on. If it is meant for "
                "training, write 'train'."
            )


def warn_of_repeated_sentences(sentences: pd.DataFrame) -> None:
    repeats = sentences[sentences["sentence"].duplicated()]
    if repeats.empty:
        return
    log.warning(
        f"An earlier tested sentence is repeated in {count_things(len(repeats), 'row')}, such as "
        f"{quote_excerpt(repeats['sentence'].iloc[0])}. Each row counts."
    )
    n_labels = sentences.groupby("sentence")["acceptable"].nunique()
    if (n_labels > 1).any():
        log.warning(
            f"{quote_excerpt(n_labels.idxmax())} is labelled both acceptable and unacceptable. Correct a label, or if "
            "they are people's own answers, name their column as in 'columns: {rating: NAME}'."
        )


def warn_of_codes_for_missing(ratings: pd.Series, names: str) -> None:
    """A code counts as such only if it lies clearly outside the scale of the other ratings."""
    is_code = ratings.isin(_CODES_FOR_MISSING)
    others = ratings[~is_code]
    if others.nunique() < 2:
        return
    low, high = others.min(), others.max()
    margin = 1 if high - low <= _LONGEST_LIKERT_RANGE else high - low
    strays = ratings[is_code & ~ratings.between(low - margin, high + margin)]
    if not strays.empty:
        codes = join_with_and([f"{code:g}" for code in sorted(strays.unique())])
        log.warning(
            f"{names}: {codes} may stand for a missing answer, since the other ratings run from {low:g} to {high:g}. "
            f"It was taken for a rating in {count_things(len(strays), 'row')}. Leave a missing answer's cell empty."
        )


def warn_of_shared_names(rated: pd.DataFrame, names: str) -> None:
    """Two people who share a name get one set of z-scores. No name is quoted, since reports are passed on."""
    rated = rated[rated["participant"] != ""]
    if n_repeats := int(rated.duplicated(["participant", "sentence"]).sum()):
        log.warning(
            f"{names}: a participant's earlier rating of the same sentence is repeated in "
            f"{count_things(n_repeats, 'row')}. Each row counts. Check that no one took part twice."
        )
    elif n_shared := int((rated.groupby("participant")["file"].nunique() > 1).sum()):
        log.warning(
            f"{names}: several files have the name of {count_things(n_shared, 'participant')}. Each name counts as "
            "one person, so give different people different names."
        )
