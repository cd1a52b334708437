"""A kill or a full disk during RNNG training, fine-tuning, the extraction of states or the making of a maze.

Each time, the next run must finish with the files of a run that nothing disturbed.
"""

import os
import shutil
import signal
import subprocess
import sys
import time

import maze_materials
import probing_tasks
import pytest
import toy_grammar
from builders import FIXTURES

GARDENPATH = [sys.executable, "-m", "gardenpath"]
LSTM = f"{{name: lstm, type: lstm, source: {FIXTURES / 'format1/lstm'}}}"
RNNG = "{name: rnng, type: rnng, treebank: trees.mrg, hidden_size: 32, epochs: 2, test_trees: 3, checkpoint_seconds: 0}"
TUNING = "{source: cola, methods: [fine_tune], train_sample: 2000, epochs: 2, seeds: 1, checkpoint_seconds: 0}"
# For each job, its study, and a file that exists only while the job is at work.
JOBS = {
    "rnng": (f"models: {RNNG}\npairs: pairs.csv\n", "out/work/checkpoints/rnng.pt"),
    "fine_tuning": (f"models: {LSTM}\nacceptability: {TUNING}\n", "out/work/checkpoints/acceptability_runs/lstm/*"),
    "states": (
        f"models: {LSTM}\nprobing: {{source: words.conllu, tasks: [upos], sentences: 3000, code_length: false}}\n",
        "cache/states-v1/*/.partial-*",
    ),
    "maze": (None, "out/maze.json"),
}


@pytest.fixture(scope="module", params=JOBS)
def job(request, shared, tmp_path_factory):
    """Return the job's command, the sign that it is at work, and the files of an undisturbed run."""
    folder, (study, sign) = tmp_path_factory.mktemp(request.param), JOBS[request.param]
    if study:
        toy_grammar.write_treebank(folder / "trees.mrg", 600)
        probing_tasks.write_treebank(folder / "words.conllu", 4000)
        (folder / "pairs.csv").write_text("good,bad\nthe owl sleeps,the owl sleep\n")
        (folder / "study.yaml").write_text(study)
        command = [*GARDENPATH, "run", folder / "study.yaml", "tables", "--cores", "1"]
    else:
        maze_materials.write_inputs(folder)
        command = [*GARDENPATH, "maze", folder / "birds.csv", "--model", folder / "model.arpa", "--format", "ibex"]
        command += ["--word-list", folder / "words.txt", "--fillers", folder / "fillers.txt", "--critical", "verb"]
    assert start(command, folder).wait() == 0
    return command, sign, read_results(folder)


def start(command, folder, **options):
    environment = os.environ | {"GARDENPATH_CACHE": str(folder / "cache")}
    return subprocess.Popen([*command, "--out", folder / "out"], env=environment, start_new_session=True, **options)


def read_results(folder):
    files = [*folder.glob("out/*.csv"), *folder.glob("out/tables/*.csv"), *folder.glob("out/ibex/**/*.js")]
    assert files
    return {file.name: file.read_bytes() for file in files}


def test_a_kill_loses_nothing(job, tmp_path):
    command, sign, expected = job
    process = start(command, tmp_path)
    while not any(tmp_path.glob(sign)):
        assert process.poll() is None
        time.sleep(0.001)
    os.killpg(process.pid, signal.SIGKILL)
    assert process.wait() == -signal.SIGKILL
    assert start(command, tmp_path).wait() == 0
    assert read_results(tmp_path) == expected
    assert list(tmp_path.rglob(".partial-*")) == []


def test_a_full_disk_is_named_and_loses_nothing(job, tmp_path):
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], capture_output=True, check=False).returncode:
        pytest.skip("needs a mount namespace, for a small disk")
    command, sign, expected = job
    disk = tmp_path / "disk"
    disk.mkdir()
    # The disk is filled up as soon as the job is at work, and the results are copied off it before it is gone.
    script = """disk=$1 sign=$2; shift 2
    mount -t tmpfs -o size=100m none "$disk" || exit
    setsid "$@" 2> "$disk.log" &
    until compgen -G "$disk/$sign" > /dev/null; do kill -0 $! || exit; sleep 0.001; done
    kill -STOP -- -$!
    cat /dev/zero > "$disk/filler" 2> /dev/null
    kill -CONT -- -$!
    wait $! && exit 1
    rm "$disk/filler" && "$@" && cp -r "$disk/out" "$disk/.."
    """
    assert start([*private, "bash", "-c", script, "bash", disk, sign, *command], disk).wait() == 0
    assert (tmp_path / "disk.log").read_text().splitlines()[-1].startswith("Error: The disk is full")
    assert read_results(tmp_path) == expected
