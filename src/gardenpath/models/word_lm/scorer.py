"""Scoring with a word-level network. Each distinct prefix is computed once."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor

from gardenpath.corpora.vocabulary import Vocabulary, choose_start_token
from gardenpath.corpora.word_tokens import Hyphens
from gardenpath.models.protocol import ModelInfo
from gardenpath.models.settings import ModelSettings
from gardenpath.models.tokens.word_level import create_word_level_tokens
from gardenpath.models.tokens.words import Words
from gardenpath.neural.devices import choose_device
from gardenpath.neural.full_precision import full_precision
from gardenpath.neural.inference.prefix_tree import Pack, fill_packs
from gardenpath.neural.inference.readout import BITS, ENTROPY, Answers, Readout, create_answers
from gardenpath.progress import advance_step
from gardenpath.ragged import Indexes, Ragged
from gardenpath.text import Sentence, Span

_LOGITS_AT_ONCE = 2**22


class Network(Protocol):
    """What scoring needs of a network. `WordNetwork` explains each part."""

    pack_nodes: int

    def compute_tree_states(self, pack: Pack) -> Tensor: ...
    def compute_logits(self, states: Tensor) -> Tensor: ...
    def to(self, device: torch.device, dtype: torch.dtype) -> Any: ...
    def eval(self) -> Any: ...


class WordModel:
    """A network with its vocabulary.

    `separator` is the token that stands before each sentence. With `carries_state`, the network was trained on running
    text, and so a sentence is scored after those before it.
    """

    def __init__(
        self,
        network: Network,
        words: Sequence[str],
        settings: ModelSettings,
        *,
        content: str,
        separator: str,
        splits_sentences: bool,
        carries_state: bool,
        treebank_hyphens: Hyphens | None = None,
    ) -> None:
        self.network = network
        device = choose_device(settings.device)
        network.to(device, getattr(torch, settings.precision)).eval()
        self.id_of_word = {word: id_ for id_, word in enumerate(words)}
        self.vocabulary = Vocabulary(self.id_of_word, splits_sentences, treebank_hyphens)
        self.separator = separator
        self.carries_state = carries_state
        self.start_token = choose_start_token(settings.start_token, self.id_of_word, separator)
        self.readout = Readout(settings.temperature, settings.entropy)
        self.info: ModelInfo = {
            "family": settings.type,
            "content": content,
            "start_token": self.start_token,
            "splits_sentences": splits_sentences,
            "uses_context": carries_state,
            "temperature": settings.temperature,
            "entropy": settings.entropy,
            "precision": settings.precision,
        }
        if settings.type == "lstm" and device.type == "cuda" and settings.precision == "float32":
            self.info["tf32"] = False  # Without this entry, the cache key may lead to scores that cuDNN made in TF32.

    def score(self, sentences: Sequence[Sentence]) -> Ragged:
        encodings = [self.vocabulary.encode(sentence) for sentence in sentences]
        tokens = create_word_level_tokens(encodings)

        sequences, targets, first_tokens = [], [], []
        wanted = zip(*(bounds.tolist() for bounds in Words(sentences).find_wanted_tokens(tokens)), strict=True)
        for encoding, wanted_tokens, start in zip(encodings, wanted, tokens.starts.tolist(), strict=True):
            for first, sequence, its_targets in self.plan_passes(encoding.sentences, wanted_tokens):
                sequences.append(sequence)
                targets.append(its_targets)
                first_tokens.append(start + first)
        inputs, to_score = Ragged.from_lists(sequences), Ragged.from_lists(targets)
        places = Ragged.from_ranges(inputs.stops - to_score.lengths, inputs.stops).values

        answers = create_answers(len(places))
        for pack in fill_packs(inputs, places, self.network.pack_nodes):
            answers[pack.rows] = self._answer_pack(pack, to_score.values[pack.rows])
            advance_step(len(pack.rows) / len(places))
        scored = np.repeat(np.array(first_tokens, dtype=np.intp), to_score.lengths) + to_score.find_columns()
        tokens.values["bits"][scored] = answers[:, BITS]
        tokens.values["entropy_bits"][scored] = answers[:, ENTROPY]
        return tokens

    def plan_passes(self, sentences: list[list[str]], wanted: Span) -> Iterator[tuple[int, tuple[int, ...], list[int]]]:
        """For each sentence of a text, yield the index of its first token to score, the inputs and the targets."""
        context = [self.id_of_word[self.start_token]] if self.start_token else []
        offset = 0
        for words in sentences:
            ids = [self.id_of_word[word] for word in words]
            first_with_context = 0 if context else 1
            first = max(wanted[0] - offset, first_with_context)
            stop = min(wanted[1] - offset, len(ids))
            if first < stop:
                yield offset + first, (*context, *ids[: stop - 1]), ids[first:stop]
            earlier_text = context + ids if self.carries_state else []
            context = [*earlier_text, self.id_of_word[self.separator]]
            offset += len(ids)

    @torch.inference_mode()
    @full_precision()
    def _answer_pack(self, pack: Pack, targets: Indexes) -> Answers:
        states = self.network.compute_tree_states(pack)
        nodes, context_of_target = np.unique(pack.nodes, return_inverse=True)
        answers = create_answers(len(targets))
        step = max(_LOGITS_AT_ONCE // len(self.id_of_word), 1)
        for start in range(0, len(nodes), step):
            in_step = (context_of_target >= start) & (context_of_target < start + step)
            logits = self.network.compute_logits(states[nodes[start : start + step]])
            contexts = context_of_target[in_step] - start
            answers[in_step] = self.readout.start_reading([logits], contexts, targets[in_step]).wait()
        return answers
