"""The overall underprediction under other reasonable choices of analysis, changed one at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import pandas as pd

from gardenpath.analyses.linking.estimates.design_matrix import find_usable_rows
from gardenpath.analyses.linking.estimates.effects import UNDERPREDICTS, tabulate_effects
from gardenpath.analyses.linking.estimates.fitting import CannotFit, Fit, fit_linking_model, mark_rows_to_fit
from gardenpath.analyses.linking.experiment.predictors import add_surprisal
from gardenpath.analyses.linking.experiment.responses import Experiment
from gardenpath.analyses.linking.experiment.tables import MIN_LAGS
from gardenpath.analyses.linking.planning import add_fixed_terms, plan_regression
from gardenpath.analyses.linking.regression import Regression
from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.human.exclusions import mark_outliers
from gardenpath.stats.contrasts import Contrasts
from gardenpath.stats.splines import build_spline_columns
from gardenpath.variable_names import SURPRISAL

AS_PLANNED = "As planned"
_TRIM_SD = 2.5
_EFFECT_COLUMNS = ["observed_ms", "predicted_ms", "underprediction_ms", "low", "high", "verdict", "n_suites"]


@dataclass(frozen=True)
class _Choice:
    label: str
    rows: pd.DataFrame
    regression: Regression
    earlier_fit: Fit | None = None  # set if no new fit is needed
    predicts_from_every_term: bool = False  # and not only from the terms with surprisal


def tabulate_robustness(
    experiment: Experiment,
    words: pd.DataFrame,
    rows: pd.DataFrame,
    contrasts: Contrasts,
    fits: Mapping[str, Fit],
    analysis: AnalysisSettings,
    lags: int,
) -> pd.DataFrame:
    """Return a row for each choice. `rows`, `contrasts` and `fits` are those of the planned analysis."""
    results = []
    planned_fit = fits[analysis.slope_from]
    for choice in _list_choices(words, rows, fits, analysis, lags):
        try:
            usable = choice.rows[find_usable_rows(choice.rows, choice.regression)]
            # The weights of the contrasts depend only on which responses are analysed.
            has_same_rows = usable.index.equals(rows.index)
            of_choice = contrasts if has_same_rows else Contrasts(usable, experiment.cells, experiment.contrasts)
            result = _analyse_choice(replace(choice, rows=usable), of_choice, planned_fit, analysis)
        except CannotFit as reason:
            result = {"note": f"not computed: {reason}"}
        results.append({"choice": choice.label, **result})
    return pd.DataFrame(results)


def _analyse_choice(
    choice: _Choice, contrasts: Contrasts, planned_fit: Fit, analysis: AnalysisSettings
) -> dict[str, object]:
    rows = choice.rows
    if contrasts.units.empty:
        raise CannotFit("no item has all its cells")
    fit = choice.earlier_fit or fit_linking_model(
        rows,
        choice.regression,
        mark_rows_to_fit(rows, analysis.slope_from),
        clustered=analysis.clustered,
        start_from=planned_fit,
    )
    if choice.regression.surprisals != planned_fit.regression.surprisals:
        fit = replace(fit, total_slope=planned_fit.total_slope)  # A curve has no single slope for the verdict to use.
    overall, suites = (
        tabulate_effects(contrasts, rows, fit, by, analysis.level, from_every_term=choice.predicts_from_every_term)
        for by in ([], ["suite"])
    )
    return {
        **overall[_EFFECT_COLUMNS].iloc[0],
        "suites_underpredicted": (suites["verdict"] == UNDERPREDICTS).sum(),
        "n": fit.n,
        "note": fit.note,
    }


def _list_choices(
    words: pd.DataFrame, rows: pd.DataFrame, fits: Mapping[str, Fit], analysis: AnalysisSettings, lags: int
) -> Iterator[_Choice]:
    planned_fit = fits[analysis.slope_from]
    measure = planned_fit.regression.measure
    planned = plan_regression(analysis, lags, measure)
    yield _Choice(AS_PLANNED, rows, planned, planned_fit)
    if measure.is_time:
        yield _Choice("Raw RT" if planned.log_rt else "Log RT", rows, replace(planned, log_rt=not planned.log_rt))
    if analysis.slope_from != "all":
        yield _Choice("Slope from all words", rows, planned, fits["all"])
    if analysis.slope_from != "non_critical" and "non_critical" in fits:
        yield _Choice("Slope from non-critical words", rows, planned, fits["non_critical"])
    yield _Choice(
        "Full prediction, with length and frequency", rows, planned, planned_fit, predicts_from_every_term=True
    )
    if lags:
        yield _Choice("No spillover", rows, plan_regression(analysis, 0, measure))
    else:
        yield _Choice(f"Spillover of {MIN_LAGS} words", rows, plan_regression(analysis, MIN_LAGS, measure))
    yield _choose_spline(rows, planned)
    if words["corrected_bits"].notna().any():
        boundary = "corrected" if words[SURPRISAL].equals(words["plain_bits"]) else "plain"
        yield _Choice(f"{boundary.capitalize()} word boundary", add_surprisal(rows, words, f"{boundary}_bits"), planned)
    if not measure.is_binary:
        trimmed = rows[~mark_outliers(rows["rt_ms"], rows["participant"], _TRIM_SD)]
        yield _Choice(f"Trimmed at {_TRIM_SD} SD per participant", trimmed, planned)


def _choose_spline(rows: pd.DataFrame, planned: Regression) -> _Choice:
    columns = {
        f"(spline {number} of {SURPRISAL})": column
        for number, column in enumerate(build_spline_columns(rows[SURPRISAL]), 1)
    }
    regression = replace(add_fixed_terms(planned, list(columns)), surprisals=(*planned.surprisals, *columns))
    return _Choice("Spline in place of the line", rows.assign(**columns), regression)
