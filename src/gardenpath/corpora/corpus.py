"""A training corpus: text in, sentences of word ids out."""

import hashlib
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gardenpath.corpora.corpus_files import (
    SplitRule,
    assign_splits,
    is_treebank,
    list_held_out_files,
    warn_of_unclear_splits,
)
from gardenpath.corpora.settings import Corpus
from gardenpath.corpora.split_names import HELD_OUT_EVERY, MIN_SENTENCES_TO_HOLD_OUT, TEST, TRAIN, VALID, SplitOfFile
from gardenpath.corpora.treebank_words import find_hyphen_habit, spell_sentence
from gardenpath.corpora.treebanks.files import warn_of_unread_files
from gardenpath.corpora.treebanks.formats import read_treebank_file
from gardenpath.corpora.treebanks.reading import TreebankReader, read_files
from gardenpath.corpora.treebanks.sentences import TreebankSentence
from gardenpath.corpora.word_tokens import END, START, UNKNOWN, Convention, Hyphens, find_sentence_ends
from gardenpath.errors import GardenpathError, log
from gardenpath.io import datasets
from gardenpath.io.files import read_text

UNKNOWN_ID, END_ID = 0, 1
_HEADING = re.compile(r"\s*= .* =\s*")

Ids = NDArray[np.int32]
FileEncoder = Callable[[str, list[Path]], Ids]  # It is given a source and some of its files.


@dataclass(frozen=True)
class Splits:
    """A corpus as word ids. Each split is its sentences end to end, each closed by END_ID.

    After UNKNOWN_ID and END_ID, the more frequent a word is, the lower is its id.
    The vocabulary and the held-out splits come from the whole corpus, however little of it is trained on.
    """

    vocabulary: list[str]
    parts: list[Ids]  # This is the training text, in the order of presentation.
    whole: Ids  # This is the training text before an amount was drawn from it.
    valid: Ids
    test: Ids
    treebank_hyphens: Hyphens | None = None  # If the text is a treebank's, this is what it does at hyphens.

    @cached_property
    def train(self) -> Ids:
        return np.concatenate(self.parts)

    @property
    def test_digest(self) -> str:
        """A digest of the vocabulary and the test text. Perplexities compare between models that share it."""
        return hashlib.sha256(" ".join(self.vocabulary).encode() + self.test.tobytes()).hexdigest()[:12]


def split_into_sentences(ids: Ids) -> list[Ids]:
    """Return each sentence of a split, with its END_ID."""
    if len(ids) == 0:
        return []
    return np.split(ids, np.flatnonzero(ids == END_ID)[:-1] + 1)


class Division(NamedTuple):
    """A corpus's text, shared out. `Splits` explains the parts."""

    parts: list[Ids]
    whole: Ids
    valid: Ids
    test: Ids


def load_splits(
    corpus: Corpus, split_rule: SplitRule = assign_splits, read_file: TreebankReader = read_treebank_file
) -> Splits:
    """Read a corpus, and return its vocabulary and its training, validation and test text."""
    return apply_vocabulary(corpus, *read_corpus(corpus, split_rule, read_file))


def read_corpus(
    corpus: Corpus, split_rule: SplitRule = assign_splits, read_file: TreebankReader = read_treebank_file
) -> tuple[Division, list[str]]:
    """Return a corpus's text, and the word that each id stands for. No word has been replaced by <unk> yet."""
    id_of_word = {UNKNOWN: UNKNOWN_ID, END: END_ID}  # Reading adds each new word.

    def encode_files(source: str, files: list[Path]) -> Ids:
        if not is_treebank(source, corpus):
            return _encode_text(files, corpus, id_of_word)
        if corpus.tokenized is False:
            raise GardenpathError(f"{source} is a treebank, whose words are used as they are. Leave 'tokenized' out.")
        return _encode_treebank(read_files(files, read_file), corpus, id_of_word)

    text = divide_corpus(corpus, split_rule, encode_files)
    return text, list(id_of_word)


