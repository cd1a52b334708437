"""The linking model's usual choices, and the published responses. The times are SIMULATED."""

import numpy as np
import pandas as pd
import pytest
from factorial_studies import list_words, prepare, simulate_trials
from in_process import run_jobs, saving_only_svg
from small_studies import trials_of, words_of, write_study, write_suite

from gardenpath import GardenpathError

WORDS = list_words()
TRIALS = simulate_trials(WORDS)
CONTRAST = {"critical": "verb", "contrasts": "bad_sg > good_sg"}


def run(folder, trials=TRIALS, design=CONTRAST, human=None, **analysis):
    return run_jobs(write_study(folder, WORDS, trials, human, analysis, design=design), ["tables"]).tables


def test_the_slope_can_come_from_the_fillers_alone(tmp_path):
    trials = TRIALS.query("number != 'pl'")
    trials = trials.assign(rt=trials["rt"] + 15 * trials["bits"] * (trials["condition"] == "filler"))
    tables = run(tmp_path, trials, slope_from="fillers", robustness=True)
    fit = tables["fits"].set_index("fit").loc["fillers"]
    assert fit["n"] == len(trials.query("condition == 'filler' and word_index > 1"))
    assert fit["total_slope"] == pytest.approx(25, abs=1)
    assert tables["effects"].loc[0, "predicted_ms"] == pytest.approx(4 * fit["total_slope"])
    predicted = tables["robustness"].set_index("choice")["predicted_ms"]
    assert predicted["Trimmed at 2.5 SD per participant"] == pytest.approx(100, abs=5)
    assert predicted["Slope from all words"] < 90


def test_a_summed_region_adds_up_its_words_means(tmp_path):
    trials = TRIALS.drop(TRIALS.query("word == 'very' and participant == 'person0'").index)
    tables = run(tmp_path, trials, CONTRAST | {"critical": "adverb"}, region_time="sum")
    sums = trials.query("region == 'adverb'").groupby(["condition", "item", "word"])["rt"].mean()
    sums = sums.groupby(["condition", "item"]).sum()
    assert tables["effects"].loc[0, "observed_ms"] == pytest.approx((sums["bad_sg"] - sums["good_sg"]).mean())


@pytest.mark.parametrize("formula", ["rt_ms ~ surprisal_bits + length", "log(rt_ms) ~ surprisal_bits * length"])
def test_standardising_changes_no_prediction(tmp_path, formula):
    """The summed region has a word more in the bad conditions, whose whole surprisal counts."""
    trials = TRIALS.assign(
        region=TRIALS["region"].mask((TRIALS["grammar"] == "bad") & (TRIALS["word"] == "very"), "verb")
    )
    plain, standardised = (
        run(tmp_path, trials, formula=formula, region_time="sum", standardise=choice, robustness=True)
        for choice in ("none", "all")
    )
    assert plain["effects"].loc[0, "predicted_ms"] > 100
    columns = ["predicted_ms", "low", "high"]
    for table in ("effects", "robustness"):
        np.testing.assert_allclose(standardised[table][columns], plain[table][columns], rtol=1e-6)


@pytest.mark.parametrize(
    ("analysis", "message"),
    [
        ({"covariates": "row"}, "'row' has over 100 categories"),
        (
            {"method": "mixed", "formula": "rt_ms ~ surprisal_bits + (grammar | participant)"},
            "slope 'grammar' is not a",
        ),
    ],
)
def test_a_regression_that_cannot_be_fitted_is_refused_before_any_model_is_used(tmp_path, analysis, message):
    with pytest.raises(GardenpathError, match=message):
        prepare(tmp_path, TRIALS.assign(row=[f"r{number}" for number in TRIALS.index]), analysis=analysis)


def test_no_name_of_a_participant_reaches_the_provenance(tmp_path):
    people = {"participant": [f"person{number}" for number in range(8)]}
    study = write_study(tmp_path, WORDS, TRIALS, {"where": people}, design=CONTRAST | {"where": people})
    with saving_only_svg():
        run_jobs(study, ["report"])
    provenance = (tmp_path / "out/paper/provenance.json").read_text()
    assert provenance.count("8 participant(s)") == 2 and "person" not in provenance


def test_the_stimuli_of_a_design_need_no_predictions(tmp_path):
    words = words_of()
    entries = {"suites": [str(write_suite(tmp_path))]}
    for design, is_warned in (({}, True), ({"design": {"factors": "condition", "critical": "3"}}, False)):
        results = run_jobs(write_study(tmp_path, words, trials_of(words), **entries, **design))
        assert ("has no predictions" in " ".join(results.notes)) == is_warned


