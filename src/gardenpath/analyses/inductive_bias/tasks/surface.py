"""The surface features of the MSGS-style tasks.

Each function says how to write one sentence twice: with the surface label 0, and with the label 1. The two versions
differ in nothing but the feature. Where the feature stands, or the order of the clauses, differs between the splits.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations

LONGEST_SHORT_SENTENCE = 22  # words
_WORDS_PER_VERB_PHRASE = 4


@dataclass(frozen=True)
class Outline:
    """What a surface feature needs to know of a sentence, before it is made any longer."""

    is_test: bool
    n_words: int
    determiners: list[str]  # None of them is `the` or `a`.


@dataclass(frozen=True)
class Style:
    """How one sentence is written."""

    new_determiners: dict[int, str] = field(default_factory=dict)  # by their position among the determiners, from 0
    n_further_verb_phrases: int = 0
    subordinate_first: bool = False
    title_case: bool = False


def _vary_absolute_position(outline: Outline, rng: random.Random) -> tuple[Style, Style]:
    """The label is 1 if the first word is `the`. In the other version, it changes places with a later determiner."""
    later = _choose_later_determiner(outline, rng)
    return Style({later: "the"}), Style({0: "the", later: outline.determiners[0]})


def _vary_length(outline: Outline, rng: random.Random) -> tuple[Style, Style]:
    """The label is 1 if the sentence is long. A short one has a further verb phrase too, so that `and` is no cue."""
    most_in_short = (LONGEST_SHORT_SENTENCE - outline.n_words) // _WORDS_PER_VERB_PHRASE
    in_short, in_long = rng.randint(1, most_in_short), most_in_short + rng.randint(1, 2)
    return (
        Style(n_further_verb_phrases=in_short, subordinate_first=outline.is_test),
        Style(n_further_verb_phrases=in_long, subordinate_first=outline.is_test),
    )


def _vary_lexical_content(outline: Outline, rng: random.Random) -> tuple[Style, Style]:
    """The label is 1 if the sentence has the word `the`."""
    return Style(), Style({_choose_later_determiner(outline, rng): "the"})


def _vary_relative_position(outline: Outline, rng: random.Random) -> tuple[Style, Style]:
    """The label is 1 if `the` precedes `a`. They begin neighbouring noun phrases in training, and not in the test."""
    places = combinations(range(1, len(outline.determiners)), 2)
    first, second = rng.choice([(first, second) for first, second in places if (second - first > 1) == outline.is_test])
    return Style({first: "a", second: "the"}), Style({first: "the", second: "a"})


def _vary_orthography(outline: Outline, rng: random.Random) -> tuple[Style, Style]:
    """The label is 1 if every word has a capital."""
    return Style(subordinate_first=outline.is_test), Style(subordinate_first=outline.is_test, title_case=True)


def _vary_nothing(outline: Outline, rng: random.Random) -> tuple[Style, Style]:
    return Style(), Style()


def _choose_later_determiner(outline: Outline, rng: random.Random) -> int:
    """Return the position of the last determiner in the test, and of any but the first and the last in training."""
    last = len(outline.determiners) - 1
    return last if outline.is_test else rng.randrange(1, last)


STYLES_OF_FEATURE: dict[str | None, Callable[[Outline, random.Random], tuple[Style, Style]]] = {
    "absolute_position": _vary_absolute_position,
    "length": _vary_length,
    "lexical_content": _vary_lexical_content,
    "relative_position": _vary_relative_position,
    "orthography": _vary_orthography,
    None: _vary_nothing,
}
