"""Whole runs through Snakemake, on SIMULATED times."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from builders import DEMO, FIXTURES, ROOT, example, planned_jobs, read_table
from in_process import run_jobs

from gardenpath.study import load_study

STUDY = """models:
  - {name: org/model-1.4b, type: ngram, order: 2, corpus: corpus.txt}
  - {name: other, type: ngram, order: 3, corpus: corpus.txt}
suites: [suite.json]
human: {source: times.tsv.gz, rt_ms: [100, 5000], near_matches: filler}
analysis: {method: ols, robustness: false}
"""
PROMISED = {
    "surprisal": "model,sentence,word_index,word,surprisal_bits,oov",
    "sg_scores": "model,suite,circuit,n_items,accuracy,low,high",
    "coefficients": "model,fit,term,estimate,std_error,n",
    "effects": "model,suite,observed_ms,predicted_ms,underprediction_ms,low,high",
    "residuals": "model,critical,n,mean_residual_ms,mean_abs_residual_ms",
    "exclusions": "reason,rows",
}


def assert_promised_tables(folder):
    for name, header in PROMISED.items():
        assert (folder / f"tables/{name}.csv").read_text("utf-8").startswith(header)


@pytest.fixture(scope="module")
def study(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("my étude's $x")
    shutil.copy(DEMO / "corpus.txt", folder)
    shutil.copy(DEMO / "suites/npi_ever.json", folder / "suite.json")
    times = pd.read_csv(ROOT / "human_data/demo_simulated.tsv.gz", sep="\t", dtype=str, keep_default_na=False)
    times[times["participant"] <= "simulated-008"].to_csv(folder / "times.tsv.gz", sep="\t", index=False)
    (folder / "study.yaml").write_text(STUDY)
    cli("run", folder / "study.yaml")
    return folder / "study.yaml"


def test_bare_snakemake_plans_the_demo(tmp_path):
    command = [sys.executable, "-m", "snakemake", "--dry-run", "--config", f"out={tmp_path}"]
    planned = planned_jobs(subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True))
    assert (planned["train"], planned["score_words"], planned["score_pairs"], planned["report"]) == (2, 3, 3, 1)


def test_the_demo_recovers_what_was_planted_in_its_simulated_times(write, tmp_path):
    """`make validate` runs the whole demo. Here it has one model, that of the simulation, and a quick regression."""
    study = load_study(ROOT / "config/demo.yaml").model_dump(mode="json")
    study |= {"pairs": [], "analysis": {"method": "ols", "robustness": False}}
    study["models"] = [model for model in study["models"] if model["name"] == "distilgpt2"]
    run_jobs(write("demo.yaml", json.dumps(study)), ["tables"])
    assert_promised_tables(tmp_path / "out")
    terms = read_table(tmp_path / "out/tables/coefficients.csv").set_index(["model", "fit", "term"])
    slope = terms.loc["distilgpt2", "non_critical", "surprisal_bits"]
    assert slope["low"] < 12 < slope["high"] and slope["simulated"]
    overall = read_table(tmp_path / "out/tables/effects_by_circuit.csv").query("circuit == 'All'")
    assert overall["verdict"].tolist() == ["underpredicts"]


def test_a_stored_study_runs_and_no_table_has_lost_a_column(tmp_path):
    run_jobs(FIXTURES / "format1/study.yaml", ["tables"], out=tmp_path)
    written = {file.stem: list(read_table(file)) for file in tmp_path.glob("tables/*.csv")}
    pinned = json.loads((FIXTURES / "format1/columns.json").read_text())
    assert [(table, name) for table, columns in pinned.items() for name in columns if name not in written[table]] == []


def test_a_second_run_does_nothing(cli, study):
    assert "Nothing to be done" in cli("run", study).stderr


def test_the_report_says_first_that_the_times_are_simulated(study):
    page = (study.parent / "results/study/report.html").read_text("utf-8")
    assert page.index("reading times are simulated") < page.index("<h1>")


def test_another_run_gives_identical_tables(study, tmp_path, monkeypatch):
    monkeypatch.setenv("GARDENPATH_CACHE", str(tmp_path))
    run_jobs(study, ["tables"], out=tmp_path / "again")
    first, second = (
        {file.name: file.read_bytes() for file in (out / "tables").glob("*.csv")}
        for out in (study.parent / "results/study", tmp_path / "again")
    )
    assert first == second and len(first) > 20


LAST = {"gather": 1, "tables": 1, "report": 1}


@pytest.mark.parametrize(
    ("old", "new", "rerun"),
    [
        ("order: 3", "order: 4", {"train": 1, "score_words": 1, "analyse": 1} | LAST),
        ("order: 3", "order: 3, start_token: none", {"score_words": 1, "analyse": 1} | LAST),
        ("5000", "3000", {"prepare_experiment": 1, "analyse": 2} | LAST),
        ("method: ols", "method: ols, level: 0.9", {"prepare_experiment": 1, "analyse": 2} | LAST),
        ("models:", "title: New\nmodels:", {"report": 1}),
        (
            "times.tsv.gz",
            str(FIXTURES / "tidy.csv"),
            {"read_trials": 1, "list_sentences": 1, "prepare_experiment": 1, "score_words": 2, "analyse": 2} | LAST,
        ),
    ],
)
def test_a_change_reruns_only_what_depends_on_it(cli, study, old, new, rerun):
    changed = study.with_name("changed.yaml")
    changed.write_text(STUDY.replace(old, new))
    assert planned_jobs(cli("run", changed, "--out", study.parent / "results/study", "--dry-run")) == rerun


@pytest.mark.slow
def test_reinstalling_reruns_nothing_and_an_edited_figure_only_the_report(cli, study, tmp_path):
    for part in ("src", "workflow", "scripts", "envs"):  # with new dates, as pip leaves them
        shutil.copytree(ROOT / part, tmp_path / part, copy_function=shutil.copyfile)
    reinstalled = os.environ | {"PYTHONPATH": str(tmp_path / "src")}
    assert "Nothing to be done" in cli("run", study, env=reinstalled).stderr
    with (tmp_path / "src/gardenpath/report/figures.py").open("a") as file:
        file.write("X = 1\n")
    assert planned_jobs(cli("run", study, "-n", env=reinstalled)) == {"report": 1}


@pytest.mark.slow
def test_an_environment_whose_path_has_spaces(study, tmp_path):
    (tmp_path / "my énv").symlink_to(sys.prefix)
    python = tmp_path / "my énv" / os.path.relpath(sys.executable, sys.prefix)
    command = [python, "-m", "gardenpath", "run", study, "--out", tmp_path / "out", "--until", "read_suites"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    suites = json.loads((tmp_path / "out/work/suites/facts.json").read_text())["facts"]["suites"]
    assert [(suite["name"], len(suite["items"])) for suite in suites] == [("npi_ever", 12)]


def test_the_workflow_passes_snakemakes_lint():
    result = subprocess.run([sys.executable, "-m", "snakemake", "--lint"], cwd=ROOT, capture_output=True, check=False)
    assert result.returncode == 0, result.stderr.decode()


@pytest.mark.slow
def test_as_a_snakemake_module(write, tmp_path):
    write("s.yaml", f"models: [{{name: m, type: ngram, corpus: {DEMO / 'corpus.txt'}}}]\nsuites: {DEMO / 'suites'}\n")
    write("Snakefile", example("clusters.md", "snakemake").replace("study.yaml", "s.yaml"))
    command = [sys.executable, "-m", "snakemake", "--cores", "1", "gardenpath_tables"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert len(read_table(tmp_path / "surprisal/tables/sg_scores.csv")) == 6
    assert json.loads((tmp_path / "surprisal/.gardenpath-results").read_text()) == {"format": 1}
    again = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "Nothing to be done" in again.stderr


def test_a_file_replaced_by_an_older_one_is_noticed(cli, study):
    suite = study.with_name("suite.json")
    original = suite.read_text()
    try:
        suite.write_text(original.replace("has", "had"))
        os.utime(suite, (0, 0))
        assert "read_suites" in planned_jobs(cli("run", study, "-n"))
    finally:
        suite.write_text(original)


def test_fillers_only_and_no_identifier_in_any_result(cli, write, tmp_path):
    data = write("SECRET-WORKER.txt", (FIXTURES / "ibex_maze.txt").read_text())
    study = write(
        "study.yaml",
        f"models: [{{name: m, type: ngram, source: {FIXTURES / 'weather.arpa'}}}]\n"
        "human: {source: absent.txt, exclude: {practice: false, first_word: false}}\n",
    )
    out = tmp_path / "out {1}"
    cli("run", study, "--human", data, "--out", out)
    assert_promised_tables(out)
    assert json.loads((out / "paper/provenance.json").read_text())["human_data"]["participants"] == 3
    for file in (file for file in out.rglob("*") if file.is_file()):
        content = pd.read_parquet(file).to_csv().encode() if file.suffix == ".parquet" else file.read_bytes()
        assert b"SECRET" not in content and b"0123456789abcdef" * 2 not in content, file


def test_suites_only(write, tmp_path):
    model = f"{{name: m, type: ngram, source: {FIXTURES / 'weather.arpa'}}}"
    run_jobs(write("s.yaml", f"models: {model}\nsuites: {DEMO / 'suites'}\n"), ["tables", "report"])
    assert_promised_tables(tmp_path / "out")
    assert "SG score" in (tmp_path / "out/report.html").read_text("utf-8")


def test_a_mistake_in_a_file_ends_the_output_before_any_training(cli, study, write, tmp_path):
    result = cli(
        "run",
        study,
        "--human",
        write("SECRET.csv", "sentence,word,rt\na b,a,fast\n"),
        "--out",
        tmp_path / "out",
        "-c1",
        ok=False,
    )
    assert re.fullmatch("Error: .*SECRET.csv, line 2, column 'rt'.*", result.stderr.splitlines()[-1])
    assert not list(tmp_path.glob("out/models/*"))
    log = Path(re.search(r"(?m)^Log: (.*\.log) ", result.stderr)[1])
    assert "SECRET.csv" in log.read_text() and "Job stats" in log.read_text() and "Job stats" not in result.stderr
    assert log.stat().st_mode & 0o077 == 0
    assert [file for file in tmp_path.glob("out/**/*") if file.is_file() and b"SECRET" in file.read_bytes()] == []


@pytest.mark.parametrize(
    ("flag", "complaint"), [("--bogus", "stopped: unrecognized arguments: --bogus"), ("tabels", "No rule to produce")]
)
def test_snakemakes_own_complaint_reaches_the_screen(cli, study, flag, complaint):
    errors = cli("run", study, flag, ok=False).stderr
    assert complaint in errors and len(errors.splitlines()) <= 4


def test_a_folder_of_someone_elses_is_not_replaced(cli, study, write, tmp_path):
    mine = write("figures/mine.pdf", "precious")
    assert "is not gardenpath's" in cli("run", study, "--out", tmp_path, ok=False).stderr
    assert mine.read_text() == "precious"
