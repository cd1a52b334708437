"""A corpus together with its trees, for a model that learns from them."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import cast

import numpy as np

from gardenpath.corpora.corpus import END_ID, Ids, Splits, divide_corpus, load_splits
from gardenpath.corpora.corpus_files import assign_splits, is_treebank
from gardenpath.corpora.settings import Corpus
from gardenpath.corpora.treebank_words import spell_sentence
from gardenpath.corpora.treebanks.formats import read_treebank_file
from gardenpath.corpora.treebanks.reading import require_kind
from gardenpath.corpora.treebanks.sentences import BracketedSentence
from gardenpath.errors import GardenpathError


@dataclass(frozen=True, kw_only=True)
class ParsedSplits(Splits):
    """The splits that any model gets from this corpus, and the trees of the same sentences in the same order.

    Each sentence's `words` are spelled as the vocabulary spells them, though a rare word may be missing from it.
    """

    tree_parts: list[list[BracketedSentence]]
    valid_trees: list[BracketedSentence]
    test_trees: list[BracketedSentence]


def load_parsed_splits(corpus: Corpus) -> ParsedSplits:
    """Read a corpus of bracketed trees."""
    read_file_once = cache(read_treebank_file)
    sentences: list[BracketedSentence] = []
    first_number = END_ID + 1

    def number_sentences(source: str, files: list[Path]) -> Ids:
        """Put the number of its sentence in the place of each word, so that the trees go where the words go."""
        if not is_treebank(source, corpus):
            raise GardenpathError(f"{source} is not a treebank. Name a file or folder of bracketed trees, or 'gum'.")
        stream: list[int] = []
        for file in files:
            require_kind(read_file_once(file), BracketedSentence)
            for sentence in cast(list[BracketedSentence], read_file_once(file)):
                stream += [first_number + len(sentences)] * len(sentence.words) + [END_ID]
                sentences.append(replace(sentence, words=spell_sentence(sentence, corpus.lowercase)))
        return np.array(stream, dtype=np.int32)

    def find_trees(numbers: Ids) -> list[BracketedSentence]:
        last_words = numbers[np.flatnonzero(numbers == END_ID) - 1]
        return [sentences[number - first_number] for number in last_words.tolist()]

    division = divide_corpus(corpus, assign_splits, number_sentences)
    return ParsedSplits(
        **vars(load_splits(corpus, read_file=read_file_once)),
        tree_parts=[find_trees(part) for part in division.parts],
        valid_trees=find_trees(division.valid),
        test_trees=find_trees(division.test),
    )
