"""Finding where the word of each row of a table stands in its sentence.

A table of reading times or surprisals gives each row a sentence, a word index and usually the word itself. The index
may count from 0 or from 1. It may also count chunks in place of words: phrases, or clitics and punctuation marks that
were shown apart from their word.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.io.sheets import Sheet
from gardenpath.stimuli.spelling import (
    find_phrase,
    fold_text,
    fold_without_punctuation,
    fold_without_spaces,
    is_word_character,
)
from gardenpath.text import Sentence, Span, check_length, normalise_spaces

NOWHERE = (-1, -1)  # This is the span of a row that does not fit its sentence.
# An index of 0 shows that the count starts at 0, unless this share of the rows fits a count from 1.
_SHARE_THAT_OUTWEIGHS_A_ZERO = 0.9
_LONGEST_WINDOW = 5  # rows: a critical word, and two on either side

_Spans = NDArray[np.int64]  # The shape is (rows, 2): the start and the end of each row's span.


class _Chunk(NamedTuple):
    """What one row shows of its sentence, with the row's index as it is written in the table."""

    word_index: int
    text: str


def clean_sentences(sheet: Sheet, sentences: pd.Series) -> pd.Series:
    """Return the sentences of a sheet's rows with single spaces. Stop if one of them is too long."""
    codes, distinct = pd.factorize(sentences)
    cleaned = [normalise_spaces(text) for text in distinct.tolist()]
    if cleaned:
        longest = int(np.argmax([len(text) for text in cleaned]))
        its_first_row = int(np.argmax(codes == longest))
        check_length(cleaned[longest], sheet.describe_place(its_first_row))
    return pd.Series(pd.array(cleaned, dtype="str").take(codes), index=sentences.index)


def locate_rows(sheet: Sheet, rows: pd.DataFrame, index_from: int | None) -> tuple[NDArray[np.int64], int]:
    """Return the span of each row in its sentence, and the number from which the word index counts.

    A row that does not fit its sentence gets the span NOWHERE.

    Args:
        sheet: The table from which the rows come, for messages.
        rows: A table with `sentence`, `index`, `word` (empty if it is unknown) and `run`. Rows with the same
            sentence and run are one reading of that sentence.
        index_from: 0 or 1, or None to find it out from the words.
    """
    # Many participants read the same words, so each distinct row is looked up only once.
    distinct_of_row = rows.groupby(["sentence", "index", "word"], sort=False).ngroup().to_numpy()
    _, first_occurrences = np.unique(distinct_of_row, return_index=True)
    distinct = rows.iloc[first_occurrences]

    spans_by_base = _locate_whole_words(distinct)
    base = _infer_index_base(sheet, distinct, spans_by_base) if index_from is None else index_from
    spans = spans_by_base[base][distinct_of_row]

    # Where a row is not the word that its index names, the sentence may have been shown in chunks.
    sentences_in_doubt = distinct["sentence"][~_has_span(spans_by_base[base])]
    in_doubt = np.flatnonzero(rows["sentence"].isin(sentences_in_doubt))
    spans[in_doubt] = _locate_chunks(rows.iloc[in_doubt], base, spans[in_doubt])
    _refuse_doubtful_openings(sheet, distinct.assign(start=spans[first_occurrences, 0], place=first_occurrences), base)
    return spans, base


