"""A text with a blank, and what a model that fills blanks provides."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from gardenpath.models.tokens.words import Values
from gardenpath.text import Sentence

ANY_WORD = "Word"  # This holds the blank's place while a text is cut into tokens. It may open a sentence.


class Blank(NamedTuple):
    """The text on each side of a blank, with single spaces. It includes the spaces next to the blank."""

    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.before}___{self.after}"

    @property
    def has_later_words(self) -> bool:
        """Whether more than punctuation follows the blank."""
        return any(character.isalnum() for character in self.after)

    def fill(self, candidate: str) -> Sentence:
        """Return the text with the candidate in the blank. The candidate's words are the ones that are `wanted`."""
        start, end = len(self.before), len(self.before) + len(candidate)
        sentence = Sentence.from_text(self.before + candidate + self.after, breaks=[start, end])
        inside = [index for index, (word_start, _) in enumerate(sentence.spans) if start <= word_start < end]
        return replace(sentence, wanted=(inside[0], inside[-1] + 1))


class Filler(Protocol):
    """A model that fills blanks. All its scores are in bits, so the best word has the lowest."""

    @property
    def is_masked(self) -> bool:
        """Whether `score_vocabulary` takes in the text after the blank."""

    @property
    def vocabulary(self) -> Sequence[str]:
        """The words that are a single token after a space. It is empty if they cannot be listed or scored at once."""

    def score_vocabulary(self, blanks: Sequence[Blank]) -> Values:
        """Return the score of every word, as (blanks, vocabulary). A word and a space must precede each blank."""

    def score_candidates(self, blanks: Sequence[Blank], candidates: Sequence[str]) -> Values:
        """Return the score of `candidates[i]` in `blanks[i]`. It is missing if the model cannot put that word there."""


def is_word(token: str) -> bool:
    """Return whether a token has only letters, their accents and digits."""
    return bool(token) and all(unicodedata.category(character)[0] in "LMN" for character in token)
