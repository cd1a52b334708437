"""The hidden states of word-level networks. They are run one layer at a time, over a tree of prefixes."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gardenpath.models.protocol import ErasureInfo
from gardenpath.models.states.encoder import Edit, Encoder, Line, identify_states
from gardenpath.models.tokens.word_level import create_word_level_tokens
from gardenpath.models.word_lm.networks.gpt import GptNetwork
from gardenpath.models.word_lm.scorer import WordModel
from gardenpath.neural.full_precision import full_precision
from gardenpath.neural.inference.prefix_tree import Pack
from gardenpath.ragged import Indexes, Ragged
from gardenpath.text import Sentence

_Step = Callable[[Tensor, Tensor, Tensor], tuple[Tensor, Tensor]]  # (inputs, hidden, cell) -> (hidden, cell)


@dataclass
class _LayeredNetwork:
    """A network that shows all its layers, and may have one of them edited. It can take the network's own place."""

    network: Any
    spares_start: bool
    edit: Edit | None = None

    @property
    def pack_nodes(self) -> int:
        return int(self.network.pack_nodes)

    def compute_tree_states(self, pack: Pack) -> Tensor:
        return self.compute_layers(pack)[-1]

    def compute_logits(self, states: Tensor) -> Tensor:
        logits: Tensor = self.network.compute_logits(states)
        return logits

    def to(self, device: torch.device, dtype: torch.dtype) -> Any:
        return self.network.to(device, dtype)

    def eval(self) -> Any:
        return self.network.eval()

    def compute_layers(self, pack: Pack) -> list[Tensor]:
        """Return the (nodes, width) states of each layer."""
        device = self.network.embedding.weight.device
        is_spared = torch.tensor((pack.depths == 0) & self.spares_start, device=device)[:, None]
        states, layers = torch.tensor(pack.tokens, device=device), []
        for number, compute in enumerate(self._list_stages(pack, device)):
            states = compute(states)
            if self.edit and self.edit.layer == number:
                states = torch.where(is_spared, states, self.edit.change(states))
            layers.append(states)
        return layers

    def _list_stages(self, pack: Pack, device: torch.device) -> list[Callable[[Tensor], Tensor]]:
        """Return the function by which each layer follows from the one below it. The first takes the tokens."""
        network = self.network
        if isinstance(network, GptNetwork):
            return _list_gpt_stages(network, pack, device)
        lstm = network.lstm
        steps: list[_Step]
        if isinstance(lstm, nn.LSTM):
            steps = [partial(_step_lstm, weights) for weights in lstm.all_weights]
        else:
            steps = [partial(_step_ordered_lstm, layer) for layer in lstm.layers]
        return [network.embedding, *(partial(_run_through_tree, step, pack, lstm.hidden_size) for step in steps)]


def _list_gpt_stages(network: GptNetwork, pack: Pack, device: torch.device) -> list[Callable[[Tensor], Tensor]]:
    positions = torch.tensor(pack.depths, device=device).clamp(max=network.position.num_embeddings - 1)
    mask = torch.tensor(pack.compute_visibility(), device=device)

    def embed(tokens: Tensor) -> Tensor:
        states: Tensor = network.embedding(tokens) + network.position(positions)
        return states

    def run_block(block: nn.Module, states: Tensor) -> Tensor:
        outputs: Tensor = block(states[None], mask)[0]
        if block is network.blocks[-1]:
            outputs = network.norm(outputs)
        return outputs

    return [embed, *(partial(run_block, block) for block in network.blocks)]


def _run_through_tree(step: _Step, pack: Pack, width: int, inputs: Tensor) -> Tensor:
    """Run one recurrent layer. An edit of its output reaches the layer above, and not the layer's own memory."""
    parents, depths = (torch.tensor(ids, device=inputs.device) for ids in (pack.parents, pack.depths))
    hidden, cell = inputs.new_zeros(2, len(inputs) + 1, width)  # The spare row is what a root's parent, -1, points at.
    for level in depths.argsort(stable=True).split(depths.bincount().tolist()):
        hidden[level], cell[level] = step(inputs[level], hidden[parents[level]], cell[parents[level]])
    states: Tensor = hidden[:-1]
    return states


