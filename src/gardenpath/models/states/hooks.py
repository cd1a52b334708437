"""Changing one layer of a Hugging Face network while it runs. Each position is changed apart from the others, so a
tree of prefixes that is packed into one sequence gets the same values as its sentences would alone.
"""

from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor, nn

from gardenpath.errors import GardenpathError
from gardenpath.models.states.encoder import Edit
from gardenpath.neural.full_precision import full_precision

_PROBE_IDS = ((5, 6, 7, 8), (9, 8, 6, 5))


def find_body(network: Any) -> Any:
    """Return the part of the network that turns tokens into the last layer's states."""
    return getattr(network.base_model, "decoder", network.base_model)


def install_edit(network: Any, edit: Edit, spares_start: bool) -> ExitStack:
    """Make the network apply the edit, until the returned stack is closed."""
    body, hooks = find_body(network), ExitStack()
    positions: Tensor | None = None

    def note_positions(_: nn.Module, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        nonlocal positions
        positions = keywords.get("position_ids")  # In a pack, each tree has its own start.

    def change_states(states: Tensor) -> Tensor:
        if not spares_start:
            return edit.change(states)
        position = torch.arange(states.shape[1], device=states.device) if positions is None else positions
        return torch.where(position.to(states.device)[..., None] == 0, states, edit.change(states))

    def change_input(_: nn.Module, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if arguments:
            return (change_states(arguments[0]), *arguments[1:]), keywords
        return arguments, keywords | {"hidden_states": change_states(keywords["hidden_states"])}

    def change_output(_: nn.Module, arguments: tuple[Any, ...], output: Any) -> None:
        output.last_hidden_state = change_states(output.last_hidden_state)

    top_layer = network.config.get_text_config().num_hidden_layers
    if edit.layer == top_layer:
        hooks.enter_context(body.register_forward_hook(change_output))
    else:
        stacks = (module for module in body.modules() if isinstance(module, nn.ModuleList))
        blocks = next(stack for stack in stacks if len(stack) == top_layer)
        hooks.enter_context(blocks[edit.layer].register_forward_pre_hook(change_input, with_kwargs=True))
    hooks.enter_context(body.register_forward_pre_hook(note_positions, with_kwargs=True))
    return hooks


def require_editable(network: Any, layer: int, name: str) -> None:
    """Stop unless an edit meets exactly the layer's states, and nothing about the tokens gets past them."""
    try:
        is_editable = _test_edit(network, layer)
    except (StopIteration, AttributeError, KeyError, TypeError, RuntimeError):
        is_editable = False
    if not is_editable:
        raise GardenpathError(
            f"Nothing can be erased from layer {layer} of {name}, since its network does not pass everything from one "
            "block to the next in the usual way. Choose another model."
        )


@torch.no_grad()
@full_precision()
def _test_edit(network: Any, layer: int) -> bool:
    """Give two inputs the first one's states. Their logits must then be the same."""
    ids = torch.tensor(_PROBE_IDS, device=next(network.parameters()).device)
    plain = network(input_ids=ids, output_hidden_states=True)
    seen: list[Tensor] = []

    def copy_first_line(states: Tensor) -> Tensor:
        seen.append(states.clone())
        return states[[0, 0]]

    with install_edit(network, Edit(layer, copy_first_line), spares_start=False):
        logits = network(input_ids=ids).logits
    meets_layer = len(seen) == 1 and torch.allclose(seen[0].cpu(), plain.hidden_states[layer].cpu(), 0.01, 0.001)
    plain_gap, gap = ((each[0] - each[1]).abs().max() for each in (plain.logits, logits))
    return meets_layer and bool(gap <= 0.01 * plain_gap)
