"""The step that fine-tunes one model on one task, with one inoculation and one seed."""

import numpy as np
import pandas as pd

from gardenpath.analyses.inductive_bias import PREPARE_TASKS, tables
from gardenpath.analyses.inductive_bias.sentences import tabulate_sentences
from gardenpath.analyses.inductive_bias.settings import BiasKeys
from gardenpath.analyses.inductive_bias.tasks.building import build_task
from gardenpath.analyses.inductive_bias.tasks.entries import TaskEntry
from gardenpath.analyses.inductive_bias.tasks.names import GENERATED_TASKS
from gardenpath.analyses.inductive_bias.tasks.task import Amounts, Sentence, count_inoculating
from gardenpath.analyses.jobs import RunJob, Tables
from gardenpath.models.settings import ModelSettings
from gardenpath.models.tuning.examples import Example
from gardenpath.models.tuning.fine_tuning import fine_tune
from gardenpath.models.tuning.settings import Tuning
from gardenpath.models.tuning.timing import estimate_seconds
from gardenpath.models.tuning.tunable import load_tunable

_PREDICTED_PARTS = ("check", "test")


def tune_on_task(job: RunJob[BiasKeys]) -> Tables:
    """Return the run's predictions. They are scored later, so that a change in the scoring repeats no run."""
    run = job.run.settings
    entry = TaskEntry(**run["task"])
    task = build_task(entry, Amounts(**run["amounts"]))
    n_inoculating = count_inoculating(run["inoculation"], len(task.train))
    is_about_case = "orthography" in GENERATED_TASKS.get(entry.name, ())
    ignores_case = _ignores_case(job.model, task.test[0].text) if is_about_case else None

    outcome = fine_tune(
        job.model,
        _make_examples(task.inoculate(n_inoculating)),
        {part: _make_examples(getattr(task, part)) for part in _PREDICTED_PARTS},
        Tuning(**run["tuning"]),
        seed=run["seed"],
        checkpoint=job.checkpoint,
        held_out=_make_examples(task.held_out),
    )

    labels = {"task": entry.name, "inoculation": float(run["inoculation"]), "seed": run["seed"]}
    training = pd.DataFrame([{**labels, "n_inoculating": n_inoculating, **outcome.summary}])
    training["ignores_case"] = pd.array([ignores_case], dtype="boolean")
    probabilities = np.concatenate([outcome.probabilities[part] for part in _PREDICTED_PARTS])
    predictions = tabulate_sentences(task, _PREDICTED_PARTS).assign(
        **labels, predicted=probabilities.argmax(1), probability=probabilities[:, 1]
    )
    columns = [name for name in tables.PREDICTIONS.column_names if name != "model"]
    return {tables.RUNS.name: training, tables.PREDICTIONS.name: predictions[columns]}


def estimate_run(job: RunJob[BiasKeys]) -> float:
    size = job.get_stage(PREPARE_TASKS).facts["sizes"][job.run.settings["task"]["name"]]
    return estimate_seconds(
        job.model,
        Tuning(**job.run.settings["tuning"]),
        n_train=size["n_train"] + size["n_held_out"],
        n_predicted=size["n_check"] + size["n_test"],
        words=size["mean_words"],
    )


def _make_examples(sentences: list[Sentence]) -> list[Example]:
    return [Example(sentence.text, sentence.label) for sentence in sentences]


def _ignores_case(model: ModelSettings, text: str) -> bool:
    """To such a model a task about capitals is not ambiguous, and it would seem to prefer the linguistic rule."""
    with_capitals, without_capitals = load_tunable(model).cut_into_tokens([text.title(), text.capitalize()])
    return with_capitals == without_capitals
