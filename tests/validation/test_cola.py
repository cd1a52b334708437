"""CoLA as it was published, and the scores of a real model on it."""

import csv
import math

import numpy as np
import pandas as pd
import pytest
from in_process import run_jobs
from tiny_models import PlainLoop
from wordfreq import zipf_frequency

from gardenpath.corpora.labelled.reading import read_test_sentences, read_training_sentences
from gardenpath.corpora.labelled.settings import LabelledSource
from gardenpath.stats.classification import compute_mcc
from gardenpath.stats.classification.thresholds import deal_into_folds, predict_by_cross_validation

MODEL = "distilbert/distilgpt2"
STUDY = f"""models:
  - {{name: distilgpt2, type: transformer, source: {MODEL}}}
acceptability: cola
"""


@pytest.fixture(scope="module")
def results(shared, tmp_path_factory):
    study = tmp_path_factory.mktemp("cola") / "study.yaml"
    study.write_text(STUDY)
    return run_jobs(study, ["tables"])


def test_the_corpus_has_its_published_sizes_and_its_phenomena_line_up(shared):
    settings = LabelledSource(source="cola")
    tested = read_test_sentences(settings)
    counts = tested.sentences.groupby("split")["acceptable"].agg(["size", "sum"])
    assert counts.to_numpy().tolist() == [[527, 365], [516, 354]]
    training, n_left_out = read_training_sentences(settings, tested.sentences["sentence"].tolist())
    assert len(training) + n_left_out == 8551
    assert not set(training["sentence"]) & set(tested.sentences["sentence"])

    path = shared / "data/cola/annotations/CoLA_grammatical_annotations_major_features.tsv"
    annotations = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE)
    # The annotators' copy spells four sentences otherwise than the corpus, and gives two others the opposite label.
    assert (annotations["Sentence"].to_numpy() != tested.sentences["sentence"].to_numpy()).sum() == 4
    labels = annotations["Acceptability"].to_numpy(bool)
    assert np.flatnonzero(labels != tested.sentences["acceptable"].to_numpy(bool)).tolist() == [53, 496]
    assert tested.phenomena.groupby("grouping")["phenomenon"].nunique().tolist() == [15, 63]
    questions = tested.phenomena.query("phenomenon == 'Question'")["sentence_id"]
    assert (questions - 1).tolist() == np.flatnonzero(annotations["Question"]).tolist()


def test_the_scores_equal_those_of_a_plain_loop(results):
    loop = PlainLoop(MODEL)
    scores = results.tables["acceptability_judgments"].set_index(["sentence_id", "method"])["score"]
    for row in results.tables["acceptability_sentences"].head(10).itertuples():
        bits = loop.words([row.sentence])
        unigram = np.array([(9 - max(zipf_frequency(word, "en"), 1)) * math.log2(10) for word in row.sentence.split()])
        expected = {"mean_logprob": -bits.mean(), "slor": (unigram - bits).mean(), "wlpm": (-bits / unigram).min()}
        assert scores[row.sentence_id].to_dict() == pytest.approx(expected, abs=1e-3)


def test_the_true_labels_are_predicted_and_shuffled_ones_are_not(results):
    assert (results.select("acceptability", split="dev")["mcc_low"] > 0).all()
    scores = results.select("acceptability_judgments", method="slor")["score"].to_numpy()
    rng, shuffled = np.random.default_rng(0), []
    for _ in range(100):
        labels = rng.permutation(results.tables["acceptability_sentences"]["acceptable"].to_numpy(bool))
        fold = deal_into_folds(np.arange(len(labels)), labels, 10)
        shuffled.append(compute_mcc(labels, predict_by_cross_validation(scores, labels, fold)))
    print(f"MCC with shuffled labels: mean {np.mean(shuffled):.3f}, SD {np.std(shuffled):.3f}")
    assert abs(np.mean(shuffled)) < 0.02
