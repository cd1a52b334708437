"""WiC, COPA and BoolQ, on model-written items that a tiny network can learn."""

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from builders import read_table
from in_process import run_jobs
from statsmodels.stats.proportion import proportion_confint
from tiny_models import unigram_arpa
from tunable_models import tiny_masked

from gardenpath import GardenpathError, fetch_study
from gardenpath.analyses.curves.declared import collect_declared_scores
from gardenpath.analyses.jobs import Job
from gardenpath.analyses.understanding import public_tasks
from gardenpath.analyses.understanding.examples import read_examples
from gardenpath.analyses.understanding.report import report_on_understanding
from gardenpath.analyses.understanding.settings import (
    TaskSource,
    Understanding,
    UnderstandingKeys,
    find_idle_settings,
    list_runs,
)
from gardenpath.analyses.understanding.tasks import check_tasks, load_task
from gardenpath.analyses.understanding.tuning import find_cut_examples
from gardenpath.models.loading import build_model_settings
from gardenpath.models.tuning.encoding import encode_sets
from gardenpath.models.tuning.examples import Example
from gardenpath.models.tuning.tunable import load_tunable
from gardenpath.study import load_study

ANIMALS = ["owls", "voles", "hawks", "mice", "foxes", "hares"]
WORDS = [" ".join(ANIMALS), "hunt sleep do see ? . : because so"]


def write_lines(write, name, records):
    return write(name, "\n".join(map(json.dumps, records)))


def test_tasks_go_from_files_to_a_report(write, tmp_path):
    """The answer is yes if the question is about hunting, and the right choice is the one about hunting."""
    boolq, copa = [], []
    for number, (first, second, third) in enumerate(product(ANIMALS, ANIMALS, ANIMALS[:3])):
        passage = f"{first} see {second} ." + " foxes sleep ." * 10 * (number % 9 == 0)
        hunts = number % 4 != 0
        boolq.append({"passage": passage, "question": f"do {third} {'hunt' if hunts else 'sleep'}", "label": hunts})
        choices = [f"{third} sleep", f"{third} hunt"][:: 1 if number % 2 else -1]
        row = {"premise": f"{first} see {second}", "question": "cause", "label": number % 2}
        copa.append(row | {"choice1": choices[0], "choice2": choices[1]})
    tasks = []
    for task, records in (("boolq", boolq), ("copa", copa)):
        write_lines(write, f"{task}-train.jsonl", records[20:]), write_lines(write, f"{task}-val.jsonl", records[:20])
        tasks.append(f"{{task: {task}, train: {task}-train.jsonl, test: {task}-val.jsonl}}")
    tiny_masked(tmp_path / "bert", WORDS), write("m.arpa", unigram_arpa({"owls": 0.5}))
    study = (
        "models: [{name: bert, type: masked, source: ./bert}, {name: n, type: ngram, source: m.arpa}]\n"
        f"understanding: {{tasks: [{', '.join(tasks)}], seeds: 2, max_tokens: 16,\n"
        "  epochs: 25, patience: 25, batch_size: 8, dropout: 0, learning_rate: 0.003}\n"
    )
    results = run_jobs(write("study.yaml", study), ["tables", "report"])

    scores = read_table(tmp_path / "out/tables/understanding.csv").set_index("task")
    predictions = results.select("understanding_predictions")
    assert predictions.query("task == 'boolq' and seed == 2")["label"].tolist() == [row["label"] for row in boolq[:20]]
    assert ((predictions["probability"] > 0.5) == (predictions["predicted"] == 1)).all()
    means = (predictions["predicted"] == predictions["label"]).groupby(predictions["task"]).mean()
    np.testing.assert_allclose(scores["accuracy"], means[scores.index])
    assert (scores["accuracy"] > 0.9).all() and scores["majority"].tolist() == [0.75, 0.5]
    low, _ = proportion_confint(scores["accuracy"] * 20, 20, method="wilson")
    np.testing.assert_allclose(scores["low"], low, rtol=1e-5)
    assert scores["n_cut"].tolist() == [3, 0] and predictions.query("cut and seed == 1")["item"].tolist() == [1, 10, 19]
    assert collect_declared_scores(results.tables)["benchmark"].tolist() == [
        "understanding-boolq",
        "understanding-copa",
    ]
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert 'download="understanding.pdf"' in page and "cut off in up to 3 test items" in page
    assert "n was left out of fine-tuning" in page
    unshown = report_on_understanding(replace(results, hidden=frozenset(["bert"])))
    assert not unshown.sections and unshown.claims and "understanding_copa_accuracy" in unshown.numbers["bert"]


