"""A model family, a reader and an analysis are each one new module and one list entry. All times are SIMULATED."""

import json
import os
import shutil

import numpy as np
import pytest
from builders import FIXTURES, ROOT, read_table

# The toy's module, the folder that it goes into, the file with the list, and the entry that it is put before.
TOYS = [
    ("word_length", "models", "families.py", "TABLE"),
    ("semicolon_log", "human/readers", "listing.py", "TIDY_TABLE"),
    ("sentence_surprisal", "analyses", "listing.py", "CURVES"),
]
STUDY = """models: {name: letters, type: word_length, bits_per_character: 2}
human: {source: times.log, simulated: true}
analysis: {method: ols, formula: rt_ms ~ surprisal_bits}
sentence_totals: ["Owls hunt voles.", "No"]
"""
WORDS = ["a", "owl", "hunts", "quietly", "at", "dusk", "beside", "riverbanks"]


def install_toys(checkout):
    for module, folder, listing, neighbour in TOYS:
        package = checkout / "src/gardenpath" / folder
        shutil.copy(FIXTURES / f"toys/{module}.py", package)
        before, entry, after = (package / listing).read_text().partition(f"    {neighbour},\n")
        imported = f"from gardenpath.{folder.replace('/', '.')}.{module} import {module.upper()}\n"
        before = before.replace("from gardenpath", f"{imported}from gardenpath", 1)
        (package / listing).write_text(f"{before}    {module.upper()},\n{entry}{after}")


def write_times(path):
    """Each character costs 14 ms, which is 7 ms for each of the toy model's bits."""
    rng = np.random.default_rng(0)
    sentences = [rng.permutation(WORDS) for _ in range(8)]
    lines = [
        f"person{number};" + " ".join(f"{word}={300 + 14 * len(word) + rng.normal(0, 1):.2f}" for word in sentence)
        for number in range(5)
        for sentence in sentences
    ]
    path.write_text("\n".join(["#toy-log", *lines]))


@pytest.mark.slow
def test_a_study_runs_with_a_new_family_reader_and_analysis(cli, tmp_path):
    for part in ("src", "workflow", "scripts", "envs"):
        shutil.copytree(ROOT / part, tmp_path / "checkout" / part)
    install_toys(tmp_path / "checkout")
    (tmp_path / "study.yaml").write_text(STUDY)
    write_times(tmp_path / "times.log")
    cli("run", tmp_path / "study.yaml", env=os.environ | {"PYTHONPATH": str(tmp_path / "checkout/src")})
    out = tmp_path / "results/study"

    totals = read_table(out / "tables/sentence_totals.csv").set_index("sentence")["total_bits"]
    assert totals.to_dict() == {"Owls hunt voles.": 28, "No": 4}
    slope = read_table(out / "tables/fits.csv").set_index("fit").loc["all", "total_slope"]
    assert slope == pytest.approx(7, abs=0.05)
    assert json.loads((out / "paper/provenance.json").read_text())["human_data"]["files"][0]["format"] == "toy log"
    assert "The sum of the surprisals of the sentence's words." in set(
        read_table(out / "tables/dictionary.csv")["meaning"]
    )
    page = (out / "report.html").read_text("utf-8")
    assert '<a href="#whole-sentences">Whole sentences</a>' in page and ">28.0</td>" in page
    assert "| letters | Owls hunt voles. | 28.0 |" in (out / "paper/tables/sentence_totals.md").read_text("utf-8")
