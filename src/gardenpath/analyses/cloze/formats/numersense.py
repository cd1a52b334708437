"""NumerSense (Lin et al. 2020): a sentence with <mask>, a tab and a number word, without a header."""

import re
from pathlib import Path

from gardenpath.analyses.cloze.items import FillInTest, create_item, find_blank
from gardenpath.errors import GardenpathError

NUMBER_WORDS = ("no", "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WORDS_FOR_ZERO = ("no", "zero")  # The authors accept either.
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')  # as a spreadsheet saves a sentence with a comma or a quote


def is_numersense(text: str) -> bool:
    sentence, _, answer = text.lstrip().partition("\n")[0].partition("\t")
    return "<mask>" in sentence and answer.strip() in NUMBER_WORDS


def read_numersense(text: str, path: Path, name: str) -> FillInTest:
    items = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        sentence, _, answer = line.rstrip().rpartition("\t")
        if answer not in NUMBER_WORDS:
            raise GardenpathError(
                f"{place} does not end with a tab and a number word up to ten, as in NumerSense. Correct it, or give "
                "the file a header with the columns sentence and answer."
            )
        if _QUOTED_CELL.fullmatch(sentence):
            sentence = sentence[1:-1].replace('""', '"')
        answers = _WORDS_FOR_ZERO if answer in _WORDS_FOR_ZERO else [answer]
        items.append(create_item(str(number), find_blank(sentence, place), answers, NUMBER_WORDS))
    return FillInTest(name, "numersense", items)
