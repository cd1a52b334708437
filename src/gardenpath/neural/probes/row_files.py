"""A matrix of float32 numbers in a NumPy file, which is read and written a few rows at a time.

A memory map would be shorter, but every page that it has touched counts as the process's memory.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
BYTES_PER_NUMBER = 4
_NUMBERS_PER_CHUNK = 2**20  # A chunk of this size stays in the processor's cache.


@dataclass(frozen=True)
class RowFile:
    path: Path
    row_count: int
    width: int
    header_bytes: int

    @classmethod
    def create(cls, path: Path, row_count: int, width: int) -> "RowFile":
        """Start a file whose rows can then be written in any order."""
        with path.open("wb") as stream:
            header = {"descr": "<f4", "fortran_order": False, "shape": (int(row_count), int(width))}
            np.lib.format.write_array_header_1_0(stream, header)
            return cls(path, row_count, width, stream.tell())

    @classmethod
    def open(cls, path: Path) -> "RowFile":
        """Open a finished file. Raise ValueError if it is damaged."""
        with path.open("rb") as stream:
            np.lib.format.read_magic(stream)
            (row_count, width), _, _ = np.lib.format.read_array_header_1_0(stream)
            file = cls(path, row_count, width, stream.tell())
        if path.stat().st_size != file._locate_row(row_count):
            raise ValueError(f"{path} is cut off.")
        return file

    def write(self, first_row: int, rows: NDArray[np.floating]) -> None:
        with self.path.open("r+b") as stream:
            stream.seek(self._locate_row(first_row))
            stream.write(rows.astype("<f4", copy=False).tobytes())

    def flush_to_disk(self) -> None:
        """After a power cut, rows that had not reached the disk would be read as zeros, without any error."""
        with self.path.open("r+b") as stream:
            os.fsync(stream.fileno())

    def read(self, start: int, stop: int) -> Matrix:
        numbers = np.fromfile(self.path, "<f4", (stop - start) * self.width, offset=self._locate_row(start))
        return numbers.reshape(stop - start, self.width)

    def read_rows(self, rows: NDArray[np.intp]) -> Matrix:
        """Return these rows, of which there must be at least one. Neighbours are read together."""
        matrix = np.empty((len(rows), self.width), dtype="<f4")
        run_starts = [0, *(np.flatnonzero(np.diff(rows) != 1) + 1).tolist()]
        with self.path.open("rb") as stream:
            for start, stop in pairwise([*run_starts, len(rows)]):
                stream.seek(self._locate_row(rows[start]))
                stream.readinto(matrix[start:stop].data)
        return matrix

    def read_chunks(self, rows: range) -> Iterator[tuple[slice, Matrix]]:
        """Yield the rows in chunks, each with its place in the file."""
        step = max(_NUMBERS_PER_CHUNK // self.width, 1)
        for start in rows[::step]:
            stop = min(start + step, rows.stop)
            yield slice(start, stop), self.read(start, stop)

    def _locate_row(self, row: int) -> int:
        return self.header_bytes + int(row) * self.width * BYTES_PER_NUMBER
