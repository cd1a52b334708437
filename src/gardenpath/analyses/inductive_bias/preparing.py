"""The step that builds every task once, so that a mistake in one is found before any fine-tuning."""

from pathlib import Path
from statistics import fmean

import pandas as pd

from gardenpath.analyses.inductive_bias.sentences import tabulate_sentences
from gardenpath.analyses.inductive_bias.settings import BiasKeys, get_settings
from gardenpath.analyses.inductive_bias.tables import SENTENCES, BiasFacts, TaskSize
from gardenpath.analyses.inductive_bias.tasks.building import build_task
from gardenpath.analyses.inductive_bias.tasks.entries import TaskEntry
from gardenpath.analyses.inductive_bias.tasks.names import STRUCTURAL_TASKS
from gardenpath.analyses.inductive_bias.tasks.structural import list_structural_files
from gardenpath.analyses.inductive_bias.tasks.task import PARTS, Amounts, Task
from gardenpath.analyses.jobs import Job, Stage
from gardenpath.analyses.stimulus_files import list_checksums
from gardenpath.errors import log
from gardenpath.stimuli.linguists_marks import MarkRemover


def prepare_tasks(job: Job[BiasKeys]) -> Stage[BiasFacts]:
    settings = get_settings(job.study)
    sentences = []
    facts = BiasFacts(sizes={}, checksums={})
    for entry in settings.tasks_with_controls:
        amounts = settings.get_amounts(entry.name)
        remover = MarkRemover()
        task = build_task(entry, amounts, remover)
        remover.warn(Path(entry.source or entry.name).name)
        _warn_of_unused_and_missing_sentences(entry.name, task, amounts)
        sentences.append(tabulate_sentences(task, PARTS).assign(task=entry.name, origin=_name_origin(entry)))
        facts["sizes"][entry.name] = _measure_task(task)
        facts["checksums"] |= list_checksums(_list_files(entry))
    return Stage({SENTENCES.name: pd.concat(sentences, ignore_index=True)[SENTENCES.column_names]}, facts)


def _warn_of_unused_and_missing_sentences(name: str, task: Task, amounts: Amounts) -> None:
    for note in task.notes:
        log.warning(note)
    for key, wanted, found in (
        ("train_sample", amounts.train, task.train),
        ("test_sample", amounts.test, task.test),
    ):
        if wanted and len(found) < wanted:
            log.warning(f"'{key}' is {wanted:,}, but the task '{name}' has only {len(found):,}. All those were used.")


def _name_origin(entry: TaskEntry) -> str:
    if entry.is_own:
        return "the study's own"
    return "Warstadt & Bowman (2020)" if entry.name in STRUCTURAL_TASKS else "model-written templates"


def _measure_task(task: Task) -> TaskSize:
    return TaskSize(
        n_train=len(task.train),
        n_held_out=len(task.held_out),
        n_check=len(task.check),
        n_test=len(task.test),
        mean_words=fmean(len(sentence.text.split()) for sentence in task.train),
    )


def _list_files(entry: TaskEntry) -> list[str]:
    if entry.name in STRUCTURAL_TASKS:
        return [str(file) for file in list_structural_files(entry.name).values()]
    return [file for file in (entry.source, entry.vocabulary) if file]
