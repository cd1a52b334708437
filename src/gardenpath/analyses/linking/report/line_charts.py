"""The figures of the linking analysis that plot one quantity against another."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gardenpath.analyses.linking.report.dot_charts import name_participants
from gardenpath.analyses.linking.report.region_chart import draw_regions
from gardenpath.analyses.linking.report.view import LinkingResults
from gardenpath.report import charts
from gardenpath.report.charts import COLUMN_INCHES, wrap_label

_SLOPE_MULTIPLES = (1, 2, 5, 10, 20, 50, 100)

Style = dict[str, Any]  # keyword arguments of a matplotlib line


def draw_times_by_surprisal(results: LinkingResults) -> Figure:
    table, looks = results.select("rt_by_surprisal"), charts.choose_looks(results.models)
    styles: dict[bool, Style] = {False: {"linestyle": "-"}, True: {"linestyle": "--", "markerfacecolor": "white"}}
    models = list(table["model"].unique())
    figure, panels = charts.make_panels(len(models), 3, COLUMN_INCHES, 1.5, sharey=True)
    for model, axes in zip(models, panels, strict=True):
        look: Style = {"marker": looks[model].marker, "color": looks[model].colour, "markersize": 3}
        for critical, bins in table[table["model"] == model].groupby("critical"):
            axes.plot(bins["surprisal_bits"], bins["rt_ms"], **look, **styles[critical])
        axes.set_title(wrap_label(model, 14))
    figure.supxlabel("Surprisal (bits)", size="medium")
    figure.supylabel("Reading time (ms)", size="medium")
    names = {False: "Other words", True: "Critical words"}
    drawn = sorted(set(table["critical"]))
    handles = {names[critical]: Line2D([], [], color="grey", marker="o", **styles[critical]) for critical in drawn}
    if results.has_conditions:
        charts.add_legend(figure, handles)
    return figure


def draw_steeper_slopes(results: LinkingResults) -> Figure:
    table, looks = results.select("scalar"), charts.choose_looks(results.models)
    figure, (axes,) = charts.make_panels(1, 1, COLUMN_INCHES, 1.7)
    for model, rows in table.groupby("model", sort=False):
        look = looks[model]
        axes.plot(rows["factor"], rows["share_reached"], color=look.colour, marker=look.marker, markevery=5)
    axes.set(
        xscale="log",
        xlabel="Multiple of the fitted slope",
        ylabel="Share of suites that reach\nthe human interval",
        ylim=(-0.03, 1.03),
    )
    axes.set_xticks(_SLOPE_MULTIPLES, [str(multiple) for multiple in _SLOPE_MULTIPLES])
    axes.minorticks_off()
    charts.add_model_legend(figure, {model: looks[model] for model in table["model"].unique()})
    return figure


def draw_profile(results: LinkingResults, suite: str) -> Figure:
    predictions = {model: results.select("profiles", suite=suite, model=model) for model in results.models}
    return draw_regions(
        results.select("region_means", suite=suite),
        {model: rows for model, rows in predictions.items() if not rows.empty and rows["predicted_ms"].notna().any()},
        participants=name_participants(results),
        axis_label=f"Reading time per {results.timed_unit} (ms)",
    )
