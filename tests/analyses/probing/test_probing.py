"""Whole studies, on a model-written treebank and networks with random weights."""

import json
import math

import numpy as np
import pytest
import torch
from builders import suite_json
from in_process import assemble_document, run_jobs
from probing_tasks import write_treebank, write_word_network
from sklearn.linear_model import LogisticRegression
from tiny_models import PlainLoop, tiny_transformer
from tunable_models import tiny_masked

import gardenpath
from gardenpath.analyses.curves.declared import collect_declared_scores
from gardenpath.analyses.probing import controls
from gardenpath.analyses.probing.intervals import SentenceBootstrap
from gardenpath.analyses.probing.settings import list_linear_runs
from gardenpath.corpora.probing.reading import read_task
from gardenpath.corpora.probing.settings import TaskSource
from gardenpath.corpora.probing.task import Example, LabelledSentence, Task
from gardenpath.models import loading
from gardenpath.models.states.extraction import store_states
from gardenpath.models.states.pooling import write_features
from gardenpath.pipeline.jobs.checking import fetch_and_check
from gardenpath.study import load_study
from gardenpath.text import Sentence

ERASE = {"task": "Number", "source": "toy.conllu", "layer": 0}
GPT2 = {"type": "transformer", "source": "./gpt2"}
ITEM = {"match": ["The bakers", "laugh"], "mismatch": ["The baker", "laugh"]}


def write_study(folder, **settings):
    (folder / "study.yaml").write_text(json.dumps(settings))
    return folder / "study.yaml"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probing")
    write_treebank(folder / "toy.conllu", 400)
    tiny_transformer(folder / "gpt2")
    write_word_network(folder / "lstm", "lstm")
    (folder / "suite.json").write_text(suite_json([ITEM], "(2;%match%) < (2;%mismatch%)"))
    return folder


@pytest.fixture(scope="module")
def results(folder):
    models = [
        {"name": "gpt2", **GPT2},
        {"name": "erased", **GPT2, "erase": ERASE},
        {"name": "random", **GPT2, "erase": ERASE | {"random": True}},
    ]
    probing = {"source": "toy.conllu", "tasks": "dependencies", "models": "gpt2", "layers": [0, 2, 5]}
    return run_jobs(write_study(folder, models=models, suites="suite.json", probing=probing), ("tables", "report"))


def test_a_probe_has_all_its_controls(results):
    probes = results.select("probes")
    assert list(probes)[:6] == ["model", "task", "layer", "accuracy", "control_accuracy", "selectivity"]
    assert list(probes["layer"]) == [0, 2] and set(probes["model"]) == {"gpt2"}
    assert probes["accuracy"].min() > 0.95 and probes["random_weights_accuracy"].min() > 0.95
    assert probes["majority_accuracy"].tolist() == pytest.approx([2 / 7] * 2)  # Two words of seven are determiners.
    assert probes["word_accuracy"].between(5 / 7, 0.95).all()  # A noun's label depends on its place.
    np.testing.assert_allclose(probes["selectivity"], probes["accuracy"] - probes["control_accuracy"])
    np.testing.assert_allclose(results.select("probe_controls", control="control")["margin"], probes["selectivity"])
    assert set(probes["n_oov"]) == {0} and results.find_row("probe_tasks")["n_seen_test_examples"] == 0
    assert results.notes == ["gpt2: Its last layer is 2, so 5 in 'layers' had no effect."]
    scores = collect_declared_scores(results.tables)
    assert scores[scores["benchmark"] == "probing-dependencies"]["score"].item() in list(probes["accuracy"])


def test_a_task_compresses_better_than_its_control(results):
    task, control = (results.find_row("code_lengths", layer=2, labels=labels) for labels in ("task", "control"))
    assert task["uniform_bits"] == pytest.approx(results.find_row("probe_tasks")["n_train_examples"] * math.log2(6))
    assert task["low"] < task["compression"] == pytest.approx(task["uniform_bits"] / task["code_bits"])
    assert task["compression"] > control["compression"] > 1


