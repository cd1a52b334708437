"""The entry of an n-gram model in a study."""

from collections.abc import Iterator
from typing import ClassVar, Literal

from pydantic import Field

from gardenpath.io.settings import IdleSetting
from gardenpath.models.settings import Trainable


class Ngram(Trainable):
    type: Literal["ngram"] = "ngram"
    order: int = Field(default=5, ge=1, le=6)  # KenLM's wheels are compiled for orders up to 6.

    is_neural: ClassVar[bool] = False

    def refuse_impossible_settings(self) -> None:
        self.refuse_changed(["temperature", "entropy"], "an n-gram model gives the probability of one word at a time")

    def find_idle_settings(self) -> Iterator[IdleSetting]:
        yield from super().find_idle_settings()
        if self.corpus and self.corpus.presentation == "ordered" and len(self.corpus.source) > 1:
            yield IdleSetting("presentation", "an n-gram model's counts are the same in any order")
