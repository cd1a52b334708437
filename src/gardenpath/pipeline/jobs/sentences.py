"""The list of the sentences that the models score, and the word surprisals that come back."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from gardenpath.analyses.words import SENTENCES, WORDS, restore_sentences, tabulate_sentences
from gardenpath.models.surprisal import merge_word_tables
from gardenpath.pipeline.jobs.context import JobContext
from gardenpath.pipeline.jobs.stages import StoredStage


def list_sentences(context: JobContext) -> None:
    """List each text once, cut into words wherever any of the analyses cuts it."""
    of_measures = [replace(context, measure=name) for name in context.study.split_by_measure()] or [context]
    requested = pd.concat(
        stage.tables[SENTENCES.name] for each in of_measures for stage in each.load_inputs("requests")
    )
    context.save({SENTENCES.name: tabulate_sentences(restore_sentences(requested))}, [SENTENCES])


def collect_words(shards: Sequence[StoredStage]) -> dict[str, pd.DataFrame]:
    """Return each model's word table, from the stages of the jobs that each scored a part of the sentences."""
    parts: dict[str, list[pd.DataFrame]] = {}
    for shard in shards:
        if shard.model is not None and WORDS.name in shard.tables:
            parts.setdefault(shard.model, []).append(shard.tables[WORDS.name])
    return {model: merge_word_tables(tables) if len(tables) > 1 else tables[0] for model, tables in parts.items()}
