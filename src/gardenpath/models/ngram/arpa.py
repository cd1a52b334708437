"""Reading an ARPA file into sorted arrays.

Only a regular file is read here, such as gardenpath and `lmplz` write. KenLM repairs some other files and refuses the
rest, so those are left to it.
"""

import gzip
import re
from collections.abc import Iterator
from io import BufferedIOBase
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gardenpath.corpora.word_tokens import END, START, UNKNOWN
from gardenpath.models.ngram.sorted_ngrams import ABSENT, Integers, SortedNgrams, compute_keys, find_rows

_LINES_PER_READ = 500_000
_MAX_LINE_OF_HEADER = 200
_MIN_BYTES_PER_NGRAM = 0.25  # Even in a gzipped file, an n-gram takes more.


class IrregularArpa(Exception):
    """The file is not one that can be read without KenLM. It may still be a valid model."""


class _Lines(NamedTuple):
    words: pa.Array  # those of all the n-grams, end to end
    log10_probabilities: NDArray[np.float32]
    log10_backoffs: NDArray[np.float32]


def open_unzipped(path: Path) -> BufferedIOBase:
    with path.open("rb") as file:
        is_zipped = file.read(2) == b"\x1f\x8b"
    return gzip.GzipFile(path) if is_zipped else path.open("rb")


def read_arpa(path: Path) -> SortedNgrams:
    """Return the model in an ARPA file, which may be gzipped. Raise IrregularArpa if it takes KenLM to read it."""
    with open_unzipped(path) as file:
        counts = _read_counts(file)
        _require(sum(counts) * _MIN_BYTES_PER_NGRAM < path.stat().st_size)
        try:
            model = _read_sections(file, counts)
        except pa.ArrowInvalid as error:  # The text is not UTF-8, or something else stands in a number's place.
            raise IrregularArpa from error
        _read_heading(file, "\\end\\")
        _require(not any(line.strip() for line in file))
    return model


def _read_counts(file: BufferedIOBase) -> list[int]:
    """Return the number of n-grams of each length, as the file's header gives it."""
    _read_heading(file, "\\data\\")
    counts: list[int] = []
    while line := file.readline(_MAX_LINE_OF_HEADER).strip():
        match = re.fullmatch(rb"ngram %d=([1-9]\d*)" % (len(counts) + 1), line)
        if not match:
            raise IrregularArpa
        counts.append(int(match[1]))
    _require(bool(counts))
    return counts


def _read_sections(file: BufferedIOBase, counts: list[int]) -> SortedNgrams:
    keys = np.arange(sum(counts), dtype=np.int64)  # Those of the unigrams stay as they are.
    probabilities, backoffs = np.empty((2, len(keys)), dtype=np.float32)
    unigrams: list[str] = []
    end = 0
    for n, count in enumerate(counts, 1):
        section = slice(end, end + count)
        words = pa.array(unigrams, pa.large_string())
        for lines in _read_section(file, n, count, has_backoffs=n < len(counts)):
            start, end = end, end + len(lines.log10_probabilities)
            probabilities[start:end], backoffs[start:end] = lines.log10_probabilities, lines.log10_backoffs
            if n == 1:
                unigrams += lines.words.to_pylist()
            else:
                keys[start:end] = _find_keys(lines.words, n, words, keys[: section.start])
        if n == 1:
            _check_words(unigrams)
        ascending = np.argsort(keys[section], kind="stable")
        for column in (keys, probabilities, backoffs):
            column[section] = column[section][ascending]
    _require(bool((keys[1:] > keys[:-1]).all()))  # No n-gram is listed twice.
    return SortedNgrams(len(counts), unigrams, keys, probabilities, backoffs)


def _read_section(file: BufferedIOBase, n: int, count: int, *, has_backoffs: bool) -> Iterator[_Lines]:
    _read_heading(file, f"\\{n}-grams:")
    for start in range(0, count, _LINES_PER_READ):
        n_lines = min(_LINES_PER_READ, count - start)
        lines = pa.array(list(islice(file, n_lines)), pa.large_binary()).cast(pa.large_string())
        _require(len(lines) == n_lines)
        yield _parse_lines(lines, n, has_backoffs)


def _parse_lines(lines: pa.Array, n: int, has_backoffs: bool) -> _Lines:
    """A line has a log probability, `n` words and perhaps a backoff weight, with tabs between these three fields."""
    split_lines = pc.split_pattern(pc.ascii_rtrim(lines, "\r\n"), "\t")
    fields, bounds = split_lines.values, split_lines.offsets.to_numpy()
    first_field, n_fields = bounds[:-1], np.diff(bounds)
    _require(n_fields.min() >= 2 and n_fields.max() <= (3 if has_backoffs else 2))
    ngrams = pc.split_pattern(fields.take(first_field + 1), " ")
    _require(bool((np.diff(ngrams.offsets.to_numpy()) == n).all()))
    probabilities = fields.take(first_field).cast(pa.float32()).to_numpy()
    backoffs = np.zeros(len(lines), dtype=np.float32)
    backoffs[n_fields == 3] = fields.take(first_field[n_fields == 3] + 2).cast(pa.float32()).to_numpy()
    _require(bool(np.isfinite(probabilities).all() and np.isfinite(backoffs).all() and probabilities.max() <= 0))
    return _Lines(ngrams.values, -np.abs(probabilities), backoffs)  # As in KenLM, certainty is -0 and so +0 bits.


def _find_keys(ngram_words: pa.Array, n: int, words: pa.Array, shorter_keys: Integers) -> Integers:
    found = pc.index_in(ngram_words, words)
    _require(found.null_count == 0)
    ids = found.to_numpy().astype(np.int64).reshape(-1, n)
    contexts = ids[:, 0]
    for place in range(1, n - 1):
        contexts = find_rows(shorter_keys, contexts, ids[:, place], len(words))
    _require(bool((contexts != ABSENT).all()))
    return compute_keys(contexts, ids[:, -1], len(words))


def _check_words(words: list[str]) -> None:
    distinct = set(words)
    _require(len(distinct) == len(words) and {START, END, UNKNOWN} <= distinct)
    _require(distinct.isdisjoint(["", "<UNK>"]))  # To KenLM, <UNK> and <unk> are one word.
    _require(not re.search(r"[\0\v\f\r]", "".join(words)))  # KenLM may end a word at these.


def _read_heading(file: BufferedIOBase, heading: str) -> None:
    line = file.readline(_MAX_LINE_OF_HEADER)
    while line.isspace():
        line = file.readline(_MAX_LINE_OF_HEADER)
    _require(line.rstrip(b"\r\n") == heading.encode())


def _require(is_regular: bool) -> None:
    if not is_regular:
        raise IrregularArpa
