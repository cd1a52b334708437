"""The key `erase` of a model's entry."""

from typing import Literal

from pydantic import Field, NonNegativeInt

from gardenpath.corpora.probing.settings import DEFAULT_SENTENCES, SentenceCount, TaskSource
from gardenpath.models.states.settings import Pooling


class Erasure(TaskSource):
    layer: NonNegativeInt
    method: Literal["leace", "inlp"] = "leace"
    random: bool = False  # Whether to remove as many random directions instead, as a control.
    seed: int = Field(default=1, ge=0, lt=2**32)  # of the random directions
    max_rank: NonNegativeInt | None = None
    sentences: SentenceCount = DEFAULT_SENTENCES
    pooling: Pooling = "mean"
