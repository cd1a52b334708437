"""The true values from which an experiment is simulated."""

from typing import TypedDict

from pydantic import Field, PositiveInt

from gardenpath.io.settings import Settings


class TruthOptions(TypedDict, total=False):
    """The keys of `Truth`, as keyword arguments of the public functions."""

    participants: int
    items: int | None
    slope: float
    extra_cost: float
    intercept: float
    per_character: float
    per_zipf: float
    participant_sd: float
    slope_sd: float
    sentence_sd: float
    cost_sd: float
    noise: float
    error_rate: float


class Truth(Settings):
    """The true values of a simulated experiment. The defaults resemble the iMaze data of Wilcox et al. (2021)."""

    participants: PositiveInt = 40
    items: PositiveInt | None = None  # per suite; by default all that it has
    slope: float = 12.0  # ms per bit of surprisal
    extra_cost: float = 100.0  # ms per word by which each contrast exceeds what its words explain
    intercept: float = 650.0  # ms
    per_character: float = 10.0  # ms per character of the word
    per_zipf: float = -5.0  # ms per unit of the word's Zipf frequency
    participant_sd: float = Field(default=150.0, ge=0)  # ms, of the participants' intercepts
    slope_sd: float = Field(default=4.0, ge=0)  # ms per bit, of the participants' slopes
    sentence_sd: float = Field(default=40.0, ge=0)  # ms, of the sentences' intercepts
    cost_sd: float = Field(default=40.0, ge=0)  # ms, of the extra cost between items, and also between participants
    noise: float = Field(default=0.33, ge=0)  # the SD of a log reading time around its mean
    error_rate: float = Field(default=0.02, ge=0, lt=1)  # the share of wrong choices
