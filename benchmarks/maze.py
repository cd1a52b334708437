"""Time and peak memory of `gardenpath maze` with GPT-2, on the 16 suites of the iMaze study of Wilcox et al. (2021).

python benchmarks/maze.py [FOLDER]

The target is under 5 minutes and 2 GB on two cores. The materials are kept if a new folder is named. Downloads come
before the clock starts, and the jsPsych format is left out because it needs another.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from gardenpath.io.datasets import fetch_dataset

MODEL = "openai-community/gpt2"
SUITES = (
    *("cleft", "mvrr", "fgd_object", "fgd_pp", "fgd_subject", "number_orc", "number_prep", "number_src"),
    *("npi_orc_any", "npi_orc_ever", "npi_src_any", "npi_src_ever"),
    *("reflexive_orc_fem", "reflexive_orc_masc", "reflexive_src_fem", "reflexive_src_masc"),
)

if __name__ == "__main__":
    from huggingface_hub import snapshot_download

    files = [str(path) for path in fetch_dataset("hu2020") if path.stem in SUITES]
    snapshot_download(MODEL, allow_patterns=["model.safetensors"])
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(sys.argv[1] if len(sys.argv) > 1 else scratch)
        if (out / "maze.json").exists():
            sys.exit(f"{out} has distractors already, and they would be kept. Name a new folder.")
        command = [sys.executable, "-m", "gardenpath", "maze", *files, "--model", MODEL, "--out", str(out)]
        start = time.perf_counter()
        subprocess.run(
            [*command, "--device", "cpu", "--format", "ibex", "--format", "pcibex"],
            env=os.environ | {"OMP_NUM_THREADS": "2"},
            check=True,
        )
        seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        sentences = pd.read_csv(out / "items.csv").groupby(["suite", "item", "condition"]).ngroups
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{len(files)} suites with {sentences:,} sentences: {seconds:.0f} s "
        f"({usage.ru_utime + usage.ru_stime:.0f} s of CPU), {peak_bytes / 2**30:.2f} GB"
    )
