"""Estimating how long a run of fine-tuning takes, from the network's size and a short test of this machine.

No weights are loaded, so this also serves for a model that has yet to be trained.
"""

import math
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import torch
from torch import nn

from gardenpath.models.babyberta.network import BabybertaNetwork
from gardenpath.models.babyberta.settings import Babyberta
from gardenpath.models.families import get_family
from gardenpath.models.huggingface import hub
from gardenpath.models.huggingface.placement import Outline
from gardenpath.models.huggingface.settings import HuggingFaceSettings
from gardenpath.models.settings import ModelSettings, Neural
from gardenpath.models.tuning.settings import Tuning
from gardenpath.models.tuning.tunable import load_tunable
from gardenpath.neural import devices

_TOKENS_PER_WORD = 1.25
_SPECIAL_TOKENS = 2
_USUAL_VOCABULARY = 20_000  # That of a word-level network is not known before it is trained.
_SHARE_OF_PEAK_SPEED = 0.7  # A network does more than multiply matrices.
_PASSES_PER_UPDATE = 5  # Clipping and AdamW take about as long as this many additions of all the weights.
_SECONDS_PER_BATCH = 0.01
_SECONDS_TO_START = 10
_FEWEST_TRIALS = 5
_SECONDS_OF_TRIALS = 0.75  # A shorter test may fall wholly into a moment at which the machine is busy.


class _Size(NamedTuple):
    weights: int
    multiplied_weights: int  # An embedding is only looked up.


class _Speed(NamedTuple):
    multiplications_per_second: float
    additions_per_second: float


_sizes: dict[str, _Size] = {}  # by the model's settings, since a study has many runs of each model


def estimate_seconds(model: ModelSettings, tuning: Tuning, *, n_train: int, n_predicted: int, words: float) -> float:
    """Return the time of one run that does not stop early. `words` is the mean number of words in an example."""
    key = model.model_dump_json()
    if key not in _sizes:
        _sizes[key] = _measure_size(_outline_network(model))
    size, speed = _sizes[key], _measure_speed(model.device, torch.get_num_threads())
    tokens = min(words * _TOKENS_PER_WORD + _SPECIAL_TOKENS, tuning.max_tokens)
    forward = tokens * size.multiplied_weights / (speed.multiplications_per_second * _SHARE_OF_PEAK_SPEED)
    if tuning.frozen:
        return _SECONDS_TO_START + (n_train + n_predicted) * forward

    n_held_out = n_train * tuning.held_out if tuning.stops_early else 0
    batches = math.ceil((n_train - n_held_out) / tuning.batch_size)
    checks = math.ceil(batches / (tuning.check_every or batches))
    update = _SECONDS_PER_BATCH + _PASSES_PER_UPDATE * size.weights / speed.additions_per_second
    # The backward pass costs twice as much as the forward pass.
    epoch = 3 * forward * (n_train - n_held_out) + batches * update + checks * n_held_out * forward
    return _SECONDS_TO_START + tuning.epochs * epoch + n_predicted * forward


def _outline_network(model: ModelSettings) -> Any:
    if isinstance(model, HuggingFaceSettings):
        return Outline(model, hub.read_config(model)).network.base_model
    assert isinstance(model, Neural)
    if model.source:
        return load_tunable(model.model_copy(update={"device": "cpu"})).backbone()
    family: Any = get_family(model.type)
    with torch.device("meta"):
        if isinstance(model, Babyberta):
            return BabybertaNetwork(model.subwords, model.hidden_size, model.layers, model.heads, 0).model.base_model
        return family.build_network(_USUAL_VOCABULARY, model.dump_training_settings())


def _measure_size(network: nn.Module) -> _Size:
    weights = sum(weight.numel() for weight in network.parameters())
    looked_up = sum(module.weight.numel() for module in network.modules() if isinstance(module, nn.Embedding))
    return _Size(weights, weights - looked_up)


@cache
def _measure_speed(device_name: str, threads: int) -> _Speed:
    """The CPU stands in for a GPU that this machine lacks, as a cluster's login node does.

    `threads` is the number that PyTorch now has. It serves as a key of the cache.
    """
    gpus = devices.list_gpus(device_name)
    device = torch.device(gpus[0].device if gpus else "cpu")
    states, matrix = torch.ones(512, 768, device=device), torch.ones(768, 3072, device=device)
    weights, gradients = torch.ones(2, 2**24, device=device)
    return _Speed(
        len(states) * matrix.numel() / _time_fastest(lambda: states @ matrix),
        weights.numel() / _time_fastest(lambda: weights.add_(gradients)),
    )


def _time_fastest(compute: Callable[[], torch.Tensor]) -> float:
    seconds: list[float] = []
    while len(seconds) < _FEWEST_TRIALS or sum(seconds) < _SECONDS_OF_TRIALS:
        start = time.perf_counter()
        compute().flatten()[0].item()  # Reading a value waits for a GPU to finish.
        seconds.append(time.perf_counter() - start)
    return min(seconds)
