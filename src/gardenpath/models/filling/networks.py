"""The surprisal of every word after the same beginning, from one pass of a causal network."""

import math
from collections.abc import Sequence

import numpy as np
import torch

from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.models.choosing.first_tokens import FirstTokens, find_first_tokens
from gardenpath.models.filling.blanks import ANY_WORD
from gardenpath.models.filling.next_words import NextWords, list_words
from gardenpath.models.filling.subwords import find_whole_words
from gardenpath.models.protocol import Scorer
from gardenpath.models.tokens.words import Values
from gardenpath.models.word_lm.scorer import WordModel
from gardenpath.neural.full_precision import full_precision
from gardenpath.neural.inference.prefix_tree import fill_packs
from gardenpath.ragged import Ragged
from gardenpath.text import Sentence


class WordNetworkNextWords:
    def __init__(self, model: WordModel) -> None:
        self.model = model
        self.vocabulary = list_words(model.vocabulary)
        self.word_ids = [model.id_of_word[word] for word in self.vocabulary]

    @torch.inference_mode()
    @full_precision()
    def compute_bits(self, prefixes: Sequence[str]) -> Values:
        network, inputs = self.model.network, Ragged.from_lists([self._encode(prefix) for prefix in prefixes])
        bits = np.empty((len(prefixes), len(self.vocabulary)))
        for pack in fill_packs(inputs, inputs.stops - 1, network.pack_nodes):
            logits = network.compute_logits(network.compute_tree_states(pack)[pack.nodes]).cpu().double()
            nats = -(logits / self.model.readout.temperature).log_softmax(-1)
            bits[pack.rows] = nats[:, self.word_ids].numpy() / math.log(2)
        return bits

    def _encode(self, prefix: str) -> tuple[int, ...]:
        """Return the ids that the network reads before it predicts the word after the prefix."""
        encoding = self.model.vocabulary.encode(Sentence.from_text(prefix + ANY_WORD))
        last_token = (len(encoding.spans) - 1, len(encoding.spans))
        ((_, ids, _),) = self.model.plan_passes(encoding.sentences, last_token)
        return ids


class TransformerNextWords:
    """Each word of this vocabulary is one token, so the surprisal of its first token is its own."""

    def __init__(self, first_tokens: FirstTokens) -> None:
        self.first_tokens = first_tokens
        self.first_tokens.first_token_of_word |= find_whole_words(first_tokens.model.pretrained)
        self.vocabulary = list(self.first_tokens.first_token_of_word)

    def compute_bits(self, prefixes: Sequence[str]) -> Values:
        model, rows = self.first_tokens.model, []
        all_bits = self.first_tokens.compute_bits(prefixes, [self.vocabulary] * len(prefixes))
        for prefix, bits in zip(prefixes, all_bits, strict=True):
            if bits is None:
                raise GardenpathError(
                    f"{quote_excerpt(prefix)} is too long for {model.spec.name}, which takes "
                    f"{model.pretrained.window} tokens. Shorten it."
                )
            rows.append(bits)
        return np.stack(rows)


def find_next_words_of_network(model: Scorer) -> NextWords | None:
    if isinstance(model, WordModel):
        return WordNetworkNextWords(model)
    first_tokens = find_first_tokens(model)
    return TransformerNextWords(first_tokens) if first_tokens else None
