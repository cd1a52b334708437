"""The sheet in which the user looks through the distractors, and rejects or replaces some."""

import hashlib
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.io.sheets import read_sheet
from gardenpath.io.sheets.sheet import FALSE
from gardenpath.materials.maze.distractors.choices import Choice, Choices
from gardenpath.materials.maze.distractors.lexicon import Lexicon
from gardenpath.materials.maze.distractors.positions import Position
from gardenpath.materials.maze.distractors.spelling import copy_form, get_core, has_only_letters
from gardenpath.materials.maze.items import MAX_WORD_CHARACTERS

BELOW_THRESHOLD, UNSCORED = "below the threshold", "unknown to the model"
_NEW = "new"
_READ_COLUMNS = ("id", "reject", "replacement", "distractor")
_FORMULA_STARTS = ("=", "+", "-", "@")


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
    """Change the choices as the user's marks in the sheet say. A rejected distractor leaves its position open."""
    sheet = read_sheet(path, _READ_COLUMNS)
    columns = [sheet.require(name, "the review") for name in _READ_COLUMNS]
    key_of_row = {_name_row(key, choice.distractor): key for key, choice in choices.items() if choice.distractor}
    position_of_key = {position.key: position for position in positions}
    outdated = 0
    for number, (name, mark, replacement, shown) in enumerate(sheet.cells[columns].to_numpy().tolist()):
        is_rejected = mark.lower() not in ("", *FALSE)
        key = key_of_row.get(name)
        # Typing over the distractor is another way to replace it. Spreadsheets turn `true` into `TRUE`.
        if key and shown.casefold() != str(choices[key].distractor).casefold():
            replacement, is_rejected = replacement or shown, True
        if not (is_rejected or replacement):
            continue
        if key is None or key not in position_of_key:
            outdated += 1
            continue
        rejected = [*choices[key].rejected, str(choices[key].distractor)]
        distractor = None
        if replacement:
            distractor = _check_replacement(replacement, position_of_key[key], lexicon, sheet.describe_place(number))
        choices[key] = Choice(distractor=distractor, by_user=bool(replacement), rejected=rejected)
        del key_of_row[name]
    if outdated:
        log.warning(
            f"{path}: {outdated} marked rows were passed over, since their distractor or their sentence has changed "
            "already. Mark them again in the new sheet if you need to."
        )


def _check_replacement(text: str, position: Position, lexicon: Lexicon, place: str) -> str:
    """Return the replacement without punctuation, and without a capital that the word would give it anyway."""
    core, words = get_core(text), [get_core(word) for word in position.words]
    if any(word[:1].isupper() for word in words):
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
