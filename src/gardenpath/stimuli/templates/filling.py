"""Choosing a word for each slot of a template so that every requirement holds."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from gardenpath.errors import GardenpathError, suggest_spelling
from gardenpath.stimuli.templates.slots import SLOT, Requirement, Slots
from gardenpath.stimuli.templates.vocabulary import Word
from gardenpath.text import normalise_spaces

_MAX_STEPS = 2_000_000  # One search looks at no more than this many candidate words.
_DRAWS_PER_ITEM = 20

Filling = dict[str, Word]  # It gives the word in each slot.


@dataclass(frozen=True)
class _Link:
    """A requirement that a feature of one slot's word agrees with, or differs from, a feature of another's."""

    slot: str
    feature: str
    other_slot: str
    other_feature: str
    must_agree: bool

    def holds(self, filling: Filling) -> bool:
        values = filling[self.slot].features[self.feature]
        other_values = filling[self.other_slot].features[self.other_feature]
        # An empty cell says that the feature does not apply. It agrees with nothing, and differs from nothing.
        if not values or not other_values:
            return False
        agree = not values.isdisjoint(other_values)
        return agree == self.must_agree


class Filler:
    """Fills the slots of one template in their order, and goes back whenever no word fits the next slot.

    No two slots take the same row of the vocabulary. `place` says where the template stands, for messages.
    """

    def __init__(self, slots: Slots, words: list[Word], place: str) -> None:
        self.place = place
        self._slots = list(slots)
        self._features = list(words[0].features)
        self._candidates = dict.fromkeys(self._slots, words)
        # A link can be checked once both its slots are filled, so it is kept under the later of the two.
        self._links: dict[str, list[_Link]] = {slot: [] for slot in self._slots}
        self._furthest_slot = 0  # This is the position of the last slot that any search has reached.
        self._n_steps = 0
        for slot, requirements in slots.items():
            for feature, requirement in requirements.items():
                self._add_requirement(slot, feature.lower(), requirement)

    def iterate_fillings(self, rng: random.Random) -> Iterator[Filling]:
        """Yield every way to fill the slots, in a random order."""
        self._n_steps = 0
        yield from self._fill_remaining_slots({}, rng)

    def draw_filling(self, rng: random.Random) -> Filling:
        """Return a random way to fill the slots. Stop if there is none."""
        filling = next(self.iterate_fillings(rng), None)
        if filling is None:
            slot = self._slots[self._furthest_slot]
            linked_slots = {name for link in self._links[slot] for name in (link.slot, link.other_slot)} - {slot}
            raise GardenpathError(
                f"{self.place} cannot be satisfied: no word is left for the slot '{slot}' that fits with "
                f"{', '.join(sorted(linked_slots)) or 'the words already taken'}. Add words, or require less of them."
            )
        return filling

    def propose_fillings(self, n_items: int, rng: random.Random) -> Iterator[Filling]:
        """Yield independent draws, which vary most. In case they keep repeating, then go through every filling."""
        for _ in range(_DRAWS_PER_ITEM * n_items):
            yield self.draw_filling(rng)
        yield from self.iterate_fillings(rng)

    def _add_requirement(self, slot: str, feature: str, requirement: Requirement) -> None:
        self._check_exists("feature", feature, self._features, slot)
        if requirement.one_of is not None:
            self._narrow_candidates(slot, feature, requirement.one_of)
        if requirement.same_as:
            self._add_link(slot, feature, requirement.same_as, must_agree=True)
        for target in requirement.differs_from:
            if target:
                self._add_link(slot, feature, target, must_agree=False)

    def _narrow_candidates(self, slot: str, feature: str, values: list[str]) -> None:
        """Keep those of the slot's candidates whose feature has one of the values."""
        allowed = {value.lower() for value in values}
        self._candidates[slot] = [
            word for word in self._candidates[slot] if any(value.lower() in allowed for value in word.features[feature])
        ]
        if not self._candidates[slot]:
            raise GardenpathError(
                f"{self.place}: no word fits the slot '{slot}' once its {feature} must be {' or '.join(values)}. "
                "Add such a word, or require less of it."
            )

    def _add_link(self, slot: str, feature: str, target: str, *, must_agree: bool) -> None:
        """Link a slot's feature to a target, which is written as `other_slot` or `other_slot.other_feature`."""
        other_slot, _, other_feature = target.partition(".")
        other_feature = other_feature.lower() or feature
        self._check_exists("slot", other_slot, self._slots, slot)
        self._check_exists("feature", other_feature, self._features, slot)
        later_slot = max(slot, other_slot, key=self._slots.index)
        self._links[later_slot].append(_Link(slot, feature, other_slot, other_feature, must_agree))

    def _check_exists(self, kind: str, name: str, valid: Collection[str], slot: str) -> None:
        if name not in valid:
            raise GardenpathError(
                f"{self.place}, slot '{slot}': there is no {kind} '{name}'. {suggest_spelling(name, valid)}"
            )

    def _fill_remaining_slots(self, filling: Filling, rng: random.Random) -> Iterator[Filling]:
        """Yield every complete filling that keeps the words chosen so far."""
        if len(filling) == len(self._slots):
            yield filling
            return
        self._furthest_slot = max(self._furthest_slot, len(filling))
        slot = self._slots[len(filling)]
        candidates = self._candidates[slot]
        self._count_steps(len(candidates))
        for word in rng.sample(candidates, len(candidates)):
            extended = filling | {slot: word}
            if word not in filling.values() and all(link.holds(extended) for link in self._links[slot]):
                yield from self._fill_remaining_slots(extended, rng)

    def _count_steps(self, n_candidates: int) -> None:
        self._n_steps += n_candidates
        if self._n_steps > _MAX_STEPS:
            raise GardenpathError(
                f"{self.place} may be impossible to satisfy: the search was given up at the slot "
                f"'{self._slots[self._furthest_slot]}'. Add words, require less of them, or list the slots that are "
                "hardest to fill first."
            )


def fill_patterns(patterns: list[str], filling: Filling) -> list[str]:
    """Return the regions of one sentence. A word of the vocabulary gets a capital if it opens the sentence."""
    regions: list[str] = []
    for pattern in patterns:
        text = normalise_spaces(SLOT.sub(lambda slot: filling[slot[1]].spelling, pattern))
        opens_sentence = not any(regions)
        if opens_sentence and pattern.lstrip().startswith("{"):
            text = text[:1].upper() + text[1:]
        regions.append(text)
    return regions
