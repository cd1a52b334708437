"""The user's own sheet of labelled spans. Each row has a sentence, a label, and one span or two."""

import re
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gardenpath.corpora.probing.task import Example, LabelledSentence
from gardenpath.corpora.split_names import TEST, TRAIN, VALID
from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.io.sheets import Sheet, read_sheet, warn_if_sheet_is_idle
from gardenpath.labels import find_variants, quote_labels
from gardenpath.prose import count_things
from gardenpath.stimuli.spelling import is_word_character
from gardenpath.text import Sentence, Span, check_length, is_written_without_spaces, normalise_spaces

MAX_ROWS = 1_000_000
_NAMES = {
    "sentence": ("sentence", "text"),
    "label": ("label",),
    "split": ("split",),
    **{role: (role, f"{role}1") for role in ("span", "start", "end")},
    **{f"{role}2": (f"{role}2",) for role in ("span", "start", "end")},
}
_SPLITS = {"train": TRAIN, "training": TRAIN, "valid": VALID, "validation": VALID, "dev": VALID, "test": TEST}


class _Row(NamedTuple):
    place: str
    label: str
    split: str | None
    characters: tuple[Span, ...]


def read_span_sheet(file: Path, worksheet: str | None = None) -> list[LabelledSentence]:
    sheet = read_sheet(file, [name for names in _NAMES.values() for name in names], worksheet)
    warn_if_sheet_is_idle(worksheet, sheet)
    if len(sheet.cells) > MAX_ROWS:
        raise GardenpathError(f"{file} has more than the limit of {MAX_ROWS:,} rows. Keep a sample of its sentences.")
    cells = _read_cells(sheet)
    for first, second, *_ in find_variants(cells["label"].unique()):
        log.warning(f"{file}: {quote_labels([first, second])} count as two labels. If they are one, spell them alike.")
    suffixes = ("", "2") if cells.keys() & {"span2", "start2"} else ("",)
    rows_of_text: dict[str, list[_Row]] = {}
    for position, values in enumerate(zip(*cells.values(), strict=True)):
        row, place = dict(zip(cells, values, strict=True)), sheet.describe_place(position)
        text = normalise_spaces(row["sentence"])
        check_length(text, place)
        spans = tuple(_locate_span(text, row, suffix, place) for suffix in suffixes)
        rows_of_text.setdefault(text, []).append(_Row(place, row["label"], row.get("split"), spans))
    for suffix in suffixes:
        _warn_if_count_may_start_at_zero(sheet, cells, suffix)
    labelled = [_label_sentence(text, rows) for text, rows in rows_of_text.items()]
    if repeats := len(sheet.cells) - sum(len(each.examples) for each in labelled):
        log.warning(f"{file}: an example counts once, so {count_things(repeats, 'repeated row')} had no effect.")
    return labelled


def _read_cells(sheet: Sheet) -> dict[str, pd.Series]:
    """Return the checked column of each role that the sheet has."""
    columns = _find_columns(sheet)
    cells = {role: sheet.read_labels(column) for role, column in columns.items() if not role.startswith("span")}
    cells |= {role: sheet.cells[columns[role]] for role in ("sentence", "span", "span2") if role in columns}
    for role in ("sentence", "label"):
        sheet.refuse(cells[role] == "", columns[role], "is empty. Fill it, or remove the row.")
    if "split" in cells:
        cells["split"] = cells["split"].str.lower().map(_SPLITS)
        sheet.refuse(cells["split"].isna(), columns["split"], "is no split. Write train, valid or test.")
    for role in [role for role in columns if role.startswith(("start", "end"))]:
        is_word_number = cells[role].str.fullmatch("(?:[1-9][0-9]{0,5})?")
        sheet.refuse(~is_word_number, columns[role], "is not the number of a word. Count the words from 1.")
    return cells


def _warn_if_count_may_start_at_zero(sheet: Sheet, cells: dict[str, pd.Series], suffix: str) -> None:
    """Numbers that count from 0 would put each label on the word before its own.

    A sheet shows that they count from 1 if a row spells its span too, or if a span starts at its sentence's last word.
    """
    starts = cells.get(f"start{suffix}")
    if starts is None or (starts == "").all():
        return
    is_numbered, words = starts != "", cells["sentence"].map(normalise_spaces).str.split()
    is_spelled = cells.get(f"span{suffix}", "") != ""
    if (is_numbered & is_spelled).any() or (starts == words.str.len().astype(str)).any():
        return
    position = int(is_numbered.argmax())
    start, its_words = int(starts.iloc[position]), words.iloc[position]
    log.warning(
        f"{sheet.describe_place(position)}: the words were counted from 1, so this span starts at "
        f"{quote_excerpt(its_words[start - 1])} and not at {quote_excerpt(its_words[start])}. If your numbers count "
        f"from 0, add 1 to them. Otherwise, spell out one row's span under 'span{suffix}' to confirm them."
    )


