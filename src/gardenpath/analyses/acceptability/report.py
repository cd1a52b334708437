"""What the report says of the acceptability judgments."""

from collections.abc import Iterator
from functools import partial
from typing import cast

import pandas as pd
from matplotlib.figure import Figure

from gardenpath.analyses.acceptability import tables
from gardenpath.analyses.acceptability.methods import METHOD_NAMES, describe_methods
from gardenpath.analyses.acceptability.settings import FINE_TUNE, AcceptabilityKeys
from gardenpath.corpora.labelled.reading import WHOLE
from gardenpath.prose import count_things, join_with_and
from gardenpath.report import charts
from gardenpath.report.displays import (
    INTERVAL,
    MODEL_COLUMN,
    Display,
    format_level,
    format_number,
    format_table,
    show_number,
    show_text,
)
from gardenpath.report.results import Results
from gardenpath.report.sections import Block, Chart, Contribution, Number, Paragraph, Section

_RANK = 42
_MCC_INTERVAL = ("mcc_low", "mcc_high")
_HUMANS = "Humans, mean"
_EXPLANATION_OF_LABELS = (
    "Each model judged single sentences as acceptable or unacceptable. The Matthews correlation coefficient (MCC) is 1 "
    "if every judgment agrees with the sentence’s label, and 0 for guessing. Accuracy can mislead, since calling every "
    "sentence acceptable would be right in {share:.0%} of the cases."
)
_EXPLANATION_OF_RATINGS = (
    "Each model’s scores were correlated with the sentences’ mean ratings. The noise ceiling is the correlation that a "
    "perfect model would reach, since mean ratings are themselves noisy. It needs several ratings of each sentence."
)


def report_on_acceptability(results: Results[AcceptabilityKeys]) -> Contribution:
    blocks: list[Block] = [*_show_labels(results), *_show_ratings(results), _format_runs(results)]
    everyone = results.show_all_models()
    facts = cast(tables.ReportFacts, results.facts["of_analyses"]["acceptability"])
    return Contribution(
        rank=_RANK,
        sections=[Section(blocks, "Acceptability", "acceptability", rank=_RANK)],
        statements={model: list(_state_results(results, model)) for model in results.models},
        remarks=list(_state_human_results(results)),
        claims=list(describe_methods(everyone, facts)),
        numbers={model: _list_numbers(everyone, model) for model in everyone.models},
    )


def _name_methods(rows: pd.DataFrame) -> pd.DataFrame:
    return rows if rows.empty else rows.assign(method=rows["method"].map(METHOD_NAMES))


def _show_labels(results: Results[AcceptabilityKeys]) -> Iterator[Block]:
    if not results.has(tables.MEANS.name):
        return
    intervals = f"with {format_level(results.study.analysis.level)} confidence intervals"
    yield Paragraph(_EXPLANATION_OF_LABELS.format(share=results.select(tables.SENTENCES.name)["acceptable"].mean()))
    humans = results.find_row(tables.COLA_PUBLISHED.name, judge=_HUMANS, split=WHOLE).get("mcc")
    caption = f"The MCC of each method, {intervals}."
    if humans:
        caption += " The dashed line is the mean of human annotators on a sample of the sentences."
    means = _name_methods(results.select(tables.MEANS.name))
    dots = charts.select_dots(means[means["split"] == WHOLE], "method", "mcc", _MCC_INTERVAL)
    yield Chart("acceptability", caption, partial(_draw_dots, results, dots, "MCC", humans))
    scores = {
        "Sentences": show_number("n_sentences"),
        "MCC": show_number("mcc", 3, _MCC_INTERVAL),
        "Seeds": show_number("n_seeds"),
        "SD over seeds": show_number("mcc_sd", 3),
        "Accuracy": show_number("accuracy", 3, ("accuracy_low", "accuracy_high")),
    }
    labels = {**MODEL_COLUMN, "Method": show_text("method")}
    caption = f"Agreement with the labels, {intervals}. The split dev holds all the tested sentences."
    yield format_table("acceptability", caption, means, {**labels, "Split": show_text("split"), **scores})
    yield format_table(
        "cola_published",
        "Results on CoLA as Warstadt, Singh and Bowman (2019) published them. The labels of its test set are secret.",
        results.select(tables.COLA_PUBLISHED.name),
        {
            "Judge": show_text("judge"),
            "Split": show_text("split"),
            "MCC": show_number("mcc", 3),
            "Measured on": show_text("measured_on"),
        },
    )
    phenomena = results.select(tables.PHENOMENA.name, grouping="major")
    if not phenomena.empty:
        yield from _chart_phenomena(results, phenomena, intervals)
        yield format_table(
            "acceptability_phenomena",
            f"Agreement on the sentences of each phenomenon, {intervals}. An MCC needs sentences of both classes.",
            _name_methods(phenomena),
            {**labels, "Phenomenon": show_text("phenomenon"), **scores},
        )


def _chart_phenomena(results: Results[AcceptabilityKeys], phenomena: pd.DataFrame, intervals: str) -> Iterator[Chart]:
    for method, rows in phenomena.dropna(subset="mcc").groupby("method", sort=False):
        draw = partial(_draw_dots, results, charts.select_dots(rows, "phenomenon", "mcc", _MCC_INTERVAL), "MCC", None)
        caption = f"The MCC by {METHOD_NAMES[method]} on each phenomenon, {intervals}."
        yield Chart(f"acceptability-{method}", caption, draw, folded_under=f"Phenomena by {METHOD_NAMES[method]}")


