"""What holds for the scores of every family."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from builders import DEMO
from tiny_models import TEXTS, PlainLoop, tiny_tokenizer, tiny_transformer
from toy_grammar import write_treebank

from gardenpath import GardenpathError
from gardenpath.models import loading, surprisal
from gardenpath.models.families import get_family
from gardenpath.models.table.settings import Table
from gardenpath.models.train import train
from gardenpath.text import Sentence

SENTENCES = [Sentence.from_text(text) for text in [*TEXTS, "NA null None nan, didn’t “façade” 鯨!"]]


@pytest.fixture(scope="module", params=["ngram", "lstm", "onlstm", "gpt", "rnng", "transformer", "table", "server"])
def spec(request, tmp_path_factory):
    path, corpus = tmp_path_factory.mktemp("model") / "model", {"source": str(DEMO / "corpus.txt"), "tokens": 300}
    if request.param == "table":
        rows = [f"{s.text}\t{n}\t{word}\t{len(word)}\n" for s in SENTENCES for n, word in enumerate(s.words)]
        path.write_text("sentence\tword_number\tword\tsurprisal\n" + "".join(rows), "utf-8")
        return Table(name="m", source=str(path))
    if request.param == "server":
        loopback = runpy.run_path(str(Path(__file__).parent / "server/loopback.py"))
        server = loopback["LoopbackServer"](
            PlainLoop(tiny_transformer(path, tokenizer=tiny_tokenizer(adds_start=True)))
        )
        request.addfinalizer(server.close)
        return loading.build_model_settings(server.address)
    if request.param == "transformer":
        tiny_transformer(path)
    elif request.param == "rnng":
        treebank = str(write_treebank(path.with_name("trees.mrg"), 10))
        train(get_family("rnng").settings(name="m", treebank=treebank, epochs=1, hidden_size=16), path)
    else:
        small = {} if request.param == "ngram" else {"epochs": 1, "hidden_size": 16}
        train(get_family(request.param).settings(name="m", corpus=corpus, **small), path)
    return loading.build_model_settings(path)


def test_tokens_cover_each_sentence_in_order(spec):
    for sentence, tokens in zip(SENTENCES, loading.load_scorer(spec).score(SENTENCES), strict=True):
        covered = {offset for token in tokens for offset in range(token["start"], token["end"])}
        assert covered >= {offset for offset, character in enumerate(sentence.text) if character != " "}
        assert (np.diff(tokens["start"]) >= 0).all() and (tokens["bits"] > 0).all()


def test_a_row_per_word_whatever_the_company(spec):
    model = loading.load_scorer(spec)
    together = surprisal.tabulate_surprisals(model, SENTENCES)
    assert together["word"].tolist() == [word for sentence in SENTENCES for word in sentence.words]
    apart = np.concatenate(
        [surprisal.tabulate_surprisals(model, [sentence])["surprisal_bits"] for sentence in SENTENCES]
    )
    np.testing.assert_allclose(together["surprisal_bits"], apart, atol=1e-3)
    first, second = (together.query(f"sentence_id == {n} and word_index <= 5")["surprisal_bits"] for n in (1, 2))
    assert first.tolist() == second.tolist()  # later words change nothing
    assert surprisal.tabulate_surprisals(model, []).empty


def test_without_a_start_token_only_the_first_word_is_missing(spec):
    without_start = spec.model_copy(update={"start_token": "none"})
    if spec.type in ("table", "rnng"):  # Neither has a start token to leave out.
        with pytest.raises(GardenpathError, match="cannot take 'start_token'"):
            loading.load_scorer(without_start)
        return
    table = surprisal.tabulate_surprisals(loading.load_scorer(without_start), SENTENCES)
    assert table["surprisal_bits"].isna().tolist() == (table["word_index"] == 1).tolist()
