"""Training a model of a study into a folder: `model.json`, and an ARPA file or safetensors."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from gardenpath.errors import collected_notes
from gardenpath.files import atomic, write_json, write_text
from gardenpath.models import corpus
from gardenpath.study.models import Lstm, Ngram, Scoring

FORMAT = 1
MANIFEST, ARPA, WEIGHTS, VOCABULARY = "model.json", "model.arpa", "weights.safetensors", "vocabulary.txt"
NETWORK_SETTINGS = ("embedding_size", "hidden_size", "layers", "dropout")


def train(spec: Ngram | Lstm, folder: Path) -> None:
    assert spec.corpus is not None
    with atomic(folder) as scratch, collected_notes() as notes:
        scratch.mkdir()
        splits = corpus.load(spec.corpus)
        results = _ngram(spec, splits, scratch) if isinstance(spec, Ngram) else _lstm(spec, splits, scratch)
        settings = spec.model_dump(exclude={"name", "source", "vocabulary", *Scoring.model_fields})
        for key in ("source", "valid", "test"):  # a model may be passed on; the trainer's folders should not
            settings["corpus"][key] = settings["corpus"][key] and Path(settings["corpus"][key]).name
        sizes = {"vocabulary_size": len(splits.vocabulary), "train_tokens": len(splits.train)}
        manifest = {"format": FORMAT, **settings, **sizes, "test_tokens": len(splits.test), **results}
        write_json(scratch / MANIFEST, manifest | {"notes": notes})


def _ngram(spec: Ngram, splits: corpus.Splits, folder: Path) -> dict[str, Any]:
    from gardenpath.models import kneser_ney, ngram

    kneser_ney.write_arpa(splits.train, splits.vocabulary, spec.order, folder / ARPA)
    if not len(splits.test):
        return {"test_perplexity": None}
    model = ngram.open_kenlm(folder / ARPA)
    texts = (" ".join(splits.vocabulary[id_] for id_ in ids[:-1]) for ids in corpus.sentences_of(splits.test))
    return {"test_perplexity": 10 ** (-sum(map(model.score, texts)) / len(splits.test))}


def _lstm(spec: Lstm, splits: corpus.Splits, folder: Path) -> dict[str, Any]:
    import safetensors.torch  # an n-gram job should not wait for PyTorch
    import torch

    from gardenpath.models import training
    from gardenpath.models.devices import choose_device
    from gardenpath.models.lstm_network import LstmNetwork

    torch.manual_seed(spec.seed)
    network = LstmNetwork(len(splits.vocabulary), **spec.model_dump(include=set(NETWORK_SETTINGS)))
    history = training.fit(network.to(choose_device(spec.device)), splits, spec)
    safetensors.torch.save_model(network, str(folder / WEIGHTS))
    write_text(folder / VOCABULARY, "\n".join(splits.vocabulary) + "\n")
    return {
        "test_perplexity": training.perplexity(network, splits.test) if len(splits.test) else None,
        "history": [asdict(epoch) for epoch in history],
    }
