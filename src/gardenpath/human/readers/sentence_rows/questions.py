"""Finding comprehension questions, which are either on the row of their sentence or on a row of their own after it."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gardenpath.errors import log
from gardenpath.human.readers.conventions import ANSWER_KEY_NAMES, KINDS_OF_ROWS, QUESTION_NAME
from gardenpath.human.readers.reader import Content, Question
from gardenpath.io.sheets import Sheet, fold_name
from gardenpath.io.sheets.sheet import FALSE, MISSING, TRUE, parse_booleans

_QUESTION_TEXTS = ("question", "question_text", "comprehension_question", "comp_question")
_RESPONSES = ("response", "given_answer", "question_response", "answer", "key_press", "button_pressed")
_ACCURACY = re.compile(r"correctness|(q|cq|question|answer|response|comp|comprehension)(correct|corr|acc|accuracy)")
_NEVER_KEYS = {"0", "1", "true", "false"}  # how programs write whether an answer was right
_ENOUGH_AGREEING_PARTICIPANTS = 5
_MOST_KINDS_OF_RESPONSE = 6


def find_questions(
    content: Content, roles: dict[str, str], row_of_word: NDArray[np.int64], *, on_sentence_rows: bool
) -> list[Question]:
    """Return the questions that were answered.

    Args:
        content: The file.
        roles: The column of the file's table for each role.
        row_of_word: For each word, in rising order, the position of its row in the file's table.
        on_sentence_rows: Whether an answer on a row with words is about a question. In a maze it is about the words.
    """
    table = content.require_table()
    rows = np.arange(len(table.cells))
    has_words = np.isin(rows, row_of_word)
    last_word = np.searchsorted(row_of_word, rows, side="right") - 1
    candidates = (last_word >= 0) & (~has_words | on_sentence_rows)
    correct = _score_answers(content, roles, candidates)
    is_asked = _is_filled(table, _QUESTION_TEXTS) | _is_labelled_as_question(table)
    # Programs copy an item's question to all its screens, so the text alone does not show where it was asked.
    is_answered = _is_filled(table, _RESPONSES) if table.find(_RESPONSES) else ~has_words
    is_question = candidates & (correct.notna().to_numpy() | (is_asked & is_answered))
    is_question &= _belongs_to_sentence(table, roles, row_of_word[last_word], is_question | has_words)
    answers = correct[is_question].to_numpy(dtype=object, na_value=None).tolist()
    return [Question(word, answer) for word, answer in zip(last_word[is_question].tolist(), answers, strict=True)]


def _is_filled(table: Sheet, names: Sequence[str]) -> NDArray[np.bool_]:
    is_filled = np.zeros(len(table.cells), dtype=bool)
    for column in _find_all(table, names):
        is_filled |= ~table.cells[column].str.lower().isin(MISSING).to_numpy()
    return is_filled


def _find_all(table: Sheet, names: Sequence[str]) -> list[str]:
    return [column for name in names for column in table.cells if fold_name(column) == fold_name(name)]


def _is_labelled_as_question(table: Sheet) -> NDArray[np.bool_]:
    is_labelled = np.zeros(len(table.cells), dtype=bool)
    for column in _find_all(table, KINDS_OF_ROWS):
        is_labelled |= table.cells[column].str.contains(QUESTION_NAME).to_numpy()
    return is_labelled


def _belongs_to_sentence(
    table: Sheet, roles: dict[str, str], sentence_row: NDArray[np.int64], is_in_trial: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Return whether each row is of the same trial as the last sentence, which stands in `sentence_row`.

    Unless both name their item, the trial ends at the next screen that needs a response, such as an instruction.
    """
    interruptions = np.cumsum(~is_in_trial & _is_filled(table, ("rt", "response_time")))
    belongs: NDArray[np.bool_] = interruptions == interruptions[sentence_row]
    if "item" in roles:
        items, has_item = table.read_labels(roles["item"]).to_numpy(), _is_filled(table, [roles["item"]])
        belongs = np.where(has_item & has_item[sentence_row], items == items[sentence_row], belongs)
    if "participant" in roles:
        participants = table.read_labels(roles["participant"]).to_numpy()
        belongs &= participants == participants[sentence_row]
    return belongs


