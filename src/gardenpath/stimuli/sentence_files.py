"""Files of sentences to score: text with a sentence on each line, or a table with a sentence or a word in each row."""

import csv
import io
from pathlib import Path

import pandas as pd

from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.io import sheets
from gardenpath.io.sheets import Sheet
from gardenpath.io.sheets.json_records import is_json
from gardenpath.io.sheets.sheet import HEADER_SEARCH_ROWS, count_known_names
from gardenpath.stimuli.column_names import PARTICIPANT_NAMES, USUAL_NAMES
from gardenpath.text import MAX_SENTENCE_CHARACTERS, Sentence, check_length

_SENTENCE_NAMES = (*USUAL_NAMES["sentence"], "sentences")
_HEADER_NAMES = (*_SENTENCE_NAMES, "word", "item", "item_id", "item_number", "condition", "id", "nr")
_TABLE_SUFFIXES = (".csv", ".tsv")
_DELIMITERS = ("\t", ",", ";", "|", " ")
_CLOSING_MARKS = (".", "!", "?")


def read_paragraphs(source: Path | pd.DataFrame, joiner: str, worksheet: str | None = None) -> list[list[Sentence]]:
    """Return the sentences of a file or table, in the groups that empty lines divide.

    White space divides the words of a line, and `joiner` stands between them in the text that is scored.
    """
    if isinstance(source, Path):
        path = source
        lines = _read_lines(path, worksheet)
    else:
        sheet = sheets.convert_frame(source)
        path = sheet.path
        lines = _take_sentence_column(sheet)

    paragraphs: list[list[Sentence]] = [[]]
    for number, line in enumerate(lines, 1):
        check_length(line, f"{path}, line {number}")
        if line.strip():
            paragraphs[-1].append(Sentence.from_words(line.split(), joiner))
        elif paragraphs[-1]:
            paragraphs.append([])
    if not paragraphs[0]:
        raise GardenpathError(f"{path} holds no sentences. Write one on each line.")
    return [paragraph for paragraph in paragraphs if paragraph]


def _read_lines(path: Path, worksheet: str | None) -> list[str]:
    """Return the lines of a text file, or the cells of a table's column of sentences."""
    content = sheets.read_content(path, _SENTENCE_NAMES, worksheet)
    sheets.warn_if_sheet_is_idle(worksheet, content)
    if isinstance(content, Sheet):
        return _take_sentence_column(content)
    lines = content.split("\n")
    is_named_as_table = any(suffix.lower() in _TABLE_SUFFIXES for suffix in path.suffixes)
    if is_json(content) or _has_header_of_table(lines):
        return _take_sentence_column(sheets.parse_table(content, path, _SENTENCE_NAMES))
    if _has_lone_header(lines):
        return (_read_lone_column(content) or lines)[1:]
    if not is_named_as_table:
        _warn_if_text_looks_like_table(lines, path)
        return lines
    cells = _read_lone_column(content)
    if not cells:
        return _take_sentence_column(sheets.parse_table(content, path, _SENTENCE_NAMES))
    return cells[1:] if count_known_names(cells[:1], _SENTENCE_NAMES) else cells


def _has_header_of_table(lines: list[str]) -> bool:
    """Return whether a line near the top holds usual names of columns, and most lines below have as many cells.

    Commas and tabs alone show nothing, since sentences may hold them too.
    """
    top_lines = [line[:MAX_SENTENCE_CHARACTERS] for line in lines[: 2 * HEADER_SEARCH_ROWS] if line.strip()]
    for delimiter in _DELIMITERS:
        rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in top_lines]
        for position, header in enumerate(rows[:HEADER_SEARCH_ROWS]):
            # Spaces divide cells only if each name is in quotes, as R writes them.
            is_divided = delimiter != " " or top_lines[position].count('"') == 2 * len(header)
            if is_divided and _could_be_header(header):
                below = rows[position + 1 :]
                # R gives its column of row names no name in the header.
                n_fitting = sum(len(row) in (len(header), len(header) + 1) for row in below)
                if n_fitting > len(below) / 2 or (not below and count_known_names(header, _HEADER_NAMES) > 1):
                    return True
    return False


def _could_be_header(cells: list[str]) -> bool:
    """Return whether the cells name columns, unlike those of the sentence `Text, they say, is dead.`"""
    n_known = count_known_names(cells, _HEADER_NAMES)
    ends_like_sentence = cells[-1].strip().endswith(_CLOSING_MARKS)
    return len(cells) > 1 and (n_known > 1 or (n_known == 1 and not ends_like_sentence))


