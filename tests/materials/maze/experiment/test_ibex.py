"""The scripts run in a browser against small stand-ins for Ibex and PCIbex, and their labels come back as columns."""

import csv
import io

import ibex_files
import pytest
from maze_materials import NASTY, make, plan_session, write_inputs

import gardenpath
from gardenpath import GardenpathError

IBEX = "var anyType = () => true, seq = (...parts) => parts;"
PCIBEX = """
var chain = new Proxy(() => {}, {get: () => chain, apply: () => chain}), tables = {}, sequence, made = [];
var PennController = chain, DebugOff = chain, newText = chain, newKey = chain, newButton = chain, newTrial = chain;
var SetCounter = chain, SendResults = chain, Sequence = (...parts) => { sequence = parts; };
var AddTable = (name, text) => { tables[name] = text; }, Template = (name, make) => make({sentence: name});
var newController = (name, options) => { made.push([name, options.s]); return chain; };
"""
RUN_LIST = """counter => { window.__counter_value_from_server__ = counter;
  return modifyRunningOrder(items.map(([type, controller, options]) => [{type, controller, options}])).flat(); }"""
AS_SHOWN = "texts => texts.map(text => Object.assign(document.createElement('p'), {innerHTML: text}).textContent)"
HEADER = "Time results were received|MD5 hash of participant's IP address|Controller name|Item number|Element number"
FIELDS = {
    "Maze": "Word number|Word|Alternative|Word on (0=left, 1=right)|Correct|Reading time to first answer|Sentence",
    "DashedSentence": "Word number|Word|Reading time|Newline?|Sentence (or sentence MD5)",
}


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_page() as page:
        yield page


def load_inline(page, stand_in, path):
    """Inside a <script> element, a stimulus with </script> would end the script."""
    problems = []
    page.once("pageerror", lambda error: problems.append(error))
    page.goto("about:blank")
    page.set_content(f"<script>{stand_in}</script><script>{path.read_text('ascii')}</script>")
    assert problems == []


def write_results(path, trials):
    def escape(text):
        return text.replace("%", "%25").replace(",", "%2C")

    controller = trials[0]["controller"]
    names = f"{HEADER}|Type|Group|{FIELDS[controller]}".split("|")
    lines = ["# Columns below this comment are as follows:", *(f"# {n}. {name}." for n, name in enumerate(names, 1))]
    for number, trial in enumerate(trials):
        sentence = trial["options"]["s"]
        for index, word in enumerate(sentence.split()):
            own = f"{index},{escape(word)},x,0,yes,700" if controller == "Maze" else f"{index + 1},{escape(word)},300,0"
            lines.append(
                f"1767600000,{'0a' * 16},{controller},{number},0,{trial['type']},NULL,{own},{escape(sentence)}"
            )
    path.write_text("\n".join(lines) + "\n", "utf-8")


@pytest.mark.parametrize("task", ["maze", "self_paced"])
def test_ibex_shows_each_list_and_its_results_carry_the_design(tmp_path, page, task):
    write_inputs(tmp_path, nasty=task == "maze")
    sheet = (tmp_path / "birds.csv").read_text().replace("\n1,", '\n"1,é|%41~",').replace(",end", ",the: end*")
    (tmp_path / "birds.csv").write_text(sheet, "utf-8")
    make(tmp_path, task=task)
    load_inline(page, IBEX, tmp_path / "out/ibex/items.js")
    for counter in (0, 5):
        order = page.evaluate(RUN_LIST, counter)
        assert [each["type"] for each in (*order[:2], *order[-2:])] == ["consent", "counter", "send", "end"]
        trials = [each for each in order if each["controller"] in FIELDS]
        steps = plan_session(tmp_path / "out", counter % 2 + 1, lambda row: (0, False))
        for option, column in [("s", "word"), ("a", "distractor")] if task == "maze" else [("s", "word")]:
            words = [word for trial in trials for word in trial["options"][option].split()]
            assert (page.evaluate(AS_SHOWN, words) if task == "maze" else words) == [step[column] for step in steps]

    write_results(tmp_path / "out/data/results", trials)
    read = gardenpath.read_trials(tmp_path / "out/study.yaml")
    for column in ("word", "suite", "item", "condition", "region"):
        assert read[column].tolist() == [step[column] for step in steps]
    assert read["practice"].tolist() == [step["suite"] == "practice" for step in steps]
    if task == "maze":
        from gardenpath.human.trials import read_trials
        from gardenpath.study import load_study

        selected = read_trials(load_study(tmp_path / "out/study.yaml").human).rows["selected"]
        assert selected.tolist() == [step["kind"] == "nonword" for step in steps]
        assert " ".join(NASTY) in set(read["sentence"])

    trials[3]["options"]["s"] += " more"
    write_results(tmp_path / "edited", trials)
    with pytest.raises(GardenpathError, match="edited by hand"):
        gardenpath.read_trials(tmp_path / "edited")


def test_pcibex_has_a_row_for_each_trial_of_each_list_and_its_results_carry_the_design(tmp_path, page):
    write_inputs(tmp_path, nasty=True)
    make(tmp_path, formats="pcibex")
    load_inline(page, PCIBEX, tmp_path / "out/pcibex/main.js")
    assert page.evaluate("made") == [["Maze", "practice"], ["Maze", "items"]]
    practice, rows = (
        list(csv.DictReader(io.StringIO(page.evaluate(f"tables.{name}")))) for name in ("practice", "items")
    )
    rows = practice + [row for row in rows if row["list"] == "2"]
    steps = plan_session(tmp_path / "out", 2, lambda row: (0, False))
    for name, column in (("sentence", "word"), ("alternative", "distractor")):
        words = [word for row in rows for word in row[name].split()]
        assert page.evaluate(AS_SHOWN, words) == [step[column] for step in steps]
    places = page.evaluate(
        "labels => labels.map(label => sequence.findIndex(part => part.call && part(label)))",
        [row["label"] for row in rows],
    )
    assert places == [4] + [6] * (len(rows) - 1)

    lines = []
    for number, row in enumerate(rows):
        times = [700 + index for index in range(len(row["sentence"].split()))]
        words = ibex_files.build_maze(number, row["sentence"], times, wrong_at=2 if number == 1 else None)
        for line in ibex_files.embed_in_pcibex(words):
            lines.append([("Label", row["label"]) if name == "Type" else (name, value) for name, value in line])
    (tmp_path / "out/data/results.csv").write_text(ibex_files.write_results(lines), "utf-8")
    read = gardenpath.read_trials(tmp_path / "out/study.yaml")
    for column in ("word", "suite", "item", "condition", "region"):
        assert read[column].tolist() == [step[column] for step in steps]
    assert (read["rt_ms"].dropna() - read["word_index"]).dropna().unique().tolist() == [699]


def test_self_paced_reading_refuses_the_markup_of_ibex(tmp_path):
    write_inputs(tmp_path, nasty=True)
    with pytest.raises(GardenpathError, match="cannot show 'a_b' in item 9"):
        make(tmp_path, task="self_paced")