def test_the_inputs_that_are_counted_as_cut_are_those_that_fine_tuning_cuts_and_no_question_is(tmp_path):
    tunable = load_tunable(build_model_settings(tiny_masked(tmp_path, WORDS, window=16), method="pll"))
    n_refused = 0
    for passage, question, max_tokens in product([1, 5, 6, 7, 8, 20], [1, 5, 6, 7, 12], [12, 15, 100]):
        example = Example("owls " * passage, 0, second="hunt " * question)
        ((ids, second_start),) = encode_sets(tunable, [[example]], max_tokens)[0][0].inputs
        try:
            assert find_cut_examples(tunable, [example], max_tokens, True) == [len(ids) < passage + question + 3]
            assert len(ids) - second_start - 1 == question
        except GardenpathError as error:
            n_refused += 1
            assert ("Raise 'max_tokens'" in str(error)) == (max_tokens < 16) and len(ids) < passage + question + 3
    assert 0 < n_refused < 60


def test_a_question_that_is_too_long_is_found_before_any_fine_tuning(write, tmp_path):
    records = [
        {"passage": f"{animal} sleep .", "question": "do owls hunt", "label": "w" in animal} for animal in ANIMALS
    ]
    write_lines(write, "train.jsonl", records[:4])
    write_lines(write, "val.jsonl", [records[4], records[5] | {"question": "do owls hunt " * 4, "label": True}])
    tiny_masked(tmp_path / "bert", WORDS)
    study = write(
        "study.yaml",
        "models: [{name: bert, type: masked, source: bert}]\n"
        "understanding: {tasks: [{task: boolq, train: train.jsonl, test: val.jsonl}], max_tokens: 16, seeds: 1}",
    )
    with pytest.raises(GardenpathError, match="would be cut off in an input of 16 tokens"):
        fetch_study(study)


WIC = "word,sentence1,sentence2,label\nbank,A bank.,The bank.,T\nbat,A bat.,To bat.,F\n"
COPA = "premise,choice1,choice2,question,label\nIt rained.,I ran.,It was dry.,effect,0\nA.,B.,C.,cause,1\n"


@pytest.mark.parametrize(
    ("task", "train", "test", "message"),
    [
        ("wic", WIC.replace(",F", ",T"), WIC.replace("A ", "One "), "All 2 training examples .* have the same label"),
        ("wic", WIC, WIC.replace(",F", ",T").replace("A ", "One "), "All 2 test items of .*test.csv have the same"),
        ("wic", WIC.replace(",F", ",maybe"), WIC, "train.csv, line 3, column 'label': 'maybe'"),
        ("wic", WIC, WIC.replace(",F", ","), "test.csv, line 3, column 'label': '' is no label"),
        ("wic", WIC, WIC.replace("A bank.", "One bank.").replace("A bat", "a  BAT"), "1 of the .* first is example 2"),
        ("wic", WIC, WIC.replace("label", "idx"), "no column for the right answers"),
        ("wic", WIC.replace("A bat.", ""), WIC, "line 3, column 'sentence1': '' is empty"),
        ("boolq", WIC, WIC, "no column 'passage' for the task boolq"),
        ("copa", COPA.replace("effect,0", "effect,2"), COPA, "Write 0 for choice1, and 1 for choice2"),
        ("copa", COPA.replace("effect", "why"), COPA, "neither 'cause' nor 'effect'"),
        ("copa", COPA, COPA.replace("rained", "snowed").replace("B.,C.", "C.,B."), "first is example 2"),
    ],
    ids=range(11),
)
def test_bad_files_are_refused(write, task, train, test, message):
    with pytest.raises(GardenpathError, match=message):
        load_task(TaskSource(task=task, train=str(write("train.csv", train)), test=str(write("test.csv", test))))


