"""The selectivity control of Elazar et al. (2021), which gives an erased state its true label back.

If the model then predicts words as well as before, it missed only the labels. Elazar et al. append an embedding of
the label to the erased state, and train a linear map back together with the output layer. Here the map is fitted by
least squares to the intact state, so that the network itself stays as it is.
"""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from gardenpath.corpora.probing.task import Task
from gardenpath.models.erasure.eraser import Eraser, Floats
from gardenpath.models.states.encoder import Inputs
from gardenpath.models.states.pooling import find_span_places
from gardenpath.neural.probes.row_files import RowFile
from gardenpath.ragged import Indexes

_RIDGE = 1e-4  # Erased states lack some directions, so the plain regression has no single solution.


@dataclass(frozen=True)
class Restorer:
    """restore(x) = erase(x) + [erase(x), labels, 1] @ weights @ writers"""

    eraser: Eraser
    labels: csr_array  # (places, classes). A token outside all labelled spans has none.
    weights: Floats

    def restore_states(self, places: Indexes, states: Tensor) -> Tensor:
        """Erase and restore the (..., width) states of these places."""
        erased = self.eraser(states)
        predictors = _join_predictors(erased.flatten(0, -2).cpu().double().numpy(), self.labels[places.ravel()])
        additions = torch.from_numpy(predictors @ self.weights @ self.eraser.writers)
        return erased + additions.to(erased.dtype).to(erased.device).reshape(erased.shape)


def fit_restorer(eraser: Eraser, task: Task, inputs: Inputs, states: RowFile) -> Restorer:
    """Regress what the eraser takes from each training token on what it leaves, and on the token's labels."""
    span_places = find_span_places(inputs, task.spans[:, 0])
    cells = span_places.values, task.labels[span_places.find_rows()]
    labels = csr_array((np.ones(len(span_places.values)), cells), (len(inputs.is_own), len(task.classes))).sign()
    size = states.width + len(task.classes) + 1
    products, targets = np.zeros((size, size)), np.zeros((size, eraser.rank))
    training_places = range(inputs.sentence_bounds[task.sentence_of_example[task.valid.start]])
    for place, chunk in states.read_chunks(training_places):
        is_own = inputs.is_own[place]
        predictors = _join_predictors(eraser.erase_rows(chunk[is_own]).astype(float), labels[place][is_own])
        products += predictors.T @ predictors
        targets += predictors.T @ ((chunk[is_own] - eraser.centre) @ eraser.readers)
    penalties = _RIDGE * products.diagonal() + 1e-9
    return Restorer(eraser, labels, np.linalg.solve(products + np.diag(penalties), targets).astype(float))


def _join_predictors(erased: Floats, labels: csr_array) -> Floats:
    return np.hstack([erased, labels.toarray(), np.ones((len(erased), 1))])
