"""The entry of a BabyBERTa-style model in a study."""

from typing import ClassVar, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from gardenpath.models.huggingface.settings import Masked
from gardenpath.models.options import MaskedMethod
from gardenpath.models.settings import Dropout, Neural, Scoring, Share


class Babyberta(Neural):
    has_hidden_states: ClassVar[bool] = True

    type: Literal["babyberta"] = "babyberta"
    layers: PositiveInt = 8
    heads: PositiveInt = 8
    subwords: int = Field(default=8192, ge=300)  # The 256 bytes are among them.
    dropout: Dropout = 0.1
    learning_rate: PositiveFloat = 0.0005
    warm_up: Share = 0.1
    method: MaskedMethod = "holistic"

    scoring_keys: ClassVar[tuple[str, ...]] = ("method",)

    @model_validator(mode="after")
    def _check_heads(self) -> Self:
        return self.require_hidden_size_divisible_by("heads")

    def convert_to_masked(self) -> Masked:
        """Return the entry by which the trained folder is scored, as that of any masked Hugging Face model is."""
        scoring = self.model_dump(include={"name", "method", *Scoring.model_fields})
        return Masked(source=self.source or "", **scoring)

    @property
    def gives_surprisal(self) -> bool:
        return self.convert_to_masked().gives_surprisal

    def refuse_impossible_settings(self) -> None:
        self.convert_to_masked().refuse_impossible_settings()
