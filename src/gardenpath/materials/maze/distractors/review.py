"""The sheet in which the user looks through the distractors, and rejects or replaces some."""

import hashlib
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.io.sheets import read_sheet
from gardenpath.io.sheets.sheet import BLANKS, FALSE, TRUE
from gardenpath.materials.maze.distractors.choices import Choice, Choices
from gardenpath.materials.maze.distractors.lexicon import Lexicon
from gardenpath.materials.maze.distractors.positions import Position
from gardenpath.materials.maze.distractors.spelling import copy_form, get_core, has_only_letters
from gardenpath.materials.maze.items import MAX_WORD_CHARACTERS
from gardenpath.prose import count_things

BELOW_THRESHOLD, UNSCORED = "below the threshold", "unknown to the model"
_NEW = "new"
_MAX_PROBLEMS_SHOWN = 20
_READ_COLUMNS = ("id", "reject", "replacement", "distractor")
_FORMULA_STARTS = ("=", "+", "-", "@")
# Elsewhere `correct` means yes and `wrong` means no. About a distractor they would mean the opposite.
_REJECTING_MARKS = {"x", "reject", *TRUE} - {"correct"}
_KEEPING_MARKS = {"", "ok", "keep", *FALSE} - {"incorrect", "wrong"}


class _Row(NamedTuple):
    """A row of the sheet as the user left it."""

    name: str
    is_rejected: bool
    replacement: str
    distractor: str
    place: str


def _name_row(key: str, distractor: str | None) -> str:
    """The name changes with the distractor, so an old copy of the sheet cannot reject its successor.

    It starts with a letter, or a spreadsheet could take it for a number.
    """
    return "d" + hashlib.sha256(f"{key} {distractor}".encode()).hexdigest()[:12]


def tabulate_review(
    positions: Sequence[Position], choices: Choices, lexicon: Lexicon, new_keys: Collection[str]
) -> pd.DataFrame:
    """Return a row for each distractor. The doubtful words come first, and then the others by rising surprisal."""
    in_item = Counter(
        (position.item.suite, position.item.name, str(choices[position.key].distractor).casefold())
        for position in positions
    )
    rows = []
    for position in positions:
        choice, item = choices[position.key], position.item
        distractor, scores = str(choice.distractor), choice.scores
        doubts = [_NEW] if position.key in new_keys else []
        doubts += _list_doubts(position, choice, lexicon)
        if in_item[item.suite, item.name, distractor.casefold()] > 1:
            doubts.append("twice in the item")
        worst = position.prefixes.index(scores.prefix) if scores else 0
        word, place = position.words[worst], position.places[worst]
        rows.append(
            {
                "doubt": "; ".join(doubts),
                "reject": "",
                "replacement": "",
                "context": f"{position.prefixes[worst]} [{copy_form(distractor, word)}]",
                "distractor": distractor,
                "word": word,
                "surprisal_bits": scores.bits if scores else None,
                "threshold_bits": scores.threshold if scores else None,
                "kind": position.kind,
                "chosen_by": "user" if choice.by_user else "gardenpath",
                "suite": item.suite,
                "item": item.name,
                "condition": place.condition,
                "word_index": place.index + 1,
                "id": _name_row(position.key, distractor),
            }
        )
    table = pd.DataFrame(rows).astype({"surprisal_bits": float, "threshold_bits": float})
    order = table[["surprisal_bits"]].assign(
        is_old=~table["doubt"].str.startswith(_NEW), is_sound=table["doubt"] == "", is_nonword=table["kind"] != "word"
    )
    order = order.sort_values(
        ["is_old", "is_sound", "is_nonword", "surprisal_bits"], na_position="first", kind="stable"
    )
    return table.loc[order.index].reset_index(drop=True)


def _list_doubts(position: Position, choice: Choice, lexicon: Lexicon) -> list[str]:
    distractor, doubts = str(choice.distractor), []
    if choice.scores and choice.scores.bits is None:
        doubts.append(UNSCORED)
    elif choice.scores and choice.scores.bits is not None and choice.scores.bits < choice.scores.threshold:
        doubts.append(BELOW_THRESHOLD)
    if position.kind == "nonword" and lexicon.is_word(distractor):
        doubts.append("may be a word")
    if position.kind == "word" and choice.by_user and not lexicon.is_word(distractor):
        doubts.append("may be no word")
    allowed_gap = 1 if position.kind == "word" else 0
    if any(abs(len(get_core(word)) - len(distractor)) > allowed_gap for word in position.words):
        doubts.append("another length")
    if not all(any(character.isalpha() for character in word) for word in position.words):
        doubts.append("the word has no letters")
    return doubts


