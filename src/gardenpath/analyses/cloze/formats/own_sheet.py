"""A user's own table, with a row for each sentence that has a blank."""

import re
from collections.abc import Mapping

from gardenpath.analyses.cloze.items import MAX_CANDIDATES, FillInTest, Item, create_item, find_blank
from gardenpath.analyses.cloze.settings import Role
from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.io.sheets import Sheet
from gardenpath.io.sheets.sheet import BLANKS
from gardenpath.labels import find_variants, list_first_few, quote_labels
from gardenpath.stats.accuracy import ALL
from gardenpath.text import normalise_spaces

_USUAL_NAMES = {
    "sentence": ("sentence", "text", "context", "frame", "prompt", "stimulus"),
    "answer": ("answer", "answers", "correct_answer", "expected", "target", "target_word"),
    "candidates": ("candidates", "options", "choices"),
    "item": ("item", "item_id", "item_number", "id"),
    "group": ("group", "condition", "relation", "category", "phenomenon"),
}
COLUMNS = tuple(name for names in _USUAL_NAMES.values() for name in names)
_OTHER_SEPARATOR = re.compile(r"(?<!\d)[,;/]|[,;/](?!\d)")
_MARKED_WORD = re.compile(r"(?:^|\|)\s*[*∗＊?]{1,3}\s*[^\W\d]")
_NAME_OF_RIVALS = re.compile(r"candidate|option|choice|distract|foil|competitor|alternative", re.IGNORECASE)


def read_own_sheet(sheet: Sheet, name: str, chosen: Mapping[Role, str]) -> FillInTest:
    columns = sheet.assign_roles(_USUAL_NAMES, {str(role): column for role, column in chosen.items()})
    for role, what in (("sentence", "the sentences with a blank"), ("answer", "the right answers")):
        if role not in columns:
            raise sheet.explain_missing_column(what, f"Call it '{role}', or name it with 'columns: {{{role}: ...}}'.")
    _check_word_lists(sheet, columns)
    groups = _read_groups(sheet, columns.get("group"))
    names = _name_items(sheet, columns.get("item"), groups)
    items = [
        _read_item(row, columns, sheet.describe_place(position), names[position], groups[position])
        for position, (_, row) in enumerate(sheet.cells.to_dict("index").items())
    ]
    return FillInTest(name, "own", items)


def _check_word_lists(sheet: Sheet, columns: Mapping[str, str]) -> None:
    for role in ("answer", "candidates"):
        if column := columns.get(role):
            cells = sheet.cells[column]
            is_empty = (cells.str.strip("| ") == "") | cells.isin(BLANKS)
            sheet.refuse(is_empty, column, f"gives no {role}. Fill it in, or move the row to another file.")
            has_other_separator = cells.map(lambda cell: bool(_OTHER_SEPARATOR.search(cell)))
            sheet.refuse(has_other_separator, column, "seems to be a list. Separate its words with |, as in is|are.")
            is_marked = cells.map(lambda cell: bool(_MARKED_WORD.search(cell)))
            sheet.refuse(
                is_marked, column, "has a linguist's mark, which would be scored as part of the word. Remove it."
            )
            is_too_long = cells.str.count(r"\|") >= MAX_CANDIDATES
            sheet.refuse(is_too_long, column, f"has more than the limit of {MAX_CANDIDATES:,} words. Shorten it.")
    unused = [column for column in map(str, sheet.cells) if column not in columns.values()]
    if overlooked := [column for column in unused if _NAME_OF_RIVALS.search(column)]:
        log.warning(
            f"{sheet.path.name}: no candidates were taken from {list_first_few(map(repr, overlooked))}. To use them, "
            "put them with the answer into one column 'candidates', as in is|are."
        )


def _read_groups(sheet: Sheet, column: str | None) -> list[str]:
    if column is None:
        return [ALL] * len(sheet.cells)
    groups = sheet.read_labels(column)
    for variants in find_variants(groups):
        log.warning(f"{sheet.path.name}: {quote_labels(variants)} count as different groups. Check their spelling.")
    return [group or ALL for group in groups]


def _name_items(sheet: Sheet, column: str | None, groups: list[str]) -> list[str]:
    """An item is known by its row, by its own name, or if that returns in several groups, by both name and group."""
    if column is None:
        return [str(number) for number in sheet.cells.index]
    names = sheet.read_labels(column)
    sheet.refuse(names == "", column, "is empty. Give each row its item.")
    if names.duplicated().any():
        names = names + "-" + groups
    sheet.refuse(names.duplicated(), column, "is in an earlier row too. Give each row its own item or group.")
    return list(names)


def _read_item(row: Mapping[str, str], columns: Mapping[str, str], place: str, name: str, group: str) -> Item:
    blank, answers = find_blank(row[columns["sentence"]], place), _split_words(row[columns["answer"]])
    listed = _split_words(row[columns["candidates"]]) if "candidates" in columns else []
    if listed and (absent := [answer for answer in answers if answer not in listed]):
        raise GardenpathError(
            f"{place}: the answer {quote_excerpt(absent[0])} is not among the candidates. List it there too, spelled "
            "in the same way."
        )
    if listed and set(listed) == set(answers):
        raise GardenpathError(f"{place}: every candidate is an answer. Add a wrong one, as in is|are.")
    return create_item(name, blank, answers, listed, group)


def _split_words(cell: str) -> list[str]:
    return [normalise_spaces(word) for word in cell.split("|") if word.strip()]
