"""Ettinger's (2020) diagnostics, which are stimuli from N400 studies with their last word left blank.

A test of *prediction* asks for the word that people expect, out of the whole vocabulary. A test of *sensitivity* asks
only whether the fitting completion is more probable than the ones that do not fit.
"""

from collections.abc import Callable, Iterator

from gardenpath.analyses.cloze.items import Candidate, FillInTest, Item, create_item, find_blank
from gardenpath.errors import GardenpathError
from gardenpath.io.sheets import Sheet, fold_name
from gardenpath.models.filling.blanks import Blank

_Row = dict[str, str]
_Reader = Callable[[list[_Row], str], Iterator[tuple[str, Item]]]  # It yields each item after the name of its test.
_ARTICLE = "(a|an)"


def is_ettinger(sheet: Sheet) -> bool:
    return _find_layout(sheet) is not None


def read_ettinger(sheet: Sheet, name: str) -> list[FillInTest]:
    layout = _find_layout(sheet)
    assert layout is not None
    columns = {role: column for role in (*layout, "licensing") if (column := sheet.find([role]))}
    cells = sheet.cells[list(columns.values())].set_axis(list(columns), axis=1)
    for role in layout:
        sheet.refuse(cells[role].str.strip("| ") == "", columns[role], "is empty. Fill it in, or remove the row.")
    sheet.refuse(cells["item"].duplicated(), columns["item"], "is the name of an earlier item too. Rename it.")
    items_of_task: dict[str, list[Item]] = {}
    for task, item in _READERS[layout]([dict(row) for _, row in cells.iterrows()], str(sheet.path)):
        items_of_task.setdefault(task, []).append(item)
    return [FillInTest(f"{name}-{task}", "ettinger", items) for task, items in items_of_task.items()]


def _find_layout(sheet: Sheet) -> tuple[str, ...] | None:
    """Return the columns of the diagnostic that the sheet holds, as they were published."""
    names = {fold_name(column) for column in sheet.cells}
    return next((layout for layout in _READERS if names.issuperset(map(fold_name, layout))), None)


def _read_inference(rows: list[_Row], path: str) -> Iterator[tuple[str, Item]]:
    """CPRAG-102: the first sentence must be understood to complete the second (Federmeier & Kutas 1999)."""
    for row in rows:
        blank = _end_with_blank(f"{row['context_s1']} {row['context_s2']}", row, path)
        group = {"H": "high constraint", "L": "low constraint"}.get(row["constraint"], row["constraint"])
        others = [row["within_category"], row["between_category"]]
        yield "prediction", create_item(row["item"], blank, [row["expected"]], group=group)
        yield "sensitivity", create_item(row["item"], blank, [row["expected"]], others, group)


def _read_roles(rows: list[_Row], path: str) -> Iterator[tuple[str, Item]]:
    """ROLE-88: one verb fits context a, and not context b, in which the two nouns swap roles (Chow et al. 2016)."""
    pairs: dict[str, dict[str, Candidate]] = {}
    for row in rows:
        blank = _end_with_blank(row["context"], row, path)
        # Only the verb of a completion such as `worked for` can stand in one blank.
        verbs = [completion.split()[0] for completion in row["expected"].split("|") if completion.strip()]
        yield "prediction", create_item(row["item"], blank, verbs)
        pair, _, context = row["item"].rpartition("-")
        pairs.setdefault(pair, {})[context] = Candidate(blank, row["target"].split()[0], context == "a")
    for pair, contexts in pairs.items():
        if contexts.keys() != {"a", "b"}:
            raise GardenpathError(f"{path} needs exactly the two items '{pair}-a' and '{pair}-b'. Correct its items.")
        yield "sensitivity", Item(pair, [contexts["a"], contexts["b"]])


def _read_negation(rows: list[_Row], path: str) -> Iterator[tuple[str, Item]]:
    """NEG-136: negation makes the other completion true (Fischler et al. 1983; Nieuwland & Kuperberg 2008)."""
    for row in rows:
        naturalness = {"Y": ", natural", "N": ", less natural"}.get(row.get("licensing", ""), "")
        for polarity, own, other in (("affirmative", "aff", "neg"), ("negative", "neg", "aff")):
            true = _complete_context(row[f"context_{own}"], row[f"target_{own}"], True, row, path)
            false = _complete_context(row[f"context_{own}"], row[f"target_{other}"], False, row, path)
            if polarity == "affirmative" and "licensing" not in row:  # Only `A robin is a` has one expected word.
                yield "prediction", Item(row["item"], [true])
            yield "sensitivity", Item(f"{row['item']}-{own}", [true, false], polarity + naturalness)


def _complete_context(context: str, word: str, is_answer: bool, row: _Row, path: str) -> Candidate:
    article = "an" if word[0].lower() in "aeiou" else "a"
    return Candidate(_end_with_blank(context.replace(_ARTICLE, article), row, path), word, is_answer)


def _end_with_blank(context: str, row: _Row, path: str) -> Blank:
    """The full stop keeps a masked model from filling the blank with punctuation."""
    return find_blank(f"{context} ___.", f"{path}, item {row['item']}")


_READERS: dict[tuple[str, ...], _Reader] = {
    ("item", "context_s1", "context_s2", "expected", "within_category", "between_category", "constraint"): (
        _read_inference
    ),
    ("item", "context", "expected", "exp_cloze", "target"): _read_roles,
    ("item", "context_aff", "context_neg", "target_aff", "target_neg"): _read_negation,
}
COLUMNS = tuple(column for columns in _READERS for column in columns)
