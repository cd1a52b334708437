"""Real models from the Hub, against plain loops."""

import math
import re

import numpy as np
import pandas as pd
import pytest
import torch
from builders import FIXTURES
from tiny_models import GPT2, TEXTS, PlainLoop, tiny_transformer
from transformers import AutoModelForMaskedLM, AutoTokenizer

from gardenpath import GardenpathError, load_model, score_pairs, score_words

ROBERTA = "FacebookAI/roberta-base"
REFERENCE = FIXTURES.parent / "reference/float64"


@pytest.fixture(scope="module")
def gpt2():
    return load_model(GPT2, cache=False)


@pytest.fixture(scope="module")
def plain_roberta():
    return AutoTokenizer.from_pretrained(ROBERTA), AutoModelForMaskedLM.from_pretrained(ROBERTA).eval()


@pytest.fixture(scope="module")
def load_roberta():
    """Return a function that loads RoBERTa for a method. All methods share one engine, since its probe takes long."""
    engine = load_model(ROBERTA, method="pll", cache=False)._scorer.engine

    def load(method):
        model = load_model(ROBERTA, method=method, cache=False)
        model._scorer.engine = engine
        return model

    return load


@pytest.mark.parametrize("boundary", ["plain", "corrected"])
def test_gpt2_equals_a_plain_loop_in_float64(gpt2, boundary):
    reference = pd.read_csv(REFERENCE / "gpt2_surprisals.tsv", sep="\t", keep_default_na=False)
    model = gpt2 if boundary == "plain" else load_model(GPT2, word_boundary=boundary)
    table = score_words(model, REFERENCE / "sentences.txt")
    keys = ["sentence_id", "word_index", "word"]
    assert table[keys].to_numpy().tolist() == reference[keys].to_numpy().tolist()
    np.testing.assert_allclose(table["surprisal_bits"], reference[f"{boundary}_bits"], atol=0.001, rtol=0)


def test_first_words_are_scored_and_differ(gpt2):
    first = score_words(gpt2, ["Owls hunt.", "Owl hunt."]).query("word_index == 1")["surprisal_bits"]
    np.testing.assert_allclose(first, [17.8654, 17.5659], atol=0.002)


def test_awkward_text_gives_a_row_per_word(gpt2):
    texts = ["The naïve café owner’s façade", "鯨 🙂", "NA null None nan are words too", "a <|endoftext|> b"]
    table = score_words(gpt2, texts)
    assert table["word"].tolist() == " ".join(texts).split()
    assert (table["surprisal_bits"] > 0).all()
    chinese = score_words(gpt2, [["小猫", "喜欢", "睡觉"]], joiner="")
    assert chinese["word"].tolist() == ["小猫", "喜欢", "睡觉"]
    assert chinese["surprisal_bits"].sum() == pytest.approx(
        score_words(gpt2, ["小猫喜欢睡觉"])["surprisal_bits"][0], abs=1e-3
    )


def test_a_score_does_not_depend_on_its_batch(gpt2):
    alone, beside = score_words(gpt2, ["Owls hunt."]), score_words(gpt2, ["Owls hunt.", " ".join(TEXTS[:5])])
    np.testing.assert_allclose(alone["surprisal_bits"], beside["surprisal_bits"][:2], atol=1e-3)


def test_the_usual_tokenizers_are_left_as_they_are(gpt2):
    assert "tokenizer_restored" not in gpt2.info | load_model(ROBERTA, method="pll").info


def test_a_real_chat_model_starts_from_its_document_boundary():
    assert load_model("HuggingFaceTB/SmolLM2-135M-Instruct").info["start_token"] == "<|endoftext|>"


def test_the_revision_is_recorded_and_a_wrong_one_is_refused(gpt2):
    assert re.fullmatch("[0-9a-f]{40}", gpt2.info["content"])
    assert load_model(GPT2, revision=gpt2.info["content"]).info == gpt2.info
    with pytest.raises(GardenpathError, match="at revision 'step0'"):
        load_model(GPT2, revision="step0")


