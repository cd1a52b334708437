"""The entries of word-level networks in a study."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import PositiveFloat, PositiveInt, model_validator

from gardenpath.io.settings import IdleSetting, Source
from gardenpath.models.settings import Dropout, Neural, Share


class Recurrent(Neural):
    """The entry of a recurrent network, which can also learn to tag each word."""

    supertags: Source | None = None
    supertag_weight: PositiveFloat = 1.0

    @property
    def annotation_sources(self) -> dict[str, str]:
        return {"supertags": self.supertags} if self.supertags else {}

    def find_idle_settings(self) -> Iterator[IdleSetting]:
        yield from super().find_idle_settings()
        if not self.supertags:
            for key in self.find_changed(["supertag_weight"]):
                yield IdleSetting(key, "the model has no 'supertags'")

    def dump_training_settings(self) -> dict[str, Any]:
        settings = super().dump_training_settings()
        if self.supertags:
            return settings | {"supertags": Path(self.supertags).name}
        # Without these keys, the checkpoints of earlier releases are still recognised.
        return {key: value for key, value in settings.items() if key not in ("supertags", "supertag_weight")}


class Lstm(Recurrent):
    has_hidden_states: ClassVar[bool] = True

    type: Literal["lstm"] = "lstm"
    embedding_size: PositiveInt = 256
    vocabulary: Source | None = None

    scoring_keys: ClassVar[tuple[str, ...]] = ("vocabulary",)

    @property
    def vocabulary_file(self) -> Path | None:
        """The word list of a checkpoint file, which by default lies beside it. Any other LSTM has None."""
        if self.source is None or not Path(self.source).is_file():
            return None
        return Path(self.vocabulary) if self.vocabulary else Path(self.source).with_name("vocab.txt")

    def find_idle_settings(self) -> Iterator[IdleSetting]:
        yield from super().find_idle_settings()
        if self.vocabulary and self.vocabulary_file is None:
            yield IdleSetting("vocabulary", "only an LSTM from a checkpoint file needs one")

    def dump_scoring_settings(self) -> dict[str, Any]:
        settings = super().dump_scoring_settings()
        if self.corpus:
            del settings["vocabulary"]  # The trained folder has its own.
        elif self.vocabulary_file and self.vocabulary_file.is_file():
            settings["vocabulary"] = str(self.vocabulary_file)
        return settings


class Onlstm(Recurrent):
    has_hidden_states: ClassVar[bool] = True

    type: Literal["onlstm"] = "onlstm"
    embedding_size: PositiveInt = 256
    chunk_size: PositiveInt = 8

    @model_validator(mode="after")
    def _check_chunk_size(self) -> Self:
        return self.require_hidden_size_divisible_by("chunk_size")


class Gpt(Neural):
    has_hidden_states: ClassVar[bool] = True

    type: Literal["gpt"] = "gpt"
    layers: PositiveInt = 4
    heads: PositiveInt = 4
    dropout: Dropout = 0.1
    learning_rate: PositiveFloat = 0.002
    warm_up: Share = 0.05

    @model_validator(mode="after")
    def _check_heads(self) -> Self:
        return self.require_hidden_size_divisible_by("heads")
