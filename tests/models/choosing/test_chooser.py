import numpy as np
import pytest
from builders import DEMO
from tiny_models import PlainLoop, tiny_tokenizer, tiny_transformer, unigram_arpa

from gardenpath import GardenpathError
from gardenpath.models import loading, surprisal
from gardenpath.models.choosing.chooser import Chooser
from gardenpath.models.families import get_family
from gardenpath.models.table.settings import Table
from gardenpath.models.train import train
from gardenpath.text import Sentence

PREFIXES = ["The baker near the", "", "The baker", "No singer", "The baker near the"]
CANDIDATES = [["pilots", "all", "thanked"], ["The", "Hello"], ["laughs", "noon", "near"], [], ["doctor"]]


def open_chooser(path, cache=False, boundary="plain", **options):
    spec = loading.build_model_settings(path, word_boundary=boundary, **options)
    return Chooser(loading.load_scorer(spec, cache=cache), boundary)


def list_texts():
    return [f"{prefix} {word}".strip() for prefix, words in zip(PREFIXES, CANDIDATES, strict=True) for word in words]


@pytest.fixture(scope="module", params=[False, True], ids=["bytes", "sentencepiece"])
def transformer(request, tmp_path_factory):
    return tiny_transformer(tmp_path_factory.mktemp("model"), tokenizer=tiny_tokenizer(sentencepiece=request.param))


def test_surprisals_and_bounds_equal_those_of_a_plain_loop(transformer):
    chooser, loop = open_chooser(transformer, cache=True), PlainLoop(transformer)
    bits = chooser.next_word_bits(PREFIXES, CANDIDATES)
    assert [len(row) for row in bits] == [3, 2, 3, 0, 1]
    expected = [loop.words([text])[-1] for text in list_texts()]
    np.testing.assert_allclose(np.concatenate(bits), expected, atol=1e-3)

    assert chooser.has_quick_bound
    words = ["pilots", "sailed", "all", "nearest"]
    prefix_ids = loop.ids("The baker")
    first_ids = [loop.ids(f"The baker {word}")[len(prefix_ids)] for word in words]
    (bounds,), (exact,) = (ask(["The baker"], [words]) for ask in (chooser.lower_bound_bits, chooser.next_word_bits))
    np.testing.assert_allclose(bounds, -loop.log2_probabilities(prefix_ids)[-1, first_ids], atol=1e-3)
    assert (bounds < exact - 1).any()


@pytest.mark.parametrize("options", [{}, {"boundary": "corrected"}, {"context_limit": 1}, {"temperature": 2}], ids=str)
def test_a_bound_never_exceeds_the_surprisal(transformer, options):
    chooser = open_chooser(transformer, **options)
    bounds = np.concatenate(chooser.lower_bound_bits(PREFIXES, CANDIDATES))
    assert (bounds <= np.concatenate(chooser.next_word_bits(PREFIXES, CANDIDATES)) + 1e-3).all()
    assert chooser.lower_bound_bits([], []) == []


def test_a_prefix_beyond_the_window_is_scored_exactly(tmp_path):
    chooser = open_chooser(tiny_transformer(tmp_path, n_positions=160))
    question = ["The baker near the nurse " * 40], [["sailed"]]
    np.testing.assert_allclose(chooser.lower_bound_bits(*question), chooser.next_word_bits(*question))


def test_a_word_model_gives_what_it_gives_in_a_whole_sentence(tmp_path):
    corpus = {"source": str(DEMO / "corpus.txt"), "tokens": 300}
    train(get_family("lstm").settings(name="m", corpus=corpus, epochs=1, hidden_size=8), tmp_path / "m")
    chooser = open_chooser(tmp_path / "m")
    table = surprisal.tabulate_surprisals(chooser.model, [Sentence.from_text(f"{text} all") for text in list_texts()])
    candidates = table.groupby("sentence_id").nth(-2)
    expected = candidates["surprisal_bits"].mask(candidates["oov"])
    assert expected.notna().any()
    np.testing.assert_allclose(np.concatenate(chooser.lower_bound_bits(PREFIXES, CANDIDATES)), expected, atol=1e-3)


def test_a_word_outside_the_vocabulary_has_no_surprisal(write):
    chooser = open_chooser(write("m.arpa", unigram_arpa({"owls": 1 / 8, "hunt": 1 / 4})))
    np.testing.assert_allclose(chooser.next_word_bits(["voles"], [["hunt", "fly", "owls"]]), [[2, np.nan, 3]], 1e-5)
    with pytest.raises(GardenpathError, match="is empty"):
        chooser.next_word_bits(["owls"], [[" "]])


def test_a_table_is_refused(write):
    table = Table(name="m", source=str(write("t.tsv", "sentence\tword_number\tword\tsurprisal\nHi\t1\tHi\t2\n")))
    with pytest.raises(GardenpathError, match="Name a model"):
        Chooser(loading.load_scorer(table))
