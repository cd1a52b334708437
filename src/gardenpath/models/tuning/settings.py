"""The keys of fine-tuning, which the analyses that use it share, and which models can be fine-tuned."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from gardenpath.io.settings import IdleSetting, Settings
from gardenpath.models.babyberta.settings import Babyberta
from gardenpath.models.huggingface.settings import HuggingFaceSettings
from gardenpath.models.settings import Dropout, ModelSettings, Share
from gardenpath.models.word_lm.settings import Gpt, Lstm, Onlstm

_PRETRAINED_RATE = 5e-5  # as in the BabyLM Challenge
_SMALL_NETWORK_RATE = 3e-4
_HEAD_ONLY_RATE = 1e-3


class Tuning(Settings):
    """An analysis subclasses this, so that these keys stand beside its own. docs/fine_tuning.md explains them."""

    epochs: int = Field(default=3, ge=1, le=1000)
    learning_rate: PositiveFloat | None = None
    batch_size: PositiveInt = 32
    warm_up: Share = 0.1
    dropout: Dropout = 0.1
    seeds: int = Field(default=3, ge=1, le=100)
    frozen: bool = False
    held_out: float = Field(default=0.1, ge=0, le=0.5)
    check_every: PositiveInt | None = None
    patience: PositiveInt = 3
    max_tokens: int = Field(default=128, ge=8)
    checkpoint_seconds: NonNegativeFloat = 300

    @property
    def seed_list(self) -> list[int]:
        return list(range(1, self.seeds + 1))

    @property
    def stops_early(self) -> bool:
        """With a single check there is nothing to choose, and so every example is trained on."""
        return self.held_out > 0 and (self.epochs > 1 or self.check_every is not None)

    def dump_tuning(self) -> dict[str, Any]:
        """Return the keys of one run, as plain values."""
        return self.model_dump(mode="json", include=set(TUNING_KEYS) - {"seeds"})

    def choose_learning_rate(self, model: ModelSettings) -> float:
        if self.learning_rate is not None:
            return self.learning_rate
        if self.frozen:
            return _HEAD_ONLY_RATE
        return _PRETRAINED_RATE if isinstance(model, HuggingFaceSettings) else _SMALL_NETWORK_RATE

    def find_idle_tuning_keys(self) -> Iterator[IdleSetting]:
        if self.held_out == 0:
            for key in self.find_changed(["check_every", "patience"]):
                yield IdleSetting(key, "'held_out' is 0, and so fine-tuning does not stop early")
        elif not self.stops_early:
            for key in self.find_changed(["held_out", "patience"]):
                yield IdleSetting(key, "fine-tuning cannot stop early in one epoch without 'check_every'")


TUNING_KEYS = tuple(Tuning.model_fields)


def explain_why_not_tunable(model: ModelSettings) -> str | None:
    """Return None if the model can be fine-tuned, and else a reason that follows the word `since`."""
    if model.erase:
        return "its eraser would no longer fit once its weights had changed"
    if isinstance(model, HuggingFaceSettings | Babyberta | Lstm | Onlstm | Gpt):
        return None
    return f"a model of the type '{model.type}' has no network that can be fine-tuned"
