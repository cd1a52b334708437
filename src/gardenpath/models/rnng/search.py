"""Word-synchronous beam search (Stern et al. 2017), which gives an RNNG's surprisals (Hale et al. 2018).

The probability of a sentence's first words is the sum over all the partial trees that end with the last of them. The
search keeps the most probable of these, and a word's surprisal is the drop in the logarithm of their sum.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from gardenpath.models.rnng.actions import FIRST_OPEN, GENERATE, REDUCE
from gardenpath.models.rnng.network import RnngNetwork
from gardenpath.models.rnng.stacks import EMPTY, Stacks
from gardenpath.neural.full_precision import full_precision
from gardenpath.neural.inference.prefix_tree import Pack, fill_packs
from gardenpath.ragged import Indexes, Ragged

# A CPU is quickest while its work fits its cache, and a GPU when it is given much at once.
_HYPOTHESES_AT_ONCE = {"cpu": 4_000, "gpu": 100_000}
# The store keeps about three nodes for each word in a word beam. This bounds its size.
_STORED_NUMBERS = {"cpu": 20_000_000, "gpu": 200_000_000}
_MAX_OPEN_PHRASES = 100  # A network that has hardly learned would else nest phrases without end.


@dataclass(frozen=True)
class Beams:
    """The limits of a search."""

    action_beam: int  # So many hypotheses are kept after each action.
    word_beam: int  # So many are kept after each word.
    fast_track: int  # After each action, at least so many may generate the word, even from outside the action beam.
    max_opens: int  # No more phrases than this are opened in a row.


class Hypotheses(NamedTuple):
    """A row for each prefix, with the best first: nodes, and their log probabilities. An empty place has -inf."""

    nodes: Tensor
    scores: Tensor


class Derivation(NamedTuple):
    """The actions of a partial or whole tree, and its share of the probability of all that the search has kept."""

    actions: list[int]
    probability: float


class SearchedPrefixes:
    """The search of a tree of prefixes. Each is searched once, and all of one length together.

    `nats` has the surprisal of each prefix's last word, and `kept` its word beam, scaled so that it sums to 1.
    """

    @torch.inference_mode()
    @full_precision()
    def __init__(self, network: RnngNetwork, beams: Beams, pack: Pack) -> None:
        self.network, self.beams, self.stacks = network, beams, Stacks(network)
        words, parents = (torch.tensor(ids, device=network.device) for ids in (pack.tokens, pack.parents))
        # One spare row stands for the start of a sentence: it is what a first word's parent, -1, points at.
        self.kept = self._create_hypotheses(len(words) + 1, beams.word_beam)
        self.kept.scores[-1, 0] = 0.0
        nats = self.kept.scores.new_empty(len(words))
        prefixes_at_once = max(_HYPOTHESES_AT_ONCE[_name_device(network)] // beams.action_beam, 1)
        depths = torch.tensor(pack.depths, device=network.device)
        for level in depths.argsort(stable=True).split(depths.bincount().tolist()):
            for rows in level.tensor_split(-(-len(level) // prefixes_at_once)):
                before = Hypotheses(self.kept.nodes[parents[rows]], self.kept.scores[parents[rows]])
                after = self._read_word(before, words[rows])
                total = after.scores.logsumexp(1)
                nats[rows] = -total
                self.kept.nodes[rows] = after.nodes
                self.kept.scores[rows] = _drop_nan(after.scores - total[:, None])
        self.nats = _to_nats(nats)

    def list_derivations(self, prefixes: Indexes, count: int) -> list[list[Derivation]]:
        """Return the most probable partial trees of each of these prefixes."""
        return self._trace(Hypotheses(self.kept.nodes[prefixes, :count], self.kept.scores[prefixes, :count]))

    @torch.inference_mode()
    @full_precision()
    def end_sentences(self, prefixes: Indexes) -> tuple[NDArray[np.float64], list[list[Derivation]]]:
        """Close every open phrase. Return the surprisal of each sentence's end in nats, and its best whole tree."""
        nodes, scores = self.kept.nodes[prefixes], self.kept.scores[prefixes]
        while (is_open := self.stacks.count_open_phrases(nodes) > 0).any():
            unfinished = nodes[is_open]
            outputs = self.stacks.read_outputs(unfinished)
            scores[is_open] += self.network.score_actions(outputs, self.stacks.get_top_sizes(unfinished))[:, REDUCE]
            nodes[is_open] = self.stacks.open_or_reduce(unfinished, torch.full_like(unfinished, REDUCE))
        total = scores.logsumexp(1)
        return _to_nats(-total), self._trace(_keep_best(Hypotheses(nodes, _drop_nan(scores - total[:, None])), 1))

    def _read_word(self, live: Hypotheses, words: Tensor) -> Hypotheses:
        """Extend each row's hypotheses, action by action, until they generate its word. Return the word beam."""
        first_new_node = self.stacks.count
        ready = self._create_hypotheses(len(words), self.beams.word_beam)  # Their next action generates the word.
        ready_count = torch.zeros_like(words)  # This leaves out those that took the fast track.
        while live.scores.isfinite().any():
            candidates = self._score_candidates(live, words)  # (prefixes, hypotheses, actions)
            scores, places = candidates.flatten(1).topk(min(self.beams.action_beam, candidates[0].numel()))
            nodes, actions = live.nodes.gather(1, places // candidates.shape[2]), places % candidates.shape[2]

            generating_count = ((actions == GENERATE) & scores.isfinite()).sum(1)
            generating = Hypotheses(live.nodes, candidates[:, :, GENERATE])
            ready = self._merge(ready, generating, generating_count.clamp(min=self.beams.fast_track))
            ready_count += generating_count

            scores = scores.masked_fill(actions == GENERATE, -torch.inf)
            best_live = scores.amax(1)
            # Stern et al. stop once `action_beam` hypotheses are ready. That can lose the best parse of all, if it has
            # many phrases to close first. So the search also goes on while a live hypothesis beats every ready one.
            is_unfinished = (ready_count < self.beams.action_beam) | (best_live > ready.scores[:, 0])
            # Scores only fall. Once the best is too low for the word beam, to go on would change nothing.
            goes_on = is_unfinished & (best_live > ready.scores[:, -1])
            live = Hypotheses(nodes, scores.masked_fill(~goes_on[:, None], -torch.inf))
            is_live = live.scores.isfinite()
            live.nodes[is_live] = self.stacks.open_or_reduce(nodes[is_live], actions[is_live])

        is_ready = ready.scores.isfinite()
        nodes = torch.full_like(ready.nodes, EMPTY)
        nodes[is_ready] = self.stacks.generate(ready.nodes[is_ready], words[:, None].expand_as(nodes)[is_ready])
        return Hypotheses(self.stacks.keep_only(nodes, first_new_node), ready.scores)

    def _score_candidates(self, live: Hypotheses, words: Tensor) -> Tensor:
        """Return the score of each hypothesis after each action. That of GENERATE includes the word's probability."""
        rows, columns = torch.where(live.scores.isfinite())
        nodes = live.nodes[rows, columns]
        outputs = self.stacks.read_outputs(nodes)
        scores = self.network.score_actions(outputs, self.stacks.get_top_sizes(nodes))
        scores[:, GENERATE] += self.network.score_words(outputs, words[rows])
        open_phrases, opens_in_a_row = self.stacks.count_open_phrases(nodes), self.stacks.count_opens_in_a_row(nodes)
        # Closing the last phrase ends the sentence. That keeps its probability, but cannot lead to this word.
        scores[:, REDUCE].masked_fill_(open_phrases == 1, -torch.inf)
        has_opened_enough = (opens_in_a_row >= self.beams.max_opens) | (open_phrases >= _MAX_OPEN_PHRASES)
        scores[:, FIRST_OPEN:].masked_fill_(has_opened_enough[:, None], -torch.inf)
        candidates = scores.new_full((*live.scores.shape, scores.shape[1]), -torch.inf)
        candidates[rows, columns] = _drop_nan(scores + live.scores[rows, columns, None])
        return candidates

    def _merge(self, ready: Hypotheses, generating: Hypotheses, counts: Tensor) -> Hypotheses:
        """Add the best `counts` of each row of `generating` to `ready`, and keep as many as fit the word beam."""
        nodes, scores = _keep_best(generating, self.beams.word_beam)
        ranks = torch.arange(scores.shape[1], device=scores.device)
        scores = scores.masked_fill(ranks >= counts[:, None], -torch.inf)
        both = Hypotheses(torch.cat([ready.nodes, nodes], dim=1), torch.cat([ready.scores, scores], dim=1))
        return _keep_best(both, self.beams.word_beam)

    def _create_hypotheses(self, rows: int, columns: int) -> Hypotheses:
        nodes = torch.full((rows, columns), EMPTY, device=self.network.device)
        precision = torch.promote_types(self.stacks.states.dtype, torch.float32)
        return Hypotheses(nodes, torch.full_like(nodes, -torch.inf, dtype=precision))

    def _trace(self, hypotheses: Hypotheses) -> list[list[Derivation]]:
        is_filled = hypotheses.scores.isfinite()
        traces = self.stacks.trace_actions(hypotheses.nodes[is_filled].tolist())
        derivations = map(Derivation, traces, hypotheses.scores[is_filled].exp().tolist())
        return [[next(derivations) for _ in range(count)] for count in is_filled.sum(1).tolist()]


def search_sentences(network: RnngNetwork, beams: Beams, words: Ragged) -> Iterator[tuple[Pack, SearchedPrefixes]]:
    """Search sentences of word ids, a pack of prefixes at a time. None may be empty.

    The word `words.values[pack.rows[i]]` ends the prefix `pack.nodes[i]`.
    """
    numbers_per_prefix = 3 * beams.word_beam * network.create_empty_states(1).numel()
    pack_size = _STORED_NUMBERS[_name_device(network)] // numbers_per_prefix
    for pack in fill_packs(words, np.arange(len(words.values)), pack_size):
        yield pack, SearchedPrefixes(network, beams, pack)


def _name_device(network: RnngNetwork) -> str:
    return "cpu" if network.device.type == "cpu" else "gpu"


def _keep_best(hypotheses: Hypotheses, count: int) -> Hypotheses:
    scores, columns = hypotheses.scores.topk(min(count, hypotheses.scores.shape[1]))
    return Hypotheses(hypotheses.nodes.gather(1, columns), scores)


def _drop_nan(scores: Tensor) -> Tensor:
    """A hypothesis whose score cannot be computed counts as an empty place."""
    return scores.nan_to_num(nan=-torch.inf, neginf=-torch.inf)


def _to_nats(surprisals: Tensor) -> NDArray[np.float64]:
    """Where no hypothesis is left, the surprisal is missing. Rounding must not take a certain word's below 0."""
    nats = surprisals.cpu().double().numpy()
    return np.where(np.isfinite(nats), np.maximum(nats, 0.0), np.nan)
