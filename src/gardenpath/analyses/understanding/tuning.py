"""The job that fine-tunes one model on one task, with one seed."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gardenpath.analyses.jobs import RunJob, Tables
from gardenpath.analyses.understanding import CHECK_TASKS
from gardenpath.analyses.understanding.settings import TaskSource, UnderstandingKeys, get_settings
from gardenpath.analyses.understanding.tables import PREDICTIONS, RUNS
from gardenpath.analyses.understanding.tasks import load_task
from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.models.settings import ModelSettings
from gardenpath.models.tuning.examples import Example
from gardenpath.models.tuning.fine_tuning import fine_tune
from gardenpath.models.tuning.settings import Tuning
from gardenpath.models.tuning.timing import estimate_seconds
from gardenpath.models.tuning.tunable import Tunable, load_tunable


def run_task(job: RunJob[UnderstandingKeys]) -> Tables:
    source, tuning = TaskSource(**job.run.settings["task"]), Tuning(**job.run.settings["tuning"])
    task, seed = load_task(source), job.run.settings["seed"]
    test, tunable = list(task.test.values()), load_tunable(job.model)
    is_train_cut, is_cut = (
        find_cut_examples(tunable, examples, tuning.max_tokens, has_question=source.task == "boolq")
        for examples in (task.train, test)
    )
    outcome = fine_tune(job.model, task.train, {"test": test}, tuning, seed=seed, checkpoint=job.checkpoint)

    labels, predicted = np.array([example.label for example in test]), outcome.predictions["test"]
    run = {"task": source.label, "seed": seed}
    predictions = {
        "item": list(task.test),
        "label": labels,
        "predicted": predicted,
        "correct": predicted == labels,
        "probability": outcome.probabilities["test"][:, 1],
        "cut": is_cut,
    }
    result = {
        "n_items": len(test),
        "accuracy": (predicted == labels).mean(),
        "is_constant": len(set(predicted)) == 1,
        "n_cut": sum(is_cut),
        "n_train_cut": sum(is_train_cut),
    }
    return {
        RUNS.name: pd.DataFrame([{**run, **result, **outcome.summary}]),
        PREDICTIONS.name: pd.DataFrame({**run, **predictions}),
    }


def estimate_run(job: RunJob[UnderstandingKeys]) -> float:
    source, tuning = TaskSource(**job.run.settings["task"]), Tuning(**job.run.settings["tuning"])
    facts = job.get_stage(CHECK_TASKS).facts["tasks"][source.label]
    return estimate_seconds(
        job.model, tuning, n_train=facts["n_train"], n_predicted=facts["n_test"], words=facts["mean_words"]
    )


def refuse_long_questions(study: UnderstandingKeys, model: ModelSettings) -> None:
    """Stop if a question of BoolQ would be cut off. A model that is yet to be trained has no tokenizer to tell that."""
    settings = get_settings(study)
    sources = [source for source in settings.tasks if source.task == "boolq"]
    if not sources or model.corpus_to_train_on is not None:
        return
    tunable = load_tunable(model.model_copy(update={"device": "cpu"}))
    for source in sources:
        task, max_tokens = load_task(source), settings.choose_tuning(source).max_tokens
        find_cut_examples(tunable, [*task.train, *task.test.values()], max_tokens, has_question=True)


def find_cut_examples(tunable: Tunable, examples: Sequence[Example], max_tokens: int, has_question: bool) -> list[bool]:
    """Return whether each example is too long. With `has_question`, stop if that would cost it any of its second text.

    Fine-tuning cuts the longer text of a pair first, so a question is safe while it takes at most half the room.
    """
    limit = min(max_tokens, tunable.window or max_tokens)
    room = limit - sum(len(special_tokens) for special_tokens in tunable.frame)
    texts = list(dict.fromkeys(text for example in examples for pair in example.inputs for text in pair))
    length_of_text = {text: len(ids) for text, ids in zip(texts, tunable.cut_into_tokens(texts), strict=True)}
    is_cut = []
    for example in examples:
        is_cut.append(any(sum(length_of_text[text] for text in pair) > room for pair in example.inputs))
        if has_question and example.second and is_cut[-1] and length_of_text[example.second] > room // 2:
            remedy = "Raise 'max_tokens'." if limit == max_tokens else "The model takes no more, so shorten it."
            raise GardenpathError(
                f"The question {quote_excerpt(example.second)} would be cut off in an input of {limit} tokens. {remedy}"
            )
    return is_cut
