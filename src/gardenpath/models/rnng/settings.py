"""The entry of an RNNG in a study."""

from typing import ClassVar, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from gardenpath.models.settings import Dropout, TrainedOnTrees

MAX_BEAM = 10_000


class Rnng(TrainedOnTrees):
    type: Literal["rnng"] = "rnng"
    dropout: Dropout = 0.3
    test_trees: PositiveInt = 500  # After training, at most so many held-out sentences are parsed.
    action_beam: int = Field(default=100, ge=1, le=MAX_BEAM)
    word_beam: int = Field(default=10, ge=1, le=MAX_BEAM)
    fast_track: int = Field(default=5, ge=0, le=MAX_BEAM)

    scoring_keys: ClassVar[tuple[str, ...]] = ("action_beam", "word_beam", "fast_track")

    @model_validator(mode="after")
    def _check_beams(self) -> Self:
        for smaller, larger in (("word_beam", "action_beam"), ("fast_track", "word_beam")):
            if getattr(self, smaller) > getattr(self, larger):
                raise ValueError(
                    f"'{smaller}' ({getattr(self, smaller)}) is larger than '{larger}' ({getattr(self, larger)}). "
                    "Lower the first, or raise the second."
                )
        return self

    @property
    def gives_entropy(self) -> bool:
        return False

    def refuse_impossible_settings(self) -> None:
        self.refuse_changed(["start_token"], "an RNNG starts each sentence from an empty stack")
        self.refuse_changed(
            ["entropy", "temperature"], "an RNNG's search finds the probability of just the actual word"
        )
        if self.context_limit != "sentence":
            self.refuse_changed(["context_limit"], "an RNNG parses each sentence from its start")

    def double_beams(self) -> Self:
        return self.model_copy(update={key: 2 * getattr(self, key) for key in self.scoring_keys})
