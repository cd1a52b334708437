"""LSTMs that also tag words, on a model-written grammar in which only the context tells a noun from a verb."""

import json
import random
import shutil

import numpy as np
import pytest
import torch
from builders import ROOT
from in_process import run_jobs

from gardenpath import GardenpathError, score_words
from gardenpath.corpora.tagged_corpus import load_tagged_splits
from gardenpath.corpora.treebanks.sentences import TaggedSentence
from gardenpath.models.description import describe_for_methods
from gardenpath.models.families import get_family
from gardenpath.models.stored import read_manifest
from gardenpath.models.train import check_training_data, train
from gardenpath.models.word_lm.settings import Lstm
from gardenpath.models.word_lm.supertags.accuracy import measure_most_frequent_tag, measure_tagger
from gardenpath.models.word_lm.supertags.tagger import Tagger
from gardenpath.models.word_lm.supertags.training import TaggingAndPredicting
from gardenpath.neural.training import checkpoint
from gardenpath.pipeline import trained
from gardenpath.pipeline.fingerprint import digest_corpus

FIXTURE = ROOT / "tests/fixtures/format1/supertag_lstm"
WORDS = ["duck", "fish", "bear", "bug", "dog", "fly", "hound", "ram"]
SMALL = {"hidden_size": 16, "embedding_size": 8, "epochs": 2, "learning_rate": 0.03}


def write_tagged_text(file, seed=0):
    rng, lines = random.Random(seed), []
    for _ in range(240):
        subject, verb, noun = rng.choices(WORDS, k=3)
        modifier = f"{rng.choice(WORDS)}|N/N " * rng.randint(0, 1)
        lines.append(f"the|D {subject}|N will|M {verb}|V a|D big|A {modifier}{noun}|N\n")
    file.write_text("".join(lines))
    return str(file)


@pytest.fixture
def tags(tmp_path):
    return write_tagged_text(tmp_path / "tags.txt")


def read_tagger(folder):
    import safetensors.torch

    manifest, words = read_manifest(folder), (folder / "vocabulary.txt").read_text().split()
    network = get_family(manifest["type"]).build_network(len(words), manifest)
    network.load_state_dict(safetensors.torch.load_file(folder / "weights.safetensors"))
    return Tagger.read(folder, network, words).eval()


def test_a_study_reports_a_head_that_beats_the_most_frequent_tag(tags, write):
    write("corpus.txt", "the owl will hunt a vole\nthe dog will fish\n" * 30)  # It lacks most of the tagged words.
    write("pairs.jsonl", json.dumps({"sentence_good": "the dog will fish", "sentence_bad": "the will dog fish"}))
    models = [
        {"name": "tagged", "type": "onlstm", "corpus": "corpus.txt", "supertags": "tags.txt", **SMALL},
        {"name": "plain", "type": "ngram", "corpus": "tags.txt"},
    ]
    results = run_jobs(write("study.yaml", json.dumps({"models": models, "pairs": "pairs.jsonl"})))
    row = results.select("models").set_index("model").loc["tagged"]
    assert row["tag_accuracy"] > row["tag_baseline_accuracy"] + 0.05 and row["vocabulary_size"] == 10
    methods = describe_for_methods("tagged", results.facts["models"]["tagged"])
    assert "words of tags.txt (loss weight 1)" in methods.text and "marvin2018" in methods.keys


def test_the_baseline_counts_as_by_hand():
    def make(text):
        words, tags = zip(*(token.split("/") for token in text.split()), strict=True)
        return TaggedSentence(words, tuple(tag or None for tag in tags), FIXTURE, 1)

    train_text = make("a/D a/D a/D a/N fish/N fish/V fish/V owl/N")
    assert measure_most_frequent_tag([train_text], [make("a/D fish/N fish/V new/N new/D New/")]) == 3 / 5


def test_the_gradient_is_that_of_both_losses_and_a_tag_sees_no_later_word(tags):
    spec = Lstm(name="m", corpus=tags, supertags=tags, dropout=0, **SMALL)
    splits = load_tagged_splits(spec.corpus, tags)
    network = get_family("lstm").build_network(len(splits.vocabulary), spec.dump_training_settings())
    tagger = Tagger(network, splits.vocabulary, [], ["A", "D", "M", "N", "N/N", "V"])
    objective = TaggingAndPredicting(tagger, splits, 1500, weight=0.3)
    steps = objective.draw_batches(np.random.default_rng(0))
    assert sum(len(step.tagged) for step in steps) == len(splits.tagged.train)
    loss, _ = objective.compute_loss(tagger, steps[0])

    word_nats = sum(network.compute_loss(torch.tensor(ids).long()[:, None])[0] for ids in steps[0].text)
    tag_nats = 0
    for words, right_tags in steps[0].tagged:
        for place, tag in enumerate(right_tags):
            state = network.compute_states(torch.tensor([1, *words[: place + 1]])[:, None])[-1, 0]
            tag_nats -= tagger.head(state).log_softmax(0)[tag]
    torch.testing.assert_close(loss, word_nats)
    weights = [network.embedding.weight, tagger.head.weight]
    expected = torch.autograd.grad(word_nats + 0.3 * tag_nats, weights)
    torch.testing.assert_close(torch.autograd.grad(loss, weights), expected, atol=1e-5, rtol=1e-4)