def _step_lstm(weights: Any, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    from_input, from_hidden, input_bias, hidden_bias = weights
    gates = inputs @ from_input.T + input_bias + hidden @ from_hidden.T + hidden_bias
    write, forget, candidate, output = gates.chunk(4, dim=1)
    cell = forget.sigmoid() * cell + write.sigmoid() * candidate.tanh()
    return output.sigmoid() * cell.tanh(), cell


def _step_ordered_lstm(layer: nn.Module, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    outputs, cell = layer(inputs[None], hidden, cell)
    return outputs[0], cell


class WordEncoder(Encoder):
    is_causal = True
    window = math.inf

    def __init__(self, model: WordModel, name: str) -> None:
        self.model, self.name = model, name
        self.layered: Any
        if isinstance(model.network, _LayeredNetwork):  # it has been edited already
            self.layered = model.network
        else:
            self.layered = _LayeredNetwork(model.network, bool(model.start_token))
        network: Any = self.layered.network
        self.top_layer = len(network.blocks) if isinstance(network, GptNetwork) else network.lstm.num_layers
        self.random_seed: int | None = None

    @property
    def identity(self) -> dict[str, object]:
        identity = identify_states(self.model.info)
        if self.random_seed is None:
            return identity
        return identity | {"erasure": None, "random_weights": self.random_seed}

    def cut_into_lines(self, sentences: Sequence[Sentence]) -> tuple[Ragged, list[Line]]:
        """A network that was trained on single sentences starts afresh at each sentence of a text."""
        model = self.model
        encodings = [model.vocabulary.encode(sentence) for sentence in sentences]
        lines: list[Line] = []
        for number, encoding in enumerate(encodings):
            for part, words in enumerate(encoding.sentences):
                opening = [token for token in [model.separator if part else model.start_token] if token]
                if part == 0 or not model.carries_state:
                    lines.append(Line(number, [], []))
                lines[-1].ids.extend(model.id_of_word[word] for word in [*opening, *words])
                lines[-1].is_own.extend([False] * len(opening) + [True] * len(words))
        return create_word_level_tokens(encodings), lines

    @torch.inference_mode()
    @full_precision()
    def compute_layers(self, ids: Indexes) -> list[Tensor]:
        return [states.unflatten(0, ids.shape) for states in self.layered.compute_layers(_pack_lines(ids))]

    @torch.inference_mode()
    @full_precision()
    def compute_logits(self, ids: Indexes, edit: Edit | None = None) -> Tensor:
        network = _LayeredNetwork(self.layered.network, self.layered.spares_start, edit) if edit else self.layered
        logits: Tensor = network.compute_logits(network.compute_tree_states(_pack_lines(ids))).unflatten(0, ids.shape)
        return logits

    def randomise_weights(self, seed: int) -> Encoder:
        network = copy.deepcopy(self.layered.network)
        device = network.embedding.weight.device
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            _reset_weights(network.cpu())
        untrained = copy.copy(self)
        untrained.layered, untrained.random_seed = _LayeredNetwork(network.to(device), self.layered.spares_start), seed
        return untrained

    def edit_model(self, edit: Edit, erasure: ErasureInfo) -> None:
        self.layered.edit = edit
        self.model.network = self.layered
        self.model.info["erasure"] = erasure


def _reset_weights(network: Any) -> None:
    """Draw the weights as they are drawn before training. PyTorch's own embeddings would be many times as large."""
    for module in network.modules():
        if isinstance(module, nn.Linear | nn.LayerNorm | nn.LSTM):
            module.reset_parameters()
    nn.init.uniform_(network.embedding.weight, -0.1, 0.1)
    if isinstance(network, GptNetwork):
        for weight in network.parameters():
            if weight.ndim > 1:
                nn.init.normal_(weight, std=0.02)


def _pack_lines(ids: Indexes) -> Pack:
    """Return lines of one length as a forest in which each line is a tree of its own."""
    nodes = np.arange(ids.size)
    depths = nodes % ids.shape[1]
    parents = np.where(depths == 0, -1, nodes - 1)
    return Pack(ids.ravel(), parents, depths, ends=nodes - depths + ids.shape[1], nodes=nodes, rows=nodes)
