"""The stacks of all the hypotheses of a search, in one shared store.

Each action adds one *node*, which is the new top of a stack. A node points to the node below it, so hypotheses share
the lower part of their stacks, and nothing is copied. A hypothesis is just the number of its top node.
"""

import torch
from torch import Tensor

from gardenpath.models.rnng.actions import FIRST_OPEN, GENERATE, REDUCE
from gardenpath.models.rnng.network import RnngNetwork

EMPTY = 0  # This node is the empty stack, from which every sentence starts.
# These are the columns of `Stacks.facts`.
_BELOW = 0  # The next node down the stack.
_PREVIOUS = 1  # The hypothesis before the last action.
_ACTION = 2  # The last action.
_TOP_SIZE = 3  # The label and the children of the innermost open phrase are so many nodes.
_OPEN_PHRASES = 4
_OPENS_IN_A_ROW = 5
_POINTERS = [_BELOW, _PREVIOUS]


class Stacks:
    """`states`, `vectors` and `facts` have a row for each node, and spare rows from `count` on."""

    def __init__(self, network: RnngNetwork) -> None:
        self.network = network
        self.count = 1
        self.states = network.create_empty_states(1)
        self.vectors = torch.zeros_like(self.states[:, 0, 0])
        self.facts = torch.zeros(1, _OPENS_IN_A_ROW + 1, dtype=torch.long, device=network.device)

    def read_outputs(self, nodes: Tensor) -> Tensor:
        return self.network.read_outputs(self.states[:, -1:, :1].index_select(0, nodes))

    def get_top_sizes(self, nodes: Tensor) -> Tensor:
        return self.facts[nodes, _TOP_SIZE]

    def count_open_phrases(self, nodes: Tensor) -> Tensor:
        return self.facts[nodes, _OPEN_PHRASES]

    def count_opens_in_a_row(self, nodes: Tensor) -> Tensor:
        return self.facts[nodes, _OPENS_IN_A_ROW]

    def generate(self, nodes: Tensor, words: Tensor) -> Tensor:
        """Return the hypotheses that come of adding a word to each of these."""
        return self._add_nodes(nodes, nodes, torch.full_like(nodes, GENERATE), self.network.embed_words(words))

    def open_or_reduce(self, nodes: Tensor, actions: Tensor) -> Tensor:
        """Return the hypotheses that come of taking an action other than GENERATE in each of these."""
        below = nodes.clone()
        vectors = self.network.embed_labels(actions)
        (reducing,) = torch.where(actions == REDUCE)
        if len(reducing):
            sizes = self.get_top_sizes(nodes[reducing])
            members = self._list_members(nodes[reducing], sizes)
            vectors[reducing] = self.network.compose(self.vectors, members, sizes)
            below[reducing] = self.facts[members[:, 0], _BELOW]
        return self._add_nodes(nodes, below, actions, vectors)

    def keep_only(self, nodes: Tensor, first: int) -> Tensor:
        """Of the nodes from `first` on, drop all that did not lead to these hypotheses. Return their new numbers."""
        is_kept = torch.zeros(self.count - first, dtype=torch.bool, device=nodes.device)
        ancestors = nodes
        while len(ancestors := ancestors[ancestors >= first]):
            is_kept[ancestors - first] = True
            ancestors = self.facts[ancestors, _PREVIOUS]
        (kept,) = torch.where(is_kept)
        kept += first

        def renumber(numbers: Tensor) -> Tensor:
            return torch.where(numbers >= first, first + torch.searchsorted(kept, numbers), numbers)

        self.count = first + len(kept)
        for table in (self.states, self.vectors, self.facts):
            table[first : self.count] = table[kept]
        self.facts[first : self.count, _POINTERS] = renumber(self.facts[first : self.count, _POINTERS])
        return renumber(nodes)

    def trace_actions(self, nodes: list[int]) -> list[list[int]]:
        """Return the actions that led to each hypothesis, from the start of the sentence."""
        previous, last_action = self.facts[: self.count, [_PREVIOUS, _ACTION]].T.tolist()
        traces = []
        for node in nodes:
            actions = []
            while node != EMPTY:
                actions.append(last_action[node])
                node = previous[node]
            traces.append(actions[::-1])
        return traces

    def _list_members(self, tops: Tensor, sizes: Tensor) -> Tensor:
        """Return a row for each stack, which starts with the label and the children of its innermost open phrase."""
        downwards = [tops]
        for _ in range(int(sizes.max()) - 1):
            downwards.append(self.facts[downwards[-1], _BELOW])
        columns = torch.arange(len(downwards), device=tops.device)
        return torch.stack(downwards, dim=1).gather(1, (sizes[:, None] - 1 - columns).clamp(min=0))

    def _add_nodes(self, previous: Tensor, below: Tensor, actions: Tensor, vectors: Tensor) -> Tensor:
        first, self.count = self.count, self.count + len(previous)
        if self.count > len(self.facts):
            self.states, self.vectors, self.facts = (
                torch.cat([table, table.new_empty(self.count // 2 + len(previous), *table.shape[1:])])
                for table in (self.states, self.vectors, self.facts)
            )
        self.states[first : self.count] = self.network.push(self.states.index_select(0, below), vectors)
        self.vectors[first : self.count] = vectors
        is_open = actions >= FIRST_OPEN
        facts = self.facts[first : self.count]
        facts[:, _BELOW], facts[:, _PREVIOUS], facts[:, _ACTION] = below, previous, actions
        facts[:, _TOP_SIZE] = torch.where(is_open, 1, self.get_top_sizes(below) + 1)
        facts[:, _OPEN_PHRASES] = self.count_open_phrases(below) + is_open
        facts[:, _OPENS_IN_A_ROW] = torch.where(is_open, self.count_opens_in_a_row(previous) + 1, 0)
        return torch.arange(first, self.count, device=previous.device)
