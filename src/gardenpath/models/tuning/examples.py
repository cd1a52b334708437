"""Labelled examples, and setting some of them aside for early stopping."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

Texts = tuple[str, ...]  # One input of a network is a single text or a pair.


@dataclass(frozen=True)
class Example:
    """A sentence, a pair of texts, or a text with several choices.

    Attributes:
        text: The sentence, or the first text.
        label: The number of the class, or of the right choice, counted from 0.
        second: The second text of a pair.
        choices: The texts of which one goes with `text`.
        group: Examples of one group are held out together. By default, those with the same texts form a group.
    """

    text: str
    label: int
    second: str | None = None
    choices: tuple[str, ...] = ()
    group: str | None = None

    @property
    def inputs(self) -> list[Texts]:
        """What the network reads. It reads each choice apart from the others, as a pair with the text."""
        if self.choices:
            return [(self.text, choice) for choice in self.choices]
        return [(self.text,) if self.second is None else (self.text, self.second)]


def hold_out_examples(examples: Sequence[Example], share: float, seed: int) -> tuple[list[Example], list[Example]]:
    """Return the examples to train on and those that are held out. Each class keeps its share of the groups."""
    groups = [example.group or tuple(example.inputs) for example in examples]
    label_of_group = {group: example.label for group, example in zip(groups, examples, strict=True)}
    rng = np.random.default_rng(seed)
    held_groups: set[object] = set()
    for label in sorted(set(label_of_group.values())):
        candidates = [group for group, its_label in label_of_group.items() if its_label == label]
        count = min(max(round(share * len(candidates)), 1), len(candidates) - 1)
        held_groups.update(candidates[index] for index in rng.permutation(len(candidates))[:count])
    kept = [example for example, group in zip(examples, groups, strict=True) if group not in held_groups]
    held_out = [example for example, group in zip(examples, groups, strict=True) if group in held_groups]
    return kept, held_out
