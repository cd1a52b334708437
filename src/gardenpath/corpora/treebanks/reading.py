"""A dataset's name, a file or a folder in, and a treebank's training, validation and test sentences out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from gardenpath.corpora.split_names import HELD_OUT_EVERY, MIN_SENTENCES_TO_HOLD_OUT, TEST, TRAIN, VALID
from gardenpath.corpora.treebanks.files import assign_treebank_splits, warn_of_unread_files
from gardenpath.corpora.treebanks.formats import read_treebank_file
from gardenpath.corpora.treebanks.sentences import (
    BracketedSentence,
    DependencySentence,
    TaggedSentence,
    TreebankSentence,
)
from gardenpath.errors import GardenpathError
from gardenpath.io import datasets

SentenceT = TypeVar("SentenceT", bound=TreebankSentence, covariant=True)
TreebankReader = Callable[[Path], Sequence[TreebankSentence]]
_CONTENT = {BracketedSentence: "bracketed trees", DependencySentence: "dependency trees", TaggedSentence: "tagged text"}


@dataclass(frozen=True)
class Treebank(Generic[SentenceT]):
    """The sentences of each split, in the order of their files. A small treebank may have no held-out sentences."""

    train: list[SentenceT]
    valid: list[SentenceT]
    test: list[SentenceT]


def read_treebank(source: str | Path, held_out_every: int = HELD_OUT_EVERY) -> Treebank[TreebankSentence]:
    """Read a treebank of any format.

    If no file is its validation or test split, one training sentence in `held_out_every` is taken for that split.
    """
    split_of_file = assign_treebank_splits(source)
    warn_of_unread_files(source, split_of_file)
    splits = {
        split: list(read_files(file for file in split_of_file if split_of_file[file] == split))
        for split in (TRAIN, VALID, TEST)
    }
    train = splits[TRAIN]
    if not train:
        raise GardenpathError(f"{source} holds no sentences to train on. Check that it is the right treebank.")
    for sentences in splits.values():
        require_kind(sentences, type(train[0]))
    place_of_split = {VALID: held_out_every // 2 - 1, TEST: held_out_every - 1}
    missing_splits = [split for split in place_of_split if split not in split_of_file.values()]
    if len(train) > MIN_SENTENCES_TO_HOLD_OUT:
        for split in missing_splits:
            splits[split] = train[place_of_split[split] :: held_out_every]
        places = [place_of_split[split] for split in missing_splits]
        train = [sentence for index, sentence in enumerate(train) if index % held_out_every not in places]
    return Treebank(train, splits[VALID], splits[TEST])


def prefer_dependencies(source: str | Path) -> str | Path:
    """Return the dataset that has this one's sentences as dependency trees, or else the source itself."""
    dataset = datasets.load_registry().get(str(source))
    return dataset.as_dependencies if dataset and dataset.as_dependencies else source


def read_files(files: Iterable[Path], read_file: TreebankReader = read_treebank_file) -> Iterator[TreebankSentence]:
    """Yield the files' sentences, which must be of one kind. A folder with two kinds has each sentence twice."""
    kind = None
    for file in files:
        if sentences := read_file(file):
            kind = kind or type(sentences[0])
            require_kind(sentences, kind)
            yield from sentences


def require_kind(sentences: Iterable[TreebankSentence], kind: type[TreebankSentence]) -> None:
    """Stop at the first sentence of another kind."""
    for sentence in sentences:
        if not isinstance(sentence, kind):
            raise GardenpathError(
                f"{sentence.file} holds {_CONTENT[type(sentence)]}, where {_CONTENT[kind]} should be. Name a file or "
                f"folder with only {_CONTENT[kind]}."
            )
