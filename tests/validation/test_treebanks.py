"""The treebanks that have names, against counts that were made without gardenpath, and a tagger on one of them."""

import pytest

from gardenpath.corpora.treebanks.reading import read_treebank
from gardenpath.models.stored import read_manifest
from gardenpath.models.train import train
from gardenpath.models.word_lm.settings import Lstm

pytestmark = pytest.mark.usefixtures("shared")


def count_sentences_and_words(name):
    return [(len(split), sum(len(each.words) for each in split)) for split in vars(read_treebank(name)).values()]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("ud-ewt", [(12_544, 204_577), (2_001, 25_147), (2_077, 25_094)]),
        ("gum", [(8_730, 163_541), (1_246, 25_928), (1_271, 26_529)]),
        ("gum-dependencies", [(8_730, 163_541), (1_246, 25_928), (1_271, 26_529)]),
    ],
)
def test_each_split_has_its_sentences_and_words(name, counts):
    assert count_sentences_and_words(name) == counts


def test_craft_has_all_its_trees_without_their_empty_elements():
    sentences, words = zip(*count_sentences_and_words("craft"), strict=True)
    assert (sum(sentences), sum(words)) == (30_830, 793_651)


def test_the_meaning_bank_has_a_tag_for_each_of_its_tokens():
    splits = vars(read_treebank("pmb-ccg")).values()
    counts = [sum(tag is not None for each in split for tag in each.tags) for split in splits]
    assert counts == [50_408, 7_368, 6_821]


def test_a_head_for_ccg_tags_beats_the_most_frequent_tag(tmp_path):
    sizes = {"hidden_size": 64, "embedding_size": 64, "epochs": 4, "batch_tokens": 500, "learning_rate": 0.02}
    train(Lstm(name="m", corpus="pmb-ccg", supertags="pmb-ccg", **sizes), tmp_path / "model")
    tagging = read_manifest(tmp_path / "model")["tagging"]
    assert tagging["tags"] == 294 and tagging["accuracy"] > tagging["baseline_accuracy"]
