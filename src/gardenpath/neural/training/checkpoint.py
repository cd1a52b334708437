"""The state of a training run, saved now and then, so that a killed run goes on to the same result."""

import pickle
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict
from zipfile import BadZipFile, ZipFile

import torch
from torch import Tensor

from gardenpath.errors import log
from gardenpath.io.files import write_atomically

Validation = dict[str, float]
"""One entry of a network's history: the `epoch`, which counts from 1, and the objective's figures."""


class Epoch(TypedDict):
    """One entry of a language model's history."""

    epoch: int
    train_perplexity: float
    valid_perplexity: float


@dataclass
class Progress:
    """How far training has come. The names of the fields are keys in saved checkpoints."""

    seen: int = 0
    """The size of all batches that were trained on, in the objective's unit."""
    epochs_done: int = 0
    step: int = 0
    """The number of batches that are done in this epoch."""
    nats: float = 0.0
    """The total loss since the last validation."""
    targets: int = 0
    """The number of things that were predicted since then."""
    history: list[Validation] = field(default_factory=list)
    best: dict[str, Tensor] = field(default_factory=dict)
    """The weights at the best validation."""


class Checkpoint:
    """A file that is saved every so many seconds. `key` stands for all that shapes the result of training."""

    def __init__(self, path: Path | None, key: str, seconds: float, device: torch.device) -> None:
        self.path = path
        self.key = key
        self.seconds = seconds
        self.device = device
        self.accelerator = None if device.type == "cpu" else torch.get_device_module(device)
        self.saved_at = time.monotonic()

    def restore(self, network: Any, optimizer: torch.optim.Optimizer) -> Progress:
        """Put back the saved state, and return how far it had come. A file with another key is ignored."""
        state = self._read_state()
        if state.get("key") != self.key:
            return Progress()
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        torch.set_rng_state(state["random"])
        if self.accelerator and state["device_random"] is not None:
            self.accelerator.set_rng_state(state["device_random"], self.device)
        saved = state["progress"]
        # Checkpoints of earlier releases lack the count, and were validated once in each epoch.
        saved.setdefault("epochs_done", len(saved["history"]))
        log.info(f"Resuming after {saved['step']:,} batches of epoch {saved['epochs_done'] + 1}.")
        return Progress(**saved)

    def _read_state(self) -> dict[str, Any]:
        if self.path is None or not self.path.exists():
            return {}
        try:
            with ZipFile(self.path) as archive:  # PyTorch writes checksums, and does not check them.
                if archive.testzip():
                    raise BadZipFile
            return dict(torch.load(self.path, map_location="cpu", weights_only=True))
        except (BadZipFile, RuntimeError, pickle.UnpicklingError):
            log.info(f"The checkpoint {self.path} is damaged. Training starts again.")
            return {}

    def save_if_due(self, progress: Progress, network: Any, optimizer: torch.optim.Optimizer) -> None:
        if self.path is None or time.monotonic() - self.saved_at < self.seconds:
            return
        state = {
            "key": self.key,
            "progress": vars(progress),
            "network": network.state_dict(),
            "optimizer": optimizer.state_dict(),
            "random": torch.get_rng_state(),
            "device_random": self.accelerator.get_rng_state(self.device) if self.accelerator else None,
        }
        with write_atomically(self.path) as scratch, scratch.open("wb") as file:
            try:
                torch.save(state, file)
            except RuntimeError as error:  # PyTorch reports a full disk as an internal error.
                if isinstance(error.__context__, OSError):
                    raise error.__context__ from None
                raise
        self.saved_at = time.monotonic()
