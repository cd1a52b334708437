"""The run that fits a linear probe, and all its controls, to each layer of one model for one task."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from gardenpath.analyses.jobs import RunJob, Tables
from gardenpath.analyses.probing import controls, tables
from gardenpath.analyses.probing.intervals import SentenceBootstrap
from gardenpath.analyses.probing.settings import Probing, ProbingKeys
from gardenpath.corpora.probing.reading import read_task
from gardenpath.corpora.probing.task import Task
from gardenpath.errors import log
from gardenpath.models.loading import load_encoder
from gardenpath.models.settings import ModelSettings
from gardenpath.models.states.encoder import Encoder
from gardenpath.models.states.extraction import StoredStates, store_states
from gardenpath.models.states.pooling import keep_examples_with_states, write_features
from gardenpath.neural.probes.code_length import compute_online_bits
from gardenpath.neural.probes.linear import LinearProbe, ProbeTrainer
from gardenpath.progress import ProgressBar
from gardenpath.prose import join_with_and
from gardenpath.ragged import Indexes
from gardenpath.report.results import Row


def probe_layers(job: RunJob[ProbingKeys]) -> Tables:
    settings = Probing.model_validate(job.run.settings)
    whole_task = read_task(settings.tasks[0], settings.sentences, settings.seed)
    task, states = _store_task_states(job.model, whole_task, settings)
    untrained_states = None
    if settings.random_weights:  # The trained network is out of memory by now.
        untrained = load_encoder(job.model.model_copy(update={"erase": None})).randomise_weights(settings.seed)
        untrained_states = store_states(untrained, states.inputs, list(states.layers))
        del untrained
    prober = _LayerProber(task, settings, job.study.analysis.level, states, untrained_states)
    rows: dict[str, list[Row]] = defaultdict(list)
    with ProgressBar(len(states.layers), desc=f"Probing for {task.name}", unit="layer", delay=3) as progress_bar:
        for layer in states.layers:
            for table, row in prober.probe_layer(layer):
                rows[table].append({"task": task.name, "layer": layer, **row})
            progress_bar.update(1)
    published = {table: pd.DataFrame(its_rows) for table, its_rows in rows.items()}
    published[tables.PROBES.name]["n_missing"] = len(whole_task.test) - len(task.test)
    return published


def _store_task_states(model: ModelSettings, task: Task, settings: Probing) -> tuple[Task, StoredStates]:
    encoder = load_encoder(model)
    inputs = encoder.prepare_inputs(task.sentences)
    task = keep_examples_with_states(task, inputs)
    return task, store_states(encoder, inputs, _choose_layers(encoder, settings.layers))


def _choose_layers(encoder: Encoder, wanted: list[int] | None) -> list[int]:
    """A study's models may differ in depth, so each is probed at those of the layers that it has."""
    if wanted is None:
        return list(range(encoder.top_layer + 1))
    encoder.check_layer(min(wanted))
    if absent := [str(layer) for layer in wanted if layer > encoder.top_layer]:
        log.warning(f"Its last layer is {encoder.top_layer}, so {join_with_and(absent)} in 'layers' had no effect.")
    return sorted({layer for layer in wanted if layer <= encoder.top_layer})


class _LayerProber:
    """Holds what the layers share: the control task, and the controls that need no network."""

    def __init__(
        self, task: Task, settings: Probing, level: float, states: StoredStates, untrained_states: StoredStates | None
    ) -> None:
        self.task, self.settings, self.states, self.untrained_states = task, settings, states, untrained_states
        self.control_labels = controls.draw_control_labels(task, settings.seed)
        self.of_test = SentenceBootstrap(task.sentence_of_example[task.test], level)
        self.of_training = SentenceBootstrap(task.sentence_of_example[task.train], level)
        self.baselines = {
            tables.MAJORITY: controls.predict_majority(task) == task.labels[task.test],
            tables.WORD: controls.predict_by_word(task) == task.labels[task.test],
        }

    def probe_layer(self, layer: int) -> Iterator[tuple[str, Row]]:
        """Yield each row of results with the name of its table."""
        task, class_count = self.task, len(self.task.classes)
        is_control_right = dict(self.baselines)
        with write_features(task, self.states.inputs, self.states.layers[layer], self.settings.pooling) as features:
            trainer = ProbeTrainer(features, task.train, task.valid)
            probe, control = (trainer.fit(labels, class_count) for labels in (task.labels, self.control_labels))
            is_right = probe.check_labels(features, task.test, task.labels)
            valid_accuracy = probe.check_labels(features, task.valid, task.labels).mean()
            is_control_right[tables.CONTROL] = control.check_labels(features, task.test, self.control_labels)
            if self.settings.code_length:
                yield tables.CODE_LENGTHS.name, {"labels": "task", **self._measure_code(trainer, probe, task.labels)}
                of_control = self._measure_code(trainer, control, self.control_labels)
                yield tables.CODE_LENGTHS.name, {"labels": tables.CONTROL, **of_control}
        if untrained := self.untrained_states:
            with write_features(task, untrained.inputs, untrained.layers[layer], self.settings.pooling) as features:
                probe = ProbeTrainer(features, task.train, task.valid).fit(task.labels, class_count)
                is_control_right[tables.RANDOM_WEIGHTS] = probe.check_labels(features, task.test, task.labels)

        for name, is_its_right in is_control_right.items():
            accuracy = self.of_test.estimate_mean(is_its_right).name_columns("accuracy")
            margin = self.of_test.estimate_mean(is_right.astype(float) - is_its_right).name_columns("margin", "margin_")
            yield tables.PROBE_CONTROLS.name, {"control": name, **accuracy, **margin}
        yield tables.PROBES.name, self._describe_probe(is_right, is_control_right, valid_accuracy)

    def _describe_probe(
        self, is_right: np.ndarray, is_control_right: dict[str, np.ndarray], valid_accuracy: float
    ) -> Row:
        accuracy = self.of_test.estimate_mean(is_right)
        of_controls = {name: is_its_right.mean() for name, is_its_right in is_control_right.items()}
        return {
            "accuracy": accuracy.value,
            "control_accuracy": of_controls[tables.CONTROL],
            "selectivity": accuracy.value - of_controls[tables.CONTROL],
            "low": accuracy.low,
            "high": accuracy.high,
            "majority_accuracy": of_controls[tables.MAJORITY],
            "word_accuracy": of_controls[tables.WORD],
            "random_weights_accuracy": of_controls.get(tables.RANDOM_WEIGHTS, math.nan),
            "valid_accuracy": valid_accuracy,
            "n_examples": len(is_right),
            "n_oov": self.task.find_examples_with(self.states.inputs.is_oov)[self.task.test].sum(),
        }

    def _measure_code(self, trainer: ProbeTrainer, full_probe: LinearProbe, labels: Indexes) -> Row:
        task = self.task
        bits = compute_online_bits(trainer, labels, len(task.classes), task.sentence_of_example[task.train])
        uniform_bits = np.full(len(bits), math.log2(len(task.classes)))
        data_bits = full_probe.compute_bits(trainer.features, task.train, labels).sum()
        return {
            "code_bits": bits.sum(),
            "uniform_bits": uniform_bits.sum(),
            **self.of_training.estimate_ratio(uniform_bits, bits).name_columns("compression"),
            "data_bits": data_bits,
            "model_bits": bits.sum() - data_bits,
        }
