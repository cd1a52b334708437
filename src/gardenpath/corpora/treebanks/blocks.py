"""Files with a line for each word, and an empty line after each sentence."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gardenpath.corpora.treebanks.sentences import MAX_SENTENCE_WORDS
from gardenpath.errors import GardenpathError


class Line(NamedTuple):
    number: int
    text: str


def split_into_blocks(text: str, file: Path) -> Iterator[list[Line]]:
    """Yield the lines of each sentence, with its comments."""
    block: list[Line] = []
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        if line.strip():
            block.append(Line(number, line))
        elif block:
            yield block
            block = []
        if len(block) > MAX_SENTENCE_WORDS:
            raise GardenpathError(
                f"{file}, line {block[0].number}: the sentence has more than the limit of {MAX_SENTENCE_WORDS:,} "
                "lines. Put an empty line after each sentence."
            )
