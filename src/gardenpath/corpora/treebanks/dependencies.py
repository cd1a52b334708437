"""Reading dependency trees in CoNLL-U, the format of Universal Dependencies, and in the older CoNLL-X.

The `conllu` package neither checks a sentence nor says on which line it failed, so the ten columns are read here.
The tests compare the two.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from gardenpath.corpora.treebanks.blocks import Line, split_into_blocks
from gardenpath.corpora.treebanks.sentences import DependencySentence, MultiwordToken
from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.text import Span

COLUMN_COUNT = 10
_RANGE = re.compile(r"([0-9]{1,6})-([0-9]{1,6})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")


class _Row(NamedTuple):
    line: int
    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    features: str
    head: str
    relation: str
    enhanced: str
    misc: str
    extra_columns: tuple[str, ...]


class _Token(NamedTuple):
    """What is written as one word. A multiword token, such as `didn't`, has several syntactic words."""

    row: _Row
    word_count: int


def parse_dependencies(text: str, file: Path) -> list[DependencySentence]:
    """Return the sentences of a file."""
    sentences = []
    for block in split_into_blocks(text, file):
        rows = [_split_row(line, file) for line in block if not line.text.startswith("#")]
        if not rows:
            continue
        words, tokens = _find_words_and_tokens(rows, file)
        written, spans = _write_out(words, tokens)
        sentence = DependencySentence(
            words=tuple(word.form for word in words),
            upos=tuple(word.upos for word in words),
            xpos=tuple(word.xpos for word in words),
            features=tuple(_parse_attributes(word.features) for word in words),
            heads=_read_heads(words, file),
            relations=tuple(word.relation for word in words),
            extra_columns=tuple(word.extra_columns for word in words),
            text=written,
            spans=spans,
            multiword_tokens=_list_multiword_tokens(tokens),
            file=file,
            line=block[0].number,
        )
        sentences.append(sentence)
    _refuse_withheld_words(sentences)
    return sentences


def _refuse_withheld_words(sentences: list[DependencySentence]) -> None:
    """Stop at a treebank that has `_` for its words, as those do whose text has a licence of its own."""
    withheld_count = sum(sentence.words.count("_") for sentence in sentences)
    if 2 * withheld_count > sum(len(sentence.words) for sentence in sentences):
        first = next(sentence for sentence in sentences if "_" in sentence.words)
        raise GardenpathError(
            f"{first.file}, line {first.line}: most words of this file are written as _. Put the words back, as the "
            "treebank's own instructions say, or leave the file out."
        )


def _split_row(line: Line, file: Path) -> _Row:
    cells = [cell.strip() for cell in line.text.rstrip().split("\t")]
    if len(cells) < COLUMN_COUNT or not cells[1]:
        raise GardenpathError(
            f"{file}, line {line.number}: {quote_excerpt(line.text)} is not a line of CoNLL-U. Give each word ten "
            "columns with tabs between them, and write _ in an empty one."
        )
    return _Row._make([line.number, *cells[:COLUMN_COUNT], tuple(cells[COLUMN_COUNT:])])


def _find_words_and_tokens(rows: list[_Row], file: Path) -> tuple[list[_Row], list[_Token]]:
    words: list[_Row] = []
    tokens: list[_Token] = []
    covered = 0  # the number of words that the tokens so far stand for
    for row in rows:
        expected = len(words) + 1
        if row.id == str(expected):
            words.append(row)
            if covered < expected:
                tokens.append(_Token(row, 1))
                covered = expected
        elif (match := _RANGE.fullmatch(row.id)) and covered < expected == int(match[1]) <= int(match[2]):
            covered = int(match[2])
            tokens.append(_Token(row, covered - expected + 1))
        elif not _EMPTY_NODE.fullmatch(row.id):
            raise GardenpathError(
                f"{file}, line {row.line}: word {expected} should come here, but the line starts with "
                f"{quote_excerpt(row.id)}. Number each sentence's words from 1, and put an empty line after it."
            )
    if covered > len(words) or not words:
        raise GardenpathError(f"{file}, line {rows[-1].line}: the sentence ends before word {len(words) + 1}. Add it.")
    return words, tokens


def _list_multiword_tokens(tokens: list[_Token]) -> tuple[MultiwordToken, ...]:
    stops = accumulate(token.word_count for token in tokens)
    return tuple(
        MultiwordToken(row.form, stop - word_count, stop)
        for (row, word_count), stop in zip(tokens, stops, strict=True)
        if word_count > 1
    )


def _write_out(words: list[_Row], tokens: list[_Token]) -> tuple[str, tuple[Span, ...]]:
    """Return the sentence's text, and each word's place in it."""
    text = ""
    spans: list[Span] = []
    for row, word_count in tokens:
        forms = [word.form for word in words[len(spans) : len(spans) + word_count]]
        start = len(text)
        if "".join(forms) == row.form:
            for form in forms:
                spans.append((start, start + len(form)))
                start += len(form)
        else:
            spans.extend([(start, start + len(row.form))] * word_count)
        text += row.form if _parse_attributes(row.misc).get("SpaceAfter") == "No" else f"{row.form} "
    return text.removesuffix(" "), tuple(spans)


def _read_heads(words: list[_Row], file: Path) -> tuple[int | None, ...]:
    """Return each word's head, after checking that all chains of heads lead to the root."""
    valid_heads: dict[str, int | None] = {str(number): number for number in range(len(words) + 1)}
    valid_heads["_"] = None
    for word in words:
        if word.head not in valid_heads:
            raise GardenpathError(
                f"{file}, line {word.line}: the head {quote_excerpt(word.head)} is no word of the sentence. "
                f"Write a number from 0 to {len(words)} in the seventh column."
            )
    heads = tuple(valid_heads[word.head] for word in words)
    rooted: set[int] = set()
    for number in range(1, len(words) + 1):
        chain: set[int] = set()
        current: int | None = number
        while current and current not in rooted:
            if current in chain:
                raise GardenpathError(
                    f"{file}, line {words[current - 1].line}: following the heads from this word leads back to it. "
                    "Correct the seventh column, so that they lead to 0."
                )
            chain.add(current)
            current = heads[current - 1]
        rooted |= chain
    return heads


@lru_cache(maxsize=2**14)
def _parse_attributes(cell: str) -> Mapping[str, str]:
    """Read `Number=Sing|Person=3`. Words with the same cell share the result, so it must not be changed."""
    if cell in ("_", ""):
        return {}
    return {key: value for key, _, value in (attribute.partition("=") for attribute in cell.split("|"))}
