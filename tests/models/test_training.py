"""Every architecture, trained on the demo's generated grammar."""

import json
import math

import numpy as np
import pytest
import safetensors.torch
import torch
from builders import DEMO
from tiny_models import TEXTS
from torch import nn

from gardenpath import GardenpathError, score_pairs, score_words
from gardenpath.corpora import corpus, subwords
from gardenpath.corpora.settings import Corpus
from gardenpath.models.families import get_family
from gardenpath.models.train import train
from gardenpath.models.word_lm.settings import Lstm
from gardenpath.neural.training import checkpoint

CORPUS = str(DEMO / "corpus.txt")
SMALL = {"name": "lstm", "corpus": CORPUS, "embedding_size": 32, "hidden_size": 48}
SETTINGS = {
    "lstm": {"embedding_size": 32, "epochs": 10, "learning_rate": 0.02},
    "onlstm": {"embedding_size": 32, "epochs": 10, "learning_rate": 0.02},
    "gpt": {"layers": 2, "epochs": 8, "learning_rate": 0.005},
    "babyberta": {"layers": 1, "heads": 4, "epochs": 12, "patience": 12, "learning_rate": 0.006, "dropout": 0},
}
CAUSAL = ["lstm", "onlstm", "gpt"]


def make_settings(kind, **changes):
    return get_family(kind).settings(**{"name": kind, "corpus": CORPUS, "hidden_size": 48} | SETTINGS[kind] | changes)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")

    def train_once(kind):
        if not (folder / kind).exists():
            train(make_settings(kind), folder / kind)
        return folder / kind

    return train_once


@pytest.mark.parametrize("kind", SETTINGS)
@pytest.mark.slow
def test_it_learns_more_than_word_frequency_and_learns_agreement(trained, kind):
    splits, manifest = corpus.load_splits(Corpus(source=CORPUS)), json.loads((trained(kind) / "model.json").read_text())
    train_ids, test_ids, options = splits.train, splits.test, {}
    if kind == "babyberta":
        splits = subwords.cut_into_subwords(splits, subwords.learn_tokenizer(splits, 8192))
        train_ids, test_ids = (ids[ids > subwords.MASK_ID] for ids in (splits.train, splits.test))
        options = {"method": "pll"}
    unigram = math.exp(-np.log(np.bincount(train_ids)[test_ids] / len(train_ids)).mean())
    assert manifest.get("test_masked_perplexity", manifest["test_perplexity"]) < unigram / 4
    # 28 of these 40 unseen pairs, or more, would come by chance less than once in 100 times.
    assert score_pairs(trained(kind), DEMO / "pairs/simple_agreement.jsonl", **options)["correct"].sum() >= 28


@pytest.mark.parametrize("kind", CAUSAL)
def test_prefix_sharing_equals_a_plain_pass(trained, kind):
    words = (trained(kind) / "vocabulary.txt").read_text().split()
    network = get_family(kind).build_network(len(words), make_settings(kind).model_dump()).eval()
    safetensors.torch.load_model(network, trained(kind) / "weights.safetensors")
    texts = [*(text.removesuffix(".") for text in TEXTS[:-1]), " ".join(["the", "day"] * 300)]
    expected = []
    for text in texts:
        ids = torch.tensor([words.index(word) for word in ["</s>", *text.split()]])
        logits = network.compute_logits(network.compute_states(ids[:-1, None])[:, 0])
        expected += (nn.functional.cross_entropy(logits, ids[1:], reduction="none") / math.log(2)).tolist()
    np.testing.assert_allclose(score_words(trained(kind), texts)["surprisal_bits"], expected, atol=1e-3)


@pytest.mark.parametrize("kind", CAUSAL)
def test_it_is_normalised_blind_to_the_future_and_scores_what_training_minimises(kind):
    torch.manual_seed(0)
    network = get_family(kind).build_network(10_000, make_settings(kind, layers=2).model_dump()).eval()
    nn.init.normal_(network.band_weight)
    targets = torch.tensor([[0], [1499], [1500], [3999], [4000], [9999]])
    inputs = torch.cat([torch.tensor([[corpus.END_ID]]), targets[:-1]])
    logits = network.compute_logits(network.compute_states(inputs)[:, 0])
    torch.testing.assert_close(logits.exp().sum(1), torch.ones(6))
    torch.testing.assert_close(network.compute_loss(targets)[0], -logits.gather(1, targets).sum())
    inputs[3] = 7
    changed = (network.compute_logits(network.compute_states(inputs)[:, 0]) != logits).any(1)
    assert changed.tolist() == [False] * 3 + [True] * 3


@pytest.mark.parametrize("kind", SETTINGS)
def test_training_resumes_to_the_same_weights(tmp_path, monkeypatch, kind):
    spec = make_settings(kind, corpus={"source": CORPUS, "tokens": 200}, epochs=2, dropout=0.2, checkpoint_seconds=0)
    save, steps = checkpoint.Checkpoint.save_if_due, []

    def interrupted(self, progress, *state):
        steps.append((len(progress.history), progress.step))
        if steps[-1] in ((0, 5), (1, 5)):
            save(self, progress, *state)
            raise KeyboardInterrupt

    train(spec, tmp_path / "straight")
    monkeypatch.setattr(checkpoint.Checkpoint, "save_if_due", interrupted)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            train(spec, tmp_path / "resumed", tmp_path / "checkpoint")
    train(spec, tmp_path / "resumed", tmp_path / "checkpoint")
    straight, resumed = ({f.name: f.read_bytes() for f in (tmp_path / n).iterdir()} for n in ("straight", "resumed"))
    assert straight == resumed and len(steps) == len(set(steps)) and not (tmp_path / "checkpoint").exists()


def test_another_seed_gives_other_weights(tmp_path):
    for seed in (1, 2):
        train(Lstm(**SMALL | {"corpus": {"source": CORPUS, "tokens": 200}}, epochs=1, seed=seed), tmp_path / str(seed))
    assert len({(tmp_path / name / "weights.safetensors").read_bytes() for name in "12"}) == 2


def test_divergence_is_an_error(tmp_path):
    with pytest.raises(GardenpathError, match="diverged"):
        train(Lstm(**SMALL, learning_rate=1e6), tmp_path / "model")


def test_training_stops_early_and_keeps_the_best_epoch(write, tmp_path):
    unlike = str(write("valid.txt", "d c b a\n" * 5))
    text = Corpus(source=str(write("train.txt", "a b c d\n" * 60)), valid=unlike, test=unlike)
    train(Lstm(**SMALL | {"corpus": text}, epochs=30, patience=2), tmp_path / "model")
    manifest = json.loads((tmp_path / "model/model.json").read_text())
    assert len(manifest["history"]) < 30
    assert manifest["test_perplexity"] == pytest.approx(min(epoch["valid_perplexity"] for epoch in manifest["history"]))
