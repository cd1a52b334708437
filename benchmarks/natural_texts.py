"""Time and peak memory of whole studies on natural texts, from the files to the report, on two cores.

python benchmarks/natural_texts.py [provo] [stories]

`provo` analyses Provo's gaze durations with GPT-2 and default settings. Its target is under 6 minutes and 2 GB.
`stories` has a million SIMULATED responses to ten texts of 1,000 random words, a table of surprisals and least squares.
The score cache starts empty. Downloads come before the clock starts. The memory is the sum over all processes.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from process_usage import measure_usage


def write_provo_study(folder):
    return {"models": {"name": "gpt2", "type": "transformer", "source": "openai-community/gpt2"}, "human": "provo"}


def write_stories(folder):
    import numpy as np
    import pandas as pd
    from million_rows import add_times, simulate_words

    text, position = np.divmod(np.arange(10_000), 1000)
    words = simulate_words(10_000)[["word"]].assign(text_id=text + 1, word_index=position + 1)
    words.assign(bits=np.random.default_rng(0).gamma(4, 2, len(words))).to_csv(folder / "bits.csv", index=False)
    readings = pd.concat(words.assign(participant=f"p{number}") for number in range(100))
    add_times(readings).to_csv(folder / "times.csv", index=False)
    return {
        "models": {"name": "random", "type": "table", "source": "bits.csv"},
        "human": {"source": "times.csv", "task": "self_paced", "simulated": True},
        "analysis": {"method": "ols"},
    }


def measure(name, folder):
    study, command = folder / "study.yaml", [sys.executable, "-m", "gardenpath"]
    study.write_text(json.dumps(STUDIES[name](folder)))
    subprocess.run([*command, "fetch", study], check=True, capture_output=True)
    environment = os.environ | {"GARDENPATH_CACHE": str(folder / "cache")}
    usage = measure_usage(name, [*command, "run", study, "--out", folder / "out", "--cores", "2"], env=environment)
    largest = max(file.stat().st_size for file in (folder / "out/tables").iterdir())
    print(f"{name}: {usage.describe_time()}, {usage.describe_memory()}; the largest table has {largest / 2**20:.0f} MB")


STUDIES = {"provo": write_provo_study, "stories": write_stories}

if __name__ == "__main__":
    for name in sys.argv[1:] or STUDIES:
        with tempfile.TemporaryDirectory() as scratch:
            measure(name, Path(scratch))
