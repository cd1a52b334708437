"""The items of fill-in tests, as every format's reader returns them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.models.filling.blanks import Blank
from gardenpath.stats.accuracy import ALL
from gardenpath.text import normalise_spaces

MAX_CHARACTERS = 5000
MAX_CANDIDATES = 1000
BLANK_MARK = re.compile(r"_{2,}|\[mask\]|<mask>", re.IGNORECASE)


class Candidate(NamedTuple):
    """A word in a blank. The candidates of an item mostly share one blank, but may each have their own."""

    blank: Blank
    word: str
    is_answer: bool


@dataclass(frozen=True)
class Item:
    """An item whose candidates are all answers is open: the whole vocabulary competes with them."""

    name: str
    candidates: Sequence[Candidate]
    group: str = ALL

    @property
    def is_open(self) -> bool:
        return all(candidate.is_answer for candidate in self.candidates)


class FillInTest(NamedTuple):
    name: str
    origin: str  # lama, numersense, ettinger or own
    items: Sequence[Item]


def create_item(name: str, blank: Blank, answers: Sequence[str], listed: Sequence[str] = (), group: str = ALL) -> Item:
    """Return an item with one blank. `listed` are its candidates, among which the answers may be."""
    words = dict.fromkeys([*answers, *listed])
    return Item(name, [Candidate(blank, word, word in answers) for word in words], group)


def find_blank(text: str, place: str) -> Blank:
    """Split a text at its one blank. `place` says where the user can find it."""
    if len(text) > MAX_CHARACTERS:
        raise GardenpathError(
            f"{place}: the text has more than the limit of {MAX_CHARACTERS:,} characters. Shorten it."
        )
    parts = BLANK_MARK.split(normalise_spaces(text))
    if len(parts) != 2:
        raise GardenpathError(
            f"{place}: {quote_excerpt(text)} has {len(parts) - 1} blanks. Mark exactly one, with ___ or [MASK]."
        )
    before, after = parts
    # A letter without case may touch the blank, since scripts such as Chinese have no spaces.
    if any(character.isdigit() or character.islower() or character.isupper() for character in before[-1:] + after[:1]):
        raise GardenpathError(
            f"{place}: the blank of {quote_excerpt(text)} is part of a word. Let it stand for a whole word."
        )
    return Blank(before, after)
