"""A sentence and the spans of its words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from gardenpath.errors import GardenpathError, excerpt

MAX_SENTENCE_CHARACTERS = 100_000
STRAIGHT_QUOTES = str.maketrans("‘’‚‛ʼ´`“”„‟«»", "'''''''\"\"\"\"\"\"")

Span = tuple[int, int]


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def check_length(text: str, place: str) -> None:
    if len(text) > MAX_SENTENCE_CHARACTERS:
        raise GardenpathError(
            f"{place}: {excerpt(text, 30)} has {len(text):,} characters; the limit for one sentence or "
            f"text is {MAX_SENTENCE_CHARACTERS:,}. Split it into shorter ones."
        )


@dataclass(frozen=True, slots=True)
class Sentence:
    """The exact string that a model scores, and where its words lie in it.

    `wanted` is the half-open range of words whose scores are needed; None stands for all.
    """

    text: str
    spans: tuple[Span, ...]
    wanted: Span | None = None

    @classmethod
    def from_text(cls, text: str, breaks: Iterable[int] = ()) -> "Sentence":
        """Split at white space, and also at the offsets `breaks` of the single-spaced text."""
        text = single_spaced(text)
        spans = [match.span() for match in re.finditer(r"\S+", text)]
        if cuts := sorted(set(breaks)):
            spans = [
                piece
                for start, end in spans
                for piece in pairwise([start, *(cut for cut in cuts if start < cut < end), end])
            ]
        return cls(text, tuple(spans))

    @classmethod
    def from_words(cls, words: Sequence[str], joiner: str = " ") -> "Sentence":
        """Keep the caller's words, whatever they hold."""
        spans, start = [], 0
        for word in words:
            spans.append((start, start + len(word)))
            start += len(word) + len(joiner)
        return cls(joiner.join(words), tuple(spans))

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @property
    def wanted_words(self) -> Span:
        return self.wanted or (0, len(self.spans))
