"""Time and peak memory of probing, from the files to the report.

python benchmarks/probing.py study [FOLDER]   the bundled study. Its target is 20 minutes and 4 GB on two cores.
python benchmarks/probing.py growth           1,200 and 12,000 sentences. The target is at most twice the memory.

`growth` probes a network of one layer with random weights, which is as wide as distilgpt2 but quick, for parts of
speech. The cache starts empty. Downloads come before the clock starts. The memory is the sum over all processes.
With a FOLDER, the results and the cache are kept there. Set CORES to use other than two.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from process_usage import BYTES_PER_GB, measure_usage

COMMAND = [sys.executable, "-m", "gardenpath"]


def measure(label, study, folder):
    subprocess.run([*COMMAND, "fetch", study], check=True, capture_output=True)
    environment = os.environ | {"GARDENPATH_CACHE": str(folder / "cache")}
    options = ["--out", folder / "out", "--cores", os.environ.get("CORES", "2")]
    usage = measure_usage(label, [*COMMAND, "run", study, *options], sampling_seconds=1, env=environment)
    disk = sum(file.stat().st_size for file in folder.glob("cache/states-*/*/*.npy"))
    print(f"{label}: {usage.describe_time()}, {usage.describe_memory()}, and {disk / BYTES_PER_GB:.2f} GB of states")


def save_shallow_network(folder):
    import transformers

    transformers.AutoTokenizer.from_pretrained("distilbert/distilgpt2").save_pretrained(folder)
    transformers.set_seed(0)
    transformers.GPT2LMHeadModel(transformers.GPT2Config(n_layer=1, n_inner=64)).save_pretrained(folder)


def measure_growth(folder):
    save_shallow_network(folder / "network")
    model = {"name": "shallow", "type": "transformer", "source": "./network"}
    for sentences in (1_200, 12_000):
        probing = {"tasks": "upos", "sentences": sentences, "layers": 1}
        probing |= {"random_weights": False, "code_length": False}
        (folder / "study.yaml").write_text(json.dumps({"models": model, "probing": probing}))
        measure(f"{sentences:,} sentences", folder / "study.yaml", folder / str(sentences))


if __name__ == "__main__":
    name, *kept = sys.argv[1:] or ["study"]
    with tempfile.TemporaryDirectory() as scratch:
        if name == "growth":
            measure_growth(Path(scratch))
        else:
            measure("probing", "probing", Path(kept[0] if kept else scratch).absolute())