@pytest.mark.parametrize(
    ("source", "precision"), [("HuggingFaceTB/SmolLM2-135M", "float32"), ("EleutherAI/pythia-70m", "float64")]
)
@pytest.mark.slow
def test_other_models_share_prefixes_exactly(source, precision):
    model = load_model(source, cache=False, precision=precision)
    expected = PlainLoop(source, dtype=precision).words(TEXTS)
    np.testing.assert_allclose(score_words(model, TEXTS)["surprisal_bits"], expected, atol=1e-3)
    assert model._scorer.engine.shortcuts.packing


def test_pythia_shares_prefixes_in_float32_and_is_as_exact_as_a_plain_loop(notes):
    """Its attention scores are so large that any change of shape or kernel moves its values."""
    source, texts = "EleutherAI/pythia-70m", [f"{first} {second}" for first in TEXTS[:3] for second in TEXTS]
    bits = score_words(model := load_model(source, cache=False), texts)["surprisal_bits"]
    exact, plain = (PlainLoop(source, dtype=precision).words(texts) for precision in ("float64", "float32"))
    assert model._scorer.engine.shortcuts.packing
    assert 0 < np.abs(bits - exact).mean() < 1.2 * np.abs(plain - exact).mean()
    assert len(notes) == 1 and "The precision float64 avoids that" in notes[0]


def test_a_real_sentencepiece_tokenizer(tmp_path):
    tokenizer = AutoTokenizer.from_pretrained("google-t5/t5-small")
    tokenizer.bos_token = "<pad>"
    folder = tiny_transformer(tmp_path, tokenizer=tokenizer)
    texts = [*TEXTS, "A naïve zebra’s façade cost $3.50 (really)."]
    np.testing.assert_allclose(score_words(folder, texts)["surprisal_bits"], PlainLoop(folder).words(texts), atol=1e-3)


def test_a_masked_model_gives_word_surprisal_only_left_only(load_roberta):
    with pytest.raises(GardenpathError, match="is a masked model"):
        score_words(ROBERTA, TEXTS)
    with pytest.raises(GardenpathError, match="looks at later words"):
        score_words(ROBERTA, TEXTS, method="pll")
    with pytest.raises(GardenpathError, match="not a masked model"):
        score_words(GPT2, TEXTS, method="left-only")
    table = score_words(load_roberta("left-only"), TEXTS[:2])
    assert table["surprisal_bits"][:5].tolist() == table["surprisal_bits"][8:13].tolist()
    assert set(table["method"]) == {"left-only"}


@pytest.mark.parametrize("method", ["pll", "pll-word", "holistic", "left-only"])
def test_masked_methods_equal_a_plain_loop(write, plain_roberta, load_roberta, method):
    tokenizer, network = plain_roberta

    def plain(text):
        encoded, bits = tokenizer(text), []
        ids, words = encoded.input_ids, encoded.word_ids()
        if method == "holistic":  # the model's own loss, as Huebner et al. take it
            with torch.no_grad():
                return network(torch.tensor([ids]), labels=torch.tensor([ids])).loss.item() / math.log(2)
        for i in range(1, len(ids) - 1):
            masked = [j for j in range(i, len(ids)) if words[j] == words[i]] if method == "pll-word" else [i]
            shown = [tokenizer.mask_token_id if j in masked else id_ for j, id_ in enumerate(ids)]
            shown = shown[: i + 1] + shown[-1:] if method == "left-only" else shown
            with torch.no_grad():
                bits.append(-network(torch.tensor([shown])).logits[0, i].log_softmax(-1)[ids[i]].item() / math.log(2))
        return np.sum(bits)

    good, bad = "The souvenirs glisten.", "The souvenirs glistens today."
    (row,) = score_pairs(load_roberta(method), write("p.csv", f"good,bad\n{good},{bad}\n")).to_dict("records")
    assert (row["good_bits"], row["bad_bits"]) == pytest.approx((plain(good), plain(bad)), abs=1e-3)
    assert row["method"] == method
