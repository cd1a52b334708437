"""Supertags, which say what place a word has in its sentence. A treebank without any gets them from its trees."""

from gardenpath.corpora.treebanks.sentences import (
    BracketedSentence,
    DependencySentence,
    Leaf,
    Tree,
    TreebankSentence,
)

_CORE_ARGUMENTS = ("nsubj", "csubj", "obj", "iobj", "ccomp", "xcomp", "expl")
_VERBS = ("VERB", "AUX")


def find_supertags(sentence: TreebankSentence) -> tuple[str | None, ...]:
    """Return each word's supertag, or None for a word that has none."""
    if isinstance(sentence, DependencySentence):
        return _derive_from_dependencies(sentence)
    if isinstance(sentence, BracketedSentence):
        return tuple(_derive_from_phrase(sentence.tree, opened_before=()))
    return sentence.tags


def _derive_from_dependencies(sentence: DependencySentence) -> tuple[str | None, ...]:
    """Follow Ouchi, Duh & Matsumoto (2014): the word's relation, its head's side, and its dependents' sides.

    A subject with a determiner is `nsubj/R+L`. A verb with core arguments lists those, as in `root+nsubj/L_obj/R`.
    """
    dependents: list[list[tuple[str, str]]] = [[] for _ in sentence.words]  # each as its relation and its side
    for number, (head, relation) in enumerate(zip(sentence.heads, sentence.relations, strict=True), start=1):
        if head and relation != "punct":
            dependents[head - 1].append((relation.partition(":")[0], "L" if number < head else "R"))
    tags: list[str | None] = []
    for index, (head, relation) in enumerate(zip(sentence.heads, sentence.relations, strict=True)):
        if head is None or relation == "_":
            tags.append(None)
            continue
        own_place = relation if head == 0 else f"{relation}/{'L' if head <= index else 'R'}"
        arguments = [f"{name}/{side}" for name, side in dependents[index] if name in _CORE_ARGUMENTS]
        sides = sorted({side for _, side in dependents[index]})
        details = arguments if arguments and sentence.upos[index] in _VERBS else sides
        tags.append(f"{own_place}+{'_'.join(details)}" if details else own_place)
    return tuple(tags)


def _derive_from_phrase(phrase: Tree, opened_before: tuple[str, ...]) -> list[str]:
    """Tag each word with the phrases that begin at it and its part of speech, as in `(S(NP DT`.

    A word that begins none has the phrase that it is in, as in `NP NN`.
    """
    tags = []
    opened = (*opened_before, phrase.label)
    for child in phrase.children:
        if isinstance(child, Leaf):
            place = "".join(f"({label}" for label in opened) or phrase.label
            tags.append(f"{place} {child.part_of_speech}".strip())
        else:
            tags += _derive_from_phrase(child, opened)
        opened = ()
    return tags
