"""What a network is trained for. The one loop (`loop.py`) serves every objective."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

import numpy as np
from torch import Tensor

NetworkT = TypeVar("NetworkT")
BatchT = TypeVar("BatchT")


class Objective(ABC, Generic[NetworkT, BatchT]):
    """The data and the loss of one training. Sizes are in a unit of the objective's choice, such as tokens."""

    epoch_size: int
    """The size of all batches of one epoch together."""
    batch_size: int
    """The size of a full batch. A batch's total loss is divided by it, so that a small batch takes a small step."""
    criterion: str
    """The name of the figure from `validate` that decides which weights are best. Lower is better."""

    @property
    def shown_figure(self) -> str:
        """The name of the figure from `validate` that the progress bar shows."""
        return self.criterion

    @abstractmethod
    def draw_batches(self, rng: np.random.Generator) -> Sequence[BatchT]:
        """Return one epoch's batches. They must depend on `rng` alone, so that a resumed epoch has the same ones."""

    @abstractmethod
    def measure_batch(self, batch: BatchT) -> int:
        """Return the batch's size."""

    @abstractmethod
    def compute_loss(self, network: NetworkT, batch: BatchT) -> tuple[Tensor, int]:
        """Return the batch's total loss in nats, and the number of things that were predicted."""

    @abstractmethod
    def validate(self, network: NetworkT, train_nats: float) -> dict[str, float]:
        """Measure the network on held-out data, and return the figures for its history.

        `train_nats` is the mean loss of a prediction in training since the last validation. The loop has switched
        dropout and gradients off.
        """
