"""Reading text that has a supertag on each word."""

import re
from collections.abc import Iterable
from pathlib import Path

from gardenpath.corpora.treebanks.blocks import Line, split_into_blocks
from gardenpath.corpora.treebanks.sentences import MAX_SENTENCE_WORDS, TaggedSentence
from gardenpath.errors import GardenpathError, quote_excerpt

MEANING_BANK_COLUMNS = 7
_MEANING_BANK_TAG_COLUMN = 4
_CCGBANK_LEAF = re.compile(r"\(<L (\S+) \S+ \S+ (\S+) \S+>\)")  # category, two parts of speech, word, category
_QUOTED_CELL = re.compile(r'"(.+)"')
_ESCAPED_QUOTE = re.compile(r'["\\]"')  # A spreadsheet doubles a quote, and R puts a backslash before it.
_EMPTY_ROW = re.compile(r'^""\t""$', re.MULTILINE)


def parse_tag_columns(text: str, file: Path) -> list[TaggedSentence]:
    """Read a line for each word: the word and its tag, or the seven columns of the Parallel Meaning Bank."""
    sentences = []
    column_count = 0
    for block in split_into_blocks(clear_empty_rows(text), file):
        lines = [line for line in block if not is_comment(line.text)]
        pairs: list[tuple[str, str | None]] = []
        for line in lines:
            cells = [_unquote_cell(cell.strip()) for cell in line.text.rstrip().split("\t")]
            column_count = column_count or len(cells)
            if len(cells) != column_count or column_count not in (2, MEANING_BANK_COLUMNS) or not all(cells[:5]):
                raise _explain_bad_line(line, file, "Write each word, a tab and its tag on a line of their own.")
            if column_count == MEANING_BANK_COLUMNS:
                pairs.extend(_read_meaning_bank_row(cells))
            else:
                pairs.append((cells[0], None if cells[1] == "_" else cells[1]))
        if pairs:
            sentences.append(_make_sentence(pairs, file, block[0].number))
    return sentences


def clear_empty_rows(text: str) -> str:
    """Return the text with an empty line in the place of each row of empty cells in quotes."""
    return _EMPTY_ROW.sub("", text)


def _unquote_cell(cell: str) -> str:
    quoted = _QUOTED_CELL.fullmatch(cell)
    return _ESCAPED_QUOTE.sub('"', quoted[1]) if quoted else cell


def is_comment(line: str) -> bool:
    """Return whether a line is a comment. The word `#` has a tab after it, and so has a word such as `#1`."""
    return line.startswith("# ") or (line.startswith("#") and "\t" not in line)


def _read_meaning_bank_row(cells: list[str]) -> list[tuple[str, str | None]]:
    """Split a name such as `New~York`. Its tag goes to its last word, where a reader has seen all of it."""
    *first_words, last_word = [word for word in cells[0].split("~") if word] or [cells[0]]
    return [*((word, None) for word in first_words), (last_word, cells[_MEANING_BANK_TAG_COLUMN])]


def parse_piped_tags(text: str, file: Path) -> list[TaggedSentence]:
    """Read a line for each sentence, whose words are written `owls|NNS|NP` or `owls|NP`."""
    sentences = []
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip() or is_comment(line):
            continue
        fields = [token.split("|") for token in line.split()]
        if any(len(each) != len(fields[0]) or len(each) not in (2, 3) or not all(each) for each in fields):
            raise _explain_bad_line(Line(number, line), file, "Write every word as word|tag, or as word|POS|tag.")
        sentences.append(_make_sentence([(each[0], each[-1]) for each in fields], file, number))
    return sentences


def parse_ccgbank(text: str, file: Path) -> list[TaggedSentence]:
    """Read the words and categories of CCGbank's AUTO files, which have a derivation on each line."""
    sentences = []
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip() or line.startswith(("ID=", "#")):
            continue
        leaves = _CCGBANK_LEAF.findall(line)
        is_whole = len(leaves) == line.count("(<L ") and line.count("(<T ") == line.split().count(")")
        if not leaves or not is_whole:
            raise _explain_bad_line(Line(number, line), file, "Put a whole CCG derivation on each line.")
        sentences.append(_make_sentence([(word, category) for category, word in leaves], file, number))
    return sentences


def _make_sentence(pairs: Iterable[tuple[str, str | None]], file: Path, line: int) -> TaggedSentence:
    words, tags = zip(*pairs, strict=True)
    if len(words) > MAX_SENTENCE_WORDS:
        raise GardenpathError(
            f"{file}, line {line}: the sentence has more than the limit of {MAX_SENTENCE_WORDS:,} words. Split it."
        )
    return TaggedSentence(words, tags, file, line)


def _explain_bad_line(line: Line, file: Path, remedy: str) -> GardenpathError:
    return GardenpathError(f"{file}, line {line.number}: {quote_excerpt(line.text)} is not tagged text. {remedy}")
