"""The run that measures what one model's eraser does to its layer, and to its predictions of words."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from gardenpath.analyses.jobs import RunJob, Tables
from gardenpath.analyses.probing import tables
from gardenpath.analyses.probing.controls import predict_majority
from gardenpath.analyses.probing.intervals import SentenceBootstrap
from gardenpath.analyses.probing.settings import ProbingKeys
from gardenpath.analyses.probing.tables import ERASED, INTACT, RANDOM, RESTORED
from gardenpath.corpora.probing.task import Task
from gardenpath.models.erasure.eraser import Eraser
from gardenpath.models.erasure.fitting import find_eraser, prepare_task
from gardenpath.models.erasure.restoring import Restorer, fit_restorer
from gardenpath.models.erasure.settings import Erasure
from gardenpath.models.loading import load_encoder
from gardenpath.models.states.encoder import Edit, Encoder, Inputs
from gardenpath.models.states.extraction import StoredStates, store_states
from gardenpath.models.states.pooling import write_features
from gardenpath.neural.probes.linear import ProbeTrainer
from gardenpath.progress import ProgressBar
from gardenpath.report.results import Row

_TOKENS_PER_BATCH = 256  # Each token has a logit for the whole vocabulary.


def measure_erasure(job: RunJob[ProbingKeys]) -> Tables:
    settings, level = job.model.erase, job.study.analysis.level
    assert settings is not None
    encoder = load_encoder(job.model.model_copy(update={"erase": None}))
    task, inputs = prepare_task(encoder, settings)
    eraser = find_eraser(encoder, settings, task, inputs)
    erasers = {INTACT: eraser.limit_rank(0), ERASED: eraser, RANDOM: eraser.draw_random_control(settings.seed)}
    states = store_states(encoder, inputs, [settings.layer])
    restorer = fit_restorer(eraser, task, inputs, states.layers[settings.layer])

    tokens = _predict_tokens(encoder, inputs, sum(task.split_sizes[:2]), settings.layer, erasers, restorer)
    bootstrap = SentenceBootstrap(tokens[INTACT]["sentence"].to_numpy(), level)
    rows = []
    for condition, predicted in tokens.items():
        changes = predicted["is_right"].astype(float) - tokens[INTACT]["is_right"]
        row = {
            "task": task.name,
            "layer": settings.layer,
            "method": settings.method,
            "condition": condition,
            "rank": erasers.get(condition, eraser).rank,
            **bootstrap.estimate_mean(predicted["is_right"]).name_columns("accuracy"),
            **bootstrap.estimate_mean(changes).name_columns("change", "change_"),
            **bootstrap.estimate_mean(predicted["kl_bits"]).name_columns("kl_bits", "kl_bits_"),
            **(_probe_again(task, states, settings, erasers[condition], level) if condition in erasers else {}),
            "n_tokens": len(predicted),
            "source": Path(settings.chosen_source).name,
            "n_train_examples": len(task.train),
        }
        rows.append(row)
    return {tables.ERASURE.name: pd.DataFrame(rows)}


def _probe_again(task: Task, states: StoredStates, settings: Erasure, eraser: Eraser, level: float) -> Row:
    with write_features(task, states.inputs, states.layers[settings.layer], settings.pooling) as features:
        eraser.erase_file(features)
        probe = ProbeTrainer(features, task.train, task.valid).fit(task.labels, len(task.classes))
        is_right = probe.check_labels(features, task.test, task.labels)
    accuracy = SentenceBootstrap(task.sentence_of_example[task.test], level).estimate_mean(is_right)
    majority_accuracy = np.mean(predict_majority(task) == task.labels[task.test])
    return accuracy.name_columns("probe_accuracy", "probe_accuracy_") | {"majority_accuracy": majority_accuracy}


def _predict_tokens(
    encoder: Encoder, inputs: Inputs, first_sentence: int, layer: int, erasers: Mapping[str, Eraser], restorer: Restorer
) -> dict[str, pd.DataFrame]:
    """Return, for each condition, a row for each predicted token of the sentences from this one on."""
    lines = np.flatnonzero(inputs.ids.starts >= inputs.sentence_bounds[first_sentence])
    parts = defaultdict(list)
    with ProgressBar(int(inputs.ids.lengths[lines].sum()), desc="Predicting", unit="token", delay=3) as progress_bar:
        for places in inputs.list_batches(_TOKENS_PER_BATCH, lines):
            changes: dict[str, Callable[[Tensor], Tensor]] = {**erasers}
            changes[RESTORED] = partial(restorer.restore_states, places)
            # A causal model predicts a token at the place before it, and a masked one at the token's own place.
            shift = 1 if encoder.is_causal else 0
            line, column = np.nonzero(inputs.is_own[places[:, shift:]])
            targets = places[line, column + shift]
            sentences = inputs.sentence_bounds.searchsorted(targets, side="right") - 1
            for condition, change in changes.items():
                logits = encoder.compute_logits(inputs.ids.values[places], Edit(layer, change))
                log_probabilities = logits[torch.tensor(line), torch.tensor(column)].float().log_softmax(-1)
                if condition == INTACT:
                    intact, intact_probabilities = log_probabilities, log_probabilities.exp()
                kl_nats = (intact_probabilities * (intact - log_probabilities)).nansum(-1).cpu().double().numpy()
                is_right = log_probabilities.argmax(-1).cpu().numpy() == inputs.ids.values[targets]
                columns = {"sentence": sentences, "is_right": is_right, "kl_bits": kl_nats / math.log(2)}
                parts[condition].append(pd.DataFrame(columns))
            progress_bar.update(places.size)
    return {condition: pd.concat(frames, ignore_index=True) for condition, frames in parts.items()}
