"""N-gram models in ARPA or KenLM's binary format, queried through KenLM or, if large, through their quick form."""

import gzip
import math
import mmap
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import kenlm
import numpy as np
from numpy.typing import NDArray

from gardenpath.corpora.corpus import Ids, split_into_sentences
from gardenpath.corpora.vocabulary import Vocabulary, WordEncoding, choose_start_token
from gardenpath.corpora.word_tokens import END, START, Hyphens
from gardenpath.errors import GardenpathError, shorten_error
from gardenpath.io.checksums import recall_checksum
from gardenpath.models.ngram.arpa import open_unzipped
from gardenpath.models.ngram.placeholders import PLACEHOLDER_BITS
from gardenpath.models.ngram.quick_form import open_quick_form
from gardenpath.models.ngram.sorted_ngrams import SortedNgrams
from gardenpath.models.protocol import ModelInfo
from gardenpath.models.settings import Scoring
from gardenpath.models.tokens.word_level import create_word_level_tokens
from gardenpath.ragged import Ragged
from gardenpath.text import Sentence

_BINARY_SIGNATURE = b"mmap lm "
_BITS_PER_LOG10 = math.log2(10)
_SENTENCES_PER_BATCH = 10_000


class NgramModel:
    """Gives KenLM's scores as they are. `PlaceholdersAsMissing` removes those that are no probabilities."""

    def __init__(
        self, path: Path, scoring: Scoring, splits_sentences: bool = False, treebank_hyphens: Hyphens | None = None
    ) -> None:
        self.path = path
        with _explain_errors(path):
            self.unigrams = _read_unigrams(path)
        self.vocabulary = Vocabulary(self.unigrams.keys(), splits_sentences, treebank_hyphens)
        self.start_token = choose_start_token(scoring.start_token, self.unigrams, START)

    @cached_property
    def info(self) -> ModelInfo:
        info: ModelInfo = {
            "family": "ngram",
            "content": f"sha256:{recall_checksum(self.path)}",
            "start_token": self.start_token,
            "splits_sentences": self.vocabulary.splits_sentences,
        }
        if self.vocabulary.treebank_hyphens:
            info["treebank_hyphens"] = self.vocabulary.treebank_hyphens
        if not self._scores_unknown_words():
            info["unknown_words"] = "missing"
        return info

    @cached_property
    def _ngrams(self) -> "SortedNgrams | Kenlm":
        """The model itself, which is loaded only once a score is not in the cache."""
        with _explain_errors(self.path):
            return open_quick_form(self.path) or Kenlm(self.path)

    def score(self, sentences: Sequence[Sentence]) -> Ragged:
        encodings = [self.vocabulary.encode(text) for text in sentences]
        tokens = create_word_level_tokens(encodings)
        tokens.values["bits"] = self._query(encodings) * -_BITS_PER_LOG10
        return tokens

    def _query(self, encodings: Sequence[WordEncoding]) -> NDArray[np.float64]:
        """Return the log10 probability of each token of the texts."""
        sentences, has_start_token = [], []
        for encoding in encodings:
            for number, words in enumerate(encoding.sentences):
                start_token = self.start_token if number == 0 else START
                if words:
                    sentences.append(words if start_token is None else [start_token, *words])
                    has_start_token.append(start_token is not None)
        if not sentences:
            return np.empty(0)
        log10_probabilities = self._ngrams.query(sentences).astype(np.float64)
        first_tokens = _find_first_tokens(sentences)
        log10_probabilities[first_tokens] = math.nan  # These have no context.
        return np.delete(log10_probabilities, first_tokens[has_start_token])

    def _scores_unknown_words(self) -> bool:
        log10 = self.unigrams.get(self.vocabulary.unknown_word, -math.inf)
        if log10 is None:
            log10 = float(self._ngrams.query([[self.vocabulary.unknown_word]])[0])
        return log10 * -_BITS_PER_LOG10 <= PLACEHOLDER_BITS