def apply_vocabulary(corpus: Corpus, text: Division, words: list[str]) -> Splits:
    """Choose the vocabulary from the training text, and turn every other word into <unk>."""
    vocabulary, new_id = _renumber_by_frequency(text.whole, words, corpus.vocabulary_size)
    whole = new_id[text.whole]
    hyphens = None
    if all(is_treebank(source, corpus) for source in corpus.source):
        hyphens = find_hyphen_habit(vocabulary, np.bincount(whole, minlength=len(vocabulary)).tolist())
    parts = [new_id[part] for part in text.parts]
    return Splits(vocabulary, parts, whole, new_id[text.valid], new_id[text.test], hyphens)


def divide_corpus(corpus: Corpus, split_rule: SplitRule, encode_files: FileEncoder) -> Division:
    """Share a corpus's sentences out among the splits. Only their lengths and their order bear on where they go."""
    held_out_paths = {VALID: corpus.valid, TEST: corpus.test}
    unnamed_splits = [split for split, path in held_out_paths.items() if not path]
    sources = [
        _read_source(source, split_rule(source, corpus), corpus, encode_files, unnamed_splits)
        for source in corpus.source
    ]
    held_out = {}
    for split, path in held_out_paths.items():
        if path:
            held_out[split] = encode_files(path, datasets.expand_sources([path], "corpus"))
        else:
            held_out[split] = np.concatenate([source[split] for source in sources])
    whole = np.concatenate([source[TRAIN] for source in sources])

    is_drawn = _draw_amount(whole, corpus)
    if corpus.presentation == "ordered":
        bounds = np.cumsum([0, *(len(source[TRAIN]) for source in sources)])
        parts = [whole[start:stop][is_drawn[start:stop]] for start, stop in pairwise(bounds)]
    else:
        parts = [whole[is_drawn]]
    return Division(parts, whole, held_out[VALID], held_out[TEST])


def _read_source(
    source: str, split_of_file: SplitOfFile, corpus: Corpus, encode_files: FileEncoder, held_out: Sequence[str]
) -> dict[str, Ids]:
    """Return one source's training text, and its text for each of the splits `held_out`."""
    if is_treebank(source, corpus):
        warn_of_unread_files(source, split_of_file, list_held_out_files(corpus))
    else:
        warn_of_unclear_splits(split_of_file, corpus)
    if TRAIN not in split_of_file.values():
        raise GardenpathError(f"{source} is held out as 'valid' or 'test', so nothing is left to train on. Add text.")
    splits = {}
    for split in (TRAIN, *held_out):
        if files := [file for file in split_of_file if split_of_file[file] == split]:
            splits[split] = encode_files(source, files)
    if len(splits[TRAIN]) == 0:
        raise GardenpathError(f"{source} holds no text. Give a file with a sentence or a paragraph on each line.")
    return splits | _hold_out_sentences(splits[TRAIN], [split for split in held_out if split not in splits])


def _hold_out_sentences(train: Ids, missing_splits: Sequence[str]) -> dict[str, Ids]:
    """Take the splits that have no file from the training text, if it can spare them. Return them and what is left."""
    place_of_split = {VALID: HELD_OUT_EVERY // 2 - 1, TEST: HELD_OUT_EVERY - 1}
    sentence_of_token = _number_sentences(train)
    can_spare = sentence_of_token[-1] >= MIN_SENTENCES_TO_HOLD_OUT
    is_taken = np.zeros(len(train), dtype=bool)
    splits = {}
    for split in missing_splits:
        in_split = (sentence_of_token % HELD_OUT_EVERY == place_of_split[split]) & can_spare
        splits[split] = train[in_split]
        is_taken |= in_split
    return splits | {TRAIN: train[~is_taken]}


def _renumber_by_frequency(train: Ids, words: list[str], size: int | None) -> tuple[list[str], Ids]:
    """Return the `size` most frequent words of the training text, and each old id's new id. Any other word is <unk>."""
    first_word_id = END_ID + 1
    counts = np.bincount(train, minlength=len(words))[first_word_id:]
    by_frequency = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][:size]
    kept_ids = np.concatenate([[UNKNOWN_ID, END_ID], by_frequency + first_word_id])
    new_id = np.full(len(words), UNKNOWN_ID, dtype=np.int32)
    new_id[kept_ids] = np.arange(len(kept_ids))
    return [words[old_id] for old_id in kept_ids], new_id


