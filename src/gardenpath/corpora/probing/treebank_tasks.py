"""The tasks whose labels stand in a treebank."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

from gardenpath.corpora.probing.task import Example, LabelledSentence
from gardenpath.corpora.treebanks.brackets import ROOT
from gardenpath.corpora.treebanks.formats import read_treebank_file
from gardenpath.corpora.treebanks.reading import require_kind
from gardenpath.corpora.treebanks.sentences import BracketedSentence, DependencySentence, Leaf, Tree
from gardenpath.errors import GardenpathError
from gardenpath.prose import count_things
from gardenpath.text import Sentence, Span

_MISSING = ("_", "")
_PREDICATE_MARKS = ("V", "C-V")


def read_constituents(file: Path) -> list[LabelledSentence]:
    """Label each phrase. Phrases with the same words share a label such as `S+VP`."""
    sentences = read_treebank_file(file)
    require_kind(sentences, BracketedSentence)
    labelled = []
    for sentence in cast(list[BracketedSentence], sentences):
        labels_of_span: dict[Span, list[str]] = {}
        _collect_phrases(sentence.tree, 0, labels_of_span)
        examples = [Example("+".join(labels), (span,)) for span, labels in labels_of_span.items()]
        labelled.append(LabelledSentence(Sentence.from_words(sentence.words), examples))
    return labelled


def read_conllu_task(task: str, file: Path) -> list[LabelledSentence]:
    """Read parts of speech, dependency labels, semantic roles, or else the morphological feature of this name."""
    sentences = read_treebank_file(file)
    require_kind(sentences, DependencySentence)
    return [
        LabelledSentence(_write_out(sentence), list(_list_examples(task, sentence)))
        for sentence in cast(list[DependencySentence], sentences)
    ]


def _collect_phrases(tree: Tree, start: int, labels_of_span: dict[Span, list[str]]) -> int:
    """Note the phrases of a tree that starts at this word, and return where it stops."""
    stop = start
    for child in tree.children:
        stop = stop + 1 if isinstance(child, Leaf) else _collect_phrases(child, stop, labels_of_span)
    if tree.label != ROOT:
        labels_of_span.setdefault((start, stop), []).insert(0, tree.label)
    return stop


def _list_examples(task: str, sentence: DependencySentence) -> Iterator[Example]:
    if task == "semantic_roles":
        yield from _list_roles(sentence)
    elif task == "dependencies":
        for word, (head, label) in enumerate(zip(sentence.heads, sentence.relations, strict=True)):
            if head is not None and label not in _MISSING:
                head_word = head - 1 if head else word  # A root is its own head.
                yield Example(label, (_span_word(word), _span_word(head_word)))
    else:
        columns = {"upos": sentence.upos, "xpos": sentence.xpos}
        labels = columns.get(task) or [features.get(task, "_") for features in sentence.features]
        yield from (Example(label, (_span_word(word),)) for word, label in enumerate(labels) if label not in _MISSING)


def _list_roles(sentence: DependencySentence) -> Iterator[Example]:
    """In Universal Propositions 1.0, the eleventh column marks the predicates, and each then has a column of roles."""
    cells = sentence.extra_columns
    predicates = [word for word, row in enumerate(cells) if row and row[0] not in _MISSING]
    for word, row in enumerate(cells):
        roles = row[1:]
        if len(roles) < len(predicates) or any(role not in _MISSING for role in roles[len(predicates) :]):
            raise GardenpathError(
                f"{sentence.file}, line {sentence.line}: word {word + 1} has {count_things(len(roles), 'column')} of "
                f"roles for {count_things(len(predicates), 'predicate')}. Give each predicate a column, as in "
                "Universal Propositions 1.0."
            )
        for predicate, role in zip(predicates, roles, strict=False):
            if role not in (*_MISSING, *_PREDICATE_MARKS):
                yield Example(role, (_span_word(word), _span_word(predicate)))


def _span_word(word: int) -> Span:
    return word, word + 1


def _write_out(sentence: DependencySentence) -> Sentence:
    """Return the sentence as it was written. A form such as `du` is spelled `de le`, so that each word has a state."""
    text, spans, written_to = "", [], 0
    for word, (start, end) in zip(sentence.words, sentence.spans, strict=True):
        text += " " if start < written_to else sentence.text[written_to:start]
        spans.append((len(text), len(text) + len(word)))
        text += word
        written_to = end
    return Sentence(text, tuple(spans))
