"""The field's standard figure: the mean time by region and condition, with an example sentence along the axis."""

import math
import textwrap
from collections.abc import Iterable, Mapping
from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from gardenpath.report import charts

_LINE_STYLES: tuple[LineStyleType, ...] = ("-", "--", ":", "-.")
_CHARACTERS_PER_INCH = 16
_MAX_EXAMPLE_LINES = 5
_CRITICAL_SHADE = "#FFF3D6"


def draw_regions(
    observed: pd.DataFrame, predicted: Mapping[str, pd.DataFrame], *, participants: str, axis_label: str
) -> Figure:
    """Draw the observed means in one panel, and each model's predictions on the same scale in a panel below it.

    Args:
        observed: The columns region, region_name, condition, mean_ms, low, high, example and critical. The regions
            are in the order of the sentence.
        predicted: For each model, the columns region, condition and predicted_ms.
        participants: The title of the first panel.
        axis_label: What the vertical axis shows.
    """
    regions, conditions = pd.Index(observed["region"].unique()), list(observed["condition"].unique())
    looks, line_styles = charts.choose_looks(conditions), cycle(_LINE_STYLES)
    handles = {
        condition: Line2D([], [], color=look.colour, marker=look.marker, linestyle=next(line_styles))
        for condition, look in looks.items()
    }
    figure, panels = charts.make_panels(1 + len(predicted), 1, charts.PAGE_INCHES, 1.45, sharex=True, sharey=True)

    _draw_lines(panels[0], observed, "mean_ms", regions, handles)
    panels[0].set_title(participants, loc="left")
    for (model, means), axes in zip(predicted.items(), panels[1:], strict=True):
        _draw_lines(axes, means, "predicted_ms", regions, handles)
        axes.set_title(charts.wrap_label(f"Predicted by {model}", 80), loc="left")
    for axes in panels:
        for place in regions.get_indexer(observed.loc[observed["critical"], "region"].unique()):
            axes.axvspan(place - 0.5, place + 0.5, color=_CRITICAL_SHADE, linewidth=0, zorder=0)
    figure.set_figheight(figure.get_figheight() + _label_regions(panels[-1], observed))
    figure.supylabel(axis_label, size="medium")
    charts.add_legend(figure, handles)
    return figure


def _draw_lines(axes: Axes, means: pd.DataFrame, column: str, regions: pd.Index, handles: Mapping[str, Line2D]) -> None:
    means = means.assign(x=regions.get_indexer(means["region"]))
    means = means[means["x"] >= 0].sort_values("x", kind="stable")
    for number, (condition, handle) in enumerate(handles.items()):
        rows = means[means["condition"] == condition]
        x = rows["x"] + 0.24 * ((number + 0.5) / len(handles) - 0.5)  # Each condition's interval has its own place.
        colour = handle.get_color()
        axes.plot(x, rows[column], color=colour, marker=handle.get_marker(), linestyle=handle.get_linestyle())
        if "low" in rows:
            axes.vlines(x, rows["low"], rows["high"], color=colour, linewidth=0.7)


def _label_regions(axes: Axes, observed: pd.DataFrame) -> float:
    """Write each region's name and the example's words under the axis. Return the inches of height that they need."""
    regions = observed.groupby("region", sort=False)
    examples = regions["example"].agg(join_alternatives)
    names = regions["region_name"].first()
    width = math.floor((charts.PAGE_INCHES - 0.7) / len(names) * _CHARACTERS_PER_INCH)
    places = range(len(names))
    axes.set_xlim(-0.5, len(names) - 0.5)
    if max(len(word) for text in (*examples, *names) for word in f"{text} x".split()) > width:
        labels = [f"{example[:28]} [{name[:16]}]" for example, name in zip(examples, names, strict=True)]
        axes.set_xticks(places, labels, rotation=50, ha="right", rotation_mode="anchor", size=6.5)
        return 0.045 * max(map(len, labels))
    labels = [
        f"[{_fill_lines(name, width, 2)}]\n{_fill_lines(example, width, _MAX_EXAMPLE_LINES)}"
        for example, name in zip(examples, names, strict=True)
    ]
    axes.set_xticks(places, labels, size=7)
    return 0.12 * max(len(label.splitlines()) for label in labels)


def join_alternatives(texts: Iterable[str]) -> str:
    """Return the different texts with slashes between them. Words that they all start with are written once."""
    alternatives = [text.split() for text in dict.fromkeys(texts) if text]
    shared: list[str] = []
    while len(alternatives) > 1 and all(len(words) > 1 and words[0] == alternatives[0][0] for words in alternatives):
        shared.append(alternatives[0][0])
        alternatives = [words[1:] for words in alternatives]
    return " ".join([*shared, " / ".join(" ".join(words) for words in alternatives)])


def _fill_lines(text: str, width: int, max_lines: int) -> str:
    return textwrap.fill(text, width, max_lines=max_lines, placeholder="…")
