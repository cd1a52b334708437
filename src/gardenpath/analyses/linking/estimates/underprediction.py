"""One model against the human data: the fits, and every table that follows from them."""

from collections.abc import Mapping, Sequence

import pandas as pd

from gardenpath.analyses.jobs import Tables
from gardenpath.analyses.linking.estimates import diagnostics, items
from gardenpath.analyses.linking.estimates.design_matrix import find_usable_rows, get_variable
from gardenpath.analyses.linking.estimates.effects import TOO_LITTLE_DATA, tabulate_effects
from gardenpath.analyses.linking.estimates.fitting import CannotFit, Fit, fit_linking_model, mark_rows_to_fit
from gardenpath.analyses.linking.estimates.robustness import tabulate_robustness
from gardenpath.analyses.linking.estimates.scalar import compute_factor_to_reach, tabulate_scalar_curve
from gardenpath.analyses.linking.experiment.predictors import add_surprisal
from gardenpath.analyses.linking.experiment.responses import Experiment
from gardenpath.analyses.linking.planning import plan_regression
from gardenpath.analyses.linking.regression import Regression
from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.errors import log
from gardenpath.human.measures.measure import READING_TIME, Measure
from gardenpath.stats.contrasts import Contrasts
from gardenpath.variable_names import SURPRISAL

# These columns of the effects under the non-critical slope stand beside the main result, under these names.
_NON_CRITICAL_COLUMNS = {
    "predicted_ms": "predicted_non_critical_ms",
    "underprediction_ms": "underprediction_non_critical_ms",
    "low": "low_non_critical",
    "high": "high_non_critical",
}


def analyse_model(
    name: str,
    experiment: Experiment,
    words: pd.DataFrame,
    analysis: AnalysisSettings,
    lags: int,
    measure: Measure = READING_TIME,
) -> Tables:
    """Return the tables of one model's analysis. A table that the data do not allow is left out, with a warning.

    Args:
        name: The model's name, for the warnings.
        experiment: The human data.
        words: The model's word table, with the surprisal of each word of each sentence.
        analysis: The study's settings.
        lags: The number of earlier words whose predictors enter the regression.
        measure: What the responses measure.
    """
    regression = plan_regression(analysis, lags, measure)
    responses = add_surprisal(experiment.responses, words)
    usable = find_usable_rows(responses, regression)
    rows = responses[usable]
    tables = {"coverage": _tabulate_coverage(responses, len(rows))}
    if not usable.all():
        _warn_of_missing_predictors(name, responses[~usable], len(responses), regression)

    fits = _fit_on_each_set_of_words(name, rows, regression, analysis)
    if "all" not in fits:
        return tables
    if not regression.has_surprisal:
        log.warning(f"The formula has no term {SURPRISAL}, so it is fitted as it stands, and no model is tested.")
        return tables | _tabulate_regressions(fits, analysis.level)
    tables |= _describe_fits(rows, experiment.cells, fits, analysis.level)
    if analysis.slope_from not in fits:
        return tables
    if measure.harder_is * fits[analysis.slope_from].total_slope <= 0:
        log.warning(
            f"{name}: reading times do not {measure.verb_of_change} with its surprisal, so it predicts nothing. If its "
            "values were computed elsewhere, check that each is the surprisal of its own word."
        )

    contrasts = Contrasts(rows, experiment.cells, experiment.contrasts)
    suites_without_data = _report_lost_contrasts(name, experiment, contrasts)
    if contrasts.units.empty:
        return tables
    tables |= _tabulate_contrasts(contrasts, rows, fits, analysis)
    tables |= _tabulate_later_regions(experiment, rows, fits, analysis)
    empty_rows = suites_without_data.assign(verdict=TOO_LITTLE_DATA, n_items=0, n_contrasts=0)
    tables["effects"] = pd.concat([tables["effects"], empty_rows])
    if analysis.robustness:
        tables["robustness"] = tabulate_robustness(experiment, words, rows, contrasts, fits, analysis, lags)
    return tables


def _tabulate_coverage(responses: pd.DataFrame, n_analysed: int) -> pd.DataFrame:
    n_without_surprisal = int(responses[SURPRISAL].isna().sum())
    counts = {
        "analysed": n_analysed,
        "no_surprisal": n_without_surprisal,
        "other_predictor_missing": len(responses) - n_analysed - n_without_surprisal,
    }
    return pd.DataFrame([counts])


def _warn_of_missing_predictors(model: str, lost: pd.DataFrame, n_responses: int, regression: Regression) -> None:
    missing = [name for name in regression.variables if get_variable(lost, name).isna().any()]
    lacked = " or ".join(missing) or "a time above zero"
    warning = f"{model}: {len(lost):,} of {n_responses:,} responses lack {lacked}, and were left out (coverage.csv)."
    n_critical = lost["critical"].sum()
    if n_critical:
        warning += (
            f" {n_critical:,} of them are in critical regions, so even the observed slowdown rests on fewer words."
        )
    log.warning(warning)


def _fit_on_each_set_of_words(
    model: str, rows: pd.DataFrame, regression: Regression, analysis: AnalysisSettings
) -> dict[str, Fit]:
    """Return the fits `all` and `non_critical`, and the one that `slope_from` names, as far as the data allow them."""
    fits: dict[str, Fit] = {}
    for kind in dict.fromkeys(["all", "non_critical", analysis.slope_from]):
        label = "filler" if kind == "fillers" else kind.replace("_", "-")
        fit_on = mark_rows_to_fit(rows, kind)
        if "all" in fits and fit_on.all():  # The two fits are on the same words.
            fits[kind] = fits["all"]
        else:
            try:
                fits[kind] = fit_linking_model(
                    rows, regression, fit_on, clustered=analysis.clustered, start_from=fits.get("all")
                )
            except CannotFit as reason:
                log.warning(f"{model}: the fit on {label} words is not possible: {reason}.")
                continue
        if fits[kind].note:
            log.warning(f"{model}, fit on {label} words: {fits[kind].note}.")
    return fits


