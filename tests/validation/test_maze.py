"""The distractors for the iMaze suites, judged by another model, and the tutorial in docs/maze.md."""

import json
import runpy
import shutil
from random import Random
from types import SimpleNamespace

import manual
import pandas as pd
import pytest
from builders import ROOT
from manual import MAZE
from maze_materials import fetch_jspsych, launch_browser, plan_session, play, read_csv

import gardenpath
from gardenpath.materials.maze.experiment.jspsych import DOWNLOAD

BENCHMARK = SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks/maze.py")))
PLANTED_MS = 200


def test_another_model_finds_the_distractors_surprising(shared, tmp_path):
    """This takes the first two items of each suite. The benchmark takes all of them."""
    for path in BENCHMARK.find_suites():
        suite = json.loads(path.read_text("utf-8"))
        (tmp_path / path.name).write_text(json.dumps(suite | {"items": suite["items"][:2]}))
    suites = sorted(tmp_path.glob("*.json"))
    gardenpath.make_maze(BENCHMARK.MODEL, suites, tmp_path / "out", formats="ibex", practice="none")
    figures = BENCHMARK.judge_choices(BENCHMARK.list_choices(tmp_path / "out/items.csv"), BENCHMARK.load_judge())
    assert len(suites) == 16 and figures["choices"] > 400
    assert figures["over_16_bits"] >= 0.9 and figures["within_one_letter"] >= 0.95


def test_the_benchmark_reads_the_published_materials(shared, compare):
    """The share of 90% was computed from the same file without gardenpath."""
    choices = BENCHMARK.list_choices(shared / "data/maze_materials/imaze/imaze-trials-full.csv")
    compare("iMaze distractors within one letter", published=0.9, ours=choices["fits_length"].mean(), tolerance=0.005)


def play_simulated_participants(out, count):
    """Save the files of SIMULATED participants, who are slower at an ambiguous verb and make a few errors."""
    rng, address = Random(1), (out / "jspsych/index.html").as_uri()
    with launch_browser() as browser:
        for number in range(count):
            speed = rng.gauss(750, 80)

            def decide(row, speed=speed):
                is_slowed = row["critical"] == "true" and row["condition"].startswith("ambiguous")
                time = round(speed * rng.lognormvariate(0, 0.2) + PLANTED_MS * is_slowed)
                return time, row["word_index"] != "1" and rng.random() < 0.01

            steps = plan_session(out, number % 4 + 1, decide)
            with browser.new_page() as page:
                page.set_default_timeout(0)
                with page.expect_download() as download:
                    assert play(page, f"{address}?list={number % 4 + 1}&participant=simulated{number}", steps) == 0
                download.value.save_as(out / "data" / download.value.suggested_filename)


def test_the_tutorial_goes_from_a_sheet_of_items_to_a_report(tmp_path, monkeypatch):
    monkeypatch.setenv("GARDENPATH_DATA", str(tmp_path))
    (tmp_path / DOWNLOAD).mkdir()
    fetch_jspsych(tmp_path / DOWNLOAD)
    shutil.copytree(ROOT / "config/example", tmp_path / "config/example")
    out = tmp_path / "my-maze"
    make, make_again, predict, analyse = manual.find_blocks(MAZE, "console")

    manual.check_console_block(make, tmp_path, manual.run_in_process)
    first_sheet = (out / "review.csv").read_bytes()
    review = read_csv(out / "review.csv")
    review.loc[0, "reject"] = "x"
    review.to_csv(out / "review.csv", index=False)
    (out / "texts.yaml").write_text("consent: You are simulated.")
    for block in (make_again, predict):
        manual.check_console_block(block, tmp_path, manual.run_in_process)
    play_simulated_participants(out, 16)
    manual.check_console_block(analyse, tmp_path, manual.run_in_shell)
    (out / "review.csv").write_bytes(first_sheet)
    assert manual.check_result_tables(MAZE, tmp_path) == 1

    found = pd.read_csv(out / "results/study/tables/predicted_effects.csv").set_index("term")
    # A time varies by about 150 ms, and each level has about 190 of them, so 50 ms is three standard errors.
    assert found.loc["ambiguity", "observed_ms"] == pytest.approx(-PLANTED_MS, abs=50)
