"""Figures with the layers on the horizontal axis. A model has one colour, and each of its controls a style of line."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import LineStyleType

from gardenpath.report import charts
from gardenpath.report.charts import COLUMN_INCHES, PAGE_INCHES, Look

_GREY = "#777777"


class Reference(NamedTuple):
    """A further line of each model. One that does not depend on the network is grey."""

    column: str
    label: str
    style: LineStyleType
    is_grey: bool = False


def draw_by_layer(
    table: pd.DataFrame, value: str, axis_label: str, looks: Mapping[str, Look], references: tuple[Reference, ...] = ()
) -> Figure:
    """Draw a panel for each task. If the table has `low` and `high`, they are drawn around the value."""
    count = table["task"].nunique()
    figure, panels = charts.make_panels(count, 2 if count == 4 else 3, PAGE_INCHES if count > 1 else COLUMN_INCHES, 1.9)
    references = tuple(reference for reference in references if table[reference.column].notna().any())
    for (task, of_task), axes in zip(table.groupby("task", sort=False), panels, strict=True):
        for model, rows in of_task.groupby("model", sort=False):
            look, layers = looks[model], rows["layer"]
            axes.plot(layers, rows[value], color=look.colour, marker=look.marker)
            if "low" in rows:
                axes.vlines(layers, rows["low"], rows["high"], color=look.colour, linewidth=2.5, alpha=0.4)
            for reference in references:
                colour = _GREY if reference.is_grey else look.colour
                marker = "_" if len(rows) == 1 else ""  # A line through one layer could not be seen.
                axes.plot(layers, rows[reference.column], color=colour, linestyle=reference.style, marker=marker)
        axes.set_title(charts.wrap_label(task, 30))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    figure.supxlabel("Layer", size="medium")
    figure.supylabel(axis_label, size="medium")
    handles = {
        model: Line2D([], [], color=looks[model].colour, marker=looks[model].marker)
        for model in table["model"].unique()
    }
    for reference in references:
        handles[reference.label] = Line2D(
            [], [], color=_GREY if reference.is_grey else "black", linestyle=reference.style
        )
    charts.add_legend(figure, handles)
    return figure
