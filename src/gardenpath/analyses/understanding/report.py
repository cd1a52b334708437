"""What the report says of the tasks of language understanding."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import cast

import pandas as pd
from matplotlib.figure import Figure

from gardenpath.analyses.tuning import describe_tuning
from gardenpath.analyses.understanding.settings import TaskSource, Understanding, UnderstandingKeys, get_settings
from gardenpath.analyses.understanding.tables import MAJORITY, RUNS, SCORES, TaskFacts
from gardenpath.io.files import make_file_name
from gardenpath.prose import Claim, count_things, join_with_and
from gardenpath.report import charts
from gardenpath.report.displays import (
    INTERVAL,
    MODEL_COLUMN,
    Display,
    format_level,
    format_table,
    show_number,
    show_text,
)
from gardenpath.report.results import Results
from gardenpath.report.sections import Block, Chart, Contribution, Number, Paragraph, Section

_RANK = 47
_MAJORITY_LOOK = charts.Look("#000000", "|")
_NAMES = {
    "wic": Claim("WiC", ("pilehvar2019",)),
    "copa": Claim("COPA", ("roemmele2011",)),
    "boolq": Claim("BoolQ", ("clark2019boolq",)),
}
_QUESTIONS = {
    "wic": "WiC asks whether a word has the same sense in two sentences.",
    "copa": "COPA asks which of two sentences is the likelier cause, or effect, of a third.",
    "boolq": "BoolQ asks a yes-or-no question about a passage.",
}
_PUBLIC_SPLITS = {
    "wic": ("its training set", "its test set"),
    "copa": ("its development set", "its test set"),
    "boolq": ("its validation set", "the same set, about other passages"),
}
_EXPLANATION = (
    "A copy of each model was fine-tuned on a task’s training examples, and then answered test items that it had not "
    "seen. A model has learned the task only as far as it beats the majority baseline, which always gives the label "
    "that is commonest in the test. The intervals reflect the sampling of items, and the range that of seeds."
)
_ON_BOOLQ = (
    "The public copy of BoolQ lacks its training set, so its validation set was divided into training examples and "
    "test items. These accuracies cannot be compared with published ones."
)


def report_on_understanding(results: Results[UnderstandingKeys]) -> Contribution:
    settings, scores, everyone = get_settings(results.study), results.select(SCORES.name), results.show_all_models()
    claims = list(_describe_method(everyone, settings))
    numbers = {str(model): _list_numbers(rows) for model, rows in everyone.select(SCORES.name).groupby("model")}
    if scores.empty:  # The report shows none of the models that were fine-tuned.
        return Contribution(rank=_RANK, claims=claims, numbers=numbers)
    questions = " ".join(dict.fromkeys(_QUESTIONS[source.task] for source in settings.tasks))
    intervals = f"with {format_level(results.study.analysis.level)} confidence intervals"
    draw = partial(_draw_accuracies, scores, charts.choose_looks(results.models))
    blocks: list[Block] = [
        Paragraph(f"{questions} {_EXPLANATION}"),
        *(Paragraph(text, is_warning=True) for text in _list_cautions(settings, scores)),
        Chart("understanding", f"Mean accuracy over seeds on each task, {intervals}.", draw),
        _format_scores(scores, intervals),
    ]
    return Contribution(
        rank=_RANK,
        sections=[Section(blocks, "Language understanding", "understanding", rank=_RANK)],
        statements={str(model): [_state_accuracies(str(model), rows)] for model, rows in scores.groupby("model")},
        claims=claims,
        numbers=numbers,
    )


def _list_numbers(scores: pd.DataFrame) -> dict[str, Number]:
    accuracies = zip(scores["task"], scores["accuracy"], strict=True)
    return {f"understanding_{make_file_name(task)}_accuracy": Number(accuracy, 3) for task, accuracy in accuracies}


def _list_cautions(settings: Understanding, scores: pd.DataFrame) -> Iterator[str]:
    if any(source.task == "boolq" and source.train is None for source in settings.tasks):
        yield _ON_BOOLQ
    if n_constant := scores["n_constant"].sum():
        yield (
            f"In {n_constant} of {count_things(scores['n_seeds'].sum(), 'run')}, the model gave every test item the "
            "same label. Those runs count in the means. More epochs or another learning rate may help."
        )


def _draw_accuracies(scores: pd.DataFrame, looks: Mapping[str, charts.Look]) -> Figure:
    tasks = scores.drop_duplicates("task")
    baseline = tasks[["task"]].assign(model=MAJORITY, accuracy=tasks["majority"])
    dots = charts.select_dots(pd.concat([scores, baseline]), "task", "accuracy")
    return charts.draw_dots(dots, {**looks, MAJORITY: _MAJORITY_LOOK}, "Accuracy", mark_zero=False)


def _format_scores(scores: pd.DataFrame, intervals: str) -> Display:
    return format_table(
        "understanding",
        f"Mean accuracy over seeds on each task, {intervals}.",
        scores.iloc[scores.groupby("task", sort=False).ngroup().argsort(kind="stable")],
        {
            "Task": show_text("task"),
            **MODEL_COLUMN,
            "Items": show_number("n_items"),
            "Cut short": show_number("n_cut"),
            "Accuracy": show_number("accuracy", 3, INTERVAL),
            "Majority": show_number("majority", 3),
            "Seeds": show_number("n_seeds"),
            "Lowest": show_number("lowest", 3),
            "Highest": show_number("highest", 3),
        },
    )


def _state_accuracies(model: str, scores: pd.DataFrame) -> str:
    parts = [
        f"{row['accuracy']:.1%} on {row['task']} (majority baseline {row['majority']:.1%})"
        for _, row in scores.iterrows()
    ]
    return f"After fine-tuning, {model} scores {join_with_and(parts)}."


def _describe_method(results: Results[UnderstandingKeys], settings: Understanding) -> Iterator[Claim]:
    facts = cast(dict[str, TaskFacts], results.facts["of_analyses"]["understanding"])
    previous = None
    for source in settings.tasks:
        runs = results.select(RUNS.name, task=source.label)
        yield _describe_data(source, facts[source.label])
        tuning = describe_tuning(settings.choose_tuning(source), runs["learning_rate"].unique().tolist())
        yield Claim("The fine-tuning was the same") if tuning == previous else tuning
        previous = tuning
        if n_cut := runs["n_cut"].max():
            what = "The end of the passage" if source.task == "boolq" else "The end of the longer text"
            yield Claim(f"{what} was cut off in up to {count_things(n_cut, 'test item')}")
    yield Claim("We give the mean test accuracy over seeds, with a Wilson interval over items")


def _describe_data(source: TaskSource, facts: TaskFacts) -> Claim:
    name = _NAMES[source.task]
    train, test = count_things(facts["n_train"], "example"), count_things(facts["n_test"], "item")
    if source.train:
        text = f"For {source.label}, a task in the format of {name.text}, the study’s own files gave {train} for "
        return Claim(f"{text}fine-tuning and {test} for the test", name.keys)
    train_split, test_split = _PUBLIC_SPLITS[source.task]
    text = f"For {name.text}, we fine-tuned on {train} from {train_split}, and tested on {test} from {test_split}"
    return Claim(text, name.keys)
