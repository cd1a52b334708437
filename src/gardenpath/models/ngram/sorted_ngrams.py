"""An n-gram model as sorted arrays, which give KenLM's scores for a whole batch of sentences at once.

    log p(w | h) = the n-gram hw's own log probability, if the model has that n-gram
                 = log p(w | h without its first word) + the backoff weight of h, otherwise

The backoff weight of an n-gram that the model lacks is 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gardenpath.corpora.word_tokens import UNKNOWN

ABSENT = -1  # the row of an n-gram that the model lacks

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class SortedNgrams:
    """Each array has a row for each n-gram, in the order of the `keys`. Row i is the unigram of `words[i]`."""

    order: int
    words: list[str]
    keys: Integers
    log10_probabilities: NDArray[np.float32]
    log10_backoffs: NDArray[np.float32]

    @cached_property
    def _id_of_word(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def query(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """Return the log10 probability of each word of each sentence, given the words before it, in one array."""
        id_of_word, unknown_id = self._id_of_word, self._id_of_word[UNKNOWN]
        ids = np.array([id_of_word.get(word, unknown_id) for words in sentences for word in words], dtype=np.int64)
        opens_sentence = np.array([place == 0 for words in sentences for place in range(len(words))], dtype=bool)
        rows = ids  # of the n-gram that ends at each word, for n = 1, 2 and so on
        scores = self.log10_probabilities[rows]
        for _ in range(2, self.order + 1):
            contexts = np.where(opens_sentence, ABSENT, np.roll(rows, 1))
            rows = find_rows(self.keys, contexts, ids, len(self.words))
            # The weights are added in float32 and from the shortest context up, so the rounding is KenLM's too.
            backed_off = np.where(contexts == ABSENT, scores, scores + self.log10_backoffs[contexts])
            scores = np.where(rows == ABSENT, backed_off, self.log10_probabilities[rows])
        return scores


def compute_keys(contexts: Integers, last_words: Integers, n_words: int) -> Integers:
    """Return the key of each n-gram, given the row of all but its last word. A unigram's key is its word's id.

    Longer n-grams have contexts in later rows, so their keys are greater than those of all shorter ones.
    """
    return (contexts + 1) * n_words + last_words


def find_rows(keys: Integers, contexts: Integers, last_words: Integers, n_words: int) -> Integers:
    """Return the row of each n-gram, or ABSENT. An n-gram whose context is absent is absent too."""
    wanted = compute_keys(contexts, last_words, n_words)
    ascending = np.argsort(wanted)  # In this order, the search is several times as fast.
    rows = np.empty_like(wanted)
    rows[ascending] = np.searchsorted(keys, wanted[ascending]).clip(max=len(keys) - 1)
    return np.where((contexts != ABSENT) & (keys[rows] == wanted), rows, ABSENT)
