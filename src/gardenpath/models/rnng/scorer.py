"""The surprisals and the best parses of sentences, from an RNNG."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch

from gardenpath.corpora.vocabulary import Vocabulary
from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.models.protocol import ModelInfo
from gardenpath.models.rnng.actions import format_parse
from gardenpath.models.rnng.network import RnngNetwork
from gardenpath.models.rnng.search import Beams, Derivation, SearchedPrefixes, search_sentences
from gardenpath.models.rnng.settings import Rnng
from gardenpath.models.rnng.symbols import Symbols
from gardenpath.models.stored import Manifest
from gardenpath.models.tokens.word_level import create_word_level_tokens
from gardenpath.models.tokens.words import Words
from gardenpath.neural.devices import choose_device
from gardenpath.neural.inference.prefix_tree import Pack
from gardenpath.progress import advance_step
from gardenpath.ragged import Indexes, Ragged
from gardenpath.text import Sentence

MAX_SENTENCE_TOKENS = 1000


class Parse(NamedTuple):
    """A partial tree up to the end of a word. Texts and words count from 0, and ranks from 1."""

    text: int
    word: int
    rank: int
    probability: float
    brackets: str


class _Encoded(NamedTuple):
    """The tokens of some texts. Those of each sentence that must be searched are a row of `places`."""

    tokens: Ragged
    spellings: list[str]
    ids: list[int]
    finished_words: list[tuple[int, int | None]]  # a token's text and the word that it ends: None for `did` in `didn't`
    places: Ragged


class RnngScorer:
    """A network with its symbols. Each sentence of a text is parsed on its own, from an empty stack."""

    def __init__(
        self, network: RnngNetwork, symbols: Symbols, settings: Rnng, manifest: Manifest, content: str
    ) -> None:
        splits_sentences = manifest["corpus"]["split_sentences"]
        self.network = network.to(choose_device(settings.device), getattr(torch, settings.precision)).eval()
        self.symbols = symbols
        self.vocabulary = Vocabulary(symbols.id_of_word, splits_sentences, manifest["treebank_hyphens"])
        self.name = settings.name
        self.beams = Beams(settings.action_beam, settings.word_beam, settings.fast_track, symbols.max_opens)
        self.info: ModelInfo = {
            "family": settings.type,
            "content": content,
            "splits_sentences": splits_sentences,
            "uses_context": False,
            "precision": settings.precision,
            "beams": [settings.action_beam, settings.word_beam, settings.fast_track],
        }

    def score(self, sentences: Sequence[Sentence]) -> Ragged:
        tokens, _ = self.score_and_parse(sentences, count=0)
        return tokens

    def score_and_parse(self, sentences: Sequence[Sentence], count: int) -> tuple[Ragged, list[Parse]]:
        """Return the scored tokens, and the `count` most probable parses after each word, from one search.

        A parse's probability is its share of the word beam.
        """
        encoded = self._encode(sentences)
        bits = encoded.tokens.values["bits"]
        parses: list[Parse] = []
        for pack, searched in self._search(encoded):
            bits[encoded.places.values[pack.rows]] = searched.nats[pack.nodes] / math.log(2)
            if count:
                parses += self._list_parses(encoded, pack.rows, searched.list_derivations(pack.nodes, count))
        if np.isnan(bits[encoded.places.values]).any():
            log.warning(
                f"{self.name}: the search was left without any parse for some words, so their surprisals and those of "
                "the rest of their sentences are missing. Try 'precision: float64', or train the model again."
            )
        return encoded.tokens, sorted(parses)

    def _list_parses(self, encoded: _Encoded, rows: Indexes, derivations: list[list[Derivation]]) -> Iterator[Parse]:
        """`derivations[i]` are those that end with the token `encoded.places.values[rows[i]]`."""
        tokens = encoded.places.values[rows]
        first_tokens = tokens - encoded.places.find_columns()[rows]
        for first, token, of_token in zip(first_tokens.tolist(), tokens.tolist(), derivations, strict=True):
            text, word = encoded.finished_words[token]
            if word is None:
                continue
            for rank, (actions, probability) in enumerate(of_token, 1):
                brackets = format_parse(actions, self.symbols.labels, encoded.spellings[first : token + 1])
                yield Parse(text, word, rank, probability, brackets)

    def _search(self, encoded: _Encoded) -> Iterator[tuple[Pack, SearchedPrefixes]]:
        ids = np.array(encoded.ids, dtype=np.intp)[encoded.places.values]
        if len(ids) == 0:
            return
        for pack, searched in search_sentences(self.network, self.beams, Ragged(ids, encoded.places.bounds)):
            yield pack, searched
            advance_step(len(pack.rows) / len(ids))

    def _encode(self, texts: Sequence[Sentence]) -> _Encoded:
        encodings = [self.vocabulary.encode(text) for text in texts]
        tokens = create_word_level_tokens(encodings)
        first_wanted, wanted_stops = Words(texts).find_wanted_tokens(tokens)
        spellings: list[str] = []
        ids: list[int] = []
        places: list[range] = []
        for text, encoding, first, stop in zip(texts, encodings, first_wanted, wanted_stops, strict=True):
            offset = len(ids)
            spellings += [text.text[start:end] for start, end in encoding.spans]
            known_as = [word for sentence in encoding.sentences for word in sentence]
            ids += map(self._find_id, known_as, spellings[offset:], encoding.is_unknown)
            for start, end in pairwise(np.cumsum([0, *map(len, encoding.sentences)]).tolist()):
                if max(start, first) < min(end, stop):
                    places.append(range(offset + start, offset + min(end, stop)))
                    _check_length(spellings[places[-1].start : places[-1].stop], self.vocabulary, self.name)
        finished_words = []
        for number, (text, encoding) in enumerate(zip(texts, encodings, strict=True)):
            word_ending_at = {end: word for word, (_, end) in enumerate(text.spans)}
            finished_words += [(number, word_ending_at.get(end)) for _, end in encoding.spans]
        return _Encoded(tokens, spellings, ids, finished_words, Ragged.from_lists(places))

    def _find_id(self, word: str, spelling: str, is_unknown: bool) -> int:
        if not is_unknown:
            return self.symbols.id_of_word[word]
        return self.symbols.find_class_id(spelling.lower() if self.vocabulary.convention.lowercase else spelling)


def refuse_long_sentences(texts: Iterable[Sentence], vocabulary: Vocabulary, model: str) -> None:
    """Stop if any sentence of these texts, cut as the model would cut it, is over the limit."""
    for text in texts:
        encoding, start = vocabulary.encode(text), 0
        spellings = [text.text[first:stop] for first, stop in encoding.spans]
        for sentence in encoding.sentences:
            _check_length(spellings[start : start + len(sentence)], vocabulary, model)
            start += len(sentence)


def _check_length(tokens: Sequence[str], vocabulary: Vocabulary, model: str) -> None:
    if len(tokens) <= MAX_SENTENCE_TOKENS:
        return
    remedy = "End each sentence of a text with a full stop, and begin the next with a capital letter."
    if not vocabulary.splits_sentences:
        remedy += " This model takes a whole text for one sentence, so also set 'context_limit: sentence'."
    raise GardenpathError(
        f"The sentence {quote_excerpt(' '.join(tokens), 40)} has {len(tokens):,} tokens, and the limit for the "
        f"RNNG '{model}' is {MAX_SENTENCE_TOKENS:,}. {remedy}"
    )
