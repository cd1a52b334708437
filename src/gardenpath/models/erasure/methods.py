"""The two ways to find an eraser from labelled states."""

from unittest import mock

import numpy as np
import torch
from scipy.linalg import orth
from torch.nn import functional

from gardenpath.models.erasure.eraser import Eraser, Floats
from gardenpath.neural.probes.linear import ProbeTrainer
from gardenpath.neural.probes.row_files import RowFile
from gardenpath.progress import ProgressBar

# PyTorch 2.16 has no torch.jit.script, with which this library decorates two functions that LEACE does not use.
with mock.patch.object(torch.jit, "script", lambda function: function, create=True):
    import concept_erasure
from gardenpath.ragged import Indexes

MAX_INLP_ROUNDS = 100
_INLP_MARGIN = 0.01
_ROUNDING_ERROR = 1e-4  # Probes have float32 weights. A direction that is this much weaker than the strongest is none.


def fit_leace(features: RowFile, labels: Indexes, class_count: int, train: range) -> Eraser:
    """Return the least change after which all classes have the same mean (Belrose et al. 2023).

    Two of the library's defaults would leave a little of the labels behind, and are turned off: it drops weak
    directions, and blends in another projection where the variance would grow.
    """
    fitter = concept_erasure.LeaceFitter(
        features.width, class_count, dtype=torch.float64, constrain_cov_trace=False, svd_tol=1e-7
    )
    for place, chunk in features.read_chunks(train):
        fitter.update(torch.from_numpy(chunk), functional.one_hot(torch.tensor(labels[place]), class_count))
    fitted = fitter.eraser
    is_used = fitted.proj_right.any(dim=1)
    return Eraser(fitted.bias.numpy(), fitted.proj_right[is_used].T.numpy(), fitted.proj_left[:, is_used].T.numpy())


def fit_inlp(features: RowFile, labels: Indexes, class_count: int, train: range, valid: range) -> tuple[Eraser, bool]:
    """Remove a linear probe's directions again and again, until it does no better than the majority class.

    This is the iterative nullspace projection of Ravfogel et al. (2020), stopped as by Elazar et al. (2021). Return
    the eraser, and whether that point was reached. The file of features is overwritten.
    """
    valid_labels = labels[valid.start : valid.stop]
    majority_rate = np.bincount(valid_labels).max() / len(valid_labels)
    origin, removed = np.zeros(features.width), np.empty((0, features.width))
    with ProgressBar(MAX_INLP_ROUNDS, desc="Erasing", unit="round", delay=3) as progress_bar:
        for _ in range(MAX_INLP_ROUNDS):
            probe = ProbeTrainer(features, train, valid).fit(labels, class_count)
            accuracy = probe.check_labels(features, valid, labels).mean()
            if accuracy <= majority_rate + _INLP_MARGIN or len(removed) == features.width:
                return Eraser.from_directions(removed, origin), True
            directions = _find_new_directions(probe.weights.astype(float), removed)
            # The new directions are orthogonal to the old, so this equals removing all of them from the first states.
            Eraser.from_directions(directions, origin).erase_file(features)
            removed = np.vstack([removed, directions])
            progress_bar.update(1)
    return Eraser.from_directions(removed, origin), False


def _find_new_directions(weights: Floats, removed: Floats) -> Floats:
    """Return orthonormal rows that span what the (width, classes) weights read outside the removed directions."""
    contrasts = weights - weights.mean(axis=1, keepdims=True)  # A softmax ignores what all classes share.
    remainder = contrasts - removed.T @ (removed @ contrasts)
    directions: Floats = orth(remainder, rcond=_ROUNDING_ERROR).T
    return directions[: len(weights) - len(removed)]
