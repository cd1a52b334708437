"""The formats of treebanks. A file's first lines show which it has, whatever the file is called."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from gardenpath.corpora.treebanks import brackets, dependencies, tagged
from gardenpath.corpora.treebanks.files import has_treebank_name
from gardenpath.corpora.treebanks.sentences import TreebankSentence
from gardenpath.errors import GardenpathError
from gardenpath.io.files import read_first_bytes, read_text

MAX_TREEBANK_FILE_BYTES = 2**28
_SAMPLE_BYTES = 2**16


class Format(NamedTuple):
    first_line: str
    """A pattern that tells this format from the others, in a file that is known to be a treebank."""
    clear_start: str
    """A pattern that tells the start of such a file from plain text."""
    parse: Callable[[str, Path], Sequence[TreebankSentence]]


FORMATS = (
    Format(r"[0-9.-]+(\t[^\t]*){7}.*", r"1(-[0-9]+)?(\t[^\t\n]+){9}", dependencies.parse_dependencies),
    Format(r"ID=\S+ PARSER=.*|\(<[TL] .*", r"ID=\S+ PARSER=|\(<[TL] ", tagged.parse_ccgbank),
    Format(
        r"(\((?!\t\()|[^\t(][^\t]*)\t[^\t]+((\t[^\t]+){5})?", r"(\S+\t\S+((\t\S+){5})?\n)+\n", tagged.parse_tag_columns
    ),
    Format(r"([^\s|]++\|\S++\s*+)++", r"([^\s|]++\|\S++ )++[^\s|]++\|\S++\n", tagged.parse_piped_tags),
    Format(
        r"\(.*",
        r"(\(\s*)?(\([A-Z][^\s()]*+\s*+)+\([^\s()]++\s++[^\s()]++\s*\)",
        brackets.parse_brackets,
    ),
)


def read_treebank_file(file: Path) -> Sequence[TreebankSentence]:
    """Return the sentences of one file."""
    text = read_text(file, MAX_TREEBANK_FILE_BYTES)
    number, line = _find_first_line(text)
    if not line:
        return []
    for candidate in FORMATS:
        if re.fullmatch(candidate.first_line, line):
            return candidate.parse(text, file)
    raise GardenpathError(
        f"{file}, line {number}: this is not the start of a treebank. Give trees in Penn-style brackets, CoNLL-U with "
        "tabs between its columns, or a word, a tab and a supertag on each line. Plain text can serve only as a "
        "'corpus', with the 'format' text, and not as a 'treebank' or as 'supertags'."
    )


def looks_like_treebank(file: Path) -> bool:
    """Return whether a file's name or its start clearly shows a treebank. A text may well begin with a bracket."""
    if has_treebank_name(file):
        return True
    # The patterns need only ASCII, which UTF-16 pads with zero bytes.
    sample = re.sub("[\0\ufeff]", "", read_first_bytes(file, _SAMPLE_BYTES).decode("utf-8", "ignore"))
    sample = re.sub("\r+\n|\r", "\n", sample)
    number, _ = _find_first_line(sample)
    lines = tagged.clear_empty_rows(sample).split("\n")[max(number - 1, 0) :]
    start = "\n".join("\t".join(" ".join(cell.split()) for cell in line.strip().split("\t")) for line in lines)
    return any(re.match(candidate.clear_start, start) for candidate in FORMATS)


def _find_first_line(text: str) -> tuple[int, str]:
    """Return the number and the text of the first line that is not a comment or a header."""
    for number, match in enumerate(re.finditer(r"^.*", text, re.MULTILINE), start=1):
        line = match.group().strip()
        is_header = brackets.HEADER.match(line) and "\t" not in line
        if line and not is_header and not tagged.is_comment(line):
            return number, line
    return 0, ""
