"""Checking that the download of Wilcox, Vani & Levy (2021) holds the data from which the manual's figures come.

A checksum shows only that the file is the published one. The figures come from the rows in the authors' saved
regression fits, so the file is compared with what is known of those rows.
"""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gardenpath.errors import GardenpathError
from gardenpath.io import sheets
from gardenpath.io.sheets.sheet import FALSE, TRUE

DATASET = "wilcox2021"
_COLUMNS = ("MD5", "sentence", "word_number", "rt", "correct", "l_maze")
_SLOWEST_MS = 8341


class Counts(NamedTuple):
    """The size of the data that the authors fitted: correct L-maze responses after a sentence's first word."""

    responses: int
    participants: int
    sentences: int


FITTED = Counts(responses=41_211, participants=168, sentences=1_435)


def check_imaze_download(path: Path, expected: Counts = FITTED) -> None:
    """Stop if the file lacks a column, or if the authors' filters leave other counts than those of their fits."""
    cells = sheets.read_sheet(path, _COLUMNS).cells
    remedy = (
        "The results could then differ from those in the manual. Please report this. To analyse the file all the "
        f"same, give its path in place of the name '{DATASET}', as in: gardenpath run imaze --human {path}"
    )
    if absent := [name for name in _COLUMNS if name not in cells]:
        raise GardenpathError(
            f"{path} lacks the columns {', '.join(absent)}, which the authors' script reads. {remedy}"
        )
    found = _count_fitted_rows(cells)
    if found != expected:
        raise GardenpathError(
            f"{path} has {_describe_counts(found)} once the authors' filters are applied, but their fits have "
            f"{_describe_counts(expected)}. {remedy}"
        )


def _count_fitted_rows(cells: pd.DataFrame) -> Counts:
    is_fitted = (
        cells["l_maze"].str.lower().isin(TRUE)
        & ~cells["correct"].str.lower().isin(FALSE)
        & (pd.to_numeric(cells["word_number"], errors="coerce") > 0)
        & (pd.to_numeric(cells["rt"], errors="coerce") <= _SLOWEST_MS)
    )
    fitted = cells[is_fitted]
    return Counts(len(fitted), fitted["MD5"].nunique(), fitted["sentence"].nunique())


def _describe_counts(counts: Counts) -> str:
    return f"{counts.responses:,} responses of {counts.participants:,} participants to {counts.sentences:,} sentences"
