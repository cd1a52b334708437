"""Results are never stale, and an upgrade never retrains a model."""

import html
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from types import SimpleNamespace

import pytest
from builders import DEMO, FIXTURES, ROOT, planned_jobs, read_table
from in_process import run_jobs

from gardenpath.models.families import get_family
from gardenpath.models.record import record_model
from gardenpath.pipeline.flags import find_forced_models
from gardenpath.pipeline.plan import Plan
from gardenpath.study import load_study

STUDY = """models:
  - {name: first, type: ngram, order: 2, corpus: corpus.txt}
  - {name: second, type: ngram, source: weather.arpa, device: cpu}
suites: suite.json
"""
PUBLISH = {"tables": 1, "report": 1}
FORMAT_1 = FIXTURES / "format1/lab"


@pytest.fixture(scope="module")
def finished(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    shutil.copy(DEMO / "corpus.txt", folder)
    shutil.copy(FIXTURES / "weather.arpa", folder)
    shutil.copy(DEMO / "suites/npi_ever.json", folder / "suite.json")
    (folder / "study.yaml").write_text(STUDY)
    (folder / "output.txt").write_text(cli("run", folder, env=os.environ | {"FORCE_COLOR": "1"}).stderr)
    return folder


@pytest.fixture
def received(finished, tmp_path):
    """The finished study as a colleague unzips it: without Snakemake's folder, and dated in another time zone."""
    folder = shutil.copytree(finished, tmp_path / "received", ignore=shutil.ignore_patterns(".snakemake"))
    for file in (folder / "results").rglob("*"):
        os.utime(file, (time.time() + 7200,) * 2)
    return folder


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def files_in(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("[!.]*") if file.is_file()}


@pytest.mark.slow
def test_results_that_were_sent_on_are_current_until_a_file_changes(cli, received):
    again = cli("run", received).stderr
    assert "Nothing to be done" in again and "'device' has no effect" in again.splitlines()[-3]
    assert "first and second have the highest SG score" in again and again.endswith(
        f"Report: {received}/results/study/report.html\n"
    )
    edit(received / "suite.json", '"ever"', '"often"')
    (received / "results/study/.gardenpath-results").unlink()  # as `cp -r study/*` leaves it out
    only_tables = cli("run", received, "tables", "--verbose")
    assert planned_jobs(only_tables).keys() & {"train", "tables"} == {"tables"}
    assert "is from an earlier run" in only_tables.stderr and "Preparing the data" not in only_tables.stderr
    assert "SG score" not in only_tables.stderr and "Report:" not in only_tables.stderr
    assert "often" in set(read_table(received / "results/study/tables/surprisal.csv")["word"])
    assert planned_jobs(cli("run", received, "-n")) == {"report": 1}


def test_a_run_shows_a_line_for_each_stage_then_the_finding_the_warnings_and_the_report(finished):
    stages, finding, warnings, report = (finished / "output.txt").read_text().split("\n\n")
    assert sorted(re.findall(r"(?m)^(\S.*?) +done in \d.* s$", stages)) == sorted(
        ["Checking the study", "Preparing the data", "Training", "Scoring", "Writing the results"]
    )
    assert all(re.search("done in|so far", line) for line in stages.splitlines())
    page = html.unescape((finished / "results/study/report.html").read_text("utf-8"))
    assert [line.removeprefix("- ") in page for line in finding.splitlines()] == [True] * 3
    assert all(line.startswith("Warning: ") for line in warnings.splitlines())
    assert report == f"Report: {finished}/results/study/report.html\n"


def test_an_answer_that_snakemake_was_asked_for_is_shown(cli, finished):
    result = cli("run", finished, "--rulegraph")
    assert result.stdout.startswith("digraph") and "Report:" not in result.stderr


@pytest.mark.parametrize("change", ["order of models", "deleted table", "replaced model", "renamed corpus"])
def test_a_change_that_snakemake_does_not_see_is_noticed(cli, received, change):
    results, expected = received / "results/study", {"score_words": 1, "gather": 1} | PUBLISH
    if change == "order of models":
        head, first, second, tail = STUDY.splitlines(keepends=True)
        (received / "study.yaml").write_text(head + second + first + tail)
        del expected["score_words"]
    elif change == "deleted table":
        (results / "tables/sg_scores.csv").unlink()
        expected = {"tables": 1}
    elif change == "replaced model":
        shutil.copy(FIXTURES / "weather.arpa", results / "models/first/model.arpa")
    else:
        (received / "corpus.txt").rename(received / "renamed.txt")
        edit(received / "study.yaml", "corpus.txt", "renamed.txt")
    assert planned_jobs(cli("run", received, "-n")) == expected
    if change == "renamed corpus":
        run_jobs(received / "study.yaml", ["report"], out=results)
        assert "renamed.txt" in (results / "paper/methods.md").read_text("utf-8")


def test_a_model_that_is_trained_again_is_kept_aside(cli, received):
    before = files_in(received / "results/study/models/first")
    edit(received / "corpus.txt", "baker", "miller")
    assert planned_jobs(cli("run", received, "models", "--verbose")) == {"train": 1, "models": 1}
    assert files_in(received / "results/study/replaced_models/first-1") == before
    assert "miller" in (received / "results/study/models/first/model.arpa").read_text()
    edit(received / "corpus.txt", "miller", "baker")
    brought_back = cli("run", received, "models").stderr
    assert "Nothing to be done" in brought_back and "SG score" not in brought_back
    assert files_in(received / "results/study/models/first") == before
    assert "train" in planned_jobs(cli("run", received, "-n", "--forcerun", "models/first"))


@pytest.mark.parametrize(
    ("flags", "forced"),
    [
        ("--forcerun train", "a b"),
        ("-nF", "a b"),
        ("-R report models/b -n", "b"),
        ("-f models/a", "a"),
        ("models/a --until train", ""),
        ("-R report --until train", ""),
    ],
)
def test_flags_that_force_training(flags, forced):
    assert find_forced_models(flags.split(), ["a", "b"]) == forced.split()


def test_other_code_never_retrains_even_under_bare_snakemake(cli, finished, tmp_path):
    for part in ("src", "workflow", "scripts", "envs"):
        shutil.copytree(ROOT / part, tmp_path / part, copy_function=shutil.copyfile)
    for module in ("neural/devices", "models/ngram/kneser_ney"):
        with (tmp_path / f"src/gardenpath/{module}.py").open("a") as file:
            file.write("X = 1\n")
    command = [sys.executable, "-m", "snakemake", "-n", "--snakefile", tmp_path / "workflow/Snakefile"]
    command += ["--directory", finished / "results/study", "--config", f"study={finished}", "out=."]
    upgraded = os.environ | {"PYTHONPATH": str(tmp_path / "src")}
    jobs = planned_jobs(subprocess.run(command, env=upgraded, capture_output=True, text=True, check=True))
    assert jobs["score_words"] == 2 and "train" not in jobs


def plan_of(folder):
    return Plan(load_study(folder / "study.yaml"), folder / "out", folder)


def test_a_results_folder_of_format_1_is_taken_up_with_nothing_retrained(cli, tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "lab")
    result = cli("run", folder, "tables", "--out", folder / "out")
    assert "Scoring  " in result.stderr and "Training  " not in result.stderr
    assert files_in(folder / "out/models") == files_in(FORMAT_1 / "out/models")
    now, then = (read_table(place / "out/tables/surprisal.csv") for place in (folder, FORMAT_1))
    assert now["surprisal_bits"].tolist() == pytest.approx(then["surprisal_bits"].tolist(), abs=1e-4)
    assert "Warning: split: it was trained on weather.test.txt" in result.stderr
    edit(folder / "weather.txt", "rain", "hail")
    assert plan_of(folder).find_models_to_train() == ["ngram", "lstm", "gpt"]


def test_a_model_of_format_1_is_not_taken_for_one_of_other_settings_or_text(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "lab")
    edit(folder / "study.yaml", "order: 3", "order: 2")
    edit(folder / "split/weather.train.txt", "rain", "hail")
    assert plan_of(folder).find_models_to_train() == ["ngram", "split"]
    (folder / "out/models/gpt/weights.safetensors").unlink()
    edit(folder / "study.yaml", "lstm, corpus: weather.txt", "lstm, corpus: {source: weather.txt, valid: suite.csv}")
    assert plan_of(folder).find_models_to_train() == ["ngram", "lstm", "gpt", "split"]


def test_a_model_of_an_older_recipe_is_kept_with_a_note(tmp_path, monkeypatch):
    folder = shutil.copytree(FORMAT_1, tmp_path / "lab")
    monkeypatch.setattr(get_family("lstm"), "recipe", 2)
    plan = plan_of(folder)
    assert plan.find_models_to_train() == []
    spec = plan.models["lstm"].model_copy(update={"source": str(folder / "out/models/lstm")})
    assert any(
        "older recipe" in note and "models/lstm" in note for note in record_model(spec, SimpleNamespace(info={}))[1]
    )


def test_files_and_names_that_decide_results_are_in_the_fingerprints(write, tmp_path):
    for name in ("lstm/model.pt", "lstm/vocab.txt", "german/pairs.txt", "corpus/a.txt", "corpus/b.txt"):
        write(name, name)
    study = write(
        "study.yaml",
        "models: [{name: a, type: lstm, source: lstm/model.pt}, {name: b, type: ngram, corpus: corpus}]\npairs: german",
    )

    def fingerprints():
        plan = plan_of(tmp_path)
        return {
            "a": plan.dump_scoring_settings("a"),
            "b": plan.dump_training_settings("b"),
            "pairs": plan.dump_settings("pairs"),
        }

    before = fingerprints()
    write("lstm/vocab.txt", "other words")
    (tmp_path / "german").rename(tmp_path / "hebrew")
    edit(study, "german", "hebrew")
    for old, new in (("a", "test"), ("b", "train")):
        (tmp_path / f"corpus/{old}.txt").rename(tmp_path / f"corpus/{new}.txt")
    assert [name for name, after in fingerprints().items() if after == before[name]] == []


@pytest.mark.slow
def test_ctrl_c_ends_with_a_plain_word(write, tmp_path):
    model = f"{{name: m, type: lstm, corpus: {DEMO / 'corpus.txt'}, epochs: 20}}"
    study = write("s.yaml", f"models: {model}\npairs: {DEMO / 'pairs'}\n")
    command = [sys.executable, "-m", "gardenpath", "run", study]
    # A shell makes its background jobs ignore Ctrl-C, and this test may be one.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(
        command, start_new_session=True, preexec_fn=heed_ctrl_c, stderr=subprocess.PIPE, text=True
    )
    while not (tmp_path / "results/s/logs/train-m.log").exists():
        assert process.poll() is None
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGINT)
    output = process.communicate()[1]
    assert output.splitlines()[-1].startswith("Interrupted.") and process.returncode == 130
    assert "Traceback" not in output and "memory" not in output and "failed" not in output
    assert re.search("(?m)^Writing the results +not started$", output)