def _refuse_doubtful_openings(sheet: Sheet, rows: pd.DataFrame, base: int) -> None:
    """Stop if a sentence's few words fit its start, but may stand later in it and be counted from the critical word.

    The other sentences decide. If there are none, a `the` that was matched with `The` is reason enough for doubt.
    """
    openings = rows[(rows["index"] == base) & (rows["start"] >= 0) & (rows["word"] != "")]
    last_index = rows.groupby("sentence", sort=False, observed=True)["index"].transform("max")
    is_short = rows["sentence"].isin(openings.loc[openings["start"] == 0, "sentence"])
    is_short &= last_index < base + _LONGEST_WINDOW
    windows: dict[str, list[str]] = {}
    shown = rows[is_short].drop_duplicates(["sentence", "index"]).sort_values("index")
    for text, word in zip(shown["sentence"].tolist(), shown["word"].tolist(), strict=True):
        windows.setdefault(text, []).append(word)
    repeated = [text for text, words in windows.items() if _stands_later_too(" ".join(words), text)]
    is_doubtful = openings["sentence"].isin(repeated)
    doubtful, others = openings[is_doubtful], openings[~is_doubtful]
    if others.empty:
        doubtful = doubtful[doubtful["word"].str[:1] != doubtful["sentence"].str[:1]]
    if not doubtful.empty and not (others["start"] == 0).mean() > 0.5:
        text, place = doubtful[["sentence", "place"]].iloc[0]
        raise GardenpathError(
            f"{sheet.describe_place(place)}: {quote_excerpt(' '.join(windows[text]))} stands more than once in "
            f"{quote_excerpt(text)}, and the positions may count from the critical word. Give each word its position "
            "from the start of the sentence, and spell it as the sentence does."
        )


def _stands_later_too(phrase: str, text: str) -> bool:
    """Return whether the phrase stands after the text's first word too. A capital fits only a capital."""
    words = text.split()
    later = [words[place] for place in find_phrase(phrase, words) if place > 0] if phrase.strip() else []
    return any(word[:1].isupper() or not phrase[:1].isupper() for word in later)


def build_mismatch_error(
    sheet: Sheet, rows: pd.DataFrame, lost: NDArray[np.bool_], base: int, remedy: str
) -> GardenpathError:
    """Return the error for the rows that do not fit their sentence, which `lost` marks. It quotes the first one."""
    position = int(np.argmax(lost))
    text, index, word = rows[["sentence", "index", "word"]].iloc[position]
    words = text.split()
    in_sentence = f"is {quote_excerpt(words[index - base])}" if 0 <= index - base < len(words) else "does not exist"
    return GardenpathError(
        f"{sheet.describe_place(position)}: the word is {quote_excerpt(word)}, but word {index} of "
        f"{quote_excerpt(text)}, counting from {base}, {in_sentence}. {int(lost.sum()):,} of {len(lost):,} rows do not "
        f"fit their sentence. {remedy}"
    )


def _has_span(spans: _Spans) -> NDArray[np.bool_]:
    return spans[:, 0] >= 0


def _locate_whole_words(rows: pd.DataFrame) -> tuple[_Spans, _Spans]:
    """Return the rows' spans if the index counts words from 0, and their spans if it counts them from 1."""
    texts = rows["sentence"].tolist()
    sentences = {text: Sentence.from_text(text) for text in set(texts)}
    from_zero, from_one = [], []
    for text, index, word in zip(texts, rows["index"].tolist(), rows["word"].tolist(), strict=True):
        from_zero.append(_match_word(sentences[text], index, word))
        from_one.append(_match_word(sentences[text], index - 1, word))
    return np.array(from_zero, dtype=np.int64).reshape(-1, 2), np.array(from_one, dtype=np.int64).reshape(-1, 2)


def _match_word(sentence: Sentence, position: int, word: str) -> Span:
    """Return the span of the sentence's word at that position, or NOWHERE if it is not the row's word."""
    if not 0 <= position < len(sentence.spans):
        return NOWHERE
    start, end = sentence.spans[position]
    in_sentence = sentence.text[start:end]
    if not word or word == in_sentence or fold_without_punctuation(word) == fold_without_punctuation(in_sentence):
        return start, end
    return NOWHERE


def _infer_index_base(sheet: Sheet, rows: pd.DataFrame, spans_by_base: tuple[_Spans, _Spans]) -> int:
    """Return 0 or 1, whichever lets more rows fit their sentence. Stop if every row fits either way."""
    fit_from_zero = _has_span(spans_by_base[0]).sum()
    fit_from_one = _has_span(spans_by_base[1]).sum()
    if (rows["index"] == 0).any() and fit_from_one < len(rows) * _SHARE_THAT_OUTWEIGHS_A_ZERO:
        return 0
    if fit_from_zero == fit_from_one == len(rows):
        other_remedy = ", or add a 'word' column" if (rows["word"] == "").all() else ""
        raise GardenpathError(
            f"{sheet.path}: nothing shows whether the word index counts from 0 or from 1. Say which with "
            f"'index_from' (--index-from){other_remedy}."
        )
    return 1 if fit_from_one >= fit_from_zero else 0