def _show_ratings(results: Results[AcceptabilityKeys]) -> Iterator[Block]:
    if not results.has(tables.CORRELATIONS.name):
        return
    intervals = f"with {format_level(results.study.analysis.level)} confidence intervals"
    yield Paragraph(_EXPLANATION_OF_RATINGS)
    correlations = _name_methods(results.select(tables.CORRELATIONS.name))
    whole = correlations[correlations["split"] == WHOLE]
    whole = whole.assign(row=whole["method"] + (", seed " + whole["seed"].astype("string")).fillna(""))
    ceiling = results.find_row(tables.CORRELATIONS.name, split=WHOLE).get("ceiling")
    caption = f"The correlation of each method’s scores with the mean ratings, {intervals}."
    if ceiling is not None:
        caption += " The dashed line is the noise ceiling."
    draw = partial(_draw_dots, results, charts.select_dots(whole, "row", "pearson"), "Pearson’s r", ceiling)
    yield Chart("acceptability_ratings", caption, draw)
    yield format_table(
        "acceptability_ratings",
        f"Correlations with the mean ratings, {intervals}.",
        correlations,
        {
            **MODEL_COLUMN,
            "Method": show_text("method"),
            "Split": show_text("split"),
            "Seed": show_number("seed"),
            "Sentences": show_number("n_sentences"),
            "Pearson": show_number("pearson", 3, INTERVAL),
            "Spearman": show_number("spearman", 3),
            "Noise ceiling": show_number("ceiling", 3),
        },
    )


def _draw_dots(results: Results[AcceptabilityKeys], dots: pd.DataFrame, label: str, mark: float | None) -> Figure:
    figure = charts.draw_dots(dots, charts.choose_looks(results.models), label)
    if mark is not None:
        figure.axes[0].axvline(mark, color=charts.HUMAN_LOOK.colour, linestyle="--", linewidth=0.8)
    return figure


def _format_runs(results: Results[AcceptabilityKeys]) -> Display:
    runs, scores = (
        results.select(tables.RUNS.name),
        results.select(tables.ACCURACIES.name, method=FINE_TUNE, split=WHOLE),
    )
    if not scores.empty:
        runs = runs.merge(scores, on=["model", "seed"], validate="one_to_one")
    return format_table(
        "acceptability_runs",
        "Each run of fine-tuning. An update is one batch of training sentences.",
        runs,
        {
            **MODEL_COLUMN,
            "Seed": show_number("seed"),
            "MCC": show_number("mcc", 3, _MCC_INTERVAL),
            "MCC on held-out training sentences": show_number("held_out_mcc", 3),
            "Updates": show_number("updates"),
            "Weights kept after update": show_number("best_update"),
        },
    )


def _state_results(results: Results[AcceptabilityKeys], model: str) -> Iterator[str]:
    clauses = []
    for row in results.select(tables.MEANS.name, model=model, split=WHOLE).to_dict("records"):
        if pd.notna(row["mcc"]):
            clauses.append(f"{format_number(row['mcc'], 2)} by {METHOD_NAMES[row['method']]}")
            if pd.notna(row["n_seeds"]) and row["n_seeds"] > 1:
                clauses[-1] += f" (the mean of {count_things(row['n_seeds'], 'seed')})"
    if clauses:
        yield f"In judging acceptability, {model} reaches an MCC of {join_with_and(clauses)}."
    correlations = _average_correlations(results, model)
    if clauses := [f"{format_number(r, 2)} by {METHOD_NAMES[method]}" for method, r in correlations.items()]:
        yield f"The scores of {model} correlate with the mean ratings at {join_with_and(clauses)}."


def _state_human_results(results: Results[AcceptabilityKeys]) -> Iterator[str]:
    if humans := results.find_row(tables.COLA_PUBLISHED.name, judge=_HUMANS, split=WHOLE):
        yield f"On a sample of CoLA, human annotators reach a mean MCC of {humans['mcc']:.2f}."
    if "ceiling" in (row := results.find_row(tables.CORRELATIONS.name, split=WHOLE)):
        yield f"Given the noise in the ratings, a perfect model would correlate with them at {row['ceiling']:.2f}."


def _average_correlations(results: Results[AcceptabilityKeys], model: str) -> dict[str, float]:
    """Return the mean over the seeds for each method."""
    rows = results.select(tables.CORRELATIONS.name, model=model, split=WHOLE)
    return {} if rows.empty else dict(rows.groupby("method", sort=False)["pearson"].mean().dropna())


def _list_numbers(results: Results[AcceptabilityKeys], model: str) -> dict[str, Number]:
    numbers = {}
    for row in results.select(tables.MEANS.name, model=model, split=WHOLE).itertuples():
        numbers[f"acceptability_{row.method}_mcc"] = Number(row.mcc, 3)
        numbers[f"acceptability_{row.method}_accuracy"] = Number(row.accuracy, 3)
    for method, correlation in _average_correlations(results, model).items():
        numbers[f"acceptability_{method}_pearson"] = Number(correlation, 3)
    return numbers
