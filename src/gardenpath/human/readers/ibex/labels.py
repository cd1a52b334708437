"""The label by which an Ibex or PCIbex item from `gardenpath maze` carries its design into the results.

Ibex logs only an item's type, without escaping it. So the type holds everything, in characters that are safe there:

    gardenpath1|m|npz|12|ambiguous|xnwwNw|start*4:verb*1:end*1

These are the format's version, some flags, the suite, the item, the condition, a letter for each word's kind of
distractor (a capital for a critical word), and the regions with their numbers of words.
"""

import html
import re
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from urllib.parse import quote, unquote

import pandas as pd

from gardenpath.errors import GardenpathError, quote_excerpt

PREFIX = "gardenpath1|"
_LETTER_OF_KIND = {"none": "x", "word": "w", "nonword": "n"}
_KIND_OF_LETTER = {letter: kind for kind, letter in _LETTER_OF_KIND.items()}
_REGION = r"[^|:*]*\*\d{1,3}"
_LABEL = re.compile(rf"{re.escape(PREFIX)}[msup]+(\|[^|]*){{3}}\|[xwnXWN]+\|{_REGION}(:{_REGION})*")


@dataclass(frozen=True)
class Label:
    suite: str
    item: str
    condition: str
    regions: list[str]  # This and the next two have an element for each word.
    kinds: list[str]
    critical: list[bool]
    is_maze: bool  # A maze shows its words as HTML, and logs them in that form.
    is_unspaced: bool
    is_practice: bool


def format_label(label: Label) -> str:
    flags = "m" if label.is_maze else "s"
    if label.is_unspaced:
        flags += "u"
    if label.is_practice:
        flags += "p"
    letters = "".join(
        _LETTER_OF_KIND[kind].upper() if is_critical else _LETTER_OF_KIND[kind]
        for kind, is_critical in zip(label.kinds, label.critical, strict=True)
    )
    regions = ":".join(f"{_escape(region)}*{len(list(run))}" for region, run in groupby(label.regions))
    return PREFIX + "|".join([flags, *map(_escape, (label.suite, label.item, label.condition)), letters, regions])


def _escape(text: str) -> str:
    """Escape as in a web address, but with ~, since the % of such escapes is Ibex's own."""
    return quote(text, safe="").replace("~", "%7E").replace("%", "~")


def _unescape(text: str) -> str:
    return unquote(text.replace("~", "%"))


def _parse_label(text: str) -> Label | None:
    if not _LABEL.fullmatch(text):
        return None
    _, flags, suite, item, condition, letters, runs = text.split("|")
    regions = []
    for run in runs.split(":"):
        name, count = run.split("*")
        regions += [_unescape(name)] * int(count)
    if len(regions) != len(letters):
        return None
    return Label(
        suite=_unescape(suite),
        item=_unescape(item),
        condition=_unescape(condition),
        regions=regions,
        kinds=[_KIND_OF_LETTER[letter] for letter in letters.lower()],
        critical=[letter.isupper() for letter in letters],
        is_maze="m" in flags,
        is_unspaced="u" in flags,
        is_practice="p" in flags,
    )


def expand_labels(cells: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Return the table of words with the columns that its labels hold. Rows without such a label stay as they are."""
    is_labelled = cells["Type"].str.match(r"gardenpath\d+\|").to_numpy()
    if not is_labelled.any():
        return cells
    keys = ["Type", "word_index", "word", "sentence"]
    distinct = cells.loc[is_labelled, keys].drop_duplicates()
    described = [_describe_word(*row, place=f"{path}, line {line}") for line, *row in distinct.itertuples()]
    found = pd.DataFrame(described, index=pd.MultiIndex.from_frame(distinct), dtype="str")
    found = found.reindex(pd.MultiIndex.from_frame(cells.loc[is_labelled, keys]))
    cells = cells.assign(**{name: "" for name in found if name not in cells})
    for name in found:
        cells.loc[is_labelled, name] = found[name].to_numpy()
    return cells


def _describe_word(text: str, number: str, word: str, sentence: str, *, place: str) -> dict[str, str]:
    label, words = _parse_label(text), sentence.split()
    if label is None:
        raise GardenpathError(
            f"{place}: the label {quote_excerpt(text)} is damaged, or comes from a newer gardenpath. Use the file as "
            "the server wrote it, or upgrade."
        )
    # The Maze controller counts words from 0, and DashedSentence from 1.
    index = int(number) - (0 if label.is_maze else 1) if re.fullmatch("[0-9]{1,4}", number) else -1
    if len(words) != len(label.regions) or not 0 <= index < len(words) or words[index] != word:
        raise GardenpathError(
            f"{place}: {quote_excerpt(word)} is not at the place in its sentence that the item's label expects. If the "
            "items were edited by hand, remove 'gardenpath1|' from the labels, so that the sentences alone are used."
        )
    if label.is_maze:
        words = [html.unescape(each) for each in words]
    return {
        "word": words[index],
        "sentence": ("" if label.is_unspaced else " ").join(words),
        "suite": label.suite,
        "item": label.item,
        "condition": label.condition,
        "region": label.regions[index],
        "critical": str(label.critical[index]).lower(),
        "distractor_kind": label.kinds[index],
        "practice": str(label.is_practice).lower(),
    }
