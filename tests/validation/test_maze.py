"""The distractors for the iMaze suites, judged by another model, and the tutorial in docs/maze.md."""

import json
import runpy
import shutil
from random import Random

import manual
import numpy as np
import pandas as pd
from builders import ROOT
from maze_materials import fetch_jspsych, launch_browser, plan_session, play, read_csv

import gardenpath
from gardenpath.io.datasets import fetch_dataset
from gardenpath.materials.maze.distractors.spelling import get_core
from gardenpath.materials.maze.experiment.jspsych import DOWNLOAD
from gardenpath.models.choosing.chooser import Chooser

JUDGE = "HuggingFaceTB/SmolLM2-135M"  # It shares neither its tokens nor its training with GPT-2, as distilgpt2 does.
PAGE = ROOT / "docs/maze.md"
PLANTED_MS = 200


def list_our_distractors(folder):
    benchmark = runpy.run_path(str(ROOT / "benchmarks/maze.py"))
    suites = [path for path in fetch_dataset("hu2020") if path.stem in benchmark["SUITES"]]
    items = gardenpath.make_maze(benchmark["MODEL"], suites, folder, formats="ibex")
    for _, rows in items.groupby(["suite", "item", "condition"]):
        yield list(rows["word"]), list(rows["distractor"]), list(rows["kind"] == "word")


def list_imaze_distractors(shared):
    for row in read_csv(shared / "data/maze_materials/imaze/imaze-trials-full.csv").itertuples():
        yield row.targets.split("|"), row.competitors.split("|"), [each == "FALSE" for each in row.l_maze.split("|")]


def list_natural_stories_distractors(shared):
    for line in (shared / "data/maze_materials/natural_stories/for_ibex.txt").read_text("utf-8").splitlines():
        _, _, sentence, distractors = json.loads(line.rstrip(", "))
        yield sentence.split(), distractors.split(), [True] * len(sentence.split())


def judge_distractors(sentences, chooser):
    """Each word of each sentence counts once. Punctuation is left out, so that it cannot add to the surprisal."""
    rows = pd.DataFrame(
        [
            (" ".join(words[:index]), get_core(word), get_core(distractor))
            for words, distractors, has_word in sentences
            for index, (word, distractor) in enumerate(zip(words, distractors, strict=True))
            if index > 0 and has_word[index]
        ],
        columns=["prefix", "word", "distractor"],
    )
    distinct = rows[["prefix", "distractor"]].drop_duplicates()
    bits = chooser.next_word_bits(list(distinct["prefix"]), [[each] for each in distinct["distractor"]])
    rows = rows.merge(distinct.assign(bits=np.concatenate(bits)), validate="many_to_one")
    return {
        "choices": len(rows),
        "over_16_bits": (rows["bits"] > 16).mean(),
        "median_bits": rows["bits"].median(),
        "within_one_letter": ((rows["word"].str.len() - rows["distractor"].str.len()).abs() <= 1).mean(),
        "distinct": rows["distractor"].str.lower().nunique(),
    }


def test_another_model_finds_the_distractors_surprising(shared, tmp_path, compare, capsys):
    materials = {
        "ours": list(list_our_distractors(tmp_path)),
        "iMaze": list_imaze_distractors(shared),
        "Natural Stories": list_natural_stories_distractors(shared),
    }
    chooser = Chooser(gardenpath.load_model(JUDGE, cache=False)._scorer)
    figures = {name: judge_distractors(sentences, chooser) for name, sentences in materials.items()}
    with capsys.disabled():
        print(f"\n{pd.DataFrame(figures).T.round(4).to_string()}")
    assert figures["ours"]["over_16_bits"] >= 0.9 and figures["ours"]["within_one_letter"] >= 0.95
    # This figure was also computed without gardenpath, and so checks that the published materials are read rightly.
    compare(
        "iMaze distractors within one letter",
        published=0.9,
        ours=figures["iMaze"]["within_one_letter"],
        tolerance=0.005,
    )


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
    make, make_again, predict, analyse = manual.find_blocks(PAGE, "console")

    manual.check_console_block(make, tmp_path, manual.run_in_shell)
    first_sheet = (out / "review.csv").read_bytes()
    review = read_csv(out / "review.csv")
    review.loc[0, "reject"] = "x"
    review.to_csv(out / "review.csv", index=False)
    (out / "texts.yaml").write_text("consent: You are simulated.")
    for block in (make_again, predict):
        manual.check_console_block(block, tmp_path, manual.run_in_shell)
    play_simulated_participants(out, 16)
    manual.check_console_block(analyse, tmp_path, manual.run_in_shell)
    (out / "review.csv").write_bytes(first_sheet)
    assert manual.check_result_tables(PAGE, tmp_path) == 2

    found = pd.read_csv(out / "results/study/tables/predicted_effects.csv").set_index("term")
    assert found.loc["ambiguity", "low"] < -PLANTED_MS < found.loc["ambiguity", "high"]
