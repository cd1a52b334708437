"""Whether the model and the participants agree on the direction of each contrast, and on which items are hard."""

import numpy as np
import pandas as pd

from gardenpath.analyses.linking.estimates.fitting import Fit
from gardenpath.stats.accuracy import ALL
from gardenpath.stats.arrays import Floats
from gardenpath.stats.contrasts import Contrasts
from gardenpath.stats.correlation import compute_fisher_interval, compute_noise_ceiling, correlate_within_strata
from gardenpath.variable_names import SURPRISAL

_RANDOM_SPLITS = 50


def tabulate_item_effects(contrasts: Contrasts, rows: pd.DataFrame, fit: Fit) -> pd.DataFrame:
    """Return a row for each contrast in each item, in the order of `contrasts.units`."""
    predicted_ms, _ = fit.predict_ms()
    return contrasts.units.assign(
        observed_ms=contrasts.compute_unit_values(rows["rt_ms"].to_numpy(float)),
        surprisal_bits=contrasts.compute_unit_values(rows[SURPRISAL].to_numpy()),
        predicted_ms=contrasts.compute_unit_values(predicted_ms),
    )


def tabulate_consistency(item_effects: pd.DataFrame, harder_is: int = 1) -> pd.DataFrame:
    """Return each suite's share of item contrasts that go the predicted way, for the participants and for the model.

    The last row has the means over suites, and the correlation between the two shares.
    """
    as_predicted = pd.DataFrame(
        {"human_share": harder_is * item_effects["observed_ms"] > 0, "model_share": item_effects["surprisal_bits"] > 0}
    )
    groups = as_predicted.groupby(item_effects["suite"], sort=False)
    suites = groups.mean().assign(n_contrasts=groups.size()).reset_index()
    one_stratum = np.zeros(len(suites), dtype=np.intp)
    human_share, model_share = suites["human_share"].to_numpy(), suites["model_share"].to_numpy()
    overall = {
        "suite": ALL,
        "n_contrasts": len(item_effects),
        **suites[["human_share", "model_share"]].mean(),
        "correlation": correlate_within_strata(human_share, model_share, one_stratum),
    }
    return pd.concat([suites, pd.DataFrame([overall])], ignore_index=True)


def tabulate_item_correlations(
    contrasts: Contrasts, item_effects: pd.DataFrame, rt_ms: Floats, level: float, seed: int
) -> pd.DataFrame:
    """Return the correlation over items of the predicted with the observed slowdown, for each suite and for ALL.

    It is taken within each contrast, so that a difference between kinds of contrast does not pass for knowing the
    items. The ceiling is the correlation that a perfect model would reach against data this noisy.
    """
    contrast = item_effects.groupby(["suite", "contrast"]).ngroup().to_numpy()
    observed_ms, predicted_ms = item_effects["observed_ms"].to_numpy(), item_effects["predicted_ms"].to_numpy()
    halves = _split_participants(contrasts, rt_ms, seed)
    units_by_suite = {**item_effects.groupby("suite", sort=False).indices, ALL: np.arange(len(item_effects))}
    rows = []
    for suite, units in units_by_suite.items():
        correlation = correlate_within_strata(observed_ms[units], predicted_ms[units], contrast[units])
        n_items = len(np.unique(contrasts.item_of_unit[units]))
        low, high = compute_fisher_interval(correlation, n_items, level)
        between_halves = [correlate_within_strata(one[units], other[units], contrast[units]) for one, other in halves]
        split_half = pd.Series(between_halves, dtype=float).mean()  # which skips the missing ones
        rows.append((suite, correlation, low, high, split_half, compute_noise_ceiling(split_half), n_items))
    return pd.DataFrame(rows, columns=["suite", "correlation", "low", "high", "split_half", "ceiling", "n_items"])


def _split_participants(contrasts: Contrasts, rt_ms: Floats, seed: int) -> list[tuple[Floats, Floats]]:
    """Return the item effects in one half of the participants and in the other half, for many random splits."""
    n_participants = int(contrasts.participant_of_response.max()) + 1
    if n_participants < 2:
        return []
    rng = np.random.default_rng(seed)
    halves = []
    for _ in range(_RANDOM_SPLITS):
        in_first = (rng.permutation(n_participants) % 2 == 0)[contrasts.participant_of_response]
        halves.append((contrasts.compute_unit_values(rt_ms, in_first), contrasts.compute_unit_values(rt_ms, ~in_first)))
    return halves
