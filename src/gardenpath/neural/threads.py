"""Limiting the threads on which PyTorch computes."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def limit_threads(threads: int | None) -> Iterator[None]:
    """Inside the block, PyTorch uses at most this many threads. None leaves it all that it has."""
    import torch  # slow to import

    available = torch.get_num_threads()
    torch.set_num_threads(min(threads or available, available))
    try:
        yield
    finally:
        torch.set_num_threads(available)
