"""The Corpus of Linguistic Acceptability (Warstadt et al. 2019), and its phenomena (Warstadt & Bowman 2019)."""

import csv
from pathlib import Path

import pandas as pd

from gardenpath.corpora.labelled.files import parse_cola_lines
from gardenpath.corpora.labelled.settings import COLA
from gardenpath.io import datasets
from gardenpath.io.files import read_text
from gardenpath.text import normalise_spaces

_FILES = {"train": "in_domain_train.tsv", "in_domain": "in_domain_dev.tsv", "out_of_domain": "out_of_domain_dev.tsv"}
_FIRST_FEATURE = 4  # The columns before it repeat those of the corpus.


def read_cola_rows() -> pd.DataFrame:
    """Return CoLA as `files.read_rows` returns a user's file. The test set is left out, since its labels are secret."""
    paths, parts = _find_files(), []
    for split, name in _FILES.items():
        cells = parse_cola_lines(read_text(paths[name]), paths[name]).cells
        rows = {
            "sentence": cells["sentence"].map(normalise_spaces),
            "acceptable": (cells["label"] == "1").astype("boolean"),
            "split": split,
            "place": f"CoLA's {name}, line " + cells.index.astype(str),
        }
        parts.append(pd.DataFrame(rows))
    absent = {"rating": float("nan"), "asks_for_rating": False, "participant": "", "phenomenon": ""}
    return pd.concat(parts, ignore_index=True).assign(**absent)


def read_cola_phenomena() -> pd.DataFrame:
    """Return a row for each development sentence and each phenomenon that it shows.

    The annotations go by position, since four of their sentences are spelled otherwise than in the corpus.
    """
    paths, parts = _find_files(), []
    for grouping in ("major", "minor"):
        path = paths[f"CoLA_grammatical_annotations_{grouping}_features.tsv"]
        features = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE).iloc[:, _FIRST_FEATURE:]
        features = features.rename(columns=normalise_spaces).assign(sentence_id=features.index + 1)
        marks = features.melt("sentence_id", var_name="phenomenon", value_name="is_shown")
        parts.append(marks[marks["is_shown"] == 1].drop(columns="is_shown").assign(grouping=grouping))
    return pd.concat(parts, ignore_index=True)


def _find_files() -> dict[str, Path]:
    return {path.name: path for path in datasets.fetch_dataset(COLA)}
