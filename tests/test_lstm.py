import json
import math
import os
import pickle
import sys
import types

import numpy as np
import pytest
import safetensors.torch
import torch
from builders import DEMO, TEXTS
from gardenpath.models.lstm_network import LstmNetwork
from torch import nn

from gardenpath import GardenpathError, score_pairs, score_words
from gardenpath.models import corpus
from gardenpath.models.train import train
from gardenpath.study.models import Corpus, Lstm

SMALL = {"name": "lstm", "corpus": str(DEMO / "corpus.txt"), "embedding_size": 32, "hidden_size": 48}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("lstm") / "model"
    train(Lstm(**SMALL, epochs=15, learning_rate=0.02), path)
    return path


def test_it_learns_more_than_word_frequency_and_learns_agreement(folder):
    splits = corpus.load(Corpus(source=SMALL["corpus"]))
    unigram = math.exp(-np.log(np.bincount(splits.train)[splits.test] / len(splits.train)).mean())
    assert json.loads((folder / "model.json").read_text())["test_perplexity"] < unigram / 4
    assert score_pairs(folder, DEMO / "pairs/simple_agreement.jsonl")["correct"].mean() > 0.8


def test_prefix_sharing_equals_a_plain_pass(folder):
    words = (folder / "vocabulary.txt").read_text().split()
    network = LstmNetwork(len(words), 32, 48, 1, 0).eval()
    safetensors.torch.load_model(network, folder / "weights.safetensors")
    texts = [text.removesuffix(".") for text in TEXTS[:-1]]
    expected = []
    for text in texts:
        ids = torch.tensor([words.index(word) for word in ["</s>", *text.split()]])
        logits = network.logits(network.lstm(network.embedding(ids[:-1]))[0])
        expected += (nn.functional.cross_entropy(logits, ids[1:], reduction="none") / math.log(2)).tolist()
    np.testing.assert_allclose(score_words(folder, texts)["surprisal_bits"], expected, atol=1e-4)


def test_adaptive_softmax_is_normalised_and_is_what_training_minimises():
    torch.manual_seed(0)
    network = LstmNetwork(10_000, 16, 16, 1, 0)
    nn.init.normal_(network.band_weight)
    inputs, targets = (
        torch.randint(10_000, (6, 1)),
        torch.tensor([[0], [1499], [1500], [3999], [4000], [9999]]),
    )
    logits = network.logits(network.lstm(network.embedding(inputs))[0][:, 0])
    torch.testing.assert_close(logits.exp().sum(1), torch.ones(6))
    torch.testing.assert_close(network.loss(inputs, targets), -logits.gather(1, targets).sum())


def test_a_seed_fixes_the_weights(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        train(Lstm(**SMALL, epochs=1, seed=seed), tmp_path / name)
    a, b, c = ((tmp_path / name / "weights.safetensors").read_bytes() for name in "abc")
    assert a == b != c


def test_training_stops_early_and_keeps_the_best_epoch(write, tmp_path):
    unlike = str(write("valid.txt", "d c b a\n" * 5))
    text = Corpus(source=str(write("train.txt", "a b c d\n" * 60)), valid=unlike, test=unlike)
    train(Lstm(**SMALL | {"corpus": text}, epochs=30, patience=2), tmp_path / "model")
    manifest = json.loads((tmp_path / "model/model.json").read_text())
    assert len(manifest["history"]) < 30
    assert manifest["test_perplexity"] == pytest.approx(min(epoch["valid_perplexity"] for epoch in manifest["history"]))


class RNNModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.drop, self.encoder = nn.Dropout(), nn.Embedding(6, 8)
        self.rnn, self.decoder = nn.LSTM(8, 10, 2), nn.Linear(10, 6)


@pytest.mark.parametrize("form", ["legacy module", "zipped module", "state dict", "safetensors"])
def test_gulordava_checkpoints(write, tmp_path, monkeypatch, form):
    torch.manual_seed(0)
    network, path = RNNModel(), tmp_path / ("lm.safetensors" if form == "safetensors" else "lm.pt")
    write("vocab.txt", "The\nowl\nhunts\n.\n<eos>\n<unk>\n")
    with monkeypatch.context() as patch:  # saved from a module that does not exist where it is loaded
        patch.setitem(sys.modules, "model", types.SimpleNamespace(RNNModel=RNNModel))
        patch.setattr(RNNModel, "__module__", "model")
        if form == "safetensors":
            safetensors.torch.save_file(network.state_dict(), path)
        else:
            saved = network.state_dict() if form == "state dict" else network
            torch.save(saved, path, _use_new_zipfile_serialization=form != "legacy module")
    ids = torch.tensor([4, 0, 1, 2, 3, 4, 0, 5])
    logits = network.decoder(network.rnn(network.encoder(ids[:-1]))[0])
    bits = (nn.functional.cross_entropy(logits, ids[1:], reduction="none") / math.log(2)).tolist()
    table = score_words(path, ["The owl hunts.", "The bat"], context=True)
    np.testing.assert_allclose(table["surprisal_bits"], [*bits[:2], bits[2] + bits[3], *bits[5:]], atol=1e-5)


def test_a_pickle_cannot_run_code(write, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    write("vocab.txt", "<eos>\n<unk>\n")
    torch.save(Trap(), tmp_path / "zipped.pt")
    for path in (tmp_path / "zipped.pt", write("bare.pt", pickle.dumps(Trap()))):
        with pytest.raises(GardenpathError, match="mkdir, which is not part of an LSTM"):
            score_words(path, ["owl"])
    assert not (tmp_path / "ran").exists()
