"""Scoring with a word-level LSTM, each distinct prefix once."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from gardenpath.models.devices import choose_device
from gardenpath.models.prefix_tree import Pack, Query, in_tree_order, packs
from gardenpath.models.protocol import Tokens, wanted_tokens
from gardenpath.models.readout import BITS, ENTROPY, Answers, Readout, no_answers
from gardenpath.models.word_level import WordTokenizer
from gardenpath.study.models import Scoring
from gardenpath.text import Sentence

_PACK_NODES = 8192
_LOGITS_AT_ONCE = 2**22


class Recurrent(Protocol):
    embedding: nn.Embedding
    lstm: nn.LSTM

    def logits(self, states: Tensor) -> Tensor: ...
    def to(self, device: torch.device, dtype: torch.dtype) -> Any: ...
    def eval(self) -> Any: ...


class LstmModel:
    """`separator` opens each sentence. With `carries_state`, the model was trained on running text."""

    def __init__(
        self,
        network: Recurrent,
        vocabulary: Sequence[str],
        scoring: Scoring,
        *,
        content: str,
        separator: str,
        splits_sentences: bool,
        carries_state: bool,
    ) -> None:
        self.device = choose_device(scoring.device)
        self.network = network
        network.to(self.device, getattr(torch, scoring.precision)).eval()
        self.ids = {word: id_ for id_, word in enumerate(vocabulary)}
        self.tokenizer = WordTokenizer(self.ids, splits_sentences)
        self.separator, self.carries_state = separator, carries_state
        self.start = self.tokenizer.start_token(scoring.start_token, separator)
        self.readout = Readout(scoring.temperature, scoring.entropy)
        self.info: dict[str, Any] = {
            "family": "lstm",
            "content": content,
            "start_token": self.start,
            "splits_sentences": splits_sentences,
            "uses_context": carries_state,
        } | scoring.model_dump(include={"precision", "temperature", "entropy"})

    def score(self, sentences: Sequence[Sentence]) -> list[Tokens]:
        queries: list[Query] = []
        scored, rows = [], 0
        destinations = []
        for sentence in sentences:
            tokens, parts = self.tokenizer.encode(sentence)
            first, stop = wanted_tokens(tokens, sentence)
            history = [self.ids[self.start]] if self.start else []
            offset = 0
            for words in parts:
                ids = [self.ids[word] for word in words]
                begin, end = max(first - offset, 0 if history else 1), min(stop - offset, len(ids))
                if begin < end:
                    queries.append(Query((*history, *ids[: end - 1]), ids[begin:end], rows))
                    destinations.append(tokens[offset + begin : offset + end])
                    rows += end - begin
                history = [*(history + ids if self.carries_state else []), self.ids[self.separator]]
                offset += len(ids)
            scored.append(tokens)
        answers = no_answers(rows)
        for pack in packs(in_tree_order(queries), _PACK_NODES):
            answers[pack.rows] = self._answer(pack)
        for query, destination in zip(queries, destinations, strict=True):
            found = answers[query.row : query.row + len(destination)]
            destination["bits"], destination["entropy_bits"] = found[:, BITS], found[:, ENTROPY]
        return scored

    @torch.inference_mode()
    def _answer(self, pack: Pack) -> Answers:
        lstm = self.network.lstm
        tokens, parents, depths = (
            torch.tensor(v, device=self.device) for v in (pack.tokens, pack.parents, pack.depths)
        )
        # One spare column stays zero: it is what a root's parent, -1, points at.
        hidden = self.network.embedding.weight.new_zeros(lstm.num_layers, len(tokens) + 1, lstm.hidden_size)
        cell = hidden.clone()
        for level in depths.argsort(stable=True).split(depths.bincount().tolist()):
            inputs = self.network.embedding(tokens[level])[None]  # (1, nodes at this depth, embedding)
            _, (hidden[:, level], cell[:, level]) = lstm(inputs, (hidden[:, parents[level]], cell[:, parents[level]]))

        distinct, contexts = np.unique(pack.nodes, return_inverse=True)
        answers, targets = no_answers(len(contexts)), np.array(pack.targets)
        step = max(_LOGITS_AT_ONCE // len(self.ids), 1)
        for start in range(0, len(distinct), step):
            here = (contexts >= start) & (contexts < start + step)
            logits = self.network.logits(hidden[-1, distinct[start : start + step]])
            answers[here] = self.readout([logits], torch.tensor(contexts[here] - start), torch.tensor(targets[here]))
        return answers
