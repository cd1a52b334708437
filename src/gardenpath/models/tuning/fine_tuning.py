"""One run of fine-tuning: from a model and labelled examples to predictions. The model itself is never changed."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import numpy as np
import torch
from numpy.typing import NDArray

from gardenpath.errors import GardenpathError, log
from gardenpath.models.settings import ModelSettings
from gardenpath.models.tuning.classifier import (
    Classifier,
    FrozenEncoder,
    PooledBackbone,
    apply_in_batches,
    replace_tokens_by_states,
)
from gardenpath.models.tuning.encoding import Item, encode_sets
from gardenpath.models.tuning.examples import Example, hold_out_examples
from gardenpath.models.tuning.objective import Classification
from gardenpath.models.tuning.settings import Tuning
from gardenpath.models.tuning.tunable import Tunable, load_tunable
from gardenpath.neural.devices import is_out_of_memory
from gardenpath.neural.training.checkpoint import Checkpoint, Validation
from gardenpath.neural.training.loop import Schedule, run_training

_WEIGHT_DECAY = 0.01  # as in BERT
_FEW_UPDATES = 10


class RunSummary(TypedDict):
    """How a run went. `analyses.tuning.RUN_COLUMNS` explains each key."""

    n_train: int
    n_held_out: int
    learning_rate: float
    updates: int
    best_update: int
    held_out_mcc: float


@dataclass(frozen=True)
class Outcome:
    """`probabilities` holds an array of (examples, classes) for each set of examples, by the set's name."""

    probabilities: dict[str, NDArray[np.float64]]
    summary: RunSummary

    @property
    def predictions(self) -> dict[str, NDArray[np.intp]]:
        return {name: probabilities.argmax(1) for name, probabilities in self.probabilities.items()}


def fine_tune(
    model: ModelSettings,
    train: Sequence[Example],
    sets: Mapping[str, Sequence[Example]],
    tuning: Tuning,
    *,
    seed: int,
    checkpoint: Path | None = None,
    held_out: Sequence[Example] | None = None,
) -> Outcome:
    """Fine-tune a fresh copy of the model, and return its predictions.

    Args:
        model: The model. One that gardenpath trains has its trained folder as its `source`.
        train: The examples to learn from.
        sets: The examples to predict, by name. Their labels are never read.
        tuning: The settings.
        seed: It decides the head's first weights, the examples that are held out, the batches and the dropout.
        checkpoint: A file in which the state is saved now and then. A run with the same inputs resumes from it.
        held_out: The examples on which to stop early. By default they are a share of `train`.
    """
    n_classes = _count_classes(train, [*(held_out or ()), *(each for examples in sets.values() for each in examples)])
    if held_out is None:
        train, held_out = hold_out_examples(train, tuning.held_out, seed) if tuning.stops_early else (train, [])
    tunable = load_tunable(model)
    parts = encode_sets(tunable, [train, held_out, *sets.values()], tuning.max_tokens)
    schedule = _plan_schedule(model, tuning, seed, stops_early=tuning.stops_early and bool(held_out))
    key = _compute_checkpoint_key(tunable, parts[:2], tuning, seed)
    try:
        encoder, (train_items, held_out_items, *to_predict) = _prepare_encoder(tunable, parts, tuning)
        torch.manual_seed(seed)
        network = Classifier(encoder, train_items[0], n_classes, tuning.dropout)
        history = run_training(
            network,
            Classification(train_items, held_out_items, tuning.batch_size),
            schedule,
            Checkpoint(checkpoint, key, tuning.checkpoint_seconds, network.head.weight.device),
        )
        probabilities = [_predict(network, items, n_classes, tuning.batch_size) for items in to_predict]
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise GardenpathError(
            f"Fine-tuning {model.name} ran out of memory. Lower 'batch_size' or 'max_tokens', or set 'frozen: true'."
        ) from error
    summary = _summarise_run(history, schedule, len(train), len(held_out), tuning.batch_size)
    return Outcome(dict(zip(sets, probabilities, strict=True)), summary)


def _count_classes(train: Sequence[Example], others: Sequence[Example]) -> int:
    choice_counts = {len(example.choices) for example in (*train, *others)}
    if len(choice_counts) > 1 or choice_counts == {1}:
        raise GardenpathError("The examples need the same number of choices, and at least two. Correct the data.")
    labels = {example.label for example in train}
    if not labels or (choice_counts == {0} and len(labels) == 1):
        raise GardenpathError("The training examples have fewer than two classes. Add examples of each class.")
    return choice_counts.pop() or max(labels) + 1


def _plan_schedule(model: ModelSettings, tuning: Tuning, seed: int, stops_early: bool) -> Schedule:
    return Schedule(
        name=model.name,
        epochs=tuning.epochs,
        patience=tuning.patience if stops_early else None,
        learning_rate=tuning.choose_learning_rate(model),
        warm_up=tuning.warm_up,
        seed=seed,
        validate_every_batches=tuning.check_every if stops_early else None,
        weight_decay=_WEIGHT_DECAY,
    )


def _compute_checkpoint_key(tunable: Tunable, parts: Sequence[Sequence[Item]], tuning: Tuning, seed: int) -> str:
    settings = {key: value for key, value in tuning.dump_tuning().items() if key != "checkpoint_seconds"}
    return hashlib.sha256(json.dumps([tunable.content, settings, seed, parts]).encode()).hexdigest()


def _prepare_encoder(
    tunable: Tunable, parts: list[list[Item]], tuning: Tuning
) -> tuple[torch.nn.Module, list[list[Item]]]:
    """Return the encoder, and the items in the form that it takes. The first part holds the training items."""
    if not tuning.frozen:
        return PooledBackbone(tunable.backbone(), "first" if tunable.sees_later_tokens else "last"), parts
    # No single token of a frozen network has learned to sum the input up.
    encoder = PooledBackbone(tunable.backbone(), "mean")
    parts = [replace_tokens_by_states(encoder, items, tuning.batch_size) for items in parts]
    return FrozenEncoder(torch.stack([state for item in parts[0] for state in item.inputs])), parts


def _predict(network: Classifier, items: Sequence[Item], n_classes: int, batch_size: int) -> NDArray[np.float64]:
    if not items:
        return np.empty((0, n_classes))
    return apply_in_batches(network, items, batch_size).cpu().double().softmax(1).numpy()


def _summarise_run(
    history: list[Validation], schedule: Schedule, n_train: int, n_held_out: int, batch_size: int
) -> RunSummary:
    per_epoch = math.ceil(n_train / batch_size)
    interval = schedule.validate_every_batches or per_epoch
    steps_with_check = [*range(interval, per_epoch, interval), per_epoch]
    updates_at_check = [epoch * per_epoch + step for epoch in range(schedule.epochs) for step in steps_with_check]
    errors = [check[Classification.criterion] for check in history]
    best = len(history) - 1 if schedule.patience is None else errors.index(min(errors))
    if updates_at_check[-1] < _FEW_UPDATES:
        log.warning(
            f"Fine-tuning had fewer than {_FEW_UPDATES} updates, and can have learned little. Raise 'epochs', lower "
            "'batch_size', or add training examples."
        )
    return RunSummary(
        n_train=n_train,
        n_held_out=n_held_out,
        learning_rate=schedule.learning_rate,
        updates=updates_at_check[len(history) - 1],
        best_update=updates_at_check[best],
        held_out_mcc=history[best]["held_out_mcc"],
    )
