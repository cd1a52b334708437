"""The processor time of a small study, from its start to its report, with this code and with an earlier release.

python benchmarks/small_study.py [COMMIT]

The target is half the time of the commit 671e655, with the same tables. The study has the demo's six suites, 24 of its
SIMULATED participants, a `table` model of SIMULATED surprisals, and the default analysis. The times are the medians
of three runs.
"""

import io
import json
import os
import resource
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[1]
PARTICIPANTS = 24
RUNS = 3
STUDY = """models: [{name: simulated, type: table, source: bits.csv, column: bits}]
suites: [suites]
human: {source: times.csv, task: maze}
"""


def write_study(folder):
    times = pd.read_csv(ROOT / "human_data/demo_simulated.tsv.gz", sep="\t", dtype=str, keep_default_na=False)
    chosen = times["participant"].unique()[:PARTICIPANTS]
    times[times["participant"].isin(chosen)].to_csv(folder / "times.csv", index=False)
    places = times.astype({"word_index": int, "rt_ms": float}).groupby(["sentence", "word_index", "word"])
    words = places["rt_ms"].mean().reset_index()
    words["bits"] = words.pop("rt_ms") / 200 + np.random.default_rng(0).gamma(4, 1, len(words))
    words.round(4).to_csv(folder / "bits.csv", index=False)
    # 671e655 summed the cells of this suite's contrast, which are now averaged. With one cell a side, the two agree.
    changed = shutil.copytree(ROOT / "config/demo/suites", folder / "suites") / "center_embedding.json"
    suite = json.loads(changed.read_text())
    suite["predictions"][0]["formula"] = "(3;%crossed%) > (3;%nested%)"
    changed.write_text(json.dumps(suite))
    (folder / "study.yaml").write_text(STUDY)


def check_out(commit, folder):
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")


def count_seconds_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_run(code, study, out, *arguments):
    """Return the processor seconds of `gardenpath run` and of all its jobs."""
    environment = os.environ | {"PYTHONPATH": str(code / "src"), "GARDENPATH_CACHE": f"{out}-cache"}
    command = [sys.executable, "-m", "gardenpath", "run", study, *arguments, "--out", out, "--cores", "2"]
    before = count_seconds_of_children()
    subprocess.run(command, env=environment, capture_output=True, check=True)
    return count_seconds_of_children() - before


def compile_code(code):
    subprocess.run([sys.executable, "-m", "compileall", "-q", code / "src"], check=True)  # as pip does


def time_study(code, study, out):
    """Return the processor seconds of a run from nothing, with the code as it is after its first use."""
    for folder in (out, f"{out}-cache"):
        shutil.rmtree(folder, ignore_errors=True)
    compile_code(code)
    time_run(code, study, out, "--dry-run")
    return time_run(code, study, out)


def print_comparison(commit, earlier, now, folder):
    """`folder` holds the results folders `earlier` and `now`."""
    print(f"{commit}: {earlier:.1f} processor seconds")
    print(f"This code: {now:.1f} processor seconds, which is {now / earlier:.2f} of that")
    differences = list_differences(folder / "earlier/tables", folder / "now/tables")
    print(f"Columns that differ: {', '.join(differences) or 'none'}")


def list_differences(earlier_tables, tables):
    """Return each column of the earlier tables that is now missing or has other values."""
    differences = []
    for file in sorted(earlier_tables.glob("*.csv")):
        if file.name == "dictionary.csv":  # it describes the columns, and holds no results
            continue
        earlier, now = pd.read_csv(file), pd.read_csv(tables / file.name)
        differences += [f"{file.stem}.{name}" for name in earlier if not are_alike(earlier[name], now.get(name))]
    return differences


def are_alike(earlier, now):
    if now is None or len(now) != len(earlier):
        return False
    if pd.api.types.is_float_dtype(earlier) and pd.api.types.is_float_dtype(now):
        return np.allclose(earlier, now, rtol=1e-4, atol=1e-6, equal_nan=True)
    return earlier.equals(now)


def main(commit="671e655"):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_study(folder)
        check_out(commit, folder / "release")
        earlier, now = [], []
        for _ in range(RUNS):  # in turn, since a machine's speed drifts
            earlier.append(time_study(folder / "release", folder / "study.yaml", folder / "earlier"))
            now.append(time_study(ROOT, folder / "study.yaml", folder / "now"))
            print(f"{earlier[-1]:.1f} s and {now[-1]:.1f} s", flush=True)
        print_comparison(commit, np.median(earlier), np.median(now), folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
