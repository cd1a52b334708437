"""A task's examples for training and for the test, checked before any model is fine-tuned."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, mode
from typing import NamedTuple

import numpy as np

from gardenpath.analyses.jobs import Job, Stage
from gardenpath.analyses.stimulus_files import list_checksums
from gardenpath.analyses.understanding.examples import read_examples
from gardenpath.analyses.understanding.public_tasks import Numbered, read_public_task
from gardenpath.analyses.understanding.settings import TaskSource, UnderstandingKeys, get_settings
from gardenpath.analyses.understanding.tables import TaskFacts, UnderstandingFacts
from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.io import datasets
from gardenpath.models.tuning.examples import Example

_SAMPLING_SEED = 1  # Every model and every run gets the same sample.


class Task(NamedTuple):
    train: list[Example]
    test: Numbered


def check_tasks(job: Job[UnderstandingKeys]) -> Stage[UnderstandingFacts]:
    facts = UnderstandingFacts(checksums={}, tasks={})
    for source in get_settings(job.study).tasks:
        task = load_task(source)
        for key, size, count in (
            ("train_sample", source.train_sample, len(task.train)),
            ("test_sample", source.test_sample, len(task.test)),
        ):
            if size and size > count:
                log.warning(
                    f"'{key}' is {size:,}, but the task '{source.label}' has only {count:,}. All those were used."
                )
        facts["tasks"][source.label] = _describe_task(task)
        files = [source.train, source.test] if source.train and source.test else [source.task]
        facts["checksums"] |= list_checksums(files, "task")
    return Stage({}, facts)


def load_task(source: TaskSource) -> Task:
    if source.train and source.test:
        train, test = _read_file(source.train, source), dict(enumerate(_read_file(source.test, source), 1))
    else:
        train, test = read_public_task(source.task)
    _refuse_shared_examples(train, test, source)
    numbers = list(test)
    train = [train[position] for position in _draw_positions(len(train), source.train_sample)]
    test = {numbers[position]: test[numbers[position]] for position in _draw_positions(len(test), source.test_sample)}
    _require_both_labels(train, f"training examples of {source.train or source.label}", "train_sample")
    _require_both_labels(list(test.values()), f"test items of {source.test or source.label}", "test_sample")
    return Task(train, test)


def _require_both_labels(examples: Sequence[Example], description: str, size_key: str) -> None:
    if len({example.label for example in examples}) == 1:
        raise GardenpathError(
            f"All {len(examples):,} {description} have the same label. Add some with the other label, or raise "
            f"'{size_key}'."
        )


def _read_file(name: str, source: TaskSource) -> list[Example]:
    paths = datasets.expand_sources([name])
    if len(paths) > 1:
        raise GardenpathError(f"{name} stands for {len(paths)} files. Give 'train' and 'test' one file each.")
    return read_examples(Path(paths[0]), source.task)


def _draw_positions(count: int, size: int | None) -> list[int]:
    """Return `size` of the positions, or all of them, in order. A larger sample includes every smaller one."""
    return sorted(np.random.default_rng(_SAMPLING_SEED).permutation(count)[:size].tolist())


def _refuse_shared_examples(train: Sequence[Example], test: Numbered, source: TaskSource) -> None:
    def fold(example: Example) -> frozenset[str]:
        """Neither case, spaces nor the order of the choices makes an example another one."""
        return frozenset("".join(text.casefold().split()) for texts in example.inputs for text in texts)

    seen = {fold(example) for example in train}
    if shared := [number for number, example in test.items() if fold(example) in seen]:
        raise GardenpathError(
            f"{len(shared):,} of the examples in {source.test} are in {source.train} too. The first is example "
            f"{shared[0]}, {quote_excerpt(test[shared[0]].text)}. Remove them from the training file."
        )


def _describe_task(task: Task) -> TaskFacts:
    commonest_label = mode(example.label for example in task.test.values())
    return TaskFacts(
        n_train=len(task.train),
        n_test=len(task.test),
        majority=fmean(example.label == commonest_label for example in task.test.values()),
        mean_words=fmean(sum(len(text.split()) for texts in each.inputs for text in texts) for each in task.train),
    )
