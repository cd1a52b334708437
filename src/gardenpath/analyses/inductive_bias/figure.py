"""The figure of every run's linguistic bias score."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gardenpath.report import charts

_MAX_PANELS_IN_A_ROW = 4
_LEFT_OUT_LABEL = "hollow: left out"


def draw_runs(runs: pd.DataFrame, looks: Mapping[str, charts.Look]) -> Figure:
    """Draw a mark for each run, with a row for each task and a panel for each inoculation."""
    tasks = list(runs["task"].unique())
    looks = {model: look for model, look in looks.items() if model in set(runs["model"])}
    by_inoculation = runs.groupby("inoculation", sort=False)
    width = charts.COLUMN_INCHES if by_inoculation.ngroups == 1 else charts.PAGE_INCHES
    height = 0.4 + max(len(tasks) * max(0.27, 0.07 + 0.06 * len(looks)), 0.5)
    figure, panels = charts.make_panels(by_inoculation.ngroups, _MAX_PANELS_IN_A_ROW, width, height, sharey=True)
    for axes, (inoculation, rows) in zip(panels, by_inoculation, strict=True):
        _draw_panel(axes, rows, tasks, looks)
        axes.set_title(describe_inoculation(inoculation).capitalize())
    figure.supxlabel("Bias score (−1: surface rule, 1: linguistic rule)", fontsize="medium")

    handles = {
        model: Line2D([], [], color=look.colour, marker=look.marker, linestyle="") for model, look in looks.items()
    }
    if not runs["kept"].all():
        handles[_LEFT_OUT_LABEL] = Line2D([], [], color="#777777", marker="o", fillstyle="none", linestyle="")
    charts.add_legend(figure, handles)
    return figure


def describe_inoculation(inoculation: float) -> str:
    if not inoculation:
        return "no inoculation"
    return f"{inoculation * 100:g}% inoculation" if inoculation < 1 else f"{inoculation:,.0f} inoculating sentences"


def _draw_panel(axes: Axes, runs: pd.DataFrame, tasks: list[str], looks: Mapping[str, charts.Look]) -> None:
    for place, (model, look) in enumerate(looks.items()):
        offset_in_row = 0.76 * ((place + 0.5) / len(looks) - 0.5)
        for kept, rows in runs[runs["model"] == model].groupby("kept"):
            y = rows["task"].map(tasks.index).to_numpy(float) + offset_in_row
            axes.plot(rows["score"], y, look.marker, color=look.colour, fillstyle="full" if kept else "none", alpha=0.8)
    for shaded in range(0, len(tasks), 2):
        axes.axhspan(shaded - 0.5, shaded + 0.5, color="#F2F2F2", linewidth=0, zorder=0)
    axes.axvline(0, color="#777777", linewidth=0.6, zorder=1)
    axes.set_xticks([-1, 0, 1])
    axes.set_yticks(range(len(tasks)), [charts.wrap_label(task.replace("_", " "), 22) for task in tasks])
    axes.set(xlim=(-1.15, 1.15), ylim=(len(tasks) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
