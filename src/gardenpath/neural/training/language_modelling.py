"""Training a network to predict the tokens of a corpus."""

import hashlib
import json
import math
from pathlib import Path
from typing import Any, Protocol, TypedDict, cast

import numpy as np
import torch
from torch import Tensor

from gardenpath.corpora.corpus import Ids, Splits
from gardenpath.errors import log
from gardenpath.neural.devices import choose_device
from gardenpath.neural.full_precision import full_precision
from gardenpath.neural.training.batches import Batch, choose_batch_size, draw_batches, draw_epoch_batches, pad_batch
from gardenpath.neural.training.checkpoint import Checkpoint, Epoch
from gardenpath.neural.training.loop import MAX_NATS_PER_TARGET, Schedule, run_training
from gardenpath.neural.training.objective import Objective

_EVALUATION_BATCH_TOKENS = 2000


class Learner(Protocol):
    """A torch module that computes its own loss."""

    def compute_loss(self, sentences: Tensor) -> tuple[Tensor, int]:
        """Return the total loss in nats of (time, batch) sentences, and the number of tokens that were predicted."""

    def parameters(self) -> Any: ...
    def to(self, device: torch.device) -> Any: ...
    def train(self, mode: bool = True) -> Any: ...


class TrainingSettings(Protocol):
    """What training needs of a model's settings."""

    name: str
    device: str
    epochs: int
    patience: int  # Training stops after so many epochs without a better validation perplexity.
    batch_tokens: int
    learning_rate: float
    warm_up: float
    seed: int
    checkpoint_seconds: float

    def dump_training_settings(self) -> dict[str, Any]:
        """Return all settings that shape the trained network. A checkpoint of other settings is not resumed."""


class NetworkResults(TypedDict):
    parameters: int
    test_perplexity: float | None
    history: list[Epoch]


class LanguageModelling(Objective[Learner, Batch]):
    """The objective of predicting a corpus. Sizes are numbers of tokens."""

    criterion = "valid_perplexity"

    def __init__(self, splits: Splits, batch_tokens: int) -> None:
        self.splits = splits
        self.epoch_size = len(splits.train)
        self.batch_size = choose_batch_size(batch_tokens, self.epoch_size)
        self.validation_ids = splits.valid
        if len(splits.valid) == 0:
            log.warning("The corpus is too small to hold sentences out: the model was validated on its training text.")
            self.validation_ids = splits.train

    def draw_batches(self, rng: np.random.Generator) -> list[Batch]:
        return draw_epoch_batches(self.splits, self.batch_size, rng)

    def measure_batch(self, batch: Batch) -> int:
        return sum(len(sentence) for sentence in batch)

    def compute_loss(self, network: Learner, batch: Batch) -> tuple[Tensor, int]:
        return _compute_batch_loss(network, batch)

    def validate(self, network: Learner, train_nats: float) -> dict[str, float]:
        return {
            "train_perplexity": math.exp(train_nats),
            "valid_perplexity": compute_perplexity(network, self.validation_ids),
        }


def train_network(
    network: Learner, splits: Splits, settings: TrainingSettings, recipe: int, checkpoint_file: Path | None
) -> NetworkResults:
    """Train the network in place, leave it with the weights of its best epoch, and measure it on the test text."""
    device = choose_device(settings.device)
    key = compute_checkpoint_key(splits, settings, recipe)
    checkpoint = Checkpoint(checkpoint_file, key, settings.checkpoint_seconds, device)
    objective = LanguageModelling(splits, settings.batch_tokens)
    history = run_training(network.to(device), objective, create_schedule(settings), checkpoint)
    return {
        "parameters": sum(weight.numel() for weight in network.parameters()),
        "test_perplexity": compute_perplexity(network, splits.test) if len(splits.test) else None,
        "history": cast(list[Epoch], history),
    }


def create_schedule(settings: TrainingSettings) -> Schedule:
    return Schedule(
        name=settings.name,
        epochs=settings.epochs,
        patience=settings.patience,
        learning_rate=settings.learning_rate,
        warm_up=settings.warm_up,
        seed=settings.seed,
    )


def compute_checkpoint_key(splits: Splits, settings: TrainingSettings, recipe: int) -> str:
    # The text itself stands for the corpus's settings, which hold paths.
    shaping_settings = {key: value for key, value in settings.dump_training_settings().items() if key != "corpus"}
    part_sizes = [len(part) for part in splits.parts]
    digest = hashlib.sha256(json.dumps([recipe, shaping_settings, splits.vocabulary, part_sizes]).encode())
    digest.update(splits.train.tobytes() + splits.valid.tobytes())
    return digest.hexdigest()


@torch.no_grad()
@full_precision()
def compute_perplexity(network: Learner, ids: Ids) -> float:
    """Return the perplexity per predicted token. A causal network predicts all, with the end of each sentence."""
    network.train(False)
    batches = draw_batches(ids, _EVALUATION_BATCH_TOKENS, np.random.default_rng(0))
    losses = [_compute_batch_loss(network, batch) for batch in batches]
    total_nats = sum(nats.item() for nats, _ in losses)
    target_count = sum(count for _, count in losses)
    return math.exp(min(total_nats / max(target_count, 1), MAX_NATS_PER_TARGET))


def _compute_batch_loss(network: Learner, batch: Batch) -> tuple[Tensor, int]:
    return network.compute_loss(pad_batch(batch, next(network.parameters()).device))
