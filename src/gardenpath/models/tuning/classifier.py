"""The network that is fine-tuned: an encoder that sums an input up in one state, and a linear head on that state."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from gardenpath.models.tuning.encoding import Item, TokenInput
from gardenpath.neural.full_precision import full_precision

Pooling = Literal["first", "last", "mean"]
_HEAD_WEIGHT_SD = 0.02  # as in BERT
_SMALLEST_SD = 1e-6


class PooledBackbone(nn.Module):
    """Maps inputs to (inputs, hidden): the state of the first token, that of the last, or the mean of all."""

    def __init__(self, backbone: nn.Module, pooling: Pooling) -> None:
        super().__init__()
        self.backbone, self.pooling = backbone, pooling

    def forward(self, inputs: Sequence[TokenInput]) -> Tensor:
        device = next(self.backbone.parameters()).device
        longest = max(len(each.ids) for each in inputs)
        ids = torch.tensor([each.ids + [0] * (longest - len(each.ids)) for each in inputs], device=device)
        lengths, second_starts = torch.tensor([(len(each.ids), each.second_start) for each in inputs], device=device).T
        positions = torch.arange(longest, device=device)
        is_token = positions < lengths[:, None]  # (batch, time)
        # A network that is spread over several GPUs may end on another one.
        states: Tensor = self.backbone(ids, is_token, is_token & (positions >= second_starts[:, None])).to(device)
        if self.pooling == "first":
            return states[:, 0]
        if self.pooling == "last":
            return states[torch.arange(len(inputs), device=device), lengths - 1]
        means: Tensor = states.masked_fill(~is_token[..., None], 0).sum(1) / lengths[:, None]
        return means


class FrozenEncoder(nn.Module):
    """Stands in for a frozen encoder, whose states have been computed once. It gives them as z-scores."""

    def __init__(self, training_states: Tensor) -> None:
        super().__init__()
        self.mean = training_states.mean(0)
        self.sd = training_states.std(0).clamp(min=_SMALLEST_SD)

    def forward(self, inputs: Sequence[Tensor]) -> Tensor:
        return (torch.stack(list(inputs)) - self.mean) / self.sd


class Classifier(nn.Module):
    """Maps items to logits, as (items, classes). For multiple choice, the head gives each choice a single logit."""

    def __init__(self, encoder: nn.Module, sample: Item, n_classes: int, dropout: float) -> None:
        super().__init__()
        self.encoder = encoder
        with torch.no_grad():
            state = encoder.eval()(sample.inputs)
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Linear(state.shape[1], n_classes // len(sample.inputs))
        nn.init.normal_(self.head.weight, std=_HEAD_WEIGHT_SD)
        nn.init.zeros_(self.head.bias)
        self.head.to(state.device)

    def forward(self, items: Sequence[Item]) -> Tensor:
        states = self.encoder([each for item in items for each in item.inputs])
        logits: Tensor = self.head(self.dropout(states))
        return logits.reshape(len(items), -1)


@torch.no_grad()
@full_precision()
def apply_in_batches(compute: Callable[[list[Item]], Tensor], items: Sequence[Item], batch_size: int) -> Tensor:
    """Return a row for each item, in the order given. Items of similar length are computed together."""
    order = np.argsort([item.length for item in items], kind="stable")
    batches = [order[start : start + batch_size] for start in range(0, len(order), batch_size)]
    rows = torch.cat([compute([items[index] for index in batch]) for batch in batches])
    return rows[torch.as_tensor(np.argsort(order), device=rows.device)]


def replace_tokens_by_states(encoder: PooledBackbone, items: Sequence[Item], batch_size: int) -> list[Item]:
    def compute_states(batch: list[Item]) -> Tensor:
        states: Tensor = encoder([each for item in batch for each in item.inputs])
        return torch.unflatten(states, 0, (len(batch), -1))  # (items, choices, hidden)

    if not items:
        return []
    encoder.eval()
    states = apply_in_batches(compute_states, items, batch_size)
    # With one length for all, batches are drawn wholly at random.
    return [Item(list(its_states), 1, item.label) for its_states, item in zip(states, items, strict=True)]
