"""Recognising what `--model` names, and finding the mistakes in a model before anything is trained."""

import shutil

import pytest
import safetensors.torch
import torch
import transformers
from builders import FIXTURES
from tiny_models import tiny_transformer

from gardenpath import GardenpathError, load_model
from gardenpath.models import loading
from gardenpath.models.babyberta.settings import Babyberta
from gardenpath.models.huggingface.settings import Transformer
from gardenpath.models.ngram.settings import Ngram
from gardenpath.models.train import check_training_data
from gardenpath.models.word_lm.settings import Gpt, Lstm

STORED = FIXTURES / "format1"


def cut_in_half(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize(
    ("name", "options", "family"),
    [
        ("m.arpa", {}, "ngram"),
        ("m.trie", {"vocabulary": None}, "ngram"),
        ("m.pt", {}, "lstm"),
        ("m.bin", {"vocabulary": "words.txt"}, "lstm"),
    ],
)
def test_a_file_is_recognised_by_its_ending_or_its_options(write, name, options, family):
    assert loading.build_model_settings(write(name, ""), **options).type == family


def test_a_missing_file_is_not_looked_for_on_the_hub():
    with pytest.raises(GardenpathError, match="m.pt does not exist"):
        loading.build_model_settings("m.pt")


def test_the_configuration_alone_tells_a_masked_model_from_a_causal_one(tmp_path):
    transformers.RobertaConfig().save_pretrained(tmp_path / "masked")
    transformers.GPT2Config().save_pretrained(tmp_path / "causal")
    assert loading.build_model_settings(tmp_path / "masked", "pll").method == "pll"
    assert loading.build_model_settings(tmp_path / "causal", "pll").type == "transformer"
    assert loading.build_model_settings(STORED / "babyberta", "pll").method == "holistic"


@pytest.mark.parametrize("option", [{"temperature": 2}, {"entropy": True}])
@pytest.mark.parametrize("path", [FIXTURES / "weather.arpa", STORED / "ngram"])
def test_an_ngram_model_refuses_temperature_and_entropy(path, option):
    with pytest.raises(GardenpathError, match=f"cannot take '{next(iter(option))}'"):
        load_model(path, **option)


@pytest.mark.parametrize("damage", [cut_in_half, lambda path: path.unlink()], ids=["cut off", "missing"])
@pytest.mark.parametrize("kind", ["lstm", "onlstm", "gpt", "babyberta", "transformer", "older transformer"])
def test_a_folder_with_damaged_weights_is_refused_by_the_check(tmp_path, kind, damage):
    folder = tmp_path / "model"
    if kind.endswith("transformer"):
        tiny_transformer(folder)
    else:
        shutil.copytree(STORED / kind, folder)
    (weights,) = folder.glob("*.safetensors")
    if kind == "older transformer":
        torch.save(safetensors.torch.load_file(weights), folder / "pytorch_model.bin")
        weights.unlink()
        weights = folder / "pytorch_model.bin"
    settings = loading.build_model_settings(folder)
    loading.fetch_and_check_model(settings)
    damage(weights)
    with pytest.raises(GardenpathError, match="is cut off|is damaged|lacks its weights|does not hold a whole model"):
        loading.fetch_and_check_model(settings)


def test_a_missing_shard_is_refused_by_the_check(tmp_path):
    network = transformers.AutoModelForCausalLM.from_pretrained(tiny_transformer(tmp_path, n_positions=64))
    network.save_pretrained(tmp_path, max_shard_size="50KB")
    (tmp_path / "model.safetensors").unlink(missing_ok=True)
    settings = Transformer(name="m", source=str(tmp_path))
    loading.fetch_and_check_model(settings)
    max(tmp_path.glob("model-*.safetensors")).unlink()
    with pytest.raises(GardenpathError, match=r"lacks its weights \(model-"):
        loading.fetch_and_check_model(settings)


def test_a_checkpoint_file_is_checked_with_its_vocabulary(write, tmp_path):
    layers = {"encoder": torch.nn.Embedding(3, 4), "rnn": torch.nn.LSTM(4, 4), "decoder": torch.nn.Linear(4, 3)}
    torch.save(torch.nn.ModuleDict(layers).state_dict(), tmp_path / "lm.pt")
    settings = Lstm(name="m", source=str(tmp_path / "lm.pt"))
    with pytest.raises(GardenpathError, match="needs its vocabulary.*vocab.txt"):
        loading.fetch_and_check_model(settings)
    write("vocab.txt", "<eos>\n<unk>\n")
    with pytest.raises(GardenpathError, match="has 2 words, and .* needs 3"):
        loading.fetch_and_check_model(settings)
    write("vocab.txt", "<eos>\n<unk>\nowl\n")
    loading.fetch_and_check_model(settings)
    cut_in_half(tmp_path / "lm.pt")
    with pytest.raises(GardenpathError, match="is cut off"):
        loading.fetch_and_check_model(settings)


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        (Gpt(name="m", source=str(STORED / "lstm")), "holds a model of the type 'lstm'"),
        (Gpt(name="m", source=str(STORED / "gpt/weights.safetensors")), "is a file"),
        (Gpt(name="m", source=str(STORED / "absent")), "does not exist"),
        (Gpt(name="m", source=str(STORED / "gpt"), start_token="<go>"), "not in the model's vocabulary"),
        (Babyberta(name="m", corpus="corpus.txt", context_limit=3), "cannot take 'context_limit'"),
        (Babyberta(name="m", corpus="corpus.txt", word_boundary="corrected"), "cannot take 'word_boundary'"),
    ],
)
def test_a_mistake_in_the_entry_is_refused_by_the_check(settings, complaint):
    with pytest.raises(GardenpathError, match=complaint):
        loading.fetch_and_check_model(settings)