def test_residualised_times_lose_each_participants_slope_on_length_and_keep_their_level(tmp_path):
    number = TRIALS["participant"].str.removeprefix("person").astype(int)
    trials = TRIALS.assign(rt=TRIALS["rt"] + number * TRIALS["word"].str.len())
    responses = prepare(tmp_path, trials, analysis={"residualise_length": True}).responses
    for _, own in responses.groupby("participant"):
        slope, intercept = np.polyfit(own["length"], own["unadjusted_rt_ms"], 1)
        residuals = own["unadjusted_rt_ms"] - intercept - slope * own["length"]
        np.testing.assert_allclose(own["rt_ms"], residuals + intercept + slope * responses["length"].mean())


def test_the_published_responses_give_the_published_fit_and_account_for_every_row(tmp_path):
    trials = TRIALS.assign(correct=TRIALS.index % 17 > 0, n_words=TRIALS.index % 5)
    design = {"factors": ["grammar", "number"], "critical": "verb", "regions_after": 0}
    tables = run(tmp_path, trials, design, covariates=["trial", "word_index", "n_words"], spillover=1)
    responses, excluded = (
        pd.read_csv(tmp_path / f"out/tables/{name}.csv") for name in ("responses", "excluded_responses")
    )
    coefficients = tables["coefficients"].query("fit == 'all'").set_index("term")["estimate"]
    predictors = responses.assign(intercept=1, n_words=responses["data_n_words"])[coefficients.index]
    np.testing.assert_allclose(np.linalg.lstsq(predictors, responses["rt_ms"])[0], coefficients, rtol=1e-5)
    assert sorted([*responses["rt_ms"], *excluded["rt_ms"]]) == sorted(trials["rt"])
    assert excluded["reason"].value_counts().to_dict() == dict(tables["exclusions"].query("rows > 0").to_numpy())
    in_design = responses.dropna(subset="experiment")
    assert (in_design["grammar"] + "_" + in_design["number"]).equals(in_design["condition"])


def test_a_column_that_groups_a_random_term_publishes_no_names(tmp_path):
    trials = TRIALS.assign(login="secret-" + TRIALS["participant"])
    run(tmp_path, trials, formula="rt_ms ~ surprisal_bits + (1 | login)", method="mixed")
    assert pd.read_csv(tmp_path / "out/tables/responses.csv")["login"].nunique() == 16
    assert not [file for file in (tmp_path / "out/tables").glob("*.csv") if "secret" in file.read_text()]


def test_several_models_name_their_columns_as_annotate_does(tmp_path):
    names = ["gpt2-small", "gpt2.small", "lag1"]
    models = [{"name": name, "type": "table", "source": "bits.csv", "column": "bits"} for name in names]
    tables = run_jobs(write_study(tmp_path, WORDS, TRIALS, models=models, design=CONTRAST)).tables
    stems = ["surprisal_bits_gpt2_small", "surprisal_bits_gpt2_small_2", "surprisal_bits_lag1_2"]
    expected = [stem + lag for stem in stems for lag in ("", "_lag1", "_lag2")]
    assert list(tables["responses"].filter(like="surprisal")) == expected


def test_trial_order_and_word_position_get_their_planted_slopes(tmp_path):
    order = (TRIALS["item"] * 7 + TRIALS["participant"].str[-1].astype(int)).mod(23) * 1000 + TRIALS["item"]
    trials = TRIALS.assign(order=order).sort_values(["participant", "order", "word_index"])
    trial = trials.groupby("participant")["order"].rank(method="dense")
    trials = trials.assign(rt=trials["rt"] - 4 * trial + 6 * trials["word_index"]).query("condition != 'bad_pl'")
    trials = trials.assign(trial=trial).drop(columns="order")
    formula = "rt_ms ~ surprisal_bits + (1 | participant)"
    tables = run(tmp_path, trials, formula=formula, covariates=["trial", "word_index"], method="mixed")
    slopes = tables["coefficients"].query("fit == 'all'").set_index("term")["estimate"]
    assert slopes[["trial", "word_index", "surprisal_bits"]].tolist() == pytest.approx([-4, 6, 10], abs=0.4)


def test_the_user_is_told_when_answers_to_questions_remove_whole_trials(tmp_path):
    trials = TRIALS.assign(correct=TRIALS["item"] != 3)
    study = write_study(tmp_path, WORDS, trials, {"task": "self_paced"})
    assert any("'exclude: {errors: false}'" in note for note in run_jobs(study).notes)
    study = write_study(tmp_path, WORDS, trials, {"task": "self_paced", "exclude": {"failed_questions": True}})
    assert not any("errors: false" in note for note in run_jobs(study).notes)