def _tabulate_regressions(fits: Mapping[str, Fit], level: float) -> Tables:
    return {
        "coefficients": diagnostics.tabulate_coefficients(fits, level),
        "fits": diagnostics.tabulate_fits(fits, level),
    }


def _describe_fits(rows: pd.DataFrame, cells: pd.DataFrame, fits: Mapping[str, Fit], level: float) -> Tables:
    non_critical_fit = fits.get("non_critical")
    tables = {
        **_tabulate_regressions(fits, level),
        "rt_by_surprisal": diagnostics.tabulate_rt_by_surprisal(rows),
        "profiles": diagnostics.tabulate_profiles(rows, cells, non_critical_fit),
    }
    if non_critical_fit:
        tables["residuals"] = diagnostics.tabulate_residuals(rows, non_critical_fit, "critical")
        tables["residuals_by_side"] = diagnostics.tabulate_residuals(rows, non_critical_fit, "side").query("side != ''")
    return tables


def _report_lost_contrasts(model: str, experiment: Experiment, contrasts: Contrasts) -> pd.DataFrame:
    """Warn of the contrasts that no item has data for, in suites that were read. Return the suites that lost all."""
    planned = experiment.contrasts[experiment.contrasts["suite"].isin(experiment.cells["suite"].unique())]
    suite_has_data = planned["suite"].isin(contrasts.units["suite"].unique())
    suites_without_data = planned[~suite_has_data].drop_duplicates("suite")[["suite", "circuit"]]
    if not suites_without_data.empty:
        names = ", ".join(suites_without_data["suite"])
        log.warning(f"{model}: no item has data on both sides of a contrast in {names}.")
    keys = ["suite", "contrast"]
    computed = set(contrasts.units[keys].itertuples(index=False, name=None))
    for suite, contrast in planned.loc[suite_has_data, keys].drop_duplicates().itertuples(index=False):
        if (suite, contrast) not in computed:
            log.warning(
                f"{model}: no item has data for the contrast {contrast}, so the effect in {suite} leaves it out. "
                "An item needs responses in each of the contrast's conditions. Near the start of a sentence, "
                "'first_word' or 'spillover' may have removed its region."
            )
    return suites_without_data


def _tabulate_contrasts(
    contrasts: Contrasts, rows: pd.DataFrame, fits: Mapping[str, Fit], analysis: AnalysisSettings
) -> Tables:
    def tabulate(by: Sequence[str]) -> pd.DataFrame:
        return _tabulate_effects_of_both_fits(contrasts, rows, fits, by, analysis)

    suites = tabulate(["suite"]).drop(columns="n_suites")
    item_effects = items.tabulate_item_effects(contrasts, rows, fits[analysis.slope_from])
    harder_is = fits[analysis.slope_from].regression.measure.harder_is
    return {
        "effects": suites.assign(factor_to_reach=compute_factor_to_reach(suites, harder_is)),
        "effects_by_contrast": tabulate(["suite", "contrast"]).drop(columns="n_suites"),
        "effects_by_circuit": pd.concat([tabulate(["circuit"]), tabulate([])]),
        "effects_by_item": item_effects,
        "scalar": tabulate_scalar_curve(suites, harder_is),
        "consistency": items.tabulate_consistency(item_effects, harder_is),
        "item_correlations": items.tabulate_item_correlations(
            contrasts, item_effects, rows["rt_ms"].to_numpy(float), analysis.level, analysis.seed
        ),
    }


def _tabulate_later_regions(
    experiment: Experiment, rows: pd.DataFrame, fits: Mapping[str, Fit], analysis: AnalysisSettings
) -> Tables:
    """Return the effects in the regions that follow the critical ones, if the experiment has any such cells."""
    effects_by_distance = {}
    for after in sorted(set(experiment.cells["after"]) - {0}):
        contrasts = Contrasts(rows, experiment.cells, experiment.contrasts, after)
        if not contrasts.units.empty:
            effects_by_distance[after] = _tabulate_effects_of_both_fits(contrasts, rows, fits, ["suite"], analysis)
    if not effects_by_distance:
        return {}
    table = pd.concat(effects_by_distance, names=["regions_after"]).reset_index("regions_after")
    return {"effects_after": table.drop(columns="n_suites")}


def _tabulate_effects_of_both_fits(
    contrasts: Contrasts, rows: pd.DataFrame, fits: Mapping[str, Fit], by: Sequence[str], analysis: AnalysisSettings
) -> pd.DataFrame:
    effects = tabulate_effects(contrasts, rows, fits[analysis.slope_from], by, analysis.level)
    if "non_critical" not in fits:
        return effects.reindex(columns=[*effects.columns, *_NON_CRITICAL_COLUMNS.values()])
    non_critical = tabulate_effects(contrasts, rows, fits["non_critical"], by, analysis.level)
    non_critical = non_critical[list(_NON_CRITICAL_COLUMNS)].rename(columns=_NON_CRITICAL_COLUMNS)
    return effects.join(non_critical, validate="one_to_one")
