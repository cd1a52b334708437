"""`gardenpath maze` with GPT-2, on the 16 suites of the iMaze study of Wilcox et al. (2021).

python benchmarks/maze.py time FOLDER
python benchmarks/maze.py judge [SENTENCES] FILE...

`time` writes the materials into a new folder. The target is under 5 minutes and 2 GB on two cores. Downloads come
before the clock starts, and the jsPsych format is left out because it needs another.

`judge` scores the word distractors with a second model, in all sentences or in a seeded sample of that many. A file is
the `items.csv` of that folder, or one of these:

- `imaze-trials-full.csv`, from github.com/magpie-ea/magpie3-imaze-nlms
- `for_ibex.txt`, the A-maze materials for Natural Stories of Boyce & Levy (2023)
"""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd

import gardenpath
from gardenpath.io.datasets import fetch_dataset
from gardenpath.materials.maze.distractors.spelling import get_core
from gardenpath.models.choosing.chooser import Chooser

MODEL = "openai-community/gpt2"
JUDGE = "HuggingFaceTB/SmolLM2-135M"  # Unlike distilgpt2, it shares neither its tokens nor its training with GPT-2.
SUITES = (
    *("cleft", "mvrr", "fgd_object", "fgd_pp", "fgd_subject", "number_orc", "number_prep", "number_src"),
    *("npi_orc_any", "npi_orc_ever", "npi_src_any", "npi_src_ever"),
    *("reflexive_orc_fem", "reflexive_orc_masc", "reflexive_src_fem", "reflexive_src_masc"),
)


def find_suites():
    return [path for path in fetch_dataset("hu2020") if path.stem in SUITES]


def time_command(out):
    from huggingface_hub import snapshot_download

    if (out / "maze.json").exists():
        sys.exit(f"{out} has distractors already, and they would be kept. Name a new folder.")
    files = find_suites()
    snapshot_download(MODEL, allow_patterns=["model.safetensors"])
    command = [sys.executable, "-m", "gardenpath", "maze", *files, "--model", MODEL, "--out", out]
    start = time.perf_counter()
    subprocess.run(
        [*command, "--device", "cpu", "--format", "ibex", "--format", "pcibex"],
        env=os.environ | {"OMP_NUM_THREADS": "2"},
        check=True,
    )
    seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{len(files)} suites with {len(list(read_sentences(out / 'items.csv'))):,} sentences: {seconds:.0f} s "
        f"({usage.ru_utime + usage.ru_stime:.0f} s of CPU), {peak_bytes / 2**30:.2f} GB"
    )


def read_sentences(path):
    """Yield each sentence's words, its distractors, and whether each of those is a real word."""
    if path.suffix == ".txt":
        for line in path.read_text("utf-8").splitlines():
            _, _, sentence, distractors = json.loads(line.rstrip(", "))
            yield sentence.split(), distractors.split(), [True] * len(sentence.split())
        return
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    if "competitors" in table:
        for row in table.itertuples():
            is_word = [each == "FALSE" for each in row.l_maze.split("|")]
            yield row.targets.split("|"), row.competitors.split("|"), is_word
    else:
        for _, rows in table.groupby(["suite", "item", "condition"]):
            yield list(rows["word"]), list(rows["distractor"]), list(rows["kind"] == "word")


def list_choices(path, count=None):
    """Return a row for each choice between two words. Punctuation is left out, so that it adds no surprisal."""
    sentences = list(read_sentences(path))
    if count:
        sentences = Random(1).sample(sentences, min(count, len(sentences)))
    choices = pd.DataFrame(
        [
            (" ".join(words[:index]), get_core(word), get_core(distractor))
            for words, distractors, is_word in sentences
            for index, (word, distractor) in enumerate(zip(words, distractors, strict=True))
            if index > 0 and is_word[index]
        ],
        columns=["prefix", "word", "distractor"],
    )
    return choices.assign(fits_length=(choices["word"].str.len() - choices["distractor"].str.len()).abs() <= 1)


def load_judge():
    return Chooser(gardenpath.load_model(JUDGE, cache=False)._scorer)


def judge_choices(choices, judge):
    distinct = choices[["prefix", "distractor"]].drop_duplicates()
    bits = judge.next_word_bits(list(distinct["prefix"]), [[each] for each in distinct["distractor"]])
    choices = choices.merge(distinct.assign(bits=np.concatenate(bits)), validate="many_to_one")
    return {
        "choices": len(choices),
        "over_16_bits": (choices["bits"] > 16).mean(),
        "median_bits": choices["bits"].median(),
        "within_one_letter": choices["fits_length"].mean(),
        "distinct_words": choices["distractor"].str.lower().nunique(),
    }


if __name__ == "__main__":
    action, paths = sys.argv[1:2], [Path(name) for name in sys.argv[2:]]
    if action == ["time"] and len(paths) == 1:
        time_command(paths[0])
    elif action == ["judge"] and paths:
        count = int(paths.pop(0).name) if sys.argv[2].isdigit() else None
        judge = load_judge()
        for path in paths:
            figures = judge_choices(list_choices(path, count), judge)
            print(path, *(f"{name} {value:.5g}" for name, value in figures.items()), sep="\t", flush=True)
    else:
        sys.exit(__doc__)