def _number_sentences(ids: Ids) -> NDArray[np.intp]:
    """Return the index of each token's sentence, which is the number of sentences that end before the token."""
    is_end = (ids == END_ID).astype(np.int8)
    numbers: NDArray[np.intp] = np.cumsum(is_end) - is_end
    return numbers


def _draw_amount(whole: Ids, corpus: Corpus) -> NDArray[np.bool_]:
    """Mark the tokens to train on. Their sentences come first in one fixed shuffle, so any larger amount has them."""
    if corpus.tokens is None:
        return np.ones(len(whole), dtype=bool)
    if corpus.tokens > len(whole):
        raise GardenpathError(
            f"The corpus {', '.join(corpus.source)} has {len(whole):,} tokens to train on, and 'tokens' asks for "
            f"{corpus.tokens:,}. Ask for fewer, or for 'all'."
        )
    sentence_of_token = _number_sentences(whole)
    lengths = np.bincount(sentence_of_token)
    order = np.random.RandomState(0).permutation(len(lengths))  # NumPy keeps this generator's stream fixed.
    sentence_count = np.searchsorted(np.cumsum(lengths[order]), corpus.tokens) + 1
    return np.isin(sentence_of_token, order[:sentence_count])


def _encode_treebank(sentences: Iterable[TreebankSentence], corpus: Corpus, id_of_word: dict[str, int]) -> Ids:
    """Return the sentences as ids, end to end. None is cut in two, and none is taken for a heading."""
    stream = array("i")
    for sentence in sentences:
        words = spell_sentence(sentence, corpus.lowercase)
        stream.extend([id_of_word.setdefault(word, len(id_of_word)) for word in words])
        stream.append(END_ID)
    return np.array(stream, dtype=np.int32)


def _encode_text(files: Iterable[Path], corpus: Corpus, id_of_word: dict[str, int]) -> Ids:
    """Return the files' sentences as ids, end to end. New words are added to `id_of_word`."""
    stream = array("i")
    lines_with_markers = 0
    for file in files:
        for tokens in _tokenize_paragraphs(read_text(file), corpus):
            if START in tokens or END in tokens:
                lines_with_markers += 1
                tokens = [token for token in tokens if token not in (START, END)]
            if not tokens:
                continue
            ends = find_sentence_ends(tokens) if corpus.split_sentences else [len(tokens)]
            if corpus.lowercase:
                tokens = [token.lower() for token in tokens]
            ids = [id_of_word.setdefault(token, len(id_of_word)) for token in tokens]
            for start, end in pairwise([0, *ends]):
                stream.extend(ids[start:end])
                stream.append(END_ID)
    if lines_with_markers:
        log.warning(
            f"{START} and {END} were dropped from {lines_with_markers:,} lines of the corpus: gardenpath adds its own."
        )
    return np.array(stream, dtype=np.int32)


def _tokenize_paragraphs(text: str, corpus: Corpus) -> Iterator[list[str]]:
    """Yield the tokens of each line that is neither empty nor a heading."""
    is_tokenized = _looks_tokenized(text) if corpus.tokenized is None else corpus.tokenized

    @cache
    def cut_word(word: str) -> list[str]:
        return [word] if word in (START, END) else [token for token, _ in Convention().cut_word(word)]

    for line in text.split("\n"):
        words = line.split()
        if words and not _HEADING.fullmatch(line):
            yield words if is_tokenized else [token for word in words for token in cut_word(word)]


def _looks_tokenized(text: str) -> bool:
    """Return whether at least half of the first commas and full stops stand alone, as they do in tokenised text."""
    marks = [match.group() for match in islice(re.finditer(r".[,.?!](?=\s|$)", text), 5000)]
    marks_after_space = [mark for mark in marks if mark[0].isspace()]
    return 2 * len(marks_after_space) >= len(marks)
