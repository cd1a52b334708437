"""The surprisals of many candidate words after the same beginning of a sentence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.models.cache import CachedModel
from gardenpath.models.options import WordBoundary
from gardenpath.models.protocol import TOKEN, Scorer
from gardenpath.models.surprisal import choose_surprisal_column, require_incremental
from gardenpath.models.tokens.words import OOV, Values, Words
from gardenpath.ragged import Ragged
from gardenpath.text import Sentence

if TYPE_CHECKING:
    from gardenpath.models.choosing.first_tokens import FirstTokens

_WORDS_PER_STEP = 5000  # This bounds the memory in use.


class Chooser:
    """Asks any causal model about candidates for the next word.

    A prefix is the words so far, with spaces between them, and may be empty. The model sees them with `joiner` between
    them, which is empty for a script without spaces. `candidates[i]` holds the words to try after `prefixes[i]`, and
    the result has an array for each prefix, with a value for each of its candidates.
    """

    def __init__(self, model: Scorer, boundary: WordBoundary = "plain", joiner: str = " ") -> None:
        require_incremental(model)
        if model.info["family"] == "table":
            raise GardenpathError("A table of surprisals cannot score words that it does not hold. Name a model.")
        self.model = model
        self.boundary = boundary
        self.joiner = joiner

    def next_word_bits(self, prefixes: Sequence[str], candidates: Sequence[Sequence[str]]) -> list[Values]:
        """Return each candidate's surprisal. It is missing for a word outside the model's vocabulary.

        A network computes each prefix once, however many candidates follow it.
        """
        sentences = [
            self._continue_prefix(prefix, word)
            for prefix, words in zip(prefixes, candidates, strict=True)
            for word in words
        ]
        steps = [sentences[first : first + _WORDS_PER_STEP] for first in range(0, len(sentences), _WORDS_PER_STEP)]
        bits = np.concatenate([np.empty(0), *map(self._score_last_words, steps)])
        return list(Ragged.from_lengths(bits, [len(words) for words in candidates]))

    @property
    def has_quick_bound(self) -> bool:
        """Whether `lower_bound_bits` takes hardly longer for a thousand candidates than for one."""
        return self._first_tokens is not None

    def lower_bound_bits(self, prefixes: Sequence[str], candidates: Sequence[Sequence[str]]) -> list[Values]:
        """Return a value that each candidate's surprisal reaches at least.

        For a model with subwords, this is the surprisal of the word's first token, since further tokens only add to
        it. One pass over the prefixes then serves all candidates. For other models it is the surprisal itself.
        """
        bounds: list[Values | None] = [None] * len(prefixes)
        if self._first_tokens is not None:
            bounds = self._first_tokens.compute_bits(prefixes, candidates)
        unbounded = [words if bound is None else [] for words, bound in zip(candidates, bounds, strict=True)]
        exact = self.next_word_bits(prefixes, unbounded)
        return [bits if bound is None else bound for bound, bits in zip(bounds, exact, strict=True)]

    @cached_property
    def _first_tokens(self) -> "FirstTokens | None":
        # The corrected boundary takes bits off a word, and without spaces a word's first token depends on the prefix.
        if self.model.info["family"] != "transformer" or self.boundary != "plain" or self.joiner != " ":
            return None
        from gardenpath.models.choosing.first_tokens import find_first_tokens  # It imports PyTorch.

        return find_first_tokens(self.model.model if isinstance(self.model, CachedModel) else self.model)

    def _score_last_words(self, sentences: Sequence[Sentence]) -> Values:
        words = Words(sentences)
        values = words.sum_tokens(Ragged.from_arrays(self.model.score(sentences), TOKEN))[words.spans.stops - 1]
        column = choose_surprisal_column(self.model, self.boundary)
        return np.where(values[:, OOV] > 0, np.nan, values[:, column])

    def _continue_prefix(self, prefix: str, word: str) -> Sentence:
        if not word.strip():
            raise GardenpathError("A candidate for the next word is empty. Leave it out.")
        earlier_words = prefix.split()
        sentence = Sentence.from_words([*earlier_words, word], self.joiner)
        return replace(sentence, wanted=(len(earlier_words), len(earlier_words) + 1))
