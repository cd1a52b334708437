"""A small maze experiment, and a participant who plays it. All the sentences are model-written."""

import functools
import os
import shutil
import subprocess
import tarfile
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from tiny_models import unigram_arpa

import gardenpath
from gardenpath.materials.maze.distractors.lexicon import load_lexicon
from gardenpath.materials.maze.settings import MazeSettings

NOUNS = ["farmer", "pilot", "nurse", "baker", "singer", "judge", "sailor", "doctor"]
FILLERS = [f"A {noun} quietly watched the long road today." for noun in NOUNS]
NASTY = ['"Quoted,"', "back\\slash", "</script>", "<b>R&amp;D</b>", "=1+1", "it's", "50%2C", "a_b", "@home", "naïve."]
PREDICTION = "(verb;%hard%) > (verb;%easy%)"


@functools.cache
def load_english():
    return load_lexicon(MazeSettings(), [])


@functools.cache
def list_words():
    """Return some hundreds of words, which are quicker to load than a whole language."""
    pool = load_english().pool
    return [word for number, word in enumerate(pool) if number < 300 or (number < 3000 and number % 5 == 0)]


def write_inputs(folder, nasty=False, count=8):
    """Write items, fillers, a word list, and a unigram model in which a word costs 18 bits and one for each letter."""
    rows = [
        (item, condition, f"While the {noun} waited{comma}", "the old horse", verb, "in town.")
        for item, noun in enumerate(NOUNS[:count], 1)
        for condition, comma, verb in (("hard", "", "stumbled"), ("easy", ",", "fell"))
    ]
    pd.DataFrame(rows, columns=["item", "condition", "start", "subject", "verb", "end"]).to_csv(
        folder / "birds.csv", index=False
    )
    fillers = [*FILLERS[:count], " ".join(NASTY)] if nasty else FILLERS[:count]
    (folder / "fillers.txt").write_text("\n".join(fillers), "utf-8")
    (folder / "practice.txt").write_text("Rain fell all night.")
    (folder / "words.txt").write_text("\n".join(list_words()), "utf-8")
    probabilities = {word: 2.0 ** -(18 + len(word)) for word in list_words()}
    own = {
        word.strip(".,").lower()
        for text in [*FILLERS, *map(" ".join, (row[2:] for row in rows))]
        for word in text.split()
    }
    probabilities |= {word: 2.0 ** -(2 + len(word)) for word in own} | {"stumbled": 2.0**-16, "fell": 2.0**-6}
    (folder / "model.arpa").write_text(unigram_arpa(probabilities), "utf-8")


def make(folder, out="out", **options):
    """Make the experiment from the files of `write_inputs`. Without jsPsych at hand, only Ibex's files are written."""
    defaults = {"predictions": PREDICTION, "fillers": folder / "fillers.txt", "practice": folder / "practice.txt"}
    if options.get("task") != "self_paced":
        defaults["word_list"] = folder / "words.txt"
    if "jspsych" not in options:
        defaults["formats"] = "ibex"
    return gardenpath.make_maze(folder / "model.arpa", folder / "birds.csv", folder / out, **defaults | options)


def read_csv(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")


def read_folder(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def skip_unless_required(reason):
    """The script for CI sets this variable, since a browser test that is skipped there would go unnoticed."""
    (pytest.fail if os.environ.get("GARDENPATH_REQUIRE_BROWSER") else pytest.skip)(reason)


@contextmanager
def launch_browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None) or skip_unless_required("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def fetch_jspsych(folder):
    """Return a folder with the pinned jsPsych, which npm gets from wherever it is set up to look."""
    npm = shutil.which("npm") or skip_unless_required("needs npm, to get jsPsych")
    command = [npm, "pack", "jspsych@8.3.0", "--prefer-offline", "--fetch-retries=1", "--fetch-timeout=60000"]
    packed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if packed.returncode:
        skip_unless_required(f"npm could not get jsPsych: {packed.stderr[-200:]}")
    with tarfile.open(folder / "jspsych-8.3.0.tgz") as archive:
        (folder / "index.browser.js").write_bytes(archive.extractfile("package/dist/index.browser.js").read())
    return folder


def plan_session(out, number, decide, second_try=False):
    """Return what a reader of this list should see, and what they do. `decide` gives a word's time and error."""
    words = pd.concat([read_csv(out / "practice.csv"), read_csv(out / "items.csv")])
    sentences = dict(list(words.groupby(["suite", "item", "condition"], sort=False)))
    labels = ["suite", "item", "condition"]
    order = pd.concat([read_csv(out / "practice.csv"), read_csv(out / "lists.csv").query(f"list == '{number}'")])
    steps = []
    for key in order[labels].drop_duplicates().itertuples(index=False, name=None):
        for row in sentences[key].to_dict("records"):
            time, is_wrong = decide(row)
            steps.append(row | {"time": time, "wrong": is_wrong})
            if is_wrong and not second_try:
                break
    return steps


FAKE_CLOCK_AND_PLAYER = Path(__file__).with_name("maze_player.js")


def play(page, address, steps):
    """Open the experiment, agree, and go through the steps. Return once the last screen is there."""
    page.add_init_script(path=FAKE_CLOCK_AND_PLAYER)
    page.goto(address)
    return page.evaluate("steps => play(steps)", steps)