def test_no_constant_answer_beats_the_majority_baseline(write):
    header = "passage,question,label\n"
    train = write("train.csv", header + "a,b,true\nc,d,true\ne,f,false\n")
    test = write("test.csv", header + "g,h,true\ni,j,false\nk,l,false\nm,n,false\n")
    settings = Understanding(tasks=[TaskSource(task="boolq", train=str(train), test=str(test))])
    keys = UnderstandingKeys.model_construct(understanding=settings)
    assert check_tasks(Job(keys, {})).facts["tasks"]["boolq"]["majority"] == 0.75


def test_odd_spaces_and_line_breaks_are_plain_spaces(write):
    untidy = WIC.replace("A bank.", '"A \n bank."').replace("To bat", "To\u00a0bat")
    assert read_examples(write("untidy.csv", untidy), "wic") == read_examples(write("tidy.csv", WIC), "wic")


def test_the_public_formats_are_read(write, monkeypatch):
    item = '<item asks-for="{}" most-plausible-alternative="{}"><p>{}</p><a1>I ran.</a1><a2>It was wet.</a2></item>'
    questions = [{"passage": f"p{n // 2}", "question": f"q{n}", "label": n % 2 == 0} for n in range(60)]
    files = [
        write("copa-dev.xml", f"<c>{item.format('cause', 1, 'A.')}{item.format('cause', 2, 'B.')}</c>"),
        write("copa-test.xml", f"<c>{item.format('effect', 2, 'It rained.')}{item.format('cause', 1, 'C.')}</c>"),
        write("train.data.txt", "bat\tN\t1-1\tA bat .\tTo bat .\nrun\tV\t0-0\tRun .\tRan .\n"),
        write("train.gold.txt", "F\nT\n"),
        write("test.data.txt", 'say\tV\t0-0\t" Say it .\tSaid .\nowl\tN\t0-0\tOwl .\tOwls .\n'),
        write("test.gold.txt", "T\nF\n"),
        write_lines(write, "val.jsonl", questions),
    ]
    monkeypatch.setattr(public_tasks, "fetch_dataset", lambda _: files)
    assert load_task(TaskSource(task="copa")).test == {
        1: Example("It rained.", 1, choices=("so I ran.", "so it was wet.")),
        2: Example("C.", 0, choices=("because I ran.", "because it was wet.")),
    }
    assert load_task(TaskSource(task="wic")).test == {
        1: Example('say: " Say it .', 1, second="Said ."),
        2: Example("owl: Owl .", 0, second="Owls ."),
    }
    train, test = load_task(TaskSource(task="boolq"))
    assert len(train) + len(test) == 60 and not {each.text for each in train} & {each.text for each in test.values()}
    assert all(each.second == f"q{number - 1}?" for number, each in test.items())
    fewer = load_task(TaskSource(task="boolq", train_sample=10, test_sample=5))
    assert len(fewer.train) == 10 and len(fewer.test) == 5 and fewer.test.items() <= test.items()


def test_a_task_has_its_own_settings_and_its_runs_ignore_the_other_tasks(write):
    def load(understanding):
        return load_study(
            write("s.yaml", f"models: {{name: m, type: masked, source: x}}\nunderstanding: {understanding}")
        )

    runs = list(list_runs(load("{tasks: [wic, {task: copa, epochs: 40}], seeds: 2}")))
    epochs = pd.Series({run.name: run.settings["tuning"]["epochs"] for run in runs})
    assert epochs.to_dict() == {"wic-seed1": 10, "wic-seed2": 10, "copa-seed1": 40, "copa-seed2": 40}
    assert list(list_runs(load("wic")))[:2] == runs[:2]
    assert [key for key, _ in find_idle_settings(load("{tasks: {task: wic, epochs: 2}, epochs: 5}"))] == ["epochs"]
    for understanding, message in (("[wic, wic]", "two tasks are called"), ("[{task: wic, test: t}]", "give both")):
        with pytest.raises(GardenpathError, match=message):
            load(understanding)
