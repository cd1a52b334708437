"""The stages that run a model."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gardenpath import datasets, surprisal
from gardenpath.files import safe_name
from gardenpath.models import loading, stored
from gardenpath.models.corpus_files import TRAIN, assign_splits, assign_splits_as_format_1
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
    return Stage({"words": words} if own else {}, describe_model(spec, model.info))


def pairs_stage(spec: ModelSpec, sources: Sequence[PairSource], shard: int, shards: int) -> Stage:
    model, pairs = loading.load(spec, cache=True), read_pairs(sources)
    pairs = pairs[len(pairs) * shard // shards : len(pairs) * (shard + 1) // shards]
    scores = surprisal.word_bits(model, outcomes.sentences_of(pairs), spec.word_boundary)
    tables = {"pairs": outcomes.judge(pairs, *scores, method=model.info.get("method"))} if pairs else {}
    return Stage(tables, describe_model(spec, model.info))


def describe_model(spec: ModelSpec, info: dict[str, Any]) -> dict[str, Any]:
    """Return what the results say of a model, given the `info` that it has once it is loaded."""
    info = info | {"word_boundary": spec.word_boundary if info.get("corrects") else "plain", "training": None}
    if not (isinstance(spec, Trainable) and Path(str(spec.source)).is_dir()):
        return {"name": spec.name, "info": info, "notes": []}
    training = stored.manifest(Path(str(spec.source)))
    notes = [*training.pop("notes", []), *_notes_on_age(spec, training)]
    if spec.corpus:  # its files may have been renamed since it was trained
        training["corpus"] |= spec.corpus.file_names()
    info |= {"training": training, "family": spec.type}
    return {"name": spec.name, "info": info, "notes": [f"{spec.name}: {note}" for note in notes]}


def _notes_on_age(spec: Trainable, manifest: dict[str, Any]) -> Iterator[str]:
    """Yield the reasons why training the model today would give another one."""
    remedy = "It was kept."
    if spec.corpus:
        remedy += f" To train it again, run the study with --forcerun models/{safe_name(spec.name)}."
    if manifest.get("recipe", 1) < stored.RECIPES[manifest["type"]]:
        yield f"it was trained by an older recipe, and training now gives other results. {remedy}"
    if not spec.corpus or "corpus_digest" in manifest:
        return
    for source in spec.corpus.source:
        if source in datasets.registry():
            continue
        then, now = assign_splits_as_format_1(source, spec.corpus), assign_splits(source, spec.corpus)
        if leaked := [file.name for file in now if then[file] == TRAIN and now[file] != TRAIN]:
            yield f"it was trained on {', '.join(leaked)} too, which would now be left out of training. {remedy}"
        elif overlooked := [file.name for file in now if now[file] and not then[file]]:
            yield f"it was trained without {', '.join(overlooked)}, which would now be used. {remedy}"
