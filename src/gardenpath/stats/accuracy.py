"""Accuracies with confidence intervals: of one set of outcomes, and of the unweighted mean of several sets."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
import pandas as pd

from gardenpath.stats.arrays import Floats

ALL = "All"  # the label of the row that sums up all groups


def compute_accuracies(outcomes: pd.DataFrame, by: Sequence[str], level: float = 0.95) -> pd.DataFrame:
    """Return each group's accuracy, with a Wilson confidence interval.

    `outcomes` has the columns `correct` and `tied`. A tie is not correct. An outcome that could not be computed is
    counted under `n_missing`, and not under `n_items`.
    """
    groups = outcomes.groupby(list(by), sort=False, observed=True)
    table = groups.agg(n_items=("correct", "count"), accuracy=("correct", "mean"), ties=("tied", "sum"))
    table = table.astype({"n_items": int, "accuracy": float})
    accuracy = table["accuracy"].to_numpy()
    n_items = table["n_items"].where(table["n_items"] > 0).to_numpy(float)
    low, high = compute_wilson_interval(accuracy, n_items, level)
    table.insert(2, "low", low)
    table.insert(3, "high", high)
    return table.assign(n_missing=groups.size() - table["n_items"]).reset_index()


def compute_wilson_interval(p: Floats, n: Floats, level: float) -> tuple[Floats, Floats]:
    """Return (p + z²/2n ± z √(p (1 − p) / n + z²/4n²)) / (1 + z²/n). statsmodels would take a second to import."""
    z = NormalDist().inv_cdf((1 + level) / 2)
    centre, margin = p + z**2 / (2 * n), z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n**2))
    low, high = (centre - margin) / (1 + z**2 / n), (centre + margin) / (1 + z**2 / n)
    # Where p is 0 or 1, rounding could leave it just outside its own interval.
    return np.clip(low, 0, p), np.clip(high, p, 1)


def repeat_under_all(rows: pd.DataFrame, group: str) -> pd.DataFrame:
    """Return each row once in its own group and once in the group ALL, even if the user called a group that."""
    return pd.concat([rows[rows[group] != ALL], rows.assign(**{group: ALL})])


def average_accuracies(parts: pd.DataFrame, group: str, within: Sequence[str] = ()) -> pd.DataFrame:
    """Return the unweighted mean of the parts' accuracies, for each `group` and for ALL of them.

    `parts` are accuracies with their Wilson intervals. The mean's interval combines those by the method of Zou & Donner
    (2008), so it stays sensible near 0 and 1. If any part has no accuracy, the mean is missing, because a mean of the
    other parts would pass for the published score.
    """
    parts = repeat_under_all(parts, group)
    parts = parts.assign(
        squared_lower_margin=(parts["accuracy"] - parts["low"]) ** 2,
        squared_upper_margin=(parts["high"] - parts["accuracy"]) ** 2,
    )
    groups = parts.groupby([*within, group], sort=False)
    n_parts, mean = groups.size(), groups["accuracy"].mean(skipna=False)
    columns = {
        "n_parts": n_parts,
        "n_items": groups["n_items"].sum(),
        "accuracy": mean,
        "low": mean - np.sqrt(groups["squared_lower_margin"].sum()) / n_parts,
        "high": mean + np.sqrt(groups["squared_upper_margin"].sum()) / n_parts,
        "ties": groups["ties"].sum(),
        "n_missing": groups["n_missing"].sum(),
    }
    return pd.DataFrame(columns).reset_index()
