"""Room on the disk for something large that one job needs for a while."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def borrow_empty_folder(parent: Path) -> Iterator[Path]:
    """Yield an empty folder, and delete it afterwards.

    Each job takes the first folder that no other has locked, and so also clears away what a killed job left there.
    """
    parent.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        folder, lock = parent / str(number), FileLock(parent / f"{number}.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            continue
        try:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(exist_ok=True)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            lock.release()
        return
