"""The figures of gains and of the shape of the link."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gardenpath.analyses.predictive_power.report.view import MILLINATS_PER_NAT, PowerResults
from gardenpath.analyses.predictive_power.tables import LINK_CURVES, LINK_SHAPES, MODEL_FIT
from gardenpath.report import charts
from gardenpath.report.charts import COLUMN_INCHES, PAGE_INCHES

DRAWN_SHARE = 0.99  # of the responses. The few highest surprisals would otherwise take up most of the axis.
_GREY = "#777777"
_MAX_CEILING_TO_GAIN = 5  # Under a higher ceiling, the differences between models could no longer be seen.


def draw_model_fit(results: PowerResults) -> Figure:
    """Draw the gains. A ceiling far above them gets a strip of its own, over a break in the axis."""
    table, looks = results.select(MODEL_FIT.name), charts.choose_looks(results.models)
    titles = {"sg_score": "SG score", "stimulus_perplexity": "Perplexity"}
    columns = [column for column in titles if column in table and table[column].notna().any()]
    ceiling = results.ceiling_nats
    is_broken = ceiling is not None and ceiling > _MAX_CEILING_TO_GAIN * table["high"].abs().max()
    heights = [0.3, 1.6] if is_broken else [1.6]
    figure = Figure(figsize=(COLUMN_INCHES, sum(heights) + 0.55), layout="constrained")
    grid = figure.subplots(len(heights), len(columns), squeeze=False, sharex="col", sharey="row", height_ratios=heights)
    for column, top, axes in zip(columns, grid[0], grid[-1], strict=True):
        _draw_gains(axes, table, column, looks)
        axes.set_xlabel(titles[column])
        if ceiling is not None:
            _draw_ceiling(top, ceiling * MILLINATS_PER_NAT, is_broken)
    grid[-1, 0].set_ylabel(f"Held-out gain\n(millinats per {results.row})")
    charts.add_model_legend(figure, {model: looks[model] for model in table["model"]})
    return figure


def _draw_gains(axes: Axes, table: pd.DataFrame, column: str, looks: dict[str, charts.Look]) -> None:
    for row in table.to_dict("records"):
        look = looks[row["model"]]
        axes.vlines(row[column], row["low"] * MILLINATS_PER_NAT, row["high"] * MILLINATS_PER_NAT, color=look.colour)
        axes.plot(row[column], row["gain_nats"] * MILLINATS_PER_NAT, look.marker, color=look.colour)
    axes.axhline(0, color=_GREY, linewidth=0.6)
    if column == "stimulus_perplexity":
        charts.scale_perplexities(axes, table[column])
    else:
        axes.locator_params(axis="x", nbins=3)
    axes.margins(x=0.15, y=0.1)


def _draw_ceiling(axes: Axes, millinats: float, is_own_strip: bool) -> None:
    axes.axhline(millinats, color="black", linestyle="--", linewidth=0.8)
    axes.annotate("Noise ceiling", (1, millinats), (0, 2), axes.get_yaxis_transform(), "offset points", ha="right")
    if is_own_strip:
        axes.set(ylim=(0.9 * millinats, 1.1 * millinats))
        axes.set_yticks([millinats], [f"{millinats:,.0f}" if millinats >= 10 else f"{millinats:.2g}"])
        axes.spines["bottom"].set_visible(False)
        axes.tick_params(axis="x", bottom=False)


def draw_link_curves(results: PowerResults) -> Figure:
    """Draw a panel for each model and lag, with the spline, its band and the straight line."""
    table, looks = results.select(LINK_CURVES.name), charts.choose_looks(results.models)
    curves = table.groupby(["model", "lag"], sort=False)
    n_lags = table["lag"].nunique()
    columns = n_lags if n_lags > 1 else 3
    width = COLUMN_INCHES if curves.ngroups == 1 else PAGE_INCHES
    figure, panels = charts.make_panels(curves.ngroups, columns, width, 1.6, sharey=True)
    for ((model, lag), curve), axes in zip(curves, panels, strict=True):
        drawn = curve.head(max(int(np.searchsorted(curve["share_below"], DRAWN_SHARE)) + 1, 2))
        bits, colour = drawn["surprisal_bits"], looks[model].colour
        axes.axhline(0, color=_GREY, linewidth=0.6)
        axes.fill_between(bits, drawn["low"], drawn["high"], color=colour, alpha=0.2, linewidth=0)
        axes.plot(bits, drawn["effect"], color=colour)
        axes.plot(bits, drawn["line"], color="black", linestyle="--", linewidth=0.7)
        whose = {0: "this word", 1: "the word before"}.get(lag, f"the word {lag} back")
        axes.set(title=charts.wrap_label(model), xlabel=f"Surprisal of {whose} (bits)")
    for axes in panels[::columns]:
        axes.set_ylabel(f"Effect of surprisal ({table['unit'].iloc[0]})")
    return figure


def draw_link_shapes(results: PowerResults) -> Figure:
    dots = charts.select_dots(results.select(LINK_SHAPES.name), "shape", "gain_nats")
    dots[["value", "low", "high"]] *= MILLINATS_PER_NAT
    label = f"Held-out gain over the line (millinats per {results.row})"
    return charts.draw_dots(dots, charts.choose_looks(results.models), label)
