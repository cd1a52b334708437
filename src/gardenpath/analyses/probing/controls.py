"""The controls that need no network."""

import numpy as np
import pandas as pd

from gardenpath.corpora.probing.task import Task
from gardenpath.ragged import Indexes


def predict_majority(task: Task) -> Indexes:
    """Give each test example the most frequent training label."""
    return np.full(len(task.test), np.bincount(task.labels[task.train]).argmax())


def predict_by_word(task: Task) -> Indexes:
    """Give each test example its word's most frequent training label, and an unseen word the majority label.

    Of a word's equally frequent labels, the one that is more frequent overall is taken.
    """
    word_types, labels = task.number_word_types(), task.labels[task.train]
    counts = pd.DataFrame({"word": word_types[task.train], "label": labels}).value_counts().reset_index()
    counts["overall"] = np.bincount(labels)[counts["label"]]
    best = counts.sort_values(["count", "overall"], ascending=False).drop_duplicates("word")
    label_of_type = np.full(word_types.max() + 1, predict_majority(task)[0])
    label_of_type[best["word"]] = best["label"]
    return np.asarray(label_of_type[word_types[task.test]])


def draw_control_labels(task: Task, seed: int) -> Indexes:
    """Return the labels of Hewitt & Liang's (2019) control task, which a probe can only learn by heart.

    Each word type has one label, drawn from those of the training examples.
    """
    word_types = task.number_word_types()
    label_of_type = np.random.default_rng(seed).choice(task.labels[task.train], word_types.max() + 1)
    return np.asarray(label_of_type[word_types])
