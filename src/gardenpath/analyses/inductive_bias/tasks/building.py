"""From an entry of a study to the sentences of its task."""

from pathlib import Path

from gardenpath.analyses.inductive_bias.tasks.entries import TaskEntry
from gardenpath.analyses.inductive_bias.tasks.msgs import generate_task
from gardenpath.analyses.inductive_bias.tasks.names import STRUCTURAL_TASKS
from gardenpath.analyses.inductive_bias.tasks.own import divide_own_task
from gardenpath.analyses.inductive_bias.tasks.own_sheet import read_task_sheet
from gardenpath.analyses.inductive_bias.tasks.own_templates import generate_from_templates
from gardenpath.analyses.inductive_bias.tasks.structural import read_structural_task
from gardenpath.analyses.inductive_bias.tasks.task import Amounts, Task
from gardenpath.stimuli.linguists_marks import MarkRemover


def build_task(entry: TaskEntry, amounts: Amounts, remover: MarkRemover | None = None) -> Task:
    """Give a `remover` to learn which of a linguist's marks were left out of a sheet."""
    if entry.source:
        splits = read_task_sheet(Path(entry.source), entry.sheet, remover or MarkRemover())
        return divide_own_task(splits, amounts, place=entry.source)
    if entry.vocabulary:
        place = f"inductive_bias, task '{entry.name}'"
        return divide_own_task(generate_from_templates(entry.templates, Path(entry.vocabulary), place), amounts, place)
    if entry.name in STRUCTURAL_TASKS:
        return read_structural_task(entry.name, amounts)
    return generate_task(entry.name, amounts)
