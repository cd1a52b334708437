"""Finding each row's word in its sentence, in a table that has a column of the sentences themselves."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from gardenpath.annotation.doubts import check_spellings
from gardenpath.annotation.rows import NAME_THE_INDEX, NAME_THE_TEXTS, WordRows
from gardenpath.annotation.texts import NO_WORD, Texts
from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.stimuli import alignment
from gardenpath.stimuli.spelling import find_phrase, fold_without_punctuation, fold_without_spaces
from gardenpath.text import Sentence, Span, is_written_without_spaces

_WORD = re.compile(r"\S+")


class _Piece(NamedTuple):
    """A stretch of a sentence. One that no row shows may be a part of a word or several words, and is then no lag."""

    span: Span
    is_shown: bool
    is_word: bool


def locate_words(word_rows: WordRows, index_from: int | None, joiner: str | None) -> Texts:
    """Return the table's sentences, cut where the rows cut them and elsewhere at their spaces."""
    sheet, rows = word_rows.sheet, word_rows.rows
    first_rows = rows.drop_duplicates("text")
    cells = sheet.cells[[word_rows.layout.sentence]].iloc[first_rows.index]
    cleaned = alignment.clean_sentences(replace(sheet, cells=cells), cells[word_rows.layout.sentence])
    check_spellings(word_rows, cleaned.set_axis(first_rows.index), " " if joiner is None else joiner)
    sentence_of_text = dict(zip(first_rows["text"].tolist(), cleaned.tolist(), strict=True))
    if word_rows.layout.index is None:
        spans = _locate_by_spelling(word_rows, sentence_of_text)
    else:
        spans = _locate_by_index(word_rows, sentence_of_text, index_from)
    return _cut_sentences(word_rows, sentence_of_text, spans, joiner)


def _locate_by_index(word_rows: WordRows, sentence_of_text: dict[int, str], index_from: int | None) -> pd.DataFrame:
    """Return the `text`, `start` and `end` of each row at whose position some row has a word."""
    words = word_rows.list_distinct_words().sort_index()
    sheet = replace(word_rows.sheet, cells=word_rows.sheet.cells.iloc[words.index, :0])
    # As Python objects, the rows of a text share one copy of its sentence.
    sentences = pd.Series([sentence_of_text[text] for text in words["text"].tolist()], words.index, dtype=object)
    words = words.assign(sentence=sentences, run=words["text"])
    spans, base = alignment.locate_rows(sheet, words, index_from)
    if (is_lost := spans[:, 0] < 0).any():
        remedy = "Correct the row, or check the columns of the words, their positions and the texts."
        raise alignment.build_mismatch_error(sheet, words, is_lost, base, remedy)
    located = words[["text", "index"]].assign(start=spans[:, 0], end=spans[:, 1])
    rows = word_rows.rows[["text", "index"]].reset_index(names="row")
    return rows.merge(located, on=["text", "index"], validate="many_to_one").set_index("row")[["text", "start", "end"]]


def _locate_by_spelling(word_rows: WordRows, sentence_of_text: dict[int, str]) -> pd.DataFrame:
    """Return the same for a table without positions.

    Either a participant's rows spell out the whole sentence in order, or each word must fit only one place in it.
    """
    rows = word_rows.rows
    words = rows["word"].tolist()
    texts = rows["text"].tolist()
    spans = np.empty((len(rows), 2), dtype=int)
    for places in rows.groupby(["text", word_rows.read_participants()], sort=False).indices.values():
        sentence = sentence_of_text[texts[places[0]]]
        if spans_in_order := _spell_out(sentence, tuple(words[place] for place in places)):
            spans[places] = spans_in_order
            continue
        for place in places:
            matches = _find_word(sentence, words[place])
            if len(matches) != 1:
                raise GardenpathError(
                    f"{word_rows.describe_place(int(rows.index[place]))}: {quote_excerpt(words[place])} stands "
                    f"{len(matches)} times in {quote_excerpt(sentence)}, so its place is unknown. {NAME_THE_INDEX}"
                )
            spans[place] = matches[0]
    return rows[["text"]].assign(start=spans[:, 0], end=spans[:, 1])


