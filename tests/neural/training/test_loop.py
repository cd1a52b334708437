"""The loop with an objective that is not a language model's."""

import pytest
import torch
from torch import nn

from gardenpath.neural.training.checkpoint import Checkpoint
from gardenpath.neural.training.loop import Schedule, run_training
from gardenpath.neural.training.objective import Objective

INPUTS = torch.linspace(-1, 1, 12)[:, None]


class Line(Objective):
    """Learning y = 2x, with validation figures that are given in advance."""

    epoch_size, batch_size, criterion = 12, 3, "error"

    def __init__(self, figures=None, dies_at_batch=None):
        self.figures, self.dies_at_batch = figures, dies_at_batch
        self.batches_seen, self.validated_weights = 0, []

    def draw_batches(self, rng):
        return list(rng.permutation(12).reshape(4, 3))

    def measure_batch(self, batch):
        return len(batch)

    def compute_loss(self, network, batch):
        self.batches_seen += 1
        if self.batches_seen == self.dies_at_batch:
            raise KeyboardInterrupt
        return (network(INPUTS[batch]) - 2 * INPUTS[batch]).square().sum(), len(batch)

    def validate(self, network, train_nats):
        self.validated_weights.append(network[1].weight.item())
        error = self.figures.pop(0) if self.figures else (network(INPUTS) - 2 * INPUTS).square().mean().item()
        return {"error": error, "train": train_nats}


def train(objective, path=None, patience=2):
    torch.manual_seed(1)
    network = nn.Sequential(nn.Dropout(0.2), nn.Linear(1, 1))
    schedule = Schedule(
        name="line", epochs=3, patience=patience, learning_rate=0.1, warm_up=0.1, seed=1, validate_every_batches=3
    )
    history = run_training(network, objective, schedule, Checkpoint(path, "key", 0, torch.device("cpu")))
    return network[1].weight.item(), history


def test_training_stops_within_an_epoch_and_keeps_the_best_weights():
    objective = Line(figures=[5, 4, 3, 3, 7, 1])
    weight, history = train(objective)
    assert [(entry["epoch"], entry["error"]) for entry in history] == [(1, 5), (1, 4), (2, 3), (2, 3), (3, 7)]
    assert objective.batches_seen == 11
    assert weight == objective.validated_weights[2] != objective.validated_weights[-1]


def test_without_patience_the_last_weights_are_kept():
    objective = Line(figures=[1, 2, 3, 4, 5, 6])
    weight, history = train(objective, patience=None)
    assert len(history) == 6
    assert weight == objective.validated_weights[-1] != objective.validated_weights[0]


@pytest.mark.parametrize("batch", [2, 4, 5, 9, 12])
def test_a_run_killed_at_any_batch_resumes_to_the_same_result(tmp_path, batch):
    with pytest.raises(KeyboardInterrupt):
        train(Line(dies_at_batch=batch), tmp_path / "checkpoint")
    resumed = Line()
    assert train(resumed, tmp_path / "checkpoint") == train(Line())
    assert resumed.batches_seen == 12 - (batch - 1)
