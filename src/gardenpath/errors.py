"""What users are told: the one error type, and notes about things that did not stop the work."""

import difflib
import errno
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

log = logging.getLogger("gardenpath")
DISK_FULL = "The disk is full, or your quota is used up. Free some space and run again: finished work is kept."
INTERRUPTED_STATUS = 130  # the exit status that shells give to Ctrl-C


class GardenpathError(Exception):
    """A problem that the user can fix. The message names the file, the place and the remedy."""


def is_disk_full(error: BaseException) -> bool:
    """By the text, since compiled libraries pass on the system's words but not its number."""
    return any(os.strerror(number) in str(error) for number in (errno.ENOSPC, errno.EDQUOT))


def suggest(wrong: str, valid: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or else lists the valid ones."""
    names = {name.casefold(): name for name in valid}
    if nearest := difflib.get_close_matches(wrong.casefold(), names, n=1):
        return f"Did you mean '{names[nearest[0]]}'?"
    shown = list(names.values())
    return f"Choose from: {', '.join(shown[:30])}{', ...' if len(shown) > 30 else ''}."


def excerpt(text: object, limit: int = 70) -> str:
    """A user's text, quoted and cut to fit in a message."""
    text = str(text)
    return repr(text if len(text) <= limit else text[:limit] + "...")


def single_line(problem: object, limit: int = 200) -> str:
    """Another library's complaint, short enough to quote."""
    return " ".join(str(problem).split())[:limit]


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """Gather the warnings logged inside the block, so that they can reach the report."""
    notes: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if (message := record.getMessage()) not in notes:
                notes.append(message)

    handler = Collector(logging.WARNING)
    log.addHandler(handler)
    try:
        yield notes
    finally:
        log.removeHandler(handler)


def log_to(handler: logging.Handler) -> None:
    """Show progress and warnings there, each distinct warning once."""
    said: set[str] = set()

    def once(record: logging.LogRecord) -> bool:
        record.prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        new = record.getMessage() not in said
        said.add(record.getMessage())
        return new

    handler.addFilter(once)
    handler.setFormatter(logging.Formatter("%(prefix)s%(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
