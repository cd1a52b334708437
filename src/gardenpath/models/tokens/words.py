"""Placing tokens in words, and adding them up."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from gardenpath.errors import log
from gardenpath.ragged import Indexes, Ragged
from gardenpath.text import Sentence

MEASURES = ("plain_bits", "corrected_bits", "entropy_bits", "oov")
PLAIN, CORRECTED, ENTROPY, OOV = range(len(MEASURES))
_SENTENCE_STRIDE = 2**32  # No token's position reaches this.

Values = NDArray[np.float64]


def join_spans(spans_by_sentence: Sequence[Sequence[tuple[int, int]]]) -> Ragged:
    """Return a row for each sentence, whose values are (spans, 2)."""
    numbers = np.fromiter(chain.from_iterable(chain.from_iterable(spans_by_sentence)), np.intp)
    return Ragged.from_lengths(numbers.reshape(-1, 2), list(map(len, spans_by_sentence)))


class Words:
    """The words of some sentences. They are numbered through all the sentences.

    A space belongs to the word on its right, and anything after a sentence's last word belongs to that word.
    """

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.spans = join_spans([sentence.spans for sentence in sentences])
        wanted = np.array([sentence.wanted_words for sentence in sentences], dtype=np.intp).reshape(-1, 2)
        self.first_wanted, self.wanted_stop = np.minimum(wanted.T + self.spans.starts, self.spans.stops)
        # The sentences are laid along one axis, far apart, so that one search serves them all.
        self.starts, self.ends = self.spans.values.T + self.spans.find_rows() * _SENTENCE_STRIDE

    def find_sentences_with_joints(self) -> Indexes:
        """Return the sentences in which two words meet without a space."""
        return np.unique(self.spans.find_rows()[1:][self.starts[1:] == self.ends[:-1]])

    def find_wanted_tokens(self, tokens: Ragged) -> tuple[Indexes, Indexes]:
        """Return, for each sentence, the first token whose score is needed and the first after those, from 0."""
        word_of_token = self._find_first_words(tokens)
        first, stop = word_of_token.searchsorted([self.first_wanted, self.wanted_stop]) - tokens.starts
        return first, stop

    def find_own_tokens(self, tokens: Ragged) -> tuple[Indexes, Indexes]:
        """Return each word's first token and the first after its last. A word that shares a token has none."""
        word_of_token, words = self._find_first_words(tokens), np.arange(len(self.starts))
        first, stop = word_of_token.searchsorted([words, words + 1])
        sharing = self._find_words_that_share_tokens(tokens, word_of_token)
        stop[sharing] = first[sharing]
        return first, stop

    def sum_tokens(self, tokens: Ragged) -> Values:
        """Return a row for each word, with a column for each of `MEASURES`."""
        assert len(tokens) == len(self.spans)
        count, word_of_token = len(self.starts), self._find_first_words(tokens)
        values = np.full((count, len(MEASURES)), np.nan)
        values[:, PLAIN] = np.bincount(word_of_token, tokens.values["bits"], count)
        values[:, CORRECTED] = np.bincount(word_of_token, tokens.values["corrected_bits"], count)
        # A word's entropy is that of its first token, which is assigned last in reverse order.
        values[word_of_token[::-1], ENTROPY] = tokens.values["entropy_bits"][::-1]
        values[:, OOV] = np.bincount(word_of_token, tokens.values["unknown"], count) > 0

        is_scored = np.zeros(count, dtype=bool)
        is_scored[Ragged.from_ranges(self.first_wanted, self.wanted_stop).values] = True
        is_scored &= np.bincount(word_of_token, minlength=count) > 0
        is_scored[self._find_words_that_share_tokens(tokens, word_of_token)] = False
        values[~is_scored, :OOV] = np.nan
        return values

    def _find_first_words(self, tokens: Ragged) -> Indexes:
        """Return the word in which each token starts."""
        sentence_of_token = tokens.find_rows()
        words = self.ends.searchsorted(tokens.values["start"] + sentence_of_token * _SENTENCE_STRIDE, side="right")
        return np.asarray(np.minimum(words, self.spans.stops[sentence_of_token] - 1))

    def _find_words_that_share_tokens(self, tokens: Ragged, first_words: Indexes) -> Indexes:
        word_stops = self.starts.searchsorted(tokens.values["end"] + tokens.find_rows() * _SENTENCE_STRIDE)
        spans_two = word_stops > first_words + 1
        if np.isfinite(tokens.values["bits"][spans_two]).any():
            log.warning("Some tokens span two words, and the surprisal of those words is missing.")
        return Ragged.from_ranges(first_words[spans_two], word_stops[spans_two]).values
