import math
import shutil

import numpy as np
import pytest
import torch
from builders import FIXTURES
from probing_tasks import simulate_classes, write_rows, write_treebank, write_word_network
from sklearn.linear_model import LogisticRegression
from tiny_models import TEXTS, PlainLoop, tiny_transformer
from transformers import AutoModelForMaskedLM, AutoTokenizer

from gardenpath import GardenpathError, compute_hidden_states, load_model, score_words
from gardenpath.corpora.probing.reading import read_task
from gardenpath.models import loading
from gardenpath.models.erasure import fitting, methods
from gardenpath.models.states import hooks
from gardenpath.models.states.pooling import compute_word_states
from gardenpath.models.tuning.settings import explain_why_not_tunable

LLAMA = {"intermediate_size": 48, "num_key_value_heads": 2}


@pytest.fixture(scope="module")
def number(tmp_path_factory):
    return {"task": "Number", "source": str(write_treebank(tmp_path_factory.mktemp("task") / "toy.conllu", 80))}


@pytest.fixture(scope="module")
def lstm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "lstm"
    write_word_network(folder, "lstm")
    return folder


def find_eraser(model):
    """Return the eraser of a loaded model as a plain function."""
    encoder = loading.load_encoder(model._settings.model_copy(update={"erase": None}))
    eraser = fitting.find_eraser(encoder, model._settings.erase, *fitting.prepare_task(encoder, model._settings.erase))
    centre, readers, writers = (torch.tensor(part).float() for part in (eraser.centre, eraser.readers, eraser.writers))
    return lambda states: states - (states - centre) @ readers @ writers


def measure_probe(rows, labels, train, test):
    return LogisticRegression(max_iter=500).fit(rows[train] / 10, labels[train]).score(rows[test] / 10, labels[test])


def test_after_leace_the_class_means_coincide_and_a_probe_is_at_the_majority_rate(tmp_path):
    rows, labels = simulate_classes(3000, 12, 4, separation=1)
    train, test = range(2000), range(2000, 3000)
    eraser = methods.fit_leace(write_rows(tmp_path / "rows.npy", rows), labels, 5, train)  # One class never occurs.
    erased = eraser.erase_rows(rows)
    means = np.array([erased[train][labels[train] == label].mean(axis=0, dtype=float) for label in range(4)])
    assert eraser.rank == 3 and np.ptp(means, axis=0).max() < 1e-4
    majority_rate = np.mean(labels[test] == 3)
    assert measure_probe(erased, labels, train, test) == pytest.approx(majority_rate, abs=0.005)
    control = eraser.draw_random_control(1)
    assert np.linalg.matrix_rank(rows - control.erase_rows(rows), tol=0.1) == 3
    assert measure_probe(control.erase_rows(rows), labels, train, test) > majority_rate + 0.4
    for each in (eraser, control, eraser.limit_rank(2)):
        np.testing.assert_allclose(each.writers @ each.readers, np.eye(each.rank), atol=1e-9)


def test_inlp_removes_orthogonal_directions_until_a_probe_is_at_the_majority_rate(tmp_path, monkeypatch):
    rows, labels = simulate_classes(3000, 40, 3, separation=0.5)
    train, valid = range(2000), range(2000, 3000)
    eraser, is_complete = methods.fit_inlp(write_rows(tmp_path / "rows.npy", rows), labels, 3, train, valid)
    assert is_complete and 0 < eraser.rank < 40 and eraser.rank % 2 == 0
    np.testing.assert_allclose(eraser.writers @ eraser.writers.T, np.eye(eraser.rank), atol=1e-9)
    assert measure_probe(rows, labels, train, valid) > 0.9
    assert measure_probe(eraser.erase_rows(rows), labels, train, valid) < np.mean(labels[valid] == 2) + 0.02
    monkeypatch.setattr(methods, "MAX_INLP_ROUNDS", 1)
    assert not methods.fit_inlp(write_rows(tmp_path / "rows.npy", rows), labels, 3, train, valid)[1]


