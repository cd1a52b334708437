"""Fill-in tests with bert-base-uncased, beside the values of Ettinger (2020) and of Lin et al. (2020)."""

import math

import numpy as np
import pytest
from in_process import run_jobs

from gardenpath.models.filling.blanks import Blank
from gardenpath.models.filling.opening import open_filler
from gardenpath.models.loading import build_model_settings

BERT = "google-bert/bert-base-uncased"
# Ettinger's accuracies for BERT-base, by test, group and column. Each is given to a tenth of a per cent.
ETTINGER = {
    ("cprag-prediction", "All", "accuracy"): 0.235,
    ("cprag-prediction", "All", "top5_accuracy"): 0.529,
    ("cprag-sensitivity", "All", "accuracy"): 0.735,
    ("role-prediction", "All", "accuracy"): 0.148,
    ("role-prediction", "All", "top5_accuracy"): 0.273,
    ("role-sensitivity", "All", "accuracy"): 0.750,
    ("neg-simp-prediction", "All", "accuracy"): 0.389,
    ("neg-simp-prediction", "All", "top5_accuracy"): 1.0,
    ("neg-simp-sensitivity", "affirmative", "accuracy"): 1.0,
    ("neg-simp-sensitivity", "negative", "accuracy"): 0.0,
    ("neg-nat-sensitivity", "affirmative, natural", "accuracy"): 0.625,
    ("neg-nat-sensitivity", "negative, natural", "accuracy"): 0.875,
    ("neg-nat-sensitivity", "affirmative, less natural", "accuracy"): 0.750,
    ("neg-nat-sensitivity", "negative, less natural", "accuracy"): 0.0,
}


@pytest.fixture(scope="module")
def results(shared, tmp_path_factory):
    study = tmp_path_factory.mktemp("fill_in") / "study.yaml"
    study.write_text(f"models: {{name: bert, type: masked, source: {BERT}}}\nfill_in: [lm-diagnostics, numersense]\n")
    return run_jobs(study)


@pytest.mark.parametrize(("test", "group", "column"), ETTINGER)
def test_ettingers_diagnostics(results, compare, test, group, column):
    ours = results.find_row("fill_in", test=test, group=group)[column]
    compare(f"BERT, {test}, {group}: {column}", published=ETTINGER[test, group, column], ours=ours, tolerance=0.0005)


def test_numersense_accuracy(results, compare):
    """The published accuracy is on the test set, whose answers are secret. Ours is on the 200 validation items."""
    row = results.find_row("fill_in", test="numersense")
    sampling_error = 1.96 * math.sqrt(0.32 * 0.68 / row["n_items"])
    compare("BERT, NumerSense, on other items", published=0.320, ours=row["accuracy"], tolerance=sampling_error)


def test_numersense_probabilities(compare):
    """These are the probabilities of the example in the authors' README."""
    published = {"four": 0.23623, "two": 0.21002, "three": 0.12584, "no": 0.06890, "zero": 0.00011}
    filler = open_filler(build_model_settings(BERT, method="pll"))
    bits = filler.score_candidates([Blank("a bird has ", " legs.")] * len(published), list(published))
    for (word, probability), ours in zip(published.items(), 2**-bits, strict=True):
        compare(f"BERT, a bird has {word} legs", published=probability, ours=ours, tolerance=0.00001)


def test_roberta_gives_the_values_of_the_fill_mask_pipeline():
    """Its tokens hold the space before a word, so a blank that opens the text takes other ones."""
    from transformers import pipeline

    filler = open_filler(build_model_settings("FacebookAI/roberta-base", method="pll"))
    fill_mask = pipeline("fill-mask", "FacebookAI/roberta-base", top_k=20, device="cpu")
    for blank in (Blank("Owls hunt ", " at night."), Blank("", " hunt at night."), Blank('She said "', '" twice.')):
        space = " " if blank.before.endswith(" ") else ""
        guesses = {each["token_str"]: each["score"] for each in fill_mask("<mask>".join(blank))}
        expected = {
            word.strip(): p for word, p in guesses.items() if word == space + word.strip() and word[-1].isalpha()
        }
        assert len(expected) > 5
        ours = filler.score_candidates([blank] * len(expected), list(expected))
        np.testing.assert_allclose(2**-ours, list(expected.values()), rtol=1e-3)
        if space:
            by_word = dict(zip(filler.vocabulary, filler.score_vocabulary([blank])[0], strict=True))
            np.testing.assert_allclose([by_word[word] for word in expected], ours, atol=1e-3)
