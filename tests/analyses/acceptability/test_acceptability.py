"""Studies of acceptability, with tiny models. The sentences are model-written, and the ratings are SIMULATED."""

import itertools
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from in_process import assemble_document, run_jobs
from scipy import stats
from sklearn.metrics import matthews_corrcoef
from tiny_models import unigram_arpa
from tunable_models import tiny_masked

from gardenpath import fetch_study
from gardenpath.analyses.acceptability import TUNE_ACCEPTABILITY
from gardenpath.analyses.acceptability.unigrams import _count_in_corpus
from gardenpath.analyses.curves.declared import collect_declared_scores
from gardenpath.errors import GardenpathError, log
from gardenpath.pipeline.jobs.checking import fetch_and_check
from gardenpath.pipeline.plan import Plan
from gardenpath.pipeline.runs import PlannedRun
from gardenpath.study import load_study

NOUNS = ["baker", "pilot", "nurse", "singer", "doctor", "sailor", "farmer", "judge"]
PROBABILITIES = {"the": 1 / 4, "thanked": 1 / 8, "thanking": 1 / 64} | {
    noun: 2.0 ** -(4 + number / 4) for number, noun in enumerate(NOUNS)
}
STUDY = """models:
  - {name: unigram, type: ngram, source: unigram.arpa}
  - {name: bert, type: masked, source: bert, method: holistic}
acceptability:
  {source: sentences.csv, methods: [logprob, slor, fine_tune], seeds: 2, learning_rate: 0.01, batch_size: 8, epochs: 8}
"""


def make_sentences():
    rng = np.random.default_rng(0)
    rows = [
        {
            "sentence": f"the {subject} {verb} the {other}",
            "label": label,
            "split": {0: "near", 1: "far"}.get(number % 4, "train"),
            "phenomenon": "same noun" if subject == other else f"{verb} alone" if subject == "judge" else "",
            "rating": 3 * label + rng.normal(),
        }
        for number, (subject, other) in enumerate(itertools.product(NOUNS, NOUNS))
        for label, verb in enumerate(["thanking", "thanked"])
    ]
    return pd.DataFrame(rows)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, sentences = tmp_path_factory.mktemp("acceptability"), make_sentences()
    sentences.to_csv(folder / "sentences.csv", index=False)
    (folder / "unigram.arpa").write_text(unigram_arpa(PROBABILITIES))
    tiny_masked(folder / "bert", sentences["sentence"])
    return folder


def write_study(folder, text):
    (folder / "study.yaml").write_text(text)
    return folder / "study.yaml"


@pytest.fixture(scope="module")
def results(folder):
    return run_jobs(write_study(folder, STUDY), ["tables"])


def test_each_score_equals_its_formula(write):
    write("model.arpa", unigram_arpa({"owls": 1 / 2, "hunt": 1 / 8, "voles": 1 / 32, ".": 1 / 4}))
    write("corpus.txt", "Owls hunt, owls hunt; hunt hunt\nhunt hunt hunt voles voles voles .\n")
    write("sentences.csv", "sentence,label\nowls hunt voles,1\nowls hunt .,0\nowls zzz,0\n")
    methods = "logprob, mean_logprob, pen_logprob, norm_logprob, slor, wlpm"
    study = f"""models: [{{name: m, type: ngram, source: model.arpa}}]
acceptability: {{source: sentences.csv, unigrams: corpus.txt, methods: [{methods}]}}"""
    judgments = run_jobs(write("study.yaml", study)).tables["acceptability_judgments"]
    scores = judgments.pivot(index="sentence_id", columns="method", values="score")[methods.split(", ")]
    # The corpus has 12 words of 3 types, so a word with the count c has the probability (c + 1) / 16.
    owls, hunt, voles = math.log2(16 / 3), 1, 2
    expected = [
        [-9, -3, -9 / (8 / 6) ** 0.8, -9 / (owls + hunt + voles), (owls + hunt + voles - 9) / 3, -3 / hunt],
        # The full stop is no word, and its 2 bits go to the word before it.
        [-6, -3, -6 / (7 / 6) ** 0.8, -6 / (owls + hunt), (owls + hunt - 6) / 2, -5 / hunt],
        # The model gives its unknown word 10 bits, which then stand for the unigram's too.
        [-11, -5.5, -11 / (7 / 6) ** 0.8, -11 / (owls + 10), (owls + 10 - 11) / 2, -1],
    ]
    assert scores.to_numpy() == pytest.approx(np.array(expected), abs=1e-5)


