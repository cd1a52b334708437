"""The keys that say where labelled sentences are, and how their files are read."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from gardenpath.io.settings import OneOrMore, Settings, Source

COLA = "cola"
DATASET_KIND = "acceptability"

Role = Literal["sentence", "label", "rating", "participant", "split", "phenomenon"]


class LabelSpellings(Settings):
    acceptable: OneOrMore[str] = Field(min_length=1)
    unacceptable: OneOrMore[str] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_they_differ(self) -> Self:
        if shared := {each.casefold() for each in self.acceptable} & {each.casefold() for each in self.unacceptable}:
            raise ValueError(f"'{min(shared)}' is both acceptable and unacceptable. Remove one.")
        return self


class LabelledSource(Settings):
    """docs/acceptability.md explains the keys."""

    source: OneOrMore[Source] = Field(min_length=1)
    train: OneOrMore[Source] = Field(default_factory=list)
    train_sample: PositiveInt | None = None
    columns: dict[Role, str] = Field(default_factory=dict)
    labels: LabelSpellings | None = None
    z_scores: bool = True
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None

    @model_validator(mode="after")
    def _check_cola_stands_alone(self) -> Self:
        if COLA in self.source and len(self.source) > 1:
            raise ValueError("'source' has 'cola' beside other files, which would be pooled. Give each a study.")
        return self
