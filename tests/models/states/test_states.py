import errno
import json
import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from builders import FIXTURES
from probing_tasks import write_treebank, write_word_network
from tiny_models import TEXTS, PlainLoop, tiny_tokenizer, tiny_transformer
from transformers import AutoModelForMaskedLM, AutoTokenizer

from gardenpath import GardenpathError, compute_hidden_states, load_model
from gardenpath.errors import is_disk_full
from gardenpath.models import loading
from gardenpath.models.families import get_family
from gardenpath.models.states import extraction
from gardenpath.models.states.word_networks import WordEncoder
from gardenpath.neural.probes.row_files import RowFile
from gardenpath.text import Sentence

STORED = FIXTURES / "format1"
LLAMA = {"intermediate_size": 48, "num_key_value_heads": 2}
SENTENCES = [*TEXTS, "The naïve café owner’s façade glimmered."]
POOLS = {"mean": lambda rows: rows.mean(0), "first": lambda rows: rows[0], "last": lambda rows: rows[-1]}


def pool_plainly(states_of_tokens, word_ends, pooling):
    return [POOLS[pooling](rows) for rows in np.split(states_of_tokens.detach().numpy(), word_ends[:-1])]


@pytest.mark.parametrize(
    ("family", "settings", "pooling"),
    [("gpt2", {}, "mean"), ("llama", LLAMA, "last"), ("opt", {"ffn_dim": 48, "word_embed_proj_dim": 16}, "first")],
)
def test_a_causal_models_states_are_those_of_a_plain_pass(tmp_path, family, settings, pooling):
    folder = tiny_transformer(tmp_path, family, tiny_tokenizer(sentencepiece=family == "llama"), **settings)
    plain, found = PlainLoop(folder), compute_hidden_states(folder, SENTENCES, pooling=pooling)
    assert list(found.words["word"]) == " ".join(SENTENCES).split() and list(found.layers) == [0, 1, 2]
    assert np.diff(plain.word_ends(SENTENCES[-1])).max() > 3
    passes = [plain.network(torch.tensor([[1, *plain.ids(text)]]), output_hidden_states=True) for text in SENTENCES]
    for layer, states in found.layers.items():
        expected = [
            pool_plainly(output.hidden_states[layer][0, 1:], plain.word_ends(text), pooling)
            for text, output in zip(SENTENCES, passes, strict=True)
        ]
        np.testing.assert_allclose(states, np.concatenate(expected), atol=1e-4)


