"""Training a model of a study into a folder."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import itemgetter
from pathlib import Path

from gardenpath.errors import collect_notes
from gardenpath.io.files import write_atomically, write_json
from gardenpath.models import stored
from gardenpath.models.families import get_trainable_families
from gardenpath.models.settings import ModelSettings, Trainable
from gardenpath.neural.hardware.gpu_locks import take_turns_on_gpus
from gardenpath.text import Sentence


def check_training_data(models: Iterable[ModelSettings], texts: Sequence[Sentence] = ()) -> None:
    """Read what the models are to be trained on, so that a mistake in a file is found before any training.

    `texts` are those that the models will have to score.
    """
    families = get_trainable_families()
    models_of_text: dict[object, list[tuple[int, Trainable]]] = defaultdict(list)
    for model in models:
        if isinstance(model, Trainable) and model.corpus:
            reading = type(families[model.type]).read_training_data
            text = (reading, model.corpus.model_dump_json(exclude={"tokens"}), *model.annotation_sources.values())
            models_of_text[text].append((model.corpus.tokens or 0, model))
    for amounts in models_of_text.values():
        # If a corpus has enough text for the largest amount, it has for all. Its vocabulary is the same for all.
        _, largest = max(amounts, key=itemgetter(0))
        splits = families[largest.type].read_training_data(largest)
        for _, model in amounts:
            families[model.type].check_before_training(model, splits)
            families[model.type].check_texts(model, texts, splits)


def train(spec: Trainable, folder: Path, checkpoint: Path | None = None, corpus_digest: str = "") -> None:
    """Train a model. The folder appears only once it is whole.

    Training resumes from the file `checkpoint` if the settings, the text and the recipe are the same.
    `corpus_digest` is kept in the manifest, where a later run sees whether the corpus has changed.
    """
    assert spec.corpus is not None
    family = get_trainable_families()[spec.type]
    settings = spec.dump_training_settings()
    settings["corpus"] |= spec.corpus.list_file_names()
    with write_atomically(folder) as scratch, collect_notes() as notes, take_turns_on_gpus(spec.name):
        scratch.mkdir()
        splits = family.read_training_data(spec)
        results = family.train(spec, splits, scratch, checkpoint)
        manifest = {  # `stored.Manifest` explains each key.
            "format": stored.FORMAT,
            **settings,
            "vocabulary_size": len(splits.vocabulary),
            "train_tokens": len(splits.train),
            "test_tokens": len(splits.test),
            **results,
            "recipe": family.recipe,
            "corpus_digest": corpus_digest,
            "test_set": splits.test_digest,
            "notes": notes,
        }
        if splits.treebank_hyphens:
            manifest["treebank_hyphens"] = splits.treebank_hyphens
        write_json(scratch / stored.MANIFEST, manifest)
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
