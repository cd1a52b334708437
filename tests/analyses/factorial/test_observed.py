"""The condition models, means and checks of SIMULATED experiments with a known truth."""

import numpy as np
import pytest
from factorial_studies import list_words, make_design, prepare, simulate_trials

from gardenpath.analyses.factorial.observed import analyse_experiment

TRIALS = simulate_trials(list_words())
DESIGN = make_design(reference={"grammar": "good", "number": "sg"}, regions_after=0)


def analyse(folder, trials, design=DESIGN, has_errors=False, **settings):
    return analyse_experiment(prepare(folder, trials, design, **settings), design, 0.95, has_errors=has_errors)


def test_the_planted_effects_are_found_with_their_signs(tmp_path, notes):
    tables = analyse(tmp_path, TRIALS)
    effects = tables["condition_effects"].query("scale == 'raw'").set_index("term")
    truth = {"grammar": 40 + 30, "number": 30, "grammar:number": 60}
    for term, size in truth.items():
        assert effects.loc[term, "low"] < size < effects.loc[term, "high"]
        assert effects.loc[term, "std_error"] < 6
    assert effects.loc["grammar", "meaning"] == "bad minus good, averaged over number"
    means = TRIALS[TRIALS["region"] == "verb"].groupby("condition")["rt"].mean()
    interaction = means["bad_pl"] - means["good_pl"] - means["bad_sg"] + means["good_sg"]
    assert effects.loc["grammar:number", "plain_difference"] == pytest.approx(interaction)
    of_verb = tables["condition_means"].query("region == 'verb'").set_index("condition")
    assert of_verb["trial_mean_ms"].to_dict() == pytest.approx(means.to_dict())
    assert list(tables["condition_means"]["region"].unique()) == ["start", "noun", "verb", "adverb", "end"]
    assert [note for note in notes if "frequency" not in note] == []


@pytest.mark.parametrize("region_time", ["mean", "sum"])
def test_a_region_of_several_words_has_one_value_per_trial(tmp_path, region_time):
    trials = TRIALS.assign(rt=TRIALS["rt"].mask(TRIALS.index == TRIALS.query("word == 'very'").index[0], 9000))
    design = make_design(critical="adverb", regions_after=0)
    tables = analyse(tmp_path, trials, design, analysis={"region_time": region_time}, rt_ms=(0, 5000))
    words = trials.query("region == 'adverb' and rt < 5000").groupby(["condition", "participant", "item"])["rt"]
    values = words.mean() if region_time == "mean" else words.sum(min_count=2)
    means = tables["condition_means"].query("region == 'adverb'").set_index("condition")["trial_mean_ms"]
    assert means.to_dict() == pytest.approx(values.groupby("condition").mean().to_dict())
    assert tables["condition_fits"].loc[0, ["n_trials", "n_left_out"]].tolist() == [
        values.count(),
        values.isna().sum(),
    ]


def test_errors_are_counted_among_the_words_that_were_reached(tmp_path):
    chance = np.where(TRIALS["grammar"] == "bad", 0.4, 0.1)
    is_wrong = (np.random.default_rng(0).random(len(TRIALS)) < chance) & (TRIALS["region"] == "verb")
    is_unseen = (TRIALS["item"] == 1) & (TRIALS["word_index"] > 2)
    trials = TRIALS.assign(correct=~is_wrong & ~is_unseen, rt=TRIALS["rt"].mask(is_unseen))
    tables = analyse(tmp_path, trials, has_errors=True, exclude={"participants": "person0"})
    reached = trials.query("region == 'verb' and item != 1 and participant != 'person0'")
    rates = tables["error_rates"].query("region == 'verb'").set_index("condition")["error_rate"]
    assert rates.to_dict() == pytest.approx((1 - reached.groupby("condition")["correct"].mean()).to_dict())
    effect = tables["error_effects"].set_index("term").loc["grammar"]
    assert 0 < effect["low"] < np.log(0.4 / 0.6 * 0.9 / 0.1) < effect["high"]


