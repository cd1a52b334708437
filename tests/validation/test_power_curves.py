"""The power of `gardenpath power` beside a closed form, the nominal rate of false positives, and real data."""

import json

import numpy as np
import pandas as pd
import pytest
from planned_studies import TWO_BY_TWO, compute_closed_form

import gardenpath
from gardenpath.stats.factorial.coding import Factor
from gardenpath.stats.factorial.model import Observations, fit_condition_model, tabulate_effects

ONE_FACTOR = {"factors": {"grammar": ["good", "bad"]}, "task": "maze"}


def find_margin(share, runs):
    return 2.5 * np.sqrt(share * (1 - share) / runs)


@pytest.mark.parametrize(("participants", "items"), [(16, 12), (32, 24)])
def test_power_agrees_with_the_closed_form_of_westfall_kenny_and_judd(compare, participants, items):
    noise = {"participant_slope_sd": 80, "item_slope_sd": 80, "residual_sd": 250, "skew": 1, "error_rate": 0}
    table = gardenpath.estimate_power_curve(
        **ONE_FACTOR,
        effects={"grammar": 80},
        noise=noise,
        participants=participants,
        items=items,
        scale="raw",
        runs=400,
    )
    _, expected = compute_closed_form(80, participants, items, noise)
    what = f"Power with {participants} participants and {items} items (closed form)"
    compare(what, published=expected, ours=table["power"].item(), tolerance=find_margin(expected, 400))


def test_absent_effects_are_found_at_the_nominal_rate(compare):
    table = gardenpath.estimate_power_curve(
        factors=TWO_BY_TWO, task="self_paced", effects={"grammar": 0}, participants=24, items=16, runs=200
    )
    for scale, rate in table.groupby("scale")["power"].mean().items():  # of three terms in each run
        compare(f"False positives on {scale} times", published=0.05, ours=rate, tolerance=find_margin(0.05, 600))


def test_the_number_of_processes_changes_nothing():
    options = ONE_FACTOR | {"effects": {"grammar": 80}, "participants": [8, 12], "items": 8, "runs": 3}
    pd.testing.assert_frame_equal(*(gardenpath.estimate_power_curve(**options, jobs=jobs) for jobs in (1, 2)))


def test_power_from_a_pilot_is_near_that_of_samples_of_real_participants(shared, tmp_path, compare):
    """Every fifth participant of the SAP Benchmark is in the pilot. Each of them read about 8 agreement items."""
    rows = pd.read_csv(shared / "data/sap/agreement_data.DERIVED.csv.gz").query(
        "Type == 'AGREE' and participant % 5 == 0"
    )
    rows.dropna(subset="Sentence").to_csv(tmp_path / "pilot.csv", index=False)
    columns = {"word": "EachWord", "word_index": "WordPosition", "trial": "trialnumber"}
    study = {
        "models": [{"name": "m", "type": "transformer", "source": "distilbert/distilgpt2"}],
        "human": {"source": "pilot.csv", "task": "self_paced", "columns": columns, "rt_ms": [100, 3000]},
        "design": {"factors": "pGram", "region": "ROI", "critical": "0"},
    }
    (tmp_path / "study.yaml").write_text(json.dumps(study))
    table = gardenpath.estimate_power_curve(tmp_path / "study.yaml", pilot=True, participants=40, items=8, runs=150)

    rows, rng, found = rows[rows["RT"].between(100, 3000) & (rows["correct"] == 1)], np.random.default_rng(0), []
    for _ in range(150):
        sample = rows[rows["participant"].isin(rng.choice(rows["participant"].unique(), 40, replace=False))]
        for region, trials in sample.groupby("ROI"):
            groups = (pd.factorize(trials[name])[0] for name in ("participant", "item"))
            observations = Observations([Factor("g", ("G", "U"))], (trials[["pGram"]] == "U").to_numpy(int), *groups)
            for scale, values in (("raw", trials["RT"]), ("log", np.log(trials["RT"]))):
                (effect,) = tabulate_effects(
                    fit_condition_model(observations, values.to_numpy(float)), 0.95
                ).itertuples()
                found.append((str(region), scale, effect.p < 0.05 and effect.estimate > 0))
    real = pd.DataFrame(found, columns=["region", "scale", "found"]).groupby(["region", "scale"])["found"].mean()
    both = table.join(real, on=["region", "scale"])
    print(both[["region", "scale", "power", "found"]])
    for row in both.itertuples():
        what = f"Power in SAP's region {row.region} on {row.scale} times (real samples)"
        # Each share has its own Monte Carlo error, and their variances add.
        margin = np.hypot(find_margin(row.found, 150), find_margin(row.power, 150))
        compare(what, published=row.found, ours=row.power, tolerance=margin)
