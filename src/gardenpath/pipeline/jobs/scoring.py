"""The jobs that load a model: scoring the study's sentences, and the scoring and network steps of analyses."""

import shutil
import zlib
from pathlib import Path

import numpy as np

from gardenpath.analyses.interface import NetworkStep
from gardenpath.analyses.jobs import RunJob, ScoringJob, label_with_model
from gardenpath.analyses.words import SENTENCES, WORDS, restore_sentences
from gardenpath.models import loading, surprisal
from gardenpath.models.protocol import Scorer
from gardenpath.models.record import ModelRecord, record_model
from gardenpath.neural.hardware.gpu_locks import take_turns_on_gpus
from gardenpath.pipeline.jobs.context import JobContext
from gardenpath.pipeline.runs import name_runs, reset_surprisal_keys
from gardenpath.text import Sentence


def score_words(context: JobContext) -> None:
    shard, shards = context.shard
    numbered = enumerate(_load_sentences(context), 1)
    sentences = {number: sentence for number, sentence in numbered if _choose_shard(sentence, shards) == shard}
    with take_turns_on_gpus(context.model.name):
        scorer = loading.load_scorer(context.model, both_boundaries=True, cache=True)
        of_loading = list(context.notes)
        words = surprisal.tabulate_surprisals(scorer, list(sentences.values()), context.model.word_boundary)
    context.notes[:] = _name_model_in_notes(context.notes, context.model.name, of_loading)
    words["sentence_id"] = np.array(list(sentences), dtype=int)[words["sentence_id"] - 1]
    context.save({WORDS.name: words} if sentences else {}, [WORDS], _record_model(context, scorer))


def run_scoring_step(context: JobContext) -> None:
    model, (shard, shards) = context.model, context.shard
    with take_turns_on_gpus(model.name):
        scorer = loading.load_scorer(model, cache=True)
        of_loading = list(context.notes)
        tables = context.call_step(
            ScoringJob, model=model, scorer=scorer, shard=shard, shards=shards, sentences=_load_sentences(context)
        )
    context.notes[:] = _name_model_in_notes(context.notes, model.name, of_loading)
    context.save(label_with_model(model.name, tables), context.step.writes, _record_model(context, scorer))


def run_network_step(context: JobContext) -> None:
    step, model = context.step, reset_surprisal_keys(context.model)
    assert isinstance(step, NetworkStep)
    run = name_runs(step, context.study)[context.snakemake.wildcards.run_name]
    checkpoint = Path(context.snakemake.params.checkpoint)
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    with take_turns_on_gpus(model.name):
        record, training_notes = record_model(model, loading.load_scorer(model))
        record.pop("method", None)  # No sentence is scored here.
        of_loading = list(context.notes)
        tables = context.call_step(RunJob, model=model, run=run, checkpoint=checkpoint)
    context.notes[:] = [*training_notes, *_name_model_in_notes(context.notes, model.name, of_loading)]
    context.save(label_with_model(model.name, tables), step.writes, record)
    if checkpoint.is_dir():
        shutil.rmtree(checkpoint)
    checkpoint.unlink(missing_ok=True)


def _load_sentences(context: JobContext) -> list[Sentence]:
    """Return the sentences whose words the study scores, if they are among the job's inputs."""
    stages = context.load_inputs("sentences")
    return [sentence for stage in stages for sentence in restore_sentences(stage.tables[SENTENCES.name])]


def _name_model_in_notes(notes: list[str], model: str, of_loading: list[str]) -> list[str]:
    """The report lists the warnings of all models together. Those of loading a model are the same in all its jobs."""
    return [
        note if note in of_loading or note.startswith((f"{model}:", f"{model} ")) else f"{model}: {note}"
        for note in notes
    ]


def _choose_shard(sentence: Sentence, shards: int) -> int:
    """Keep sentences that begin alike together, so that what they share is computed once and ties stay exact."""
    return zlib.crc32(" ".join(sentence.words[:2]).encode()) % shards


def _record_model(context: JobContext, scorer: Scorer) -> ModelRecord:
    """Return what the results say of the model, and put the warnings of its training before those of this job."""
    record, training_notes = record_model(context.model, scorer)
    context.notes[:0] = training_notes
    return record
