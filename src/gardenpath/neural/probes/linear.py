"""The linear probe: a multinomial logistic regression, which stops early on validation data.

scikit-learn's needs all rows in memory, and cannot stop on given validation data. The tests compare the two.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from gardenpath.neural.full_precision import full_precision
from gardenpath.neural.probes.row_files import Matrix, RowFile
from gardenpath.neural.threads import limit_threads
from gardenpath.ragged import Indexes

_MAX_ITERATIONS = 300
# As in Hewitt & Liang (2019), training ends after five checks in a row that gain less than this.
_PATIENCE = 5
_MIN_GAIN_NATS = 0.001
# Among correlated features, L-BFGS may gain nothing for many steps before it finds the label's direction. So the short
# patience applies only once the validation loss has clearly risen above its best.
_OVERFITTING_RATIO = 1.2
_PATIENCE_ON_A_PLATEAU = 30
_ROUNDING_ERROR = 1e-5  # A feature that varies by less than this share of the typical feature's size is constant.
# NumPy and PyTorch take turns on each chunk, and the idle threads of each would spin on the other's cores.
_TORCH_THREADS = 1


@dataclass(frozen=True)
class LinearProbe:
    """The logits of the classes are `features @ weights + bias`."""

    weights: Matrix
    bias: Matrix

    def check_labels(self, features: RowFile, rows: range, labels: Indexes) -> NDArray[np.bool_]:
        """Return whether each row's label is the probe's first choice. `labels` has one for every row of the file."""
        chunks = features.read_chunks(rows)
        return np.concatenate(
            [(chunk @ self.weights + self.bias).argmax(1) == labels[place] for place, chunk in chunks]
        )

    @limit_threads(_TORCH_THREADS)
    def compute_bits(self, features: RowFile, rows: range, labels: Indexes) -> NDArray[np.float64]:
        """Return the surprisal of each row's label."""
        nats = []
        for place, chunk in features.read_chunks(rows):
            logits = torch.from_numpy(chunk @ self.weights + self.bias)
            nats.append(functional.cross_entropy(logits, torch.tensor(labels[place]), reduction="none"))
        return np.asarray(torch.cat(nats).double() / math.log(2))


def measure_standardising(chunks: Iterable[Matrix]) -> tuple[Matrix, Matrix]:
    """Return each column's mean, and the factor that gives it the variance 1. A constant column has the factor 0."""
    count, total, squares = 0, np.zeros(1), np.zeros(1)
    for chunk in chunks:
        count += len(chunk)
        total = total + chunk.sum(axis=0, dtype=np.float64)
        squares = squares + np.square(chunk, dtype=np.float64).sum(axis=0)
    mean, mean_square = total / count, squares / count
    deviation = np.sqrt(np.maximum(mean_square - mean**2, 0))
    varies = deviation > _ROUNDING_ERROR * np.sqrt(np.maximum(mean_square, np.median(mean_square)))
    scale = np.divide(1, deviation, out=np.zeros_like(deviation), where=varies)
    return mean.astype(np.float32), scale.astype(np.float32)


class ProbeTrainer:
    """Fits probes to one file of features, which it standardises by the training rows."""

    def __init__(self, features: RowFile, train: range, valid: range) -> None:
        self.features, self.train, self.valid = features, train, valid
        self.mean, self.scale = measure_standardising(chunk for _, chunk in features.read_chunks(train))

    @full_precision()
    @limit_threads(_TORCH_THREADS)
    def fit(self, labels: Indexes, class_count: int, train: range | None = None) -> LinearProbe:
        """Run L-BFGS on the training rows, or on some of them, and return the iterate that validates best."""
        train = self.train if train is None else train
        # The last row is the bias. The first iterate knows only how common each class is.
        parameters = torch.zeros(self.features.width + 1, class_count)
        counts = np.bincount(labels[train.start : train.stop], minlength=class_count) + 0.5
        parameters[-1] = torch.from_numpy(np.log(counts / counts.sum()))
        optimizer = torch.optim.LBFGS(
            [parameters], max_iter=1, max_eval=25, history_size=10, line_search_fn="strong_wolfe"
        )
        last_point, last_loss = torch.empty(0), 0.0

        def evaluate() -> float:
            nonlocal last_point, last_loss
            if not torch.equal(parameters, last_point):  # Each step starts by asking again where the last one ended.
                last_loss, parameters.grad = self._compute_loss_and_gradient(parameters, labels, train)
                last_point = parameters.clone()
            return last_loss

        best_probe, best_nats, checks_without_gain = self._undo_standardising(parameters), math.inf, 0
        for _ in range(_MAX_ITERATIONS):
            probe = self._undo_standardising(parameters)
            nats = probe.compute_bits(self.features, self.valid, labels).mean() * math.log(2)
            checks_without_gain = 0 if nats < best_nats - _MIN_GAIN_NATS else checks_without_gain + 1
            if nats < best_nats:
                best_probe, best_nats = probe, nats
            is_overfitting = nats > _OVERFITTING_RATIO * best_nats
            if checks_without_gain >= (_PATIENCE if is_overfitting else _PATIENCE_ON_A_PLATEAU):
                break
            optimizer.step(evaluate)
        return best_probe

    def _undo_standardising(self, parameters: Tensor) -> LinearProbe:
        """Turn parameters for standardised features into a probe for the features as they are."""
        weights = parameters[:-1].numpy() * self.scale[:, None]
        return LinearProbe(weights, parameters[-1].numpy() - self.mean @ weights)

    def _compute_loss_and_gradient(self, parameters: Tensor, labels: Indexes, rows: range) -> tuple[float, Tensor]:
        """Return the mean cross-entropy. Its gradient by the logits is the probabilities minus the one-hot labels."""
        probe = self._undo_standardising(parameters)
        nats, gradient = 0.0, np.zeros(parameters.shape, dtype=np.float32)
        for place, chunk in self.features.read_chunks(rows):
            log_probabilities = torch.from_numpy(chunk @ probe.weights + probe.bias).log_softmax(1)
            true_cells = np.arange(len(chunk)), labels[place]
            nats -= log_probabilities.numpy()[true_cells].sum(dtype=np.float64)
            errors = log_probabilities.clamp(min=-40).exp().numpy()  # Smaller numbers would slow the processor down.
            errors[true_cells] -= 1
            gradient[:-1] += chunk.T @ errors
            gradient[-1] += errors.sum(axis=0)
        gradient[:-1] = (gradient[:-1] - np.outer(self.mean, gradient[-1])) * self.scale[:, None]
        return float(nats) / len(rows), torch.from_numpy(gradient / len(rows))
