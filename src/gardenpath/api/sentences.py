"""The forms in which `score_words` takes its sentences: a file, a DataFrame, a string or a list."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.io import sheets
from gardenpath.io.files import STDIN
from gardenpath.stimuli import sentence_files
from gardenpath.text import Sentence, check_length

Sentences: TypeAlias = str | Path | pd.DataFrame | Sequence[str | Sequence[str]]

_FILE_NAME = re.compile(r"\S+\.(txt|csv|tsv|xlsx?|ods|gz|jsonl?|parquet)")


def read_sentences(
    sentences: Sentences, joiner: str, word_column: str | None, text_column: str | None, sheet: str | None
) -> list[list[Sentence]]:
    """Return the sentences in paragraphs, within which one sentence can serve as context for the next."""
    if isinstance(sentences, str):
        sentences = _tell_file_from_sentence(sentences)
    if not isinstance(sentences, Path):
        sheets.warn_if_sheet_is_idle(sheet)
    if not isinstance(sentences, Path | pd.DataFrame):
        if word_column or text_column:
            raise GardenpathError(
                "word_column and text_column name columns of a file or DataFrame. Give one, or leave them out."
            )
        return _read_listed_sentences(sentences, joiner)
    if word_column:
        return [[text] for text in sentence_files.read_word_table(sentences, word_column, text_column, joiner, sheet)]
    if text_column:
        raise GardenpathError(
            "text_column (--text-column) tells apart the texts of a table that has one word in each row. Name the "
            "column of words too, with word_column (--word-column). A column of whole sentences must be headed "
            "'sentence'."
        )
    return sentence_files.read_paragraphs(sentences, joiner, sheet)


def _tell_file_from_sentence(text: str) -> Path | list[str]:
    # Path.exists raises an error for a sentence that is too long to be a file's name.
    if text == str(STDIN) or os.path.exists(text):  # noqa: PTH110
        return Path(text)
    if _FILE_NAME.fullmatch(text):
        raise GardenpathError(f"The file {text} does not exist. Check the path.")
    return [text]


def _is_ordered_list(value: object) -> bool:
    """Looping over a dict gives its keys, over a set any order, and over another library's table its columns."""
    if isinstance(value, Mapping | Set | bytes) or hasattr(value, "columns"):
        return False
    return isinstance(value, Iterable)


def _split_into_words(sentence: Any, number: int) -> list[str]:
    if isinstance(sentence, str):
        return sentence.split()
    if _is_ordered_list(sentence):
        words = list(sentence)
        if all(isinstance(word, str) for word in words):
            return [word.strip() for word in words]
    raise GardenpathError(f"Sentence {number} is {quote_excerpt(sentence)}. Give a string, or a list of strings.")


def _read_listed_sentences(sentences: Any, joiner: str) -> list[list[Sentence]]:
    if not _is_ordered_list(sentences):
        raise GardenpathError(
            f"Cannot score the words of a {type(sentences).__name__}. Give a list of sentences, a pandas "
            "DataFrame or a file."
        )
    paragraph = []
    for number, sentence in enumerate(sentences, 1):
        words = _split_into_words(sentence, number)
        if not words or not all(words):
            raise GardenpathError(f"Sentence {number} is empty, or has an empty word. Remove it.")
        paragraph.append(Sentence.from_words(words, joiner))
        check_length(paragraph[-1].text, f"Sentence {number}")
    return [paragraph] if paragraph else []
