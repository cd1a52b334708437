"""The online code of Voita & Titov (2020): how many bits it takes to send the labels to someone who has the states.

The first block of examples is sent with a uniform code. Each later block is sent with a fresh probe, which both sides
can train on the blocks before it.
"""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gardenpath.neural.probes.linear import ProbeTrainer
from gardenpath.ragged import Indexes

_SHARES = (0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.0625, 0.125, 0.25, 0.5, 1)


def compute_online_bits(
    trainer: ProbeTrainer, labels: Indexes, class_count: int, sentences: Indexes
) -> NDArray[np.float64]:
    """Return the bits of each training example's label.

    The training rows must open the file, in shuffled sentences. `sentences` gives each row's sentence.
    """
    assert trainer.train == range(len(sentences))
    bits = np.full(len(sentences), math.log2(class_count))
    for start, stop in pairwise(find_block_ends(sentences)):
        probe = trainer.fit(labels, class_count, range(start))
        bits[start:stop] = probe.compute_bits(trainer.features, range(start, stop), labels)
    return bits


def find_block_ends(sentences: Indexes) -> list[int]:
    """Return the number of examples up to the end of each block. A block holds whole sentences, and at least one."""
    sentence_ends = np.append(np.flatnonzero(np.diff(sentences)) + 1, len(sentences))
    return sorted({int(sentence_ends[max(round(share * len(sentence_ends)), 1) - 1]) for share in _SHARES})
