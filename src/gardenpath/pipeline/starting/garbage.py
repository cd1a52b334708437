"""Keeping Python's garbage collector from slowing the start and the end of a process."""

import atexit
import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # With Python's default, a fifth of an import goes on looking for garbage.


def collect_garbage_rarely() -> None:
    """Only a process that gardenpath started may call this. A user's own program keeps its settings."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # There is no need to look for garbage on the way out.
