"""Kinds of chart, at the width of a journal's column, with one look for each model throughout."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

COLUMN_INCHES, PAGE_INCHES = 3.3, 6.8
STYLE: dict[Any, Any] = {
    "font.size": 7.5,
    "axes.titlesize": 7.5,
    "axes.titley": 1.0,  # or each drawing would measure the tick labels, to keep the title clear of them
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.0,
    "text.parse_math": False,  # a `$` in a name is a dollar
    "text.hinting": "none",  # or text is wider in print than where the layout measures it
    "pdf.fonttype": 42,
    "svg.hashsalt": "gardenpath",
}
# Okabe and Ito's palette without its black and yellow, then four of Paul Tol's. Markers differ too.
_COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#332288",
    "#999933",
    "#882255",
    "#44AA99",
)
MARKERS = "os^vP<X>h*p"


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str


HUMAN_LOOK = Look("#000000", "D")


def choose_looks(models: Sequence[str]) -> dict[str, Look]:
    colours, markers = cycle(_COLOURS), cycle(MARKERS)
    return {model: Look(next(colours), next(markers)) for model in models}


def wrap_label(text: object, width: int = 26) -> str:
    """Break a label into at most two lines, also after an underscore."""
    if len(str(text)) <= width:
        return str(text)
    breakable = str(text).replace("_", "_\x1f ")  # textwrap breaks only at spaces and hyphens
    lines = textwrap.wrap(breakable, width, max_lines=2, placeholder="…")
    return "\n".join(lines).replace("\x1f ", "").replace("\x1f", "")


def make_panels(count: int, columns: int, width: float, height: float, **sharing: bool) -> tuple[Figure, list[Axes]]:
    """Return a figure with `count` panels. `height` is that of one row, and `sharing` is sharex or sharey."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(width, rows * height + 0.55), layout="constrained")
    panels = list(figure.subplots(rows, columns, squeeze=False, **sharing).ravel())  # type: ignore[call-overload]
    for unused in range(count, len(panels)):
        panels[unused - columns].tick_params(labelbottom=True)
        panels[unused].remove()
    return figure, panels[:count]


def scale_perplexities(axes: Axes, perplexities: pd.Series) -> None:
    """Give the horizontal axis few enough labels for a small panel, and make it logarithmic if the range is wide."""
    ratio = perplexities.max() / perplexities.min()
    if ratio > 10:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(numticks=4) if ratio > 100 else LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.6g}"))
        axes.xaxis.set_minor_locator(NullLocator())
    else:
        axes.locator_params(axis="x", nbins=3)


def add_legend(figure: Figure, handles: Mapping[str, Line2D]) -> None:
    """Put a legend above the figure, in as many columns as fit."""
    names = [wrap_label(name, 30) for name in handles]
    longest_line = max(len(line) for name in names for line in name.split("\n"))
    entry_inches = 0.42 + 0.062 * longest_line
    columns = max(min(int(figure.get_figwidth() / entry_inches), len(names)), 1)
    rows = math.ceil(len(names) / columns)
    figure.set_figheight(figure.get_figheight() + 0.15 * (rows - 1))
    figure.legend(list(handles.values()), names, loc="outside upper center", ncols=columns)


def add_model_legend(figure: Figure, looks: Mapping[str, Look]) -> None:
    handles = {
        name: Line2D([], [], color=look.colour, marker=look.marker, linestyle="") for name, look in looks.items()
    }
    add_legend(figure, handles)


def select_dots(table: pd.DataFrame, row: str, value: str, interval: tuple[str, ...] = ("low", "high")) -> pd.DataFrame:
    """Return the columns that `draw_dots` needs. Where the table lacks those of `interval`, no bar is drawn."""
    names = {"model": "model", row: "row", value: "value"} | dict(zip(interval, ("low", "high"), strict=False))
    return table.reindex(columns=list(names)).rename(columns=names)


def draw_dots(table: pd.DataFrame, looks: Mapping[str, Look], axis_label: str, mark_zero: bool = True) -> Figure:
    """Draw a dot and its interval for each model in each row, from a table that `select_dots` made."""
    rows = list(table["row"].unique())
    looks = {name: look for name, look in looks.items() if name in set(table["model"])}
    inches_of_rows = len(rows) * max(0.27, 0.07 + 0.06 * len(looks))
    figure, (axes,) = make_panels(1, 1, COLUMN_INCHES, 0.2 + max(inches_of_rows, 0.7))
    for place, (model, look) in enumerate(looks.items()):
        dots = table[table["model"] == model].reindex(columns=["row", "value", "low", "high"])
        offset_in_row = 0.76 * ((place + 0.5) / len(looks) - 0.5)
        y = dots["row"].map(rows.index).to_numpy(float) + offset_in_row
        axes.hlines(y, dots["low"], dots["high"], color=look.colour, linewidth=0.9)
        axes.plot(dots["value"], y, look.marker, color=look.colour, markersize=3)
    for shaded in range(0, len(rows), 2):
        axes.axhspan(shaded - 0.5, shaded + 0.5, color="#F2F2F2", linewidth=0, zorder=0)
    if mark_zero:
        axes.axvline(0, color="#777777", linewidth=0.6, zorder=1)
    axes.set(yticks=range(len(rows)), yticklabels=[wrap_label(row, 22) for row in rows], ylim=(len(rows) - 0.5, -0.5))
    axes.set_xlabel(wrap_label(axis_label, 36))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    add_model_legend(figure, looks)
    return figure


def draw_heat_map(accuracies: pd.DataFrame) -> Figure:
    """Draw accuracies as percentages, on a scale of colours that turns at chance."""
    width = min(PAGE_INCHES, max(COLUMN_INCHES, 2.0 + 0.42 * accuracies.shape[1]))
    figure, (axes,) = make_panels(1, 1, width, 0.5 + 0.24 * len(accuracies))
    percentages = accuracies.to_numpy(float) * 100
    axes.imshow(percentages, cmap="PuOr", vmin=0, vmax=100, aspect="auto")
    for (row, column), value in np.ndenumerate(percentages):
        colour = "white" if abs(value - 50) > 30 else "black"
        axes.text(column, row, "–" if np.isnan(value) else f"{value:.0f}", ha="center", va="center", color=colour)
    row_labels = [wrap_label(str(name).replace("_", " "), 30) for name in accuracies.index]
    column_labels = [wrap_label(name, 28) for name in accuracies.columns]
    axes.set_yticks(range(len(row_labels)), row_labels)
    axes.set_xticks(range(len(column_labels)), column_labels, rotation=40, ha="left", rotation_mode="anchor")
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    return figure
