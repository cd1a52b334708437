"""The fixed vocabulary of an n-gram model or a word-level network, by which stimuli are cut as its corpus was."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from gardenpath.corpora.treebank_words import TreebankConvention
from gardenpath.corpora.word_tokens import END, START, UNKNOWN, Convention, Hyphens, find_sentence_ends
from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.text import Sentence, Span

_MARKERS = (UNKNOWN, START, END, "<eos>")  # A stimulus that spells one of these has an unknown word.


class WordEncoding(NamedTuple):
    """A text as tokens of a vocabulary. `spans` and `is_unknown` have an entry for each token."""

    spans: list[Span]
    is_unknown: list[bool]
    sentences: list[list[str]]  # For each sentence of the text, these are its tokens as the vocabulary spells them.


@dataclass
class Vocabulary:
    words: Collection[str]
    splits_sentences: bool
    treebank_hyphens: Hyphens | None = None
    """What the treebank does at hyphens, if the model was trained on one. Its vocabulary alone does not show that."""

    @cached_property
    def convention(self) -> Convention:
        inferred = Convention.infer(self.words)
        if self.treebank_hyphens is None:
            return inferred
        return TreebankConvention(inferred.lowercase, clitics=inferred.clitics, hyphens=self.treebank_hyphens)

    @cached_property
    def unknown_word(self) -> str:
        """The spelling of the unknown word. Corpora for KenLM often have their own, since lmplz refuses <unk>."""
        return next((word for word in ("<UNK>", "UNK") if word in self.words), UNKNOWN)

    def encode(self, text: Sentence) -> WordEncoding:
        pieces = self.convention.tokenize(text, self.words)
        spans = [span for _, span in pieces]
        is_unknown = [token not in self.words or token in _MARKERS for token, _ in pieces]
        tokens = [
            self.unknown_word if unknown else token for (token, _), unknown in zip(pieces, is_unknown, strict=True)
        ]
        ends = [len(tokens)]
        if self.splits_sentences:  # The text's own spelling is used, since capitals show where a sentence starts.
            ends = find_sentence_ends([text.text[start:end] for start, end in spans])
        return WordEncoding(spans, is_unknown, [tokens[start:end] for start, end in pairwise([0, *ends])])


def choose_start_token(setting: str, words: Collection[str], default: str) -> str | None:
    """Return the one of a model's words that the setting `start_token` names. `default` was used in training."""
    if setting == "auto":
        return default
    if setting == "none":
        return None
    if setting not in words:
        raise GardenpathError(
            f"The start token {quote_excerpt(setting)} is not in the model's vocabulary. Use auto, none or '{default}'."
        )
    return setting