def keep_cells_as_text(table: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before the user's text where a spreadsheet program would run it as a formula."""
    texts = table[["context", "word", "suite", "item", "condition"]]
    return table.assign(
        **{name: cells.mask(cells.str.startswith(_FORMULA_STARTS), "'" + cells) for name, cells in texts.items()}
    )


def apply_review(path: Path, positions: Sequence[Position], choices: Choices, lexicon: Lexicon) -> None:
    """Change the choices as the user's marks in the sheet say. A rejected distractor leaves its position open.

    A mark that an earlier run has obeyed does nothing, so a sheet can be read any number of times.
    """
    position_of_key = {position.key: position for position in positions}
    shown_in_row = {
        _name_row(key, distractor): (key, distractor)
        for key in position_of_key.keys() & choices.keys()
        for distractor in filter(None, [*choices[key].rejected, choices[key].distractor])
    }
    n_rejected, n_replaced, outdated, problems = 0, 0, [], []
    for row in _read_rows(path):
        if row.name not in shown_in_row:
            if row.is_rejected or row.replacement:
                outdated.append(row)
            continue
        key, shown = shown_in_row[row.name]
        is_typed_over = row.distractor.casefold() != shown.casefold()
        if not (row.is_rejected or row.replacement or is_typed_over):
            continue
        replacement = row.replacement or (row.distractor if is_typed_over else None)
        if replacement:
            try:
                replacement = _check_replacement(replacement, position_of_key[key], lexicon, row.place)
            except GardenpathError as error:  # Each run loads the model, so one run should show all there is to mend.
                problems.append(str(error))
                continue
        choice = choices[key]
        if shown != choice.distractor:
            if replacement and replacement not in (choice.distractor, *choice.rejected):
                outdated.append(row)
        elif replacement:
            if replacement != shown:
                choices[key] = Choice(distractor=replacement, by_user=True, rejected=[*choice.rejected, shown])
                n_replaced += 1
        else:
            choices[key] = Choice(rejected=[*choice.rejected, shown])
            n_rejected += 1
    if problems:
        raise GardenpathError("\n".join(problems[:_MAX_PROBLEMS_SHOWN]))
    if n_rejected or n_replaced:
        log.info(f"{path} rejects {count_things(n_rejected, 'distractor')} and replaces {n_replaced:,}.")
    if outdated:
        log.warning(
            f"The marks in {count_things(len(outdated), 'row')} were passed over, since the distractor or the sentence "
            f"has changed (first at {outdated[0].place}). Mark them again in the new sheet if you need to."
        )


def _read_rows(path: Path) -> list[_Row]:
    sheet = read_sheet(path, _READ_COLUMNS)
    columns = [sheet.require(name, "the review") for name in _READ_COLUMNS]
    names, marks, replacements, distractors = (
        sheet.cells[column].mask(sheet.cells[column].isin(BLANKS), "") for column in columns
    )
    is_rejected = marks.str.lower().isin(_REJECTING_MARKS)
    is_unclear = ~is_rejected & ~marks.str.lower().isin(_KEEPING_MARKS)
    sheet.refuse(
        is_unclear, columns[1], "is not a clear mark. Write x to reject, and put notes in a column of your own."
    )
    places = map(sheet.describe_place, range(len(names)))
    return [
        _Row(*cells) for cells in zip(names.str.lower(), is_rejected, replacements, distractors, places, strict=True)
    ]


def _check_replacement(text: str, position: Position, lexicon: Lexicon, place: str) -> str:
    """Return the replacement without punctuation, and without a capital unless its spelling may need one."""
    core, words = get_core(text), [get_core(word) for word in position.words]
    if position.kind == "nonword" or core.lower() in lexicon.pool or any(word[:1].isupper() for word in words):
        core = core.lower()
    problem = None
    if not has_only_letters(core.replace("-", "").replace("'", "").replace("’", "")) or len(core) > MAX_WORD_CHARACTERS:
        problem = "is not a single word"
    elif core.casefold() in map(str.casefold, words):
        problem = "is the right word itself"
    elif position.kind == "nonword" and core.lower() in lexicon.pool:
        problem = "is a word, and this position needs a non-word"
    if problem:
        raise GardenpathError(f"{place}: the replacement {quote_excerpt(text)} {problem}. Write another.")
    return core
