"""What the results say of a model: what was loaded, and how it was trained."""

from collections.abc import Iterator
from pathlib import Path
from typing import NotRequired, cast

from gardenpath.corpora.corpus_files import assign_splits, assign_splits_as_format_1, is_treebank
from gardenpath.corpora.settings import Corpus
from gardenpath.corpora.split_names import TRAIN
from gardenpath.io import datasets
from gardenpath.io.files import make_file_name
from gardenpath.models import stored
from gardenpath.models.families import get_trainable_families
from gardenpath.models.options import WordBoundary
from gardenpath.models.protocol import ModelInfo, Scorer, get_rounding_error
from gardenpath.models.settings import ModelSettings, Trainable
from gardenpath.neural.measured_rounding import MeasuredRounding


class ModelRecord(ModelInfo):
    """A model's entry in provenance.json. For a model that gardenpath trained, `family` is its own `type`."""

    word_boundary: WordBoundary
    """The word boundary that was used. It is the plain one if the model cannot give the corrected one."""
    training: stored.Manifest | None
    """The manifest, without its notes, if gardenpath trained the model."""
    rounding_error: NotRequired[MeasuredRounding]
    """Present if rounding was seen to matter, as it does in half precision."""


def record_model(spec: ModelSettings, scorer: Scorer) -> tuple[ModelRecord, list[str]]:
    """Return what the results say of a model that has done its scoring, and the notes on its training."""
    info = scorer.info
    word_boundary = spec.word_boundary if info.get("corrects") else "plain"
    record = cast(ModelRecord, {**info, "word_boundary": word_boundary, "training": None})
    if rounding_error := get_rounding_error(scorer):
        record["rounding_error"] = rounding_error
    if not (isinstance(spec, Trainable) and Path(str(spec.source)).is_dir()):
        return record, []
    manifest = stored.read_manifest(Path(str(spec.source)))
    notes = manifest.pop("notes", [])
    for reason in _find_reasons_to_retrain(spec, manifest):
        notes.append(f"{reason} {_explain_how_to_retrain(spec)}")
    if spec.corpus:  # Its files may have been renamed since the model was trained.
        manifest["corpus"] |= spec.corpus.list_file_names()
        if supertags := spec.annotation_sources.get("supertags"):
            manifest["supertags"] = Path(supertags).name
    record["training"] = manifest
    record["family"] = spec.type
    return record, [f"{spec.name}: {note}" for note in notes]


def _explain_how_to_retrain(spec: Trainable) -> str:
    if spec.corpus is None:
        return "It was kept."
    return f"It was kept. To train it again, run the study with --forcerun models/{make_file_name(spec.name)}."


def _find_reasons_to_retrain(spec: Trainable, manifest: stored.Manifest) -> Iterator[str]:
    """Yield the reasons why training the model today would give another one."""
    if manifest.get("recipe", 1) < get_trainable_families()[manifest["type"]].recipe:
        yield "it was trained by an older recipe, and training now gives other results."
    if spec.corpus and "corpus_digest" not in manifest:
        yield from _find_changed_splits(spec.corpus)
    if spec.corpus and "treebank_hyphens" not in manifest:
        sources = spec.corpus.source
        if all(is_treebank(source, spec.corpus) for source in sources):
            yield "it was trained on a treebank's markup too, which would now be left out."


def _find_changed_splits(corpus: Corpus) -> Iterator[str]:
    """Yield the ways in which the first release shared out the corpus's files otherwise than this one does."""
    for source in corpus.source:
        if source in datasets.load_registry():
            continue
        then, now = assign_splits_as_format_1(source, corpus), assign_splits(source, corpus)
        leaked_files = [file.name for file in now if then[file] == TRAIN and now[file] != TRAIN]
        overlooked_files = [file.name for file in now if now[file] and not then[file]]
        if leaked_files:
            yield f"it was trained on {', '.join(leaked_files)} too, which would now be left out of training."
        elif overlooked_files:
            yield f"it was trained without {', '.join(overlooked_files)}, which would now be used."
