"""Where in a text the word of each row of the norms stands, in a spelling by which it is found again."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from gardenpath.io.sheets import Sheet
from gardenpath.stimuli import alignment
from gardenpath.stimuli.spelling import fold_text, is_word_character

_DOTS = r"\.{3,}|…|\. \. \."
# The gap that respondents were to fill. A single full stop before it ends a sentence of the context.
_BLANK = re.compile(rf"(?:{_DOTS})?\s*_[_\s.…]*$|(?:{_DOTS})$")
_FINAL_MARKS = ".?!"


class Place(NamedTuple):
    """A gap in a text. Norms that give only its context hold for every text that begins so."""

    text: str  # the whole sentence, or only the context, as `fold_context` spells it
    offset: int  # the number of characters of `text` before the gap


def fold_context(text: str) -> str:
    """Return the text without case and spaces. Its punctuation stays, since a comma changes what people expect."""
    return "".join(fold_text(text).split())


def fold_sentence(text: str) -> str:
    return fold_context(text).rstrip(_FINAL_MARKS)


def fold_word(text: str) -> str:
    """Return the word in lower case, without the punctuation around it. It is empty if there is nothing else."""
    word = fold_text(text)
    kept = [index for index, character in enumerate(word) if is_word_character(character)]
    return word[kept[0] : kept[-1] + 1] if kept else ""


def place_rows(sheet: Sheet, roles: dict[str, str], index_from: int | None) -> pd.DataFrame:
    """Return each row's `place`, and its folded `word` if the file gives one."""
    cells = sheet.cells
    words = cells[roles["word"]] if "word" in roles else pd.Series("", cells.index)
    if "context" in roles:
        contexts = {text: fold_context(_BLANK.sub("", text)) for text in cells[roles["context"]].unique()}
        places = [Place(contexts[text], len(contexts[text])) for text in cells[roles["context"]].tolist()]
        return pd.DataFrame({"place": pd.Series(places, cells.index), "word": words.map(fold_word)})

    sentences = alignment.clean_sentences(sheet, cells[roles["sentence"]])
    indexes = sheet.read_integers(roles["word_index"])
    rows = pd.DataFrame({"sentence": sentences, "index": indexes, "word": words, "run": 0})
    spans, base = alignment.locate_rows(sheet, rows, index_from)
    if (is_unplaced := spans[:, 0] < 0).any():
        raise alignment.build_mismatch_error(sheet, rows, is_unplaced, base, "Correct the word or its index.")
    codes, texts = pd.factorize(sentences)
    distinct, distinct_of_row = np.unique(np.column_stack([codes, spans]), axis=0, return_inverse=True)
    folded = [fold_sentence(text) for text in texts]
    located = [
        (Place(folded[code], start - texts[code].count(" ", 0, start)), fold_word(texts[code][start:end]))
        for code, start, end in distinct.tolist()
    ]
    return pd.DataFrame(located, columns=["place", "word"]).iloc[distinct_of_row.ravel()].set_axis(cells.index)
