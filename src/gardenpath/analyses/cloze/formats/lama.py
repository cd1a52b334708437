"""LAMA's facts (Petroni et al. 2019): JSON lines with `masked_sentences`, `obj_label` and perhaps a relation."""

from gardenpath.analyses.cloze.items import BLANK_MARK, FillInTest, create_item, find_blank
from gardenpath.errors import GardenpathError, log
from gardenpath.io.files import parse_json
from gardenpath.io.sheets import Sheet
from gardenpath.stats.accuracy import ALL
from gardenpath.text import normalise_spaces

COLUMNS = ("masked_sentences", "obj_label")
_RELATION_COLUMNS = ("pred", "predicate_id")


def is_lama(sheet: Sheet) -> bool:
    return all(sheet.find([name]) for name in COLUMNS)


def read_lama(sheet: Sheet, name: str) -> FillInTest:
    sentences, answer = (sheet.require(column, "LAMA's facts") for column in COLUMNS)
    sheet.refuse(sheet.cells[answer] == "", answer, "is empty. Give the answer, or remove the fact.")
    relation = sheet.find(_RELATION_COLUMNS)
    items = []
    for position, (number, row) in enumerate(sheet.cells.to_dict("index").items()):
        text = _join_sentences(row[sentences], sheet, position)
        if len(BLANK_MARK.findall(text)) == 1:
            blank, group = find_blank(text, sheet.describe_place(position)), row.get(relation) or ALL
            items.append(create_item(str(number), blank, [normalise_spaces(row[answer])], group=group))
    if not items:
        raise GardenpathError(f"{sheet.path} has no fact with a single [MASK]. Mark one blank in each fact.")
    if n_left_out := len(sheet.cells) - len(items):
        log.warning(
            f"{name}: {n_left_out:,} of {len(sheet.cells):,} facts are left out, since they lack a single [MASK]."
        )
    return FillInTest(name, "lama", items)


def _join_sentences(cell: str, sheet: Sheet, position: int) -> str:
    """The cell is a JSON list, unless another program has saved the facts as plain text."""
    if not cell.startswith('["'):
        return cell
    sentences = parse_json(cell, sheet.path, sheet.cells.index[position])
    if not all(isinstance(sentence, str) for sentence in sentences):
        raise GardenpathError(f"{sheet.describe_place(position)}: 'masked_sentences' must hold only text. Correct it.")
    return " ".join(sentences)