@lru_cache(maxsize=4096)
def _spell_out(sentence: str, words: tuple[str, ...]) -> list[Span] | None:
    """Return the words' spans if they spell the whole sentence, once or several times over."""
    whole_words = Sentence.from_text(sentence)
    readings = len(words) // len(whole_words.spans)
    if list(map(fold_without_punctuation, words)) == list(map(fold_without_punctuation, whole_words.words)) * readings:
        return list(whole_words.spans) * readings
    letters, position_in_sentence = fold_without_spaces(sentence)
    spans, cursor = [], 0
    for word in words:
        letters_of_word, _ = fold_without_spaces(word)
        if not letters.startswith(letters_of_word, cursor):
            return None
        stop = cursor + len(letters_of_word)
        spans.append((int(position_in_sentence[cursor]), int(position_in_sentence[stop - 1]) + 1))
        cursor = stop % len(letters)
    return spans if cursor == 0 else None


@lru_cache(maxsize=65_536)
def _find_word(sentence: str, word: str) -> list[Span]:
    """Return each place where a word or phrase stands, whatever its case and the punctuation around its words."""
    if is_written_without_spaces(sentence):
        return [(match.start(), match.start() + len(word)) for match in re.finditer(f"(?={re.escape(word)})", sentence)]
    whole_words = Sentence.from_text(sentence)
    spans, length = whole_words.spans, len(word.split())
    return [(spans[first][0], spans[first + length - 1][1]) for first in find_phrase(word, whole_words.words)]


def _cut_sentences(
    word_rows: WordRows, sentence_of_text: dict[int, str], spans: pd.DataFrame, joiner: str | None
) -> Texts:
    shown = spans.drop_duplicates().sort_values(["text", "start", "end"])
    _refuse_overlaps(word_rows, shown)
    texts = shown["text"].tolist()
    shown_spans = list(zip(shown["start"].tolist(), shown["end"].tolist(), strict=True))
    firsts = np.flatnonzero(~shown["text"].duplicated()).tolist()

    sentences, is_shown, follows_known_word = [], [], []
    for first, stop in pairwise([*firsts, len(shown)]):
        text = sentence_of_text[texts[first]]
        pieces = _fill_gaps(text, shown_spans[first:stop])
        sentences.append(_apply_joiner(Sentence(text, tuple(piece.span for piece in pieces)), joiner))
        is_shown += [piece.is_shown for piece in pieces]
        follows_known_word += [False, *(piece.is_word for piece in pieces[:-1])]

    matched = spans.merge(shown.assign(number=np.flatnonzero(is_shown)), how="left", validate="many_to_one")
    word_of_row = np.full(len(word_rows.sheet.cells), NO_WORD)
    word_of_row[spans.index] = matched["number"]
    return Texts(sentences, word_of_row, np.array(follows_known_word))


def _refuse_overlaps(word_rows: WordRows, shown: pd.DataFrame) -> None:
    overlaps = shown["start"] < shown.groupby("text")["end"].shift()
    if overlaps.any():
        row = int(overlaps.idxmax())
        other_row = int(shown.index[overlaps.argmax() - 1])
        words = word_rows.rows["word"]
        raise GardenpathError(
            f"{word_rows.describe_place(row)}: {quote_excerpt(words[row])} overlaps with "
            f"{quote_excerpt(words[other_row])} in {word_rows.describe_text(row)}, which is thus cut into phrases in "
            f"two ways. {NAME_THE_TEXTS}"
        )


def _fill_gaps(text: str, shown_spans: Sequence[Span]) -> list[_Piece]:
    """Return the pieces that rows show, with the pieces between them, in the order of the text."""
    gaps: list[Span] = []
    for (_, gap_start), (gap_end, _) in pairwise([(0, 0), *shown_spans, (len(text), len(text))]):
        if text[gap_start:gap_end].strip():
            gaps += [match.span() for match in _WORD.finditer(text, gap_start, gap_end)]
    pieces = [_Piece(span, is_shown=True, is_word=True) for span in shown_spans]
    if gaps:
        # In Chinese, say, a stretch between two spaces is one word only if the rows too are cut at the spaces.
        spaces_divide_words = not is_written_without_spaces(text) or all(_is_set_off(text, s) for s in shown_spans)
        pieces += [_Piece(gap, is_shown=False, is_word=spaces_divide_words and _is_set_off(text, gap)) for gap in gaps]
    return sorted(pieces)


def _is_set_off(text: str, span: Span) -> bool:
    """Return whether the span has a space or an end of the text on both sides."""
    start, end = span
    return (start == 0 or text[start - 1] == " ") and (end == len(text) or text[end] == " ")


def _apply_joiner(sentence: Sentence, joiner: str | None) -> Sentence:
    """Return the sentence with the joiner between its words, or as it is if the user gave none."""
    if joiner is None:
        return sentence
    return Sentence.from_words([word.replace(" ", joiner) for word in sentence.words], joiner)
