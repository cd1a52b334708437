"""The results of the linking analysis, with answers to the questions that its sections keep asking."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from gardenpath.analyses.linking import LINKING
from gardenpath.analyses.linking.settings import LinkingKeys
from gardenpath.human.measures.measure import Measure
from gardenpath.report.displays import format_level, format_number
from gardenpath.report.results import Results, Row
from gardenpath.stats.accuracy import ALL
from gardenpath.stats.formulas import list_names
from gardenpath.variable_names import SURPRISAL, SURPRISALS

if TYPE_CHECKING:
    import pandas as pd

    from gardenpath.analyses.linking.analysing import LinkingFacts
    from gardenpath.analyses.linking.preparing import ExperimentSummary
    from gardenpath.human.summary import TrialSummary

LOG_SCALE_NOTICE = (
    "Only the slope was fitted to log times. Observed slowdowns are differences of raw times, and predictions were "
    "converted back to milliseconds."
)


def name_fitted_words(fit: str) -> str:
    return {"all": "all words", "non_critical": "non-critical words", "fillers": "the words of the fillers"}[fit]


@dataclass(frozen=True)
class LinkingResults(Results[LinkingKeys]):
    @property
    def trials(self) -> "TrialSummary":
        return cast("LinkingFacts", self.facts["of_analyses"][LINKING.name])["trials"]

    @property
    def experiment(self) -> "ExperimentSummary":
        return cast("LinkingFacts", self.facts["of_analyses"][LINKING.name])["experiment"]

    @property
    def measure(self) -> Measure:
        assert self.study.human is not None
        return self.study.human.get_measure(self.trials["task"])

    @property
    def level(self) -> str:
        return format_level(self.study.analysis.level)

    @property
    def timed_unit(self) -> str:
        """What one reading time is the time of: a word, or a phrase."""
        return self.experiment["timed_unit"]

    @property
    def region_time(self) -> str:
        """What stands for the time of a region with several words."""
        name = (
            "summed reading time" if self.study.analysis.region_time == "sum" else f"reading time per {self.timed_unit}"
        )
        return f"length-adjusted {name}" if self.study.analysis.residualise_length else name

    @property
    def meaning_of_underprediction(self) -> str:
        if self.measure.harder_is > 0:
            return "The underprediction is the observed slowdown minus the predicted one"
        return (
            f"Harder words have {self.measure.harder_values_are} reading times, so the underprediction is the "
            "predicted slowdown minus the observed one, which is positive if a model predicts too little"
        )

    @property
    def kind_of_intervals(self) -> str:
        """What the intervals around the means of conditions are."""
        return (
            "within-participant intervals" if self.experiment["analysed_participants"] > 1 else "within-item intervals"
        )

    @property
    def slope_words(self) -> str:
        """The words on which the slope behind the predictions was fitted."""
        return name_fitted_words(self.study.analysis.slope_from)

    @property
    def has_conditions(self) -> bool:
        """Without suites or a design no word is critical, so the fit on non-critical words repeats that on all."""
        return bool(self.study.suites or self.study.design)

    def select_distinct_fits(self, table: str) -> "pd.DataFrame":
        """Return a table about the regressions, without the fits that only repeat the one on all words."""
        return self.select(table) if self.has_conditions else self.select(table, fit="all")

    @property
    def has_several_suites(self) -> bool:
        """Whether more than one suite or design has a contrast."""
        return len(set(self.select("effects").get("suite", []))) > 1

    @property
    def is_on_log_scale(self) -> bool:
        """Whether the regressions were fitted to the logarithm of the times."""
        return str(self.find_row("coefficients").get("response")).startswith("log(")

    @property
    def is_linear(self) -> bool:
        """Whether the slope is in the measure's own unit."""
        return not self.is_on_log_scale and not self.measure.is_binary

    @property
    def has_surprisal(self) -> bool:
        """Whether any regression has a surprisal term. A study's own formula may do without."""
        return self.has("fits") and bool(self.select("fits")["total_slope"].notna().any())

    @property
    def decimals(self) -> int:
        """How many decimals an effect is shown with."""
        return self.experiment["decimals"]

    def format_effect(self, value: float) -> str:
        return format_number(value, self.decimals)

    @property
    def slope_unit(self) -> str:
        if self.measure.is_binary:
            return "log odds/bit"
        return "log ms/bit" if self.is_on_log_scale else "ms/bit"

    @property
    def slope_decimals(self) -> int:
        return self.decimals + 1 if self.is_linear else 4

    @property
    def standardising(self) -> str:
        """The sentence that says which variables were standardised, if any were."""
        choice, predictors = self.study.analysis.standardise, "The numeric predictors"
        if choice == "none":
            return ""
        is_logistic = self.select("fits")["method"].str.endswith("logistic").any()
        variables = f"{predictors} and the response" if choice == "all" and not is_logistic else predictors
        return f"{variables} were standardised to a mean of 0 and a standard deviation of 1"

    @property
    def has_one_slope(self) -> bool:
        """Whether surprisal enters the regressions just once, without spillover or interactions."""
        terms = self.select("coefficients").get("term", [])
        return all(term == SURPRISAL or set(SURPRISALS).isdisjoint(list_names(term)) for term in terms)

    def find_overall_effect(self, model: str) -> Row:
        """Return the model's mean effect over the suites, or nothing if there was too little data for an interval."""
        row = self.find_row("effects_by_circuit", model=model, circuit=ALL)
        return row if "low" in row else {}

    def find_main_fit(self, model: str) -> Row:
        """Return the fit from which the model's predictions come."""
        return self.find_row("fits", model=model, fit=self.study.analysis.slope_from)

    def has_wrong_slope(self, model: str) -> bool:
        """Whether the model's surprisal fails to go with more difficulty."""
        return bool(self.measure.harder_is * self.find_main_fit(model).get("total_slope", math.nan) <= 0)
