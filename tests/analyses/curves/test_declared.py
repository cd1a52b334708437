"""Scores that an analysis declares for the learning curves. All scores here are SIMULATED."""

from dataclasses import replace
from itertools import pairwise
from string import Formatter

import matplotlib
import numpy as np
import pandas as pd
import pytest

from gardenpath.analyses.curves import CURVES, declared
from gardenpath.analyses.curves.benchmarks import PERPLEXITY
from gardenpath.analyses.curves.declared import select_scores
from gardenpath.analyses.curves.figures import _draw_against_perplexity, list_charts
from gardenpath.analyses.curves.learning import tabulate_curves
from gardenpath.analyses.interface import CurveScore
from gardenpath.analyses.listing import ANALYSES
from gardenpath.io.contracts import TableContract
from gardenpath.report.charts import STYLE, choose_looks
from gardenpath.report.results import Results
from gardenpath.study import load_study

TOY = TableContract(name="toy", row="One restart.", key=(), columns=())
BIAS = CurveScore(
    table=TOY, column="score", benchmark="toy-{dose}", title="Bias at {dose}", parts="task", where={"kept": True}
)


def select(rows, declaration=BIAS):
    table = pd.DataFrame(rows, columns=["model", "dose", "task", "kept", "score"]).astype({"kept": "boolean"})
    return {tuple(row[:3]): row[3] for row in select_scores(declaration, table).to_numpy()}


def test_restarts_are_averaged_and_then_parts_weigh_the_same():
    rows = [("m", 0, "a", True, 0.25), ("m", 0, "a", True, 0.75), ("m", 0, "a", False, -1), ("m", 0, "b", True, 1)]
    assert select(rows) == {("m", "toy-0", "a"): 0.5, ("m", "toy-0", "b"): 1, ("m", "toy-0", "All"): 0.75}


@pytest.mark.parametrize("lost", [("m", 0, "b", False, 1), ("m", 0, "b", None, 1), ("m", 0, "b", True, None)])
def test_a_model_that_lacks_a_part_has_no_mean(lost):
    assert select([("m", 0, "a", True, 0.5), lost]) == {("m", "toy-0", "a"): 0.5}


def test_a_published_whole_is_kept_and_a_users_braces_stay_text():
    rows = [("m", "{x}", "a", True, 0.5), ("m", "{x}", "All", True, 0.125)]
    assert select(rows) == {("m", "toy-{x}", "a"): 0.5, ("m", "toy-{x}", "All"): 0.125}
    assert select([]) == {}


@pytest.mark.parametrize("is_accuracy", [True, False])
def test_a_declared_score_gets_a_panel_and_is_extrapolated_only_if_it_is_an_accuracy(write, monkeypatch, is_accuracy):
    monkeypatch.setattr(declared, "ANALYSES", [replace(CURVES, curve_scores=(replace(BIAS, is_accuracy=is_accuracy),))])
    grid = "{name: m, type: lstm, seed: [1, 2], corpus: {source: c.txt, tokens: [1k, 10k, 0.1M]}}"
    study = load_study(write("study.yaml", f"models: [{grid}]\nsuites: hu2020\n"))
    rows = pd.DataFrame({"model": model.name, "train_tokens": model.corpus.tokens} for model in study.models)
    rows = rows.assign(test_perplexity=100.0, test_set="a", circuit="All", accuracy=0.5, dose=3, task="a", kept=True)
    tables = {"models": rows, "sg_circuits": rows, "toy": rows.assign(score=np.log10(rows["train_tokens"]) / 10)}
    tables |= tabulate_curves({model.name: model.model_dump(mode="json") for model in study.models}, tables, 0.9, 0.95)

    curve = tables["learning_curves"].query("benchmark == 'toy-3' and phenomenon == 'All'")
    np.testing.assert_allclose(curve["score"], [0.3, 0.4, 0.5])
    assert ("toy-3" in set(tables["extrapolations"]["benchmark"])) == is_accuracy
    facts = {"models": dict.fromkeys(rows["model"]), "simulated": False}
    results = Results(study, tables, {contract.name: contract for contract in CURVES.tables}, facts, [])
    charts = {chart.name: chart for chart in list_charts(results)}
    assert [axes.get_title() for axes in charts["curves"].draw().axes] == ["Test perplexity", "SG score", "Bias at 3"]
    assert charts["curves-toy-3"].caption.startswith("Bias at 3 on each phenomenon")


@pytest.mark.parametrize("perplexities", [[21.9, 23.1], [130, 240], [20, 190], [20, 210], [11, 800], [30, 9000]])
def test_the_labels_of_perplexities_do_not_overlap(perplexities):
    index = pd.MultiIndex.from_product([["small", "large"], ["m"]], names=["model", "architecture"])
    scores = pd.DataFrame({PERPLEXITY: perplexities} | dict.fromkeys("abcd", 0.5), index)
    with matplotlib.rc_context(STYLE):
        figure = _draw_against_perplexity(scores, dict.fromkeys("abcd", "Score"), choose_looks(["m"]))
        figure.draw_without_rendering()
    axes = figure.axes[0]
    low, high = axes.get_xlim()
    boxes = [label.get_window_extent() for label in axes.get_xticklabels() if low <= label.get_position()[0] <= high]
    assert len(boxes) >= 2 and all(left.x1 < right.x0 for left, right in pairwise(boxes))


def test_every_declaration_names_what_its_analysis_publishes_before_the_curves():
    def list_fields(template):
        return {name for _, name, _, _ in Formatter().parse(template) if name}

    for position, analysis in enumerate(ANALYSES):
        for score in analysis.curve_scores:
            assert position < ANALYSES.index(CURVES) and score.table in analysis.tables
            assert score.benchmark.startswith(analysis.name)
            assert list_fields(score.benchmark) == list_fields(score.title)
            columns = {"model", score.column, score.parts or "model", *score.where, *list_fields(score.benchmark)}
            assert columns <= set(score.table.column_names)
