"""Probing on the English Web Treebank, against the values of Tenney et al. (2019) and counts made apart from ours."""

import shutil

import numpy as np
import pytest
import torch

from gardenpath.analyses.probing import controls
from gardenpath.analyses.probing.edge import EdgeTrainer, store_all_layers
from gardenpath.analyses.probing.settings import Probing
from gardenpath.corpora.probing.reading import read_task
from gardenpath.corpora.probing.settings import TaskSource
from gardenpath.io.files import find_cache_folder
from gardenpath.models.huggingface.settings import Masked

TRAINING_SENTENCES = 4000  # of 12,544
UPDATES = 1500


def test_the_controls_that_need_no_network(shared, compare):
    task = read_task(TaskSource(task="upos"), 20_000)
    assert (task.split_sizes, len(task.train), len(task.test)) == ((12_544, 2_001, 2_077), 204_577, 25_094)
    for name, predict, published in (
        ("majority", controls.predict_majority, 16.4),
        ("word", controls.predict_by_word, 86.2),
    ):
        accuracy = 100 * np.mean(predict(task) == task.labels[task.test])
        compare(f"EWT parts of speech, {name} baseline", published=published, ours=accuracy, tolerance=0.2)


@pytest.fixture(scope="module")
def bert(shared):
    """The published values are for the development set, so it is tested on, and the test set chooses the epoch."""
    files = {
        split: str(shared / f"data/ud-ewt/en_ewt-ud-{name}.conllu")
        for split, name in (("valid", "test"), ("test", "dev"))
    }
    settings = Probing(tasks={"task": "dependencies", **files}, sentences=TRAINING_SENTENCES, edge_updates=UPDATES)
    model = Masked(name="bert", source="google-bert/bert-base-uncased")
    yield EdgeTrainer(*store_all_layers(model, settings), settings, torch.device("cpu"))
    shutil.rmtree(find_cache_folder() / "states-v1")  # They take gigabytes.


@pytest.mark.parametrize(("top_layer", "published"), [(0, 85.2), (12, 95.2)])
def test_bert_on_dependency_labels(bert, compare, top_layer, published):
    (numerators, denominators), _ = bert.train_and_test(top_layer)
    what = f"BERT edge probe F1, layers 0 to {top_layer}, {len(bert.task.train):,} training words"
    compare(what, published=published, ours=100 * numerators.sum() / denominators.sum(), tolerance=2.5)
