"""The figures of the linking analysis that have a row of dots for each suite, group of words or choice."""

import pandas as pd
from matplotlib.figure import Figure

from gardenpath.analyses.linking.report.displays import group_residuals
from gardenpath.analyses.linking.report.view import LinkingResults
from gardenpath.report.charts import HUMAN_LOOK, Look, choose_looks, draw_dots, select_dots
from gardenpath.stats.accuracy import ALL


def name_participants(results: LinkingResults) -> str:
    return "Simulated participants" if results.simulated else "Humans"


def _choose_looks_with_participants(results: LinkingResults) -> dict[str, Look]:
    return {name_participants(results): HUMAN_LOOK} | choose_looks(results.models)


def _keep_fullest_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Return for each suite the row of the model that covers most of it. A table of surprisals may cover a part."""
    table = table.reset_index(drop=True)
    return table.loc[table.groupby("suite", sort=False)["n_contrasts"].idxmax()]


def _draw_observed_and_predicted(results: LinkingResults, effects: pd.DataFrame, label_ending: str) -> Figure:
    observed = select_dots(_keep_fullest_rows(effects), "suite", "observed_ms", ("observed_low", "observed_high"))
    predicted = select_dots(effects, "suite", "predicted_ms", ("predicted_low", "predicted_high"))
    dots = pd.concat([observed.assign(model=name_participants(results)), predicted])
    unit = "raw ms; slope from log times" if results.is_on_log_scale else "ms"
    return draw_dots(dots, _choose_looks_with_participants(results), f"Slowdown ({unit}){label_ending}")


def draw_slowdown(results: LinkingResults) -> Figure:
    effects = results.select("effects").dropna(subset="observed_ms")
    if effects["suite"].nunique() > 1:
        overall = results.select("effects_by_circuit", circuit=ALL).dropna(subset="low")
        effects = pd.concat([effects, overall.assign(suite="Mean of suites")])
    return _draw_observed_and_predicted(results, effects, ", observed and predicted")


def draw_slowdown_by_circuit(results: LinkingResults) -> Figure:
    effects = results.select("effects_by_circuit").dropna(subset="low")
    if effects["circuit"].nunique() == 2:  # The only circuit is the mean of the suites.
        effects = effects[effects["circuit"] == ALL]
    effects = effects.assign(suite=effects["circuit"].replace(ALL, "Mean of suites"))
    effects = effects.sort_values("circuit", key=lambda circuits: circuits == ALL, kind="stable")
    return _draw_observed_and_predicted(results, effects, ", observed and predicted")


def draw_later_slowdown(results: LinkingResults) -> Figure:
    effects = results.select("effects_after").sort_values(["suite", "regions_after"], kind="stable")
    effects = effects.assign(suite=effects["suite"] + " +" + effects["regions_after"].astype(str))
    return _draw_observed_and_predicted(results, effects, " in later regions")


def draw_consistency(results: LinkingResults) -> Figure:
    shares = results.select("consistency").replace({"suite": {ALL: "Mean of suites"}})
    observed = select_dots(_keep_fullest_rows(shares), "suite", "human_share").assign(model=name_participants(results))
    dots = pd.concat([observed, select_dots(shares, "suite", "model_share")])
    looks = _choose_looks_with_participants(results)
    return draw_dots(dots, looks, "Share of item contrasts as predicted", mark_zero=False)


def draw_item_correlations(results: LinkingResults) -> Figure:
    correlations = results.select("item_correlations").replace({"suite": {ALL: "All suites"}})
    ceilings = select_dots(correlations.drop_duplicates("suite"), "suite", "ceiling", interval=())
    dots = pd.concat([ceilings.assign(model="Ceiling"), select_dots(correlations, "suite", "correlation")])
    return draw_dots(dots, {"Ceiling": HUMAN_LOOK} | choose_looks(results.models), "By-item correlation")


def draw_residuals(results: LinkingResults) -> Figure:
    dots = select_dots(group_residuals(results), "words", "mean_residual_ms")
    return draw_dots(dots, choose_looks(results.models), "Mean residual (ms)")


def draw_robustness(results: LinkingResults) -> Figure:
    unit = "raw ms" if results.measure.is_time else "ms"
    dots = select_dots(results.select("robustness"), "choice", "underprediction_ms")
    return draw_dots(dots, choose_looks(results.models), f"Underprediction ({unit})")
