"""Rebuilding texts from their words, in a table whose texts have only an identifier."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gardenpath.annotation.doubts import check_capitals, check_spellings, choose_joiner, compare_with_sentences
from gardenpath.annotation.layout import find_text_id_column
from gardenpath.annotation.row_order import number_rows_in_order, refuse_repeated_readings, require_text_column
from gardenpath.annotation.rows import NAME_THE_SENTENCES, NAME_THE_TEXTS, WordRows
from gardenpath.annotation.texts import NO_WORD, Texts
from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.text import MAX_SENTENCE_CHARACTERS, Sentence, check_length


def rebuild_texts(word_rows: WordRows, index_from: int | None, joiner: str | None) -> Texts:
    """Join the words of each text in the order of their positions. Every position up to the last needs a word."""
    has_index = word_rows.layout.index is not None
    if not has_index:
        word_rows = replace(word_rows, rows=word_rows.rows.assign(index=number_rows_in_order(word_rows)))
    words = word_rows.list_distinct_words()
    base = min(int(word_rows.rows["index"].min()), 1) if index_from is None else index_from
    _refuse_missing_positions(word_rows, words, base)
    if has_index:
        _check_running_index(word_rows, words)
    is_first = (words["index"] == base).to_numpy()
    joiner = choose_joiner(word_rows, words, joiner)
    sentences = _join_words(word_rows, words, is_first, joiner)
    compare_with_sentences(word_rows, words.index[is_first].tolist(), sentences)
    if index_from is None:
        check_capitals(word_rows, words, is_first)
    check_spellings(word_rows, words["word"], joiner)
    return Texts(sentences, _find_word_of_each_row(word_rows, words), follows_known_word=~is_first)


def _join_words(word_rows: WordRows, words: pd.DataFrame, is_first: NDArray[np.bool_], joiner: str) -> list[Sentence]:
    all_words = words["word"].tolist()
    sentences = []
    for first, stop in pairwise([*np.flatnonzero(is_first).tolist(), len(words)]):
        sentences.append(Sentence.from_words(all_words[first:stop], joiner))
        if len(sentences[-1].text) > MAX_SENTENCE_CHARACTERS:  # The place is looked up only if it is needed.
            check_length(sentences[-1].text, word_rows.describe_place(int(words.index[first])))
    return sentences


def _find_word_of_each_row(word_rows: WordRows, words: pd.DataFrame) -> NDArray[np.intp]:
    numbers = words[["text", "index"]].assign(number=np.arange(len(words)))
    matched = word_rows.rows[["text", "index"]].merge(numbers, how="left", on=["text", "index"], validate="many_to_one")
    word_of_row = np.full(len(word_rows.sheet.cells), NO_WORD)
    word_of_row[word_rows.rows.index] = matched["number"].fillna(NO_WORD)
    return word_of_row


def _refuse_missing_positions(word_rows: WordRows, words: pd.DataFrame, base: int) -> None:
    """Stop if a text starts late or has a gap, since its later words would be scored in the wrong context."""
    expected = words.groupby("text").cumcount() + base
    is_misplaced = words["index"] != expected
    if not is_misplaced.any():
        return
    row = int(is_misplaced.idxmax())
    text, index, word = (words.at[row, name] for name in ("text", "index", "word"))
    place, name, column = word_rows.describe_place(row), word_rows.describe_text(row), word_rows.layout.index
    if index < base:
        raise GardenpathError(f"{place}: '{column}' is {index}, but index_from (--index-from) is {base}. Change one.")
    rows = word_rows.rows
    is_blank = (rows["text"] == text) & (rows["index"] == expected[row])
    if is_blank.any():
        raise GardenpathError(
            f"{word_rows.describe_place(int(is_blank.idxmax()))}: position {expected[row]} ('{column}') of {name} has "
            "no word in any row. pandas and R lose words such as `null` and `NA` unless they are told to keep them. "
            f"Fill it in, or {NAME_THE_SENTENCES}."
        )
    others = words.loc[is_misplaced, "text"].nunique() - 1
    if expected[row] == base:
        problem = f"{name} starts at position {index} ('{column}') with {quote_excerpt(word)}, and no row has its"
        problem += f" position {base}. A fragment cannot be scored as if it were a sentence."
    else:
        problem = f"no row has position {expected[row]} ('{column}') of {name}, before {quote_excerpt(word)}."
        problem += " The words after it cannot be scored without it."
    if others:
        problem += f" Words are missing from {others:,} more of the {words['text'].nunique():,} texts."
    raise GardenpathError(
        f"{place}: {problem} Annotate the table before any rows are removed, or {NAME_THE_SENTENCES}."
    )


def _check_running_index(word_rows: WordRows, words: pd.DataFrame) -> None:
    """Look for signs that the index merely numbers the rows, through several participants or several texts."""
    layout = word_rows.layout
    if len(words) == len(word_rows.rows):  # No position is there twice.
        participants_of_text = word_rows.read_participants().groupby(word_rows.rows["text"]).nunique()
        may_run_on = (words["text"].map(participants_of_text) > 1) | layout.is_index_guessed
        remedy = "Name a column that counts each participant's words from the start of the text (--index-column)."
        refuse_repeated_readings(word_rows, words[may_run_on], remedy)
    if layout.is_index_guessed:
        require_text_column(word_rows)
    elif not layout.texts and (column := find_text_id_column(word_rows.sheet, layout)):
        log.warning(f"All rows were scored as one text, although the column '{column}' varies. {NAME_THE_TEXTS}")
