"""How much a device is given at once."""

import torch
from torch import nn

from gardenpath.neural.devices import measure_free_cuda_bytes

_CPU_BATCH_TOKENS = (1024, 4096)
_CPU_BATCH_VALUES = 2**22  # The output of one layer for a larger batch no longer fits the processor's cache.
_MPS_BATCH_TOKENS = 4096
_OTHER_BATCH_TOKENS = 2048
_CUDA_BATCH_TOKENS = (256, 32_768)  # Beyond this range, a GPU gains no speed.
_SHARE_OF_FREE_MEMORY = 0.5
_CPU_VOCABULARY_BLOCK = 2048
_OTHER_VOCABULARY_BLOCK = 2**14
_ACTIVATIONS_HELD = 6  # A feed-forward layer holds up to this many arrays as wide as itself.
_BYTES_PER_LOGIT = 16  # The logit, its exponential and their product, each in float32, and the next block's logit.


def choose_vocabulary_block(device: torch.device) -> int:
    """Return the number of tokens whose logits are computed together."""
    return _CPU_VOCABULARY_BLOCK if device.type == "cpu" else _OTHER_VOCABULARY_BLOCK


def choose_batch_tokens(network: nn.Module) -> int:
    """On CUDA, go by the least memory that the weights leave free on any of the network's GPUs."""
    devices = {weight.device for weight in network.parameters()}
    if gpus := [device for device in devices if device.type == "cuda"]:
        return count_tokens_that_fit(network, min(map(measure_free_cuda_bytes, gpus)))
    device_type = devices.pop().type
    if device_type == "cpu":
        return _count_tokens_that_fit_the_cache(network)
    return _MPS_BATCH_TOKENS if device_type == "mps" else _OTHER_BATCH_TOKENS


def _count_tokens_that_fit_the_cache(network: nn.Module) -> int:
    """A narrow network gets more tokens at once, since each call has a cost that does not depend on its size."""
    widest = max(max(weight.shape, default=1) for weight in network.parameters())
    fewest, most = _CPU_BATCH_TOKENS
    return min(max(_CPU_BATCH_VALUES // widest, fewest), most)


def count_tokens_that_fit(network: nn.Module, free_bytes: int) -> int:
    """This is an estimate. If it is too high, the engine halves its batches."""
    vocabulary_size = len(network.get_input_embeddings().weight)  # type: ignore[operator]
    layers = [weight for weight in network.parameters() if weight.ndim > 1 and vocabulary_size not in weight.shape]
    widest_layer_bytes = max((max(weight.shape) * weight.element_size() for weight in layers), default=0)
    bytes_per_token = max(_ACTIVATIONS_HELD * widest_layer_bytes, _BYTES_PER_LOGIT * _OTHER_VOCABULARY_BLOCK)
    fewest, most = _CUDA_BATCH_TOKENS
    return min(max(int(_SHARE_OF_FREE_MEMORY * free_bytes / bytes_per_token), fewest), most)
