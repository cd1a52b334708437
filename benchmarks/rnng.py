"""Time and peak memory of `gardenpath suites hu2020` with a trained RNNG, at beams of 100, 10 and 5.

python benchmarks/rnng.py results/syntax/models/rnng [THREADS]

`gardenpath run syntax` trains that model, which has a width of 128. The target is under 15 minutes and 2 GB on two
cores. The network must be a trained one, since the time of a search depends on how sure the network is of its parses.
No cached score is used, and downloads come before the clock starts.
"""

import os
import resource
import subprocess
import sys
import time

from gardenpath.io.datasets import fetch_dataset

if __name__ == "__main__":
    model, threads = sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else "2"
    fetch_dataset("hu2020")
    command = [sys.executable, "-m", "gardenpath", "suites", "hu2020", "--model", model]
    start = time.perf_counter()
    outcomes = subprocess.run(
        [*command, "--device", "cpu", "--no-cache"],
        env=os.environ | {"OMP_NUM_THREADS": threads},
        stdout=subprocess.PIPE,
        check=True,
    )
    seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{len(outcomes.stdout.splitlines()) - 1:,} items with OMP_NUM_THREADS={threads}: {seconds:.0f} s "
        f"({usage.ru_utime + usage.ru_stime:.0f} s of CPU), {peak_bytes / 2**30:.2f} GB"
    )
