"""Classification, as an objective of the one training loop."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gardenpath.models.tuning.classifier import Classifier, apply_in_batches
from gardenpath.models.tuning.encoding import Item
from gardenpath.neural.training.objective import Objective
from gardenpath.stats.classification import compute_mcc

# Sorting a whole epoch would save a little more padding, but the same examples would always meet in a batch.
_BATCHES_SORTED_TOGETHER = 20


class Classification(Objective[Classifier, list[Item]]):
    """Cross-entropy on the training items. Sizes are numbers of examples."""

    criterion = "held_out_error"

    def __init__(self, train: Sequence[Item], held_out: Sequence[Item], batch_size: int) -> None:
        self.train, self.held_out = train, held_out
        self.epoch_size, self.batch_size = len(train), batch_size

    @property
    def shown_figure(self) -> str:
        return "held_out_mcc"

    def draw_batches(self, rng: np.random.Generator) -> list[list[Item]]:
        """Return batches in random order. Each holds items of similar length, so that it needs little padding."""
        shuffled = [self.train[index] for index in rng.permutation(len(self.train))]
        pool_size = _BATCHES_SORTED_TOGETHER * self.batch_size
        batches = []
        for pool_start in range(0, len(shuffled), pool_size):
            pool = sorted(shuffled[pool_start : pool_start + pool_size], key=lambda item: item.length)
            batches += [pool[start : start + self.batch_size] for start in range(0, len(pool), self.batch_size)]
        return [batches[index] for index in rng.permutation(len(batches))]

    def measure_batch(self, batch: list[Item]) -> int:
        return len(batch)

    def compute_loss(self, network: Classifier, batch: list[Item]) -> tuple[Tensor, int]:
        logits = network(batch)
        labels = torch.tensor([item.label for item in batch], device=logits.device)
        return functional.cross_entropy(logits, labels, reduction="sum"), len(batch)

    def validate(self, network: Classifier, train_nats: float) -> dict[str, float]:
        if not self.held_out:
            return {self.criterion: train_nats, "held_out_mcc": float("nan")}
        logits = apply_in_batches(network, self.held_out, self.batch_size).cpu()
        labels = torch.tensor([item.label for item in self.held_out])
        mcc = compute_mcc(labels.numpy(), logits.argmax(1).numpy())
        # A network that still gives one answer to everything has an MCC of 0. A falling loss then counts as a gain.
        error = -mcc if mcc > 0 else functional.cross_entropy(logits, labels).item()
        return {self.criterion: error, "held_out_mcc": mcc}
