"""Labelled sentences as the readers give them, and a task as the probes take it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.prose import count_things
from gardenpath.ragged import Indexes
from gardenpath.text import Sentence, Span

MAX_CLASSES = 1000
SPLIT_NAMES = ("training", "validation", "test")


class Example(NamedTuple):
    """A label on a span of words. A relation has a second span, such as the head of a dependent."""

    label: str
    spans: tuple[Span, ...]


class LabelledSentence(NamedTuple):
    sentence: Sentence
    examples: list[Example]
    split: str | None = None  # if the sentence itself says to which it belongs


@dataclass(frozen=True)
class Task:
    """The sentences and their examples come in the order of the splits: training, validation and test."""

    name: str
    sentences: list[Sentence]
    split_sizes: tuple[int, ...]  # in sentences
    classes: list[str]
    sentence_of_example: Indexes
    spans: Indexes  # (examples, 1 or 2 spans, first word and stop). Words are counted through all the sentences.
    labels: Indexes  # Each is an index into `classes`.

    @classmethod
    def from_splits(cls, name: str, splits: Sequence[Sequence[LabelledSentence]]) -> "Task":
        labelled = [each for split in splits for each in split]
        examples = [example for each in labelled for example in each.examples]
        classes, labels = np.unique(
            np.array([example.label for example in examples], dtype=object), return_inverse=True
        )
        sentence_of_example = np.repeat(np.arange(len(labelled)), [len(each.examples) for each in labelled])
        first_words = np.cumsum([0, *(len(each.sentence.spans) for each in labelled)])
        spans = np.array([example.spans for example in examples] or np.empty((0, 1, 2)), dtype=np.intp)
        spans += first_words[sentence_of_example, None, None]
        sentences = [each.sentence for each in labelled]
        return cls(name, sentences, tuple(map(len, splits)), list(classes), sentence_of_example, spans, labels)

    def __post_init__(self) -> None:
        for number, split in enumerate(SPLIT_NAMES):
            if not self._find_examples(number):
                sentences = count_things(self.split_sizes[number], f"{split} sentence")
                raise GardenpathError(
                    f"The task {self.name} has no example in its {sentences}. Give it more labelled sentences, or "
                    "raise 'sentences'."
                )
        if len(self.classes) > MAX_CLASSES:
            raise GardenpathError(
                f"The task {self.name} has {len(self.classes):,} different labels, and the limit is {MAX_CLASSES:,}. "
                "Merge the rare ones."
            )
        training_labels = np.unique(self.labels[: self.train.stop])
        if len(training_labels) == 1:
            raise GardenpathError(
                f"All training examples of the task {self.name} have the label "
                f"{quote_excerpt(self.classes[training_labels[0]])}, so there is nothing to tell apart. Add examples "
                "with another label, or choose another task."
            )

    @property
    def train(self) -> range:
        """The numbers of the training examples."""
        return self._find_examples(0)

    @property
    def valid(self) -> range:
        return self._find_examples(1)

    @property
    def test(self) -> range:
        return self._find_examples(2)

    def find_examples_with(self, is_marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Given a mark for each word of the task's sentences, return whether each example's spans hold a marked one."""
        marks_before = np.append(0, np.cumsum(is_marked))
        return np.asarray((marks_before[self.spans[..., 1]] > marks_before[self.spans[..., 0]]).any(axis=1))

    def find_seen_test_examples(self) -> NDArray[np.bool_]:
        """Return whether each test example's sentence is also among the training sentences."""
        training_texts = {sentence.text for sentence in self.sentences[: self.split_sizes[0]]}
        is_seen = np.array([sentence.text in training_texts for sentence in self.sentences])
        return is_seen[self.sentence_of_example[self.test]]

    def select_examples(self, is_kept: NDArray[np.bool_]) -> "Task":
        kept = {name: getattr(self, name)[is_kept] for name in ("sentence_of_example", "spans", "labels")}
        return replace(self, **kept)

    def keep_first_spans(self) -> "Task":
        return replace(self, spans=self.spans[:, :1])

    def number_word_types(self) -> Indexes:
        """Return a number for each example. Examples share it if their first spans are spelled alike, case included."""
        words = [word for sentence in self.sentences for word in sentence.words]
        spellings = np.array([" ".join(words[first:stop]) for first, stop in self.spans[:, 0].tolist()], dtype=object)
        return np.unique(spellings, return_inverse=True)[1]

    def _find_examples(self, split: int) -> range:
        sentences = sum(self.split_sizes[:split]), sum(self.split_sizes[: split + 1])
        return range(*self.sentence_of_example.searchsorted(sentences).tolist())
