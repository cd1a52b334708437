"""Probing on the English Web Treebank, against the values of Tenney et al. (2019) and counts made apart from ours."""

import shutil

import numpy as np
import pytest
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from gardenpath.analyses.probing import controls
from gardenpath.analyses.probing.edge import EdgeTrainer, store_all_layers
from gardenpath.analyses.probing.settings import Probing
from gardenpath.corpora.probing.reading import read_task
from gardenpath.corpora.probing.settings import TaskSource
from gardenpath.io.files import find_cache_folder
from gardenpath.models.huggingface.settings import Masked

BERT = "google-bert/bert-base-uncased"


def test_the_controls_that_need_no_network(shared, compare):
    task = read_task(TaskSource(task="upos"), 20_000)
    assert (task.split_sizes, len(task.train), len(task.test)) == ((12_544, 2_001, 2_077), 204_577, 25_094)
    for name, predict, published in (
        ("majority", controls.predict_majority, 16.4),
        ("word", controls.predict_by_word, 86.2),
    ):
        accuracy = 100 * np.mean(predict(task) == task.labels[task.test])
        compare(f"EWT parts of speech, {name} baseline", published=published, ours=accuracy, tolerance=0.2)


@pytest.fixture
def measure_f1(shared):
    """The published values are for the development set, so it is tested on, and the test set chooses the epoch."""
    files = {
        split: str(shared / f"data/ud-ewt/en_ewt-ud-{name}.conllu")
        for split, name in (("valid", "test"), ("test", "dev"))
    }

    def measure(source, top_layer, sentences, updates):
        settings = Probing(tasks={"task": "dependencies", **files}, sentences=sentences, edge_updates=updates)
        task, states = store_all_layers(Masked(name="bert", source=source), settings)
        trainer = EdgeTrainer(task, states, settings, torch.device("cpu"))
        (numerators, denominators), _ = trainer.train_and_test(top_layer)
        what = f"BERT edge probe F1 up to layer {top_layer}, {len(task.train):,} words, tested on {len(task.test):,}"
        return what, 100 * numerators.sum() / denominators.sum()

    yield measure
    shutil.rmtree(find_cache_folder() / "states-v1")  # They take gigabytes.


def test_berts_embeddings_on_dependency_labels(measure_f1, compare, tmp_path):
    """This trains on the whole training set. Embeddings do not depend on later layers, so eleven are cut off."""
    AutoModelForMaskedLM.from_pretrained(BERT, num_hidden_layers=1).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(BERT).save_pretrained(tmp_path)
    what, f1 = measure_f1(str(tmp_path), top_layer=0, sentences=12_544, updates=1500)
    compare(what, published=85.2, ours=f1, tolerance=2.5)


def test_all_of_berts_layers_on_dependency_labels(measure_f1, compare):
    """This trains on a quarter of the training set, and tests on half of the development set, to save time."""
    what, f1 = measure_f1(BERT, top_layer=12, sentences=3000, updates=900)
    compare(what, published=95.2, ours=f1, tolerance=2.5)