class Kenlm:
    """KenLM's own model, which is queried as `SortedNgrams` is."""

    def __init__(self, path: Path) -> None:
        self._model = open_kenlm(path)

    def query(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """Return the log10 probability of each word of each sentence, given the words before it, in one array."""
        scores = (self._model.full_scores(" ".join(words), bos=False, eos=False) for words in sentences)
        return np.array([log10 for of_sentence in scores for log10, _, _ in of_sentence], dtype=np.float32)


def compute_perplexity(model: SortedNgrams | Kenlm, ids: Ids, vocabulary: Sequence[str]) -> float:
    """Return the model's perplexity per token of a corpus's split, with the end of each sentence."""
    sentences = ([START, *(vocabulary[id_] for id_ in sentence[:-1]), END] for sentence in split_into_sentences(ids))
    total_log10 = 0.0
    while batch := list(islice(sentences, _SENTENCES_PER_BATCH)):
        total_log10 += np.delete(model.query(batch), _find_first_tokens(batch)).sum(dtype=np.float64)
    return float(10 ** (-total_log10 / len(ids)))


def _find_first_tokens(sentences: Sequence[Sequence[str]]) -> NDArray[np.intp]:
    """Return the place of each sentence's first token among the tokens of all."""
    return np.cumsum([0, *map(len, sentences[:-1])])


def open_kenlm(path: Path) -> Any:
    """Return the `kenlm.Model` of an ARPA or binary file, which may be gzipped."""
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    with _explain_errors(path), tempfile.TemporaryDirectory() as scratch:
        return kenlm.Model(str(_make_loadable(path, Path(scratch) / "model.arpa")), config)


@contextmanager
def _explain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, IndexError, EOFError, zlib.error) as error:
        reason = shorten_error(str(error).rsplit("threw", 1)[-1], 300)
        raise GardenpathError(
            f"{path} cannot be read as an ARPA or KenLM file ({reason}). Check that it is whole. A table of "
            "surprisals can be used only in a study, as a model of the type 'table'."
        ) from error


def _read_unigrams(path: Path) -> Mapping[str, float | None]:
    """Return each word with its log10 probability, or with None if only KenLM can read that from a binary file."""
    with open_unzipped(path) as file:
        if file.read(len(_BINARY_SIGNATURE)) == _BINARY_SIGNATURE:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                start = content.rfind(b"<unk>\0")  # The words close the file, and <unk> is the first of them.
                if start < 0:
                    raise ValueError("it was built without its vocabulary")
                return dict.fromkeys(content[start:-1].decode("utf-8", "replace").split("\0"))
        if not any(line.strip() == b"\\1-grams:" for line in file):
            raise ValueError("it has no \\1-grams: section")
        unigrams = {}
        for line in file:
            if line.startswith(b"\\"):
                break
            if fields := line.split():
                unigrams[fields[1].decode("utf-8", "replace")] = float(fields[0])
        return unigrams


def _make_loadable(path: Path, scratch: Path) -> Path:
    """Return the file itself if KenLM can load it, and else a copy in `scratch` that it can.

    KenLM needs at least bigrams, and unpacks gzip only if it was compiled with zlib.
    """
    with open_unzipped(path) as file:
        head = file.read(4096)
        if re.search(rb"ngram 1\s*=", head) and not re.search(rb"ngram 2\s*=", head):
            scratch.write_bytes(_add_idle_bigram(head + file.read()))
        elif isinstance(file, gzip.GzipFile):
            with scratch.open("wb") as unpacked:
                unpacked.write(head)
                shutil.copyfileobj(file, unpacked)
        else:
            return path
    return scratch


def _add_idle_bigram(arpa: bytes) -> bytes:
    """Turn a unigram model into a bigram model with the same scores.

    It gets one bigram that no stimulus can reach, and loses any backoff weights.
    """
    arpa = re.sub(rb"(ngram 1\s*=.*\n)", rb"\1ngram 2=1\n", arpa, count=1)
    arpa = re.sub(rb"(?m)^(-?[\d.][\d.eE+-]*)[ \t]+(\S+).*$", rb"\1\t\2", arpa)
    return arpa.replace(b"\\end\\", b"\\2-grams:\n-99\t<s> <s>\n\n\\end\\")
