"""The step that reads every task once, so that a mistake in a file is found before any model is loaded."""

from pathlib import Path

from gardenpath.analyses.jobs import Job, Stage
from gardenpath.analyses.probing.settings import ProbingKeys
from gardenpath.analyses.probing.tables import ProbingFacts, TaskSummary
from gardenpath.corpora.probing.reading import assign_task_splits, read_task
from gardenpath.io.files import compute_checksum


def read_tasks(job: Job[ProbingKeys]) -> Stage[ProbingFacts]:
    probing = job.study.probing
    assert probing is not None
    facts = ProbingFacts(tasks=[], checksums={})
    for settings in probing.tasks:
        task = read_task(settings, probing.sentences, probing.seed)
        summary = TaskSummary(
            task=task.name,
            source=Path(settings.chosen_source).name,
            n_labels=len(task.classes),
            train_sentences=task.split_sizes[0],
            train_examples=len(task.train),
            valid_sentences=task.split_sizes[1],
            test_sentences=task.split_sizes[2],
            test_examples=len(task.test),
            seen_test_examples=int(task.find_seen_test_examples().sum()),
        )
        facts["tasks"].append(summary)
        for file in assign_task_splits(settings):
            facts["checksums"][f"{file.parent.name}/{file.name}"] = compute_checksum(file)
    return Stage({}, facts)
