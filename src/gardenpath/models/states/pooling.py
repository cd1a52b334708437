"""From the states of tokens to those of words, and of a task's spans. Each is a weighted sum, and so a matrix."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from gardenpath.corpora.probing.task import Task
from gardenpath.errors import log
from gardenpath.io.files import find_cache_folder
from gardenpath.io.scratch import borrow_empty_folder
from gardenpath.models.states.encoder import Encoder, Inputs
from gardenpath.models.states.extraction import compute_states
from gardenpath.models.states.settings import Pooling
from gardenpath.neural.probes.row_files import Matrix, RowFile
from gardenpath.prose import count_things
from gardenpath.ragged import Indexes, Ragged

_SENTENCES_AT_ONCE = 64


def weigh_tokens(inputs: Inputs, pooling: Pooling) -> csr_array:
    """Return the (words, places) matrix that pools each word's tokens."""
    places = inputs.word_places
    columns, lengths = places.find_columns(), np.repeat(places.lengths, places.lengths)
    weights = {"mean": 1 / lengths, "first": columns == 0, "last": columns == lengths - 1}[pooling]
    return csr_array((weights.astype(np.float32), places.values, places.bounds), (len(places), len(inputs.is_own)))


def compute_word_states(encoder: Encoder, inputs: Inputs, layers: Sequence[int], pooling: Pooling) -> dict[int, Matrix]:
    """Return a (words, width) matrix for each layer, in memory. The row of a word that has no state is missing."""
    weights = weigh_tokens(inputs, pooling).tocsc()
    widths = [states.shape[-1] for states in encoder.compute_layers(np.zeros((1, 1), dtype=np.intp))]
    words = {layer: np.zeros((len(inputs.word_places), widths[layer]), dtype=np.float32) for layer in layers}
    for places, states in compute_states(encoder, inputs, layers):
        of_batch = weights[:, places.ravel()].tocsr()
        rows = np.flatnonzero(np.diff(of_batch.indptr))
        for layer in layers:
            words[layer][rows] += of_batch[rows] @ states[layer].reshape(places.size, -1)
    for matrix in words.values():
        matrix[inputs.word_places.lengths == 0] = np.nan
    return words


def keep_examples_with_states(task: Task, inputs: Inputs) -> Task:
    """Return the task without the examples in which a word has no state, and say how many those were."""
    has_states = ~task.find_examples_with(inputs.word_places.lengths == 0)
    if not has_states.all():
        log.warning(
            f"The task {task.name} lost {count_things((~has_states).sum(), 'example')} of {len(has_states):,}, in "
            "which a word has no token of its own or the sentence is too long for the model."
        )
    return task.select_examples(has_states)


def find_span_places(inputs: Inputs, spans: Indexes) -> Ragged:
    """Return the places of the tokens of each of these (first word, stop) spans."""
    tokens = Ragged.from_ranges(*inputs.word_places.bounds[spans.T])
    return Ragged(inputs.word_places.values[tokens.values], tokens.bounds)


@contextmanager
def write_features(task: Task, inputs: Inputs, states: RowFile, pooling: Pooling) -> Iterator[RowFile]:
    """Yield a temporary file with a row for each example: the mean of a span's words, and then that of any second."""
    of_words = weigh_tokens(inputs, pooling)
    of_spans = [_weigh_words(spans, of_words.shape[0]) for spans in task.spans.swapaxes(0, 1)]
    with borrow_empty_folder(find_cache_folder() / "features") as folder:  # /tmp may lie in the memory.
        features = RowFile.create(folder / "features.npy", len(task.labels), len(of_spans) * states.width)
        for first, stop in pairwise([*range(0, len(task.sentences), _SENTENCES_AT_ONCE), len(task.sentences)]):
            examples = slice(*task.sentence_of_example.searchsorted([first, stop]))
            start, end = inputs.sentence_bounds[[first, stop]]
            rows = states.read(start, end)
            parts = [(weights[examples] @ of_words)[:, start:end] @ rows for weights in of_spans]
            features.write(examples.start, np.hstack(parts))
        yield features


def _weigh_words(spans: Indexes, word_count: int) -> csr_array:
    words = Ragged.from_ranges(*spans.T)
    weights = np.repeat(1 / words.lengths, words.lengths).astype(np.float32)
    return csr_array((weights, words.values, words.bounds), (len(spans), word_count))
