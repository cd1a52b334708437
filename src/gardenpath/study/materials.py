"""The `suites:`, `pairs:` and `design:` entries of a study."""

from typing import Literal

from pydantic import Field, PositiveInt

from gardenpath.settings import OneOrMore, Settings, Source

Metric = Literal["sum", "mean", "median", "range", "max", "min"]
Comparison = Literal["sentence", "one-prefix", "two-prefix"]


class SuiteSource(Settings):
    source: Source
    name: str | None = None
    circuit: str | None = None
    predictions: OneOrMore[str] | None = None
    metric: Metric | None = None
    attach_punctuation: bool | None = None
    sheet: str | None = None
    columns: dict[Literal["item", "condition", "region_number", "region_name", "content"], str] = Field(
        default_factory=dict
    )
    regions: list[str] | None = None


class PairSource(Settings):
    source: Source
    compare: Comparison = "sentence"
    sample: PositiveInt | None = None
    seed: int = Field(default=1, ge=0)
    sheet: str | None = None


class Design(Settings):
    """An experiment described by the columns of its own results file."""

    name: str = "experiment"
    condition: str = "condition"
    item: str = "item"
    region: str = "region"
    critical: OneOrMore[str] = Field(default_factory=list)
    contrasts: OneOrMore[str] = Field(min_length=1)
