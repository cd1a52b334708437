"""Fitting a model's eraser once, keeping it in the cache folder, and making it a part of the model."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import safetensors.numpy
from filelock import FileLock

from gardenpath.corpora.probing.reading import read_task
from gardenpath.corpora.probing.task import Task
from gardenpath.errors import log
from gardenpath.io.files import find_cache_folder, write_atomically
from gardenpath.models.erasure import methods
from gardenpath.models.erasure.eraser import Eraser
from gardenpath.models.erasure.settings import Erasure
from gardenpath.models.protocol import ErasureInfo
from gardenpath.models.states.encoder import Edit, Encoder, Inputs
from gardenpath.models.states.extraction import digest_states, store_states
from gardenpath.models.states.pooling import keep_examples_with_states, write_features

FORMAT = 1  # Raise this too when a fix changes the erasers, so that earlier ones are not reused.


def erase_from_model(encoder: Encoder, settings: Erasure) -> None:
    eraser = find_eraser(encoder, settings, *prepare_task(encoder, settings))
    if settings.random:
        eraser = eraser.draw_random_control(settings.seed)
    info = ErasureInfo(
        task=settings.label,
        layer=settings.layer,
        method=settings.method,
        random=settings.random,
        rank=eraser.rank,
        digest=eraser.digest,
    )
    encoder.edit_model(Edit(settings.layer, eraser), info)


def prepare_task(encoder: Encoder, settings: Erasure) -> tuple[Task, Inputs]:
    """Read the task whose labels are to be erased. Of two spans, such as a word and its head, only the first counts."""
    encoder.check_layer(settings.layer)
    task = read_task(settings, settings.sentences).keep_first_spans()
    inputs = encoder.prepare_inputs(task.sentences)
    return keep_examples_with_states(task, inputs), inputs


def find_eraser(encoder: Encoder, settings: Erasure, task: Task, inputs: Inputs) -> Eraser:
    """Return the eraser of the task's labels. The encoder must be that of the intact model."""
    path = find_cache_folder() / f"erasers-v{FORMAT}" / f"{_digest_fit(encoder, settings, task, inputs)}.safetensors"
    eraser, is_complete = read_eraser(path) or _keep_first_fit(path, *_fit_eraser(encoder, settings, task, inputs))
    if not is_complete:
        log.warning(
            f"{encoder.name}: after {methods.MAX_INLP_ROUNDS} rounds of INLP, a linear probe still finds "
            f"{settings.label} in layer {settings.layer}. The method leace removes it in one step."
        )
    if eraser.rank == 0:
        log.warning(
            f"{encoder.name}: no linear probe finds {settings.label} in layer {settings.layer}, so nothing was erased."
        )
    elif settings.max_rank is not None and settings.max_rank >= eraser.rank:
        log.warning(f"{encoder.name}: 'max_rank' has no effect, since the eraser has the rank {eraser.rank}.")
    return eraser.limit_rank(settings.max_rank)


def read_eraser(path: Path) -> tuple[Eraser, bool] | None:
    """Return a stored eraser and whether it is complete, or None if there is no undamaged one."""
    with suppress(OSError, KeyError, safetensors.SafetensorError):
        stored = safetensors.numpy.load(path.read_bytes())
        return Eraser(stored["centre"], stored["readers"], stored["writers"]), bool(stored["is_complete"][0])
    return None


def _fit_eraser(encoder: Encoder, settings: Erasure, task: Task, inputs: Inputs) -> tuple[Eraser, bool]:
    states = store_states(encoder, inputs, [settings.layer]).layers[settings.layer]
    with write_features(task, inputs, states, settings.pooling) as features:
        if settings.method == "inlp":
            return methods.fit_inlp(features, task.labels, len(task.classes), task.train, task.valid)
        return methods.fit_leace(features, task.labels, len(task.classes), task.train), True


def _keep_first_fit(path: Path, eraser: Eraser, is_complete: bool) -> tuple[Eraser, bool]:
    """Jobs that fit at the same time may differ by rounding. All then use the eraser that was stored first."""
    parts = {"centre": eraser.centre, "readers": eraser.readers, "writers": eraser.writers}
    arrays = {name: np.ascontiguousarray(part) for name, part in parts.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.parent / "lock"):
        if earlier := read_eraser(path):
            return earlier
        with write_atomically(path) as scratch:
            scratch.write_bytes(safetensors.numpy.save(arrays | {"is_complete": np.array([is_complete])}))
    return Eraser(**arrays), is_complete


def _digest_fit(encoder: Encoder, settings: Erasure, task: Task, inputs: Inputs) -> str:
    choices = [settings.layer, settings.method, settings.pooling, len(task.train), len(task.valid), len(task.labels)]
    digest = hashlib.sha256(json.dumps([digest_states(encoder, inputs), *choices]).encode())
    for numbers in (task.labels, task.spans, inputs.word_places.bounds, inputs.word_places.values):
        digest.update(numbers.astype("<i8").tobytes())
    return digest.hexdigest()[:32]
