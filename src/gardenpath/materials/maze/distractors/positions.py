"""Which words of an item's conditions share a distractor, and whether that is a word or a non-word."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby
from random import Random
from typing import Literal, NamedTuple

from gardenpath.materials.maze.distractors.spelling import get_core
from gardenpath.materials.maze.items import Item
from gardenpath.materials.maze.settings import MazeSettings

Kind = Literal["word", "nonword"]
_USUAL_RUN = 2
_LONGEST_RUN = 4
_STEM_LETTERS = 3


class Place(NamedTuple):
    """One word of one condition. The index counts from 0."""

    condition: str
    index: int  # type: ignore[assignment]


@dataclass(frozen=True, eq=False)
class Position:
    """The words, at most one in each condition of an item, that have the same distractor."""

    item: Item
    kind: Kind
    places: tuple[Place, ...]

    @cached_property
    def words(self) -> list[str]:
        return [self.item.sentences[condition][index].text for condition, index in self.places]

    @cached_property
    def prefixes(self) -> list[str]:
        sentences = self.item.sentences
        return [" ".join(word.text for word in sentences[condition][:index]) for condition, index in self.places]

    @cached_property
    def key(self) -> str:
        """An identifier that stays the same as long as these words and those before them do."""
        item = self.item
        content = [
            item.suite,
            item.identity or item.name,
            self.kind,
            sorted(zip(self.prefixes, self.words, strict=True)),
        ]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def list_positions(items: Sequence[Item], settings: MazeSettings) -> list[Position]:
    """Return a position for every word but the first of each sentence, where there is nothing to choose."""
    usual_lengths = _measure_critical_runs(items) or [_USUAL_RUN]
    positions = []
    for item in items:
        groups = _align_conditions(item)
        if settings.variant == "interpolated":
            rng = Random(f"{settings.seed} {item.suite} {item.identity or item.name}")
            # An item goes by its own critical words, so that a change to one item leaves the others as they were.
            run_lengths = _measure_critical_runs([item]) or usual_lengths
            is_nonword = _place_nonwords(item, groups, run_lengths, settings.nonword_share, rng)
        else:
            is_nonword = [settings.variant == "l-maze"] * len(groups)
        for places, gets_nonword in zip(groups, is_nonword, strict=True):
            if gets_nonword:
                positions += [Position(item, "nonword", part) for part in _split_by_length(item, places)]
            else:
                positions.append(Position(item, "word", tuple(places)))
    return positions


def _align_conditions(item: Item) -> list[list[Place]]:
    """Return the groups of words that stand at the same position, in the order of the sentence.

    Positions are counted within regions, so words that one condition adds do not shift those of later regions.
    """
    regions: dict[str, dict[str, list[Place]]] = {}
    for condition, words in item.sentences.items():
        for index, word in enumerate(words):
            regions.setdefault(word.region, {}).setdefault(condition, []).append(Place(condition, index))
    groups = [group for versions in regions.values() for group in _align_region(item, list(versions.values()))]
    groups = [[place for place in group if place.index > 0] for group in groups]
    groups = _merge_identical_words(item, [group for group in groups if group])
    return sorted(groups, key=lambda group: sum(place.index for place in group) / len(group))


def _spell(item: Item, places: Sequence[Place]) -> list[str]:
    return [get_core(item.sentences[condition][index].text).casefold() for condition, index in places]


def _align_region(item: Item, versions: list[list[Place]]) -> list[list[Place]]:
    """Pair each version of a region with one that is as long, word by word, or else with the most similar one."""
    versions.sort(key=len, reverse=True)
    groups = [[place] for place in versions[0]]
    group_of_place = {group[0]: group for group in groups}
    for number, version in enumerate(versions[1:], 1):
        words = _spell(item, version)
        partner = max(
            versions[:number],
            key=lambda other: (len(other) == len(version), len(set(_spell(item, other)) & set(words))),
        )
        pairs = dict(zip(version, partner, strict=False))
        if len(partner) != len(version):
            edits = SequenceMatcher(None, words, _spell(item, partner), autojunk=False).get_opcodes()
            pairs = {}
            for _, start, stop, other_start, other_stop in edits:
                pairs |= _pair_by_stems(item, version[start:stop], partner[other_start:other_stop])
        for place in version:
            if place in pairs:
                group_of_place[place] = group_of_place[pairs[place]]
            else:
                groups.append(group_of_place.setdefault(place, []))
            group_of_place[place].append(place)
    return groups


def _pair_by_stems(item: Item, places: list[Place], others: list[Place]) -> dict[Place, Place]:
    """Pair words with the first stretch of `others` in which most begin alike, as `lawyer` and `lawyers` do."""
    stems, other_stems = ([word[:_STEM_LETTERS] for word in _spell(item, each)] for each in (places, others))
    shift = max(
        range(max(len(others) - len(places), 0) + 1),
        key=lambda shift: sum(stem == other for stem, other in zip(stems, other_stems[shift:], strict=False)),
    )
    return dict(zip(places, others[shift:], strict=False))


def _merge_identical_words(item: Item, groups: list[list[Place]]) -> list[list[Place]]:
    """Also join groups that have the same word equally far from the start, unless one sentence has words in both."""
    merged: list[list[Place]] = []
    for group in groups:
        signs = set(zip((place.index for place in group), _spell(item, group), strict=True))
        conditions = {place.condition for place in group}
        for earlier in merged:
            if not conditions.isdisjoint(place.condition for place in earlier):
                continue
            if signs.intersection(zip((place.index for place in earlier), _spell(item, earlier), strict=True)):
                earlier += group
                break
        else:
            merged.append(list(group))
    return merged


def _measure_critical_runs(items: Sequence[Item]) -> list[int]:
    """Return the distinct lengths of the unbroken runs of critical words."""
    lengths = {
        min(len(list(run)), _LONGEST_RUN)
        for item in items
        for words in item.sentences.values()
        for is_critical, run in groupby(words, lambda word: word.is_critical)
        if is_critical
    }
    return sorted(lengths)


def _place_nonwords(
    item: Item, groups: list[list[Place]], run_lengths: list[int], share: float, rng: Random
) -> list[bool]:
    """Mark the critical words, and the share of the others, in runs that look like the critical ones.

    The second word is always among them, since almost any real word can follow a sentence's first.
    """
    is_critical = [any(item.sentences[condition][index].is_critical for condition, index in group) for group in groups]
    is_second = [any(place.index == 1 for place in group) for group in groups]
    others = [number for number in range(len(groups)) if not is_critical[number]]
    chosen = {number for number in others if is_second[number]}
    wanted = int(share * len(others) + rng.random())
    for start in rng.sample(others, len(others)):
        run = [number for number in range(start, start + rng.choice(run_lengths)) if number in others]
        # A run that overshoots is taken at a rate that keeps the share right on average.
        new = set(run) - chosen
        if new and len(chosen) < wanted:
            if rng.random() > (wanted - len(chosen)) / len(new):
                break
            chosen |= new
    return [is_critical[number] or number in chosen for number in range(len(groups))]


def _split_by_length(item: Item, places: list[Place]) -> list[tuple[Place, ...]]:
    """A non-word has exactly its word's length, so `is` and `are` cannot share one."""
    by_length: dict[int, list[Place]] = {}
    for place in places:
        by_length.setdefault(len(get_core(item.sentences[place.condition][place.index].text)), []).append(place)
    return [tuple(part) for part in by_length.values()]
