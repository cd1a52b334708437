"""Signs that a text is not what the participants read."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gardenpath.annotation.layout import find_sentence_column
from gardenpath.annotation.rows import NAME_THE_SENTENCES, NO_SENTENCE, WordRows
from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.stimuli.odd_spellings import ODD_SPELLINGS, warn_of_odd_spellings
from gardenpath.stimuli.spelling import keep_letters
from gardenpath.text import Sentence, is_written_without_spaces, normalise_spaces

_FEWEST_TEXTS_TO_JUDGE = 4
_LONGEST_WINDOW = 5  # rows: a critical word, and two on either side
_SAMPLED_WORDS = 2000
_ODD_SPELLINGS = ODD_SPELLINGS | {
    "^NA$": "as a word. If it stands for a missing word, fill that in.",
    r"\||(?:^| )/(?: |$)": "with its | or /. If that marks a region that nobody saw, remove it.",
}
_ODD_SPACES = {
    "(?:^| )(?:[.,;:?!]|n['’]t|['’]s)(?: |$)": "with a space before a punctuation mark or clitic. If the screen "
    "had none, give each row its sentence as it was shown (--text-column).",
}


def check_capitals(word_rows: WordRows, words: pd.DataFrame, is_first: NDArray[np.bool_]) -> None:
    """Look for texts that lack their first words although their positions have no gap.

    That happens if words were counted from 0 and the first was removed, as analyses of reading times often do. It
    also happens if only a window around the critical word was kept, and its words were counted from there.
    """
    first_words = words.loc[is_first, "word"]
    is_lower_case = first_words.str[0].str.islower()
    if is_lower_case.mean() <= 0.5:
        return
    row = int(is_lower_case.idxmax())
    problem = f"most texts start in lower case, like this one with {quote_excerpt(first_words[row])}"
    remedy = (
        f"If their first words are missing, add them or {NAME_THE_SENTENCES}. If they are whole, give the "
        "position of their first words with index_from (--index-from), in a table that has positions."
    )
    last_words = words.loc[np.roll(is_first, -1), "word"]
    has_capitals = words["word"].str.istitle().any()
    have_final_marks = last_words.str[-1].isin(list(".?!")).mean() > 0.5
    lengths = words.groupby("text").size()
    are_windows = lengths.median() <= _LONGEST_WINDOW and (has_capitals or lengths.nunique() == 1)
    if ((has_capitals and have_final_marks) or are_windows) and len(first_words) >= _FEWEST_TEXTS_TO_JUDGE:
        raise GardenpathError(f"{word_rows.describe_place(row)}: {problem}, as fragments do. {remedy}")
    log.warning(f"{word_rows.describe_place(row)}: {problem}. {remedy}")


def compare_with_sentences(word_rows: WordRows, first_rows: Sequence[int], texts: Sequence[Sentence]) -> None:
    """If the table also has a column of sentences, check that each rebuilt text starts as its first row's does."""
    column = find_sentence_column(word_rows.sheet, word_rows.layout.word)
    if column is None:
        return
    sentences = word_rows.sheet.cells[column].iloc[list(first_rows)].tolist()
    differing = [
        (row, text, sentence)
        for row, text, sentence in zip(first_rows, texts, sentences, strict=True)
        if sentence not in NO_SENTENCE and not _start_alike(text.text, normalise_spaces(sentence))
    ]

    def explain(row: int, text: Sentence, sentence: str) -> str:
        return (
            f"{word_rows.describe_place(row)}: the words give {quote_excerpt(text.text)}, but the column '{column}' "
            f"has {quote_excerpt(sentence)}. To score that sentence, name '{column}' as the text (--text-column)."
        )

    for row, text, sentence in differing:
        # Positions show any word that is missing after the first.
        unproven_part = text.words[0] if word_rows.layout.index else text.text
        if not _start_alike(keep_letters(unproven_part), keep_letters(sentence)):
            raise GardenpathError(f"{explain(row, text, sentence)} A fragment cannot be scored as if it were whole.")
    if differing:
        log.warning(explain(*differing[0]))


def _start_alike(text: str, other_text: str) -> bool:
    """Return whether either text is the start of the other. Rows may stop early, or go on to further sentences."""
    return text.startswith(other_text) or other_text.startswith(text)


def choose_joiner(word_rows: WordRows, words: pd.DataFrame, joiner: str | None) -> str:
    """Return what stands between the words. A space is taken for granted only in a script that has spaces."""
    if joiner is not None:
        return joiner
    if is_written_without_spaces("".join(words["word"].iloc[:: len(words) // _SAMPLED_WORDS + 1])):
        raise GardenpathError(
            f"{word_rows.sheet.path}: the words are in a script that has no spaces. Say what the model should see "
            "between them: nothing, with joiner='' (--joiner ''), or a space, with joiner=' ' (--joiner ' ')."
        )
    return " "


def check_spellings(word_rows: WordRows, cells: pd.Series, joiner: str) -> None:
    """Warn of words or sentences that are scored as they stand, but that participants probably saw in another form."""
    warn_of_odd_spellings(cells, word_rows.describe_place, _ODD_SPELLINGS | _ODD_SPACES if joiner else _ODD_SPELLINGS)
