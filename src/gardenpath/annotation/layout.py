"""Which columns of the user's table hold the words, the texts, the positions and the participants."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from gardenpath.errors import GardenpathError
from gardenpath.human.readers.conventions import KINDS_OF_ROWS
from gardenpath.human.readers.tidy_table import QUESTION_POSITION
from gardenpath.io.sheets.sheet import MISSING, WHOLE_NUMBER_WITH_ZEROS, Sheet
from gardenpath.stimuli.column_names import PARTICIPANT_NAMES, USUAL_NAMES
from gardenpath.stimuli.spelling import fold_text, fold_without_punctuation
from gardenpath.text import is_written_without_spaces

_INDEX_NAMES = (*USUAL_NAMES["word_index"], "ianum", "ia_id", "sentpos", "pos", "index", "idx")
_PARTICIPANT_NAMES = (*PARTICIPANT_NAMES, "subid", "recording_session_label")
_TEXT_ID_NAMES = (
    *USUAL_NAMES["sentence"],
    *("item", "item_id", "item_number", "item_no", "item_num", "condition", "cond", "trial", "trial_id"),
    *("story", "story_id", "text_id", "doc_id", "passage", "paragraph", "sentence_id", "sent_id", "sent_num"),
)
GUESSED_NAMES = (*_INDEX_NAMES, *_PARTICIPANT_NAMES, *_TEXT_ID_NAMES, *KINDS_OF_ROWS)
_SAMPLED_ROWS = 2000


@dataclass(frozen=True)
class Layout:
    """The columns of a table, by their names in its sheet.

    Attributes:
        word: The column of words or phrases.
        texts: The columns that together tell the texts apart. With none, the whole table is one text.
        sentence: The one among them that holds the text itself, if any does.
        index: The column of each word's position in its text.
        is_index_guessed: Whether that column was found by its usual name, and not named by the user.
        participant: The column that says who read the word.
    """

    word: str
    texts: tuple[str, ...]
    sentence: str | None
    index: str | None
    is_index_guessed: bool
    participant: str | None


def find_layout(sheet: Sheet, word_column: str, text_columns: Sequence[str], index_column: str | None) -> Layout:
    """Return the columns that the user names. A column of sentences or positions is also found by its usual name."""
    word = sheet.require(word_column, "the words")
    texts = [sheet.require(name, "telling the texts apart") for name in text_columns]
    index = None if index_column is None else sheet.require(index_column, "the positions of the words")
    named = [word, *texts] if index is None else [word, *texts, index]
    if repeated := [column for column in named if named.count(column) > 1]:
        raise GardenpathError(f"The column '{repeated[0]}' is named twice. Give each option a column of its own.")

    if texts:
        sentence = next((column for column in texts if holds_sentences(sheet, column, word)), None)
    else:
        sentence = find_sentence_column(sheet, word)
        texts = [sentence] if sentence else []
    index = index or _find_index_column(sheet, named)
    return Layout(word, tuple(texts), sentence, index, index_column is None, sheet.find(_PARTICIPANT_NAMES))


def find_sentence_column(sheet: Sheet, word_column: str) -> str | None:
    """Return a column that has the usual name of a column of sentences, and does hold the words' sentences."""
    columns = _list_columns(sheet, USUAL_NAMES["sentence"])
    return next((column for column in columns if holds_sentences(sheet, column, word_column)), None)


def find_text_id_column(sheet: Sheet, layout: Layout) -> str | None:
    """Return a column that seems to tell several texts apart."""
    columns = [column for column in _list_columns(sheet, _TEXT_ID_NAMES) if column not in (layout.word, layout.index)]
    return next((column for column in columns if sheet.cells[column].replace("", None).nunique() > 1), None)


def holds_sentences(sheet: Sheet, column: str, word_column: str) -> bool:
    """Return whether most words stand in their row's cell of this column, which is thus no mere identifier."""
    has_both = (sheet.cells[column] != "") & (sheet.cells[word_column] != "")
    places = has_both.to_numpy().nonzero()[0]
    sample = sheet.cells.iloc[places[:: len(places) // _SAMPLED_ROWS + 1]]
    matches = [_stands_in(word, cell) for word, cell in zip(sample[word_column], sample[column], strict=True)]
    return sum(matches) > len(matches) / 2


def _stands_in(word: str, cell: str) -> bool:
    is_running_text = len(cell.split(maxsplit=1)) > 1 or is_written_without_spaces(cell)
    return is_running_text and word != cell and fold_without_punctuation(word.split()[0]) in fold_text(cell)


def _find_index_column(sheet: Sheet, taken: Sequence[str]) -> str | None:
    """Return a column of whole numbers with a usual name. `pos`, for one, may hold parts of speech."""
    for column in _list_columns(sheet, _INDEX_NAMES):
        cells = pd.Series(sheet.cells[column].unique())
        is_no_position = cells.str.lower().isin(MISSING) | cells.str.lower().str.fullmatch(QUESTION_POSITION)
        filled = cells[~is_no_position].str.replace(WHOLE_NUMBER_WITH_ZEROS, r"\1", regex=True)
        if column not in taken and len(filled) > 0 and filled.str.fullmatch("[0-9]+").all():
            return column
    return None


def _list_columns(sheet: Sheet, names: Sequence[str]) -> list[str]:
    return [column for name in names if (column := sheet.find([name]))]
