"""The one training loop. It is seeded, validates regularly, stops when that no longer improves, and resumes."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from gardenpath.errors import GardenpathError
from gardenpath.neural.full_precision import full_precision
from gardenpath.neural.training.checkpoint import Checkpoint, Progress, Validation
from gardenpath.neural.training.objective import Objective
from gardenpath.progress import ProgressBar

MAX_NATS_PER_TARGET = 100
"""A mean loss above this shows that training has diverged."""


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """How long and how fast a network is trained."""

    name: str
    """What messages call the network."""
    epochs: int
    patience: int | None
    """Training stops after so many validations without a gain. With None it never does, and keeps the last weights."""
    learning_rate: float
    warm_up: float
    """The learning rate rises during this share of the training."""
    seed: int
    """The seed of the batches. The caller seeds PyTorch before it builds the network."""
    validate_every_batches: int | None = None
    """The network is validated after each epoch, and also after every so many batches."""
    weight_decay: float = 0.1
    max_gradient_norm: float = 1.0


def run_training(
    network: torch.nn.Module, objective: Objective[Any, Any], schedule: Schedule, checkpoint: Checkpoint
) -> list[Validation]:
    """Train the network in place, on the device where it is. Leave it with its best weights, and return its history."""
    total_size = schedule.epochs * objective.epoch_size
    optimizer = _create_optimizer(network, schedule)
    progress = checkpoint.restore(network, optimizer)

    label = f"Training {schedule.name}"
    with ProgressBar(total_size, progress.seen, desc=label, unit_scale=True, mininterval=5) as progress_bar:
        while progress.epochs_done < schedule.epochs and not _has_lost_patience(progress, objective, schedule):
            # Each epoch has a generator of its own, so that a resumed epoch has the same batches.
            batches = objective.draw_batches(np.random.default_rng([schedule.seed, progress.epochs_done]))
            for batch in batches[progress.step :]:
                size = objective.measure_batch(batch)
                progress.seen += size
                _set_learning_rate(optimizer, schedule, share_done=progress.seen / total_size)
                _take_step(network, optimizer, objective, batch, schedule, progress)
                progress_bar.update(size)
                if progress.step == len(batches) or _is_validation_due(progress, schedule):
                    _validate(network, objective, schedule, progress)
                    figure = progress.history[-1][objective.shown_figure]
                    progress_bar.set_postfix(**{objective.shown_figure: f"{figure:.4g}"}, refresh=False)
                checkpoint.save_if_due(progress, network, optimizer)
                if _has_lost_patience(progress, objective, schedule):
                    break
            if progress.targets:  # A checkpoint of an earlier release may end just before its epoch's validation.
                _validate(network, objective, schedule, progress)
            progress.epochs_done += 1
            progress.step = 0
    if schedule.patience is not None:
        network.load_state_dict(progress.best)
    network.train(False)
    return progress.history


def _create_optimizer(network: torch.nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    matrices = [weight for weight in weights if weight.ndim > 1]
    biases = [weight for weight in weights if weight.ndim <= 1]
    groups = [{"params": matrices, "weight_decay": schedule.weight_decay}, {"params": biases, "weight_decay": 0.0}]
    return torch.optim.AdamW(groups, fused=True)


def _set_learning_rate(optimizer: torch.optim.Optimizer, schedule: Schedule, share_done: float) -> None:
    """Follow a linear warm-up, and then a linear decay to zero."""
    rising = share_done / schedule.warm_up if schedule.warm_up else 1.0
    for group in optimizer.param_groups:
        group["lr"] = schedule.learning_rate * min(rising, 1 - share_done)


def _take_step(
    network: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    objective: Objective[Any, Any],
    batch: object,
    schedule: Schedule,
    progress: Progress,
) -> None:
    network.train()
    nats, target_count = objective.compute_loss(network, batch)
    optimizer.zero_grad()
    (nats / objective.batch_size).backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), schedule.max_gradient_norm)
    optimizer.step()
    progress.step += 1
    progress.nats += nats.item()
    progress.targets += target_count
    if math.isnan(progress.nats) or progress.nats > MAX_NATS_PER_TARGET * progress.targets:
        raise GardenpathError(f"Training '{schedule.name}' diverged. Lower its 'learning_rate'.")


def _is_validation_due(progress: Progress, schedule: Schedule) -> bool:
    return schedule.validate_every_batches is not None and progress.step % schedule.validate_every_batches == 0


@torch.no_grad()
@full_precision()
def _validate(network: torch.nn.Module, objective: Objective[Any, Any], schedule: Schedule, progress: Progress) -> None:
    network.train(False)
    figures = objective.validate(network, progress.nats / max(progress.targets, 1))
    progress.history.append({"epoch": progress.epochs_done + 1, **figures})
    progress.nats, progress.targets = 0.0, 0
    if schedule.patience is not None and _count_validations_since_best(progress, objective) == 0:
        progress.best = {name: weight.to("cpu", copy=True) for name, weight in network.state_dict().items()}


def _has_lost_patience(progress: Progress, objective: Objective[Any, Any], schedule: Schedule) -> bool:
    return schedule.patience is not None and _count_validations_since_best(progress, objective) >= schedule.patience


def _count_validations_since_best(progress: Progress, objective: Objective[Any, Any]) -> int:
    figures = [validation[objective.criterion] for validation in progress.history]
    if not figures:
        return 0
    return len(figures) - 1 - figures.index(min(figures))
