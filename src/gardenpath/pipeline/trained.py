"""Whether a model in the results folder is the one that the study asks for.

Only the model's settings and the text of its corpus decide. Another version of gardenpath or of a library does not.
"""

import itertools
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from gardenpath.corpora.corpus_files import assign_splits_as_format_1
from gardenpath.corpora.settings import Corpus
from gardenpath.errors import GardenpathError, log
from gardenpath.io import datasets
from gardenpath.io.files import read_json, write_json
from gardenpath.models import stored
from gardenpath.models.settings import Trainable
from gardenpath.pipeline import records
from gardenpath.pipeline.fingerprint import digest_corpus, digest_value, find_checksum

REPLACED = "replaced_models"


def is_current(model: Trainable, folder: Path) -> bool:
    assert model.corpus is not None
    if not (folder / stored.MANIFEST).is_file():
        return False
    manifest = stored.read_manifest(folder)
    if not (_has_settings(manifest, model) and stored.has_all_files(folder, manifest["type"])):
        return False
    if "corpus_digest" not in manifest:
        return not model.annotation_sources and _adopt_model(manifest, model.corpus, folder)
    return manifest["corpus_digest"] == digest_training_data(model) or _has_corpus_as_text(manifest, model)


def digest_training_data(model: Trainable) -> str:
    """Return a digest of the model's corpus, and of any treebank that it learns from beside that."""
    assert model.corpus is not None
    treebanks = [Corpus(source=[source], format="treebank") for source in model.annotation_sources.values()]
    digests = [digest_corpus(corpus) for corpus in (model.corpus, *treebanks)]
    return digest_value(digests) if treebanks else digests[0]


def _has_corpus_as_text(manifest: stored.Manifest, model: Trainable) -> bool:
    """Return whether the model is of a release that read any corpus as plain text, and has these very files."""
    assert model.corpus is not None
    if "treebank_hyphens" in manifest or model.annotation_sources:
        return False
    try:
        return manifest["corpus_digest"] == digest_corpus(model.corpus.model_copy(update={"format": "text"}))
    except GardenpathError:  # A folder of plain text cannot have its files in subfolders.
        return False


def dump_settings_without_paths(model: Trainable) -> dict[str, Any]:
    assert model.corpus is not None
    settings = {
        key: value for key, value in model.dump_training_settings().items() if key not in model.annotation_sources
    }
    return settings | {"corpus": model.corpus.model_dump(exclude=set(model.corpus.list_file_names()))}


def set_model_aside(folder: Path) -> Path:
    """Move a model out of the way of the one that takes its name, and return where it went."""
    places = (folder.parent.with_name(REPLACED) / f"{folder.name}-{number}" for number in itertools.count(1))
    place = next(place for place in places if not place.exists())
    place.parent.mkdir(exist_ok=True)
    return folder.rename(place)


def bring_model_back(model: Trainable, folder: Path) -> None:
    """Put a model that was set aside back into `folder`, if there is one that is again what the study asks for."""
    for earlier in sorted(folder.parent.with_name(REPLACED).glob(f"{folder.name}-*")):
        if earlier.name.removeprefix(f"{folder.name}-").isdecimal() and is_current(model, earlier):
            if folder.exists():
                set_model_aside(folder)
            folder.parent.mkdir(exist_ok=True)
            earlier.rename(folder)
            log.info(f"{model.name} is not trained again: it was brought back from {REPLACED}/{earlier.name}.")
            return


def _has_settings(manifest: stored.Manifest, model: Trainable) -> bool:
    wanted = dump_settings_without_paths(model)
    if manifest["type"] != wanted["type"]:
        return False
    # A setting that is newer than the model takes its default.
    trained = type(model).model_validate(
        {"name": model.name, **model.annotation_sources}
        | {key: value for key, value in manifest.items() if key in wanted}
    )
    return dump_settings_without_paths(trained) == wanted


def _adopt_model(manifest: stored.Manifest, corpus: Corpus, folder: Path) -> bool:
    """Return whether a model whose manifest has no digest of its corpus was trained on this one.

    That takes reading the corpus, so the answer is noted. The model's own folder stays as it is.
    """
    note = folder.parent.parent / records.FOLDER / f"adopted-{folder.name}.json"
    adopted = {"manifest": find_checksum(folder / stored.MANIFEST), "corpus_digest": digest_corpus(corpus)}
    with suppress(GardenpathError):
        noted = read_json(note)
        if noted["manifest"] == adopted["manifest"]:
            return bool(noted == adopted)
    is_pinned_dataset = all(source in datasets.load_registry() for source in corpus.source) and not (
        corpus.valid or corpus.test
    )
    if is_pinned_dataset and manifest["corpus"] == corpus.model_dump(mode="json"):
        return True
    if manifest["corpus"]["valid"] != corpus.list_file_names()["valid"]:  # of this text, only the name was recorded
        return False
    if _measure_corpus(corpus.model_dump_json()) != (manifest["train_tokens"], manifest["test_set"]):
        return False
    with suppress(OSError):  # a dry run may look at a folder that it cannot write to
        write_json(note, adopted)
    return True


@cache
def _measure_corpus(settings: str) -> tuple[int, str]:
    """Return the number of training tokens, and a digest of the test text and the words in order of frequency."""
    from gardenpath.corpora.corpus import load_splits  # NumPy is slow to import

    corpus = Corpus.model_validate_json(settings).model_copy(update={"format": "text"})  # as that release read any
    splits = load_splits(corpus, assign_splits_as_format_1)
    return len(splits.train), splits.test_digest
