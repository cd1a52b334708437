"""An RNNG that is trained on samples of a known grammar, against that grammar's own surprisals."""

import numpy as np
import pytest
from toy_grammar import VERBS, compute_verb_bits, list_sentences, write_treebank

import gardenpath
from gardenpath.models.rnng.settings import Rnng
from gardenpath.models.train import train

DEPTH = 2  # Up to two nouns, of either number, stand between the subject and its verb.
OTHER_NUMBER = dict(zip([*VERBS["singular"], *VERBS["plural"]], [*VERBS["plural"], *VERBS["singular"]], strict=True))


def score_verbs(model, sentences):
    words = gardenpath.score_words(model, [" ".join(words) for words in sentences], cache=False)
    return words.groupby("sentence_id").nth(-1)["surprisal_bits"].to_numpy()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_surprisal_at_every_verb_is_within_half_a_bit_of_the_grammars_own(tmp_path, compare, seed):
    treebank = write_treebank(tmp_path / "toy.mrg", 3000, DEPTH)
    # One tree in forty would be too few to tell the best epoch from a lucky early one.
    corpus = {"source": str(treebank), "valid": str(write_treebank(tmp_path / "more.mrg", 1000, DEPTH, seed=1))}
    settings = {"hidden_size": 64, "epochs": 8, "patience": 8, "dropout": 0, "seed": seed}
    train(Rnng(name="m", treebank=corpus, **settings), tmp_path / "model")
    sentences = list_sentences(DEPTH)
    up_to_verb = [sentence.words[:-1] for sentence in sentences]
    bits = score_verbs(tmp_path / "model", up_to_verb)
    errors = np.abs(bits - compute_verb_bits(DEPTH))

    drawn = set(treebank.read_text().splitlines())
    is_new = np.array([sentence.brackets not in drawn for sentence in sentences])
    assert is_new.sum() > len(sentences) / 4
    for name, chosen in ((f"all {len(sentences):,}", errors), (f"{is_new.sum()} unseen", errors[is_new])):
        what = f"RNNG, seed {seed}: largest error at the verb of {name} sentences (bits)"
        compare(what, published=0, ours=chosen.max(), tolerance=0.5)
    wrong_bits = score_verbs(tmp_path / "model", [(*words[:-1], OTHER_NUMBER[words[-1]]) for words in up_to_verb])
    assert (wrong_bits > bits).all()
