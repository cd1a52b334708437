"""An eraser, which is a projection of a layer's states."""

import hashlib
from dataclasses import dataclass, field

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from gardenpath.neural.probes.row_files import Matrix, RowFile

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Eraser:
    """erase(x) = x - (x - centre) @ readers @ writers

    Each column of `readers` measures something in a state, and the matching row of `writers` takes that much out
    again. `writers @ readers` is the identity, so that an erased state measures nothing.
    """

    centre: Floats  # (width,)
    readers: Floats  # (width, rank)
    writers: Floats  # (rank, width)
    _tensors: dict[tuple[torch.device, torch.dtype], list[Tensor]] = field(default_factory=dict, init=False)

    @classmethod
    def from_directions(cls, directions: Floats, centre: Floats) -> "Eraser":
        """Return the orthogonal projection that removes these orthonormal rows."""
        return cls(centre, directions.T, directions)

    @property
    def rank(self) -> int:
        return len(self.writers)

    @property
    def digest(self) -> str:
        parts = (self.centre, self.readers, self.writers)
        return hashlib.sha256(b"".join(part.astype("<f8").tobytes() for part in parts)).hexdigest()[:32]

    def __call__(self, states: Tensor) -> Tensor:
        dtype = torch.promote_types(states.dtype, torch.float32)  # Half precision would leave a part behind.
        key = states.device, dtype
        if key not in self._tensors:
            parts = (self.centre, self.readers, self.writers)
            self._tensors[key] = [torch.tensor(part, dtype=dtype, device=states.device) for part in parts]
        centre, readers, writers = self._tensors[key]
        wide = states.to(dtype)
        return (wide - (wide - centre) @ readers @ writers).to(states.dtype)

    def erase_rows(self, rows: Matrix) -> Matrix:
        return self(torch.from_numpy(rows)).numpy()

    def erase_file(self, features: RowFile) -> None:
        for place, chunk in features.read_chunks(range(features.row_count)):
            features.write(place.start, self.erase_rows(chunk))

    def limit_rank(self, rank: int | None) -> "Eraser":
        """Keep the first directions, which are LEACE's strongest and those that INLP found first."""
        return Eraser(self.centre, self.readers[:, :rank], self.writers[:rank])

    def draw_random_control(self, seed: int) -> "Eraser":
        """Return an eraser of as many directions, drawn as by Elazar et al. (2021)."""
        directions = np.random.default_rng(seed).uniform(-0.5, 0.5, self.readers.shape)
        return Eraser.from_directions(np.linalg.qr(directions).Q.T, self.centre)