def _locate_chunks(rows: pd.DataFrame, base: int, word_spans: _Spans) -> _Spans:
    """Return the rows' spans as chunks. A reading whose chunks do not fit its sentence keeps its `word_spans`."""
    spans = word_spans.copy()
    texts = rows["sentence"].tolist()
    chunks = [_Chunk(index, word) for index, word in zip(rows["index"].tolist(), rows["word"].tolist(), strict=True)]
    for reading in rows.groupby(["sentence", "run"], sort=False).indices.values():
        chunks_in_order = tuple(sorted({chunks[row] for row in reading}))
        span_of_chunk = _lay_out_chunks(texts[reading[0]], chunks_in_order, base)
        if span_of_chunk:
            spans[reading] = [span_of_chunk[chunks[row]] for row in reading]
    return spans


def lay_out_chunks(text: str, chunks: Sequence[tuple[int, str]], base: int) -> list[Span] | None:
    """Return the span of each chunk, given its index and its text, or None if the chunks do not fit the text."""
    in_order = tuple(_Chunk(*chunk) for chunk in chunks)
    span_of_chunk = _lay_out_chunks(text, in_order, base)
    return [span_of_chunk[chunk] for chunk in in_order] if span_of_chunk else None


@lru_cache(maxsize=65_536)
def _lay_out_chunks(text: str, chunks: Sequence[_Chunk], base: int) -> dict[_Chunk, Span] | None:
    """Lay one reading's chunks end to end along the text. Return their spans, or None if they do not fit.

    After a gap in the index, the chunks that follow must fit in exactly one place of the remaining text.
    """
    letters, position_in_text = fold_without_spaces(text)
    spans = {}
    cursor = 0  # This is a position in `letters`.
    for block in _split_at_gaps(chunks):
        letters_of_chunks = [fold_text("".join(chunk.text.split())) for chunk in block]
        if not all(letters_of_chunks):
            return None
        letters_of_block = "".join(letters_of_chunks)
        opens_sentence = block[0].word_index == base and letters.startswith(letters_of_block)
        if not opens_sentence:
            starts = _find_between_word_edges(text, letters_of_block, cursor)
            if len(starts) != 1:
                return None
            cursor = starts[0]
        for chunk, letters_of_chunk in zip(block, letters_of_chunks, strict=True):
            last = cursor + len(letters_of_chunk) - 1
            spans[chunk] = int(position_in_text[cursor]), int(position_in_text[last]) + 1
            cursor = last + 1
    return spans


def _split_at_gaps(chunks: Sequence[_Chunk]) -> list[list[_Chunk]]:
    """Return the chunks in blocks, inside each of which the index rises in steps of one."""
    blocks: list[list[_Chunk]] = []
    for chunk in chunks:
        if not blocks or chunk.word_index != blocks[-1][-1].word_index + 1:
            blocks.append([])
        blocks[-1].append(chunk)
    return blocks


def _find_between_word_edges(text: str, sought: str, cursor: int) -> list[int]:
    """Return each position, from the cursor on, at which the text's letters spell `sought` without cutting a word."""
    letters, position_in_text = fold_without_spaces(text)
    starts = []
    start = letters.find(sought, cursor)
    while start >= 0:
        last = start + len(sought) - 1
        if _is_word_edge(text, position_in_text[start]) and _is_word_edge(text, position_in_text[last] + 1):
            starts.append(start)
        start = letters.find(sought, start + 1)
    return starts


def _is_word_edge(text: str, offset: int) -> bool:
    """Return whether a word may start or end at the offset. In a script without spaces, it may do so anywhere."""
    if " " not in text or offset in (0, len(text)):
        return True
    return not (is_word_character(text[offset - 1]) and is_word_character(text[offset]))