def test_a_region_that_lost_a_condition_has_no_model_and_says_why(tmp_path, notes):
    trials = TRIALS.assign(correct=~((TRIALS["condition"] == "bad_pl") & (TRIALS["region"] == "verb")))
    tables = analyse(tmp_path, trials, has_errors=True)
    assert "condition_effects" not in tables
    assert tables["condition_fits"]["note"].str.startswith("no model, since").all()
    assert any("0 in bad_pl" in note for note in notes)


def test_means_over_participants_are_analysed_by_item(tmp_path):
    keys = ["item", "condition", "grammar", "number", "sentence", "region", "word_index", "word"]
    tables = analyse(tmp_path, TRIALS.groupby(keys, as_index=False)["rt"].mean())
    assert "participant" not in tables["condition_fits"].loc[0, "formula"]
    assert tables["condition_means"]["low"].notna().all()


def add_second_reading(rows):
    return rows.merge(rows.query("participant == 'person1' and item == 1").assign(participant="person0"), how="outer")


def lengthen_bad_verbs(rows):
    return rows.assign(**{name: rows[name].str.replace(r"z\b", "zzz", regex=True) for name in ("word", "sentence")})


@pytest.mark.parametrize(
    ("change", "failed"),
    [
        (lambda rows: rows, set()),
        (add_second_reading, {"items seen twice"}),
        (lambda rows: rows[~rows["participant"].isin(["person0", "person4", "person8"])], {"balance of lists"}),
        (lengthen_bad_verbs, {"length of critical words"}),
        (lambda rows: rows.assign(item=rows["item"].replace(5, 1)), {"sentences per item", "items seen twice"}),
    ],
)
def test_each_check_notices_its_own_flaw(tmp_path, change, failed):
    checks = analyse(tmp_path, change(TRIALS))["design_checks"].set_index("check")
    # The bad verbs are not words, so they are always rarer.
    assert set(checks.index[~checks["passed"]]) == {"frequency of critical words", *failed}
    assert "grammar varies within participants and within items" in checks.loc["factors", "finding"]


def test_a_critical_word_that_spillover_removes_is_explained(tmp_path, notes):
    analyse(tmp_path, TRIALS, make_design(critical="noun", regions_after=0), analysis={"spillover": 3})
    assert any("'noun'" in note and "'spillover'" in note for note in notes)


def test_a_word_without_a_length_to_adjust_for_is_excluded_and_is_no_zero_in_a_sum(tmp_path):
    is_unknown = (TRIALS["word"] == "very") & (TRIALS["condition"] == "bad_pl") & (TRIALS["item"] < 4)
    trials = TRIALS.assign(letters=TRIALS["word"].str.len().mask(is_unknown))
    design = make_design(critical="adverb", regions_after=0)
    analysis = {"region_time": "sum", "residualise_length": True, "length": "letters"}
    experiment = prepare(tmp_path, trials, design, analysis=analysis)
    assert experiment.exclusions.set_index("reason").loc["no length to adjust the time for", "rows"] == 12
    tables = analyse_experiment(experiment, design, 0.95)
    assert tables["condition_effects"].query("scale == 'raw'")["estimate"].abs().max() < 30
    assert "12 trials left out, since a word of the sum is missing" in tables["condition_fits"].loc[0, "note"]


def test_times_without_a_logarithm_are_not_left_out_in_silence(tmp_path, notes):
    tables = analyse(tmp_path, TRIALS.assign(rt=TRIALS["rt"].mask(TRIALS["item"] == 1, 0)))
    assert tables["condition_fits"].set_index("scale").loc["log", "note"].startswith("16 trials left out")
    assert any("16 trials" in note and "no logarithm" in note for note in notes)


def test_a_factor_varies_within_participants_even_if_there_are_only_two(tmp_path):
    checks = analyse(tmp_path, TRIALS.query("participant in ('person0', 'person2')"), make_design(factors="grammar"))
    assert "grammar varies within participants" in checks["design_checks"].loc[0, "finding"]
