"""The sheet of words from which the slots of templates are filled."""

from dataclasses import dataclass
from pathlib import Path

from gardenpath.io.sheets import read_sheet


@dataclass(frozen=True, eq=False)
class Word:
    """One row of the vocabulary. Two rows are different words, even if they are spelled alike.

    Attributes:
        spelling: The word as it is written in a sentence.
        features: The values in each column, in lower case. The feature `word` has the spelling as its only value.
    """

    spelling: str
    features: dict[str, frozenset[str]]


def read_vocabulary(path: Path) -> list[Word]:
    """Return a word for each distinct row of the sheet."""
    sheet = read_sheet(path, ["word", "category"])
    word_column = sheet.require("word", "the words")
    sheet.refuse(sheet.cells[word_column] == "", word_column, "is empty. Give each row its word.")
    words = []
    for row in sheet.cells.drop_duplicates().to_dict("records"):
        features = {column.lower(): _split_values(cell) for column, cell in row.items()}
        features["word"] = frozenset([row[word_column]])
        words.append(Word(row[word_column], features))
    return words


def _split_values(cell: str) -> frozenset[str]:
    """Return the values in a cell such as `animal|thing`. An empty cell has none."""
    values = [value.strip() for value in cell.lower().split("|")]
    return frozenset(value for value in values if value)
