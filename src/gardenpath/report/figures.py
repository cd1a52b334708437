"""The `figures` folder: each chart as PDF, SVG and PNG."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from fontTools import subset  # type: ignore[import-untyped]
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from gardenpath.io.files import write_atomically
from gardenpath.report import charts
from gardenpath.report.document import Document

_DOTS_PER_INCH = 300
# The PNG comes first, while the layout's measurements of text are still kept.
# Without a date, the same results give the same files.
_FORMATS: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 3}},
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
}
# A PDF gives each glyph's place, so it needs none of a font's tables for placing, joining and naming glyphs.
_UNUSED_FONT_TABLES = ["GDEF", "GPOS", "GSUB", "MATH", "kern", "post"]


@dataclass(frozen=True)
class Picture:
    svg: bytes
    pdf: bytes
    inches: float


def write_figures(document: Document, folder: Path) -> dict[str, Picture]:
    """Draw and save every chart, and return the pictures for the page by name."""
    pictures = {}
    with (
        write_atomically(folder) as scratch,
        matplotlib.rc_context(charts.STYLE),
        _skip_unused_font_tables(),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        scratch.mkdir()
        for chart in document.charts:
            figure = chart.draw()
            if chart.shows_human_data and document.results.simulated:
                figure.text(0.5, 0.5, "SIMULATED", size=26, alpha=0.13, ha="center", va="center", rotation=25)
            _lay_out_once(figure)
            for suffix, options in _FORMATS.items():
                figure.savefig(scratch / f"{chart.name}.{suffix}", dpi=_DOTS_PER_INCH, **options)
            svg, pdf = ((scratch / f"{chart.name}.{suffix}").read_bytes() for suffix in ("svg", "pdf"))
            pictures[chart.name] = Picture(svg, pdf, figure.get_figwidth())
    return pictures


def _lay_out_once(figure: Figure) -> None:
    """Place the panels and their labels. Matplotlib would otherwise measure all text again for each format."""
    figure.set_dpi(_DOTS_PER_INCH)
    FigureCanvasAgg(figure)  # It keeps its renderer, which measures each text once for both the layout and the PNG.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    with matplotlib.rc_context({"figure.autolayout": False, "figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            _fix_label_in_place(axis)


def _fix_label_in_place(axis: Axis) -> None:
    if axis.get_label_text():
        axis.get_tightbbox()  # this moves the label clear of the tick labels
    on_page = axis.label.get_transform().transform(axis.label.get_position())
    axis.set_label_coords(*axis.axes.transAxes.inverted().transform(on_page))


@contextmanager
def _skip_unused_font_tables() -> Iterator[None]:
    """Reading these tables takes half of the time of saving a PDF, and Matplotlib has no option to skip them."""
    load_font = subset.load_font

    def load_without_unused_tables(*arguments: Any, **options: Any) -> Any:
        font = load_font(*arguments, **options)
        for table in _UNUSED_FONT_TABLES:
            if table in font:
                del font[table]
        if "glyf" in font:  # Without their table, the glyphs' names would be worked out slowly, and any will do.
            font.setGlyphOrder([".notdef", *map(str, range(1, font["maxp"].numGlyphs))])
        return font

    subset.load_font = load_without_unused_tables
    try:
        yield
    finally:
        subset.load_font = load_font
