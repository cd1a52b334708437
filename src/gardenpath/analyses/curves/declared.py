"""The scores that other analyses add to the learning curves, by declaring a `CurveScore`."""

from collections.abc import Mapping

import pandas as pd

from gardenpath.analyses.interface import CurveScore
from gardenpath.analyses.listing import ANALYSES
from gardenpath.stats.accuracy import ALL

_COLUMNS = {
    "model": "str",
    "benchmark": "str",
    "phenomenon": "str",
    "score": float,
    "title": "str",
    "is_accuracy": bool,
}


def collect_declared_scores(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Return each model's score on each benchmark and phenomenon, with the benchmark's `title` and `is_accuracy`."""
    declarations = [declaration for analysis in ANALYSES for declaration in analysis.curve_scores]
    scores = [select_scores(each, tables[each.table.name]) for each in declarations if each.table.name in tables]
    return pd.concat([pd.DataFrame(columns=list(_COLUMNS)), *scores], ignore_index=True).astype(_COLUMNS)


def select_scores(declaration: CurveScore, table: pd.DataFrame) -> pd.DataFrame:
    """Return the scores that one declaration takes from its table."""
    labelled = pd.DataFrame(
        [_label_row(declaration, row) for row in table.to_dict("records")],
        columns=["model", "benchmark", "title", "phenomenon", "score", "counts"],
    )
    # A row that does not count still shows that its part exists, so that no mean passes for that of all parts.
    labelled["score"] = labelled["score"].astype(float).where(labelled["counts"].astype(bool))
    scores = labelled.groupby(["model", "benchmark", "title", "phenomenon"], sort=False)["score"].mean().reset_index()
    wholes = [_average_parts(rows) for _, rows in scores.groupby("benchmark") if ALL not in set(rows["phenomenon"])]
    scores = pd.concat([scores, *wholes], ignore_index=True).dropna(subset="score")
    return scores.assign(is_accuracy=declaration.is_accuracy)[list(_COLUMNS)]


def _label_row(declaration: CurveScore, row: Mapping[str, object]) -> dict[str, object]:
    return {
        "model": row["model"],
        "benchmark": declaration.benchmark.format_map(row),
        "title": declaration.title.format_map(row),
        "phenomenon": str(row[declaration.parts]) if declaration.parts else ALL,
        "score": None if pd.isna(row[declaration.column]) else row[declaration.column],
        "counts": all(pd.notna(row[name]) and row[name] == value for name, value in declaration.where.items()),
    }


def _average_parts(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the unweighted mean of one benchmark's parts, for each model that has a score on every part."""
    by_model = scores.groupby(["model", "benchmark", "title"], sort=False)["score"]
    has_every_part = by_model.count() == scores["phenomenon"].nunique()
    return by_model.mean()[has_every_part].reset_index().assign(phenomenon=ALL)
