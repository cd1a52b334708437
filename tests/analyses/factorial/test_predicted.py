"""What surprisal predicts of each effect, in SIMULATED studies with a known truth."""

import pandas as pd
import pytest
from factorial_studies import list_words, simulate_trials
from in_process import assemble_document, run_jobs
from small_studies import write_study

WORDS = list_words()
DESIGN = {
    "factors": ["grammar", "number"],
    "critical": "verb",
    "reference": {"grammar": "good", "number": "sg"},
    "regions_after": 0,
}


def test_the_planted_cost_remains_and_the_rest_is_predicted(tmp_path):
    study = write_study(tmp_path, WORDS, simulate_trials(WORDS), analysis={"slope_from": "fillers"}, design=DESIGN)
    tables = run_jobs(study, ["tables", "report"]).tables
    effects = tables["predicted_effects"].set_index("term")
    slope = tables["fits"].set_index("fit").loc["fillers", "total_slope"]
    assert slope == pytest.approx(10, abs=1)
    assert effects["surprisal_bits"].tolist() == pytest.approx([4, 0, 0], abs=1e-6)
    assert effects["predicted_ms"].tolist() == pytest.approx([4 * slope, 0, 0], abs=1e-6)
    assert (effects["low"] < [30, 30, 60]).all()
    assert (effects["high"] > [30, 30, 60]).all()
    assert effects.loc["grammar", "controlled_low"] < 30 < effects.loc["grammar", "controlled_high"] < 70
    observed = tables["condition_effects"].query("scale == 'raw'")["estimate"]
    assert (effects["predicted_ms"] + effects["remaining_ms"]).tolist() == pytest.approx(observed.tolist())
    assert pd.read_csv(tmp_path / "out/tables/condition_effects.csv")["simulated"].all()


def test_each_experiment_has_the_other_as_its_fillers(tmp_path):
    words = list_words(fillers=0)
    trials = simulate_trials(words, extra_ms=0).assign(study=lambda rows: rows["item"].gt(6).map({True: 2, False: 1}))
    trials["rt"] += 20 * trials["bits"] * (trials["study"] == 2)
    designs = [DESIGN | {"name": f"study{number}", "where": {"study": number}} for number in (1, 2)]
    results = run_jobs(write_study(tmp_path, words, trials, analysis={"slope_from": "fillers"}, design=designs))
    assert any("other experiments counted as" in claim.text for claim in assemble_document(results).claims)
    slopes = results.tables["predicted_effects"].groupby("experiment")["total_slope"].first()
    assert slopes.to_dict() == pytest.approx({"study1": 30, "study2": 10}, abs=1.5)


def test_an_extra_word_in_a_summed_region_is_predicted_to_cost_only_its_surprisal(tmp_path):
    is_extra = (WORDS["grammar"] == "bad") & (WORDS["word"] == "very")
    words = WORDS.assign(region=WORDS["region"].mask(is_extra, "verb"))
    study = write_study(tmp_path, words, simulate_trials(words), analysis={"region_time": "sum"}, design=DESIGN)
    effect = run_jobs(study).find_row("predicted_effects", term="grammar")
    extra_bits = 4 + words.loc[is_extra, "bits"].mean()
    assert effect["predicted_ms"] == pytest.approx(effect["total_slope"] * extra_bits)

    analysis = {"region_time": "sum", "rt_scale": "log"}
    study = write_study(tmp_path, words, simulate_trials(words), analysis=analysis, design=DESIGN)
    from_log_times = run_jobs(study, out=tmp_path / "log").find_row("predicted_effects", term="grammar")
    assert from_log_times["predicted_ms"] == pytest.approx(effect["predicted_ms"], rel=0.15)


def test_rows_in_two_designs_are_published_with_the_factors_of_both(tmp_path):
    designs = [{"name": factor, "factors": factor, "critical": "verb"} for factor in DESIGN["factors"]]
    responses = run_jobs(write_study(tmp_path, WORDS, simulate_trials(WORDS), design=designs)).tables["responses"]
    cells = responses.query("region == 'verb'").value_counts(["grammar", "number"])
    assert sorted(cells.index) == [("bad", "pl"), ("bad", "sg"), ("good", "pl"), ("good", "sg")]


@pytest.mark.parametrize(("kept_slope", "is_unclear"), [(0.004, True), (1, False)])
def test_a_slope_that_may_be_zero_gets_a_warning(tmp_path, kept_slope, is_unclear):
    def run(trials, out):
        study = write_study(tmp_path, WORDS, trials, analysis={"slope_from": "fillers"}, design=DESIGN)
        return run_jobs(study, out=tmp_path / out)

    trials = simulate_trials(WORDS)
    slope = run(trials, "first").find_row("fits", fit="fillers")["total_slope"]
    results = run(trials.assign(rt=trials["rt"] - (1 - kept_slope) * slope * trials["bits"]), "second")
    assert any("is not clearly above zero" in note for note in results.notes) == is_unclear
