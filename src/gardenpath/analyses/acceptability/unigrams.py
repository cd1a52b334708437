"""The step that finds how probable each word of the tested sentences is without any context."""

import math
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from gardenpath.analyses.acceptability import READ_LABELLED, tables
from gardenpath.analyses.acceptability.settings import AcceptabilityKeys, get_settings
from gardenpath.analyses.jobs import Job, Stage
from gardenpath.analyses.stimulus_files import list_checksums
from gardenpath.errors import GardenpathError, log
from gardenpath.io import datasets
from gardenpath.io.files import read_text
from gardenpath.stimuli.frequency import MANY_UNKNOWN_SHARE, look_up_zipf
from gardenpath.stimuli.spelling import split_off_punctuation
from gardenpath.text import STRAIGHT_QUOTES

_ZIPF_OF_CERTAINTY = 9  # A word with a billion occurrences per billion words has a probability of 1.
_ZIPF_OF_UNKNOWN = 1  # This is the lowest that wordfreq gives.


def tabulate_unigrams(job: Job[AcceptabilityKeys]) -> Stage[tables.UnigramFacts]:
    sentences = job.get_stage(READ_LABELLED).tables[tables.SENTENCES.name]["sentence"]
    words = sorted({word for sentence in sentences for word in sentence.split() if is_word(word)})
    sources = get_settings(job.study).unigrams
    if sources:
        bits, n_unknown = _count_in_corpus(words, sources)
    else:
        zipfs = [look_up_zipf(word, job.study.analysis.language) for word in words]
        bits = [(_ZIPF_OF_CERTAINTY - max(zipf, _ZIPF_OF_UNKNOWN)) * math.log2(10) for zipf in zipfs]
        n_unknown = zipfs.count(0)
    if n_unknown > MANY_UNKNOWN_SHARE * len(words):
        remedy = "Give 'unigrams' a larger corpus" if sources else "Set 'language' under 'analysis'"
        log.warning(
            f"{n_unknown:,} of the {len(words):,} different words in the sentences for acceptability have no known "
            f"frequency, so SLOR and the like say little. {remedy}."
        )
    table = pd.DataFrame({"word": words, "unigram_bits": bits})
    return Stage({tables.UNIGRAMS.name: table}, tables.UnigramFacts(checksums=list_checksums(sources, "corpus")))


def is_word(text: str) -> bool:
    """Return whether this is more than punctuation."""
    return any(character.isalnum() for character in text)


def _count_in_corpus(words: Sequence[str], sources: Sequence[str]) -> tuple[list[float], int]:
    """Return each word's bits, and how many of the words the corpus lacks. One is added to every count.

    p(w) = (count(w) + 1) / (tokens + types + 1), where the last 1 stands for all the unseen words.
    """
    spellings = Counter[str]()
    for path in datasets.expand_sources(sources, "corpus"):
        for line in read_text(path).splitlines():
            spellings.update(line.split())
    counts = Counter[str]()
    for spelling, count in spellings.items():
        if is_word(spelling):
            counts[_fold_word(spelling)] += count
    if not counts:
        raise GardenpathError(f"{sources[0]} has no words. Give 'unigrams' a corpus of plain text.")
    total = counts.total() + len(counts) + 1
    found = [counts[_fold_word(word)] for word in words]
    return [math.log2(total / (count + 1)) for count in found], found.count(0)


def _fold_word(word: str) -> str:
    return split_off_punctuation(word.translate(STRAIGHT_QUOTES)).core.casefold()
