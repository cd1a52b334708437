"""A training corpus: text in, sentences of word ids out."""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gardenpath import datasets
from gardenpath.errors import GardenpathError, log
from gardenpath.files import read_text
from gardenpath.models.word_tokens import END, START, UNKNOWN, Convention, sentence_ends
from gardenpath.study.models import Corpus

UNKNOWN_ID, END_ID = 0, 1
_HELD_OUT_EVERY = 40  # one sentence in 40 for validation, and one for testing
_MIN_SENTENCES_TO_HOLD_OUT = 200
_HEADING = re.compile(r"\s*= .* =\s*")

Ids = NDArray[np.int32]


@dataclass(frozen=True)
class Splits:
    """Each split is its sentences end to end, each closed by END_ID. Other ids fall in frequency."""

    vocabulary: list[str]
    train: Ids
    valid: Ids
    test: Ids


def sentences_of(ids: Ids) -> list[Ids]:
    return np.split(ids, np.flatnonzero(ids == END_ID)[:-1] + 1) if len(ids) else []


def load(corpus: Corpus) -> Splits:
    files = datasets.expand([corpus.source], "corpus")
    given = {"valid": corpus.valid, "test": corpus.test}
    held_out = {split: datasets.expand([source], "corpus") for split, source in given.items() if source}
    if named := [file for file in files if _split_of(file) == "train"]:  # a folder with the usual three files
        for split in given:
            if found := [file for file in files if _split_of(file) == split]:
                held_out.setdefault(split, found)
        files = named

    ids = {UNKNOWN: UNKNOWN_ID, END: END_ID}
    splits = {split: _encode(paths, corpus, ids) for split, paths in {"train": files, **held_out}.items()}
    if not len(splits["train"]):
        raise GardenpathError(f"{corpus.source} holds no text. Give a file with a sentence or paragraph a line.")
    _hold_out(splits)

    counts = np.bincount(splits["train"], minlength=len(ids))[2:]
    by_frequency = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][: corpus.vocabulary_size]
    kept = np.concatenate([[UNKNOWN_ID, END_ID], by_frequency + 2])
    renumbered = np.full(len(ids), UNKNOWN_ID, dtype=np.int32)
    renumbered[kept] = np.arange(len(kept))
    words = list(ids)
    return Splits([words[old] for old in kept], **{name: renumbered[split] for name, split in splits.items()})


def _split_of(file: Path) -> str:
    return file.name.split(".")[0]


def _hold_out(splits: dict[str, Ids]) -> None:
    """Take the splits that were not given from the training text, if it can spare them."""
    train = splits["train"]
    number = np.cumsum(train == END_ID) - (train == END_ID)
    spare = number[-1] >= _MIN_SENTENCES_TO_HOLD_OUT
    taken = np.zeros(len(train), dtype=bool)
    for name, place in (("valid", _HELD_OUT_EVERY // 2 - 1), ("test", _HELD_OUT_EVERY - 1)):
        if name not in splits:
            mask = (number % _HELD_OUT_EVERY == place) & spare
            splits[name] = train[mask]
            taken |= mask
    splits["train"] = train[~taken]


def _encode(files: Iterable[Path], corpus: Corpus, ids: dict[str, int]) -> Ids:
    stream = array("i")
    reserved = 0
    for file in files:
        for tokens in _paragraphs(read_text(file), corpus):
            if START in tokens or END in tokens:
                reserved += 1
                tokens = [token for token in tokens if token not in (START, END)]
            ends = sentence_ends(tokens) if corpus.split_sentences else [len(tokens)]
            if corpus.lowercase:
                tokens = [token.lower() for token in tokens]
            encoded = [ids.get(token) or ids.setdefault(token, len(ids)) for token in tokens]
            for start, end in pairwise([0, *ends] if tokens else []):
                stream.extend(encoded[start:end])
                stream.append(END_ID)
    if reserved:
        log.warning(f"{START} and {END} were dropped from {reserved:,} lines of the corpus: gardenpath adds its own.")
    return np.array(stream, dtype=np.int32)


def _paragraphs(text: str, corpus: Corpus) -> Iterator[list[str]]:
    tokenized = _looks_tokenized(text) if corpus.tokenized is None else corpus.tokenized

    @cache
    def cut(word: str) -> list[str]:
        return [word] if word in (START, END) else [token for token, _ in Convention().cut(word)]

    for line in text.split("\n"):
        if (words := line.split()) and not _HEADING.fullmatch(line):
            yield words if tokenized else [token for word in words for token in cut(word)]


def _looks_tokenized(text: str) -> bool:
    """In tokenised text most commas and full stops stand alone."""
    marks = [match.group() for match in islice(re.finditer(r".[,.?!](?=\s|$)", text), 5000)]
    return 2 * sum(mark[0].isspace() for mark in marks) >= len(marks)
