"""RNNGs that are trained on a toy grammar, stored and loaded. The sentences are model-written."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from builders import FIXTURES
from in_process import run_command
from toy_grammar import compute_verb_bits, list_sentences, write_treebank

import gardenpath
from gardenpath import GardenpathError
from gardenpath.models import loading
from gardenpath.models.description import describe_for_methods
from gardenpath.models.record import record_model
from gardenpath.models.rnng.settings import Rnng
from gardenpath.models.stored import Manifest
from gardenpath.models.surprisal import tabulate_surprisals
from gardenpath.models.train import train
from gardenpath.models.word_lm.settings import Lstm
from gardenpath.neural.training.checkpoint import Checkpoint
from gardenpath.study import load_study
from gardenpath.text import Sentence

STORED = FIXTURES / "format1/rnng"
TINY = {"name": "m", "hidden_size": 8, "epochs": 1}


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def load_scorer(folder=STORED, **options):
    return loading.load_scorer(loading.build_model_settings(folder, **options))


def score(texts, folder=STORED, **options):
    return gardenpath.score_words(folder, texts, cache=False, **options)


def test_the_surprisal_at_the_verb_is_within_half_a_bit_of_the_grammars_own(tmp_path):
    treebank = str(write_treebank(tmp_path / "toy.mrg", 1000))
    settings = Rnng(name="m", treebank=treebank, hidden_size=48, epochs=6, dropout=0)
    train(settings, tmp_path / "model")
    words = score([" ".join(sentence.words) for sentence in list_sentences(depth=1)], tmp_path / "model")
    verbs = words.groupby("sentence_id").nth(-2)
    assert np.abs(verbs["surprisal_bits"] - compute_verb_bits(depth=1)).max() < 0.5
    # The grammar is unambiguous, and one tree in forty is held out for the test.
    assert read_json(tmp_path / "model/model.json")["brackets"] == {"trees": 25, "precision": 1, "recall": 1, "f1": 1}


def test_killed_training_resumes_to_the_same_model_unless_the_trees_have_changed(tmp_path, monkeypatch):
    treebank = write_treebank(tmp_path / "toy.mrg", 6)
    settings = Rnng(**TINY | {"epochs": 2}, treebank=str(treebank), checkpoint_seconds=0)
    train(settings, tmp_path / "straight")
    steps, save = [], Checkpoint.save_if_due

    def save_and_die_once(self, progress, *state):
        steps.append((progress.epochs_done, progress.step))
        if len(steps) == 8:
            save(self, progress, *state)
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save_if_due", save_and_die_once)
    with pytest.raises(KeyboardInterrupt):
        train(settings, tmp_path / "resumed", tmp_path / "checkpoint")
    shutil.copy(tmp_path / "checkpoint", tmp_path / "copy")
    train(settings, tmp_path / "resumed", tmp_path / "checkpoint")
    straight, resumed = ({f.name: f.read_bytes() for f in (tmp_path / n).iterdir()} for n in ("straight", "resumed"))
    assert straight == resumed and len(steps) == len(set(steps)) == 12

    treebank.write_text(treebank.read_text().replace("(VP", "(NP", 1))
    train(settings, tmp_path / "other", tmp_path / "copy")
    assert len(steps) == 24


def test_an_lstm_on_the_same_treebank_knows_the_same_words_but_has_another_test_set(tmp_path):
    corpus = {"source": str(write_treebank(tmp_path / "toy.mrg", 240)), "tokens": 100, "vocabulary_size": 12}
    train(Rnng(**TINY, treebank=corpus, test_trees=2), tmp_path / "rnng")
    train(Lstm(**TINY, corpus=corpus), tmp_path / "lstm")
    words = (tmp_path / "lstm/vocabulary.txt").read_text().split()
    assert words == ["<unk>", "</s>", *read_json(tmp_path / "rnng/symbols.json")["words"]]
    rnng, lstm = (read_json(tmp_path / name / "model.json") for name in ("rnng", "lstm"))
    assert rnng["train_tokens"] == lstm["train_tokens"] and rnng["test_set"] != lstm["test_set"]
    assert rnng["brackets"]["trees"] == 2 and rnng["test_tokens"] < lstm["test_tokens"]


def test_held_out_trees_may_have_labels_and_words_that_training_lacks(tmp_path, write):
    held_out = str(write("new.mrg", "(FRAG (NN Goodness) (. !))\n(S (NP (DT the) (NN owl)) (VP (VB hoots)))"))
    treebank = {"source": str(write_treebank(tmp_path / "toy.mrg", 5)), "valid": held_out, "test": held_out}
    train(Rnng(**TINY, treebank=treebank), tmp_path / "model")
    manifest = read_json(tmp_path / "model/model.json")
    assert manifest["brackets"]["trees"] == 2 and manifest["brackets"]["recall"] < 1 < manifest["test_perplexity"]


def test_the_stored_model_gives_the_values_that_it_gave():
    expected = read_json(FIXTURES / "format1/rnng_surprisal.json")
    np.testing.assert_allclose(score(list(expected))["surprisal_bits"], np.concatenate([*expected.values()]), atol=1e-4)
    settings = loading.build_model_settings(STORED)
    record, _ = record_model(settings, loading.load_scorer(settings))
    assert set(record["training"]) <= {*Manifest.__annotations__, *Rnng.model_fields}
    assert describe_for_methods("m", record).text.endswith("(action beam 100, word beam 10, fast track 5)")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "upgrade"),
        *((change, "whole model") for change in ({"words": []}, {"other": 1}, {"max_opens": 0}, {"labels": None})),
    ],
)
def test_a_newer_or_damaged_folder_is_refused(tmp_path, change, message):
    symbols = shutil.copytree(STORED, tmp_path / "model") / "symbols.json"
    symbols.write_text(json.dumps(read_json(symbols) | change))
    with pytest.raises(GardenpathError, match=message):
        load_scorer(tmp_path / "model")


def test_unknown_words_are_flagged_and_scored_by_their_class():
    words = score([f"the {noun} sleeps" for noun in ("owl", "newts", "herons", "Wren", "<unk>")])
    nouns = words.query("word_index == 2")
    assert nouns["oov"].tolist() == [False, True, True, True, True] and words["oov"].sum() == 4
    _, newts, herons, wren, _ = nouns["surprisal_bits"]
    assert newts == herons != wren


def test_each_sentence_of_a_text_is_parsed_alone_and_only_as_far_as_it_is_wanted():
    first, second = "The owl sleeps.", "The voles didn't (hide)."
    text = Sentence.from_text(f"{first} {second}")
    whole = tabulate_surprisals(load_scorer(), [text])["surprisal_bits"]
    np.testing.assert_allclose(whole, score([first, second])["surprisal_bits"], atol=1e-4)
    (tokens,) = load_scorer().score([replace(text, wanted=(4, 5))])
    assert np.isfinite(tokens["bits"]).tolist() == [False] * 4 + [True] * 2 + [False] * 5
    assert tokens["bits"][5] == pytest.approx(whole[4], abs=1e-4)

    _, parses = load_scorer().score_and_parse([text], count=10)
    leaves = {
        parse.word: " ".join(part.rstrip(")") for part in parse.brackets.split() if not part.startswith("("))
        for parse in parses
    }
    assert [leaves[2], leaves[3], leaves[6]] == ["The owl sleeps .", "The", "The voles didn't -LRB- hide -RRB- ."]
    for word in range(7):
        shares = [parse.probability for parse in parses if parse.word == word]
        assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1, abs=1e-5)


def test_the_best_parse_is_followed_through_its_closings_while_worse_ones_reach_the_word():
    sentence = ["the owl that the voles see sleeps"]
    narrow, usual = score(sentence, action_beam=2, word_beam=2, fast_track=2), score(sentence)
    assert narrow["surprisal_bits"].iloc[-1] == pytest.approx(usual["surprisal_bits"].iloc[-1], abs=0.5)


def test_a_search_that_is_left_without_a_parse_gives_missing_values_and_a_warning(notes):
    scorer = load_scorer()
    with torch.no_grad():
        scorer.network.word_bias[scorer.symbols.id_of_word["near"]] = -torch.inf
    texts = [Sentence.from_text(text) for text in ("the owl near the vole", "the owl sleeps")]
    missing = tabulate_surprisals(scorer, texts)["surprisal_bits"].isna()
    assert missing.tolist() == [False, False, True, True, True, False, False, False]
    assert "without any parse" in notes[0]
    assert {parse.word for parse in scorer.score_and_parse(texts[:1], count=1)[1]} == {0, 1}


def test_the_beams_act_in_commands_and_are_part_of_the_cache_key(write):
    file = write("sentences.txt", "the owl near the voles sleeps .\n")
    narrow = ("--action-beam", 1, "--word-beam", 1, "--fast-track", 0)
    outputs = [run_command("surprisal", file, "--model", STORED, *flags).stdout for flags in ((), narrow, ())]
    assert outputs[0] == outputs[2] != outputs[1]


def test_a_table_is_annotated_without_entropy(write):
    table = gardenpath.annotate(STORED, write("words.csv", "word\nthe\nowl\nsleeps\n"), word_column="word")
    assert table["surprisal_bits"].notna().all() and "entropy_bits" not in table


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"entropy": True}, "cannot take 'entropy'"),
        ({"temperature": 2}, "cannot take 'temperature'"),
        ({"context_limit": 3}, "cannot take 'context_limit'"),
        ({"word_beam": 2}, r"'fast_track' \(5\) is larger than 'word_beam' \(2\)"),
        ({"action_beam": 5}, r"'word_beam' \(10\) is larger than 'action_beam' \(5\)"),
    ],
)
def test_a_setting_that_cannot_act_is_refused(options, message):
    with pytest.raises(GardenpathError, match=message):
        load_scorer(**options)


def test_an_endless_sentence_is_refused():
    with pytest.raises(GardenpathError, match="has 1,001 tokens, and the limit"):
        score([" ".join(["owl"] * 1001)])


@pytest.mark.parametrize("is_trained", [False, True])
def test_an_endless_sentence_in_a_study_is_found_before_any_training(write, tmp_path, is_trained):
    def check(text, splits_sentences=True, **options):
        rows = [f"{reader},{text},{word},400" for reader in "ab" for word in text.split()]
        write("times.csv", "\n".join(["participant,sentence,word,rt_ms", *rows]))
        entry = TINY | {"treebank": {"source": str(treebank), "split_sentences": splits_sentences}}
        if is_trained:
            folder = tmp_path / f"splits_{splits_sentences}"
            if not folder.exists():
                train(Rnng(**entry), folder)
            entry = {"name": "m", "source": str(folder)}
        study = {"models": [entry | options | {"type": "rnng"}], "human": {"source": "times.csv", "task": "maze"}}
        gardenpath.fetch_study(write("study.yaml", json.dumps(study)))

    treebank, story = write_treebank(tmp_path / "toy.mrg", 6), " ".join(["The owl sleeps."] * 251)
    check("owl " * 999 + "owl")
    with pytest.raises(GardenpathError, match="has 1,001 tokens, .* with a full stop"):
        check("owl " * 999 + "owl.")
    check(story)
    with pytest.raises(GardenpathError, match="has 1,004 tokens, .* 'context_limit: sentence'"):
        check(story, splits_sentences=False)
    check(story, splits_sentences=False, context_limit="sentence")


def test_a_grid_varies_the_amount_and_the_seed_and_the_beams_retrain_nothing(write):
    entry = "{name: m, type: rnng, treebank: {source: gum, tokens: [10k, 20k]}, seed: [1, 2]}"
    models = load_study(write("study.yaml", f"models: [{entry}]\nsuites: hu2020")).models
    assert [model.name for model in models] == ["m-10k-seed1", "m-10k-seed2", "m-20k-seed1", "m-20k-seed2"]
    wider = models[0].double_beams()
    assert wider.dump_training_settings() == models[0].dump_training_settings()
    assert wider.dump_scoring_settings() != models[0].dump_scoring_settings()
