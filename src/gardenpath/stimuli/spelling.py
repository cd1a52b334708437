"""Simplified spellings, by which a word or a sentence is recognised however it was typed."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gardenpath.text import STRAIGHT_QUOTES


class WordParts(NamedTuple):
    opening: str
    core: str
    closing: str


def is_word_character(character: str) -> bool:
    """Return whether this is a letter, a digit, an accent or a vowel sign. `str.isalnum` misses the last two."""
    return unicodedata.category(character)[0] in "LMN"


def split_off_punctuation(word: str, kept: str = "") -> WordParts:
    """Return the punctuation before the word, the word itself, and the punctuation after it.

    The characters in `kept` count as letters. A word that is nothing but punctuation stays whole.
    """
    inside = [place for place, character in enumerate(word) if is_word_character(character) or character in kept]
    if not inside:
        return WordParts("", word, "")
    return WordParts(word[: inside[0]], word[inside[0] : inside[-1] + 1], word[inside[-1] + 1 :])


def fold_text(text: str) -> str:
    """Return the text in lower case and with straight quotes. Every character keeps its position."""
    lower = text.lower()
    if len(lower) != len(text):  # A few capitals, such as the Turkish İ, become two characters.
        lower = "".join(character.lower()[0] for character in text)
    return lower.translate(STRAIGHT_QUOTES)


@lru_cache(maxsize=65_536)
def fold_without_punctuation(word: str) -> str:
    """Return the folded word without the punctuation around it, which analysis scripts often strip.

    A word that is nothing but punctuation is kept.
    """
    folded = fold_text(word)
    return folded if folded.isalnum() else split_off_punctuation(folded, kept="_").core


@lru_cache(maxsize=65_536)
def keep_letters(text: str) -> str:
    """Return the folded text without any spaces and punctuation, which data files often lose or garble."""
    return "".join(filter(is_word_character, fold_text(text)))


def split_at_punctuation(text: str) -> list[str]:
    """Return the folded text's runs of letters and digits."""
    return ["".join(run) for is_word, run in groupby(fold_text(text), is_word_character) if is_word]


def find_phrase(phrase: str, words: Sequence[str]) -> list[int]:
    """Return each index, from 0, at which the phrase starts among the words. Case and punctuation do not count."""
    wanted = [fold_without_punctuation(word) for word in phrase.split()]
    if not wanted:
        return []
    folded = [fold_without_punctuation(word) for word in words]
    return [
        start
        for start, word in enumerate(folded)
        if word == wanted[0] and folded[start : start + len(wanted)] == wanted
    ]


@lru_cache(maxsize=4096)
def fold_without_spaces(text: str) -> tuple[str, NDArray[np.intp]]:
    """Return the folded text without its spaces, and the position that each remaining character had in the text."""
    return fold_text(text).replace(" ", ""), np.flatnonzero([character != " " for character in text])
