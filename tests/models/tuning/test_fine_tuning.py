"""Fine-tuning tiny networks on a rule that they can learn. All the text here is model-written."""

import itertools
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from tiny_models import tiny_transformer
from tunable_models import tiny_masked

from gardenpath.errors import GardenpathError, collect_notes
from gardenpath.io.files import compute_checksum
from gardenpath.models.babyberta.settings import Babyberta
from gardenpath.models.huggingface.settings import Masked, Transformer
from gardenpath.models.ngram.settings import Ngram
from gardenpath.models.train import train
from gardenpath.models.tuning.classifier import PooledBackbone
from gardenpath.models.tuning.encoding import Item, encode_sets
from gardenpath.models.tuning.examples import Example, hold_out_examples
from gardenpath.models.tuning.fine_tuning import fine_tune
from gardenpath.models.tuning.objective import Classification
from gardenpath.models.tuning.settings import Tuning
from gardenpath.models.tuning.timing import estimate_seconds
from gardenpath.models.tuning.tunable import load_tunable
from gardenpath.models.word_lm.settings import Gpt, Lstm

NOUNS = ["baker", "pilot", "nurse", "singer", "doctor", "sailor"]
EXAMPLES = [
    Example(f"the {subject} {verb} the {other}{ending}", label)
    for subject, other, ending in itertools.product(NOUNS, NOUNS, ["", " at noon"])
    for label, verb in enumerate(["thanked", "greeted"])
]
TEST, TRAIN = EXAMPLES[::7], [example for number, example in enumerate(EXAMPLES) if number % 7]
QUICK = {"epochs": 4, "learning_rate": 0.01, "batch_size": 8, "held_out": 0}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tunable")
    texts = [example.text for example in EXAMPLES]
    (folder / "corpus.txt").write_text("\n".join(texts))
    made = {
        "masked": Masked(name="masked", source=str(tiny_masked(folder / "masked", texts))),
        "causal": Transformer(name="causal", source=str(tiny_transformer(folder / "causal"))),
    }
    small = {"corpus": str(folder / "corpus.txt"), "hidden_size": 16, "layers": 1, "epochs": 1}
    for model in (
        Lstm(name="lstm", embedding_size=16, **small),
        Gpt(name="gpt", heads=2, **small),
        Babyberta(name="babyberta", heads=2, subwords=300, **small),
    ):
        train(model, folder / model.name)
        made[model.name] = model.model_copy(update={"source": str(folder / model.name)})
    return made


def measure_accuracy(outcome, examples):
    return np.mean(outcome.predictions["test"] == [example.label for example in examples])


@pytest.mark.parametrize("name", ["masked", "causal", "lstm", "gpt", "babyberta"])
def test_each_kind_of_network_learns_a_rule_and_its_files_stay_as_they_were(models, name):
    before = compute_checksum(Path(models[name].source))
    outcome = fine_tune(models[name], TRAIN, {"test": TEST, "none": []}, Tuning(**QUICK), seed=1)
    assert measure_accuracy(outcome, TEST) == 1
    assert outcome.probabilities["none"].shape == (0, 2)
    assert compute_checksum(Path(models[name].source)) == before


@pytest.mark.parametrize("name", ["masked", "causal", "lstm", "gpt", "babyberta"])
def test_padding_changes_no_state(models, name):
    tunable = load_tunable(models[name])
    (items,) = encode_sets(tunable, [[Example("the baker", 0), Example("the nurse", 0, "the pilot at noon")]], 128)
    inputs, backbone = [item.inputs[0] for item in items], tunable.backbone()
    for pooling in ("first", "last", "mean"):
        encoder = PooledBackbone(backbone, pooling).eval()
        torch.testing.assert_close(encoder(inputs), torch.cat([encoder([each]) for each in inputs]))


def test_pairs_are_encoded_and_cut_as_by_the_tokenizer_itself(models):
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(models["masked"].source)
    pairs = [("the baker", "the pilot"), ("the nurse " * 9, "at noon"), ("baker", "the pilot " * 9)]
    with collect_notes() as notes:
        (items,) = encode_sets(load_tunable(models["masked"]), [[Example(a, 0, b) for a, b in pairs]], 12)
    for pair, item in zip(pairs, items, strict=True):
        expected = tokenizer(*pair, truncation=True, max_length=12, return_token_type_ids=True)
        assert item.inputs[0] == (expected["input_ids"], expected["token_type_ids"].index(1))
    assert "2 of 3 inputs were cut to 12 tokens" in notes[0]


@pytest.mark.parametrize("frozen", [False, True])
def test_multiple_choices_and_pairs_are_learned(models, frozen):
    verbs = ("thanked", "greeted")
    choices = [Example(each.text[:9], each.label, choices=verbs[::-1] if each.label else verbs) for each in EXAMPLES]
    pairs = [Example(f"the {NOUNS[number % 5]}", each.label, verbs[each.label]) for number, each in enumerate(EXAMPLES)]
    for examples in (choices, pairs):
        outcome = fine_tune(models["masked"], examples, {"test": examples}, Tuning(**QUICK, frozen=frozen), seed=1)
        assert measure_accuracy(outcome, examples) == 1