def test_an_erased_model_goes_through_suites(results, folder):
    bits = results.select("surprisal", sentence="The bakers laugh", word="laugh").set_index("model")["surprisal_bits"]
    erase = ERASE | {"source": str(folder / "toy.conllu")}
    alone = gardenpath.score_words(folder / "gpt2", ["The bakers laugh"], erase=erase, cache=False)
    assert bits.round(3).nunique() == 3 and bits["erased"] == pytest.approx(alone["surprisal_bits"].iloc[-1], abs=1e-3)
    methods = ". ".join(claim.text for claim in assemble_document(results).claims)
    assert "Number erased from layer 0 by LEACE, which removed 1 direction" in methods
    fitted_to = 3 * read_task(TaskSource(task="Number", source=erase["source"]), 1500).split_sizes[0]
    assert f"The eraser of erased was fitted to {fitted_to} labelled examples of toy.conllu" in methods
    assert "1 random direction removed from layer 0" in methods and "a control task" in methods
    assert all((folder / f"out/figures/{name}.svg").stat().st_size for name in ("probes", "code_lengths", "erasure"))


def test_the_effect_of_erasure_is_that_of_a_plain_loop(results, folder):
    rows = results.select("erasure").set_index("condition")
    assert set(rows["model"]) == {"erased"} and list(rows["rank"]) == [0, 1, 1, 1]
    assert rows.loc["erased", "probe_accuracy"] == rows.loc["erased", "majority_accuracy"]
    assert rows.loc["restored", "kl_bits"] < rows.loc["erased", "kl_bits"] / 2

    erase = ERASE | {"source": str(folder / "toy.conllu")}
    task, plain = read_task(TaskSource(task="Number", source=erase["source"]), 1500), PlainLoop(folder / "gpt2")
    states = gardenpath.compute_hidden_states(folder / "gpt2", [each.text[:-1] for each in task.sentences]).layers[0]
    states = states[task.spans[:, 0, 0] - task.sentence_of_example]  # Each sentence has lost its full stop.
    reference = LogisticRegression(C=100, max_iter=500).fit(states[task.train], task.labels[task.train])
    reference_accuracy = reference.score(states[task.test], task.labels[task.test])
    assert reference_accuracy > rows.loc["intact", "majority_accuracy"] + 0.1
    assert rows.loc[["intact", "random"], "probe_accuracy"].tolist() == pytest.approx(
        [reference_accuracy] * 2, abs=0.05
    )

    erased = gardenpath.load_model(folder / "gpt2", erase=erase, cache=False)._scorer.engine.network
    kl_bits, is_right = [], []
    for sentence in task.sentences[-task.split_sizes[2] :]:
        ids = plain.ids(sentence.text)
        intact = plain.log2_probabilities(ids)[:-1]
        changed = erased(torch.tensor([[1, *ids]])).logits[0, :-1].double().log_softmax(-1).numpy() / math.log(2)
        kl_bits += list((2**intact * (intact - changed)).sum(axis=1))
        is_right += list(changed.argmax(axis=1) == ids)
    found = rows.loc["erased", ["kl_bits", "accuracy", "n_tokens"]].tolist()
    assert found == pytest.approx([np.mean(kl_bits), np.mean(is_right), len(is_right)], abs=1e-4)


def test_edge_probes_find_the_layer_that_has_the_answer(folder, tmp_path):
    # An LSTM's embeddings are the same wherever a noun stands, so only its later layers tell subjects from others.
    models = [{"name": "lstm", "type": "lstm", "source": str(folder / "lstm")}]
    probing = {"source": "roles.csv", "tasks": "spans", "edge_probe": True, "edge_updates": 40, "code_length": False}
    texts = {each.text for each in read_task(TaskSource(task="upos", source=str(folder / "toy.conllu")), 150).sentences}
    rows = [f"{text},{label},{place}\n" for text in sorted(texts) for label, place in (("subject", 2), ("other", 5))]
    (tmp_path / "roles.csv").write_text("sentence,label,start\n" + "".join(rows))
    results = run_jobs(write_study(tmp_path, models=models, probing=probing), ["report"])
    summary, probes = results.find_row("edge_layers", task="roles"), results.select("edge_probes")
    assert summary["embedding_f1"] < 0.7 and summary["f1"] > 0.95
    assert summary["expected_layer"] == pytest.approx(1, abs=0.1) and summary["centre_of_gravity"] > 1
    assert probes["mix_weight"].sum() == pytest.approx(1) and probes["mix_weight"].idxmin() == 0
    assert not results.has("code_lengths") and results.find_row("probe_best_layers")["layer"] > 0


