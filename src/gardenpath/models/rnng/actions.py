"""Trees as the actions that build them from the top down, and from left to right.

`(S (NP Owls) (VP hunt))` is: open S, open NP, generate, reduce, open VP, generate, reduce, reduce. To reduce is to
close the innermost open phrase. Parts of speech are left out.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from gardenpath.corpora.treebanks.sentences import Leaf, Tree

REDUCE, GENERATE, FIRST_OPEN = 0, 1, 2  # Label number i is opened by the action FIRST_OPEN + i.
_ESCAPES = str.maketrans({"(": "-LRB-", ")": "-RRB-"})


def list_labels(tree: Tree) -> Iterator[str]:
    yield tree.label
    for child in tree.children:
        if isinstance(child, Tree):
            yield from list_labels(child)


def list_actions(tree: Tree, number_of_label: Mapping[str, int]) -> list[int]:
    actions = [FIRST_OPEN + number_of_label[tree.label]]
    for child in tree.children:
        actions += [GENERATE] if isinstance(child, Leaf) else list_actions(child, number_of_label)
    return [*actions, REDUCE]


def count_most_opens_in_a_row(actions: Sequence[int]) -> int:
    return max(len(list(run)) for is_open, run in groupby(actions, lambda action: action >= FIRST_OPEN) if is_open)


def format_parse(actions: Sequence[int], labels: Sequence[str], words: Sequence[str]) -> str:
    """Return a tree in brackets. A phrase that is still open has no closing bracket, as in `(S (NP Owls) (VP hunt`."""
    remaining_words = iter(words)
    parts = []
    for action in actions:
        if action == REDUCE:
            parts.append(")")
        elif action == GENERATE:
            parts.append(" " + next(remaining_words).translate(_ESCAPES))
        else:
            parts.append(" (" + labels[action - FIRST_OPEN])
    return "".join(parts).lstrip()


def build_tree(actions: Sequence[int], labels: Sequence[str], words: Sequence[str]) -> Tree:
    """Return the tree that a whole sentence's actions build."""
    remaining_words = iter(words)
    open_labels: list[str] = []
    children: list[list[Tree | Leaf]] = []
    for action in actions[:-1]:
        if action == REDUCE:
            phrase = Tree(open_labels.pop(), tuple(children.pop()))
            children[-1].append(phrase)
        elif action == GENERATE:
            children[-1].append(Leaf(next(remaining_words), ""))
        else:
            open_labels.append(labels[action - FIRST_OPEN])
            children.append([])
    return Tree(open_labels[0], tuple(children[0]))
