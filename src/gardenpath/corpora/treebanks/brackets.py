"""Reading trees in the Penn Treebank's brackets, such as `(S (NP (NNS Owls)) (VP (VBP hunt)))`.

`nltk.Tree` reads one tree at a time. Finding where each tree of a file ends, and on which line a fault lies, is
already the whole of parsing, so it is done here. The tests compare the two.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from gardenpath.corpora.treebanks.sentences import MAX_SENTENCE_WORDS, BracketedSentence, Leaf, Tree
from gardenpath.corpora.treebanks.spelling import restore_spelling
from gardenpath.errors import GardenpathError, log, quote_excerpt

MAX_DEPTH = 200
ROOT = "ROOT"
# This is a copyright notice, a comment, or the markup that the Chinese Treebank has between its trees.
HEADER = re.compile(r"\s*(\*x\*|[#%;]|<[^(]*$)")
_WRAPPERS = ("", ROOT, "TOP", "S1", "VROOT")
_EMPTY_ELEMENT = "-NONE-"
_TRACE = re.compile(r"\*([A-Z?]+\*(-\d+)?|-\d+)")  # *T*-1, *U* or *-2
# Some treebanks write an empty element as if it were a word, as in (NP *pro*). But *NOT* may well be a word.
_TAGGED_TRACE = re.compile(r"\*(T\d*|ICH|RNR|EXP|PRO|OP|pro|con|exp|arb|0)\*(-\d+)?|\*-\d+")
_SENTENCE_NAME = "ID"  # The Penn historical corpora, and others in their format, end each tree with (ID name).
# German treebanks have the part of speech "$(". A no-break space is part of its word.
_TOKEN = re.compile(r"(?<=\()\$\([^() \t\f\v]*|[()]|[^() \t\f\v]+")
_LABEL = re.compile(r".[^-=#|]*")  # NP in NP-SBJ-1, NP=2 and BLLIP's NP#1004, and ADVP in ADVP|PRT


@dataclass(slots=True)
class _Bracket:
    """A pair of brackets as the file has it."""

    line: int
    label: str = ""
    children: list["_Bracket | str"] = field(default_factory=list)


def parse_brackets(text: str, file: Path) -> list[BracketedSentence]:
    """Return the trees of a file, without function tags, empty elements and the bracket that wraps each tree."""
    scanned = list(_scan_trees(text, file))
    # In (VP barks), is VP a part of speech? It is one unless most of the file's trees have words side by side.
    has_parts_of_speech = 2 * sum(_has_untagged_words(bracket) for bracket in scanned) <= len(scanned)
    sentences = []
    for bracket in scanned:
        if node := _clean_bracket(bracket, has_parts_of_speech, file, is_outermost=True):
            tree = _unwrap_tree(node)
            words = tuple(leaf.word for leaf in tree.list_leaves())
            if len(words) > MAX_SENTENCE_WORDS:
                raise GardenpathError(
                    f"{file}, line {bracket.line}: the tree has more than the limit of {MAX_SENTENCE_WORDS:,} words. "
                    "Give each sentence its own tree."
                )
            sentences.append(BracketedSentence(words, tree, file, bracket.line))
    if len(sentences) < len(scanned):
        log.warning(f"{file.name}: trees without any word were left out ({len(scanned) - len(sentences):,}).")
    return sentences


def _scan_trees(text: str, file: Path) -> Iterator[_Bracket]:
    """Yield each outermost pair of brackets with all that it holds."""
    open_brackets: list[_Bracket] = []
    for number, line in enumerate(text.split("\n"), start=1):
        if not open_brackets and HEADER.match(line):
            continue
        for match in _TOKEN.finditer(line):
            token = match.group()
            if token == "(":
                if len(open_brackets) == MAX_DEPTH:
                    raise GardenpathError(
                        f"{file}, line {open_brackets[0].line}: the tree is nested more than the limit of {MAX_DEPTH} "
                        "deep. Look there for a missing closing bracket."
                    )
                open_brackets.append(_Bracket(number))
            elif not open_brackets:
                raise GardenpathError(
                    f"{file}, line {number}: {quote_excerpt(token)} stands outside any tree. Remove it, or look before "
                    "it for a closing bracket too many."
                )
            elif token == ")":
                closed = open_brackets.pop()
                if open_brackets:
                    open_brackets[-1].children.append(closed)
                else:
                    yield closed
            elif open_brackets[-1].label or open_brackets[-1].children:
                open_brackets[-1].children.append(token)
            elif token in _WRAPPERS and token == open_brackets[0].label:  # The next tree has begun.
                raise _explain_unclosed_tree(open_brackets[0], file)
            else:
                open_brackets[-1].label = token
    if open_brackets:
        raise _explain_unclosed_tree(open_brackets[0], file)


def _explain_unclosed_tree(tree: _Bracket, file: Path) -> GardenpathError:
    return GardenpathError(
        f"{file}, line {tree.line}: the tree that starts here is never closed. Add the missing closing bracket, and "
        "write a bracket that is a word as -LRB- or -RRB-."
    )


def _has_untagged_words(bracket: _Bracket) -> bool:
    for child in bracket.children:
        if isinstance(child, str):
            return len(bracket.children) > 1
        if _has_untagged_words(child):
            return True
    return False


def _clean_bracket(
    bracket: _Bracket, has_parts_of_speech: bool, file: Path, is_outermost: bool = False
) -> Tree | Leaf | None:
    """Return what a bracket stands for, which is None if it holds only empty elements."""
    if bracket.label == _EMPTY_ELEMENT:
        return None
    if not bracket.children and bracket.label not in _WRAPPERS:
        raise GardenpathError(
            f"{file}, line {bracket.line}: {quote_excerpt(f'({bracket.label})')} lacks a word or a label. Write a word "
            "as (NN owl), and a bracket that is a word as -LRB- or -RRB-."
        )
    if not bracket.label and bracket.children and not is_outermost:
        raise GardenpathError(
            f"{file}, line {bracket.line}: a bracket inside a tree has no label. Add one, or close the tree before it."
        )
    if is_outermost:
        _refuse_sentence_name(bracket, file)
    children: list[Tree | Leaf] = []
    for child in bracket.children:
        if isinstance(child, _Bracket):
            if node := _clean_bracket(child, has_parts_of_speech, file):
                children.append(node)
        elif not has_parts_of_speech:
            if _TRACE.fullmatch(child):  # Others, such as 0, cannot be told from words.
                raise GardenpathError(
                    f"{file}, line {bracket.line}: {quote_excerpt(child)} is an empty element, but is not marked as "
                    "(-NONE- *). Give trees with parts of speech, such as the Penn Treebank's .mrg files."
                )
            children.append(_make_leaf(child, ""))
        elif len(bracket.children) == 1:
            if _TAGGED_TRACE.fullmatch(child):
                raise GardenpathError(
                    f"{file}, line {bracket.line}: {quote_excerpt(child)} is an empty element, and would be learned as "
                    "a word. Mark every empty element of the treebank as in (NP (-NONE- *)), or remove them."
                )
            return _make_leaf(child, bracket.label)
        else:
            raise GardenpathError(
                f"{file}, line {bracket.line}: {quote_excerpt(child)} has no part of speech of its own, as the words "
                "of the other trees do. Write each word as (NN owl)."
            )
    return Tree(_remove_function_tags(bracket.label), tuple(children)) if children else None


def _refuse_sentence_name(tree: _Bracket, file: Path) -> None:
    """Stop at the format of the historical corpora, whose notes and empty elements cannot all be told from words."""
    match tree:
        case _Bracket(label="", children=[_, *_, _Bracket(label=label, children=[str(name)], line=line)]):
            if label == _SENTENCE_NAME:
                raise GardenpathError(
                    f"{file}, line {line}: {quote_excerpt(name)} is the name of a sentence, and would be learned as a "
                    "word. Remove the brackets ID and CODE, and mark each empty element as in (C (-NONE- 0))."
                )


@lru_cache(maxsize=2**17)  # All uses of a word then share one object, which saves much memory.
def _make_leaf(word: str, part_of_speech: str) -> Leaf:
    return Leaf(restore_spelling(word), part_of_speech)


@lru_cache(maxsize=2**12)
def _remove_function_tags(label: str) -> str:
    match = _LABEL.match(label)
    return match.group() if match and not label.startswith("-") else label


def _unwrap_tree(node: Tree | Leaf) -> Tree:
    """Remove a bracket such as `(ROOT ...)` from around a single phrase. Around anything else, it is called ROOT."""
    if isinstance(node, Leaf):
        return Tree(ROOT, (node,))
    if node.label not in _WRAPPERS:
        return node
    return _unwrap_tree(node.children[0]) if len(node.children) == 1 else Tree(ROOT, node.children)
