"""Any small study goes through to its report, or stops with a message. All times are SIMULATED."""

import os
import re

import numpy as np
import pytest
from in_process import assemble_document, run_jobs
from small_studies import PLAIN, trials_of, words_of, write_study, write_suite

STUDIES = int(os.environ.get("GARDENPATH_RANDOM_STUDIES", "7"))  # one for each kind of coverage
FORMULAS = [
    PLAIN,
    "(3;%a%) - (3;%b%) > (3;%c%) - (3;%d%)",
    "(*;%a%) > (*;%d%)",
    "(3;%a%) = (3;%b%)",
    "(1;%a%) > (2;%b%)",
]
SURPRISALS = {
    "whole": lambda words, rng: words["bits"],
    "partial": lambda words, rng: words["bits"].mask(rng.random(len(words)) < 0.3),
    "one item": lambda words, rng: words["bits"].where(words["item"] == 1),
    "no critical word": lambda words, rng: words["bits"].where(words["region"] != 3),
    "only critical words": lambda words, rng: words["bits"].where(words["region"] == 3),
    "constant": lambda words, rng: words["bits"] * 0 + 7,
    "reversed": lambda words, rng: 50 - words["bits"],
}


def random_study(folder, seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    items = pick(1, 3, 5, 8)
    words = words_of(items, seed)
    trials = trials_of(words, participants=pick(1, 2, 5, 6), slope=pick(0, 10), seed=seed)
    trials["rt"] += pick(0, 0, 150, -150) * ((trials["condition"] == "a") & (trials["region"] == 3))
    trials = trials[trials["condition"].isin(pick(list("abcd"), list("abcd"), list("ab"), ["a"]))]
    trials = trials[rng.random(len(trials)) < pick(1, 1, 0.5)]
    if rng.random() < 0.15:  # word means
        trials = (
            trials.groupby(["item", "condition", "sentence", "region", "word_index", "word"])["rt"].mean().reset_index()
        )
    # Each kind of coverage leads some study.
    kinds = dict.fromkeys([list(SURPRISALS)[seed % len(SURPRISALS)], *rng.choice(list(SURPRISALS), pick(0, 0, 1, 2))])
    words = words.assign(**{f"{kind} bits": SURPRISALS[kind](words, rng) for kind in kinds})
    entries = {"models": [{"name": k, "type": "table", "source": "bits.csv", "column": f"{k} bits"} for k in kinds]}
    if names := pick([], ["one"], ["one"], ["one", "two"]):
        entries["suites"] = [str(write_suite(folder, pick(*FORMULAS), items=items, name=name)) for name in names]
    if trials["condition"].nunique() > 1 and rng.random() < 0.3:
        entries["design"] = {"critical": "3", "contrasts": "a > b"}
    analysis = {
        "method": pick("ols", "ols", "ols", "mixed"),
        "rt_scale": pick("raw", "raw", "log"),
        "robustness": pick(True, False),
        "formula": pick(None, None, "rt_ms ~ surprisal_bits:length + (1 | item)"),
    }
    return write_study(folder, words, trials, {"task": pick("maze", "self_paced")}, analysis, **entries)


@pytest.mark.parametrize("seed", range(STUDIES))
@pytest.mark.slow
def test_a_random_study_reaches_its_report(tmp_path, seed):
    results = run_jobs(random_study(tmp_path, seed), ["tables", "report"])
    document = assemble_document(results)
    sentences = [document.headline, *document.statements]
    assert len(sentences) >= 1 + len(results.models)
    text = " ".join([*sentences, (tmp_path / "out/paper/methods.md").read_text("utf-8")])
    assert not re.search(r"\b(nan|inf|None)\b|\b1 \w+s\b(?<!ms)", text), text
    for model in results.models:
        slope = results.find_row("fits", model=model, fit="all").get("total_slope", 0)
        assert slope > 0 or "underpredicts" not in set(results.select("effects", model=model).get("verdict", []))


def test_a_single_item_without_a_score_is_counted_in_the_singular(tmp_path):
    words = words_of()
    trials = trials_of(words)
    words["bits"] = words["bits"].mask(words["word"] == "hunts")
    results = run_jobs(write_study(tmp_path, words, trials, suites=str(write_suite(tmp_path, PLAIN))))
    assert "leaving out 1 item that" in assemble_document(results).statements[0]
