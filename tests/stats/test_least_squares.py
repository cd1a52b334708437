"""Least squares on SIMULATED data."""

import numpy as np
import pytest

from gardenpath.stats.least_squares import find_independent_columns, fit_least_squares


def test_a_column_that_earlier_ones_explain_is_dropped():
    x, z = np.random.default_rng(0).normal(size=(2, 50))
    design = np.column_stack([np.ones(50), x, 2 * x - 1, z, np.zeros(50), x + z])
    assert find_independent_columns(design).tolist() == [True, True, False, True, False, False]


def simulate_crossed_rows(seed, n_groups, slope_sd):
    rng = np.random.default_rng(seed)
    participant, sentence = np.indices((n_groups, n_groups, 6))[:2].reshape(2, -1)
    design = np.column_stack([np.ones(len(sentence)), rng.normal(4, 1, (len(sentence), 2))])
    by_participant, by_sentence = rng.normal(0, slope_sd, (2, n_groups, 3))
    response = (design * (1 + by_participant[participant] + by_sentence[sentence])).sum(axis=1)
    return design, response + rng.normal(size=len(sentence)), [participant, sentence]


def test_errors_clustered_in_two_ways_are_those_of_the_sandwich_formula():
    design, response, (participant, sentence) = simulate_crossed_rows(0, n_groups=12, slope_sd=2)
    fit = fit_least_squares(design, response, np.ones(len(response), dtype=bool), [participant, sentence])
    influence = (design * (response - fit.fitted)[:, None]) @ np.linalg.inv(design.T @ design)

    def cluster_by(group):
        totals = np.array([influence[group == each].sum(axis=0) for each in np.unique(group)])
        return totals.T @ totals * len(totals) / (len(totals) - 1) * (len(group) - 1) / (len(group) - 3)

    expected = cluster_by(participant) + cluster_by(sentence) - cluster_by(participant * 12 + sentence)
    np.testing.assert_allclose(fit.covariance, expected)


@pytest.mark.parametrize("seed", [1, 2, 4])
def test_a_slopes_clustered_error_stays_the_same_when_another_predictor_is_centred(seed):
    design, response, clusters = simulate_crossed_rows(seed, n_groups=4, slope_sd=0)
    plain, centred = (
        fit_least_squares(columns, response, np.ones(len(response), dtype=bool), clusters).covariance
        for columns in (design, design - [0, 0, 4])
    )
    assert np.linalg.eigvalsh(plain).min() == pytest.approx(0, abs=1e-12)  # So few clusters gave a negative variance.
    assert centred[1, 1] == pytest.approx(plain[1, 1])