def test_sentences_that_a_masked_model_cannot_take_are_counted_and_other_models_are_left_out(tmp_path):
    texts = [f"owl {n} {'hunts ' * (20 if n % 4 == 0 else 1)}" for n in range(60)]
    tiny_masked(tmp_path / "bert", texts, window=12)
    rows = [f"{text},{label},{place}\n" for text in texts for label, place in (("noun", 1), ("verb", 3))]
    (tmp_path / "words.csv").write_text("sentence,label,start\n" + "".join(rows))
    (tmp_path / "text.txt").write_text("\n".join(texts))
    task = {"task": "spans", "source": "words.csv"}
    models = [
        {"name": "bert", "type": "masked", "source": "./bert", "erase": task | {"layer": 1, "method": "inlp"}},
        {"name": "bigram", "type": "ngram", "order": 2, "corpus": "text.txt"},
    ]
    probing = {"tasks": task | {"name": "classes"}, "layers": [0, 1], "code_length": False, "edge_updates": 5}
    results = run_jobs(write_study(tmp_path, models=models, probing=probing))
    probe, notes = results.find_row("probes", task="classes"), " ".join(results.notes)
    assert probe["n_missing"] > 0 and probe["n_examples"] + probe["n_missing"] == 24
    # INLP stops by the validation sentences. On the few test sentences, a probe is at chance only on average.
    assert list(results.select("probes")["valid_accuracy"]) == [1, 0.5] and probe["accuracy"] == 1
    assert "lost 30 examples of 120" in notes and "bigram was left out of probing" in notes
    assert "'edge_updates' has no effect" in notes and "left out of erasure" not in notes
    assert results.find_row("erasure", condition="intact")["n_tokens"] == 3 * probe["n_examples"] / 2


def make_task(*splits):
    """Each split is a string of `word/LABEL`, and each word a sentence."""
    pairs = [[each.split("/") for each in split.split()] for split in splits]
    labelled = [
        [LabelledSentence(Sentence.from_text(word), [Example(label, ((0, 1),))]) for word, label in split]
        for split in pairs
    ]
    return Task.from_splits("toy", labelled)


def test_the_controls_that_need_no_network():
    task = make_task("run/V run/V run/N owl/N bat/N saw/V saw/N", "run/N", "run/N Run/V saw/V vole/X")
    assert [task.classes[label] for label in controls.predict_by_word(task)] == ["V", "N", "N", "N"]
    assert {task.classes[label] for label in controls.predict_majority(task)} == {"N"}
    task = make_task(" ".join(f"w{n}/{'A' if n % 10 else 'B'}" for n in range(2000)), "w1/C", "w1/C w2/C")
    labels = controls.draw_control_labels(task, 1)
    assert list(labels[-3:]) == list(labels[[1, 1, 2]]) and np.mean(labels == 1) == pytest.approx(0.1, abs=0.02)
    assert abs(np.corrcoef(labels[:2000], task.labels[:2000])[0, 1]) < 0.07


