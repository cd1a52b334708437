"""A causal model reads from left to right, so the text after a blank does not bear on its prediction there.

That text can still choose among a few candidates, by Bayes' rule:

    p(word | before, after) is proportional to p(word | before) * p(after | before, word)

This takes a pass for each candidate. A whole vocabulary is therefore ranked by p(word | before) alone.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from gardenpath.models.filling.blanks import ANY_WORD, Blank
from gardenpath.models.filling.next_words import NextWords, find_next_words
from gardenpath.models.protocol import Scorer
from gardenpath.models.surprisal import compute_word_bits
from gardenpath.models.tokens.restarts import warn_once_of_restarts
from gardenpath.models.tokens.words import Values
from gardenpath.text import Sentence


class CausalFiller:
    is_masked = False

    def __init__(self, model: Scorer) -> None:
        self.model = model

    @cached_property
    def _next_words(self) -> NextWords | None:
        return find_next_words(self.model)

    @property
    def vocabulary(self) -> Sequence[str]:
        return self._next_words.vocabulary if self._next_words else []

    def score_vocabulary(self, blanks: Sequence[Blank]) -> Values:
        assert self._next_words is not None
        warn_once_of_restarts(self.model, (Sentence.from_text(blank.before + ANY_WORD) for blank in blanks))
        return self._next_words.compute_bits([blank.before for blank in blanks])

    def score_candidates(self, blanks: Sequence[Blank], candidates: Sequence[str]) -> Values:
        """A candidate's score is its surprisal, plus that of all the text after it unless this is only punctuation."""
        filled = [blank.fill(candidate) for blank, candidate in zip(blanks, candidates, strict=True)]
        scored = [
            replace(sentence, wanted=(sentence.wanted_words[0], len(sentence.spans)))
            if blank.has_later_words
            else sentence
            for blank, sentence in zip(blanks, filled, strict=True)
        ]
        bits, unknown = compute_word_bits(self.model, scored, "plain")
        totals = np.full(len(candidates), np.nan)
        for row, (sentence, whole) in enumerate(zip(filled, scored, strict=True)):
            if not unknown[row][slice(*sentence.wanted_words)].any():  # or it would get the score of <unk>
                totals[row] = bits[row][slice(*whole.wanted_words)].sum()
        return totals
