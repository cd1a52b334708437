"""Every setting acts, or is refused or warned of; users' columns stay theirs. All times are SIMULATED."""

import json

import numpy as np
import pytest
from builders import DEMO, FIXTURES
from in_process import assemble_document, run_jobs
from small_studies import PLAIN, trials_of, words_of, write_study, write_suite
from tunable_models import tiny_masked

import gardenpath

WORDS = words_of()
TABLE = {"name": "m", "type": "table", "source": "bits.csv", "column": "bits"}
ARPA = {"name": "m", "type": "ngram", "source": str(FIXTURES / "weather.arpa")}


@pytest.fixture
def analyse(tmp_path):
    def run(trials, **settings):
        return run_jobs(write_study(tmp_path, WORDS, trials, suites=str(write_suite(tmp_path, PLAIN)), **settings))

    return run


def notes_of(results):
    return " ".join(results.notes)


def methods_text(results):
    return ". ".join(claim.text for claim in assemble_document(results).claims)


def analyse_with_covariate(folder, name):
    trials = trials_of(WORDS)
    values = np.random.default_rng(1).normal(size=len(trials)) + 3 * (trials["condition"] == "a")
    trials = trials.assign(rt=trials["rt"] + 25 * values, reading=trials.groupby("sentence").ngroup(), **{name: values})
    settings = {"analysis": {"covariates": name}, "human": {"columns": {"trial": "reading"}}}
    return run_jobs(write_study(folder, WORDS, trials, suites=str(write_suite(folder, PLAIN)), **settings))


@pytest.fixture(scope="module")
def neutral(tmp_path_factory):
    return analyse_with_covariate(tmp_path_factory.mktemp("neutral"), "mine")


@pytest.mark.parametrize(
    "name", ["surprisal_bits_5gram", "side", "critical", "cluster", "start", "start_lag1", "intercept", "trial"]
)
def test_a_covariate_is_the_users_column_whatever_it_is_called(tmp_path, neutral, name):
    named = analyse_with_covariate(tmp_path, name)
    assert named.select("coefficients", fit="all")["estimate"].iloc[-1] == pytest.approx(25, abs=1)
    for table, column in (("effects", "predicted_ms"), ("model_fit", "gain_nats")):
        assert named.select(table)[column].item() == pytest.approx(neutral.select(table)[column].item())
    assert not named.select("coefficients").duplicated(["fit", "term"]).any()


def test_a_column_called_length_or_frequency_is_never_taken_or_passed_over_in_silence(analyse):
    trials = trials_of(WORDS)
    results = analyse(trials.assign(length=trials["item"]), analysis={"formula": "rt_ms ~ surprisal_bits + length"})
    assert "column 'length' was used" in notes_of(results) and "Length was the data’s column" in methods_text(results)
    with pytest.raises(SystemExit, match="column 'frequency' does not hold numbers"):
        analyse(
            trials.assign(frequency=np.where(trials["item"] % 2, "high", "low")), analysis={"covariates": "frequency"}
        )


def test_a_column_that_a_name_of_gardenpaths_hides_is_pointed_out(analyse, tmp_path):
    trials = trials_of(WORDS).assign(surprisal_bits=1.0, passage=lambda rows: rows["item"] % 4)
    analysis = {"method": "mixed", "formula": "rt_ms ~ surprisal_bits + (1 | item) + (1 | participant)"}
    notes = notes_of(analyse(trials, analysis=analysis, human={"columns": {"item": "passage"}}))
    assert "own column 'surprisal_bits'" in notes and "own column 'item'" in notes and "'participant'" not in notes
    assert b"person1" not in (tmp_path / "out/work/trials/trials.parquet").read_bytes()


def test_a_lag_can_be_a_covariate(analyse):
    results = analyse(trials_of(WORDS), analysis={"covariates": "surprisal_bits_lag3"})
    assert results.find_row("coefficients", term="surprisal_bits_lag3")["estimate"] == pytest.approx(0, abs=1)


def test_a_random_term_that_is_not_fitted_is_named(analyse):
    trials, formula = trials_of(WORDS), "rt_ms ~ surprisal_bits + (1 | participant) + (1 | item)"
    no_items = analyse(trials.drop(columns="item"), analysis={"method": "mixed", "formula": formula})
    assert "(1 | item) was left out" in no_items.find_row("fits")["note"] and "(1 | item) was left out" in notes_of(
        no_items
    )
    assert "(1 | item)" in notes_of(analyse(trials, analysis={"formula": formula}))
    some = analyse(
        trials.assign(item=trials["item"].where(trials["item"] < 6)), analysis={"method": "mixed", "formula": formula}
    )
    assert "have no item" in notes_of(some)


def test_the_methods_give_the_model_that_was_fitted(analyse):
    trials = trials_of(WORDS, participants=2).assign(constant=1.0)
    text = methods_text(analyse(trials, analysis={"formula": "rt_ms ~ surprisal_bits + constant + length"}))
    assert "errors clustered by sentence: rt_ms ~ surprisal_bits + length." in text
    trials = trials.assign(hand="right", **{"age group": np.where(trials.index % 2, "old", "young")})
    results = analyse(trials, analysis={"formula": "rt_ms ~ surprisal_bits * hand + `age group`"})
    assert results.find_row("fits")["formula"] == "rt_ms ~ surprisal_bits + `age group`"
    assert "hand was left out" in notes_of(results)


