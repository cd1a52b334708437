"""The step in which one model fills every blank."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from gardenpath.analyses.cloze import READ_BLANKS
from gardenpath.analyses.cloze.settings import FillInKeys
from gardenpath.analyses.cloze.tables import BLANKS, LISTED, OPEN, OWN_SCORES, OWN_VOCABULARY
from gardenpath.analyses.cloze.word_sets import pack_word_set
from gardenpath.analyses.jobs import RunJob, Tables
from gardenpath.errors import log
from gardenpath.labels import list_first_few
from gardenpath.models.filling.blanks import Blank, Filler
from gardenpath.models.filling.opening import open_filler
from gardenpath.models.tokens.words import Values
from gardenpath.progress import ProgressBar
from gardenpath.rounding import zero_if_rounding_error

_FAVOURITES = 100
_SCORES_PER_STEP = 1_000_000  # This bounds the memory in use.
_CANDIDATES_PER_STEP = 5000


def fill_blanks(job: RunJob[FillInKeys]) -> Tables:
    return score_blanks(open_filler(job.model), job.get_stage(READ_BLANKS).tables[BLANKS.name])


def score_blanks(filler: Filler, blanks: pd.DataFrame) -> Tables:
    """Return the model's scores for the rows of `blanks`, and its vocabulary if any item has no listed candidates."""
    listed, open_ = blanks[blanks["candidates"] == LISTED], blanks[blanks["candidates"] == OPEN]
    tables, parts = {}, list(_score_listed_candidates(filler, listed))
    if not open_.empty and not filler.vocabulary:
        log.warning(
            f"It was left out of {list_first_few(open_['test'].unique())}, since it cannot rank a whole vocabulary. "
            "It takes only tests with listed candidates."
        )
    elif not open_.empty:
        words = CaselessWords(filler)
        parts += _rank_answers(words, open_)
        tables[OWN_VOCABULARY.name] = pd.DataFrame({"words": [" ".join(words.words)]})
    if parts:
        scores = pd.concat(parts).reindex(columns=OWN_SCORES.column_names).drop(columns="model")
        tables[OWN_SCORES.name] = scores.astype({"rivals": "str", "favourites": "str"})
    return tables


class CaselessWords:
    """A model's words in lower case, so that cased and uncased models share them. `paris` includes `Paris`."""

    def __init__(self, filler: Filler) -> None:
        self.filler = filler
        self.word_of_spelling, self.words = pd.factorize(pd.Index([word.lower() for word in filler.vocabulary]))

    def score(self, blanks: list[Blank]) -> Values:
        """Return the surprisals as (blanks, words). A word's probability is the sum over its spellings."""
        probabilities = np.exp2(-self.filler.score_vocabulary(blanks))
        summed = np.stack([np.bincount(self.word_of_spelling, row) for row in probabilities])
        return np.asarray(-np.log2(summed.clip(min=np.finfo(float).tiny)))


def _list_blanks(rows: pd.DataFrame) -> list[Blank]:
    return [Blank(before, after) for before, after in zip(rows["before"], rows["after"], strict=True)]


def _score_listed_candidates(filler: Filler, listed: pd.DataFrame) -> Iterator[pd.DataFrame]:
    # An item's candidates stay in one step, so that equal scores come out exactly equal.
    first_rows = listed.reset_index().groupby(["test", "item"])["index"].transform("min").to_numpy()
    for _, rows in listed.groupby(first_rows // _CANDIDATES_PER_STEP):
        yield rows.assign(bits=filler.score_candidates(_list_blanks(rows), rows["word"].tolist()), left_only=False)


def _rank_answers(words: CaselessWords, answers: pd.DataFrame) -> Iterator[pd.DataFrame]:
    step = max(_SCORES_PER_STEP // len(words.word_of_spelling), 1)
    with ProgressBar(len(answers), desc="Filling blanks", unit="blank", delay=3, mininterval=2) as progress_bar:
        for start in range(0, len(answers), step):
            rows = answers.iloc[start : start + step]
            blanks, positions = _list_blanks(rows), words.words.get_indexer([word.lower() for word in rows["word"]])
            progress_bar.start_step(len(rows))
            ranked = [_rank_answer(words, *each) for each in zip(words.score(blanks), positions, strict=True)]
            left_only = [blank.has_later_words and not words.filler.is_masked for blank in blanks]
            yield rows.join(pd.DataFrame(ranked, index=rows.index)).assign(left_only=left_only)
            progress_bar.update(len(rows))


def _rank_answer(words: CaselessWords, bits: Values, position: int) -> dict[str, object]:
    """`position` is that of the answer among the words, or -1 if it is not one of them."""
    favourites = " ".join(words.words[np.argsort(bits, kind="stable")[:_FAVOURITES]])
    if position < 0:
        return {"bits": np.nan, "favourites": favourites}
    margins = zero_if_rounding_error(bits - bits[position], size=bits + bits[position])
    return {"bits": bits[position], "rivals": pack_word_set(margins <= 0), "favourites": favourites}