def test_the_features_of_a_pair_are_the_means_of_its_spans_words(folder):
    texts = [f"The naïve baker {'really ' * (n % 3)}laughs {n}" for n in range(70)]
    examples = [Example("a", ((0, 3), (3, 4))), Example("b", ((4, 5), (1, 2)))]
    labelled = [LabelledSentence(Sentence.from_text(text), examples[: n % 3]) for n, text in enumerate(texts)]
    task = Task.from_splits("toy", [labelled[:60], labelled[60:65], labelled[65:]])
    model = gardenpath.load_model(folder / "gpt2")
    encoder = loading.find_encoder(model._settings, model._scorer)
    states = store_states(encoder, encoder.prepare_inputs(task.sentences), [1])
    words = gardenpath.compute_hidden_states(model, texts, pooling="last").layers[1]
    expected = [np.concatenate([words[start:stop].mean(axis=0) for start, stop in spans]) for spans in task.spans]
    with write_features(task, states.inputs, states.layers[1], "last") as features:
        np.testing.assert_allclose(np.load(features.path), expected, atol=1e-5)


def test_an_interval_is_as_wide_as_its_number_of_sentences_makes_it():
    is_right = np.random.default_rng(0).random(400) < 0.7
    estimate = SentenceBootstrap(np.repeat(np.arange(400), 25), 0.95).estimate_mean(np.repeat(is_right, 25))
    margin = 1.96 * is_right.std() / 20
    assert estimate == pytest.approx((is_right.mean(), is_right.mean() - margin, is_right.mean() + margin), abs=0.006)


def test_each_task_finds_its_source_and_adding_one_repeats_no_run(tmp_path):
    def load(**probing):
        return load_study(write_study(tmp_path, models={"name": "m", **GPT2}, probing=probing))

    tasks = ["upos", "entities", "constituents", {"task": "Case", "source": "ud-ewt"}]
    study = load(source="gum", tasks=tasks, edge_probe=True)
    assert [task.chosen_source for task in study.probing.tasks] == ["gum", "uner-ewt", "gum", "ud-ewt"]
    assert list_linear_runs(study)[0] == list_linear_runs(load(source="gum"))[0]
    assert load(source="own.iob2", tasks="entities").probing.tasks[0].source == str(tmp_path / "own.iob2")
    repeated = ["upos", {"task": "xpos", "name": "UPOS"}]
    for probing, message in [({"tasks": repeated}, "two tasks"), ({"models": "mm"}, "Did you mean 'm'")]:
        with pytest.raises(gardenpath.GardenpathError, match=message):
            load(**probing)


def test_a_model_that_has_none_of_the_layers_is_refused_before_it_is_trained(tmp_path):
    entry = {"type": "lstm", "corpus": "wikitext-2"}
    models = [{"name": "deep", "layers": 3, **entry}, {"name": "flat", **entry}]
    for probing in ({"layers": [1, 3]}, {"layers": 3, "models": "deep"}):
        assert load_study(write_study(tmp_path, models=models, probing=probing)).probing
    with pytest.raises(gardenpath.GardenpathError, match="'flat' has none of the 'layers'.* from 0 to 1"):
        load_study(write_study(tmp_path, models=models, probing={"layers": [2, 3]}))


@pytest.mark.parametrize("model", [{"type": "transformer", "source": "gpt2"}, {"type": "lstm", "source": "lstm"}])
def test_a_loaded_model_that_has_none_of_the_layers_is_refused_before_any_job(folder, tmp_path, model):
    def check(layers):
        models = {"name": "m", **model, "source": str(folder / model["source"])}
        probing = {"source": str(folder / "toy.conllu"), "layers": layers}
        fetch_and_check(load_study(write_study(tmp_path, models=models, probing=probing)))

    check([2, 12])
    with pytest.raises(gardenpath.GardenpathError, match="m has no layer 8.* from 0 to 2"):
        check([8, 12])


def test_an_eraser_decides_whether_a_trained_model_is_scored_again_but_not_whether_it_is_trained(tmp_path):
    def load(**keys):
        entry = {"name": "m", "type": "lstm", "corpus": "wikitext-2", **keys}
        return load_study(write_study(tmp_path, models=entry, probing={})).models[0]

    intact, erased = load(), load(erase=ERASE)
    assert intact.dump_training_settings() == erased.dump_training_settings()
    assert intact.dump_scoring_settings() != erased.dump_scoring_settings()
    with pytest.raises(gardenpath.GardenpathError, match="no layer 2 to erase from"):
        load(erase=ERASE | {"layer": 2})
