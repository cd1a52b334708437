"""BERT on Ettinger's (2020) diagnostics, beside what she reports of it."""

import pytest
from in_process import run_jobs

STUDY = """models: [{name: bert, type: masked, source: google-bert/bert-base-uncased}]
fill_in: lm-diagnostics
"""


@pytest.fixture(scope="module")
def results(shared, tmp_path_factory):
    study = tmp_path_factory.mktemp("diagnostics") / "study.yaml"
    study.write_text(STUDY)
    return run_jobs(study, ["tables"])


@pytest.mark.parametrize(("group", "published"), [("affirmative", 1), ("negative", 0)])
def test_bert_ignores_negation(results, compare, group, published):
    ours = results.find_row("fill_in", test="neg-simp-sensitivity", group=group)["accuracy"]
    compare(f"NEG-136-SIMP, {group}", published=published, ours=ours, tolerance=0)


def test_bert_has_about_half_of_the_expected_words_among_its_first_five(results, compare):
    ours = results.find_row("fill_in", test="cprag-prediction", group="All")["top5_accuracy"]
    compare("CPRAG-102, first five", published=0.5, ours=ours, tolerance=0.1)
