"""The formats of treebanks. A file's first lines show which it has, whatever the file is called."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from gardenpath.corpora.treebanks import brackets, dependencies, tagged
from gardenpath.corpora.treebanks.sentences import TreebankSentence
from gardenpath.errors import GardenpathError
from gardenpath.io.files import read_text

MAX_TREEBANK_FILE_BYTES = 2**28


class Format(NamedTuple):
    name: str
    first_line: re.Pattern[str]
    parse: Callable[[str, Path], Sequence[TreebankSentence]]


FORMATS = (
    Format("CoNLL-U", re.compile(r"[0-9.-]+(\t[^\t]*){7}.*"), dependencies.parse_dependencies),
    Format("CCGbank", re.compile(r"ID=\S+ PARSER=.*|\(<[TL] .*"), tagged.parse_ccgbank),
    Format("tag columns", re.compile(r"([^\t(][^\t]*|\()\t[^\t]+((\t[^\t]+){5})?"), tagged.parse_tag_columns),
    Format("piped tags", re.compile(r"[^\s|]++\|\S++(?: ++[^\s|]++\|\S++)*+"), tagged.parse_piped_tags),
    Format("brackets", re.compile(r"\(.*"), brackets.parse_brackets),
)


def read_treebank_file(file: Path) -> Sequence[TreebankSentence]:
    """Return the sentences of one file."""
    text = read_text(file, MAX_TREEBANK_FILE_BYTES)
    number, line = find_first_line(text)
    if not line:
        return []
    for candidate in FORMATS:
        if candidate.first_line.fullmatch(line):
            return candidate.parse(text, file)
    raise GardenpathError(
        f"{file}, line {number}: this is not the start of a treebank. Give trees in Penn-style brackets, CoNLL-U with "
        "tabs between its columns, or a word, a tab and a supertag on each line."
    )


def find_first_line(text: str) -> tuple[int, str]:
    """Return the number and the text of the first line that is not a comment or a header."""
    for number, match in enumerate(re.finditer(r"^.*", text, re.MULTILINE), start=1):
        line = match.group().strip()
        is_header = line.startswith(brackets.HEADER_STARTS) and "\t" not in line
        if line and not is_header and not tagged.is_comment(line):
            return number, line
    return 0, ""
