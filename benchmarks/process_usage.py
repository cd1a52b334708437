"""The time and the peak memory of a command, with all the processes that it starts."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

BYTES_PER_GB = 2**30


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int

    def describe_time(self):
        return f"{self.seconds:.0f} s ({self.cpu_seconds:.0f} s of CPU)"

    def describe_memory(self):
        return f"{self.peak_bytes / BYTES_PER_GB:.2f} GB"


def sum_memory(process):
    """Return the bytes that a process and its descendants hold. A page that several of them share counts once."""
    total = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                memory = member.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total


def measure_usage(name, command, sampling_seconds=0.2, **options):
    """Run the command, which must succeed. The options are those of `subprocess.Popen`."""
    start, before, peak = time.perf_counter(), os.times(), 0
    process = psutil.Popen(command, **options)
    while process.poll() is None:
        peak = max(peak, sum_memory(process))
        time.sleep(sampling_seconds)
    assert process.returncode == 0, f"{name} failed"
    seconds, after = time.perf_counter() - start, os.times()
    cpu_seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return Usage(seconds, cpu_seconds, peak)
