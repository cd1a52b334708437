"""The step that fine-tunes one model on the training sentences, from one seed, and has it judge the tested ones."""

import pandas as pd

from gardenpath.analyses.acceptability import READ_LABELLED, READ_TRAINING, tables
from gardenpath.analyses.acceptability.settings import FINE_TUNE, AcceptabilityKeys
from gardenpath.analyses.jobs import RunJob, Tables
from gardenpath.models.tuning.examples import Example
from gardenpath.models.tuning.fine_tuning import fine_tune
from gardenpath.models.tuning.settings import Tuning
from gardenpath.models.tuning.timing import estimate_seconds


def tune_and_judge(job: RunJob[AcceptabilityKeys]) -> Tables:
    training, tested = _get_sentences(job)
    seed = job.run.settings["seed"]
    outcome = fine_tune(
        job.model,
        [Example(row.sentence, int(row.acceptable)) for row in training.itertuples()],
        {"tested": [Example(sentence, 0) for sentence in tested["sentence"]]},  # Their labels stay unseen.
        Tuning(**job.run.settings["tuning"]),
        seed=seed,
        checkpoint=job.checkpoint,
    )
    judgments = pd.DataFrame(
        {
            "method": FINE_TUNE,
            "seed": seed,
            "sentence_id": tested["sentence_id"],
            "score": outcome.probabilities["tested"][:, 1],
        }
    )
    run = pd.DataFrame([{"seed": seed, **outcome.summary}])
    return {tables.JUDGMENTS.name: judgments.astype({"seed": "Int64"}), tables.RUNS.name: run}


def estimate_run(job: RunJob[AcceptabilityKeys]) -> float:
    training, tested = _get_sentences(job)
    words = training["sentence"].str.count(" ").mean() + 1
    tuning = Tuning(**job.run.settings["tuning"])
    return estimate_seconds(job.model, tuning, n_train=len(training), n_predicted=len(tested), words=words)


def _get_sentences(job: RunJob[AcceptabilityKeys]) -> tuple[pd.DataFrame, pd.DataFrame]:
    training = job.get_stage(READ_TRAINING).tables[tables.TRAINING_SENTENCES.name]
    return training, job.get_stage(READ_LABELLED).tables[tables.SENTENCES.name]
