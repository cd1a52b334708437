"""Taking the order of words from the order of rows, in a table that has no column of positions.

Nothing in such a table shows a shuffled, repeated or missing row for certain, so any sign of one stops the work.
"""

from collections import Counter
from itertools import pairwise

import pandas as pd

from gardenpath.annotation.layout import find_text_id_column
from gardenpath.annotation.rows import NAME_THE_INDEX, NAME_THE_SENTENCES, NAME_THE_TEXTS, WordRows
from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.io.stretches import mark_changes

# In running text of any length, about half of the different words or more occur only once (Zipf's law), and nearly
# every run of three words is new. A second reading of a text leaves no word single, and repeats every such run.
_LEAST_SHARE_OF_SINGLE_WORDS = 0.3
_LEAST_SHARE_OF_NEW_TRIPLES = 0.75


def number_rows_in_order(word_rows: WordRows) -> pd.Series:
    """Return each row's position in its participant's reading of its text, from 1."""
    require_text_column(word_rows)
    rows = word_rows.rows.assign(participant=word_rows.read_participants())
    _refuse_scattered_rows(word_rows, rows)
    rows["index"] = rows.groupby(["participant", "text"]).cumcount() + 1
    _refuse_different_readings(word_rows, rows)
    words = rows.drop_duplicates(["text", "index"]).sort_values(["text", "index"])
    refuse_repeated_readings(word_rows, words, NAME_THE_INDEX)
    if len(words) > 1 and words["text"].is_unique and not words["word"].str.contains(" ").any():
        raise GardenpathError(
            f"{word_rows.sheet.path}: every text has a single word, which would be scored without its context. Give "
            f"each word of a text a row, or {NAME_THE_SENTENCES}."
        )
    log.warning(
        "The table has no column of positions, so its rows were taken to hold every word of each text, in order. If "
        "it has one, name it with index_column (--index-column)."
    )
    return rows["index"]


def refuse_repeated_readings(word_rows: WordRows, words: pd.DataFrame, remedy: str) -> None:
    """Stop if a text repeats itself as several readings would. `words` holds the texts' words in order."""
    all_words = words["word"].tolist()
    firsts = (~words["text"].duplicated()).to_numpy().nonzero()[0].tolist()
    for first, stop in pairwise([*firsts, len(words)]):
        if _repeats_itself(all_words[first:stop]):
            row = int(words.index[first])
            raise GardenpathError(
                f"{word_rows.describe_place(row)}: {word_rows.describe_text(row)} repeats its words, as if it were the "
                f"rows of several participants: {quote_excerpt(' '.join(all_words[first:stop]))}. {remedy}"
            )


def _repeats_itself(words: list[str]) -> bool:
    counts = list(Counter(words).values())
    triples = list(zip(words, words[1:], words[2:], strict=False))
    has_few_single_words = counts.count(1) < _LEAST_SHARE_OF_SINGLE_WORDS * len(counts)
    return has_few_single_words or len(set(triples)) < _LEAST_SHARE_OF_NEW_TRIPLES * len(triples)


def require_text_column(word_rows: WordRows) -> None:
    """Stop if no column of texts is named, and the table seems to have one."""
    sheet, layout = word_rows.sheet, word_rows.layout
    if not layout.texts and (column := find_text_id_column(sheet, layout)):
        raise GardenpathError(
            f"{sheet.path}: all rows would be scored as one text, but the column '{column}' suggests several. "
            f"{NAME_THE_TEXTS} If they are one text, name a column that numbers its words (--index-column)."
        )


def _refuse_scattered_rows(word_rows: WordRows, rows: pd.DataFrame) -> None:
    readings = rows.sort_values("participant", kind="stable")[["participant", "text"]]
    first_rows = readings[mark_changes(readings)]
    starts_again = first_rows.duplicated()
    if starts_again.any():
        row = int(starts_again.idxmax())
        raise GardenpathError(
            f"{word_rows.describe_place(row)}: {word_rows.describe_text(row)} comes back after other rows, so the "
            f"order of the rows is not that of its words. {NAME_THE_INDEX}"
        )


def _refuse_different_readings(word_rows: WordRows, rows: pd.DataFrame) -> None:
    """Stop unless all participants have the same words in the same order. A reading may end early."""
    differs = rows["word"] != rows.groupby(["text", "index"])["word"].transform("first")
    if differs.any():
        row = int(differs.idxmax())
        raise GardenpathError(
            f"{word_rows.describe_place(row)}: the participants do not have the same words in the same order in "
            f"{word_rows.describe_text(row)}, from {quote_excerpt(rows.at[row, 'word'])} on. {NAME_THE_INDEX} "
            f"{NAME_THE_TEXTS}"
        )
