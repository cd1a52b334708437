"""The file that holds the weights of a network that gardenpath has trained."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import safetensors.torch
from torch import nn

from gardenpath.errors import GardenpathError, shorten_error
from gardenpath.neural.cut_off import refuse_cut_off_safetensors


def save_weights(network: nn.Module, path: Path) -> None:
    path.write_bytes(safetensors.torch.save(network.cpu().state_dict()))


def load_weights(network: nn.Module, path: Path) -> None:
    refuse_cut_off_safetensors(path)
    network.load_state_dict(safetensors.torch.load_file(path))


@contextmanager
def explain_incomplete_model(folder: Path) -> Iterator[None]:
    """Turn a failure to rebuild a network from its folder into an error that names the remedy."""
    try:
        yield
    except (OSError, KeyError, ValueError, RuntimeError, safetensors.SafetensorError) as error:
        raise GardenpathError(
            f"{folder} does not hold a whole model ({shorten_error(error)}). Copy or train it again."
        ) from error
