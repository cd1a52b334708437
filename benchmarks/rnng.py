"""Time and peak memory of an RNNG's search of `hu2020`, at a width of 128 and beams of 100, 10 and 5, on two cores.

python benchmarks/rnng.py RESULTS_FOLDER [FLAGS_OF_RUN]

This times the scoring of the study `syntax`, and then `gardenpath suites`, which turns the cached scores into outcomes.
The target for those outcomes is under 15 minutes and 2 GB. The study does more than they need: it scores every word,
writes the parses, doubles the beams for a sample, and scores its two LSTMs.

The score cache starts empty. If the folder lacks the trained models, they are trained before the clock starts, since
the time of a search depends on how sure the network is of its parses. The memory is the sum over all processes.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from process_usage import measure_usage

GARDENPATH = [sys.executable, "-m", "gardenpath"]


def measure(name, command, **options):
    usage = measure_usage(name, command, **options)
    print(f"{name}: {usage.describe_time()}, {usage.describe_memory()}", flush=True)


if __name__ == "__main__":
    folder = Path(sys.argv[1]).absolute()
    run, flags = [*GARDENPATH, "run", "syntax"], ["--out", folder, "--cores", "2", *sys.argv[2:]]
    subprocess.run([*run, "models", *flags], check=True)
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"GARDENPATH_CACHE": cache}
        measure("scores and parses", [*run, "scores", *flags, "--forcerun", "parse_sentences"], env=environment)
        suites = [*GARDENPATH, "suites", "hu2020", "--model", folder / "models/rnng"]
        measure("outcomes", suites, env=environment, stdout=subprocess.DEVNULL)
