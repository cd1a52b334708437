"""From a task's settings to its sentences: reading them, holding some out, and drawing a sample."""

from pathlib import Path

import numpy as np

from gardenpath.corpora.probing.entities import read_entities
from gardenpath.corpora.probing.settings import SPANS, TaskSource
from gardenpath.corpora.probing.span_sheets import read_span_sheet
from gardenpath.corpora.probing.task import LabelledSentence, Task
from gardenpath.corpora.probing.treebank_tasks import read_conllu_task, read_constituents
from gardenpath.corpora.split_names import TEST, TRAIN, VALID, SplitOfFile
from gardenpath.corpora.treebanks.files import assign_treebank_splits, list_treebank_files, warn_of_unread_files
from gardenpath.corpora.treebanks.reading import prefer_dependencies
from gardenpath.errors import GardenpathError, log, quote_excerpt

_Splits = dict[str, list[LabelledSentence]]
_NOT_IN_CONLLU = ("constituents", "entities", SPANS)
_HELD_OUT_SHARES = {TEST: 0.2, VALID: 0.1}  # of the sentences, where the source has no such split
_SAMPLE_SHARES = {VALID: 1 / 5, TEST: 1 / 3}  # of the number of training sentences that is asked for
_MIN_HELD_OUT_SAMPLE = 100
_MAX_SEEN_SHARE = 0.05  # Any treebank has a few short sentences, such as greetings, in all its splits.
_MAX_NEW_LABEL_SHARE = 0.05  # Any treebank has a few labels that are too rare to be in every sample.
_SHEET_SUFFIXES = (".csv", ".xlsx", ".xls", ".ods")


def read_task(settings: TaskSource, sentence_count: int, seed: int = 1) -> Task:
    """Return the task with at most so many training sentences, in random order.

    The sample does not depend on the labels, so that tasks with one source share their hidden states.
    """
    splits = _read_splits(settings)
    _hold_out_missing_splits(splits)
    limits = {
        split: max(round(share * sentence_count), _MIN_HELD_OUT_SAMPLE) for split, share in _SAMPLE_SHARES.items()
    }
    samples = []
    for number, (split, limit) in enumerate({TRAIN: sentence_count, **limits}.items()):
        order = np.random.default_rng([seed, number]).permutation(len(splits[split]))
        samples.append([splits[split][place] for place in order[:limit]])
    task = Task.from_splits(settings.label, samples)
    if (seen_share := task.find_seen_test_examples().mean()) > _MAX_SEEN_SHARE:
        log.warning(
            f"In the task {task.name}, {seen_share:.0%} of the test examples are in sentences that are also trained "
            "on, so its accuracies are too high. Remove those sentences from the training file."
        )
    _warn_of_new_labels(task)
    return task


def assign_task_splits(settings: TaskSource) -> SplitOfFile:
    """Return the split of each of the task's files. A file that the study holds out is never trained on."""
    source = settings.chosen_source
    split_of_file = assign_treebank_splits(source if settings.task in _NOT_IN_CONLLU else prefer_dependencies(source))
    named = {
        split: list_treebank_files(path) for split, path in ((VALID, settings.valid), (TEST, settings.test)) if path
    }
    if set(named.get(VALID, ())) & set(named.get(TEST, ())):
        raise GardenpathError(f"'valid' and 'test' of {settings.label} name the same file. Leave 'valid' out.")
    held_out: SplitOfFile = {file: split for split, files in named.items() for file in files}
    if len(split_of_file) > 1:
        warn_of_unread_files(source, split_of_file | held_out)
    kept: SplitOfFile = {file: split for file, split in split_of_file.items() if split and split not in named}
    return kept | held_out


def _warn_of_new_labels(task: Task) -> None:
    labels = task.labels[task.test]
    new_labels = labels[~np.isin(labels, task.labels[task.train])]
    if (share := len(new_labels) / len(labels)) > _MAX_NEW_LABEL_SHARE:
        commonest = quote_excerpt(task.classes[np.bincount(new_labels).argmax()])
        log.warning(
            f"In the task {task.name}, {share:.0%} of the test examples have a label that no training example has, "
            f"such as {commonest}, so no probe can get them right. A label is a category, even if it is a number. "
            "Merge rare labels, or give more training sentences."
        )


def _read_file(settings: TaskSource, file: Path) -> list[LabelledSentence]:
    if settings.task == SPANS:
        return read_span_sheet(file, settings.sheet)
    try:
        if settings.task == "constituents":
            return read_constituents(file)
        if settings.task == "entities":
            return read_entities(file)
        return read_conllu_task(settings.task, file)
    except GardenpathError as error:
        if file.suffix.lower() not in _SHEET_SUFFIXES:
            raise
        raise GardenpathError(
            f"{error} If this is a sheet of labelled spans, give it to the task 'spans', and not to '{settings.task}'."
        ) from error


def _read_splits(settings: TaskSource) -> _Splits:
    splits: _Splits = {TRAIN: [], VALID: [], TEST: []}
    replaced = [split for split, path in ((VALID, settings.valid), (TEST, settings.test)) if path]
    for file, split_of_file in assign_task_splits(settings).items():
        for labelled in _read_file(settings, file):
            if labelled.split and split_of_file not in (TRAIN, labelled.split):
                raise GardenpathError(
                    f"{file} is the task's '{split_of_file}' file, but its column 'split' says '{labelled.split}'. "
                    "Remove that column."
                )
            if split_of_file != TRAIN or labelled.split not in replaced:
                splits[labelled.split or str(split_of_file)].append(labelled)
    span_counts = {len(example.spans) for split in splits.values() for each in split for example in each.examples}
    if not span_counts:
        raise GardenpathError(
            f"{settings.chosen_source} has no labels for the task {settings.task}. Check the task's spelling, or give "
            "it a 'source' that has them."
        )
    if len(span_counts) > 1:
        raise GardenpathError(f"Only some files of {settings.label} have a second span. Give all the same columns.")
    return splits


def _hold_out_missing_splits(splits: _Splits) -> None:
    """Move training sentences to each split that has none. All copies of a sentence move together."""
    texts = sorted({labelled.sentence.text for labelled in splits[TRAIN]})
    shuffled = [texts[place] for place in np.random.default_rng(0).permutation(len(texts))]
    for split, share in _HELD_OUT_SHARES.items():
        if not splits[split]:
            count = round(share * len(texts))
            moved, shuffled = set(shuffled[:count]), shuffled[count:]
            splits[split] = [each for each in splits[TRAIN] if each.sentence.text in moved]
            splits[TRAIN] = [each for each in splits[TRAIN] if each.sentence.text not in moved]
