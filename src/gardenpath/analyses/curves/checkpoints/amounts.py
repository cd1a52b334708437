"""How far a checkpoint has been trained, from its settings or from its name."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.io.files import read_json
from gardenpath.io.settings import COUNT_PATTERN, parse_count
from gardenpath.models.huggingface.settings import HuggingFaceSettings

# The whole name must be understood. In `stage2-step1000`, the count may have started again after the first stage.
_FIRST_STAGE = r"(?:stage1[-_])?"
_STEPS = rf"(?:global_)?step[-_]?(?P<steps>{COUNT_PATTERN})"
_TOKENS = rf"tokens[-_]?(?P<tokens>{COUNT_PATTERN})"
_NAMES = [re.compile(_FIRST_STAGE + name) for name in (_STEPS, _TOKENS, f"{_STEPS}[-_]{_TOKENS}")]
# The Trainer of transformers numbers its folders by steps. Other programs number checkpoints one by one.
_TRAINER_FOLDER = re.compile(r"checkpoint-(\d+)")
_TRAINER_FILE = "trainer_state.json"
_MAX_STEPS = 10**12


class Amount(NamedTuple):
    """A step is one update of the weights. None stands for an amount that is not known."""

    steps: int | None = None
    tokens: int | None = None


def find_amount(model: HuggingFaceSettings) -> Amount:
    """A setting counts for more than the name, in which tokens are rounded."""
    named = read_amount(str(model.revision)) if model.has_revision else Amount()
    steps = _choose_first_known(model.train_steps, named.steps, _read_trainer_steps(model))
    from_steps = steps * model.tokens_per_step if steps is not None and model.tokens_per_step else None
    return Amount(steps, _choose_first_known(model.train_tokens, from_steps, named.tokens))


def read_amount(revision: str) -> Amount:
    """Read a name such as `step1000` or `step1000-tokens4B`."""
    for name in _NAMES:
        if match := name.fullmatch(revision.lower()):
            return Amount(**{unit: parse_count(count) for unit, count in match.groupdict().items()})
    return Amount()


def _read_trainer_steps(model: HuggingFaceSettings) -> int | None:
    """The Trainer's own count comes first, since a folder may have been renamed, as after its epoch."""
    folder = Path(model.source)
    match, path = _TRAINER_FOLDER.fullmatch(folder.name), folder / _TRAINER_FILE
    # Finished models of different runs have this file too, and are no checkpoints.
    if not ((match or model.has_revision) and path.is_file()):
        return None
    with suppress(GardenpathError):
        state = read_json(path)
        steps = state.get("global_step") if isinstance(state, dict) else None
        if type(steps) is int and 0 <= steps <= _MAX_STEPS:
            return steps
    return int(match[1]) if match else None


def _choose_first_known(*amounts: int | None) -> int | None:
    return next((amount for amount in amounts if amount is not None), None)
