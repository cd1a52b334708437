"""Choosing the device on which a network runs."""

import os
from collections.abc import Sequence

import torch

from gardenpath.errors import GardenpathError, shorten_error
from gardenpath.neural.hardware import gpu_locks
from gardenpath.neural.hardware.claiming import Gpu, claim_gpus
from gardenpath.neural.hardware.fitting import Weights
from gardenpath.neural.hardware.main_memory import find_memory_limit

# oneDNN and its wrapper each keep a kernel for the last 1,024 shapes. Batches vary in shape, and in a long run
# the kernels pin a gigabyte of freed memory between them. One batch needs about ten.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")


def choose_device(name: str) -> torch.device:
    """Return the named device, or for `auto` the fastest one. Stop if this machine cannot use it.

    A workflow's job gets a GPU that no other job has, and may have to wait for it.
    """
    if name == "auto":
        name = _find_fastest_device()
    try:
        if gpu_locks.get_job_name() and (gpus := list_gpus(name)):
            (gpu,) = take_gpus(gpus, Weights(), count=1)
            return torch.device(gpu.device)
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise GardenpathError(
            f"The device '{name}' cannot be used ({shorten_error(error, 100)}). Choose auto, cpu, cuda or mps."
        ) from error


def list_gpus(device_name: str) -> list[Gpu]:
    """Return the GPUs that the name allows, of those that CUDA_VISIBLE_DEVICES shows. This takes no GPU's memory."""
    kind, _, index = (_find_fastest_device() if device_name == "auto" else device_name).partition(":")
    if kind == "mps" and torch.backends.mps.is_available():  # Apple's GPU uses the main memory.
        return [Gpu("mps:0", "mps", find_memory_limit().size)]
    if kind != "cuda" or not torch.cuda.is_available():
        return []
    numbers = [number for number in range(torch.cuda.device_count()) if index in ("", str(number))]
    numbers.sort(key=lambda number: number != torch.cuda.current_device())
    return [_describe_cuda_gpu(number) for number in numbers]


def take_gpus(gpus: Sequence[Gpu], weights: Weights, count: int | None) -> dict[Gpu, int]:
    """Return the GPUs on which to put the weights, each with its free memory in bytes."""
    taken = claim_gpus(gpus, _measure_free_bytes, weights, count)
    first = next(iter(taken)).device
    if gpu_locks.get_job_name() and isinstance(first, int):
        torch.cuda.set_device(first)  # Or PyTorch would take some memory on GPU 0, which another job may have.
    return taken


def _describe_cuda_gpu(number: int) -> Gpu:
    properties = torch.cuda.get_device_properties(number)
    # The parts of a GPU that is divided by MIG each have their own memory, and are named in this variable.
    visible = os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",")
    is_part = number < len(visible) and visible[number].startswith("MIG-")
    return Gpu(number, visible[number] if is_part else str(properties.uuid), properties.total_memory)


def _measure_free_bytes(gpu: Gpu) -> int:
    if not isinstance(gpu.device, int):
        return gpu.total_bytes
    try:
        return measure_free_cuda_bytes(gpu.device)
    except RuntimeError as error:  # The GPU may be too full even to be asked, or be reserved for another process.
        if is_out_of_memory(error) or "busy or unavailable" in str(error):
            return 0
        raise


def measure_free_cuda_bytes(device: torch.device | int) -> int:
    """Memory that PyTorch has reserved but does not use is free too."""
    return torch.cuda.mem_get_info(device)[0] + torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)


def is_precision_imitated(precision: str, device_name: str) -> bool:
    """Return whether the device is a CPU for which PyTorch has no fast matrix product in this half precision."""
    if (_find_fastest_device() if device_name == "auto" else device_name).partition(":")[0] != "cpu":
        return False
    if not torch.backends.mkldnn.is_available():
        return True
    if precision == "bfloat16":
        return not torch.ops.mkldnn._is_mkldnn_bf16_supported()
    return not torch.ops.mkldnn._is_mkldnn_fp16_supported()


def is_out_of_memory(error: RuntimeError) -> bool:
    return any(sign in str(error).lower() for sign in ("out of memory", "can't allocate memory"))


def _find_fastest_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    if torch.backends.mps.is_available():
        return "mps"
    return "cpu"
