"""The words that may serve as distractors, and what is known about other strings of letters."""

import fnmatch
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib import resources
from pathlib import Path

import numpy as np
import wordfreq

from gardenpath.errors import GardenpathError, log
from gardenpath.io.files import read_text
from gardenpath.materials.maze.distractors.spelling import has_only_letters, lacks_vowel, name_script
from gardenpath.materials.maze.distractors.word_list import (
    LOWEST_ZIPF,
    MIN_LISTED_WORDS,
    convert_to_zipf,
    keep_highest_zipfs,
    read_word_list,
)
from gardenpath.materials.maze.settings import MazeSettings
from gardenpath.stimuli.frequency import MANY_UNKNOWN_SHARE
from gardenpath.text import STRAIGHT_QUOTES

MAX_EXCLUSION_BYTES = 2**20
_ENOUGH_TO_SHOW_SPELLING = 500
_COMMON_ZIPF = 5.5  # Such a word, like `may` or `us`, is not read as the name or abbreviation that is spelled alike.
_DICTIONARY_OF_LANGUAGE = {"fil": "tl", "sh": "hbs"}  # simplemma's codes, where they are not those of wordfreq
# Spreadsheets, R and pandas read these as values, and would write something else back into the sheet for review.
_READ_AS_VALUES = ("true", "false", "na", "nan", "null", "none", "inf", "wahr", "falsch", "vrai", "faux")
_OWN_LISTS = resources.files(__package__) / "words"


class Exclusions:
    """Words that are never shown. In an entry, `*` stands for any letters."""

    def __init__(self, entries: Iterable[str]) -> None:
        folded = {entry.casefold() for entry in entries}
        self._words = {entry for entry in folded if "*" not in entry}
        self._pattern = re.compile("|".join(map(fnmatch.translate, sorted(folded - self._words))) or "(?!)")

    def __contains__(self, word: str) -> bool:
        return word.casefold() in self._words or self._pattern.match(word.casefold()) is not None


@dataclass(frozen=True)
class Lexicon:
    """A language's words.

    Attributes:
        pool: The possible word distractors, each with its Zipf frequency, which is log10 of its count per billion.
        spelling_sample: The words whose spelling non-words imitate.
        listed: The Zipf frequency of each word of the user's list, in lower case.
        shares: The share of running text that each string makes up in wordfreq, also if it is a name or a slip.
        dictionary: The lemma of each form in simplemma's dictionary.
        exclusions: What is never shown.
    """

    pool: dict[str, float]
    spelling_sample: list[str]
    listed: Mapping[str, float]
    shares: Mapping[str, float]
    dictionary: Mapping[str, str]
    exclusions: Exclusions

    def look_up_zipf(self, word: str) -> float:
        """Return the word's Zipf frequency, or 0 if it is unknown."""
        folded = word.translate(STRAIGHT_QUOTES).casefold()
        return self.listed[folded] if folded in self.listed else convert_to_zipf(self.shares.get(folded, 0))

    def is_word(self, text: str) -> bool:
        return text.casefold() in self.listed or text in self.dictionary or text in self.pool


def has_frequencies(language: str) -> bool:
    return language in wordfreq.available_languages()


