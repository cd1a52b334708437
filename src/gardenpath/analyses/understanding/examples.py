"""How an item of each task is put to a model, and reading such items from a table with SuperGLUE's columns."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from gardenpath.analyses.understanding.settings import Kind
from gardenpath.errors import GardenpathError
from gardenpath.io.sheets import Sheet, read_sheet
from gardenpath.models.tuning.examples import Example
from gardenpath.text import MAX_SENTENCE_CHARACTERS, normalise_spaces

MAX_EXAMPLES = 200_000
_TEXT_COLUMNS: dict[Kind, tuple[str, ...]] = {
    "wic": ("word", "sentence1", "sentence2"),
    "copa": ("premise", "choice1", "choice2", "question"),
    "boolq": ("passage", "question"),
}
_LABEL_COLUMNS = ("label", "answer")
_CONNECTIVES = {"cause": "because", "effect": "so"}


def pose_wic(word: str, first: str, second: str, label: int) -> Example:
    """Has the word the same sense in both sentences? It stands first, where cutting a long input leaves it."""
    return Example(f"{word}: {first}", label, second=second)


def pose_copa(premise: str, first: str, second: str, question: str, label: int) -> Example:
    """Which choice is the premise's cause, or its effect? Each choice opens with a connective that says which."""
    choices = tuple(f"{_CONNECTIVES[question.lower()]} {_lower_first_word(choice)}" for choice in (first, second))
    return Example(premise, label, choices=choices)


def pose_boolq(passage: str, question: str, label: int) -> Example:
    """The question comes last, so that a causal model reads it knowing the passage."""
    return Example(passage, label, second=question if question.endswith("?") else f"{question}?", group=passage)


def _lower_first_word(text: str) -> str:
    return text if re.match(r"I\b", text) else text[:1].lower() + text[1:]


def read_examples(path: Path, kind: Kind) -> list[Example]:
    sheet = read_sheet(path, [*_TEXT_COLUMNS[kind], *_LABEL_COLUMNS])
    if len(sheet.cells) > MAX_EXAMPLES:
        raise GardenpathError(f"{path} has more than the limit of {MAX_EXAMPLES:,} examples. Use a part of it.")
    columns = [sheet.require(name, f"the task {kind}") for name in _TEXT_COLUMNS[kind]]
    _check_texts(sheet, columns)
    if kind == "copa":
        is_unknown = ~sheet.cells[columns[-1]].str.lower().isin(_CONNECTIVES)
        sheet.refuse(is_unknown, columns[-1], "is neither 'cause' nor 'effect'. Write one of those.")
    texts = [sheet.cells[column].map(normalise_spaces) for column in columns]
    rows = zip(*texts, _read_labels(sheet, kind).tolist(), strict=True)
    match kind:
        case "wic":
            return [pose_wic(*row) for row in rows]
        case "copa":
            return [pose_copa(*row) for row in rows]
        case "boolq":
            return [pose_boolq(*row) for row in rows]


def _check_texts(sheet: Sheet, columns: Sequence[str]) -> None:
    for column in columns:
        lengths = sheet.cells[column].str.len()
        sheet.refuse(lengths == 0, column, "is empty. Fill it in, or remove the row.")
        problem = f"has more than the limit of {MAX_SENTENCE_CHARACTERS:,} characters. Shorten it."
        sheet.refuse(lengths > MAX_SENTENCE_CHARACTERS, column, problem)


def _read_labels(sheet: Sheet, kind: Kind) -> pd.Series:
    column = sheet.find(_LABEL_COLUMNS)
    if column is None:
        remedy = "Call it 'label'. SuperGLUE's test files have no labels, so report on its val.jsonl."
        raise sheet.explain_missing_column("the right answers", remedy)
    if kind == "copa":
        labels = sheet.read_labels(column)
        sheet.refuse(~labels.isin(["0", "1"]), column, "is no label. Write 0 for choice1, and 1 for choice2.")
    else:
        labels = sheet.read_booleans(column)
        sheet.refuse(labels.isna(), column, "is no label. Write true or false, or remove the row.")
    return labels.astype(int)
