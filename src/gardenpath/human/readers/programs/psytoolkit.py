"""The output of the self-paced reading tasks in PsyToolkit's library, which has no header.

A line has the number of words, the sentence, the total time and the time of each word. It may be filled up with -1.
"""

import csv
import re

from gardenpath.errors import GardenpathError
from gardenpath.human.readers.columns import get_chosen_columns
from gardenpath.human.readers.reader import Content, Reader, Source
from gardenpath.human.settings import Human
from gardenpath.io.sheets import Sheet

_NUMBER = re.compile(r"[0-9]{1,9}(\.[0-9]+)?")
_ROLES = {role: f"({role})" for role in ("trial", "sentence", "word", "rt_ms")}


def _starts_with_a_sentence(content: Content) -> bool:
    return _split_line(content.log_start.lstrip().partition("\n")[0]) is not None


def _restore_spaces(line: str) -> str:
    """Return the line as PsyToolkit wrote it, if a spreadsheet has put its own delimiter between the cells."""
    if start := re.match(r"[0-9]+([,;\t])", line):
        return " ".join(next(csv.reader([line], delimiter=start[1])))
    return line


def _split_line(line: str) -> tuple[list[str], list[str]] | None:
    """Return the words and their times, or None if the line's numbers of words and of times do not agree."""
    cells = _restore_spaces(line).split()
    while cells and cells[-1] == "-1":
        cells.pop()
    count = len(cells) // 2 - 1
    if count < 1 or len(cells) % 2 or cells[0] != str(count):
        return None
    sentence, numbers = " ".join(cells[1 : count + 1]), cells[count + 1 :]
    if not all(map(_NUMBER.fullmatch, numbers)) or not any(map(str.isalpha, sentence)):
        return None
    total, *times = numbers
    if float(total) < max(map(float, times)):
        return None
    if sentence.startswith('"') and sentence.endswith('"'):
        sentence = sentence[1:-1]
    return (sentence.split(), times) if len(sentence.split()) == count else None


def _read_words(content: Content, human: Human) -> Source:
    if get_chosen_columns(human):
        raise GardenpathError(f"{content.path} is from PsyToolkit, and has no columns to name. Remove 'columns'.")
    rows, other_rows = [], 0
    for number, line in enumerate(content.log_text.split("\n"), 1):
        if trial := _split_line(line):
            sentence = " ".join(trial[0])
            rows += [(number, [str(number), sentence, word, time]) for word, time in zip(*trial, strict=True)]
        elif re.match(r'\s*[0-9]+\s+"?[^\W\d]\S*\s+[^\W\d]', _restore_spaces(line)):
            raise GardenpathError(
                f"{content.path}, line {number} does not have a total time and then one time for each of its words. "
                "Correct the line, or delete it."
            )
        elif line.strip():
            other_rows += 1
    sheet = Sheet.from_rows(content.path, list(_ROLES.values()), rows, "line").with_decimal(".")
    return Source(sheet, dict(_ROLES), other_rows=other_rows, task="self_paced")


PSYTOOLKIT = Reader(name="PsyToolkit", recognises=_starts_with_a_sentence, read=_read_words)