@pytest.mark.parametrize("setting", [{"temperature": 2}, {"entropy": True}, {"start_token": "none"}])
def test_a_table_refuses_what_only_a_model_can_do(tmp_path, setting):
    study = write_study(tmp_path, WORDS, trials_of(WORDS), models=[TABLE | setting])
    for start in (gardenpath.run_study, gardenpath.fetch_study):
        with pytest.raises(gardenpath.GardenpathError, match=f"'m'.*'{next(iter(setting))}'"):
            start(study)
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("entries", "key"),
    [
        ({"models": [ARPA | {"order": 2}]}, "order"),
        ({"models": [ARPA | {"precision": "float16"}]}, "precision"),
        ({"models": [ARPA | {"device": "cuda"}]}, "device"),
        ({"analysis": {"spillover": 1}}, "spillover"),
        ({"shards": 4}, "shards"),
        ({"target_accuracy": 0.8}, "target_accuracy"),
    ],
)
def test_a_setting_with_nothing_to_act_on_reaches_the_report(write, entries, key):
    study = {"models": [ARPA], "suites": str(DEMO / "suites/npi_ever.json")}
    assert notes_of(run_jobs(write("s.yaml", json.dumps(study)))) == ""
    assert f"'{key}' has no effect" in notes_of(run_jobs(write("s.yaml", json.dumps(study | entries))))


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"analysis": {"covariates": "surprisal_bits"}}, "covariates"),
        ({"analysis": {"formula": "rt_ms ~ surprisal_bits", "frequency": "rt"}}, "frequency"),
        (
            {
                "analysis": {
                    "method": "mixed",
                    "formula": "rt ~ surprisal_bits + (1 | item)",
                    "standard_errors": "classical",
                }
            },
            "standard_errors",
        ),
        ({"human": {"exclude": {"rt_sd_by": "all"}}}, "rt_sd_by"),
        ({"design": {"critical": "4", "contrasts": PLAIN}}, "critical"),
    ],
)
def test_the_same_for_settings_of_the_analysis(analyse, settings, key):
    assert f"'{key}' has no effect" in notes_of(analyse(trials_of(WORDS), **settings))


def test_a_contrast_whose_region_is_excluded_is_named(tmp_path):
    design = {"critical": ["1", "3"], "contrasts": "a > b"}
    results = run_jobs(write_study(tmp_path, WORDS, trials_of(WORDS), {"task": "self_paced"}, design=design))
    assert results.select("effects_by_contrast")["contrast"].tolist() == ["a − b (3)"]
    assert "a − b (1)" in notes_of(results) and "spillover" in notes_of(results)


def test_responses_without_a_predictor_are_explained_and_counted_in_the_methods(analyse):
    trials = trials_of(WORDS)
    trials["age"] = trials["participant"].str[-1].astype(int).where(trials["participant"] != "person0")
    results = analyse(trials, analysis={"covariates": "age"}, human={"exclude": {"participants": "person1"}})
    assert "224 of 1,568 responses lack age" in notes_of(results) and "16 of them are in critical" in notes_of(results)
    assert "left 1,568 from 7 participants" in methods_text(results) and "1,344 of these responses" in methods_text(
        results
    )


def test_an_item_with_conditions_outside_the_contrast_is_one_item(tmp_path):
    analysis = {"method": "mixed", "formula": "rt_ms ~ surprisal_bits + (1 | item)"}
    design = {"critical": "3", "contrasts": "a > b"}
    assert notes_of(run_jobs(write_study(tmp_path, WORDS, trials_of(WORDS), analysis=analysis, design=design))) == ""


def test_the_times_cannot_be_their_own_covariate(analyse):
    with pytest.raises(SystemExit, match="'rt' holds the reading times"):
        analyse(trials_of(WORDS), analysis={"covariates": "rt"})


def test_sums_in_a_design_are_pointed_to_formulas(analyse):
    with pytest.raises(SystemExit, match=r"\(3;%a%\) \+"):
        analyse(trials_of(WORDS), design={"critical": "3", "contrasts": "a + b > c + d"})


def test_a_masked_model_is_not_left_out_of_the_suites_in_silence(write, tmp_path):
    tiny_masked(tmp_path / "bert", ["owls hunt"])
    write("pairs.csv", "good,bad\nowls hunt,hunt owls\n")
    models = [
        {"name": "bert", "type": "masked", "source": "./bert"},
        {"name": "ngram", "type": "ngram", "source": str(FIXTURES / "weather.arpa")},
    ]
    study = {"models": models, "pairs": "pairs.csv"}
    assert "left-only" not in notes_of(run_jobs(write("s.yaml", json.dumps(study))))
    study["suites"] = str(DEMO / "suites/npi_ever.json")
    assert "bert was left out of" in notes_of(run_jobs(write("s.yaml", json.dumps(study)), out=tmp_path / "both"))