def load_lexicon(settings: MazeSettings, stimulus_words: Iterable[str]) -> Lexicon:
    language = settings.language
    if not has_frequencies(language) and settings.word_list is None:
        raise GardenpathError(
            f"The library wordfreq has no words of the language '{language}'. Give your own with --word-list, or "
            f"choose from: {', '.join(sorted(wordfreq.available_languages()))}."
        )
    shares = wordfreq.get_frequency_dict(language) if has_frequencies(language) else {}
    dictionary = _load_dictionary(language)
    entries = _read_own_list(f"excluded_{language}.txt")
    if not entries:
        log.warning(
            f"gardenpath has no list of offensive words in the language '{language}'. Look for them in the review "
            "sheet, and list them in a file for --exclude."
        )
    if settings.exclude:
        entries += _split_entries(read_text(Path(settings.exclude), MAX_EXCLUSION_BYTES))
    exclusions = Exclusions([*entries, *_READ_AS_VALUES])

    listed = read_word_list(Path(settings.word_list), shares) if settings.word_list else {}
    pool = {word: zipf for word, zipf in listed.items() if word not in exclusions}
    if sum(word == word.lower() for word in pool) < MIN_LISTED_WORDS:  # The capitals are only the list's style.
        pool = keep_highest_zipfs((word.lower(), zipf) for word, zipf in pool.items())
    if settings.word_list and len(pool) < MIN_LISTED_WORDS:
        raise GardenpathError(
            f"{settings.word_list} has {len(pool)} words that can be distractors. List at least {MIN_LISTED_WORDS}, "
            "and better some thousands."
        )
    sample = pool
    if len(pool) < _ENOUGH_TO_SHOW_SPELLING and shares:
        sample = _select_common_words(shares, dictionary, exclusions, language)
        if len(sample) < MIN_LISTED_WORDS:
            raise GardenpathError(f"{settings.exclude} excludes nearly every word. Check its entries with a *.")
        if not dictionary and not pool:
            log.warning(
                f"gardenpath has no dictionary of the language '{language}', so some distractors may be names. "
                "Reject them in the review sheet, or give your own words with --word-list."
            )
    folded = keep_highest_zipfs((word.casefold(), zipf) for word, zipf in listed.items())
    spelling_sample = [word.lower() for word in sample if has_only_letters(word)]
    lexicon = Lexicon(pool or sample, spelling_sample, folded, shares, dictionary, exclusions)
    if shares:
        _warn_of_other_language(lexicon, stimulus_words, language)
    return lexicon


@lru_cache(maxsize=1)
def _load_dictionary(language: str) -> Mapping[str, str]:
    # simplemma is an extra, which self-paced reading and the analysis of a maze do without.
    from simplemma.strategies import DefaultDictionaryFactory
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _DICTIONARY_OF_LANGUAGE.get(language, language)
    return DefaultDictionaryFactory().get_dictionary(code) if code in SUPPORTED_LANGUAGES else {}


def _read_own_list(name: str) -> list[str]:
    files = {file.name: file for file in _OWN_LISTS.iterdir()}
    return _split_entries(files[name].read_text("utf-8")) if name in files else []


def _split_entries(text: str) -> list[str]:
    return re.findall(r'[^\s,;"]+', re.sub("#.*", "", text))


def _select_common_words(
    shares: Mapping[str, float], dictionary: Mapping[str, str], exclusions: Exclusions, language: str
) -> dict[str, float]:
    """Return wordfreq's common words without names and abbreviations. It has them all in lower case."""
    lowest_share = 10 ** (LOWEST_ZIPF - 9)
    words = {word: convert_to_zipf(share) for word, share in shares.items() if share >= lowest_share}
    words = {word: zipf for word, zipf in words.items() if has_only_letters(word) and not lacks_vowel(word)}
    # A script counts if it has a tenth of the words. Japanese has three, and every language has some English.
    scripts = {script for script, count in Counter(map(name_script, words)).items() if count > len(words) / 10}
    short_words = set(_read_own_list(f"short_{language}.txt"))

    def is_ordinary(word: str, zipf: float) -> bool:
        if short_words and len(word) <= 3:
            return word in short_words
        if len(word) == 1 and word.islower():  # In a script without capitals, one sign can well be a word.
            return False
        if not dictionary:
            return True
        is_also_name = any(dictionary.get(form, "")[:1].isupper() for form in (word.title(), word.upper()))
        return word in dictionary and not dictionary[word][0].isupper() and (zipf >= _COMMON_ZIPF or not is_also_name)

    return {
        word: zipf
        for word, zipf in words.items()
        if name_script(word) in scripts and is_ordinary(word, zipf) and word not in exclusions
    }


def _warn_of_other_language(lexicon: Lexicon, stimulus_words: Iterable[str], language: str) -> None:
    zipfs = [convert_to_zipf(lexicon.shares.get(word.casefold(), 0)) for word in set(stimulus_words) if word.isalpha()]
    # The lists of wordfreq hold many foreign words, but as very rare ones.
    if zipfs and np.mean(np.array(zipfs) < LOWEST_ZIPF - 1) > MANY_UNKNOWN_SHARE:
        log.warning(f"Many words of the stimuli are unknown in the language '{language}'. Name theirs with --language.")
