"""Checksums of large files, which are kept between runs so that an unchanged file is read only once."""

import hashlib
import json
import re
import time
from contextlib import suppress
from pathlib import Path

from gardenpath.io.files import compute_checksum, find_cache_folder, write_text

_REMEMBERED_BYTES = 2**24
_CLOCK_TICK_SECONDS = 2  # On some file systems, two changes within this time leave the same dates.


def recall_checksum(file: Path) -> str:
    """Return a file's SHA-256. That of a large file is computed again only if the file has been written since."""
    file = file.resolve()  # A link could be moved to another file meanwhile.
    status = file.stat()
    if status.st_size < _REMEMBERED_BYTES or time.time() - status.st_ctime < _CLOCK_TICK_SECONDS:
        return compute_checksum(file)
    # Copying can set the modification time back, but not the time of the last change of any kind.
    # Renaming a folder changes neither time, and then only the inode tells its files from those that they replace.
    state = [str(file), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    note = find_cache_folder() / "checksums" / hashlib.sha256(json.dumps(state).encode()).hexdigest()[:20]
    with suppress(OSError):
        if re.fullmatch(rb"[0-9a-f]{64}", noted := note.read_bytes()):
            return noted.decode()
    checksum = compute_checksum(file)
    with suppress(OSError):
        write_text(note, checksum)
    return checksum
