"""Which columns of a sheet give the critical word of each sentence, or its position."""

import re

import pandas as pd

from gardenpath.io.sheets import Sheet, fold_name
from gardenpath.io.sheets.sheet import MISSING
from gardenpath.stimuli.spelling import split_at_punctuation

# These patterns are matched against folded names, such as `criticalwordposition`.
_CRITICAL = r"(critical|crit|cw|target|disamb|disambig|disambiguating|disambiguation|roi)"
_POSITION_NAME = re.compile(
    rf"{_CRITICAL}(word)?((position|index)\w*|(pos|idx|number|num|no|nr)((0|1|zero|one|from)\w*)?)"
)
_WORD_NAME = re.compile(rf"{_CRITICAL}(words?|phrase|verb|noun|region|text)?")
_NUMBER = r"-?[0-9]+([.,][0-9]+)?"
_MIN_SHARE_OF_ROWS = 0.5


def list_position_columns(sheet: Sheet, candidates: list[str], sentences: pd.Series) -> list[str]:
    """Return the columns whose names and cells suggest that they hold the position of the critical word."""
    columns = []
    for column in candidates:
        name, cells = fold_name(column), _get_filled_cells(sheet, column)
        is_number = cells.str.fullmatch(_NUMBER)
        if cells.empty or is_number.mean() < _MIN_SHARE_OF_ROWS:  # `target_pos` may give a part of speech.
            continue
        if _POSITION_NAME.fullmatch(name):
            columns.append(column)
        elif _WORD_NAME.fullmatch(name) and "region" not in name and is_number.all():
            is_flag = cells.str.fullmatch(r"[01]([.,]0+)?").all()
            if not is_flag and not _occur_in_sentences(cells, sentences):
                columns.append(column)
    return columns


def list_word_columns(sheet: Sheet, candidates: list[str], sentences: pd.Series) -> list[str]:
    """Return the columns that hold critical words.

    A column named just `critical` or `target` may hold a label such as `yes`, so its cells must bear the name out.
    """
    columns = []
    for column in candidates:
        name, cells = fold_name(column), _get_filled_cells(sheet, column)
        is_plainly_named = name.endswith("word") and not cells.str.fullmatch(_NUMBER).all()
        if _WORD_NAME.fullmatch(name) and (is_plainly_named or _occur_in_sentences(cells, sentences)):
            columns.append(column)
    return columns


def _get_filled_cells(sheet: Sheet, column: str) -> pd.Series:
    cells = sheet.cells[column]
    return cells[~cells.str.lower().isin(MISSING)]


def _occur_in_sentences(cells: pd.Series, sentences: pd.Series) -> bool:
    n_found = sum(
        _space_words(cell) in _space_words(sentence)
        for cell, sentence in zip(cells, sentences.loc[cells.index], strict=True)
    )
    return n_found > 0 and n_found >= _MIN_SHARE_OF_ROWS * len(cells)


def _space_words(text: str) -> str:
    """Return the folded text with a space on each side of every word, and without punctuation."""
    return " ".join(["", *split_at_punctuation(text), ""])