def _has_lone_header(lines: list[str]) -> bool:
    """Return whether the first line only says `sentence` or the like. In a list of single words, it is a word."""
    is_name = count_known_names(lines[:1], _SENTENCE_NAMES) > 0 and not lines[0].strip().endswith(_CLOSING_MARKS)
    return is_name and any(" " in line.strip() for line in lines[1:HEADER_SEARCH_ROWS])


def _warn_if_text_looks_like_table(lines: list[str], path: Path) -> None:
    if any("\t" in line.strip() for line in lines):
        log.warning(
            f"{path} has tabs, which were read as spaces. If it is a table, head its column of sentences 'sentence'."
        )
    # A spreadsheet puts quotes around exactly those cells that hold a comma or a quote mark.
    would_be_quoted = [line.strip() for line in lines if "," in line or '"' in line]
    if would_be_quoted and all(line.startswith('"') and line.endswith('"') for line in would_be_quoted):
        log.warning(
            f"{path} has lines in quotes, and the quote marks were scored as part of the sentences. If a spreadsheet "
            "added them, name the file .csv."
        )


def _read_lone_column(text: str) -> list[str]:
    """Return the cells of a CSV file with a single column, which needs no header. Any other file gives none."""
    if "\t" in text or ";" in text:
        return []
    try:
        rows = list(csv.reader(io.StringIO(text), strict=True))
    except csv.Error:
        return []
    cells = []
    for row in rows:
        filled = [cell for cell in row if cell.strip()]
        if len(filled) > 1:
            return []
        cells.append(filled[0] if filled else "")
    return cells


def _take_sentence_column(sheet: Sheet) -> list[str]:
    column = sheet.find(_SENTENCE_NAMES)
    if not column:
        raise sheet.explain_missing_column(
            "the sentences",
            "Head it 'sentence', name a column of words (word_column, --word-column), or give a .txt file with a "
            "sentence on each line.",
        )
    return list(sheet.cells[column])


def read_word_table(
    source: Path | pd.DataFrame, word_column: str, text_column: str | None, joiner: str, worksheet: str | None = None
) -> list[Sentence]:
    """Return the texts of a table with a word in each row.

    Rows with the same value in `text_column` are one text. Its words are put in the order of the table's word index,
    if it has one, and `joiner` stands between them.
    """
    if isinstance(source, Path):
        sheet = sheets.read_sheet(source, [word_column, text_column] if text_column else [word_column], worksheet)
        sheets.warn_if_sheet_is_idle(worksheet, sheet)
    else:
        sheet = sheets.convert_frame(source)
    texts = []
    for _, rows in _list_words(sheet, word_column, text_column).groupby("text", sort=False):
        text = Sentence.from_words(list(rows.sort_values("index")["word"]), joiner)
        check_length(text.text, str(sheet.path))
        texts.append(text)
    return texts


def _list_words(sheet: Sheet, word_column: str, text_column: str | None) -> pd.DataFrame:
    """Return each row's `word`, the label of its `text`, and an `index` that orders the words of that text."""
    column = sheet.require(word_column, "the words")
    sheet.refuse(sheet.cells[column] == "", column, "is empty. Give each row its word.")
    rows = pd.DataFrame({"word": sheet.cells[column]})
    rows["text"] = sheet.read_labels(sheet.require(text_column, "telling texts apart")) if text_column else ""
    index_column = sheet.find(USUAL_NAMES["word_index"])
    if index_column:
        rows["index"] = sheet.read_integers(index_column)
        problem = "stands twice in one text. Name the column that tells texts apart (--text-column)."
        sheet.refuse(rows.duplicated(["text", "index"]), index_column, problem)
    else:
        rows["index"] = range(len(rows))
        _check_one_reading(sheet, rows)
    return rows


def _check_one_reading(sheet: Sheet, rows: pd.DataFrame) -> None:
    """Check that each text stands in the table once. Without a word index, several readings would be joined."""
    remedy = "Keep the rows of one participant, or add a 'word_index' column if the words do form one text."
    participant_column = sheet.find(PARTICIPANT_NAMES)
    if participant_column:
        participants = sheet.read_labels(participant_column)
        is_another = participants != participants.groupby(rows["text"]).transform("first")
        sheet.refuse(is_another, participant_column, f"is a second participant in one text. {remedy}")
    # However repetitive a real text is, some word occurs in it only once.
    every_word_recurs = rows.duplicated(["text", "word"], keep=False).groupby(rows["text"], sort=False).all()
    if every_word_recurs.any():
        opening = " ".join(rows.loc[rows["text"] == every_word_recurs.idxmax(), "word"].head(8))
        log.warning(
            f"Every word of the text that starts {quote_excerpt(opening)} stands in it more than once, as if the "
            f"table held several readings of it. They were scored as one text. {remedy}"
        )