@pytest.mark.parametrize("kind", ["babyberta", "masked"])
def test_a_masked_models_states_are_those_of_a_plain_pass(tmp_path, kind):
    folder = shutil.copytree(STORED / "babyberta", tmp_path / "model")
    if kind == "masked":
        (folder / "model.json").unlink()
    tokenizer, network = AutoTokenizer.from_pretrained(folder), AutoModelForMaskedLM.from_pretrained(folder).eval()
    expected = []
    for text in SENTENCES:
        words = text.split()
        ends = [len(tokenizer.tokenize(" ".join(words[:count]))) for count in range(1, len(words) + 1)]
        output = network(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        expected += pool_plainly(output.hidden_states[1][0, 1:-1], ends, "mean")
    np.testing.assert_allclose(compute_hidden_states(folder, SENTENCES, layers=1).layers[1], expected, atol=1e-4)
    with pytest.raises(GardenpathError, match="takes at once. Split it"):
        compute_hidden_states(folder, ["owl " * 300])


def run_word_network(network, ids):
    """Return the states of each layer, by the network's own modules."""
    tokens = torch.tensor(ids)[:, None]
    embedded = network.embedding(tokens)
    if hasattr(network, "blocks"):
        embedded = embedded + network.position(torch.arange(len(ids)))[:, None]
        middle = network.blocks[0](embedded.transpose(0, 1), None)[0]
    else:
        middle = torch.stack([network.lstm(embedded[:count])[1][0][0, 0] for count in range(1, len(ids) + 1)])
    return [embedded[:, 0], middle, network.compute_states(tokens)[:, 0]]


@pytest.mark.parametrize("kind", ["lstm", "onlstm", "gpt"])
def test_a_word_networks_states_are_those_of_a_plain_pass(tmp_path, kind):
    network, vocabulary = write_word_network(tmp_path / kind, kind)
    found = compute_hidden_states(tmp_path / kind, ["The baker waits. The owl laughs", "The pilots laugh"])
    lines = {"The baker waits .": [1, 2, 4], "The <unk> laughs": [1, 2, 3], "The pilots laugh": [1, 2, 3]}
    passes = [run_word_network(network, [0, *map(vocabulary.index, line.split())]) for line in lines]
    for layer in range(3):
        expected = [
            pool_plainly(each[layer][1:], ends, "mean") for each, ends in zip(passes, lines.values(), strict=True)
        ]
        np.testing.assert_allclose(found.layers[layer], np.concatenate(expected), atol=1e-5)
    assert list(found.words.query("oov")["word"]) == ["owl"]


@pytest.mark.parametrize("kind", ["lstm", "onlstm", "gpt"])
def test_a_word_networks_random_weights_are_drawn_as_before_training(tmp_path, kind):
    _, vocabulary = write_word_network(tmp_path / kind, kind)
    encoder = loading.load_encoder(loading.build_model_settings(tmp_path / kind))
    fresh = get_family(kind).build_network(len(vocabulary), json.loads((tmp_path / kind / "model.json").read_text()))
    drawn = encoder.randomise_weights(1).layered.network.state_dict()
    for name, weight in fresh.state_dict().items():
        if weight.ndim > 1 and weight.numel():
            assert drawn[name].std() == pytest.approx(weight.std(), rel=0.25), name


def test_words_that_share_a_token_have_no_state(tmp_path, notes):
    folder = tiny_transformer(tmp_path, "llama", tiny_tokenizer(sentencepiece=True), **LLAMA)
    found = compute_hidden_states(folder, [["T", "he", "x"], ["The"]], joiner="", layers=[2]).layers[2]
    assert list(np.isnan(found).all(axis=1)) == [True, True, False, False] and "2 words are missing" in notes[-1]


def test_what_cannot_be_done_is_refused(tmp_path):
    lstm = load_model(STORED / "lstm")
    for model, options, message in [
        (lstm, {"layers": [0, 2]}, "no layer 2.*from 0 to 1"),
        (lstm, {"layers": -1}, "no layer -1"),
        (lstm, {"layers": [0.5]}, "Give a whole number"),
        (lstm, {"layers": []}, "Give a whole number"),
        (lstm, {"pooling": "max"}, "Choose from: mean, first, last"),
        (STORED / "lstm", {"temperature": 2}, "does not change hidden states"),
        (STORED / "lstm", {"context_limit": 2}, "computed on whole sentences"),
        (STORED / "ngram", {}, "'ngram' has no states"),
    ]:
        with pytest.raises(GardenpathError, match=message):
            compute_hidden_states(model, ["the rain stopped"], **options)


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.setenv("GARDENPATH_CACHE", str(tmp_path / "cache"))
    encoder = loading.load_encoder(loading.build_model_settings(STORED / "lstm"))
    return encoder, encoder.prepare_inputs([Sentence.from_text(text) for text in ("the rain stopped", "the sun")])


def test_states_are_computed_once_and_again_only_if_damaged(stored, monkeypatch, caplog):
    encoder, inputs = stored
    with caplog.at_level("INFO", "gardenpath"), monkeypatch.context() as patch:
        patch.setattr(extraction.log, "propagate", True)
        file = extraction.store_states(encoder, inputs, [0, 1]).layers[1]
    assert "will take 0.0 MB in" in caplog.text
    expected = compute_hidden_states(STORED / "lstm", ["the rain stopped", "the sun"]).layers[1]
    np.testing.assert_array_equal(np.load(file.path)[inputs.is_own], expected)
    file.path.write_bytes(file.path.read_bytes()[:-1])
    np.testing.assert_array_equal(extraction.store_states(encoder, inputs, [1]).layers[1].read(1, 4), expected[:3])
    others = [extraction.store_states(encoder.randomise_weights(seed), inputs, [1]).layers[1] for seed in (1, 2)]
    assert len({each.path.read_bytes() for each in [file, *others]}) == 3
    monkeypatch.setattr(WordEncoder, "compute_layers", None)
    assert extraction.store_states(encoder, inputs, [1]).layers == {1: file}


def test_stored_states_of_the_first_format_are_used(stored, tmp_path, monkeypatch):
    shutil.copytree(STORED / "states-v1", tmp_path / "cache/states-v1")
    encoder, inputs = stored
    expected = compute_hidden_states(STORED / "lstm", ["the rain stopped"]).layers[1]
    monkeypatch.setattr(WordEncoder, "compute_layers", None)
    np.testing.assert_allclose(extraction.store_states(encoder, inputs, [1]).layers[1].read(1, 4), expected, atol=1e-6)


def test_a_disk_that_is_too_small_is_found_before_the_work(stored, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: type("Usage", (), {"free": 7 * (6 + 8) * 4 - 1}))
    with pytest.raises(GardenpathError, match="Lower 'sentences'"):
        extraction.store_states(*stored, [0, 1])
    assert extraction.store_states(*stored, [1]).layers[1].row_count == 7


def fill_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def kill_process():
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs a copy of this process to kill")
@pytest.mark.parametrize("fault", [kill_process, fill_disk])
@pytest.mark.parametrize("file_name", ["layer-1.npy", "features.npy"], ids=["states", "features"])
def test_after_a_kill_or_a_full_disk_the_next_run_is_as_a_clean_one(tmp_path, monkeypatch, fault, file_name):
    write_word_network(tmp_path / "lstm", "lstm")
    erase = {"task": "Number", "source": str(write_treebank(tmp_path / "toy.conllu", 80))}
    write = RowFile.write

    def write_or_fail(file, first_row, rows):
        if str(file.path).endswith(file_name) and first_row > 0:
            fault()
        write(file, first_row, rows)

    def erase_layer(cache, layer):
        monkeypatch.setenv("GARDENPATH_CACHE", str(tmp_path / cache))
        load_model(tmp_path / "lstm", erase=erase | {"layer": layer}, cache=False)
        files = [file for file in (tmp_path / cache).rglob("*") if file.is_file() and file.stat().st_size]
        return {file.relative_to(tmp_path / cache): file.read_bytes() for file in files}

    erase_layer("clean", 0)
    expected, finished = erase_layer("clean", 1), erase_layer("broken", 0)
    if (child := os.fork()) == 0:
        try:
            torch.set_num_threads(1)
            RowFile.write = write_or_fail
            erase_layer("broken", 1)
        except OSError as error:
            os._exit(errno.ENOSPC if is_disk_full(error) else 0)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) in (errno.ENOSPC, -signal.SIGKILL)
    assert all((tmp_path / "broken" / name).read_bytes() == content for name, content in finished.items())
    assert erase_layer("broken", 1) == expected


def test_two_jobs_at_once_compute_their_states_once(stored, monkeypatch):
    write_layers, calls = extraction._write_layers, []

    def write_slowly(*arguments):
        calls.append(time.sleep(0.05))
        write_layers(*arguments)

    monkeypatch.setattr(extraction, "_write_layers", write_slowly)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: extraction.store_states(*stored, [1]).layers, range(2))
    assert len(calls) == 1 and first == second
