"""The shortcuts in saving a figure, against Matplotlib's own way."""

import shutil
import subprocess
from contextlib import nullcontext
from types import SimpleNamespace

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from gardenpath.report import charts, figures


def draw_dots():
    dots = pd.DataFrame({"model": "naïve", "row": ["fi 0123456789", "Ελλάς жук"], "value": [-1234.5, 6.0]})
    return charts.draw_dots(dots, charts.choose_looks(["naïve"]), "Slowdown (ms), observed and predicted by a model")


def draw_panels():
    figure, panels = charts.make_panels(3, 2, charts.COLUMN_INCHES, 1.2, sharex=True)
    for power, axes in enumerate(panels):
        axes.plot([1, 1000], [0, 100**power])
        axes.set(xscale="log", xlabel="Tokens", ylabel="Gain\n(bits)", title="A model")
    return figure


def save_chart(draw, folder):
    chart = SimpleNamespace(name="chart", draw=draw, shows_human_data=False)
    return figures.write_figures(SimpleNamespace(charts=[chart]), folder)["chart"]


@pytest.mark.parametrize("draw", [draw_dots, draw_panels])
def test_a_figure_that_is_laid_out_once_looks_as_matplotlib_would_draw_it(tmp_path, draw):
    save_chart(draw, tmp_path / "figures")
    with matplotlib.rc_context(charts.STYLE):
        draw().savefig(tmp_path / "plain.png", dpi=300)
    np.testing.assert_array_equal(imread(tmp_path / "figures/chart.png"), imread(tmp_path / "plain.png"))


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs pdftoppm")
def test_a_pdf_looks_the_same_without_the_fonts_unused_tables(tmp_path, monkeypatch):
    def print_chart():
        pdf = save_chart(draw_dots, tmp_path / "figures").pdf
        return subprocess.run(["pdftoppm", "-gray", "-"], input=pdf, capture_output=True, check=True).stdout

    quick = print_chart()
    monkeypatch.setattr(figures, "_skip_unused_font_tables", nullcontext)
    assert quick.startswith(b"P5") and quick == print_chart()
