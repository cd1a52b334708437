"""Tables that describe a fit: its coefficients, its residuals, and the data along surprisal and along the sentence."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gardenpath.analyses.linking.estimates.fitting import Fit
from gardenpath.analyses.linking.experiment.cells import drop_derived_cells
from gardenpath.stats.intervals import find_critical_z
from gardenpath.variable_names import SURPRISAL

_SURPRISAL_BINS = 12


def tabulate_coefficients(fits: Mapping[str, Fit], level: float) -> pd.DataFrame:
    """Return a row for each term of each fit, with its Wald interval."""
    tables = {}
    for name, fit in fits.items():
        estimate, std_error = fit.beta / fit.response_sd, np.sqrt(np.diag(fit.covariance)) / fit.response_sd
        margin = find_critical_z(level) * std_error
        tables[name] = pd.DataFrame(
            {
                "term": fit.terms,
                "estimate": estimate,
                "std_error": std_error,
                "n": fit.n,
                "t": estimate / np.where(std_error > 0, std_error, np.nan),
                "low": estimate - margin,
                "high": estimate + margin,
                "response": fit.regression.scale,
            }
        )
    return pd.concat(tables, names=["fit"]).reset_index("fit")


def tabulate_fits(fits: Mapping[str, Fit], level: float) -> pd.DataFrame:
    """Return a row for each fit."""
    rows = []
    for name, fit in fits.items():
        margin = find_critical_z(level) * fit.total_slope_error
        rows.append(
            {
                "fit": name,
                "method": fit.method,
                "formula": str(fit.regression),
                "n": fit.n,
                "log_likelihood": fit.log_likelihood,
                "sigma": fit.sigma,
                "converged": True,  # A structure that does not converge is simplified, which `note` then says.
                "singular": fit.singular,
                "note": fit.note,
                "standard_errors": fit.standard_errors,
                "total_slope": fit.total_slope,
                "total_slope_low": fit.total_slope - margin,
                "total_slope_high": fit.total_slope + margin,
                "aic": fit.aic,
            }
        )
    return pd.DataFrame(rows)


def tabulate_residuals(rows: pd.DataFrame, fit: Fit, by: str) -> pd.DataFrame:
    """Return the mean residual and the mean absolute residual for each value of the column `by`."""
    residuals = rows["rt_ms"] - fit.fitted_ms
    groups = pd.DataFrame({"signed": residuals, "absolute": residuals.abs()}).groupby(rows[by])
    return groups.agg(
        n=("signed", "size"), mean_residual_ms=("signed", "mean"), mean_abs_residual_ms=("absolute", "mean")
    ).reset_index()


def tabulate_rt_by_surprisal(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the mean time in bins of surprisal that hold equally many responses, for critical and other words."""
    quantile = rows.groupby("critical")[SURPRISAL].rank(pct=True, method="max")
    groups = rows.groupby(["critical", np.ceil(quantile * _SURPRISAL_BINS).rename("bin")])
    table = groups.agg(surprisal_bits=(SURPRISAL, "mean"), rt_ms=("rt_ms", "mean"), n=("rt_ms", "size"))
    return table.reset_index().drop(columns="bin")


def tabulate_profiles(rows: pd.DataFrame, cells: pd.DataFrame, fit: Fit | None) -> pd.DataFrame:
    """Return the means of each region in each condition. Responses are averaged within items first."""
    measures = rows[["rt_ms", SURPRISAL]].assign(predicted_ms=fit.fitted_ms if fit else np.nan)
    in_regions = drop_derived_cells(cells)
    in_regions = in_regions.join(measures, on="response", how="inner", validate="many_to_one")
    keys = ["suite", "condition", "region", "region_name"]
    item_means = in_regions.groupby([*keys, "item"], sort=False)[[*measures.columns, "position"]].mean()
    groups = item_means.groupby(keys, sort=False)
    table = groups.mean().assign(std_error=groups["rt_ms"].sem(), n_items=groups.size())
    return table.rename(columns={"rt_ms": "observed_ms"}).reset_index()
