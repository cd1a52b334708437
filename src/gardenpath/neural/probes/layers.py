"""The summaries by which Tenney et al. (2019) say where in a network a task is solved."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr


def compute_centre_of_gravity(mix_weights: ArrayLike) -> float:
    """Return sum_l l s_l, for the weights s of the layers from 0."""
    weights = np.asarray(mix_weights, dtype=float)
    return float(np.arange(len(weights)) @ weights)


def compute_concentration_bits(mix_weights: ArrayLike) -> float:
    """Return KL(s || uniform). Near 0, the centre of gravity is the middle layer whatever the task."""
    weights = np.asarray(mix_weights, dtype=float)
    return float(rel_entr(weights, 1 / len(weights)).sum() / math.log(2))


def compute_expected_layer(cumulative_scores: ArrayLike) -> float:
    """Return sum_l l D_l / sum_l D_l, where D_l is what layer l adds to the score of the layers before it.

    Losses count too, as they do in the paper. With little or no gain in all, the ratio can be anything, so it is
    missing unless it lies among the layers.
    """
    gains = np.diff(np.asarray(cumulative_scores, dtype=float))
    if gains.sum() <= 0:
        return math.nan
    layer = round(float(np.arange(1, len(gains) + 1) @ gains / gains.sum()), 9)
    return layer if 1 <= layer <= len(gains) else math.nan