def test_words_that_differ_in_a_final_vowel_sign_are_counted_apart(write):
    corpus = write("corpus.txt", "लड़का लड़का, लड़का। लड़की आई\n")
    bits, n_unknown = _count_in_corpus(["लड़का", "लड़की।", "लड़के"], [str(corpus)])
    assert bits == pytest.approx([math.log2(9 / 4), math.log2(9 / 2), math.log2(9)]) and n_unknown == 1


def test_folds_have_no_effect_without_labels(write):
    write("model.arpa", unigram_arpa({"owls": 1 / 2, "hunt": 1 / 8, "voles": 1 / 32}))
    write("ratings.csv", "sentence,rating\nowls hunt voles,6.5\nowls hunt,5\nvoles owls,2\nhunt hunt,1.5\n")
    study = "models: {name: m, type: ngram, source: model.arpa}\nacceptability: {source: ratings.csv, folds: 3}"
    assert "'folds' has no effect, since no tested" in " ".join(run_jobs(write("study.yaml", study)).notes)


def test_slor_takes_its_unigrams_from_wordfreq_by_default(results):
    from wordfreq import word_frequency

    words = results.tables["acceptability_sentences"]["sentence"][0].split()
    expected = np.mean([math.log2(PROBABILITIES[word] / word_frequency(word, "en")) for word in words])
    found = results.find_row("acceptability_judgments", model="unigram", method="slor", sentence_id=1)["score"]
    assert found == pytest.approx(expected, abs=0.02)  # wordfreq rounds its Zipf frequencies to two decimals.


def test_every_published_figure_follows_from_the_published_judgments(results, folder):
    def read(name):
        return pd.read_csv(folder / f"out/tables/{name}.csv").fillna({"seed": 0})

    rows = read("acceptability_judgments").merge(read("acceptability_sentences"))
    rows = pd.concat([rows, rows.assign(split="dev")])
    keys = ["model", "method", "split", "seed"]
    accuracies, correlations = (read(name).set_index(keys) for name in ("acceptability", "acceptability_ratings"))
    assert len(accuracies) == len(correlations) == (2 * 2 + 2) * 3
    for key, group in rows.groupby(keys):
        assert accuracies.loc[key, "mcc"] == pytest.approx(matthews_corrcoef(group["acceptable"], group["predicted"]))
        assert accuracies.loc[key, "accuracy"] == pytest.approx((group["acceptable"] == group["predicted"]).mean())
        assert correlations.loc[key, "pearson"] == pytest.approx(stats.pearsonr(group["score"], group["rating"])[0])
    means = read("acceptability_means").set_index(keys[:3])["mcc"]
    assert means.sort_index().to_numpy() == pytest.approx(accuracies.groupby(keys[:3])["mcc"].mean().to_numpy())


def test_a_method_without_seeds_has_the_same_intervals_in_both_tables(results):
    columns = ["mcc_low", "mcc_high", "accuracy_low", "accuracy_high"]
    each, means = (
        results.select(name, method="slor").set_index(["model", "split"])[columns].sort_index().to_numpy(float)
        for name in ("acceptability", "acceptability_means")
    )
    assert len(each) and means == pytest.approx(each)


def test_what_a_model_knows_or_learns_shows_and_an_n_gram_is_visibly_not_tuned(results):
    means = results.select("acceptability_means", split="dev").set_index(["model", "method"])["mcc"]
    assert means["bert", "fine_tune"] == 1
    assert means["unigram", "logprob"] > 0.8
    assert ("unigram", "fine_tune") not in means
    assert any(note.startswith("unigram was left out of fine-tuning, since") for note in results.notes)
    assert set(collect_declared_scores(results.tables)["benchmark"]) >= {
        "acceptability-fine_tune",
        "acceptability-slor",
    }


def test_a_phenomenon_of_one_class_has_an_accuracy_but_no_mcc(results):
    phenomena = results.select("acceptability_phenomena", method="fine_tune").set_index("phenomenon")
    assert phenomena.loc["same noun", ["mcc", "n_sentences", "n_seeds"]].tolist() == [1, 8, 2]
    assert phenomena.loc["thanked alone", "accuracy"] == 1
    assert np.isnan(phenomena.loc["thanked alone", "mcc"])


