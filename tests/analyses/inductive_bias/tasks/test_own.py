"""Tasks from users' sheets and templates. All sentences are model-written."""

import random

import pytest
from builders import ROOT
from manual import save_files

from gardenpath import GardenpathError
from gardenpath.analyses.inductive_bias.tasks.building import build_task
from gardenpath.analyses.inductive_bias.tasks.entries import TaskEntry
from gardenpath.analyses.inductive_bias.tasks.task import PARTS, Amounts
from gardenpath.stimuli.linguists_marks import MarkRemover
from gardenpath.study import load_study

HEADER = "sentence,split,linguistic,surface\n"
TRAIN = [f"Owl {number} is {label}.,train,{label},{label}\n" for label in (1, 0) for number in range(20)]
TEST = [f"Bat {number} is {label}.,test,{label},{1 - label}\n" for label in (1, 0) for number in range(5)]
INOCULATING = [row.replace("Bat", "Elk").replace("test", "train") for row in TEST]


@pytest.fixture
def read(write):
    def read(rows, header=HEADER, **amounts):
        return build_task(TaskEntry(source=str(write("task.csv", header + "".join(rows)))), Amounts(**amounts))

    return read


def count_labels(sentences):
    return [sum(sentence.label == label for sentence in sentences) for label in (1, 0)]


def test_a_sorted_sheet_gives_balanced_parts_that_share_nothing(read):
    task = read(TRAIN + TEST + INOCULATING, train=20, test=4, held_out=0.2, inoculations=(0, 0.3))
    assert [count_labels(getattr(task, part)) for part in PARTS] == [[10, 10], [3, 3], [2, 2], [2, 2], [2, 2]]
    assert len({sentence.text for part in PARTS for sentence in getattr(task, part)}) == 38 and not task.notes
    assert count_labels(task.inoculate(6)) == [10, 10]


def test_the_order_of_the_rows_changes_nothing(read):
    rows = TRAIN + TEST
    assert read(random.Random(0).sample(rows, len(rows))) == read(rows)


def test_agreeing_test_rows_are_the_check_and_then_all_training_rows_are_used(read):
    task = read([*TRAIN, *TEST, "Yes.,test,1,1\n", "No.,TEST,no,false\n"])
    assert {sentence.text for sentence in task.check} == {"Yes.", "No."} and len(task.train) == 40


def test_a_rare_label_reaches_every_part(read):
    task = read(TRAIN[:23] + TEST, held_out=0.1)
    assert all(min(count_labels(part)) == 1 for part in (task.check, task.held_out, task.train))


def test_unused_rows_are_counted(read):
    repeats, unused = read(TRAIN + TRAIN[:3] + TEST + INOCULATING).notes
    assert "3 rows repeated" in repeats and "10 training sentences, which went unused" in unused


@pytest.mark.parametrize(
    ("rows", "amounts", "complaint"),
    [
        (TRAIN[:20] + TEST, {}, "training sentences on which the two rules agree has the linguistic label 0"),
        (TRAIN + TEST[5:], {}, "test sentences on which the two rules conflict has the linguistic label 1"),
        (TRAIN, {}, "none of the test sentences"),
        (TRAIN[19:] + TEST, {}, "left to train on"),
        ([*TRAIN, *TEST, "Yes.,test,1,1\n"], {}, "test sentences on which the two rules agree"),
        ([*TRAIN, *TEST, "Odd.,test,2,0\n"], {}, "line 52, column 'linguistic': '2' is neither"),
        ([*TRAIN, *TEST, "Odd.,test,1,\n"], {}, "line 52, column 'surface': '' is no label"),
        ([*TRAIN, *TEST, "Odd.,dev,1,1\n"], {}, "line 52, column 'split': 'dev' is neither"),
        ([*TRAIN, *TEST, ",test,1,0\n"], {}, "line 52, column 'sentence': '' is empty"),
        ([*TRAIN, *TEST, "Owl  3 is 1.,test,1,0\n"], {}, "line 52.*in both training and test"),
        ([*TRAIN, *TEST, "Owl 3 is 1.,train,0,0\n"], {}, "line 52.*other labels in an earlier row"),
        (TRAIN + TEST, {"inoculations": (4,)}, "has 0 training sentences on which the two rules conflict"),
    ],
)
def test_mistakes_in_a_sheet(read, rows, amounts, complaint):
    with pytest.raises(GardenpathError, match=f"task.csv.*{complaint}"):
        read(rows, **amounts)


def test_a_linguists_asterisks_do_not_give_the_labels_away(read, write, notes):
    starred = [f"*{row}" if "is 0." in row else row for row in TRAIN + TEST]
    assert read(starred) == read(TRAIN + TEST)
    assert not notes  # Every run builds the task again, and would repeat the warning.
    remover = MarkRemover()
    build_task(TaskEntry(source=str(write("starred.csv", HEADER + "".join(starred)))), Amounts(), remover)
    remover.warn("starred.csv")
    assert "left out of 25 sentences" in notes[0]
    with pytest.raises(GardenpathError, match="in both training and test"):
        read([*starred, "Owl 3 is 0.,test,0,1\n"])


def test_a_missing_column_is_named(read):
    with pytest.raises(GardenpathError, match="no column 'surface'"):
        read(TRAIN + TEST, header="sentence,split,linguistic,shallow\n")


@pytest.fixture
def fill(tmp_path):
    """Build the task of the manual's example, with one piece of its text replaced."""
    save_files(ROOT / "docs/inductive_bias.md", tmp_path)
    study = tmp_path / "agreement.yaml"

    def fill(old="", new=""):
        assert old in study.read_text()
        study.write_text(study.read_text().replace(old, new))
        return build_task(load_study(study).inductive_bias.tasks[0], Amounts())

    return fill


def test_the_manuals_templates_give_the_labels_that_their_names_say(fill):
    task = fill()
    assert [len(getattr(task, part)) for part in PARTS] == [54, 0, 0, 6, 40]
    for sentence in task.train + task.check + task.test:
        _, subject, *_, neighbour, verb = sentence.text.rstrip(".").split()
        assert sentence.linguistic == (subject.endswith("s") != verb.endswith("s"))
        assert sentence.surface == (neighbour.endswith("s") != verb.endswith("s"))
    for first, second in zip(task.test[::2], task.test[1::2], strict=True):
        assert first.pair == second.pair and first.text.split()[:-1] == second.text.split()[:-1]
    assert len({sentence.pair for sentence in task.test}) == 20


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("items: 20", "items: 2000", r"template 2 gives only \d+ items"),
        ("items: 20", "items: 200000", "more than the limit"),
        (
            "surface_only: The {subject} near the {other} {wrong}",
            "surface_only: The {subject} near the {other} {verb}",
            "other labels",
        ),
        ("neither: The {subject} near the {other} {wrong}.", "neither: The {subject} *{wrong}.", "'neither'.*mark"),
        ("surface_only:", "neither:", "give 'both' and 'neither', or"),
        ("{other} {wrong}", "{other} {wronk}", "Did you mean 'wrong'"),
        ("split: test", "split: train", "task 'agreement': none of the test sentences"),
        ("vocabulary: animals.csv", "source: animals.csv", "either a 'source', or both"),
    ],
)
def test_mistakes_in_templates(fill, old, new, complaint):
    with pytest.raises(GardenpathError, match=complaint):
        fill(old, new)
