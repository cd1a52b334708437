"""How Snakemake and its jobs tell `gardenpath run` what they are doing.

Each process appends lines of JSON to a file of its own, which works from a cluster's nodes too. Under bare Snakemake
no folder is named for those files, and nothing is sent.
"""

import json
import logging
import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from gardenpath.errors import log
from gardenpath.progress import listen_to_progress

FOLDER_VARIABLE = "GARDENPATH_EVENTS"
SNAKEMAKE = "snakemake"  # a sender. Each job is another, and goes by the name of its log.
CHECK = "check"  # the check before long work, which counts as a job here
_SECONDS_BETWEEN_SHARES = 1.0

Event = dict[str, Any]


def send_event(sender: str, kind: str, **fields: object) -> None:
    if FOLDER_VARIABLE in os.environ:
        # No work should fail because its progress cannot be shown.
        with suppress(OSError), Path(os.environ[FOLDER_VARIABLE], sender).open("a", encoding="utf-8") as file:
            file.write(json.dumps({"kind": kind, **fields}) + "\n")


class EventReader:
    """Reads each event once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._bytes_read: dict[str, int] = {}

    def read_new(self, sender: str) -> list[Event]:
        start = self._bytes_read.get(sender, 0)
        try:
            with (self._folder / sender).open("rb") as file:
                file.seek(start)
                *lines, unfinished = file.read().split(b"\n")
                self._bytes_read[sender] = file.tell() - len(unfinished)
        except OSError:  # nothing has been sent yet
            return []
        events = []
        for line in lines:
            with suppress(ValueError):  # a kill or a full disk has cut the line off
                events.append(json.loads(line))
        return events


@contextmanager
def send_progress_of(job: str) -> Iterator[None]:
    """Send the job's messages, and the share of its work that is done. Its warnings are shown at the end of the run."""
    last_sent = -math.inf

    def send_share(share: float) -> None:
        nonlocal last_sent
        if share >= 1 or time.monotonic() - last_sent >= _SECONDS_BETWEEN_SHARES:
            last_sent = time.monotonic()
            send_event(job, "share", share=share)

    messages = _MessageSender(job)
    log.addHandler(messages)
    try:
        with listen_to_progress(send_share):
            yield
    finally:
        log.removeHandler(messages)


class _MessageSender(logging.Handler):
    def __init__(self, job: str) -> None:
        super().__init__()
        self._job = job

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.INFO:
            send_event(self._job, "message", text=record.getMessage())
