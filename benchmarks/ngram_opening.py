"""The time to open a large n-gram model and score a sentence, beside KenLM's time to load it.

python benchmarks/ngram_opening.py ARPA_FILE TEXT_FILE

The target is under 3 s for a 5-gram of 10M words, once its quick form exists. The first 20,000 lines of the text are
then scored with both, and the values compared.
"""

import os
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from scale import measure_command

from gardenpath.models.ngram.quick_form import open_quick_form
from gardenpath.models.ngram.scorer import Kenlm


def time_call(label, function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    print(f"{label}: {time.perf_counter() - start:.2f} s", flush=True)
    return result


def main(arpa, text):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GARDENPATH_CACHE"] = scratch
        sentence = Path(scratch, "sentence.txt")
        sentence.write_text("The horse raced past the barn fell.\n")
        for label in ("The command's first run", "Its second run"):
            measure_command(label, "surprisal", "--model", arpa, "--no-cache", sentence)
        models = {"the quick form": open_quick_form(Path(arpa))}
        models["KenLM"] = time_call("Loading with KenLM", Kenlm, Path(arpa))
        with Path(text).open(encoding="utf-8") as lines:
            sentences = [["<s>", *line.split()] for line in islice(lines, 20_000)]
        ours, theirs = (time_call(f"Scoring with {name}", model.query, sentences) for name, model in models.items())
        print(f"Values that differ: {(ours != theirs).sum()} of {len(ours):,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
