"""Reading the sentences of a user's own task from a sheet."""

from pathlib import Path

import pandas as pd

from gardenpath.analyses.inductive_bias.tasks.task import Sentence
from gardenpath.errors import GardenpathError
from gardenpath.io.sheets import Sheet, read_sheet, warn_if_sheet_is_idle
from gardenpath.stimuli.linguists_marks import MarkRemover
from gardenpath.text import MAX_SENTENCE_CHARACTERS, normalise_spaces

MAX_ROWS = 400_000
_PURPOSE_OF_COLUMN = {
    "sentence": "the sentences",
    "split": "saying whether a row is 'train' or 'test'",
    "linguistic": "the label (1 or 0) that the linguistic rule gives",
    "surface": "the label (1 or 0) that the surface rule gives",
}
_SPLITS = {"train": "train", "training": "train", "test": "test"}


def read_task_sheet(path: Path, worksheet: str | None, remover: MarkRemover) -> dict[str, list[Sentence]]:
    """Return the sentences of the splits `train` and `test`. No sentence is in both, or has two sets of labels."""
    sheet = read_sheet(path, list(_PURPOSE_OF_COLUMN), worksheet)
    warn_if_sheet_is_idle(worksheet, sheet)
    if len(sheet.cells) > MAX_ROWS:
        raise GardenpathError(f"{path} has more than the limit of {MAX_ROWS:,} rows. Keep a sample of them.")
    columns = {name: sheet.require(name, purpose) for name, purpose in _PURPOSE_OF_COLUMN.items()}
    rows = pd.DataFrame(
        {
            "text": _read_texts(sheet, columns["sentence"], remover),
            "split": sheet.cells[columns["split"]].str.lower().map(_SPLITS),
            "linguistic": _read_labels(sheet, columns["linguistic"]),
            "surface": _read_labels(sheet, columns["surface"]),
        }
    )
    sheet.refuse(rows["split"].isna(), columns["split"], "is neither 'train' nor 'test'. Correct it.")

    is_repeat = rows.duplicated("text")
    sheet.refuse(
        is_repeat & ~rows.duplicated(["text", "split"]),
        columns["sentence"],
        "is in both training and test, so it would not test generalisation. Remove it from one of them.",
    )
    sheet.refuse(
        is_repeat & ~rows.duplicated(), columns["sentence"], "has other labels in an earlier row. Correct one of them."
    )

    splits: dict[str, list[Sentence]] = {"train": [], "test": []}
    for row in rows.itertuples():
        splits[row.split].append(Sentence(row.text, row.linguistic, row.surface))
    return splits


def _read_texts(sheet: Sheet, column: str, remover: MarkRemover) -> pd.Series:
    texts = sheet.cells[column].map(normalise_spaces)
    sheet.refuse(texts.str.strip("*?# ") == "", column, "is empty. Give the row its sentence, or delete the row.")
    too_long = texts.str.len() > MAX_SENTENCE_CHARACTERS
    sheet.refuse(too_long, column, f"has more than the limit of {MAX_SENTENCE_CHARACTERS:,} characters. Shorten it.")
    # An asterisk on every bad sentence would give the linguistic label away, and any model a score of 1.
    distinct = list(texts.unique())
    cleaned = remover.clean_item([[text] for text in distinct])
    return texts.map({text: normalise_spaces(parts[0]) for text, parts in zip(distinct, cleaned, strict=True)})


def _read_labels(sheet: Sheet, column: str) -> pd.Series:
    labels = sheet.read_booleans(column)
    sheet.refuse(labels.isna(), column, "is no label. Give every sentence both its labels, each as 1 or 0.")
    return labels.astype(int)
