"""The sentences on which models are tested, and those on which they are fine-tuned, each checked before any use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from gardenpath.corpora.labelled import ratings, slips
from gardenpath.corpora.labelled.cola import read_cola_phenomena, read_cola_rows
from gardenpath.corpora.labelled.files import read_rows
from gardenpath.corpora.labelled.settings import COLA, DATASET_KIND, LabelledSource
from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.io import datasets
from gardenpath.prose import count_things, join_with_and
from gardenpath.stimuli.worksheets import WorksheetTracker
from gardenpath.text import STRAIGHT_QUOTES

WHOLE = "dev"  # All the tested sentences go by the name that CoLA's have.
_TRAIN = "train"
_TRAINING_WORD = r"(?<![a-z])train(?:ing)?(?![a-z])"
_MAX_SPLITS = 20


@dataclass(frozen=True)
class JudgedSentences:
    """The sentences on which results are reported.

    Attributes:
        sentences: A row for each, with sentence_id, split, sentence, acceptable, rating and n_ratings.
        phenomena: A row for each sentence and each phenomenon that it shows: sentence_id, grouping and phenomenon.
        ceilings: The noise ceiling of the ratings in WHOLE and in each split that has one.
        n_participants: The number of people whose ratings count, or 0 if the data do not name them.
        has_z_scores: Whether the ratings were standardised within each participant.
    """

    sentences: pd.DataFrame
    phenomena: pd.DataFrame
    ceilings: dict[str, float]
    n_participants: int
    has_z_scores: bool


def read_test_sentences(settings: LabelledSource) -> JudgedSentences:
    worksheets, names = WorksheetTracker(), _name_sources(settings.source)
    rows = _read_sources(settings.source, settings, worksheets, for_training=False)
    if not settings.train:
        worksheets.warn_of_idle_settings()
    rows = rows[rows["split"] != _TRAIN].reset_index(drop=True)
    if rows.empty:
        raise GardenpathError(f"{names} has only training sentences. Give some rows the split 'test'.")
    slips.warn_of_misspelled_groups(rows, names)
    rows["split"] = _name_splits(rows, names)
    rated = rows[rows["rating"].notna()]
    has_participants = bool(((rows if rated.empty else rated)["participant"] != "").all())
    if not rated.empty:
        _check_ratings(rows[rows["asks_for_rating"]], names)
    has_z_scores = _decide_on_z_scores(rated, settings.z_scores, names)
    if has_z_scores:
        rows["rating"] = ratings.standardise_ratings(rows)

    has_row_per_answer = has_participants or not rated.empty
    rows["sentence_id"] = 1 + (pd.factorize(rows["sentence"])[0] if has_row_per_answer else rows.index)
    sentences = _merge_rows(rows)
    if settings.source == [COLA]:
        phenomena = read_cola_phenomena()
    else:
        phenomena = rows.loc[rows["phenomenon"] != "", ["sentence_id", "phenomenon"]].drop_duplicates()
        phenomena["grouping"] = "major"
        slips.warn_of_repeated_sentences(sentences)
    _check_test_sentences(sentences, names)
    parts = {WHOLE: rows} | {str(split): its_rows for split, its_rows in rows.groupby("split")}
    ceilings = {split: ratings.estimate_ceiling(its_rows) for split, its_rows in parts.items()}
    n_participants = rows.loc[rows["rating"].notna(), "participant"].nunique() if has_participants else 0
    known_ceilings = {split: ceiling for split, ceiling in ceilings.items() if np.isfinite(ceiling)}
    return JudgedSentences(sentences, phenomena, known_ceilings, n_participants, has_z_scores)


def read_training_sentences(settings: LabelledSource, tested: Sequence[str]) -> tuple[pd.DataFrame, int]:
    """Return the sentences to fine-tune on with their labels, and how many of CoLA's were left out as `tested`."""
    sources, folded_tested = settings.train or settings.source, {_fold_sentence(sentence) for sentence in tested}
    own_sources, parts = [source for source in sources if source != COLA], []
    if COLA in sources:
        cola = read_cola_rows()
        parts.append(cola[cola["split"] == _TRAIN].assign(is_own=False))
    if own_sources:
        parts.append(_read_own_training_rows(own_sources, settings, folded_tested).assign(is_own=True))
    rows, names = pd.concat(parts, ignore_index=True), _name_sources(sources)
    if rows.empty:
        raise GardenpathError(
            f"'fine_tune' needs sentences to train on, and {names} has none. Add 'train: cola' or 'train: FILE' under "
            "'acceptability', or give the file a column 'split' with the values train and test."
        )
    if rows["acceptable"].isna().any():
        place = rows.loc[rows["acceptable"].isna(), "place"].iloc[0]
        raise GardenpathError(
            f"{place} has no label, and ratings cannot be trained on. Give each training row a label."
        )
    is_tested = rows["sentence"].map(_fold_sentence).isin(folded_tested)
    _refuse_tested_sentences(rows[is_tested & rows["is_own"]])
    if is_tested.any() and settings.source != [COLA]:
        log.warning(f"{is_tested.sum():,} of CoLA's training sentences are among the tested ones, and were left out.")
    rows = rows[~is_tested]
    if (rows["participant"] != "").any():  # The file has a row for each answer.
        rows = rows.drop_duplicates(["sentence", "acceptable"])
    if settings.train_sample and settings.train_sample < len(rows):
        rows = rows.sample(settings.train_sample, random_state=1).sort_index()
    elif settings.train_sample:
        log.warning(f"'train_sample' has no effect, since there are {len(rows):,} training sentences. Leave it out.")
    _require_both_classes(rows["acceptable"], f"training sentences of {names}")
    return rows[["sentence", "acceptable"]].reset_index(drop=True), int(is_tested.sum())


