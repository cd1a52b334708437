"""Time scoring on a CPU with each kind of model, in this checkout and in another, and compare the values.

python benchmarks/against_release.py OTHER_CHECKOUT

Each time is the least of three, without the cache or loading. The small models are those of the tests.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
STORED = ROOT / "tests/fixtures/format1"


def read_sentences():
    from gardenpath.io import datasets

    lines = [line for path in datasets.fetch_dataset("blimp") for line in path.read_text().splitlines()]
    return [json.loads(line)[side] for line in lines[::6] for side in ("sentence_good", "sentence_bad")]


def time_tasks(texts):
    import gardenpath

    tasks = {
        "GPT-2, 300 sentences": ("openai-community/gpt2", {}, texts[:300]),
        "GPT-2, one text": ("openai-community/gpt2", {}, [" ".join(texts[::150])]),
        "RoBERTa, 30 sentences": ("FacebookAI/roberta-base", {"method": "left-only"}, texts[:30]),
        "LSTM, 20,000 sentences": (STORED / "lstm", {}, texts[:20_000]),
        "n-gram, 20,000 sentences": (STORED / "ngram", {}, texts[:20_000]),
    }
    results = {}
    for task, (source, options, sentences) in tasks.items():
        model = gardenpath.load_model(source, cache=False, **options)
        gardenpath.score_words(model, ["Warm up."])
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            bits = gardenpath.score_words(model, sentences)["surprisal_bits"]
            seconds.append(time.perf_counter() - start)
        results[task] = (min(seconds), bits.tolist())
    print(json.dumps(results))


def measure(checkout, texts):
    environment = os.environ | {"PYTHONPATH": str(Path(checkout) / "src")}
    command = [sys.executable, __file__, "--time"]
    return json.loads(subprocess.check_output(command, env=environment, input=json.dumps(texts), text=True))


if __name__ == "__main__":
    if sys.argv[1] == "--time":
        time_tasks(json.load(sys.stdin))
    else:
        texts = read_sentences()
        ours, theirs = measure(ROOT, texts), measure(sys.argv[1], texts)
        for task, (seconds, bits) in ours.items():
            other_seconds, other_bits = theirs[task]
            gap = np.max(np.abs(np.subtract(bits, other_bits)))
            print(f"{task}: {seconds:.2f} s against {other_seconds:.2f} s; largest difference {gap:.5f} bits")
