"""float32 means float32. PyTorch's flags can be read without a GPU, so they are checked while a network runs."""

import numpy as np
import pytest
import torch
from builders import FIXTURES
from tiny_models import TEXTS, tiny_transformer

from gardenpath import load_model, score_words
from gardenpath.corpora.corpus import END_ID
from gardenpath.models.word_lm import scorer
from gardenpath.models.word_lm.networks.lstm import LstmNetwork
from gardenpath.neural import full_precision
from gardenpath.neural.training import language_modelling

pytestmark = pytest.mark.skipif(not hasattr(torch.backends, "fp32_precision"), reason="needs PyTorch 2.9's flags")
STORED = FIXTURES / "format1"
CALLERS_SETTINGS = {
    "defaults": lambda: None,
    "older flag": lambda: setattr(torch.backends.cuda.matmul, "allow_tf32", True),
    "older function": lambda: torch.set_float32_matmul_precision("medium"),
    "general flag": lambda: setattr(torch.backends, "fp32_precision", "tf32"),
    "one flag": lambda: setattr(torch.backends.cuda.matmul, "fp32_precision", "tf32"),
}


def read_flags():
    cuda, cudnn, mkldnn = torch.backends.cuda, torch.backends.cudnn, torch.backends.mkldnn
    return tuple(flag.fp32_precision for flag in (cuda.matmul, cudnn.rnn, cudnn.conv, mkldnn.matmul, mkldnn.rnn))


def read_older_flags():
    try:
        return torch.get_float32_matmul_precision(), torch.backends.cudnn.allow_tf32
    except RuntimeError:
        return "contradicted by the newer flags"


@pytest.fixture(autouse=True)
def default_flags_afterwards():
    yield
    torch.set_float32_matmul_precision("highest")
    for flag in (torch.backends, torch.backends.cuda.matmul, torch.backends.mkldnn.matmul):
        flag.fp32_precision = "none"


@pytest.fixture(scope="module")
def tasks(tmp_path_factory):
    folder = tiny_transformer(tmp_path_factory.mktemp("tiny"), n_positions=64)
    ids = np.array([2, 3, END_ID], dtype=np.int32)
    return {
        "lstm": lambda: score_words(STORED / "lstm", TEXTS[:1], cache=False),
        "transformer": lambda: score_words(folder, TEXTS[:1], cache=False),
        "masked": lambda: score_words(STORED / "babyberta", TEXTS[:1], cache=False, method="left-only"),
        "perplexity": lambda: language_modelling.compute_perplexity(LstmNetwork(5, 8, 8, 1, 0.0), ids),
    }


@pytest.mark.parametrize("caller", CALLERS_SETTINGS)
@pytest.mark.parametrize("task", ["lstm", "transformer", "masked", "perplexity"])
def test_tf32_is_off_while_a_network_runs_and_the_callers_flags_come_back(tasks, task, caller):
    CALLERS_SETTINGS[caller]()
    before, seen = (read_flags(), read_older_flags()), set()

    def record_flags(module, inputs):
        seen.add((*read_flags(), torch.backends.cuda.matmul.allow_tf32))

    with torch.nn.modules.module.register_module_forward_pre_hook(record_flags):
        tasks[task]()
    assert seen == {("ieee", "ieee", "ieee", "ieee", "ieee", False)}
    assert (read_flags(), read_older_flags()) == before


def test_flags_that_followed_the_general_one_still_do(tasks):
    torch.backends.fp32_precision = "ieee"
    expected = read_flags()
    torch.backends.fp32_precision = "tf32"
    tasks["lstm"]()
    torch.backends.fp32_precision = "ieee"
    assert read_flags() == expected


@pytest.mark.parametrize("task", ["lstm", "transformer"])
def test_a_callers_autocast_changes_no_score(tasks, task):
    expected = tasks[task]()
    with torch.autocast("cpu", dtype=torch.bfloat16):
        assert tasks[task]().equals(expected)
        assert torch.is_autocast_enabled("cpu")


def test_the_older_flags_serve_for_older_versions_of_pytorch():
    torch.set_float32_matmul_precision("high")
    with full_precision._set_older_flags():
        assert read_older_flags() == ("highest", False)
    assert read_older_flags() == ("high", True)


def test_an_lstm_on_a_gpu_has_a_cache_key_of_its_own(monkeypatch):
    on_cpu = load_model(STORED / "lstm", device="cpu").info
    monkeypatch.setattr(scorer, "choose_device", torch.device)
    monkeypatch.setattr(LstmNetwork, "to", lambda network, device, dtype: network)
    assert "tf32" not in on_cpu
    assert load_model(STORED / "lstm", device="cuda").info == on_cpu | {"tf32": False}