def _read_own_training_rows(sources: Sequence[str], settings: LabelledSource, folded_tested: set[str]) -> pd.DataFrame:
    """Return the rows that are marked for training. If none is marked in the files under `train`, that is all rows."""
    rows = _read_sources(sources, settings, WorksheetTracker(), for_training=bool(settings.train))
    is_marked = rows["split"] == _TRAIN
    if settings.train and not is_marked.any():
        return rows
    unused = rows[~is_marked & ~rows["sentence"].map(_fold_sentence).isin(folded_tested)]
    if not unused.empty:
        log.warning(
            f"{unused['place'].iloc[0]} is neither trained on nor tested ({count_things(len(unused), 'row')} in all), "
            "since other rows under 'train' are marked for training and it is not. To train on it, put 'train' into "
            "its column 'split' or into its file's name."
        )
    return rows[is_marked]


def _read_sources(
    sources: Sequence[str], settings: LabelledSource, worksheets: WorksheetTracker, for_training: bool
) -> pd.DataFrame:
    """Return the rows of all files. Where a file has no splits, its name may say that it is for training or testing."""
    if sources == [COLA]:
        return read_cola_rows()
    paths = datasets.expand_sources(sources, DATASET_KIND)
    stems = [path.name.split(".")[0].lower() for path in paths]
    names_are_splits = len(paths) > 1 and any(re.search(_TRAINING_WORD, stem) for stem in stems)
    parts: list[pd.DataFrame] = []
    for path, stem in zip(paths, stems, strict=True):
        rows = read_rows(path, settings, worksheets, for_training=for_training)
        split = rows["split"].replace("", stem if names_are_splits else WHOLE)
        parts.append(rows.assign(split=split, file=len(parts)))
    rows = pd.concat(parts, ignore_index=True)
    is_training = rows["split"].map(lambda split: re.search(_TRAINING_WORD, split.lower()) is not None)
    return rows.assign(split=rows["split"].mask(is_training, _TRAIN))


def _name_sources(sources: Sequence[str]) -> str:
    return join_with_and([Path(source).name for source in sources])


def _name_splits(rows: pd.DataFrame, names: str) -> pd.Series:
    n_splits = rows["split"].nunique()
    if n_splits > _MAX_SPLITS:
        raise GardenpathError(
            f"{names} has {n_splits:,} splits, and the limit is {_MAX_SPLITS}. If its column 'split' holds something "
            "else, rename it."
        )
    return rows["split"].replace(WHOLE, f"{WHOLE} only") if n_splits > 1 else pd.Series(WHOLE, rows.index)


