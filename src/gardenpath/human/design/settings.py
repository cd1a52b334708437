"""An entry under the study key `design`."""

import re
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from gardenpath.errors import suggest_spelling
from gardenpath.human.settings import Selection
from gardenpath.io.settings import OneOrMore, Settings

MAX_FACTORS = 3


def _spell_truth_values(levels: object) -> object:
    """YAML reads the level `true` as a truth value."""
    if isinstance(levels, dict):
        return {name: _spell_truth_values(value) for name, value in levels.items()}
    if isinstance(levels, list):
        return [_spell_truth_values(value) for value in levels]
    return str(levels).lower() if isinstance(levels, bool) else levels


class Design(Settings):
    """An experiment, described by its factors or by contrasts between its conditions.

    Attributes:
        name: The name under which it is reported.
        condition: The data's column of conditions. `item` and `region` likewise.
        critical: The regions in which the effects are expected.
        contrasts: The differences between conditions whose underprediction is measured.
        factors: The names of columns of the data or the stimuli, or of parts of the conditions' names.
        levels: How a condition's name gives its levels: a pattern such as `{a}_{b}`, or the levels of each name.
        reference: For some factors, the level that is subtracted from the others.
        where: The values that the experiment's rows have in some columns of the data.
        suite: The suite that holds its stimuli.
        regions_after: How many regions after each critical one are analysed too.
        correlations: Whether the condition model is first tried with correlations between its random effects.
    """

    name: str = "experiment"
    condition: str = "condition"
    item: str = "item"
    region: str = "region"
    critical: OneOrMore[str] = Field(default_factory=list)
    contrasts: OneOrMore[str] = Field(default_factory=list)
    factors: OneOrMore[str] = Field(default_factory=list)
    levels: Annotated[dict[str, OneOrMore[str]] | str | None, BeforeValidator(_spell_truth_values)] = None
    reference: dict[str, bool | str] = Field(default_factory=dict)
    where: Selection = Field(default_factory=dict)
    suite: str | None = None
    regions_after: int = Field(default=2, ge=0, le=10)
    correlations: bool = False

    @property
    def place(self) -> str:
        """How a message refers to this design."""
        return f"The design '{self.name}'" if self.find_changed(["name"]) else "'design'"

    @property
    def label_columns(self) -> list[str]:
        """The names that may be columns of the data."""
        return [*self.factors, *self.where]

    @model_validator(mode="after")
    def _check_factors(self) -> Self:
        if not self.factors:
            if not self.contrasts:
                raise ValueError("give the experiment's 'factors', or the 'contrasts' between its conditions.")
            if idle := self.find_changed(["levels", "reference", "suite", "regions_after", "correlations"]):
                raise ValueError(f"'{idle[0]}' needs 'factors'. Add them, or remove it.")
            return self
        if len(self.factors) == 1 and ", " in self.factors[0]:
            raise ValueError(f"put several 'factors' in brackets, as in [{self.factors[0]}].")
        if len(self.factors) > MAX_FACTORS or len(set(self.factors)) < len(self.factors):
            raise ValueError(f"'factors' takes up to {MAX_FACTORS} different names.")
        if not self.critical or len(set(self.critical)) < len(self.critical):
            raise ValueError("name each region in which the effects are expected once, as in 'critical: verb'.")
        in_pattern = re.findall(r"\{([^{}]*)\}", self.levels) if isinstance(self.levels, str) else []
        for name in (*self.reference, *in_pattern):
            if name not in self.factors:
                raise ValueError(f"'{name}' is not among the 'factors'. {suggest_spelling(name, self.factors)}")
        if isinstance(self.levels, str) and (not in_pattern or "}{" in self.levels):
            raise ValueError("a pattern in 'levels' has factors in braces and marks between them, as in \"{a}_{b}\".")
        if isinstance(self.levels, dict) and any(len(each) != len(self.factors) for each in self.levels.values()):
            raise ValueError("'levels' lists, for each condition, one level of each factor, in their order.")
        return self
