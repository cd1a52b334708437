"""The hidden states of causal and masked Hugging Face models."""

import copy
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gardenpath.errors import GardenpathError
from gardenpath.models.families import get_family
from gardenpath.models.huggingface import hub
from gardenpath.models.huggingface.masked import MaskedModel
from gardenpath.models.huggingface.transformer import TransformerModel
from gardenpath.models.protocol import ErasureInfo
from gardenpath.models.states import hooks
from gardenpath.models.states.encoder import Edit, Encoder, Line, identify_states
from gardenpath.neural.devices import choose_device
from gardenpath.neural.full_precision import full_precision
from gardenpath.neural.inference.kernels import Forwards, find_faster_forwards, replace_forwards
from gardenpath.ragged import Indexes, Ragged
from gardenpath.text import Sentence


class HuggingFaceEncoder(Encoder):
    def __init__(self, model: TransformerModel | MaskedModel) -> None:
        self.model, self.pretrained = model, model.pretrained
        self.name = model.spec.name
        self.top_layer = self.pretrained.config.get_text_config().num_hidden_layers
        self.window = self.pretrained.window
        self.is_causal = isinstance(model, TransformerModel)
        self.opening_ids: list[int] = model.start_ids if isinstance(model, TransformerModel) else model.opening_ids
        self.closing_ids: list[int] = [] if isinstance(model, TransformerModel) else model.closing_ids
        self.has_start_token = self.is_causal and bool(self.opening_ids)
        self._checked_layers: set[int] = set()

    @property
    def identity(self) -> dict[str, object]:
        return identify_states(self.model.info) | get_family(self.model.spec.type).find_library_versions()

    @property
    def network(self) -> nn.Module:
        return self.model.engine.network

    @property
    def forwards(self) -> Forwards:
        """The faster kernels that the engine has found to be right for this network."""
        return self.model.engine.shortcuts.forwards

    def cut_into_lines(self, sentences: Sequence[Sentence]) -> tuple[Ragged, list[Line]]:
        encodings = self.pretrained.encode(sentences)
        lines = []
        for number, ids in enumerate(encodings.ids):
            is_own = [False] * len(self.opening_ids) + [True] * len(ids) + [False] * len(self.closing_ids)
            lines.append(Line(number, [*self.opening_ids, *ids.tolist(), *self.closing_ids], is_own))
        return encodings.tokens, lines

    def compute_layers(self, ids: Indexes) -> list[Tensor]:
        if not self._has_usual_layers:
            raise GardenpathError(
                f"The network of {self.name} does not give its embeddings and then one state for each layer, so its "
                "layers cannot be told apart. Choose another model."
            )
        layers = self._run_body(ids)
        # transformers notes a layer's states before a hook changes them. Erasing twice is the same as erasing once.
        if edit := self._get_own_edit():
            layers[edit.layer] = edit.change(layers[edit.layer])
        return layers

    def compute_logits(self, ids: Indexes, edit: Edit | None = None) -> Tensor:
        if edit and edit.layer not in self._checked_layers:
            hooks.require_editable(self.network, edit.layer, self.name)
            self._checked_layers.add(edit.layer)
        with hooks.install_edit(self.network, edit, self.has_start_token) if edit else nullcontext():
            logits: Tensor = self._call(self.network, ids).logits
        return logits

    def randomise_weights(self, seed: int) -> Encoder:
        return _UntrainedEncoder(self.model, seed)

    def edit_model(self, edit: Edit, erasure: ErasureInfo) -> None:
        self.pretrained.erasure = erasure
        self.pretrained.alter_network = _LastingEdit(edit, self.has_start_token, self.name)
        if "engine" in vars(self.model):  # The engine's shortcuts must be checked again, with the edit in place.
            del self.model.engine

    def _get_own_edit(self) -> Edit | None:
        alteration = self.pretrained.alter_network
        return alteration.edit if isinstance(alteration, _LastingEdit) else None

    @cached_property
    def _has_usual_layers(self) -> bool:
        """Whether the first states are embeddings, which do not depend on a token three places earlier."""
        first, second = (self._run_body(np.array([[token, 6, 7, 8]])) for token in (5, 9))
        return len(first) == self.top_layer + 1 and torch.allclose(first[0][0, -1], second[0][0, -1], atol=1e-5)

    def _run_body(self, ids: Indexes) -> list[Tensor]:
        return list(self._call(hooks.find_body(self.network), ids, output_hidden_states=True).hidden_states or ())

    def _call(self, module: nn.Module, ids: Indexes, **options: bool) -> Any:
        tokens = torch.tensor(ids, device=next(self.network.parameters()).device)
        if self.is_causal:
            options["use_cache"] = False
        with replace_forwards(self.forwards), torch.inference_mode(), full_precision():
            return module(input_ids=tokens, attention_mask=torch.ones_like(tokens), **options)


class _LastingEdit:
    """Installs an edit in each network that the model loads."""

    def __init__(self, edit: Edit, spares_start: bool, name: str) -> None:
        self.edit, self.spares_start, self.name = edit, spares_start, name

    def __call__(self, network: nn.Module) -> None:
        hooks.require_editable(network, self.edit.layer, self.name)
        hooks.install_edit(network, self.edit, self.spares_start)


class _UntrainedEncoder(HuggingFaceEncoder):
    def __init__(self, model: TransformerModel | MaskedModel, seed: int) -> None:
        super().__init__(model)
        self.seed = seed

    @property
    def identity(self) -> dict[str, object]:
        return super().identity | {"erasure": None, "random_weights": self.seed}

    @cached_property
    def network(self) -> nn.Module:
        spec, config = self.model.spec, copy.deepcopy(self.pretrained.config)
        build = partial(hub.choose_loader(config).from_config, trust_remote_code=spec.trust_remote_code)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(self.seed)
            network: nn.Module = build(config, dtype=getattr(torch, spec.precision))
        return network.to(choose_device(spec.device)).eval().requires_grad_(False)

    @cached_property
    def forwards(self) -> Forwards:
        return find_faster_forwards(self.network)

    def _get_own_edit(self) -> None:
        return None
