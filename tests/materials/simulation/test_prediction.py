import numpy as np
import pandas as pd
import pytest
from in_process import run_command
from maze_materials import make, read_csv, write_inputs
from tiny_models import unigram_arpa

import gardenpath
from gardenpath import GardenpathError
from gardenpath.materials.simulation.prediction import _drop_words_after_errors


def test_a_run_without_results_gives_the_predicted_effects_and_their_power(tmp_path, monkeypatch):
    write_inputs(tmp_path)
    make(tmp_path, predictions=["(verb;%hard%) > (verb;%easy%)", "(subject;%hard%) > (subject;%easy%)"])
    predict = gardenpath.predict_effects
    monkeypatch.setattr(gardenpath, "predict_effects", lambda study: predict(study, participants=100, runs=12), False)
    printed = run_command("run", tmp_path / "out")
    table = read_csv(tmp_path / "out/results/study/preregistration.csv")
    assert "SIMULATED" in printed.stderr and len(printed.stdout.splitlines()) == 3
    # `stumbled` costs 16 bits and `fell` 6, and the subjects are the same.
    numbers = table[["surprisal_bits", "predicted_ms", "power"]].astype(float).round(3)
    assert numbers[["surprisal_bits", "predicted_ms"]].to_numpy().tolist() == [[10, 120], [0, 0]]
    assert numbers["power"][0] > 0.7 and numbers["power"][1] < 0.3


@pytest.mark.parametrize(("task", "ms_per_bit_at_the_word"), [("maze", 12), ("self_paced", 1)])
def test_factors_give_differences_of_marginal_means_and_of_differences(write, task, ms_per_bit_at_the_word):
    bits = {("a1", "b1"): 2, ("a1", "b2"): 3, ("a2", "b1"): 6, ("a2", "b2"): 11}
    rows = [(item, a + b, a, b, f"Owl{item} now", f"{a}{b}", "ends") for item in range(4) for a, b in bits]
    sheet = pd.DataFrame(rows, columns=["item", "condition", "a", "b", "start", "verb", "end"])
    write("items.csv", sheet.to_csv(index=False))
    write("m.arpa", unigram_arpa({a + b: 2.0**-value for (a, b), value in bits.items()}))
    study = (
        "models: {name: m, type: ngram, source: m.arpa}\nsuites: {source: items.csv, regions: [start, verb, end]}\n"
        f"human: {{source: data, task: {task}}}\n"
    )
    table = gardenpath.predict_effects(write("s.yaml", study + "design: {factors: [a, b], critical: verb}"), runs=1)
    assert table["contrast"].tolist() == ["verb: a", "verb: b", "verb: a:b"]
    assert table["surprisal_bits"].tolist() == pytest.approx([6, 3, 4], abs=1e-4)
    assert (table["predicted_ms"] / ms_per_bit_at_the_word).tolist() == pytest.approx([6, 3, 4], abs=1e-4)
    with pytest.raises(GardenpathError, match="predicts no effect"):
        gardenpath.predict_effects(write("s.yaml", study))


def test_a_late_word_of_a_maze_is_reached_less_often():
    rows = pd.DataFrame({"participant": "a", "trial": np.repeat(range(4000), 3), "word_index": [2, 3, 5] * 4000})
    reached = _drop_words_after_errors(rows, 0.5, np.random.default_rng(1))
    assert (reached["word_index"].value_counts() / 4000).tolist() == pytest.approx([1, 1 / 2, 1 / 8], abs=0.02)
    assert set(reached.query("word_index == 5")["trial"]) < set(reached.query("word_index == 3")["trial"])
