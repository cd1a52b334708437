"""Version 1 of `plugin-self-paced-reading`, which saves a row for each key press."""

from dataclasses import replace

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.human.readers.reader import Content, Source
from gardenpath.human.readers.sentence_rows.questions import find_questions
from gardenpath.human.readers.sentence_rows.readings import find_roles
from gardenpath.io.sheets.sheet import MISSING

# `rt_sentence` is the running total of `rt_word`. The column `rt` belongs to the experiment's other plugins.
_COLUMNS = ("rt_word", "rt_sentence", "word", "word_number")


def has_word_rows(content: Content) -> bool:
    table = content.require_table()
    return all(table.find([name]) for name in _COLUMNS) and "*" not in (content.human.measure_column or "")


def read_word_rows(content: Content) -> Source:
    table, roles = content.require_table(), find_roles(content)
    if not content.human.measure_column:
        roles["rt_ms"] = table.require("rt_word", "the times")
    if "sentence" not in content.human.columns and not table.find(["sentence"]):
        roles.pop("sentence", None)  # `stimulus` belongs to the other plugins too
    positions = table.cells[table.require("word_number", "the positions")]
    has_number = ~positions.str.lower().isin(MISSING)
    # Word 0 is the screen that shows only masks. A spreadsheet or R may have filled its empty cell.
    has_no_word = table.cells[table.require("word", "the words")].str.lower().isin(MISSING)
    is_word = has_number & ~(positions.str.fullmatch(r"0([.,]0+)?") & has_no_word)
    if not is_word.any():
        raise GardenpathError(f"{table.path}: no row has a word in the column 'word'. Check that it is the right file.")
    return Source(
        replace(table, cells=table.cells[is_word]),
        roles,
        other_rows=int((~is_word).sum()),
        task="self_paced",
        has_users_columns=True,
        questions=find_questions(content, roles, np.flatnonzero(is_word), on_sentence_rows=False),
    )
