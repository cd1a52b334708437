"""The three kinds of sentence that a treebank can hold. Each knows the file and the line at which it starts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gardenpath.text import Span

MAX_SENTENCE_WORDS = 2000


class Leaf(NamedTuple):
    """A word of a tree. Its part of speech is empty if the treebank gives none."""

    word: str
    part_of_speech: str


class Tree(NamedTuple):
    """A phrase, such as an NP. It has at least one child, and its label has no function tags or indexes."""

    label: str
    children: tuple["Tree | Leaf", ...]

    def list_leaves(self) -> list[Leaf]:
        return list(self._walk_leaves())

    def _walk_leaves(self) -> Iterator[Leaf]:
        waiting: list[Tree | Leaf] = [self]
        while waiting:
            node = waiting.pop()
            if isinstance(node, Leaf):
                yield node
            else:
                waiting.extend(reversed(node.children))


@dataclass(frozen=True, slots=True)
class BracketedSentence:
    """A sentence with its phrase structure. Its words are spelled as in ordinary text: `(` and not `-LRB-`."""

    words: tuple[str, ...]
    tree: Tree
    file: Path
    line: int


class MultiwordToken(NamedTuple):
    """One written word, such as `didn't` or `du`, that stands for the syntactic words `words[start:stop]`."""

    form: str
    start: int
    stop: int


@dataclass(frozen=True, slots=True)
class DependencySentence:
    """A sentence of a CoNLL-U file. Each tuple has an entry for each word, and `_` stands for a missing value.

    The words are the syntactic ones, so `didn't` is `did` and `n't`. Empty nodes are left out.
    """

    words: tuple[str, ...]
    upos: tuple[str, ...]
    xpos: tuple[str, ...]
    features: tuple[Mapping[str, str], ...]
    heads: tuple[int | None, ...]
    """The number of each word's head, counted from 1. The root has 0, and a word that was not parsed has None."""
    relations: tuple[str, ...]
    extra_columns: tuple[tuple[str, ...], ...]
    """The columns after the tenth, such as semantic roles."""
    text: str
    """The sentence as it was written, with one space wherever it had any."""
    spans: tuple[Span, ...]
    """Each word's place in `text`. Words that their written form does not spell out (`du` for `de le`) share it."""
    multiword_tokens: tuple[MultiwordToken, ...]
    file: Path
    line: int


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    """A sentence with a supertag for each word. A word that has none has None."""

    words: tuple[str, ...]
    tags: tuple[str | None, ...]
    file: Path
    line: int


TreebankSentence = BracketedSentence | DependencySentence | TaggedSentence
