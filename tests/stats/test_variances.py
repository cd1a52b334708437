"""The quick search for variances, against mixedlm's own search."""

import warnings

import mixedlm
import numpy as np
import pandas as pd
import pytest

from gardenpath.stats.variances import search_for_theta

FORMULA = "y ~ x + z + (1 + x + z || participant) + (1 + x || item)"


def simulate(seed):
    """The groups are of unequal sizes, and each standard deviation is zero, small or large."""
    rng = np.random.default_rng(seed)
    n, n_participants, n_items = rng.integers(80, 600), rng.integers(4, 25), rng.integers(4, 40)
    participant, item = rng.integers(n_participants, size=n), rng.integers(n_items, size=n)
    x, z = rng.gamma(4, 0.5, n), rng.normal(3, 1, n)
    y = x + rng.standard_t(5, n)
    for group, column in [(participant, 1), (participant, x), (participant, z), (item, 1), (item, x)]:
        y += column * rng.normal(0, rng.choice([0, 0.1, 0.5, 3]), n)[group]
    return pd.DataFrame({"y": y, "x": x, "z": z, "participant": participant, "item": item})


@pytest.mark.parametrize("seed", range(12))
def test_the_search_finds_mixedlms_optimum(seed):
    data = simulate(seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        expected, parsed = mixedlm.lmer(FORMULA, data, REML=False), mixedlm.lFormula(FORMULA, data, REML=False)
    deviance = mixedlm.mkLmerDevfun(parsed)
    theta = search_for_theta(deviance.optimizer, None if seed % 2 else np.ones(5))
    assert deviance(theta) <= expected.deviance + 1e-7
    np.testing.assert_allclose(theta, expected.theta, atol=1e-3, rtol=1e-3)


def test_correlated_effects_are_left_to_mixedlm():
    deviance = mixedlm.mkLmerDevfun(mixedlm.lFormula("y ~ x + (1 + x | item)", simulate(0)))
    assert search_for_theta(deviance.optimizer, None) is None
