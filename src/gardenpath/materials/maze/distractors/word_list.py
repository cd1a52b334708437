"""Reading the user's own list of the words that may serve as distractors."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.io import sheets
from gardenpath.materials.maze.distractors.spelling import has_only_letters

LOWEST_ZIPF = 3.0  # That is once in a million words. Participants may not know rarer ones.
MAX_LISTED_WORDS = 500_000
MIN_LISTED_WORDS = 20
_COUNT_NAMES = ("count", "frequency", "freq")
_NUMBER = re.compile(r"[\d.]+")
_TOTAL = re.compile(r"\b(tota+l[es]?|sum|summe|somme|suma|gesamt\w*)\b", re.IGNORECASE)


def convert_to_zipf(share: float) -> float:
    return round(math.log10(share) + 9, 2) if share > 0 else 0.0


def read_word_list(path: Path, shares: Mapping[str, float]) -> dict[str, float]:
    """Read a word on each line, or a table with the column `word` and perhaps `zipf` or `count`."""
    names = ("word", "zipf", *_COUNT_NAMES)
    content = sheets.read_content(path, names)
    if isinstance(content, str) and not re.search(r"[,;\t]", content[:10_000]):
        words, zipfs = [word.strip('"') for word in content.split()], None
        if words and words[0].lower() in ("word", "words"):
            del words[0]
        numbers = [word for word in words if _NUMBER.fullmatch(word)]
        if len(numbers) > len(words) / 4:
            raise GardenpathError(
                f"{path} has numbers, like {quote_excerpt(numbers[0])}, and no header that says what they are. Save it "
                "as a CSV table with the column 'word', and 'count' or 'zipf'."
            )
    else:
        sheet = sheets.parse_table(content, path, names) if isinstance(content, str) else content
        sheet = _drop_total(sheet)
        words, zipfs = sheet.cells[sheet.require("word", "the words")].tolist(), _read_frequencies(sheet)
        if zipfs is None and shares:
            log.warning(f"{path} has no column 'count' or 'zipf', so its words get the frequencies of wordfreq.")
    if len(words) > MAX_LISTED_WORDS:
        raise GardenpathError(f"{path} has more than the limit of {MAX_LISTED_WORDS:,} words. Leave out the rarest.")
    if zipfs is None:
        if not shares:
            log.warning(f"{path} gives no frequencies, so distractors match only in length. Add a column 'count'.")
        zipfs = [max(convert_to_zipf(shares.get(word.casefold(), 0)), LOWEST_ZIPF - 1) for word in words]
    unusable = [word for word in words if not has_only_letters(word)]
    if unusable:
        log.warning(
            f"{path}: {len(unusable):,} entries were left out, since they are not made of letters alone, like "
            f"{quote_excerpt(unusable[0])}."
        )
    return keep_highest_zipfs((word, zipf) for word, zipf in zip(words, zipfs, strict=True) if has_only_letters(word))


def keep_highest_zipfs(entries: Iterable[tuple[str, float]]) -> dict[str, float]:
    """A list may have a word several times, as for each part of speech. Its commonest use counts."""
    zipfs: dict[str, float] = {}
    for word, zipf in entries:
        zipfs[word] = max(zipf, zipfs.get(word, zipf))
    return zipfs


def _drop_total(sheet: sheets.Sheet) -> sheets.Sheet:
    """Leave out a row that sums the counts. It would be the commonest word, and would halve all other shares."""
    words, column = sheet.cells[sheet.require("word", "the words")], sheet.find(_COUNT_NAMES)
    if column is None or len(words) <= MIN_LISTED_WORDS:
        return sheet
    counts = sheet.read_numbers(column).fillna(0).to_numpy()
    top = int(counts.argmax())
    others = counts.sum() - counts[top]
    # The total of a corpus is larger than the sum if the rarest words were cut off.
    is_named_so = _TOTAL.search(words.iloc[top]) and counts[top] > others
    if not (is_named_so or math.isclose(counts[top], others, rel_tol=1e-3)):
        return sheet
    log.warning(f"{sheet.describe_place(top)}: {quote_excerpt(words.iloc[top])} is a total, and was left out.")
    return replace(sheet, cells=sheet.cells.drop(index=sheet.cells.index[top]))


def _read_frequencies(sheet: sheets.Sheet) -> list[float] | None:
    zipf_column, count_column = sheet.find(["zipf"]), sheet.find(_COUNT_NAMES)
    column = zipf_column or count_column
    if column is None:
        return None
    numbers = sheet.read_numbers(column)
    sheet.refuse(~(numbers > 0), column, "is not a frequency. Give each word a number above 0.")
    if zipf_column:
        sheet.refuse(
            numbers > 9, column, "is too high for a Zipf frequency. If it is a count, name the column 'count'."
        )
        return list(numbers)
    if sheets.fold_name(column) != "count" and numbers.max() <= 9 and (numbers % 1 != 0).any():
        raise GardenpathError(f"{sheet.path}: '{column}' could hold logarithms. Rename it 'zipf' or 'count'.")
    return list(np.log10(numbers / numbers.sum()) + 9)
