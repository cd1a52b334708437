"""The stages that run a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gardenpath import surprisal
from gardenpath.models import loading, stored
from gardenpath.models.protocol import LanguageModel
from gardenpath.pairs import outcomes
from gardenpath.pairs.reading import read_pairs
from gardenpath.pipeline.jobs import Stage
from gardenpath.pipeline.shards import shard_of
from gardenpath.study.materials import PairSource
from gardenpath.study.models import ModelSpec, Trainable
from gardenpath.text import Sentence


def words_stage(spec: ModelSpec, listed: Stage, shard: int, shards: int) -> Stage:
    table = listed.tables["sentences"]
    every = map(Sentence.from_text, table["text"], (breaks.tolist() for breaks in table["breaks"]))
    own = {number: sentence for number, sentence in enumerate(every, 1) if shard_of(sentence, shards) == shard}
    model = loading.load(spec, both_boundaries=True, cache=True)
    words = surprisal.word_table(model, list(own.values()), spec.word_boundary)
    words["sentence_id"] = np.array(list(own), dtype=int)[words["sentence_id"] - 1]
    return Stage({"words": words} if own else {}, _facts(spec, model))


def pairs_stage(spec: ModelSpec, sources: Sequence[PairSource], shard: int, shards: int) -> Stage:
    model, pairs = loading.load(spec, cache=True), read_pairs(sources)
    pairs = pairs[len(pairs) * shard // shards : len(pairs) * (shard + 1) // shards]
    scores = surprisal.word_bits(model, outcomes.sentences_of(pairs), spec.word_boundary)
    tables = {"pairs": outcomes.judge(pairs, *scores, method=model.info.get("method"))} if pairs else {}
    return Stage(tables, _facts(spec, model))


def _facts(spec: ModelSpec, model: LanguageModel) -> dict[str, Any]:
    trained = isinstance(spec, Trainable) and Path(str(spec.source)).is_dir()
    training = stored.manifest(Path(str(spec.source))) if trained else {}
    boundary = spec.word_boundary if model.info.get("corrects") else "plain"
    notes = [f"{spec.name}: {note}" for note in training.pop("notes", [])]
    return {
        "name": spec.name,
        "info": model.info
        | {"word_boundary": boundary, "training": training or None}
        | ({"family": spec.type} if trained else {}),
        "notes": notes,
    }