@pytest.mark.parametrize(
    ("family", "settings", "layer", "module"),
    [
        ("gpt2", {}, 0, "transformer.drop"),
        ("gpt2", {}, 2, "transformer.ln_f"),
        ("llama", LLAMA, 1, "model.layers.0"),
        ("opt", {"ffn_dim": 48, "word_embed_proj_dim": 16}, 2, "model.decoder.project_out"),
        ("bloom", {}, 0, "transformer.word_embeddings_layernorm"),
    ],
)
def test_an_erased_transformer_scores_as_a_plain_pass_with_that_change(
    tmp_path, number, family, settings, layer, module
):
    folder = tiny_transformer(tmp_path, family, **settings)
    model = load_model(folder, cache=False, erase=number | {"task": "upos", "layer": layer})
    plain, erase = PlainLoop(folder), find_eraser(model)
    intact_bits = plain.words(TEXTS)
    plain.network.get_submodule(module).register_forward_hook(
        lambda _, __, states: torch.cat([states[:, :1], erase(states[:, 1:])], dim=1)
    )
    bits = score_words(model, TEXTS)["surprisal_bits"]
    np.testing.assert_allclose(bits, plain.words(TEXTS), atol=1e-3)
    assert np.abs(bits - intact_bits).max() > 0.5
    assert model._scorer.engine.shortcuts.packing == (family != "bloom")


def test_an_erased_masked_model_scores_as_a_plain_pass_with_that_change(number):
    folder = FIXTURES / "format1/babyberta"
    model = load_model(folder, method="left-only", erase=number | {"task": "upos", "layer": 0})
    tokenizer, network = AutoTokenizer.from_pretrained(folder), AutoModelForMaskedLM.from_pretrained(folder).eval()
    first, *ids, last = tokenizer("the rain").input_ids

    def score_plainly():
        inputs = [torch.tensor([[first, *ids[:place], tokenizer.mask_token_id, last]]) for place in range(len(ids))]
        nats = [-network(each).logits[0, -2].log_softmax(0)[id_].item() for each, id_ in zip(inputs, ids, strict=True)]
        return sum(nats) / math.log(2)

    intact_bits, erase = score_plainly(), find_eraser(model)
    network.roberta.embeddings.register_forward_hook(lambda _, __, states: erase(states))
    assert score_words(model, ["the rain"])["surprisal_bits"].sum() == pytest.approx(score_plainly(), abs=1e-4)
    assert abs(score_plainly() - intact_bits) > 1e-2


@pytest.mark.parametrize(("kind", "layer"), [("lstm", 0), ("lstm", 2), ("onlstm", 1), ("gpt", 1)])
def test_an_erased_word_network_scores_as_a_plain_pass_with_that_change(tmp_path, number, kind, layer):
    network, vocabulary = write_word_network(tmp_path / kind, kind)
    model = load_model(tmp_path / kind, erase=number | {"layer": layer})
    eraser = find_eraser(model)

    def erase(states):
        return torch.cat([states[:1], eraser(states[1:])])

    if kind == "gpt":
        network.blocks[0].register_forward_hook(lambda _, __, states: erase(states[0])[None])
    elif kind == "onlstm":
        network.lstm.layers[1].register_forward_pre_hook(lambda _, inputs: (erase(inputs[0]), *inputs[1:]))
    elif layer == 0:
        network.embedding.register_forward_hook(lambda _, __, states: erase(states))
    else:
        network.lstm.register_forward_hook(lambda _, __, outputs: (erase(outputs[0]), outputs[1]))
    texts, expected = ["The baker near the pilots laughs", "The baker near the nurse waits", "The baker waits"], []
    for text in texts:
        ids = [0, *map(vocabulary.index, text.split())]
        logits = network.compute_logits(network.compute_states(torch.tensor(ids[:-1])[:, None])[:, 0])
        expected += (-logits[range(len(logits)), ids[1:]] / math.log(2)).tolist()
    np.testing.assert_allclose(score_words(model, texts)["surprisal_bits"], expected, atol=1e-4)
    assert np.abs(score_words(tmp_path / kind, texts)["surprisal_bits"] - expected).max() > 0.05