def test_the_report_states_the_results_and_the_method(results):
    document = assemble_document(results)
    assert "1.00 by fine-tuning (the mean of 2 seeds)" in " ".join(document.statements)
    methods = " ".join(claim.text for claim in document.claims)
    for phrase in ("10-fold cross-validation", "fine-tuned on 64 sentences", "For bert, these scores rested on within"):
        assert phrase in methods
    assert document.displays["acceptability_runs"].rows


def test_shuffled_labels_give_an_mcc_near_zero(folder, tmp_path):
    rng = np.random.default_rng(1)
    texts = [f"the {first} thanked the {second} {third}" for first, second, third in itertools.product(NOUNS, repeat=3)]
    labels = rng.permutation(["baker" in text for text in texts])
    splits = rng.permutation(np.where(np.arange(len(texts)) < 100, "train", "test"))
    pd.DataFrame({"sentence": texts, "label": labels, "split": splits}).to_csv(folder / "shuffled.csv", index=False)
    study = STUDY.replace("sentences.csv", "shuffled.csv").replace("seeds: 2", "seeds: 1, held_out: 0")
    scores = run_jobs(write_study(folder, study), out=tmp_path / "out").tables["acceptability"]
    assert len(scores) == 5
    assert scores["mcc"].abs().max() < 3 / math.sqrt(412)  # three standard errors
    # The standard error of an MCC near 0 is 1 / sqrt(n), and the choice of a threshold adds a quarter to the margins.
    thresholded = scores[scores["method"] != "fine_tune"]
    width = (thresholded["mcc_high"] - thresholded["mcc_low"]).mean()
    assert width == pytest.approx(1.25 * 2 * 1.96 / math.sqrt(412), rel=0.1)


def test_a_study_with_ratings_alone_is_reported(folder, tmp_path):
    ratings = pd.concat(make_sentences().assign(subject=name)[["subject", "sentence", "rating"]] for name in "ab")
    ratings.to_csv(folder / "ratings.csv", index=False)
    study = "models: [{name: m, type: ngram, source: unigram.arpa}]\nacceptability: ratings.csv"
    results = run_jobs(write_study(folder, study), ["report"], tmp_path / "out")
    assert "acceptability" not in results.tables
    assert results.tables["acceptability_ratings"]["ceiling"].to_numpy() == pytest.approx(1)
    assert (tmp_path / "out/figures/acceptability_ratings.svg").exists()


def test_a_run_depends_on_its_own_settings_alone(folder, tmp_path):
    def dump(study):
        plan = Plan(load_study(write_study(folder, study)), tmp_path, folder)
        needs = [plan.dump_settings(*step.settings) for step in TUNE_ACCEPTABILITY.needs]
        runs = [Path(output).parts[-2:] for output in plan.list_outputs(TUNE_ACCEPTABILITY)]
        return {run: [needs, plan.dump_run_settings(TUNE_ACCEPTABILITY, *run)] for run in runs}

    before, run = dump(STUDY), ("bert", "seed1")
    assert list(before) == [run, ("bert", "seed2")]
    for old, new in [("seeds: 2", "seeds: 3"), ("logprob, slor, ", ""), ("method: holistic", "temperature: 2")]:
        assert dump(STUDY.replace(old, new))[run] == before[run]
    assert dump(STUDY.replace("0.01", "0.02"))[run] != before[run]


def test_the_time_is_announced_and_a_leak_is_found_before_any_training(folder, monkeypatch):
    messages = []
    monkeypatch.setattr(log, "info", messages.append)
    runs = [PlannedRun("tune_acceptability", "bert", f"seed{seed}") for seed in (1, 2)]
    fetch_and_check(load_study(write_study(folder, STUDY)), runs)
    assert messages[-1].startswith("On this machine, fine-tuning will take about")
    assert "for 2 runs" in messages[-1]
    make_sentences().assign(split="train").to_csv(folder / "all.csv")
    with pytest.raises(GardenpathError, match="is also among the test sentences"):
        fetch_and_check(load_study(write_study(folder, STUDY.replace("seeds: 2", "train: all.csv"))), runs)


def test_fetching_a_study_announces_the_time_of_all_its_runs(folder, monkeypatch):
    messages = []
    monkeypatch.setattr(log, "info", messages.append)
    fetch_study(write_study(folder, STUDY))
    assert "for 2 runs" in messages[-1]


def test_fine_tuning_without_a_network_is_refused(folder):
    study = "\n".join(line for line in STUDY.splitlines() if "name: bert" not in line)
    with pytest.raises(GardenpathError, match="no model is left for fine-tuning"):
        load_study(write_study(folder, study))