def _find_columns(sheet: Sheet) -> dict[str, str]:
    columns = {role: column for role, names in _NAMES.items() if (column := sheet.find(names))}
    for role in ("sentence", "label"):
        if role not in columns:
            raise sheet.explain_missing_column(f"the {role}", f"Head one '{role}'.")
    if not columns.keys() & {"span", "start"}:
        remedy = "Put the labelled words under 'span', or the numbers of the first and last under 'start' and 'end'."
        raise sheet.explain_missing_column("the labelled words", remedy)
    for suffix in ("", "2"):
        if f"end{suffix}" in columns and f"start{suffix}" not in columns:
            raise sheet.explain_missing_column("the first word of the span", f"Head one 'start{suffix}'.")
    return columns


def _locate_span(text: str, row: dict[str, str], suffix: str, place: str) -> Span:
    """Return the characters of a span that is given by its words, by their numbers, or by both."""
    spelled, start, end = (normalise_spaces(row.get(f"{role}{suffix}", "")) for role in ("span", "start", "end"))
    words = Sentence.from_text(text).spans
    if not start and (end or not spelled):
        raise GardenpathError(f"{place}: a span is missing. Fill in 'span{suffix}' or 'start{suffix}'.")
    if start and not int(start) <= int(end or start) <= len(words):
        raise GardenpathError(
            f"{place}: a sentence of {len(words)} words has no span from word {start} to word {end or start}. Count "
            "the words between spaces from 1, and give the span's last word as its end."
        )
    if not spelled:
        return words[int(start) - 1][0], words[int(end or start) - 1][1]
    return _find_spelled_span(
        text, spelled, [words[int(number) - 1] if number else None for number in (start, end)], place, suffix
    )


def _find_spelled_span(text: str, spelled: str, outer_words: list[Span | None], place: str, suffix: str) -> Span:
    """`outer_words` are the words in which the span must begin and end, where the sheet says so."""
    first_word, last_word = outer_words
    matches = [match.span(1) for match in re.finditer(f"(?=({re.escape(spelled)}))", text)]
    if matches and " " in text:
        matches = [span for span in matches if not any(_is_inside_word(text, edge) for edge in span)]
        if not matches:
            raise GardenpathError(f"{place}: {quote_excerpt(spelled)} is only part of a word. Give the whole word.")
    if first_word:
        matches = [(start, end) for start, end in matches if first_word[0] <= start < first_word[1]]
    if last_word:
        matches = [(start, end) for start, end in matches if last_word[0] < end <= last_word[1]]
    if len(matches) > 1:
        raise GardenpathError(
            f"{place}: {quote_excerpt(spelled)} occurs {len(matches)} times in the sentence. Put the number of its "
            f"first word under 'start{suffix}'."
        )
    if not matches:
        where = "at the given word numbers, which count from 1" if first_word else "in the sentence"
        raise GardenpathError(f"{place}: {quote_excerpt(spelled)} does not stand {where}. Correct the span.")
    return matches[0]


def _is_inside_word(text: str, offset: int) -> bool:
    """A vowel sign or an accent belongs to its letter. A script without spaces does not show where its words end."""
    return 0 < offset < len(text) and all(
        is_word_character(character) and not is_written_without_spaces(character)
        for character in text[offset - 1 : offset + 1]
    )


def _label_sentence(text: str, rows: list[_Row]) -> LabelledSentence:
    """The edges of spans are edges of words too, so that `left` is a word apart from the full stop after it."""
    sentence = Sentence.from_text(text, [edge for row in rows for span in row.characters for edge in span])
    word_at_start = {start: word for word, (start, _) in enumerate(sentence.spans)}
    word_at_end = {end: word for word, (_, end) in enumerate(sentence.spans)}
    first_row_of_spans: dict[tuple[Span, ...], _Row] = {}
    for row in rows:
        first_row = first_row_of_spans.setdefault(row.characters, row)
        if row.label != first_row.label:
            raise GardenpathError(
                f"{row.place}: these words already have the label {quote_excerpt(first_row.label)} "
                f"({first_row.place}). Keep one label, or make two tasks."
            )
        if row.split != rows[0].split:
            raise GardenpathError(
                f"{row.place}: this sentence is also in the split '{rows[0].split}' ({rows[0].place}), so a probe "
                "would be tested on what it has seen. Put all rows of a sentence into one split."
            )
    examples = [
        Example(row.label, tuple((word_at_start[start], word_at_end[end] + 1) for start, end in row.characters))
        for row in first_row_of_spans.values()
    ]
    return LabelledSentence(sentence, examples, rows[0].split)
