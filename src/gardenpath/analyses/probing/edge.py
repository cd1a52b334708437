"""The run that trains edge probes for one model and task, on ever more of the model's layers."""

import math
from functools import partial

import numpy as np
import pandas as pd
import torch

from gardenpath.analyses.jobs import RunJob, Tables
from gardenpath.analyses.probing import tables
from gardenpath.analyses.probing.intervals import SentenceBootstrap
from gardenpath.analyses.probing.settings import Probing, ProbingKeys
from gardenpath.corpora.probing.reading import read_task
from gardenpath.corpora.probing.task import Task
from gardenpath.models.loading import load_encoder
from gardenpath.models.settings import ModelSettings
from gardenpath.models.states.extraction import StoredStates, store_states
from gardenpath.models.states.pooling import find_span_places, keep_examples_with_states
from gardenpath.neural.devices import choose_device
from gardenpath.neural.probes import layers as summaries
from gardenpath.neural.probes.edge import EdgeBatch, EdgeObjective, EdgeProbe
from gardenpath.neural.probes.linear import measure_standardising
from gardenpath.neural.training.checkpoint import Checkpoint
from gardenpath.neural.training.loop import Schedule, run_training
from gardenpath.ragged import Indexes, Ragged

_LEARNING_RATE = 0.002


def probe_mixes(job: RunJob[ProbingKeys]) -> Tables:
    settings = Probing.model_validate(job.run.settings)
    trainer = EdgeTrainer(*store_all_layers(job.model, settings), settings, choose_device(job.model.device))
    task = trainer.task
    bootstrap = SentenceBootstrap(task.sentence_of_example[task.test], job.study.analysis.level)
    f1_parts, mixes = zip(*map(trainer.train_and_test, trainer.states.layers), strict=True)

    probes = pd.DataFrame([bootstrap.estimate_ratio(*parts).name_columns("f1") for parts in f1_parts])
    probes = probes.assign(gain=probes["f1"].diff(), mix_weight=mixes[-1])
    probes.insert(0, "layer", list(trainer.states.layers))
    probes.insert(0, "task", task.name)
    has_clear_gain = bootstrap.estimate_gain(f1_parts[-1], f1_parts[0]).low > 0
    summary = {
        "task": task.name,
        "embedding_f1": probes["f1"].iloc[0],
        "f1": probes["f1"].iloc[-1],
        "centre_of_gravity": summaries.compute_centre_of_gravity(mixes[-1]),
        "concentration_bits": summaries.compute_concentration_bits(mixes[-1]),
        "expected_layer": summaries.compute_expected_layer(probes["f1"]) if has_clear_gain else math.nan,
    }
    return {tables.EDGE_PROBES.name: probes, tables.EDGE_LAYERS.name: pd.DataFrame([summary])}


def store_all_layers(model: ModelSettings, settings: Probing) -> tuple[Task, StoredStates]:
    task, encoder = read_task(settings.tasks[0], settings.sentences, settings.seed), load_encoder(model)
    inputs = encoder.prepare_inputs(task.sentences)
    return keep_examples_with_states(task, inputs), store_states(encoder, inputs, range(encoder.top_layer + 1))


class EdgeTrainer:
    """Each layer is standardised, or the mix would have to make up for layers whose numbers are simply larger."""

    def __init__(self, task: Task, states: StoredStates, settings: Probing, device: torch.device) -> None:
        self.task, self.states, self.settings, self.device = task, states, settings, device
        self.width = max(file.width for file in states.layers.values())  # An LSTM's embeddings may be narrower.
        splits = (task.train, task.valid, task.test)
        self.train, self.valid, self.test = (np.unique(task.sentence_of_example[examples]) for examples in splits)
        training_places = range(states.inputs.sentence_bounds[task.split_sizes[0]])
        self.standardising = [
            measure_standardising(
                chunk[states.inputs.is_own[place]] for place, chunk in file.read_chunks(training_places)
            )
            for file in states.layers.values()
        ]

    def train_and_test(self, top_layer: int) -> tuple[np.ndarray, np.ndarray]:
        """Train a fresh probe on the layers from 0 to this one. Return the parts of its test F1, and its mix."""
        objective = EdgeObjective(partial(self._load_batch, top_layer), self.train, self.valid)
        epochs = math.ceil(self.settings.edge_updates / math.ceil(len(self.train) / objective.batch_size))
        schedule = Schedule(
            name=f"the edge probe for {self.task.name} up to layer {top_layer}",
            epochs=epochs,
            patience=epochs,  # The best epoch's weights are kept, but the rate must be allowed to fall to the end.
            learning_rate=_LEARNING_RATE,
            warm_up=0.05,
            seed=self.settings.seed,
            weight_decay=0.0,
            max_gradient_norm=5.0,
        )
        torch.manual_seed(self.settings.seed)
        probe = EdgeProbe(top_layer + 1, self.width, self.task.spans.shape[1], len(self.task.classes)).to(self.device)
        run_training(probe, objective, schedule, Checkpoint(None, "", 0, self.device))
        return objective.count_f1_parts(probe, self.test), probe.mix_weights.detach().cpu().double().numpy()

    def _load_batch(self, top_layer: int, sentences: Indexes) -> EdgeBatch:
        task, inputs = self.task, self.states.inputs
        examples = Ragged.from_ranges(*task.sentence_of_example.searchsorted([sentences, sentences + 1])).values
        spans = [find_span_places(inputs, spans) for spans in task.spans[examples].swapaxes(0, 1)]
        places = np.unique(np.concatenate([span.values for span in spans]))
        states = np.zeros((top_layer + 1, len(places), self.width), dtype=np.float32)
        for layer in range(top_layer + 1):
            file, (mean, scale) = self.states.layers[layer], self.standardising[layer]
            rows = file.read_rows(places)
            rows -= mean
            np.multiply(rows, scale, out=states[layer, :, : file.width])
        tokens = [Ragged(places.searchsorted(span.values), span.bounds) for span in spans]
        return EdgeBatch(torch.from_numpy(states), tokens, task.labels[examples])
