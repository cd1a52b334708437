"""Scoring many sentences in steps, with a row for each word."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from gardenpath.errors import GardenpathError
from gardenpath.models.families import get_family
from gardenpath.models.options import WordBoundary
from gardenpath.models.protocol import TOKEN, Scorer, Tokens, start_scoring
from gardenpath.models.tokens.restarts import warn_once_of_restarts
from gardenpath.models.tokens.ties import equalise_shared_prefixes
from gardenpath.models.tokens.words import CORRECTED, ENTROPY, MEASURES, OOV, PLAIN, Values, Words, join_spans
from gardenpath.pending import Pending
from gardenpath.progress import ProgressBar
from gardenpath.ragged import Ragged
from gardenpath.text import Sentence

_WORDS_PER_STEP = 20_000  # This bounds the memory in use, and the work that a kill can lose.


class _ScoredWords(NamedTuple):
    """`values` has a row for each sentence, whose own rows are words, with a column for each of `MEASURES`."""

    words: pd.api.extensions.ExtensionArray
    values: Ragged


def is_incremental(model: Scorer) -> bool:
    """Return whether a word's score depends on earlier words alone, and so is a surprisal."""
    return model.info.get("method") in (None, "left-only")


def require_incremental(model: Scorer) -> None:
    """Stop unless the model's scores are surprisals."""
    if not is_incremental(model):
        raise GardenpathError(
            f"The method '{model.info['method']}' looks at later words, so it gives no word surprisal. Use left-only."
        )


def compute_word_bits(
    model: Scorer, sentences: Sequence[Sentence], boundary: WordBoundary
) -> tuple[list[Values], list[Values]]:
    """Return the scores of each sentence's words, and their out-of-vocabulary flags."""
    scored = _score_sentences(model, sentences).values
    bits = scored.values[:, choose_surprisal_column(model, boundary)]
    return list(Ragged(bits, scored.bounds)), list(Ragged(scored.values[:, OOV], scored.bounds))


def compute_word_measures(model: Scorer, sentences: Sequence[Sentence], boundary: WordBoundary) -> dict[str, Values]:
    """Return the surprisal, the entropy and the out-of-vocabulary flag of every word, through all the sentences."""
    values = _score_sentences(model, sentences).values.values
    return {
        "surprisal_bits": values[:, choose_surprisal_column(model, boundary)],
        "entropy_bits": values[:, ENTROPY],
        "oov": values[:, OOV],
    }


def tabulate_surprisals(model: Scorer, sentences: Sequence[Sentence], boundary: WordBoundary = "plain") -> pd.DataFrame:
    """Return a row for each word, with its surprisal. `sentence_id` is the sentence's place in `sentences`, from 1."""
    require_incremental(model)
    words, scored = _score_sentences(model, sentences)
    spans = join_spans([sentence.spans for sentence in sentences]).values
    sentence_of_row = scored.find_rows()
    table = pd.DataFrame(
        {
            "sentence_id": sentence_of_row + 1,
            "word_index": scored.find_columns() + 1,
            "word": words,
            "surprisal_bits": scored.values[:, choose_surprisal_column(model, boundary)],
            **dict(zip(MEASURES, scored.values.T, strict=True)),
            "sentence": pd.Categorical([sentence.text for sentence in sentences]).take(sentence_of_row),
            "start": spans[:, 0],
            "end": spans[:, 1],
        }
    )
    return table.astype({"oov": bool})


def merge_word_tables(shards: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Join the word tables of the jobs that each scored a part of one model's sentences."""
    table = pd.concat(shards, ignore_index=True)
    table = table.sort_values("sentence_id", kind="stable", ignore_index=True).astype({"sentence": "category"})
    bounds = np.append(np.flatnonzero(table["word_index"] == 1), len(table))
    codes = Ragged(table["word"].factorize(sort=True)[0], bounds)
    places = codes.find_places(codes.sort_rows())
    columns = list(table.filter(like="_bits"))
    sorted_values = table[columns].to_numpy()[places.values]
    equalise_shared_prefixes(Ragged(codes.values[places.values], places.bounds), sorted_values)
    table[columns] = sorted_values[np.argsort(places.values)]
    return table


def choose_surprisal_column(model: Scorer, boundary: WordBoundary) -> int:
    """Return the place among `MEASURES` of the surprisal with this boundary, or of the plain one if there is none."""
    return CORRECTED if boundary == "corrected" and model.info.get("corrects") else PLAIN


def _score_sentences(model: Scorer, sentences: Sequence[Sentence]) -> _ScoredWords:
    """Score each distinct sentence once, in an order in which those that begin alike are scored together."""
    numbers: dict[Sentence, int] = {}
    number_of_sentence = np.array([numbers.setdefault(sentence, len(numbers)) for sentence in sentences], dtype=np.intp)
    distinct = list(numbers)
    warn_once_of_restarts(model, distinct)
    words = pd.array([each.text[start:end] for each in distinct for start, end in each.spans], dtype="str")
    codes = Ragged.from_lengths(pd.factorize(words, sort=True)[0], [len(each.spans) for each in distinct])
    order = codes.sort_rows()
    sorted_codes = codes.select(order)

    steps = _split_into_steps([distinct[number] for number in order.tolist()], sorted_codes)
    values = np.concatenate([np.empty((0, len(MEASURES))), *_score_steps(model, steps)])
    if is_incremental(model) and get_family(model.info["family"]).equalises_prefixes:
        equalise_shared_prefixes(sorted_codes, values[:, :OOV])
    return _ScoredWords(
        words.take(codes.find_places(number_of_sentence).values),
        Ragged(values, sorted_codes.bounds).select(np.argsort(order)[number_of_sentence]),
    )


def _split_into_steps(sentences: list[Sentence], words: Ragged) -> list[list[Sentence]]:
    firsts = np.flatnonzero(np.diff(words.starts // _WORDS_PER_STEP, prepend=-1))
    return [sentences[first:stop] for first, stop in pairwise([*firsts, len(sentences)])]


def _score_steps(model: Scorer, steps: list[list[Sentence]]) -> Iterator[Values]:
    """Yield the values of each step's words. While a GPU works on one step, the next is prepared and started."""
    started: deque[tuple[list[Sentence], Pending[Sequence[Tokens]]]] = deque()
    with ProgressBar(sum(map(len, steps)), desc="Scoring", unit="sentence", delay=3, mininterval=2) as progress_bar:
        for step in steps:
            progress_bar.start_step(len(step))
            started.append((step, start_scoring(model, step)))
            progress_bar.update(len(step))
            while started and (len(started) > 1 or started[0][1].is_done or step is steps[-1]):
                sentences, tokens = started.popleft()
                yield Words(sentences).sum_tokens(Ragged.from_arrays(tokens.wait(), TOKEN))
