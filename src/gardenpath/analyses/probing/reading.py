"""The step that reads every task once, so that a mistake in a file is found before any model is loaded."""

from pathlib import Path

from gardenpath.analyses.jobs import Job, Stage
from gardenpath.analyses.probing.settings import ProbingKeys, get_settings
from gardenpath.analyses.probing.tables import ProbingFacts, TaskSummary
from gardenpath.analyses.stimulus_files import list_checksums
from gardenpath.corpora.probing.reading import assign_task_splits, read_task


def read_tasks(job: Job[ProbingKeys]) -> Stage[ProbingFacts]:
    probing = get_settings(job.study)
    facts = ProbingFacts(tasks=[], checksums={})
    for settings in probing.tasks:
        task = read_task(settings, probing.sentences, probing.seed)
        summary = TaskSummary(
            task=task.name,
            source=Path(settings.chosen_source).name,
            n_labels=len(task.classes),
            n_train_sentences=task.split_sizes[0],
            n_train_examples=len(task.train),
            n_valid_sentences=task.split_sizes[1],
            n_test_sentences=task.split_sizes[2],
            n_test_examples=len(task.test),
            n_seen_test_examples=int(task.find_seen_test_examples().sum()),
        )
        facts["tasks"].append(summary)
        facts["checksums"] |= list_checksums(map(str, assign_task_splits(settings)))
    return Stage({}, facts)
