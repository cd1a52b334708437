"""The probability of known trees, which is what training raises.

Since each tree is known, its actions need not be followed one by one. All phrases of one height in a batch are composed
together, from the bottom up, and then all stacks of one depth are read together.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gardenpath.models.rnng.actions import FIRST_OPEN, GENERATE, REDUCE
from gardenpath.models.rnng.network import RnngNetwork
from gardenpath.ragged import Indexes


class EncodedTree(NamedTuple):
    actions: list[int]
    words: Indexes


@dataclass
class _Layout:
    """The stacks of a batch. As in the search, each action puts a node on top, and node 0 is the empty stack."""

    # These have an entry for each node.
    made_by: list[int] = field(default_factory=lambda: [REDUCE])
    below: list[int] = field(default_factory=lambda: [0])
    depths: list[int] = field(default_factory=lambda: [0])
    heights: list[int] = field(default_factory=lambda: [0])  # A word or a label has 0, and a phrase is above its parts.
    # For each height, these are the nodes of its phrases, each with the nodes of its label and children.
    phrases: dict[int, dict[int, list[int]]] = field(default_factory=lambda: defaultdict(dict))
    # These have an entry for each action, and describe the stack before it.
    tops: list[int] = field(default_factory=list)
    top_sizes: list[int] = field(default_factory=list)

    def add_tree(self, actions: Sequence[int]) -> None:
        stack = [0]
        label_places: list[int] = []
        for action in actions:
            self.tops.append(stack[-1])
            self.top_sizes.append(len(stack) - label_places[-1] if label_places else 0)
            node, height = len(self.below), 0
            if action >= FIRST_OPEN:
                label_places.append(len(stack))
            elif action == REDUCE:
                place = label_places.pop()
                if not label_places:  # Nothing is predicted from the whole sentence's vector.
                    return
                stack, members = stack[:place], stack[place:]
                height = 1 + max(self.heights[member] for member in members)
                self.phrases[height][node] = members
            self.made_by.append(action)
            self.below.append(stack[-1])
            self.depths.append(len(stack))
            self.heights.append(height)
            stack.append(node)


def compute_tree_nats(network: RnngNetwork, trees: Sequence[EncodedTree]) -> Tensor:
    """Return the total of -log p(tree, words) over the trees."""
    layout = _Layout()
    for tree in trees:
        layout.add_tree(tree.actions)
    actions = torch.tensor([action for tree in trees for action in tree.actions], device=network.device)
    words = torch.tensor(np.concatenate([tree.words for tree in trees]), device=network.device)
    outputs = network.read_outputs(_compute_top_states(network, layout, _compute_vectors(network, layout, words)))
    action_scores = network.score_actions(outputs, actions.new_tensor(layout.top_sizes)).gather(1, actions[:, None])
    return -action_scores.sum() - network.score_words(outputs[actions == GENERATE], words).sum()


def _compute_vectors(network: RnngNetwork, layout: _Layout, words: Tensor) -> Tensor:
    """Return the vector of each node's label, word or phrase."""
    made_by = words.new_tensor(layout.made_by)
    vectors = network.embed_labels(made_by)
    vectors[made_by == GENERATE] = network.embed_words(words)
    for _, phrases in sorted(layout.phrases.items()):
        sizes = [len(members) for members in phrases.values()]
        width = max(sizes)
        padded = words.new_tensor([members + [0] * (width - len(members)) for members in phrases.values()])
        vectors[words.new_tensor(list(phrases))] = network.compose(vectors, padded, words.new_tensor(sizes))
    return vectors


def _compute_top_states(network: RnngNetwork, layout: _Layout, vectors: Tensor) -> Tensor:
    """Return the state of the stack before each action."""
    depths, below, tops = (
        torch.tensor(numbers, device=network.device) for numbers in (layout.depths, layout.below, layout.tops)
    )
    order, level_sizes = depths.argsort(stable=True), depths.bincount().tolist()
    place_in_order = order.argsort()
    places_below = place_in_order[below[order]].split(level_sizes)
    level_vectors = vectors.index_select(0, order).split(level_sizes)
    levels = [network.create_empty_states(1)]
    start_of_level_below = 0
    for depth in range(1, len(level_sizes)):
        states_below = levels[-1].index_select(0, places_below[depth] - start_of_level_below)
        levels.append(network.push(states_below, level_vectors[depth]))
        start_of_level_below += level_sizes[depth - 1]
    return torch.cat(levels).index_select(0, place_in_order[tops])
