"""How a sheet holds its regions: in rows, in columns, or within a column of whole sentences."""

from enum import Enum, auto

import pandas as pd

from gardenpath.errors import GardenpathError, log
from gardenpath.io.sheets import Sheet, fold_name
from gardenpath.stimuli.spelling import keep_letters
from gardenpath.stimuli.suites.settings import SuiteSource
from gardenpath.stimuli.suites.spreadsheet import critical_columns, region_columns
from gardenpath.stimuli.suites.spreadsheet.regions import clear_blanks
from gardenpath.stimuli.suites.spreadsheet.roles import list_unlabelled_columns
from gardenpath.stimuli.suites.spreadsheet.sentences import find_sentence_column


class Layout(Enum):
    REGION_ROWS = auto()
    REGION_COLUMNS = auto()
    SENTENCES = auto()


_LAYOUT_OF_ROLE = {
    "region_number": Layout.REGION_ROWS,
    "region_name": Layout.REGION_ROWS,
    "content": Layout.REGION_ROWS,
    "sentence": Layout.SENTENCES,
    "critical_word": Layout.SENTENCES,
    "critical_position": Layout.SENTENCES,
}
_DESCRIPTIONS = {
    Layout.REGION_ROWS: "a row for each region",
    Layout.REGION_COLUMNS: "a column for each region",
    Layout.SENTENCES: "a column of whole sentences",
}
_ROWS_COMPARED = 200  # This many rows are enough to show a layout.
_MIN_SHARE_OF_ROWS = 0.5


def choose_layout(sheet: Sheet, roles: dict[str, str], settings: SuiteSource) -> Layout:
    """Return the sheet's layout. The study's settings decide, and failing those the sheet's header and cells."""
    layout = _find_layout_of_settings(sheet, settings) or _recognise_layout(sheet, roles, settings)
    if layout is not Layout.SENTENCES and settings.index_from is not None:
        log.warning(f"'index_from' has no effect, since {sheet.path.name} has {_DESCRIPTIONS[layout]}. Leave it out.")
    return layout


def _find_layout_of_settings(sheet: Sheet, settings: SuiteSource) -> Layout | None:
    """Return the layout that the settings are meant for. Stop if they are meant for different ones."""
    reasons = {
        layout: f"'columns' names the {role}" for role, layout in _LAYOUT_OF_ROLE.items() if role in settings.columns
    }
    if settings.region_marker is not None:
        reasons[Layout.SENTENCES] = "'region_marker' is set"
    if settings.regions is not None:
        reasons[Layout.REGION_COLUMNS] = "'regions' is set"
    if len(reasons) > 1:
        first, second, *_ = (f"{reason}, as for {_DESCRIPTIONS[layout]}" for layout, reason in reasons.items())
        raise GardenpathError(f"{sheet.path}: {first}, but {second}. Remove one of the two.")
    return next(iter(reasons), None)


def _recognise_layout(sheet: Sheet, roles: dict[str, str], settings: SuiteSource) -> Layout:
    if "region_number" in roles or ("region_name" in roles and "content" in roles):
        return Layout.REGION_ROWS
    candidates = list_unlabelled_columns(sheet, roles, settings)
    column = find_sentence_column(sheet, candidates)
    if column is None:
        return Layout.SENTENCES if _lacks_only_sentence_column(sheet, candidates) else Layout.REGION_COLUMNS

    sentences = sheet.cells[column]
    others = region_columns.list_possible_regions(sheet, [other for other in candidates if other != column])
    joined, whole = _join_parts_of_sentences(sheet.cells[others], sentences)
    if _holds_in_most_rows([text.startswith(sentence) for text, sentence in zip(joined, whole, strict=True)]):
        return Layout.REGION_COLUMNS
    is_marked = _holds_in_most_rows(list(sentences.str.contains(r"\||\s/\s|/.*\s.*/")))
    if is_marked or critical_columns.list_position_columns(sheet, candidates, sentences):
        return Layout.SENTENCES
    starts = [bool(text) and sentence.startswith(text) for text, sentence in zip(joined, whole, strict=True)]
    if _holds_in_most_rows(starts):  # The regions leave out the end of the sentence.
        return Layout.REGION_COLUMNS
    # A column with a name such as `text` or `stimulus` may itself be one of the regions.
    if fold_name(column) == "sentence" or critical_columns.list_word_columns(sheet, candidates, sentences):
        return Layout.SENTENCES
    return Layout.REGION_COLUMNS


def _lacks_only_sentence_column(sheet: Sheet, candidates: list[str]) -> bool:
    """Return whether the sheet gives critical words, for sentences that are missing or have an unusual header.

    Taken for regions, those words would be scored alone, or after the end of their sentence.
    """
    no_sentences = pd.Series("", index=sheet.cells.index)
    critical = critical_columns.list_word_columns(sheet, candidates, no_sentences)
    critical += critical_columns.list_position_columns(sheet, candidates, no_sentences)
    others = region_columns.list_possible_regions(sheet, [column for column in candidates if column not in critical])
    return bool(critical) and (not others or (len(others) == 1 and region_columns.ends_sentences(sheet, others)))


def _join_parts_of_sentences(columns: pd.DataFrame, sentences: pd.Series) -> tuple[list[str], list[str]]:
    """Return the letters that the columns with parts of the sentences make up, and the letters of the sentences.

    The first are empty unless there are several such columns.
    """
    whole = _extract_letters(sentences)
    parts = []
    for column in columns:
        letters = _extract_letters(columns[column])
        if _holds_in_most_rows([part in sentence for part, sentence in zip(letters, whole, strict=True) if part]):
            parts.append(letters)
    if len(parts) < 2:
        return [""] * len(whole), whole
    return ["".join(row) for row in zip(*parts, strict=True)], whole


def _extract_letters(cells: pd.Series) -> list[str]:
    return [keep_letters(cell) for cell in clear_blanks(cells.head(_ROWS_COMPARED))]


def _holds_in_most_rows(holds: list[bool]) -> bool:
    return any(holds) and sum(holds) >= _MIN_SHARE_OF_ROWS * len(holds)
