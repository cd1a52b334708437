"""What the report says of SIMULATED factorial experiments."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from factorial_studies import list_words, simulate_trials
from in_process import assemble_document, run_jobs
from small_studies import write_study

from gardenpath.analyses.factorial.report.finding import judge_prediction
from gardenpath.analyses.linking.report.region_chart import join_alternatives
from gardenpath.report.displays import Display
from gardenpath.report.sections import Chart, Part

WORDS = list_words()
DESIGN = {"factors": ["grammar", "number"], "critical": "verb", "reference": {"grammar": "good", "number": "sg"}}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    analysis = {"slope_from": "fillers", "region_time": "sum"}
    study = write_study(tmp_path_factory.mktemp("study"), WORDS, simulate_trials(WORDS), None, analysis, design=DESIGN)
    return run_jobs(study)


def test_the_first_screen_gives_the_differences_that_the_published_responses_have(results):
    opening = assemble_document(results).opening
    means = results.tables["responses"].query("region == 'verb'").groupby("condition")["rt_ms"].mean()
    after_singular, after_plural = means["bad_sg"] - means["good_sg"], means["bad_pl"] - means["good_pl"]
    stated = dict(re.findall(r"(grammar × number|grammar|number) \((\d+) ms\)", opening.text))
    assert stated["grammar"] == f"{(after_singular + after_plural) / 2:.0f}"
    assert stated["grammar × number"] == f"{after_plural - after_singular:.0f}"
    assert opening.text.startswith("The simulated participants show clear effects")
    assert opening.text.endswith("in the critical region, “verb”. The surprisal of m predicts too little of each.")
    slope = results.find_row("fits", fit="fillers")["total_slope"]
    assert opening.meaning[0].startswith(
        "The effect of grammar is the reading time for bad minus good, averaged over number"
    )
    assert opening.meaning[0].endswith(f"m predicts {4 * slope:.0f} ms.")


def test_the_standard_figure_shows_the_means_the_example_and_the_prediction(results):
    (chart,) = (chart for chart in assemble_document(results).charts if chart.name == "condition_means")
    people, model = chart.draw().axes
    sums = results.tables["responses"].groupby(["condition", "region", "participant", "trial"])["rt_ms"].sum()
    expected = sums["good_sg"].groupby("region").mean()[["noun", "verb", "adverb", "end"]]
    assert list(people.lines[0].get_ydata()) == pytest.approx(expected.tolist())
    assert [label.get_text() for label in model.get_xticklabels()][2] == "[adverb]\nvery quietly"
    assert model.get_title("left") == "Predicted by m"
    assert chart.draw().get_supylabel() == "Summed reading time (ms)"


def test_the_methods_say_which_choices_were_made(results):
    methods = ". ".join(claim.text for claim in assemble_document(results).claims)
    assert "crossed the factors grammar (good, bad) and number (sg, pl)" in methods
    assert "We analysed the summed reading time" in methods
    assert "in the regression on the words of the fillers" in methods
    assert "A trial that lacked one of a region’s words was left out" in methods
    assert results.find_row("condition_fits", region="verb", scale="raw")["formula"] in methods


def test_one_model_is_compared_with_nothing_but_keeps_its_files(results):
    document = assemble_document(results)
    sections = [section for part in Part for section in document.list_sections(part)]
    on_page = {block.name for section in sections for block in section.blocks if isinstance(block, Chart | Display)}
    assert not on_page & {"summary", "model_comparisons", "coverage", "profile-experiment"}
    assert "Which model fits best" not in [section.heading for section in sections]
    assert {"summary", "coverage"} <= set(document.displays)


def test_without_a_clear_effect_no_model_is_blamed(results):
    unclear = results.tables["condition_effects"].assign(low=-1000.0)
    document = assemble_document(replace(results, tables={**results.tables, "condition_effects": unclear}))
    assert document.headline == "The simulated participants show no clear effect in the critical region, “verb”."


def test_a_report_is_written_even_if_no_condition_model_could_be_fitted(tmp_path):
    words = list_words(items=2)
    study = write_study(
        tmp_path,
        words,
        simulate_trials(words, participants=2)
        .assign(grammar=lambda rows: rows["condition"].str[:4])
        .query("condition != 'filler'"),
        design={"factors": "number", "critical": "verb"},
    )
    assert "No model of the conditions could be fitted" in assemble_document(run_jobs(study, ["report"])).headline


@pytest.mark.parametrize(
    ("observed", "predicted", "slope", "verdict"),
    [
        (60, 20, 5, "too little"),
        (-60, -20, 5, "too little"),
        (60, -3, 5, "too little"),
        (60, -50, 5, "the opposite"),
        (20, 60, 5, "too much"),
        (-2, 60, 5, "too much"),
        (-20, 60, 5, "the opposite"),
        (25, 20, 5, "no clear gap"),
        (60, 20, -1, "nothing"),
    ],
)
def test_a_prediction_is_judged_whichever_level_is_the_reference(observed, predicted, slope, verdict):
    remaining = observed - predicted
    row = {"observed_ms": observed, "predicted_ms": predicted, "low": remaining - 10, "high": remaining + 10}
    assert judge_prediction(row | {"total_slope": slope}) == verdict


def test_the_conditions_words_share_one_label():
    assert join_alternatives(["the owl slept,", "the owl slept", "the owl slept,", ""]) == "the owl slept, / slept"


def write_report(folder, trials, design=DESIGN, **analysis):
    """Return the results, the report and its methods paragraph, for the critical region alone."""
    results = run_jobs(write_study(folder, WORDS, trials, None, analysis, design=design | {"regions_after": 0}))
    document = assemble_document(results)
    return results, document, ". ".join(claim.text for claim in document.claims)


@pytest.mark.parametrize(
    ("factors", "caption"),
    [("grammar", "95% confidence intervals."), (["grammar", "number"], "not serve to compare the levels of grammar.")],
)
def test_intervals_are_not_called_within_participants_where_a_factor_lies_between_them(tmp_path, factors, caption):
    trials = simulate_trials(WORDS)
    trials = trials[(trials["grammar"] == "good") == (trials["participant"].str[6:].astype(int) < 8)]
    _, document, methods = write_report(tmp_path, trials, {"factors": factors, "critical": "verb"})
    assert document.displays["condition_means"].caption.count(caption) == 1
    assert ("within-participant" in methods) == (factors != "grammar")


def test_the_methods_name_no_random_effects_that_the_data_did_not_allow(tmp_path):
    keys = ["item", "condition", "grammar", "number", "sentence", "region", "word_index", "word"]
    _, _, methods = write_report(tmp_path, simulate_trials(WORDS).groupby(keys, as_index=False)["rt"].mean())
    assert "Each model began with random intercepts by item, and" in methods


def test_the_headline_does_not_deny_an_effect_that_the_f_test_finds(results):
    unclear = results.tables["condition_effects"].assign(low=-1000.0)
    test = {"experiment": "experiment", "region": "verb", "scale": "raw", "term": "grammar", "f": 5.0, "df_term": 2}
    tests = pd.DataFrame([test | {"df": 20.0, "p": 0.017}])
    changed = replace(results, tables={**results.tables, "condition_effects": unclear, "condition_tests": tests})
    assert assemble_document(changed).headline == (
        "The simulated participants show no clear difference from a reference level in the critical region, “verb”. "
        "The F test of all levels together is significant for grammar."
    )


def test_a_frequency_column_of_the_users_is_not_taken_for_zipf_values(tmp_path):
    trials = simulate_trials(WORDS)
    trials["count"] = 500 * trials["item"] + (trials["grammar"] == "bad")
    check = write_report(tmp_path, trials, frequency="count")[0].find_row(
        "design_checks", check="frequency of critical words"
    )
    assert check["passed"] and "Zipf" not in check["finding"] and "'count'" in check["finding"]


def test_no_model_is_blamed_for_a_difference_between_groups_and_errors_reach_the_first_screen(tmp_path):
    trials = simulate_trials(WORDS)
    is_learner = trials["participant"].isin(trials["participant"].unique()[::3])
    is_hard = (trials["grammar"] == "bad") & (trials["region"] == "verb")
    is_wrong = np.random.default_rng(0).random(len(trials)) < np.where(is_hard, 0.4, 0.04)
    trials = trials.assign(learner=is_learner, rt=trials["rt"] + 300 * is_learner, correct=~is_wrong)
    design = {"factors": ["grammar", "learner"], "critical": "verb", "regions_after": 0}
    opening = assemble_document(run_jobs(write_study(tmp_path, WORDS, trials, design=design))).opening
    assert opening.text.endswith("who read the same sentences. The surprisal of m predicts too little of the rest.")
    assert any(sentence.startswith("The error rate shows a clear effect of grammar (") for sentence in opening.meaning)
