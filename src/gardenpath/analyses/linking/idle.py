"""The settings of the linking analysis that have nothing to act on."""

from collections.abc import Iterator

from gardenpath.analyses.keys import SharedChoices
from gardenpath.analyses.linking.regression import Regression
from gardenpath.analyses.linking.settings import AnalysisSettings, LinkingKeys
from gardenpath.io.settings import IdleSetting
from gardenpath.stats.formulas import list_names
from gardenpath.variable_names import MAX_LAG, SURPRISAL, WORD_PROPERTIES, name_at_lag


def find_idle_settings(study: LinkingKeys) -> Iterator[IdleSetting]:
    if study.human is None:
        keys = [key for key in AnalysisSettings.model_fields if key not in SharedChoices.model_fields]
        for key in [*study.analysis.find_changed(keys), *study.find_changed(["contrasts", "predictive_power"])]:
            yield IdleSetting(key, "the study has no human data")
        return
    for design in study.design:
        if design.critical and not design.factors and all("%" in contrast for contrast in design.contrasts):
            yield IdleSetting("critical", "the design's formulas name their own regions")
    if not study.design and not study.suites:
        for key in study.analysis.find_changed(["slope_from", "region_time"]):
            yield IdleSetting(key, "the study has no design and no suites")
    if study.human.exclude.rt_sd is None and study.human.exclude.find_changed(["rt_sd_by"]):
        yield IdleSetting("rt_sd_by", "'rt_sd' is not set")
    if not study.suites and study.human.find_changed(["near_matches"]):
        yield IdleSetting("near_matches", "the study has no suites")
    formula = study.analysis.formula
    if formula and not Regression.parse(formula).has_surprisal and not study.predictive_power.tests:
        for key in [
            *study.predictive_power.find_changed(["rows", "hold_out"]),
            *study.analysis.find_changed(["folds"]),
        ]:
            yield IdleSetting(key, "the formula has no surprisal, and 'predictive_power' has no 'tests'")
    yield from _find_idle_choices(study.analysis)


def _find_idle_choices(analysis: AnalysisSettings) -> Iterator[IdleSetting]:
    regression = Regression.parse(analysis.formula) if analysis.formula else None
    has_random_terms = analysis.method == "mixed" and (regression is None or regression.random)
    if has_random_terms and analysis.find_changed(["standard_errors"]):
        yield IdleSetting("standard_errors", "a mixed model gives its own standard errors")
    in_formula = list_names(regression.fixed) if regression else [SURPRISAL]
    for name in analysis.covariates:
        # Naming length or frequency brings in the data's own column, which has a warning of its own.
        if name in in_formula and name not in WORD_PROPERTIES:
            yield IdleSetting("covariates", f"'{name}' is in the formula already")
    for name in WORD_PROPERTIES:
        is_used = any(name_at_lag(name, lag) in analysis.variables for lag in range(MAX_LAG + 1))
        if regression and getattr(analysis, name) and not is_used:
            yield IdleSetting(name, f"the formula has no term '{name}'")
