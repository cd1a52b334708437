"""A table with a row per word, as a lab's own script writes it. Questions may have rows among the words."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from gardenpath.errors import GardenpathError, log
from gardenpath.human.readers.columns import (
    NAME_THE_WORDS,
    PRACTICE_FLAGS,
    assign_roles,
    list_names_of_times,
    warn_of_rival_times,
)
from gardenpath.human.readers.conventions import KINDS_OF_ROWS, split_joined_words
from gardenpath.human.readers.other_screens import SENTENCE_END, find_rows_after_the_end
from gardenpath.human.readers.reader import Content, Question, Reader, Source
from gardenpath.human.readers.sentence_rows.questions import may_hold_answer_key
from gardenpath.human.readers.tidy_table.contexts import join_context_and_word
from gardenpath.human.settings import Human
from gardenpath.io.sheets import Sheet
from gardenpath.io.sheets.sheet import FALSE, MISSING, TRUE, parse_booleans
from gardenpath.io.stretches import number_stretches

QUESTION_POSITION = r"\?.*|q\d?|question\d?"
_QUESTION_LABEL = r"\?|(?:comp(?:rehension)?[\W_]?(?:questions?|q)|questions?)[\W_]?\d?|comprehension|cq"
_FIRST_VISIT_COLUMN = re.compile(r"IA_(FIRST_|REGRESSION_PATH)|first(run|fix)\.", re.IGNORECASE)
_MOST_QUESTIONS_IN_A_TRIAL = 2
_TRIAL_ROLES = ("participant", "submission", "item", "suite", "condition", "trial")  # the most telling come first


def _has_column_of_times(content: Content) -> bool:
    return content.table is not None and content.table.find(list_names_of_times(content.human)) is not None


def _read_words(content: Content, human: Human) -> Source:
    sheet = content.require_table()
    roles = assign_roles(sheet, human)
    if human.context:
        sheet, roles = join_context_and_word(sheet, roles, human)
    if "rt_ms" not in human.columns:
        warn_of_rival_times(sheet, roles, human)
    elif _FIRST_VISIT_COLUMN.match(human.columns["rt_ms"]) and not human.measure:
        log.warning(
            f"The column '{human.columns['rt_ms']}' holds eye movements, but was read as the times of key presses, so "
            "words that were first reached by a regression count too. Set 'measure' (--measure), such as gaze."
        )
    is_maze = human.named_task is not None and human.named_task.asks_at_each_word
    if not is_maze and may_hold_answer_key(content, roles):
        log.warning(
            f"The column '{roles.pop('correct')}' was not used, since it is written like the responses, and so may "
            "hold the right answer. If it says whether the answer was right, name it in 'columns: {correct: ...}'."
        )
    if "word_index" in roles and sheet.cells[roles["word_index"]].str.startswith("?").any():
        sheet, roles = follow_lingers_conventions(sheet, roles)
    return separate_questions(sheet, roles)


def follow_lingers_conventions(sheet: Sheet, roles: dict[str, str]) -> tuple[Sheet, dict[str, str]]:
    """Linger numbers items within experiments, one of which is the practice, and joins phrases by underscores."""
    cells = sheet.cells.copy()
    if experiment := roles.get("suite") or sheet.find(["experiment", "expt", "exp"]):
        roles = roles | {"suite": experiment}
        if not sheet.find(PRACTICE_FLAGS):
            cells[PRACTICE_FLAGS[0]] = cells[experiment].str.lower().str.startswith("practi").astype("str")
    if "word" in roles and "sentence" not in roles:
        words = cells[roles["word"]]
        spaced = {word: split_joined_words(word) for word in words.unique()}
        cells[roles["word"]] = words.map(spaced).astype("str")
    return replace(sheet, cells=cells), roles


def separate_questions(sheet: Sheet, roles: dict[str, str]) -> Source:
    """Return the words and the questions of a table that may have rows for both, and for other things."""
    is_word = _find_rows_with_words(sheet, roles)
    is_question = find_marked_questions(sheet, roles, is_word)
    is_word &= ~is_question
    if not is_word.any():
        raise GardenpathError(f"{sheet.path} has questions but no words. Check that it is the right file.")
    answers = _read_answers(sheet, roles, is_question, is_word)
    is_question |= ~is_word & answers.notna() & ~_has_another_label(sheet)
    return Source(
        replace(sheet, cells=sheet.cells[is_word]),
        roles,
        other_rows=int((~is_word).sum()),
        has_users_columns=True,
        questions=_list_questions(sheet, roles, is_word, is_question, answers),
    )


def _find_rows_with_words(sheet: Sheet, roles: dict[str, str]) -> pd.Series:
    """The row of an instruction has neither a word nor a place in a sentence."""
    columns = [roles[role] for role in ("word_index", "word") if role in roles]
    if not columns and "region" in roles:
        columns = [roles["region"]]
    if not columns:
        raise sheet.explain_missing_column("words or their index", NAME_THE_WORDS)
    if "word" in roles and "word_index" not in roles:  # without an index, `None` and `NA` must count as words
        is_word = sheet.cells[roles["word"]] != ""
    else:
        is_word = pd.Series(False, sheet.cells.index)
        for column in columns:
            is_word |= ~sheet.cells[column].str.lower().isin(MISSING)
    if not is_word.any():
        raise GardenpathError(
            f"{sheet.path}: the column '{columns[0]}' is empty throughout. Name the right one in 'columns'."
        )
    return is_word


def find_marked_questions(
    sheet: Sheet, roles: dict[str, str], is_word: pd.Series, text_columns: Sequence[str] = ()
) -> pd.Series:
    """Return the rows with a mark such as `?` for their position, the label `question`, a question or an answer.

    The `text_columns` tell trials apart, together with the columns that have such a role.
    """
    marked = pd.Series(False, sheet.cells.index)
    if "word_index" in roles:
        marked |= sheet.cells[roles["word_index"]].str.lower().str.fullmatch(QUESTION_POSITION)
    if "word" in roles and "sentence" not in roles:
        marked |= _find_questions_among_single_words(sheet.cells[roles["word"]])
    trial_columns = [roles[role] for role in _TRIAL_ROLES if role in roles]
    label_columns = [*(sheet.find([name]) for name in KINDS_OF_ROWS), roles.get("region")]
    for column in filter(None, label_columns):
        labelled = sheet.cells[column].str.lower().str.fullmatch(_QUESTION_LABEL)
        if not labelled.any():
            continue
        marked |= labelled & ~is_word
        if column == roles.get("region") and "word_index" in roles:  # with a position, it is a region of the text
            continue
        # `question` can also be a kind of sentence, whose words then follow each other under that label.
        keys = sheet.cells[list(dict.fromkeys([column, *trial_columns]))]
        stretch = number_stretches(keys)
        is_brief = stretch[labelled].value_counts().median() <= _MOST_QUESTIONS_IN_A_TRIAL
        if is_brief and not _lie_inside_sentences(sheet, roles, labelled & is_word):
            marked |= labelled
    if "word" in roles and "sentence" not in roles:
        is_unmarked = is_word & ~marked
        columns = list(dict.fromkeys([*trial_columns, *text_columns]))
        found = find_rows_after_the_end(replace(sheet, cells=sheet.cells[is_unmarked]), roles, columns)
        marked[is_unmarked.to_numpy()] = found.to_numpy()
    return marked


def _find_questions_among_single_words(words: pd.Series) -> pd.Series:
    """Return the rows that hold a whole question after the end of a sentence, if hardly any other row has a phrase."""
    is_phrase = words.str.contains(" ", regex=False)
    is_question = is_phrase & words.str.contains("[?？]$") & words.shift(fill_value="").str.contains(SENTENCE_END)
    return is_question & ((is_phrase & ~is_question).sum() < is_question.sum() / 2)


def _lie_inside_sentences(sheet: Sheet, roles: dict[str, str], labelled: pd.Series) -> bool:
    """Return whether the labelled rows are words after all, as the critical words of an interrogative are."""
    if "word" not in roles or not labelled.any():
        return False
    cells = sheet.cells[labelled]
    if "sentence" in roles:
        pairs = cells[[roles["word"], roles["sentence"]]].drop_duplicates().to_numpy().tolist()
        return all(word in sentence.split() for word, sentence in pairs)
    # A question follows the end of its sentence, or else is a sentence itself.
    words = sheet.cells[roles["word"]]
    is_beside_an_end = words.shift(fill_value="").str.contains(SENTENCE_END) | words.str.contains(r" .*[?？]$")
    is_an_answer = words.str.lower().isin([*TRUE, *FALSE, *MISSING])
    return bool((is_beside_an_end | is_an_answer)[labelled].mean() < 0.5)


def _has_another_label(sheet: Sheet) -> pd.Series:
    """Return whether each row is labelled as something that can be answered and is no comprehension question."""
    labelled = pd.Series(False, sheet.cells.index)
    for column in filter(None, (sheet.find([name]) for name in KINDS_OF_ROWS)):
        labelled |= sheet.cells[column].str.lower().str.contains("instruct|fixation|consent|form|survey|break|feedback")
    return labelled


def _read_answers(sheet: Sheet, roles: dict[str, str], is_question: pd.Series, is_word: pd.Series) -> pd.Series:
    """Return whether the answer in each row without a word was right. Linger writes that in place of the region."""
    answers = pd.Series(pd.NA, sheet.cells.index, dtype="boolean")
    for role in ("question_correct", "correct"):
        if role in roles:
            answers = answers.fillna(parse_booleans(sheet.cells[roles[role]]).mask(is_word))
    if answers.isna().all() and "region" in roles and "word_index" in roles:
        cells = sheet.read_labels(roles["region"])
        is_lingers = is_question & sheet.cells[roles["word_index"]].str.startswith("?") & cells.isin(["0", "1"])
        answers = (cells == "1").astype("boolean").where(is_lingers)
    return answers


def _list_questions(
    sheet: Sheet, roles: dict[str, str], is_word: pd.Series, is_question: pd.Series, answers: pd.Series
) -> list[Question]:
    if not is_question.any():
        return []
    words = _find_words_asked_about(sheet, roles, is_word.to_numpy())[is_question.to_numpy()]
    if lost := int(np.isnan(words).sum()):
        log.warning(
            f"{lost:,} comprehension questions belong to no trial with words, and do not count towards accuracy."
        )
    return [
        Question(int(word), None if answer is pd.NA else bool(answer))
        for word, answer in zip(words, answers[is_question].tolist(), strict=True)
        if not np.isnan(word)
    ]


def _find_words_asked_about(sheet: Sheet, roles: dict[str, str], is_word: np.ndarray) -> np.ndarray:
    """Return, for each row, the position among the words of the nearest word of the same trial, or NaN.

    A question's row may lack some labels of its trial, or have a trial number of its own. So ever fewer labels are
    compared, but never so few that the question goes to another participant or item.
    """
    labels = pd.DataFrame({role: sheet.read_labels(roles[role]).array for role in _TRIAL_ROLES if role in roles})
    labels.insert(0, "file", pd.Series(0, range(len(is_word))))
    word = pd.Series(np.cumsum(is_word) - 1).where(is_word)
    found = word
    people = [name for name in ("file", "participant", "submission") if name in labels]
    for count in range(len(labels.columns), len(people) - 1, -1):
        keys = list(labels.columns[:count])
        groups = word.groupby(labels.groupby(keys, sort=False).ngroup())
        nearest = groups.ffill()
        if count > len(people):  # in a sorted file, a question may stand above its words
            nearest = nearest.fillna(groups.bfill())
        elif "item" in labels:
            nearest = nearest.where(labels["item"].str.lower().isin(MISSING))
        found = found.fillna(nearest)
    return np.asarray(found, dtype=float)


TIDY_TABLE = Reader(name="tidy table", recognises=_has_column_of_times, read=_read_words)