def test_the_seed_decides_the_result_and_the_labels_of_the_reported_set_do_not(models):
    tuning = Tuning(**QUICK | {"epochs": 2, "held_out": 0.2, "check_every": 5})
    flipped = [replace(example, label=1 - example.label) for example in TEST]
    first, again, other = (
        fine_tune(models["lstm"], TRAIN, {"test": test}, tuning, seed=seed).probabilities["test"]
        for test, seed in [(TEST, 1), (flipped, 1), (TEST, 2)]
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_training_stops_early_and_keeps_the_best_weights(models):
    """The held-out labels are the wrong ones, so the network does best on them before it has learned."""
    wrong = [replace(example, label=1 - example.label) for example in TEST]
    tuning = Tuning(**QUICK | {"epochs": 9, "held_out": 0.1, "check_every": 6, "patience": 5})
    outcome = fine_tune(models["masked"], TRAIN, {"test": TEST}, tuning, seed=1, held_out=wrong)
    checks = [16 * epoch + step for epoch in range(9) for step in (6, 12, 16)]
    assert checks.index(outcome.summary["updates"]) == checks.index(outcome.summary["best_update"]) + 5
    assert outcome.summary["updates"] < checks[-1]
    assert measure_accuracy(outcome, TEST) < 0.8


@pytest.mark.parametrize("frozen", [False, True])
def test_a_killed_run_resumes_to_the_same_result(models, tmp_path, monkeypatch, frozen):
    tuning = Tuning(**QUICK | {"epochs": 2, "held_out": 0.2, "checkpoint_seconds": 0, "frozen": frozen})
    whole = fine_tune(models["masked"], TRAIN, {"test": TEST}, tuning, seed=1)
    compute_loss, calls = Classification.compute_loss, []

    def stop_once(*arguments):
        calls.append(1)
        if len(calls) == 18:
            raise KeyboardInterrupt
        return compute_loss(*arguments)

    monkeypatch.setattr(Classification, "compute_loss", stop_once)
    with pytest.raises(KeyboardInterrupt):
        fine_tune(models["masked"], TRAIN, {"test": TEST}, tuning, seed=1, checkpoint=tmp_path / "run")
    resumed = fine_tune(models["masked"], TRAIN, {"test": TEST}, tuning, seed=1, checkpoint=tmp_path / "run")
    assert len(calls) == whole.summary["updates"] + 1
    assert np.array_equal(resumed.probabilities["test"], whole.probabilities["test"])
    assert resumed.summary == whole.summary


def test_held_out_examples_take_their_whole_group_and_their_share_of_each_class():
    examples = [Example(f"text {number // 2}", int(number >= 40)) for number in range(200)]
    kept, held_out = hold_out_examples(examples, 0.1, seed=3)
    assert not {example.text for example in kept} & {example.text for example in held_out}
    assert (len(kept), np.bincount([example.label for example in held_out]).tolist()) == (180, [4, 16])


def test_an_epoch_has_each_example_once_in_batches_of_similar_length():
    rng = np.random.default_rng(0)
    items = [Item([number], int(length), 0) for number, length in enumerate(rng.integers(3, 40, 1001))]
    batches = Classification(items, [], 8).draw_batches(rng)
    assert sorted(item for batch in batches for item in batch) == items
    padded = sum(len(batch) * max(item.length for item in batch) for batch in batches)
    assert padded < 1.06 * sum(item.length for item in items)


def test_what_cannot_be_learned_is_refused(models):
    with pytest.raises(GardenpathError, match="fewer than two classes"):
        fine_tune(models["masked"], EXAMPLES[::2], {}, Tuning(), seed=1)
    with pytest.raises(GardenpathError, match="same number of choices"):
        fine_tune(models["masked"], [Example("a", 0, choices=("b", "c")), Example("a", 1)], {}, Tuning(), seed=1)
    with pytest.raises(GardenpathError, match="no network that can be fine-tuned"):
        fine_tune(Ngram(name="bigram", source="bigram.arpa"), TRAIN, {}, Tuning(), seed=1)


@pytest.mark.parametrize("name", ["masked", "lstm", "babyberta"])
def test_the_estimate_grows_with_the_work_even_before_a_model_is_trained(models, name):
    model = models[name] if name == "masked" else models[name].model_copy(update={"source": None})
    frozen, one, three = (
        estimate_seconds(model, Tuning(**keys), n_train=5000, n_predicted=500, words=10)
        for keys in ({"frozen": True}, {"epochs": 1}, {"epochs": 3})
    )
    assert frozen < one < three


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_reported_as_such(models, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "gardenpath.neural.training.checkpoint.write_atomically", lambda _: nullcontext(Path("/dev/full"))
    )
    with pytest.raises(OSError, match="No space left"):
        fine_tune(models["masked"], TRAIN, {}, Tuning(checkpoint_seconds=0), seed=1, checkpoint=tmp_path / "run")
