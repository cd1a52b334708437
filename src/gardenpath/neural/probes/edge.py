"""The edge probe of Tenney et al. (2019), which labels one span or two from a learned mix of layers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from gardenpath.neural.training.objective import Objective
from gardenpath.ragged import Indexes, Ragged

_SIZE = 256
_DROPOUT = 0.3
_SENTENCES_PER_BATCH = 32
# The paper trains for tens of thousands of steps. The mix learns this much faster than the rest, so that it leaves
# its uniform start within some hundreds.
_MIX_SPEED = 10


class EdgeBatch(NamedTuple):
    """Some sentences with their examples."""

    states: Tensor  # (layers, tokens, width)
    spans: list[Ragged]  # For each of an example's one or two spans, this has the tokens of every example.
    labels: Indexes


class EdgeProbe(nn.Module):
    def __init__(self, layer_count: int, width: int, span_count: int, class_count: int) -> None:
        super().__init__()
        self.mix_logits = nn.Parameter(torch.zeros(layer_count))
        self.gamma = nn.Parameter(torch.ones(()))
        self.poolers = nn.ModuleList(_SpanPooler(width) for _ in range(span_count))
        output = nn.Linear(_SIZE, class_count)
        nn.init.constant_(output.bias, -np.log(class_count - 1))  # Each label starts at the probability 1 / classes.
        self.classifier = nn.Sequential(
            nn.Linear(span_count * _SIZE, _SIZE), nn.Tanh(), nn.LayerNorm(_SIZE), nn.Dropout(_DROPOUT), output
        )

    @property
    def mix_weights(self) -> Tensor:
        return (_MIX_SPEED * self.mix_logits).softmax(0)

    def forward(self, batch: EdgeBatch) -> Tensor:
        """Return a logit for each example and label. Each label is a yes-or-no decision of its own."""
        mixed = torch.tensordot(self.gamma * self.mix_weights, batch.states.to(self.gamma.device), dims=1)
        pooled = [pooler(mixed, spans) for pooler, spans in zip(self.poolers, batch.spans, strict=True)]
        logits: Tensor = self.classifier(torch.cat(pooled, dim=1))
        return logits


class _SpanPooler(nn.Module):
    """Projects each token, and averages a span's tokens with learned attention."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.projection = nn.Linear(width, _SIZE)
        self.attention = nn.Linear(_SIZE, 1)

    def forward(self, states: Tensor, spans: Ragged) -> Tensor:
        """Map (tokens, width) to (spans, size)."""
        tokens, span_of_token = (torch.tensor(part, device=states.device) for part in (spans.values, spans.find_rows()))
        projected = self.projection(states)[tokens]
        scores = self.attention(projected)[:, 0]
        # This is a softmax within each span.
        peaks = scores.new_full((len(spans),), -torch.inf).scatter_reduce(0, span_of_token, scores.detach(), "amax")
        weights = (scores - peaks[span_of_token]).exp()
        weights = weights / weights.new_zeros(len(spans)).index_add(0, span_of_token, weights)[span_of_token]
        pooled: Tensor = projected.new_zeros(len(spans), _SIZE).index_add(
            0, span_of_token, weights[:, None] * projected
        )
        return pooled


class EdgeObjective(Objective[EdgeProbe, Indexes]):
    """Binary cross-entropy. A batch is the numbers of some sentences, which `load_batch` reads from the disk."""

    batch_size = _SENTENCES_PER_BATCH
    criterion = "valid_error"

    def __init__(self, load_batch: Callable[[Indexes], EdgeBatch], train: Indexes, valid: Indexes) -> None:
        self.load_batch, self.train, self.valid = load_batch, train, valid
        self.epoch_size = len(train)

    def draw_batches(self, rng: np.random.Generator) -> Sequence[Indexes]:
        return _cut_into_batches(rng.permutation(self.train))

    def measure_batch(self, batch: Indexes) -> int:
        return len(batch)

    def compute_loss(self, network: EdgeProbe, batch: Indexes) -> tuple[Tensor, int]:
        loaded = self.load_batch(batch)
        logits = network(loaded)
        targets = functional.one_hot(torch.tensor(loaded.labels), logits.shape[1]).to(logits)
        return functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum"), logits.numel()

    def validate(self, network: EdgeProbe, train_nats: float) -> dict[str, float]:
        numerators, denominators = self.count_f1_parts(network, self.valid)
        return {"valid_error": 1 - numerators.sum() / denominators.sum()}

    @torch.no_grad()
    def count_f1_parts(self, network: EdgeProbe, sentences: Indexes) -> NDArray[np.float64]:
        """Return each example's part of the numerator, and of the denominator, of the micro-averaged F1.

        F1 = 2 right labels / (predicted labels + true labels), and an example has one true label.
        """
        parts = []
        for batch in map(self.load_batch, _cut_into_batches(sentences)):
            is_predicted = network(batch).cpu().numpy() > 0
            is_found = is_predicted[np.arange(len(batch.labels)), batch.labels]
            parts.append(np.stack([2 * is_found, is_predicted.sum(axis=1) + 1]))
        return np.concatenate(parts, axis=1).astype(float)


def _cut_into_batches(sentences: Indexes) -> list[Indexes]:
    return np.split(sentences, range(_SENTENCES_PER_BATCH, len(sentences), _SENTENCES_PER_BATCH))
