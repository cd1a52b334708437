"""Faults that really happen to a run: kills, a full disk, and a Hub (a mock, on loopback) that fails."""

import fcntl
import hashlib
import http.server
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest
from builders import DEMO, FIXTURES, ROOT
from in_process import run_jobs
from tiny_models import tiny_transformer

from gardenpath import GardenpathError
from gardenpath.io.files import make_file_name
from gardenpath.pipeline.jobs.checking import fetch_and_check
from gardenpath.study import load_study

NGRAM = f"{{name: ngram, type: ngram, corpus: {DEMO / 'corpus.txt'}}}"
LSTM = f"{{name: lstm, type: lstm, corpus: {DEMO / 'corpus.txt'}, hidden_size: 16, embedding_size: 16, epochs: 2, %s}}"
HUB = "{name: hub, type: transformer, source: lab/tiny}"


class Hub(http.server.BaseHTTPRequestHandler):
    """Serves one model. While `stalls`, it sends half of the weights and hangs."""

    def do_HEAD(self):
        file = self.server.folder / self.path.rpartition("/")[2]
        missing = "RepoNotFound" if "lab/tiny/" not in self.path else None if file.is_file() else "EntryNotFound"
        content = b"" if missing else file.read_bytes()
        self.send_response(404 if missing else 200)
        headers = {"X-Repo-Commit": "a" * 40, "ETag": hashlib.sha1(content).hexdigest(), "Content-Length": len(content)}
        for name, value in (headers | ({"X-Error-Code": missing} if missing else {})).items():
            self.send_header(name, value)
        self.end_headers()
        return content

    def do_GET(self):
        content = self.do_HEAD()
        if self.server.stalls and self.path.endswith(".safetensors"):
            self.wfile.write(content[: len(content) // 2])
            self.server.stalled.set()
            self.rfile.read()
        else:
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.folder, server.stalls, server.stalled = tiny_transformer(tmp_path / "served"), False, threading.Event()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("GARDENPATH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def study(write):
    return lambda *models: write("s.yaml", f"models: [{', '.join(models)}]\nsuites: {DEMO / 'suites/npi_ever.json'}\n")


def last_line(result):
    return result.stderr.strip().splitlines()[-1]


def run_jobs_in_one_process(path):
    """It has to be a new process, since the Hub's library reads its address from the environment only once."""
    code = "import sys, in_process; in_process.run_jobs(sys.argv[1], ['tables'])"
    command = [sys.executable, "-c", code, path]
    return subprocess.run(command, cwd=ROOT / "tests/support", capture_output=True, text=True, check=False)


def tables(folder):
    return {file.name: file.read_bytes() for file in folder.glob("tables/*.csv")}


@pytest.mark.slow
def test_a_run_killed_at_each_stage_finishes_with_the_same_tables(cli, hub, study, tmp_path):
    path, out = study(LSTM % "checkpoint_seconds: 0", HUB), tmp_path / "results/s"

    def started_until(reached):
        command = [sys.executable, "-m", "gardenpath", "run", path, "--cores", "1"]
        process = subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL)
        while not reached():
            assert process.poll() is None
            time.sleep(0.01)
        return process

    def kill(process):
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        with (out / ".snakemake/gardenpath.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # The jobs may take a moment longer to die than the launcher.

    hub.stalls = True
    downloading = started_until(hub.stalled.is_set)
    downloading.kill()  # only the launcher: Snakemake lives on, and so must the lock
    assert "Another run is at work" in last_line(cli("run", path, ok=False))
    kill(downloading)
    hub.stalls = False
    for sign, result in (
        ("work/checkpoints/lstm.pt", "models/lstm"),
        ("logs/score_words-lstm-1-of-1.log", "work/scores/lstm/1-of-1"),
        (".partial-*-figures", "report.html"),
    ):
        kill(started_until(lambda sign=sign: any(out.glob(sign))))
        assert not (out / result).exists()
    cli("run", path)
    assert "Resuming after" in (out / "logs/train-lstm.log").read_text()
    assert (out / "report.html").exists() and not list(out.rglob(".partial-*"))
    shutil.rmtree(tmp_path / "cache")
    assert run_jobs_in_one_process(path).returncode == 0
    assert tables(out) == tables(tmp_path / "out") != {}


def test_a_mistyped_model_name_stops_the_run_before_training(cli, hub, study, tmp_path):
    result = cli("run", study(NGRAM, HUB.replace("tiny", "tyni")), ok=False)
    assert last_line(result).startswith("Error: Cannot load the model 'lab/tyni'. Check the spelling")
    assert not (tmp_path / "results/s/models").exists()


@pytest.mark.slow
def test_after_fetch_no_hub_is_needed_and_a_damaged_download_is_named(cli, hub, study, tmp_path, monkeypatch):
    cli("fetch", study(HUB))
    hub.shutdown()
    hub.server_close()
    # Without the pauses between the Hub library's attempts, which add up to a minute.
    impatient = "import time, gardenpath.cli; time.sleep = lambda seconds: None; gardenpath.cli.main()"
    command = [sys.executable, "-c", impatient, "fetch", study(HUB.replace("tiny", "other"))]
    assert "Hub cannot be reached" in last_line(subprocess.run(command, capture_output=True, text=True, check=False))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (weights,) = tmp_path.glob("hub/*/snapshots/*/model.safetensors")
    whole = weights.read_bytes()
    weights.write_bytes(whole[:-100])
    assert "files is damaged. Delete its folder" in last_line(run_jobs_in_one_process(study(HUB)))
    weights.write_bytes(whole)
    assert run_jobs_in_one_process(study(HUB)).returncode == 0


def test_a_corrupt_dataset_is_named_by_the_check_before_training(write, tmp_path, monkeypatch):
    monkeypatch.setenv("GARDENPATH_DATA", str(tmp_path / "data"))
    for name in ("train", "valid", "test"):
        write(f"data/wikitext-2/{name}.txt", "cut off")
    path = write("s.yaml", f"models: {{name: m, type: ngram, corpus: wikitext-2}}\npairs: {DEMO / 'pairs'}\n")
    with pytest.raises(GardenpathError, match="differs from the published file of 'wikitext-2'. Delete it"):
        fetch_and_check(load_study(path))


def test_a_mistake_in_pairs_stops_the_run_before_training(cli, write, tmp_path):
    write("pairs.csv", "good,bad\nOwls hunt.,\n")
    result = cli("run", write("s.yaml", f"models: {NGRAM}\npairs: pairs.csv\n"), ok=False)
    assert "pairs.csv, line 2" in last_line(result) and not (tmp_path / "results/s/models").exists()


def test_a_mistake_stops_the_run_before_a_pretrained_model_scores_other_stimuli(cli, write, tmp_path):
    write("times.csv", "participant,sentence,word,rt_ms\n")
    model = f"{{name: m, type: lstm, source: {FIXTURES / 'format1/lstm'}}}"
    result = cli("run", write("s.yaml", f"models: {model}\npairs: {DEMO / 'pairs'}\nhuman: times.csv\n"), ok=False)
    assert "times.csv" in last_line(result) and not list(tmp_path.glob("results/s/logs/score_pairs*"))


def test_the_check_before_training_opens_stored_networks_and_tries_the_largest_amount(study, write):
    damaged = write("lstm/model.json", (FIXTURES / "format1/lstm/model.json").read_text()).parent
    with pytest.raises(GardenpathError, match="does not hold a whole model"):
        fetch_and_check(load_study(study(f"{{name: m, type: lstm, source: {damaged}, device: cuda}}")))
    corpus = write("corpus.txt", "owls hunt\n" * 100)
    amounts = (f"{{name: m{n}, type: ngram, corpus: {{source: {corpus}, tokens: {n}}}}}" for n in (100, 900, "all"))
    with pytest.raises(GardenpathError, match="asks for 900"):
        fetch_and_check(load_study(study(*amounts)))


def test_the_check_does_not_read_the_corpus_of_a_model_that_is_trained_already(study, write):
    corpus = write("corpus.txt", "owls hunt\n" * 100)
    loaded = load_study(study(f"{{name: m, type: ngram, corpus: {{source: {corpus}, tokens: 900}}}}"))
    fetch_and_check(loaded, to_train=[])
    with pytest.raises(GardenpathError, match="asks for 900"):
        fetch_and_check(loaded, to_train=["m"])


def test_the_corpus_is_checked_although_the_models_folder_has_another_name(study, write):
    corpus = write("corpus.txt", "owls hunt\n" * 100)
    loaded = load_study(study(f"{{name: my 0.9k, type: ngram, corpus: {{source: {corpus}, tokens: 900}}}}"))
    with pytest.raises(GardenpathError, match="asks for 900"):
        fetch_and_check(loaded, to_train=[make_file_name("my 0.9k")])


def test_one_failed_model_does_not_lose_the_others_work(cli, study, tmp_path):
    result = cli("run", study(LSTM % "learning_rate: 1000000", NGRAM), "--cores", 1, ok=False)
    assert last_line(result) == "Error: Training 'lstm' diverged. Lower its 'learning_rate'."
    assert re.search("(?m)^Training +1 of 2 done, 1 failed$", result.stderr)
    assert "Warning: The corpus is too small or too regular" in result.stderr
    words = pd.read_parquet(tmp_path / "results/s/work/scores/ngram/1-of-1/words.parquet")
    assert words["sentence"].nunique() == 24 and (words["surprisal_bits"] > 0).all()


@pytest.mark.parametrize("size", ["16k", "200k"])
@pytest.mark.slow
def test_a_full_disk_is_named_and_the_next_run_finishes(study, tmp_path, size):
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], capture_output=True, check=False).returncode:
        pytest.skip("needs a mount namespace, for a small disk")
    script = """mount -t tmpfs -o size=$4 none "$2" || exit
    "$1" -m gardenpath run "$3" models --out "$2/out" 2> "$2.log" && exit 1
    mount -o remount,size=50m "$2" && "$1" -m gardenpath run "$3" models --out "$2/out" || exit
    test -s "$2"/out/models/*/model.arpa"""
    (tmp_path / "disk").mkdir()
    arguments = [sys.executable, tmp_path / "disk", study(NGRAM), size]
    result = subprocess.run(
        [*private, "sh", "-c", script, "sh", *arguments], capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "disk.log").read_text().splitlines()[-1].startswith("Error: The disk is full")


def test_a_corrupt_score_cache_is_reported_and_set_aside(write, tmp_path, monkeypatch):
    monkeypatch.setenv("GARDENPATH_CACHE", str(write("cache/scores-v1.sqlite", "not a database" * 99).parent))
    model = f"{{name: m, type: ngram, source: {FIXTURES / 'weather.arpa'}}}"
    results = run_jobs(write("s.yaml", f"models: {model}\nsuites: {DEMO / 'suites/npi_ever.json'}\n"))
    assert "could not be used" in results.notes[-1] and "computed afresh" in results.notes[-1]
    assert results.select("surprisal")["surprisal_bits"].notna().all() and results.has("sg_scores")
    assert (tmp_path / "cache/scores-v1.damaged").read_text() == "not a database" * 99
