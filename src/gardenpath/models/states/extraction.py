"""Computing the states of many sentences, and keeping them in the cache folder with a file for each layer."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock

from gardenpath.errors import GardenpathError, is_disk_full, log
from gardenpath.io.files import find_cache_folder, remove_scratch_paths, write_atomically
from gardenpath.models.states.encoder import Encoder, Inputs
from gardenpath.neural.probes.row_files import BYTES_PER_NUMBER, Matrix, RowFile
from gardenpath.progress import ProgressBar
from gardenpath.ragged import Indexes

FORMAT = 1  # Raise this too when a fix changes the states, so that earlier ones are not reused.
_TOKENS_PER_BATCH = 1024


@dataclass(frozen=True)
class StoredStates:
    """Each layer's file has a row for each place of the inputs."""

    inputs: Inputs
    layers: dict[int, RowFile]


def compute_states(
    encoder: Encoder, inputs: Inputs, layers: Sequence[int]
) -> Iterator[tuple[Indexes, dict[int, Matrix]]]:
    """Yield the (lines, length) places of each batch, and their (lines, length, width) states in each layer."""
    with ProgressBar(len(inputs.is_own), desc="Computing states", unit="token", delay=3, mininterval=2) as progress_bar:
        for places in inputs.list_batches(_TOKENS_PER_BATCH):
            computed = encoder.compute_layers(inputs.ids.values[places])
            states = {layer: computed[layer].to("cpu", torch.float32).numpy() for layer in layers}
            if not all(np.isfinite(each).all() for each in states.values()):
                raise GardenpathError(f"Some states of {encoder.name} overflowed. Choose the precision float32.")
            yield places, states
            progress_bar.update(places.size)


def store_states(encoder: Encoder, inputs: Inputs, layers: Sequence[int]) -> StoredStates:
    """Return the states of the inputs. Only the layers that no earlier run has left in the cache are computed.

    A job that needs the same states as another waits for it.
    """
    folder = find_cache_folder() / f"states-v{FORMAT}" / digest_states(encoder, inputs)
    paths = {layer: folder / f"layer-{layer}.npy" for layer in layers}
    _create_folder(folder)
    with FileLock(folder / "lock"):
        remove_scratch_paths(folder)  # A killed job may have left gigabytes.
        if missing := {layer: path for layer, path in paths.items() if not _is_whole(path)}:
            _write_layers(encoder, inputs, missing, folder)
    return StoredStates(inputs, {layer: RowFile.open(path) for layer, path in paths.items()})


def digest_states(encoder: Encoder, inputs: Inputs) -> str:
    digest = hashlib.sha256(json.dumps([encoder.identity, len(inputs.ids)], sort_keys=True).encode())
    for numbers in (inputs.ids.bounds, inputs.ids.values):
        digest.update(numbers.astype("<i8").tobytes())
    return digest.hexdigest()[:32]


def _is_whole(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return RowFile.open(path).row_count > 0
    return False


def _write_layers(encoder: Encoder, inputs: Inputs, paths: dict[int, Path], folder: Path) -> None:
    row_count = len(inputs.is_own)
    widths = [states.shape[-1] for states in encoder.compute_layers(inputs.ids.values[None, :1])]
    _require_room(folder, row_count * sum(widths[layer] for layer in paths) * BYTES_PER_NUMBER, encoder.name)
    with ExitStack() as stack:
        scratches = {layer: stack.enter_context(write_atomically(path)) for layer, path in paths.items()}
        files = {layer: RowFile.create(scratch, row_count, widths[layer]) for layer, scratch in scratches.items()}
        for places, states in compute_states(encoder, inputs, list(paths)):
            for layer, file in files.items():
                for first_place, rows in zip(places[:, 0].tolist(), states[layer], strict=True):
                    file.write(first_place, rows)
        for file in files.values():
            file.flush_to_disk()


def _create_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        if is_disk_full(error):
            raise
        raise GardenpathError(
            f"Hidden states cannot be kept in {folder.parent} ({error.strerror}). Set GARDENPATH_CACHE to a folder "
            "that you can write to."
        ) from error


def _require_room(folder: Path, size: int, name: str) -> None:
    """Say how much of the disk the states will take, and stop if it does not have that much."""
    free = shutil.disk_usage(folder).free
    if size > free:
        raise GardenpathError(
            f"The hidden states of {name} need {_format_size(size)}, and the disk of {folder.parent} has "
            f"{_format_size(free)} free. Lower 'sentences', choose fewer 'layers', delete that folder, or set "
            "GARDENPATH_CACHE to a folder on a larger disk."
        )
    log.info(f"The hidden states of {name} will take {_format_size(size)} in {folder}.")


def _format_size(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.1f} MB"
