"""A sentence and the spans of its words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from gardenpath.errors import GardenpathError, quote_excerpt

if TYPE_CHECKING:
    import pandas as pd

MAX_SENTENCE_CHARACTERS = 100_000
# This table for `str.translate` replaces each kind of quote mark with the straight one of a typewriter.
STRAIGHT_QUOTES = str.maketrans(dict.fromkeys("‘’‚‛ʼ´`", "'") | dict.fromkeys("“”„‟«»", '"'))
MISSING_WORD = "[…]"  # This stands in a text for a word that the data do not give.
TITLES = "Mr Mrs Ms Dr Prof St Jr Sr Mt Gen Col Lt Sgt Capt Rev Gov Sen Inc Ltd Co vs etc ca cf approx"
_WORD = re.compile(r"\S+")
_ABBREVIATION = re.compile(rf"\W*(?:(?:[^\W\d_]\.){{2,}}|[A-HJ-Z]\.|(?:{'|'.join(TITLES.split())})\.)")
_END_OF_SENTENCE = re.compile(r"[.?!…。？！؟।][\"'’”“»«)\]」』]*$")
# Thai and Lao, Tibetan, Burmese, Khmer, Japanese kana, and Chinese characters.
_UNSPACED_LETTER = re.compile(
    "[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
)

Span = tuple[int, int]  # A span gives a start and an end as a slice does: from 0, and without the end itself.


def normalise_spaces(text: str) -> str:
    """Return the text with one space between its words, and none around them."""
    return " ".join(text.split())


def is_written_without_spaces(text: str) -> bool:
    """Return whether most letters of the text belong to a script that puts no spaces between its words."""
    return not text.isascii() and len(_UNSPACED_LETTER.findall(text)) > sum(map(str.isalpha, text)) / 2


def check_length(text: str, place: str) -> None:
    """Stop if the text is too long to be scored as one. `place` says where the user can find it."""
    if len(text) > MAX_SENTENCE_CHARACTERS:
        raise GardenpathError(
            f"{place}: {quote_excerpt(text, 30)} has {len(text):,} characters; the limit for one sentence or "
            f"text is {MAX_SENTENCE_CHARACTERS:,}. Split it into shorter ones."
        )


def find_sentence_starts(words: Sequence[str]) -> list[int]:
    """Return the place, from 0, of each word that opens a sentence of the text.

    A sentence ends with a final mark, unless that mark belongs to an abbreviation or a lower-case word follows it.
    """
    has_capitals = any(word != word.lower() for word in words)
    starts = [0]
    for place, (word, next_word) in enumerate(pairwise(words), 1):
        if _END_OF_SENTENCE.search(word) and not _ABBREVIATION.fullmatch(word) and word != MISSING_WORD:
            goes_on = has_capitals and re.sub(r"^\W+", "", next_word)[:1].islower()
            if not goes_on:
                starts.append(place)
    return starts


def name_sentences(texts: "pd.Series", numbers: "pd.Series") -> "pd.Series":
    """Return names such as `12:3`, for the third sentence of the text 12. The name is missing if the number is."""
    return texts + ":" + numbers.astype("Int64").astype("str")


@dataclass(frozen=True, slots=True)
class Sentence:
    """The exact string that a model scores, and where its words lie in it.

    Attributes:
        text: The string.
        spans: The span of characters that each word takes up.
        wanted: The span of words whose scores are needed. None stands for all the words.
    """

    text: str
    spans: tuple[Span, ...]
    wanted: Span | None = None

    @classmethod
    def from_text(cls, text: str, breaks: Iterable[int] = ()) -> "Sentence":
        """Split a text into words at white space, and also at the offsets `breaks` of the single-spaced text.

        With `breaks=[8]`, the words of "Ann left." are "Ann", "left" and ".".
        """
        text = normalise_spaces(text)
        spans = [match.span() for match in _WORD.finditer(text)]
        if offsets := sorted(set(breaks)):
            spans = _split_spans(spans, offsets)
        return cls(text, tuple(spans))

    @classmethod
    def from_words(cls, words: Sequence[str], joiner: str = " ") -> "Sentence":
        """Join words into a sentence. Each stays one word, even if it holds a space."""
        spans = []
        start = 0
        for word in words:
            spans.append((start, start + len(word)))
            start += len(word) + len(joiner)
        return cls(joiner.join(words), tuple(spans))

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @property
    def wanted_words(self) -> Span:
        """The span of words whose scores are needed, also where that is all of them."""
        return self.wanted or (0, len(self.spans))


def _split_spans(spans: list[Span], offsets: list[int]) -> list[Span]:
    """Cut each span at those of the sorted offsets that lie inside it."""
    pieces: list[Span] = []
    for start, end in spans:
        inside = [offset for offset in offsets if start < offset < end]
        pieces.extend(pairwise([start, *inside, end]))
    return pieces
