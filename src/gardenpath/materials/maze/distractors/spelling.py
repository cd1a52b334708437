"""A word's letters, apart from its capitals and its punctuation."""

import unicodedata
from itertools import groupby

from gardenpath.stimuli.spelling import split_off_punctuation

# These are Latin, Cyrillic and Greek vowels without their accents. Other scripts are not divided in this way.
_VOWELS = frozenset("aeiouyæøœı" + "аеиоуыэюяіє" + "αεηιουω")
_SCRIPTS_WITH_VOWELS = ("LATIN", "CYRILLIC", "GREEK")


def get_core(word: str) -> str:
    return split_off_punctuation(word).core


def copy_capitals(distractor: str, word: str) -> str:
    core = get_core(word)
    if core.isupper() and sum(character.isalpha() for character in core) > 1:
        return distractor.upper()
    return distractor[:1].title() + distractor[1:] if core[:1].isupper() else distractor


def copy_form(distractor: str, word: str) -> str:
    """Return the distractor with the word's capitals and with the punctuation at its edges."""
    parts = split_off_punctuation(word)
    return parts.opening + copy_capitals(distractor, word) + parts.closing


def has_only_letters(word: str) -> bool:
    """The vowel signs of Indian scripts count as letters here, though not for `str.isalpha`."""
    return word.isalpha() or (bool(word) and all(unicodedata.category(character)[0] in "LM" for character in word))


def name_script(word: str) -> str:
    """Return a name such as LATIN or HANGUL, going by the word's first letter."""
    return unicodedata.name(word[0], "").partition(" ")[0]


def is_vowel(letter: str) -> bool:
    return unicodedata.normalize("NFD", letter.lower())[0] in _VOWELS and letter != "й"


def lacks_vowel(word: str) -> bool:
    return name_script(word) in _SCRIPTS_WITH_VOWELS and not any(map(is_vowel, word))


def split_into_clusters(word: str) -> list[str]:
    """Return the word's runs of consonants and of vowels, as in `str`, `ea`, `m`. Other scripts give single letters."""
    if name_script(word) not in _SCRIPTS_WITH_VOWELS:
        return list(word)
    return ["".join(letters) for _, letters in groupby(word, is_vowel)]