@pytest.mark.parametrize("kind", ["gpt2", "lstm"])
def test_the_states_of_an_erased_model_have_equal_class_means_and_rank_0_changes_nothing(tmp_path, lstm, number, kind):
    folder = tiny_transformer(tmp_path) if kind == "gpt2" else lstm
    model = load_model(folder, erase=number | {"layer": 1})
    task = read_task(model._settings.erase, 1500)
    encoder = loading.find_encoder(model._settings, model._scorer)
    states = compute_word_states(encoder, encoder.prepare_inputs(task.sentences), [1], "mean")[1]
    states, labels = states[task.spans[task.train, 0, 0]], task.labels[task.train]
    np.testing.assert_allclose(states[labels == 0].mean(axis=0), states[labels == 1].mean(axis=0), atol=1e-4)
    erased, intact = (compute_hidden_states(each, TEXTS).layers for each in (model, folder))
    assert [np.allclose(erased[layer], intact[layer], atol=1e-3) for layer in range(3)] == [True, False, False]

    unchanged = score_words(folder, TEXTS, erase=number | {"layer": 1, "max_rank": 0})
    np.testing.assert_allclose(unchanged["surprisal_bits"], score_words(folder, TEXTS)["surprisal_bits"], atol=1e-5)


def test_every_choice_changes_the_cache_key_and_an_intact_model_keeps_its_own(lstm, number, tmp_path):
    other_file = str(write_treebank(tmp_path / "toy.conllu", 60))
    choices = [{}, {"layer": 2}, {"task": "upos"}, {"method": "inlp"}, {"random": True}, {"random": True, "seed": 2}]
    choices += [{"max_rank": 0}, {"sentences": 20}, {"source": other_file}]
    intact = load_model(lstm)
    models = [intact, *(load_model(lstm, erase=number | {"layer": 1} | choice) for choice in choices)]
    assert len({model._scorer.model_key for model in models}) == len(models)
    assert "eras" not in intact._scorer.model_key
    assert models[1].info["erasure"]["rank"] == models[5].info["erasure"]["rank"] == 1
    assert explain_why_not_tunable(models[1]._settings) and not explain_why_not_tunable(intact._settings)


def test_an_eraser_is_fitted_once_and_one_of_the_first_format_is_read(lstm, number, tmp_path, monkeypatch):
    monkeypatch.setenv("GARDENPATH_CACHE", str(tmp_path))
    first = load_model(lstm, erase=number | {"layer": 1}).info
    (file,) = tmp_path.glob("erasers-v1/*.safetensors")
    file.write_bytes(file.read_bytes()[:50])
    assert load_model(lstm, erase=number | {"layer": 1}).info == first
    monkeypatch.delattr(methods, "fit_leace")
    assert load_model(lstm, erase=number | {"layer": 1}).info == first
    shutil.copy(FIXTURES / "format1/eraser-v1.safetensors", file)
    states = compute_hidden_states(lstm, TEXTS, erase=number | {"layer": 1}).layers[1]
    assert np.allclose(states[:, 0], 0.5) and not np.allclose(states[:, 1], 0.5)  # It sets the first unit to 0.5.


def test_a_network_that_passes_its_input_around_the_layer_is_refused(tmp_path):
    network = PlainLoop(tiny_transformer(tmp_path)).network
    hooks.require_editable(network, 1, "plain")
    embedded = []
    network.transformer.drop.register_forward_hook(lambda _, __, states: embedded.append(states))
    network.transformer.ln_f.register_forward_hook(lambda _, __, states: states + embedded[-1])
    with pytest.raises(GardenpathError, match="Nothing can be erased from layer 1 of leaky"):
        hooks.require_editable(network, 1, "leaky")


def test_mistakes_are_found_before_anything_is_fitted(lstm, number):
    with pytest.raises(GardenpathError, match="nothing can be erased from this model"):
        load_model(FIXTURES / "format1/ngram", erase=number | {"layer": 0})
    for change, message in [({"layer": 3}, "no layer 3"), ({"task": "Tense"}, "no labels for the task Tense")]:
        with pytest.raises(GardenpathError, match=message):
            loading.fetch_and_check_model(loading.build_model_settings(lstm, erase=number | {"layer": 1} | change))