@pytest.mark.parametrize("device", ["gpu", "cdua", "CUDA", "cuda:", "0"])
def test_a_device_that_does_not_exist_is_refused_without_loading_any_weights(tmp_path, device):
    transformers.GPT2Config().save_pretrained(tmp_path)
    with pytest.raises(GardenpathError, match=f"no device '{device}'"):
        loading.build_model_settings(tmp_path, device=device)


@pytest.mark.parametrize(("settings", "token"), [(Ngram, "<eos>"), (Lstm, "<s>"), (Gpt, "<eos>")])
def test_a_start_token_that_the_corpus_lacks_is_refused_before_training(write, settings, token):
    entry = {"name": "m", "corpus": str(write("corpus.txt", "owls hunt .\n"))}
    usable = [settings(**entry, start_token=each) for each in ("auto", "none", "</s>", ".")]
    check_training_data([*usable, Ngram(**entry, start_token="<s>")])
    with pytest.raises(GardenpathError, match=f"'{token}' is not in the model's vocabulary"):
        check_training_data([*usable, settings(**entry, start_token=token)])


@pytest.mark.parametrize(
    ("settings", "keys"),
    [
        (Lstm(name="m", corpus={"source": "by_age", "presentation": "ordered"}), ["presentation"]),
        (Lstm(name="m", corpus={"source": ["early", "late"], "presentation": "ordered"}), []),
        (Ngram(name="m", corpus={"source": ["early", "late"], "presentation": "ordered"}), ["presentation"]),
        (Ngram(name="m", corpus={"source": "gum", "format": "text"}), ["format"]),
        (Ngram(name="m", corpus={"source": ["gum", "mine.txt"], "format": "text"}), []),
        (Transformer(name="m", source="m", erase={"task": "upos", "layer": 1, "seed": 2}), ["erase > seed"]),
        (Transformer(name="m", source="m", erase={"task": "upos", "layer": 1, "seed": 2, "random": True}), []),
    ],
)
def test_a_setting_that_changes_nothing_is_pointed_out(settings, keys):
    assert [idle.key for idle in settings.find_idle_settings()] == keys
