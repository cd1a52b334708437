"""The keys that the linking analysis adds to a study."""

from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    field_serializer,
    field_validator,
    model_validator,
)

from gardenpath.analyses.keys import SharedChoices
from gardenpath.analyses.linking.comparison_settings import PredictivePower
from gardenpath.analyses.linking.regression import Regression, Standardising
from gardenpath.analyses.suites.settings import SuiteKeys
from gardenpath.human.design.settings import Design
from gardenpath.human.measures.measure import READING_TIME, Measure
from gardenpath.human.settings import Human
from gardenpath.io.settings import OneOrMore, wrap_bare_source
from gardenpath.variable_names import MAX_LAG


class AnalysisSettings(SharedChoices):
    """The `analysis:` entry of a study."""

    model_config = ConfigDict(title="analysis")

    method: Literal["mixed", "ols"] = "mixed"
    standard_errors: Literal["clustered", "classical"] = "clustered"
    formula: str | None = None
    covariates: OneOrMore[str] = Field(default_factory=list)
    rt_scale: Literal["raw", "log"] = "raw"
    standardise: Standardising = "none"
    spillover: int | None = Field(default=None, ge=0, le=MAX_LAG)
    frequency: str | None = None
    length: str | None = None
    slope_from: Literal["all", "non_critical", "fillers"] = "all"
    region_time: Literal["mean", "sum"] = "mean"
    residualise_length: bool = False
    folds: int = Field(default=10, ge=2)
    robustness: bool = True
    seed: int = Field(default=1, ge=0)

    @field_validator("formula")
    @classmethod
    def _check_formula(cls, text: str | None) -> str | None:
        if text is not None:
            Regression.parse(text)
        return text

    def adapt_to(self, measure: Measure) -> Self:
        """Return the settings without those that only the study's other measures can use."""
        return self.model_copy(update={"residualise_length": False}) if measure.is_binary else self

    @property
    def clustered(self) -> bool:
        return self.standard_errors == "clustered"

    @property
    def variables(self) -> list[str]:
        """Every name in the study's own formula and among its covariates."""
        in_formula = Regression.parse(self.formula).variables if self.formula else []
        return list(dict.fromkeys([*in_formula, *self.covariates]))

    @property
    def columns(self) -> list[str]:
        """Every name that might be a column of the human data."""
        return list(dict.fromkeys(name for name in (*self.variables, self.frequency, self.length) if name))


class LinkingKeys(SuiteKeys):
    human: Annotated[Human, BeforeValidator(wrap_bare_source)] | None = None
    design: OneOrMore[Design] = Field(default_factory=list)
    analysis: AnalysisSettings = Field(default_factory=AnalysisSettings)
    predictive_power: PredictivePower = Field(default_factory=PredictivePower)

    @model_validator(mode="after")
    def _check_predictors_exist(self) -> Self:
        for test in self.predictive_power.tests:
            test.check_predictors(self.models, self.analysis.variables)
        formula = self.analysis.formula
        if self.predictive_power.link_shape and formula and not Regression.parse(formula).has_surprisal:
            raise ValueError("'link_shape' is about surprisal, which the formula lacks. Add the term surprisal_bits.")
        return self

    @model_validator(mode="after")
    def _check_design_has_data(self) -> Self:
        if self.design and not self.human:
            raise ValueError("'design' names columns of human data, and the study has none. Add 'human'.")
        return self

    @model_validator(mode="after")
    def _check_analysis_suits_measures(self) -> Self:
        if self.human is None:
            return self
        analysis, measures = self.analysis, self.human.measures
        formula = Regression.parse(analysis.formula) if analysis.formula else None
        takes_logs = analysis.rt_scale == "log" or (formula and formula.log_rt)
        if takes_logs and not any(each.is_time for each in measures):
            raise ValueError(f"only times have a log scale, and '{measures[0].name}' is no time. Remove the log.")
        if takes_logs and self.human.skips == "zero":
            raise ValueError("'skips: zero' gives times of 0 ms, which have no logarithm. Remove it, or the log.")
        if analysis.residualise_length and all(each.is_binary for each in measures):
            raise ValueError(f"'residualise_length' cannot adjust '{measures[0].name}', which is 0 or 1. Remove it.")
        if formula and formula.named_response and [each.name for each in measures] != [formula.named_response]:
            raise ValueError(
                f"the formula is about '{formula.named_response}', which is not the study's only 'measure'. Start it "
                "with 'measure ~', which stands for each measure in turn."
            )
        return self

    @property
    def measure(self) -> Measure:
        return self.human.measures[0] if self.human else READING_TIME

    def split_by_measure(self) -> dict[str, Self]:
        if self.human is None or len(self.human.measure) < 2:
            return {}
        return {
            measure.name: self.model_copy(
                update={"human": self.human.keep_measure(entry), "analysis": self.analysis.adapt_to(measure)}
            )
            for entry, measure in zip(self.human.measure, self.human.measures, strict=True)
        }

    @field_validator("design")
    @classmethod
    def _check_designs_agree(cls, designs: list[Design]) -> list[Design]:
        if len({design.name for design in designs}) < len(designs):
            raise ValueError("give each experiment its own 'name'.")
        for role in ("item", "condition", "region"):
            if len({getattr(design, role) for design in designs} - {role, "word_index"}) > 1:
                raise ValueError(f"the experiments share their results files, so they need the same '{role}' column.")
        return designs

    @field_serializer("design", mode="wrap")
    def _write_one_design_bare(self, designs: list[Design], write: SerializerFunctionWrapHandler) -> object:
        """`provenance.json` holds no design as null, and one design without a list around it."""
        written = write(designs)
        return written if len(designs) > 1 else next(iter(written), None)

    @property
    def factorial_designs(self) -> list[Design]:
        return [design for design in self.design if design.factors]
