"""The stages that run a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gardenpath import surprisal
from gardenpath.models import loading
from gardenpath.models.protocol import LanguageModel
from gardenpath.pairs import outcomes
from gardenpath.pairs.reading import read_pairs
from gardenpath.pipeline.jobs import Stage
from gardenpath.study.materials import PairSource
from gardenpath.study.models import Lstm, ModelSpec, Ngram
from gardenpath.text import Sentence


def sentences_of(stage: Stage) -> list[Sentence]:
    table = stage.tables["sentences"]
    return [
        Sentence.from_text(text, breaks.tolist()) for text, breaks in zip(table["text"], table["breaks"], strict=True)
    ]


def words_stage(spec: ModelSpec, sentences: Sequence[Sentence]) -> Stage:
    model = loading.load(spec, both_boundaries=True, cache=True)
    words = surprisal.word_table(model, sentences, spec.word_boundary)
    return Stage({"words": words.drop(columns="sentence_id")}, _facts(spec, model))


def pairs_stage(spec: ModelSpec, sources: Sequence[PairSource]) -> Stage:
    model, pairs = loading.load(spec, cache=True), read_pairs(sources)
    scores = surprisal.word_bits(model, outcomes.sentences_of(pairs), spec.word_boundary)
    return Stage({"pairs": outcomes.judge(pairs, *scores, method=model.info.get("method"))}, _facts(spec, model))


def _facts(spec: ModelSpec, model: LanguageModel) -> dict[str, Any]:
    trained = isinstance(spec, Ngram | Lstm) and Path(str(spec.source)).is_dir()
    training = loading.manifest(Path(str(spec.source))) if trained else {}
    boundary = spec.word_boundary if model.info.get("corrects") else "plain"
    notes = [f"{spec.name}: {note}" for note in training.pop("notes", [])]
    return {
        "name": spec.name,
        "info": model.info | {"word_boundary": boundary, "training": training or None},
        "notes": notes,
    }