def _merge_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each sentence. Its rows must agree in their label and their split."""
    by_sentence = rows.groupby("sentence_id")
    remedies = {
        "acceptable": "label. If the column holds people's own answers, name it as in 'columns: {rating: NAME}'",
        "split": "split. Put each sentence into one",
    }
    for column, remedy in remedies.items():
        differs = (rows[column] != by_sentence[column].transform("first")).fillna(False)
        if differs.any():
            row = rows[differs].iloc[0]
            raise GardenpathError(
                f"{row['place']}: an earlier row gives {quote_excerpt(row['sentence'])} another {remedy}."
            )
    firsts = {column: (column, "first") for column in ("split", "sentence", "acceptable")}
    return by_sentence.agg(**firsts, rating=("rating", "mean"), n_ratings=("rating", "count")).reset_index()


def _check_ratings(rows: pd.DataFrame, names: str) -> None:
    if n_unrated := int(rows["rating"].isna().sum()):
        log.warning(f"{names}: {n_unrated:,} of {len(rows):,} rows have no rating, and count towards no mean rating.")
    slips.warn_of_codes_for_missing(rows["rating"], names)
    slips.warn_of_shared_names(rows.dropna(subset="rating"), names)


def _decide_on_z_scores(rated: pd.DataFrame, is_wanted: bool, names: str) -> bool:
    """Return whether the ratings are to be standardised. They never go without that unnoticed."""
    is_named, has_repeats = rated["participant"] != "", rated["sentence"].duplicated().any()
    if not is_wanted:
        if not is_named.any() and not has_repeats:
            log.warning("'z_scores' has no effect, since the data have no ratings with participants. Leave it out.")
        return False
    remedy = (
        "Give the ratings a column of participants, as in 'columns: {participant: NAME}', or set 'z_scores: false'."
    )
    if is_named.any() and not is_named.all():
        place = rated.loc[~is_named, "place"].iloc[0]
        raise GardenpathError(
            f"{place}: this rating has no participant, and so cannot become a z-score as the others do. {remedy}"
        )
    if has_repeats and not is_named.any():
        log.warning(f"{names}: no participants were found, so the ratings are averaged without z-scores. {remedy}")
    return bool(is_named.any())


def _check_test_sentences(sentences: pd.DataFrame, names: str) -> None:
    labels, means = sentences["acceptable"].dropna(), sentences["rating"].dropna()
    if means.empty or not labels.empty:
        _require_both_classes(labels, f"tested sentences of {names}")
    if not means.empty and (len(means) < ratings.MIN_RATED_SENTENCES or means.nunique() == 1):
        raise GardenpathError(
            f"A correlation needs at least {ratings.MIN_RATED_SENTENCES} sentences whose ratings differ, and {names} "
            f"has {count_things(len(means), 'rated sentence')} with {count_things(means.nunique(), 'mean rating')}. "
            "Add sentences, or name the right column as in 'columns: {rating: NAME}'."
        )


def _require_both_classes(labels: pd.Series, description: str) -> None:
    if labels.empty:
        raise GardenpathError(f"The {description} have neither labels nor ratings. Fill them in.")
    if labels.nunique() == 1:
        present, absent = ("acceptable", "unacceptable") if labels.iloc[0] else ("unacceptable", "acceptable")
        raise GardenpathError(
            f"The {description} have only one class: all {len(labels):,} are labelled {present}. Add {absent} "
            "sentences, or name the right column as in 'columns: {label: NAME}'."
        )


def _fold_sentence(sentence: str) -> str:
    """Return what is left of a sentence without its case, its spaces, its kind of quote marks and its full stop."""
    return "".join(sentence.translate(STRAIGHT_QUOTES).casefold().split()).rstrip(".")


def _refuse_tested_sentences(rows: pd.DataFrame) -> None:
    if not rows.empty:
        others = f" The same holds for {count_things(len(rows) - 1, 'more training row')}." if len(rows) > 1 else ""
        raise GardenpathError(
            f"{rows['place'].iloc[0]}: the training sentence {quote_excerpt(rows['sentence'].iloc[0])} is also among "
            f"the test sentences, so a model could pass by remembering it. Remove it from one of them.{others}"
        )