def _score_answers(content: Content, roles: dict[str, str], candidates: NDArray[np.bool_]) -> pd.Series:
    """Return whether each row's answer was right, from a column that says so or else from the answer key."""
    table = content.require_table()

    def read_cells(column: str) -> pd.Series:
        cells = table.read_labels(column).str.lower()
        return cells.where(candidates & ~cells.isin(MISSING) & ~cells.str.contains(r"^[\[{]|\|"))

    responses = [read_cells(column) for column in _find_all(table, _RESPONSES)]
    keys = [column for column in _find_all(table, ANSWER_KEY_NAMES) if read_cells(column).notna().any()]
    chosen = [
        roles[role] for role in ("question_correct", "correct") if role in roles and role in content.human.columns
    ]
    for column in chosen or _list_columns_of_accuracy(table, roles):
        cells = read_cells(column)
        values = set(cells.dropna())
        if not values:
            continue
        if not values <= {*TRUE, *FALSE}:
            if column == roles.get("correct"):
                keys.append(column)
        elif keys or chosen or not _may_be_key(values, responses):
            return parse_booleans(cells)
        elif _is_fixed_for_each_question(table, roles, cells):
            log.info(f"The column '{column}' was taken for the right answers, since it is the same for everyone.")
            keys.append(column)
        else:
            log.warning(
                f"The questions were not scored, since the column '{column}' may hold the right answer or say whether "
                "the answer was right. For the first, rename it 'correct_answer'. For the second, name it in "
                "'columns: {correct: ...}'."
            )
            return pd.Series(pd.NA, table.cells.index, dtype="boolean")
    if keys and responses:
        return _compare_with_key(read_cells(keys[0]), responses)
    return pd.Series(pd.NA, table.cells.index, dtype="boolean")


def _list_columns_of_accuracy(table: Sheet, roles: dict[str, str]) -> list[str]:
    columns = [column for column in table.cells if _ACCURACY.fullmatch(fold_name(column))]
    return [*columns, roles["correct"]] if "correct" in roles else columns


def _may_be_key(values: set[str], responses: list[pd.Series]) -> bool:
    """A column of `yes` and `no` may be the answer key, if the participants answered with those words."""
    return any(cells.isin(values - _NEVER_KEYS).any() for cells in responses)


def _is_fixed_for_each_question(table: Sheet, roles: dict[str, str], cells: pd.Series) -> bool:
    """If such a column said whether the answer was right, all participants would have got some questions wrong."""
    labels = [roles[role] for role in ("item", "condition", "sentence") if role in roles]
    labels += _find_all(table, _QUESTION_TEXTS)
    if not labels:
        return False
    questions = cells.groupby([table.cells[column] for column in labels]).agg(["first", "nunique", "count"])
    later_readings = (questions["count"] - 1)[questions["first"].isin(FALSE)].sum()
    return bool(questions["nunique"].max() == 1 and later_readings >= _ENOUGH_AGREEING_PARTICIPANTS)


def may_hold_answer_key(content: Content, roles: dict[str, str]) -> bool:
    """Return whether the column that was taken for `correct` by its name may hold the right answer to a question."""
    table = content.require_table()
    if "correct" not in roles or "correct" in content.human.columns or _find_all(table, ANSWER_KEY_NAMES):
        return False

    def list_values(column: str) -> set[str]:
        return {cell.lower() for cell in table.cells[column].unique()} - {*MISSING, "space"}

    keys = list_values(roles["correct"]) - _NEVER_KEYS
    responses = [list_values(column) for column in _find_all(table, _RESPONSES)]
    # The responses of a maze may be its words, among which there may be a `no`.
    return any(given & keys and len(given) <= _MOST_KINDS_OF_RESPONSE for given in responses)


def _compare_with_key(key: pd.Series, responses: list[pd.Series]) -> pd.Series:
    """Compare the first column of responses that is written like the key. Another may hold a button's number."""
    for cells in responses:
        is_scored = key.notna() & cells.notna()
        expected, given = set(key[is_scored]), set(cells[is_scored])
        if given and (expected <= given or given <= expected or _are_mostly_same_words(expected, given)):
            return (cells == key).astype("boolean").where(is_scored)
    log.warning(
        f"The questions were not scored, since the responses are not written like the key in the column '{key.name}'. "
        "Add a column 'correct' that says whether each answer was right."
    )
    return pd.Series(pd.NA, key.index, dtype="boolean")


def _are_mostly_same_words(expected: set[str], given: set[str]) -> bool:
    """Questions with options of their own have many answers. Buttons counted from 0 and from 1 overlap by chance."""
    shared_words = {answer for answer in expected & given if not answer.isdigit()}
    return len(shared_words) >= len(expected) / 2
