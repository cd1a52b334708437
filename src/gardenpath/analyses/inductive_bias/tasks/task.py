"""What every task consists of, wherever its sentences come from."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gardenpath.errors import GardenpathError

PARTS = ("train", "inoculating", "held_out", "check", "test")
DEFAULT_TRAIN_SENTENCES = 2000
DEFAULT_TEST_SENTENCES = 1000
MAX_CHECK_SENTENCES = 200


class Sentence(NamedTuple):
    """A sentence, with the label (0 or 1) that each rule gives it. A control task has only one rule.

    The two sentences of a minimal pair have the same `pair`, and follow each other in every list.
    """

    text: str
    linguistic: int | None
    surface: int | None
    pair: int | None = None

    @property
    def label(self) -> int:
        """The label that counts as right: that of the linguistic rule, if the task has one."""
        label = self.surface if self.linguistic is None else self.linguistic
        assert label is not None
        return label


@dataclass(frozen=True)
class Amounts:
    """How many sentences a study asks for.

    Attributes:
        train: The most sentences to train on, or None for the task's default.
        test: The most sentences to test on, or None for the task's default.
        held_out: The number of sentences for early stopping, as a share of the number to train on.
        inoculations: The shares or counts of inoculating sentences for which the task must provide.
    """

    train: int | None = None
    test: int | None = None
    held_out: float = 0
    inoculations: tuple[float, ...] = (0,)

    def count_held_out(self, n_train: int) -> int:
        return max(round_to_pairs(self.held_out * n_train), 2) if self.held_out else 0

    def count_most_inoculating(self, n_train: int) -> int:
        return max(count_inoculating(inoculation, n_train) for inoculation in self.inoculations)


@dataclass(frozen=True)
class Task:
    """The five parts of a task. No sentence is in two of them.

    Attributes:
        train: Ambiguous sentences, to which both rules give the same label.
        inoculating: Sentences of the same kind on which the rules conflict. They may replace some of `train`.
        held_out: More ambiguous sentences, for early stopping.
        check: More ambiguous sentences, which show whether a run has learned the task at all.
        test: The sentences that show which rule a run has learned.
        notes: Warnings about those of the user's sentences that are in no part.
    """

    train: list[Sentence]
    inoculating: list[Sentence]
    held_out: list[Sentence]
    check: list[Sentence]
    test: list[Sentence]
    notes: list[str] = field(default_factory=list)

    def inoculate(self, n_inoculating: int) -> list[Sentence]:
        """Return the training sentences, with the last of them replaced by inoculating ones."""
        assert n_inoculating <= len(self.inoculating)
        return self.train[: len(self.train) - n_inoculating] + self.inoculating[:n_inoculating]


def round_to_pairs(n_sentences: float) -> int:
    return 2 * round(n_sentences / 2)


def count_inoculating(inoculation: float, n_train: int) -> int:
    """Return the number of inoculating sentences that a share (below 1) or a count stands for."""
    count = round_to_pairs(inoculation * n_train) if inoculation < 1 else int(inoculation)
    if inoculation and not count:
        raise GardenpathError(
            f"inductive_bias: an inoculation of {inoculation:g} is less than one pair of {n_train:,} training "
            "sentences. Give it as a count, such as 10, or train on more sentences."
        )
    if count >= n_train:
        raise GardenpathError(
            f"inductive_bias: an inoculation of {inoculation:g} would replace all {n_train:,} training sentences. "
            "Lower it, or train on more sentences."
        )
    return count
