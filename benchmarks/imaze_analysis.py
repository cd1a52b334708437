"""The processor time of the default analysis of the iMaze data for one model, with this code and an earlier release.

python benchmarks/imaze_analysis.py TRIALS_FILE [COMMIT]

The target is half the time of the commit 671e655, with the same tables. The model is a trigram of WikiText-2. What is
timed is a run in which only the analysis is left to do, so the time includes the start of Snakemake.
"""

import sys
import tempfile
from pathlib import Path

from small_study import ROOT, check_out, compile_code, print_comparison, time_run

MODELS = "models: {name: trigram, type: ngram, order: 3, corpus: wikitext-2}\n"


def time_analysis(code, study, trials, out):
    compile_code(code)
    time_run(code, study, out, "--human", trials, "--until", "score_words", "prepare_experiment")
    seconds = time_run(code, study, out, "--human", trials, "--until", "analyse")
    time_run(code, study, out, "tables", "--human", trials)
    return seconds


def main(trials, commit="671e655"):
    imaze = (ROOT / "config/imaze.yaml").read_text()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        study = folder / "study.yaml"
        study.write_text(MODELS + imaze[imaze.index("suites:") :])
        check_out(commit, folder / "release")
        earlier = time_analysis(folder / "release", study, trials, folder / "earlier")
        now = time_analysis(ROOT, study, trials, folder / "now")
        print_comparison(commit, earlier, now, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
