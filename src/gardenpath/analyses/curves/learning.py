"""Learning curves over a grid of trained models: what more data buys, and what another architecture does."""

import math
from collections.abc import Iterator, Mapping

import pandas as pd

from gardenpath.analyses.curves.architectures import Entries, find_varied_settings, tabulate_grid_models
from gardenpath.analyses.curves.benchmarks import MEASURE, PERPLEXITY, READING
from gardenpath.analyses.curves.checkpoints.runs import STEPS
from gardenpath.analyses.curves.declared import collect_declared_scores
from gardenpath.analyses.curves.extrapolation import tabulate_extrapolations
from gardenpath.analyses.curves.size_steps import tabulate_size_steps
from gardenpath.analyses.curves.tables import GRID_SCORES, LEARNING_CURVES
from gardenpath.analyses.curves.variance import tabulate_variance_shares
from gardenpath.errors import log
from gardenpath.stats.accuracy import ALL


def tabulate_curves(
    settings: Entries, tables: Mapping[str, pd.DataFrame], target: float, level: float
) -> dict[str, pd.DataFrame]:
    """Return the tables about the models in grids. A table that would have no rows is left out.

    Args:
        settings: The study entry of each model in a grid, by the model's name.
        tables: The study's other tables. `models` is needed, and those with scores are used if they are there.
        target: The accuracy to extrapolate to.
        level: The confidence level of the extrapolations' intervals.
    """
    models = tabulate_grid_models(settings, tables["models"])
    scores = _attach_scores(models, tables)
    if scores.empty:
        return {}
    varied_settings = {model: find_varied_settings(settings, model) for model in settings}
    declared = collect_declared_scores(tables)
    not_accuracies = [READING, PERPLEXITY, *declared.loc[~declared["is_accuracy"], "benchmark"]]
    accuracies = scores[~scores["benchmark"].isin(not_accuracies)]
    curve_tables = {
        "grid_scores": _add_checkpoint_columns(scores),
        "learning_curves": _add_checkpoint_columns(_average_over_seeds(scores)),
        "variance_shares": tabulate_variance_shares(scores),
        "size_steps": tabulate_size_steps(scores, varied_settings),
        "extrapolations": tabulate_extrapolations(accuracies, target, level),
    }
    return {name: table for name, table in curve_tables.items() if not table.empty}


def tabulate_checkpoint_curves(
    checkpoints: pd.DataFrame, tables: Mapping[str, pd.DataFrame]
) -> dict[str, pd.DataFrame]:
    """Return the two tables that hold checkpoints. Each checkpoint is a point of its own, and none are averaged."""
    scores = _attach_scores(checkpoints, tables)
    if scores.empty:
        return {}
    points = scores.assign(n_models=1, sd=math.nan, lowest=scores["score"], highest=scores["score"])
    return {contract.name: points[contract.column_names] for contract in (GRID_SCORES, LEARNING_CURVES)}


def _attach_scores(models: pd.DataFrame, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    return models.merge(pd.concat(_collect_scores(tables, models)).dropna(), on="model", validate="one_to_many")


def _add_checkpoint_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table of trained models, for which those columns are empty."""
    return table.assign(**{STEPS: None, "checkpoint": None}).astype({STEPS: "Int64", "checkpoint": "str"})


def _collect_scores(tables: Mapping[str, pd.DataFrame], models: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield the scores of each kind of benchmark, with the columns model, benchmark, phenomenon and score."""
    yield _label_scores(_select_comparable_models(tables["models"], models), PERPLEXITY, ALL, "test_perplexity")
    if "sg_circuits" in tables:
        circuits = tables["sg_circuits"]
        yield _label_scores(circuits, "suites", circuits["circuit"], "accuracy")
    if "pair_phenomena" in tables:
        pairs = tables["pair_phenomena"]
        with_comparison = pairs["benchmark"] + "-" + pairs["compare"]
        benchmark = pairs["benchmark"].where(pairs["compare"] == "sentence", with_comparison)
        yield _label_scores(pairs, benchmark, pairs["phenomenon"], "accuracy")
    if "model_fit" in tables:
        yield _label_scores(tables["model_fit"], READING, ALL, "gain_nats")
    yield collect_declared_scores(tables)[["model", *MEASURE, "score"]]


def _select_comparable_models(all_models: pd.DataFrame, grid_models: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of the models in grids, or no rows if their perplexities cannot be compared."""
    in_grids = all_models[all_models["model"].isin(grid_models["model"])]
    if in_grids.dropna(subset="test_perplexity")["test_set"].nunique() > 1:
        log.warning("The grids differ in vocabulary or test text, so their perplexities are left out of the curves.")
        return in_grids.head(0)
    return in_grids


def _label_scores(
    table: pd.DataFrame, benchmark: str | pd.Series, phenomenon: str | pd.Series, score_column: str
) -> pd.DataFrame:
    return table[["model"]].assign(benchmark=benchmark, phenomenon=phenomenon, score=table[score_column].astype(float))


def _average_over_seeds(scores: pd.DataFrame) -> pd.DataFrame:
    points = scores.groupby([*MEASURE, "architecture", "train_tokens"], sort=False)["score"]
    return points.agg(n_models="size", score="mean", sd="std", lowest="min", highest="max").reset_index()
