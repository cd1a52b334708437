"""The figures of learning curves. An architecture has the look of the model that stands for it."""

import math
from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from gardenpath.analyses.curves.benchmarks import PERPLEXITY, READING
from gardenpath.analyses.curves.checkpoints.runs import STEPS, TOKENS, choose_unit
from gardenpath.analyses.curves.declared import collect_declared_scores
from gardenpath.analyses.curves.settings import CurveKeys
from gardenpath.analyses.curves.summary import choose_representatives, split_off_checkpoints
from gardenpath.io.files import make_file_name
from gardenpath.report import charts
from gardenpath.report.charts import COLUMN_INCHES, PAGE_INCHES, Look
from gardenpath.report.results import Results
from gardenpath.report.sections import Chart
from gardenpath.stats.accuracy import ALL

_MAX_LABELLED_AMOUNTS = 4
_UNIT_NAMES = {TOKENS: "tokens", STEPS: "steps"}


def list_charts(results: Results[CurveKeys]) -> Iterator[Chart]:
    grid_scores = results.show_all_models().select("grid_scores")
    look_of_model = charts.choose_looks(results.models)
    looks = {architecture: look_of_model[model] for architecture, model in choose_representatives(grid_scores).items()}
    declared = collect_declared_scores(results.tables)
    own_titles = dict(zip(declared["benchmark"], declared["title"], strict=True))
    titles = _name_benchmarks(grid_scores, results.simulated) | own_titles
    chart_curves = partial(_chart_curves, titles=titles, own_titles=own_titles, looks=looks)

    curves = _convert_to_millinats(results.select("learning_curves"), "score", "lowest", "highest")
    trained, checkpoints = split_off_checkpoints(curves)
    if not trained.empty:
        yield from chart_curves("curves", trained, TOKENS, "the amount of training text")
    units = {label: choose_unit(run) for label, run in checkpoints.groupby("architecture", sort=False)}
    for unit, runs in checkpoints.groupby(checkpoints["architecture"].map(units), sort=False):
        noun = _UNIT_NAMES[unit]
        yield from chart_curves(f"checkpoints-{noun}", runs, unit, f"each checkpoint’s training {noun}")

    scores, _ = split_off_checkpoints(_convert_to_millinats(grid_scores[grid_scores["phenomenon"] == ALL], "score"))
    by_benchmark = scores.pivot_table("score", ["model", "architecture"], "benchmark", sort=False)
    if PERPLEXITY in by_benchmark and by_benchmark.shape[1] > 1:
        caption = "Each model’s results against its perplexity. All models have the same test text and vocabulary."
        draw = partial(_draw_against_perplexity, by_benchmark, titles, _select_looks(looks, scores))
        yield Chart("against_perplexity", caption, draw)


def _chart_curves(
    name: str,
    curves: pd.DataFrame,
    unit: str,
    amount: str,
    *,
    titles: Mapping[str, str],
    own_titles: Mapping[str, str],
    looks: Mapping[str, Look],
) -> Iterator[Chart]:
    """`unit` is the column on the horizontal axis, and `amount` is what the captions call it.

    `own_titles` are those of `titles` that other analyses declare. The other benchmarks' phenomena have accuracies.
    """
    curves, looks = curves.astype({unit: float}), _select_looks(looks, curves)
    overall = curves[curves["phenomenon"] == ALL]
    if not overall.empty:
        draw = partial(_draw_curves, overall.assign(panel=overall["benchmark"].map(titles)), unit, looks)
        yield Chart(name, f"Overall results by {amount}.", draw)
    for benchmark, rows in curves[curves["phenomenon"] != ALL].groupby("benchmark", sort=False):
        score = own_titles.get(benchmark, "Accuracy")
        draw = partial(_draw_phenomena, rows, unit, score, looks)
        yield Chart(f"{name}-{make_file_name(benchmark)}", f"{score} on each phenomenon, by {amount}.", draw)


