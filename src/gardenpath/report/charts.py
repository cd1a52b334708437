"""Kinds of chart, at the width of a journal's column, with one look for each model throughout."""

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

COLUMN_INCHES, PAGE_INCHES = 3.3, 6.8
STYLE: dict[Any, Any] = {
    "font.size": 7.5,
    "axes.titlesize": 7.5,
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
# Okabe and Ito's palette less its black and yellow, then four of Paul Tol's. Markers differ too.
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


def looks_of(models: Sequence[str]) -> dict[str, Look]:
    return {model: Look(*look) for model, *look in zip(models, cycle(_COLOURS), cycle(MARKERS), strict=False)}


def label(text: object, width: int = 26) -> str:
    breakable = str(text).replace("_", "_\x1f ")  # textwrap breaks only at spaces and hyphens
    lines = textwrap.wrap(breakable, width, max_lines=2, placeholder="…") if len(str(text)) > width else [str(text)]
    return "\n".join(lines).replace("\x1f ", "").replace("\x1f", "")


def panels(count: int, columns: int, width: float, height: float, **sharing: bool) -> tuple[Figure, list[Axes]]:
    """`height` is that of one row of panels."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure(figsize=(width, rows * height + 0.55), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **sharing).ravel())  # type: ignore[call-overload]
    for number in range(count, len(axes)):
        axes[number - columns].tick_params(labelbottom=True)
        axes[number].remove()
    return figure, axes[:count]


def legend(figure: Figure, handles: Mapping[str, Line2D]) -> None:
    names = [label(name, 30) for name in handles]
    fitting = int(
        figure.get_figwidth() / (0.42 + 0.062 * max(len(line) for name in names for line in name.split("\n")))
    )
    columns = max(min(fitting, len(names)), 1)
    figure.set_figheight(figure.get_figheight() + 0.15 * (-(-len(names) // columns) - 1))
    figure.legend(list(handles.values()), names, loc="outside upper center", ncols=columns)


def model_legend(figure: Figure, looks: Mapping[str, Look]) -> None:
    legend(figure, {name: Line2D([], [], color=k.colour, marker=k.marker, linestyle="") for name, k in looks.items()})


def dots(table: pd.DataFrame, looks: Mapping[str, Look], xlabel: str, zero: bool = True) -> Figure:
    """A dot and its interval for each `model` in each `row`. `table` also has value, low and high."""
    rows = list(table["row"].unique())
    looks = {name: look for name, look in looks.items() if name in set(table["model"])}
    figure, (axes,) = panels(1, 1, COLUMN_INCHES, 0.2 + len(rows) * max(0.27, 0.07 + 0.06 * len(looks)))
    for place, (model, look) in enumerate(looks.items()):
        own = table[table["model"] == model].reindex(columns=["row", "value", "low", "high"])
        y = own["row"].map(rows.index).to_numpy(float) + 0.76 * ((place + 0.5) / len(looks) - 0.5)
        axes.hlines(y, own["low"], own["high"], color=look.colour, linewidth=0.9)
        axes.plot(own["value"], y, look.marker, color=look.colour, markersize=3)
    for number in range(0, len(rows), 2):
        axes.axhspan(number - 0.5, number + 0.5, color="#F2F2F2", linewidth=0, zorder=0)
    if zero:
        axes.axvline(0, color="#777777", linewidth=0.6, zorder=1)
    axes.set(yticks=range(len(rows)), yticklabels=[label(row, 22) for row in rows], ylim=(len(rows) - 0.5, -0.5))
    axes.set_xlabel(label(xlabel, 36))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    model_legend(figure, looks)
    return figure


def heat_map(table: pd.DataFrame) -> Figure:
    """Accuracies as percentages, on a scale that turns at chance."""
    width = min(PAGE_INCHES, max(COLUMN_INCHES, 2.0 + 0.42 * table.shape[1]))
    figure, (axes,) = panels(1, 1, width, 0.5 + 0.24 * len(table))
    values = table.to_numpy(float) * 100
    axes.imshow(values, cmap="PuOr", vmin=0, vmax=100, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        colour = "white" if abs(value - 50) > 30 else "black"
        axes.text(column, row, "–" if np.isnan(value) else f"{value:.0f}", ha="center", va="center", color=colour)
    axes.set_yticks(range(len(table)), [label(str(name).replace("_", " "), 30) for name in table.index])
    axes.set_xticks(
        range(table.shape[1]), [label(n, 28) for n in table.columns], rotation=40, ha="left", rotation_mode="anchor"
    )
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    return figure
