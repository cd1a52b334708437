"""How well judgments agree with labels and ratings.

Each function takes the rows of one model and one method, with the columns seed, sentence_id, score, predicted,
acceptable and rating. It returns an empty table if none of the sentences has what it needs. `widening` is the factor
by which the interval of an MCC is widened, to allow for the choice of the threshold.
"""

import numpy as np
import pandas as pd

from gardenpath.stats.accuracy import compute_accuracies
from gardenpath.stats.classification import compute_mcc, estimate_mcc, estimate_means_over_runs
from gardenpath.stats.classification.mcc import Estimate
from gardenpath.stats.correlation import compute_fisher_interval, correlate_within_strata

_MCC_COLUMNS = ["mcc", "mcc_low", "mcc_high"]
_ACCURACY_COLUMNS = ["accuracy", "accuracy_low", "accuracy_high"]


def measure_each_seed(rows: pd.DataFrame, level: float, widening: float) -> pd.DataFrame:
    results = []
    for seed, labelled in rows.dropna(subset="acceptable").groupby("seed", dropna=False):
        judged = labelled.dropna(subset="predicted")
        truth, predicted = judged["acceptable"].to_numpy(bool), judged["predicted"].to_numpy(bool)
        mcc = estimate_mcc(truth, predicted, level).widen(widening)
        accuracy = _estimate_accuracy(labelled["acceptable"] == labelled["predicted"], level)
        results.append(
            {
                "seed": seed,
                **dict(zip(_MCC_COLUMNS, mcc if judged["acceptable"].nunique() == 2 else [np.nan] * 3, strict=True)),
                **dict(zip(_ACCURACY_COLUMNS, accuracy, strict=True)),
                "n_sentences": len(judged),
                "n_missing": len(labelled) - len(judged),
            }
        )
    return pd.DataFrame(results).astype({"seed": "Int64"}) if results else pd.DataFrame()


def measure_over_seeds(rows: pd.DataFrame, level: float, widening: float) -> pd.DataFrame:
    judged = rows.dropna(subset=["acceptable", "predicted"]).sort_values(["seed", "sentence_id"])
    if judged.empty:
        return pd.DataFrame()
    n_sentences = judged["sentence_id"].nunique()
    truth = judged["acceptable"].to_numpy(bool)[:n_sentences]
    runs = judged["predicted"].to_numpy(bool).reshape(-1, n_sentences)
    mcc, accuracy = estimate_means_over_runs(truth, runs, level)
    if len(runs) == 1:  # There are no seeds to allow for, so the interval is that of the run itself.
        accuracy = _estimate_accuracy(pd.Series(truth == runs[0]), level)
    has_both_classes = truth.any() and not truth.all()
    result = {
        "n_seeds": len(runs) if judged["seed"].notna().all() else pd.NA,
        **dict(zip(_MCC_COLUMNS, mcc.widen(widening) if has_both_classes else [np.nan] * 3, strict=True)),
        "mcc_sd": pd.Series([compute_mcc(truth, run) for run in runs]).std() if has_both_classes else np.nan,
        **dict(zip(_ACCURACY_COLUMNS, accuracy, strict=True)),
        "n_sentences": n_sentences,
    }
    return pd.DataFrame([result]).astype({"n_seeds": "Int64"})


def correlate_with_ratings(rows: pd.DataFrame, ceiling: float | None, level: float) -> pd.DataFrame:
    results = []
    for seed, rated in rows.dropna(subset=["rating", "score"]).groupby("seed", dropna=False):
        pearson = _correlate(rated["score"], rated["rating"])
        low, high = compute_fisher_interval(pearson, len(rated), level)
        results.append(
            {
                "seed": seed,
                "pearson": pearson,
                "low": low,
                "high": high,
                "spearman": _correlate(rated["score"].rank(), rated["rating"].rank()),
                "ceiling": np.nan if ceiling is None else ceiling,
                "n_sentences": len(rated),
            }
        )
    return pd.DataFrame(results).astype({"seed": "Int64"}) if results else pd.DataFrame()


def _estimate_accuracy(correct: pd.Series, level: float) -> Estimate:
    outcomes = pd.DataFrame({"correct": correct, "tied": False, "all": 0})
    return Estimate(*compute_accuracies(outcomes, ["all"], level).iloc[0][["accuracy", "low", "high"]])


def _correlate(first: pd.Series, second: pd.Series) -> float:
    return correlate_within_strata(first.to_numpy(), second.to_numpy(), np.zeros(len(first), dtype=np.intp))
