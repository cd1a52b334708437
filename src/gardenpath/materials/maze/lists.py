"""Which sentences each participant reads, and in which order."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from gardenpath.errors import GardenpathError, log
from gardenpath.materials.maze.items import Item
from gardenpath.prose import count_things

MAX_LISTS = 120
# A second for each choice is the rule of thumb for a maze. The others are plausible round values.
_SECONDS_PER_WORD = {"maze": 1.0, "self_paced": 0.4}
_SECONDS_BETWEEN_SENTENCES = 1.5
_MINUTES_OF_INSTRUCTIONS = 2


class Trial(NamedTuple):
    item: Item
    condition: str


def make_lists(items: Sequence[Item], seed: int) -> list[list[Trial]]:
    """Return the lists of a Latin square, each in an order of its own. Practice sentences are left out.

    There are as few lists as show every condition of every suite equally often.
    """
    items = [item for item in items if item.role != "practice"]
    count = math.lcm(*(len(item.sentences) for item in items))
    if count > MAX_LISTS:
        raise GardenpathError(
            f"The suites' numbers of conditions need {count} lists, and the limit is {MAX_LISTS}. Split the experiment."
        )
    rotation: dict[str, list[str]] = {}  # A sheet may give the conditions of its items in different orders.
    for item in items:
        rotation.setdefault(item.suite, list(item.sentences))
    _warn_of_imbalance(items)
    lists = []
    for number in range(count):
        trials = [
            Trial(item, rotation[item.suite][(place + number) % len(item.sentences)])
            for place, item in enumerate(items)
        ]
        lists.append(_order_trials(trials, Random(f"{seed} list {number}")))
    if missing := len(_find_gaps_within_suite(lists[0])):
        log.warning(
            f"In each list, two items of one suite follow each other in {count_things(missing, 'place')}. Add "
            f"{count_things(missing, 'more filler')} to keep them apart."
        )
    return lists


def _warn_of_imbalance(items: Sequence[Item]) -> None:
    for (suite, n_conditions), n_items in Counter((item.suite, len(item.sentences)) for item in items).items():
        if missing := -n_items % n_conditions:
            log.warning(
                f"'{suite}' has {count_things(n_items, 'item')} in {n_conditions} conditions, so a participant does "
                f"not see each condition equally often. Add {count_things(missing, 'item')} to balance each list."
            )


def _order_trials(trials: list[Trial], rng: Random) -> list[Trial]:
    """Start with the largest suite, and spread each smaller one and then the fillers through the gaps."""
    rng.shuffle(trials)
    suites: dict[str, list[Trial]] = {}
    for trial in trials:
        if trial.item.role == "item":
            suites.setdefault(trial.item.suite, []).append(trial)
    fillers = [trial for trial in trials if trial.item.role == "filler"]
    order: list[Trial] = []
    for group in [*sorted(suites.values(), key=len, reverse=True), fillers]:
        order = _insert_trials(order, group, rng)
    return order


def _find_gaps_within_suite(order: Sequence[Trial]) -> list[int]:
    """Return the gaps between two items of one suite. Gap i lies before trial i."""
    return [
        gap
        for gap, (before, after) in enumerate(pairwise(order), 1)
        if before.item.suite == after.item.suite and before.item.role == "item"
    ]


def _insert_trials(order: list[Trial], new_trials: list[Trial], rng: Random) -> list[Trial]:
    """Put the new trials first between items of one suite, then into the other gaps, and only then two into one gap."""
    urgent = _find_gaps_within_suite(order)
    others = sorted(set(range(len(order) + 1)) - set(urgent))
    gaps = _spread_over(urgent, len(new_trials), rng)
    gaps += _spread_over(others, len(new_trials) - len(gaps), rng)
    # The rest are dealt out unevenly, so that participants cannot count the fillers between two items.
    rest = len(new_trials) - len(gaps)
    gaps += rng.sample(list(range(len(order) + 1)) * (math.ceil(rest / (len(order) + 1)) + 1), rest)

    placed = [(float(place), trial) for place, trial in enumerate(order)]
    placed += [(gap - 0.5, trial) for gap, trial in zip(gaps, new_trials, strict=True)]
    return [trial for _, trial in sorted(placed, key=lambda pair: pair[0])]


def _spread_over(gaps: list[int], count: int, rng: Random) -> list[int]:
    """Cut the gaps into `count` stretches, and draw one from each. If there are too few, return them all."""
    if count >= len(gaps):
        return list(gaps)
    return [rng.choice(gaps[part * len(gaps) // count : (part + 1) * len(gaps) // count]) for part in range(count)]


def count_words(trials: Sequence[Trial]) -> int:
    return sum(len(item.sentences[condition]) for item, condition in trials)


def estimate_minutes(trials: Sequence[Trial], task: str) -> float:
    """Return how long a participant who makes no errors takes over these trials and the instructions."""
    seconds = count_words(trials) * _SECONDS_PER_WORD[task] + len(trials) * _SECONDS_BETWEEN_SENTENCES
    return seconds / 60 + _MINUTES_OF_INSTRUCTIONS