def _select_looks(looks: Mapping[str, Look], table: pd.DataFrame) -> dict[str, Look]:
    return {architecture: looks[architecture] for architecture in table["architecture"].unique()}


def _name_benchmarks(grid_scores: pd.DataFrame, simulated: bool) -> dict[str, str]:
    return {benchmark: f"Accuracy, {benchmark}" for benchmark in grid_scores["benchmark"].unique()} | {
        "suites": "SG score",
        PERPLEXITY: "Test perplexity",
        READING: "SIMULATED gain (millinats)" if simulated else "Reading-time gain (millinats)",
    }


def _convert_to_millinats(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    is_gain = table["benchmark"] == READING
    return table.assign(**{column: table[column].mask(is_gain, table[column] * 1000) for column in columns})


def _make_panels(count: int, **sharing: bool) -> tuple[Figure, list[Axes]]:
    columns = 3 if count in (5, 6, 9) else 4
    return charts.make_panels(count, columns, PAGE_INCHES if count > 1 else COLUMN_INCHES, 1.45, **sharing)


def _draw_phenomena(curves: pd.DataFrame, unit: str, score: str, looks: Mapping[str, Look]) -> Figure:
    figure = _draw_curves(curves.assign(panel=curves["phenomenon"].str.replace("_", " ")), unit, looks, sharey=True)
    figure.supylabel(charts.wrap_label(score), size="medium")
    return figure


def _draw_curves(curves: pd.DataFrame, unit: str, looks: Mapping[str, Look], **sharing: bool) -> Figure:
    figure, panels = _make_panels(curves["panel"].nunique(), sharex=True, **sharing)
    amounts = sorted({float(f"{amount:.3g}") for amount in curves[unit]})
    for (title, rows), axes in zip(curves.groupby("panel", sort=False), panels, strict=True):
        for architecture, curve in rows.sort_values(unit).groupby("architecture", sort=False):
            look, x = looks[architecture], curve[unit]
            axes.plot(x, curve["score"], color=look.colour, marker=look.marker, markersize=3)
            axes.vlines(x, curve["lowest"], curve["highest"], color=look.colour, linewidth=2.5, alpha=0.4)
        axes.set(title=charts.wrap_label(title, 24))
    _scale_amounts(panels[0], amounts)  # The panels share this axis.
    figure.supxlabel(f"Training {_UNIT_NAMES[unit]}", size="medium")
    charts.add_model_legend(figure, looks)
    return figure


def _scale_amounts(axes: Axes, amounts: list[float]) -> None:
    """The scale is logarithmic. If there is an untrained checkpoint, it is linear from there to the next amount."""
    if amounts[0] > 0:
        axes.set_xscale("log")
    elif len(amounts) > 1:
        axes.set_xscale("symlog", linthresh=amounts[1])
        powers = range(math.ceil(math.log10(amounts[1])), math.floor(math.log10(amounts[-1])) + 1)
        stride = math.ceil(len(powers) / _MAX_LABELLED_AMOUNTS) or 1
        axes.set_xticks([0, *([10.0**power for power in powers[::-stride]] or amounts[-1:])])
    if len(amounts) <= _MAX_LABELLED_AMOUNTS:
        axes.set_xticks(amounts)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.minorticks_off()


def _draw_against_perplexity(scores: pd.DataFrame, titles: Mapping[str, str], looks: Mapping[str, Look]) -> Figure:
    benchmarks = scores.columns.drop(PERPLEXITY)
    figure, panels = _make_panels(len(benchmarks), sharex=True)
    for benchmark, axes in zip(benchmarks, panels, strict=True):
        for architecture, models in scores.groupby("architecture", sort=False):
            look = looks[architecture]
            axes.plot(models[PERPLEXITY], models[benchmark], look.marker, color=look.colour)
        axes.set(title=charts.wrap_label(titles[benchmark], 31))
    charts.scale_perplexities(panels[0], scores[PERPLEXITY])  # The panels share this axis.
    figure.supxlabel("Test perplexity per word", size="medium")
    charts.add_model_legend(figure, looks)
    return figure