def test_killed_training_resumes_to_the_same_files(tags, tmp_path, monkeypatch):
    spec = Lstm(name="m", corpus={"source": tags, "tokens": 200}, supertags=tags, checkpoint_seconds=0, **SMALL)
    save, steps = checkpoint.Checkpoint.save_if_due, []

    def interrupt(self, progress, *state):
        steps.append((progress.epochs_done, progress.step))
        if steps[-1] == (1, 5):
            save(self, progress, *state)
            raise KeyboardInterrupt

    train(spec, tmp_path / "straight")
    monkeypatch.setattr(checkpoint.Checkpoint, "save_if_due", interrupt)
    with pytest.raises(KeyboardInterrupt):
        train(spec, tmp_path / "resumed", tmp_path / "checkpoint")
    train(spec, tmp_path / "resumed", tmp_path / "checkpoint")
    straight, resumed = ({f.name: f.read_bytes() for f in (tmp_path / n).iterdir()} for n in ("straight", "resumed"))
    assert straight == resumed and len(steps) == len(set(steps))


def test_only_the_content_of_the_tags_and_their_weight_retrain_a_model(tags, tmp_path):
    entry = {"name": "m", "corpus": {"source": tags, "tokens": 100}, **SMALL, "epochs": 1}
    spec, folder = Lstm(**entry, supertags=tags, supertag_weight=2), tmp_path / "model"
    train(spec, folder, corpus_digest=trained.digest_training_data(spec))
    assert str(tmp_path) not in (folder / "model.json").read_text()
    renamed, other = shutil.copy(tags, tmp_path / "renamed.txt"), write_tagged_text(tmp_path / "other.txt", seed=1)
    assert trained.is_current(Lstm(**entry, supertags=str(renamed), supertag_weight=2), folder)
    for changes in ({"supertags": other, "supertag_weight": 2}, {"supertags": tags}, {}):
        assert not trained.is_current(Lstm(**entry, **changes), folder)
    assert not {"supertags", "supertag_weight"} & Lstm(**entry).dump_training_settings().keys()
    assert [idle.key for idle in Lstm(**entry, supertag_weight=2).find_idle_settings()] == ["supertag_weight"]


def test_a_model_that_read_a_treebank_as_plain_text_is_kept(write, tmp_path):
    write("corpus/notes.txt", "owls hunt\n")
    write("corpus/trees.mrg", "(S (NNS owls) (VBP hunt))\n")
    ngram = get_family("ngram").settings
    as_then = ngram(name="m", corpus={"source": str(tmp_path / "corpus"), "format": "text"})
    train(as_then, tmp_path / "model", corpus_digest=digest_corpus(as_then.corpus))
    manifest = read_manifest(tmp_path / "model")
    del manifest["corpus"]["format"]
    write("model/model.json", json.dumps(manifest))
    assert trained.is_current(ngram(name="m", corpus=str(tmp_path / "corpus")), tmp_path / "model")


def test_a_fault_in_the_tags_is_found_before_training(tags, write):
    faulty = Lstm(name="b", corpus=tags, supertags=str(write("faulty.txt", "a|N b|N\nc\n")))
    with pytest.raises(GardenpathError, match="faulty.txt, line 2"):
        check_training_data([Lstm(name="a", corpus=tags), faulty])


def test_a_folder_of_format_1_keeps_its_scores_and_tags(tmp_path):
    expected = json.loads((FIXTURE.parent / "supertag_lstm.json").read_text())
    bits = score_words(FIXTURE, [expected["sentence"]])["surprisal_bits"]
    np.testing.assert_allclose(bits, expected["surprisal_bits"], atol=1e-4)
    sentence = TaggedSentence(tuple(expected["sentence"].split()), tuple(expected["tags"]), FIXTURE, 1)
    assert measure_tagger(read_tagger(FIXTURE), [sentence]) == 1

    newer = shutil.copytree(FIXTURE, tmp_path / "newer")
    (newer / "supertags.json").write_text('{"format": 2}')
    with pytest.raises(GardenpathError, match="not in supertag format 1"):
        read_tagger(newer)
