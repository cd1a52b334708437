"""Filling blanks, beside plain loops and transformers' own pipeline. All the text here is model-written."""

import math

import numpy as np
import pytest
from tiny_models import TEXTS, PlainLoop, tiny_tokenizer, tiny_transformer, unigram_arpa
from tunable_models import tiny_masked

from gardenpath import GardenpathError
from gardenpath.models.filling.blanks import Blank
from gardenpath.models.filling.causal import CausalFiller
from gardenpath.models.filling.opening import open_filler
from gardenpath.models.loading import build_model_settings
from gardenpath.models.ngram.kneser_ney import write_arpa
from gardenpath.models.word_lm.networks.lstm import LstmNetwork
from gardenpath.models.word_lm.scorer import WordModel
from gardenpath.models.word_lm.settings import Lstm

BLANKS = [Blank("The baker near the ", " laughs all day."), Blank("No singer left. We know ", ".")]


def open_model(source, **options):
    return open_filler(build_model_settings(source, **options))


@pytest.mark.parametrize("method", ["pll-word", "holistic"])
def test_a_masked_model_gives_the_values_of_the_fill_mask_pipeline(tmp_path, method):
    from transformers import pipeline

    filler = open_model(tiny_masked(tmp_path, TEXTS, window=16), method=method)
    fill_mask = pipeline("fill-mask", str(tmp_path), top_k=len(filler.model.pretrained.tokenizer), device="cpu")
    assert {"baker", "The", "the"} <= set(filler.vocabulary) and not {".", "[MASK]", "[UNK]"} & set(filler.vocabulary)
    for blank, bits in zip(BLANKS, filler.score_vocabulary(BLANKS), strict=True):
        expected = {each["token_str"]: -math.log2(each["score"]) for each in fill_mask("[MASK]".join(blank))}
        np.testing.assert_allclose(bits, [expected[word] for word in filler.vocabulary], atol=1e-4)
        listed = filler.score_candidates([blank] * 4, ["nurse", "zebra", "the nurse", "rich"])
        np.testing.assert_allclose(listed, [expected["nurse"], np.nan, np.nan, expected["rich"]], atol=1e-4)
    with pytest.raises(GardenpathError, match=r"has 19 tokens, .* takes 16\. Shorten it"):
        filler.score_candidates([Blank("the " * 16, "")], ["baker"])


@pytest.mark.parametrize("sentencepiece", [False, True])
def test_a_causal_transformer_gives_the_values_of_a_plain_loop(tmp_path, sentencepiece):
    folder = tiny_transformer(tmp_path, tokenizer=tiny_tokenizer(sentencepiece), n_positions=64)
    filler, loop = open_model(folder), PlainLoop(folder)
    assert "baker" in filler.vocabulary and "aker" not in filler.vocabulary
    for blank, bits in zip(BLANKS, filler.score_vocabulary(BLANKS), strict=True):
        ids = [loop.ids(blank.before + word)[-1] for word in filler.vocabulary]
        np.testing.assert_allclose(bits, -loop.log2_probabilities(loop.ids(blank.before.strip()))[-1, ids], atol=1e-3)

    # The words after a blank count, and a full stop alone does not. A candidate may have several tokens or words.
    for candidate in ("nurse", "bakers", "rich sailor"):
        with_later_words = loop.words([f"The baker near the {candidate} laughs all day."])[4:].sum()
        alone = loop.words([f"No singer left. We know {candidate}"])[5:].sum()
        np.testing.assert_allclose(
            filler.score_candidates(BLANKS, [candidate] * 2), [with_later_words, alone], atol=1e-3
        )
    with pytest.raises(GardenpathError, match="takes 64 tokens. Shorten it"):
        filler.score_vocabulary([Blank("the " * 70, "")])


def test_a_word_with_a_probability_of_an_eighth_has_three_bits_and_an_unknown_one_has_none(write):
    filler = open_model(write("m.arpa", unigram_arpa({"owl": 1 / 8, "vole": 1 / 4, "hunts": 1 / 2, ".": 1 / 16})))
    assert filler.vocabulary == ["owl", "vole", "hunts"]
    np.testing.assert_allclose(filler.score_vocabulary([Blank("the ", " hunts.")]), [[3, 2, 1]], atol=1e-5)
    blanks = [Blank("the ", " hunts."), Blank("the ", "."), Blank("", " hunts"), Blank("the ", " hunts.")]
    bits = filler.score_candidates(blanks, ["owl", "owl", "Owl", "zebra"])
    np.testing.assert_allclose(bits, [3 + 1 + 4, 3, 3 + 1, np.nan], atol=1e-5)


def assert_vocabulary_is_scored_as_sentences_are(filler):
    for before in ("owls ", "owls hunt voles ", "owls hunt . Voles ", "zebras hunt ", "Owls hunt. "):
        blank, words = (
            Blank(before, "."),
            [word for word in filler.vocabulary if word.istitle() == (". " in before[-2:])],
        )
        by_word = dict(zip(filler.vocabulary, filler.score_vocabulary([Blank("voles ", ""), blank])[1], strict=True))
        one_by_one = filler.score_candidates([blank] * len(words), words)
        np.testing.assert_allclose([by_word[word] for word in words], one_by_one, atol=1e-4)


WORDS = ["</s>", "<unk>", "owls", "hunt", "voles", ".", "Owls", "Voles"]


@pytest.mark.parametrize("start_token", ["auto", "none", "hunt"])
def test_an_ngram_scores_its_vocabulary_as_it_scores_sentences(tmp_path, start_token):
    write_arpa(np.append(np.random.default_rng(0).integers(0, len(WORDS), 400), 0), WORDS, 3, tmp_path / "m.arpa")
    filler = open_model(tmp_path / "m.arpa", start_token=start_token)
    filler.model.model.vocabulary.splits_sentences = start_token == "none"
    assert_vocabulary_is_scored_as_sentences_are(filler)


@pytest.mark.parametrize("carries_state", [False, True])
def test_a_word_network_scores_its_vocabulary_as_it_scores_sentences(carries_state):
    import torch

    torch.manual_seed(0)
    network = LstmNetwork(len(WORDS), 8, 8, 1, 0.0)
    network.embedding.weight.data.normal_()
    settings = Lstm(name="m", source="m", device="cpu")
    options = {"content": "", "separator": "</s>", "splits_sentences": True, "carries_state": carries_state}
    assert_vocabulary_is_scored_as_sentences_are(CausalFiller(WordModel(network, WORDS, settings, **options)))


def test_a_blank_may_stand_in_a_script_without_spaces_or_before_a_clitic():
    assert Blank("小猫", "睡觉").fill("喜欢").words == ["小猫", "喜欢", "睡觉"]
    sentence = Blank("“The ", "’s hat”").fill("old baker")
    assert sentence.words[slice(*sentence.wanted)] == ["old", "baker"]
