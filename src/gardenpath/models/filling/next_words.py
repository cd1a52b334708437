"""The surprisal of every word of a causal model's vocabulary, after the same beginning."""

import math
from collections.abc import Sequence
from typing import Any, Protocol

import kenlm
import numpy as np

from gardenpath.corpora.vocabulary import Vocabulary
from gardenpath.corpora.word_tokens import START
from gardenpath.models.filling.blanks import ANY_WORD, is_word
from gardenpath.models.ngram.placeholders import PlaceholdersAsMissing
from gardenpath.models.ngram.scorer import NgramModel, open_kenlm
from gardenpath.models.protocol import Scorer
from gardenpath.models.tokens.words import Values
from gardenpath.text import Sentence


class NextWords(Protocol):
    vocabulary: list[str]

    def compute_bits(self, prefixes: Sequence[str]) -> Values:
        """Return the surprisals as (prefixes, vocabulary). Each prefix has words, and ends with a space."""


class NgramNextWords:
    def __init__(self, model: NgramModel) -> None:
        self.model = model
        self.kenlm = open_kenlm(model.path)  # Its states let one context serve every word.
        self.vocabulary = list_words(model.vocabulary)

    def compute_bits(self, prefixes: Sequence[str]) -> Values:
        score, ignored_state = self.kenlm.BaseScore, kenlm.State()
        states = map(self._read_prefix, prefixes)
        log10_probabilities = [[score(state, word, ignored_state) for word in self.vocabulary] for state in states]
        return np.array(log10_probabilities, dtype=np.float64) * -math.log2(10)

    def _read_prefix(self, prefix: str) -> Any:
        """Return KenLM's state after the words of the prefix's last sentence."""
        *earlier_sentences, words = self.model.vocabulary.encode(Sentence.from_text(prefix + ANY_WORD)).sentences
        start_token = START if earlier_sentences else self.model.start_token
        context, state = words[:-1], kenlm.State()
        if start_token == START:
            self.kenlm.BeginSentenceWrite(state)
        else:
            self.kenlm.NullContextWrite(state)
            context = [start_token, *context] if start_token else context
        for word in context:
            previous_state, state = state, kenlm.State()
            self.kenlm.BaseScore(previous_state, word, state)
        return state


def list_words(vocabulary: Vocabulary) -> list[str]:
    """Return a word-level vocabulary without its punctuation and markers."""
    return [word for word in vocabulary.words if is_word(word) and word != vocabulary.unknown_word]


def find_next_words(model: Scorer) -> NextWords | None:
    """Return None for a model that cannot score its whole vocabulary at once, such as one on a server."""
    if isinstance(model, PlaceholdersAsMissing) and isinstance(model.model, NgramModel):
        return NgramNextWords(model.model)
    from gardenpath.models.filling.networks import find_next_words_of_network  # It imports PyTorch.

    return find_next_words_of_network(model)
