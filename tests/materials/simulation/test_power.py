"""Power and coverage, over many SIMULATED experiments."""

import os
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from experiments import QUICK, build_demo_materials
from small_studies import PLAIN, trials_of, words_of, write_study, write_suite

import gardenpath
from gardenpath.errors import GardenpathError
from gardenpath.human.settings import Human
from gardenpath.materials.simulation import power, simulator

SUITES, WORDS, MATERIALS = build_demo_materials()
SIMULATIONS = int(os.environ.get("GARDENPATH_SIMULATIONS", "40"))  # `make validate` runs 80
PLAN = power.plan_analysis(QUICK)


@pytest.mark.slow
def test_intervals_cover_the_truth_in_sparse_skewed_data():
    rng, results = np.random.default_rng(7), []
    truth = simulator.Truth(participants=16, extra_cost=0, per_character=0, per_zipf=0, error_rate=0.3)
    for _ in range(SIMULATIONS):
        results.append(
            power.analyse_simulated(simulator.simulate_experiment(MATERIALS, truth, rng), MATERIALS.contrasts, PLAN)
        )
    table = pd.concat(results, keys=range(SIMULATIONS))
    assert 0.92 <= ((table["low"] < 0) & (table["high"] > 0)).mean() <= 0.98
    assert (table.query("suite != 'All'")["verdict"] == "underpredicts").groupby(level=0).any().mean() <= 0.06


@pytest.mark.slow
def test_power_grows_with_the_cost_and_the_sample():
    def estimate(**truth):
        return power.simulate_power(MATERIALS, simulator.Truth(extra_cost=60, **truth), PLAN, 12, 1).set_index("suite")

    small, large = estimate(participants=8, items=6), estimate(participants=40, items=24)
    assert large.loc["All", "power"] == 1 and large["power"].mean() > small["power"].mean() + 0.3
    assert (large["margin_ms"] < small["margin_ms"] / 2).all()


def test_power_follows_the_study_and_says_what_it_cannot_follow(tmp_path, unigram, notes):
    words, suite = words_of(), str(write_suite(tmp_path, PLAIN))

    def power(runs=3, **settings):
        study = write_study(tmp_path, words, trials_of(words), suites=suite, **settings)
        return gardenpath.estimate_power(unigram, study, runs=runs, participants=16).iloc[0]

    plain = power()
    assert power(analysis={"level": 0.99})["margin_ms"] > 1.3 * plain["margin_ms"]
    assert power(human={"rt_ms": [None, 700]})["underprediction_ms"] < plain["underprediction_ms"] / 2
    own = power(1, analysis={"method": "mixed", "formula": "log(rt_ms) ~ surprisal_bits + (1 | item)", "spillover": 1})
    assert own["formula"] == "log(rt_ms) ~ surprisal_bits + surprisal_bits_lag1 + (1 | item)"
    assert (plain["method"], own["method"], plain["differs_from_study"], notes) == ("ols", "mixed", "", [])
    assert "age" in power(1, analysis={"covariates": "age"})["differs_from_study"] and "age" in notes[0]


def test_the_linking_models_choices_act_or_are_refused():
    truth = simulator.Truth(participants=8, per_character=40, noise=0.05, error_rate=0)
    words = MATERIALS.words.assign(length=MATERIALS.words["length"] + MATERIALS.words["cost_share"])
    rows = simulator.simulate_experiment(replace(MATERIALS, words=words), truth, np.random.default_rng(0))

    def analyse(**choices):
        plan = power.plan_analysis(QUICK.model_copy(update=choices))
        return power.analyse_simulated(rows, MATERIALS.contrasts, plan).set_index("suite")

    plain = analyse()
    assert (analyse(slope_from="non_critical")["predicted_ms"] < plain["predicted_ms"]).all()
    removed_ms = plain["observed_ms"] - analyse(residualise_length=True)["observed_ms"]
    assert removed_ms["All"] == pytest.approx(40, abs=10)  # The harder side is one character longer.
    assert (analyse(region_time="sum")["observed_ms"] / plain["observed_ms"]).max() > 1.5
    with pytest.raises(gardenpath.GardenpathError, match="needs fillers"):
        plan = power.plan_analysis(QUICK.model_copy(update={"slope_from": "fillers"}))
        power.simulate_power(MATERIALS, truth, plan, 1, 1)


def test_a_studys_measure_is_refused_unless_it_is_a_task_with_key_presses():
    def plan_for(measure):
        return power.plan_analysis(QUICK, Human(source=["results.csv"], measure=measure))

    with pytest.raises(GardenpathError, match="only for a maze or self-paced reading"):
        plan_for("n400")
    assert plan_for("maze").differences == ()
    assert "not of self-paced reading" in plan_for("self_paced").differences[0]
