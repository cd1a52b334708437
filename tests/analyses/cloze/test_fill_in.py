"""Fill-in tests from a study to its report, with models whose probabilities are known."""

import numpy as np
import pandas as pd
import pytest
from builders import DEMO, read_table
from in_process import run_jobs
from statsmodels.stats.proportion import proportion_confint
from tiny_models import unigram_arpa

from gardenpath.analyses.cloze import tables
from gardenpath.analyses.cloze.scoring import score_blanks
from gardenpath.analyses.cloze.summary import compare_models
from gardenpath.analyses.jobs import label_with_model, stack_tables

OPEN = "item,group,sentence,answer\n1,a,The ___ ran.,vole\n2,a,The ___.,Owl\n3,b,A ___.,hawk\n4,b,A ___.,hawk|mouse\n"
LISTED = "sentence,answer,candidates\nThe ___.,owl,owl|mouse|hawk\nThe ___.,owl,owl|hawk\nThe ___.,vole,vole|mouse\n"


def test_models_are_compared_on_the_words_that_they_share(write):
    # `hawk` would win, but only one model has it. `owl` beats `vole` only together with `Owl`.
    write("wide.arpa", unigram_arpa({"hawk": 0.3, "vole": 0.2, "owl": 0.15, "Owl": 0.15, "mouse": 0.05, ".": 0.1}))
    write("narrow.arpa", unigram_arpa({"mouse": 0.3, "vole": 0.3, "owl": 0.1, ".": 0.2}))
    write("open.csv", OPEN), write("listed.csv", LISTED), write("t.csv", "sentence,word,surprisal_bits\nA,A,1\n")
    models = [f"{{name: {name}, type: ngram, source: {name}.arpa}}" for name in ("wide", "narrow")]
    study = f"models: [{', '.join(models)}, {{name: t, type: table, source: t.csv}}]\nfill_in: [open.csv, listed.csv]"
    results = run_jobs(write("study.yaml", study))

    assert results.select("fill_in_vocabulary")["word"].tolist() == ["mouse", "owl", "vole"]
    ranks = results.select("fill_in_items").fillna({"rank": 0}).groupby(["model", "test"])["rank"].agg(list)
    assert ranks["wide"].to_dict() == {"open": [2, 1, 0, 3], "listed": [1, 0, 1]}
    assert ranks["narrow"].to_dict() == {"open": [2, 3, 0, 2], "listed": [2, 0, 2]}  # A tie is an error.
    assert results.find_row("fill_in_items", model="wide", test="open", item="1")["guess"] == "owl"
    low, high = proportion_confint(1, 3, method="wilson")
    expected = {"n_items": 3, "accuracy": 1 / 3, "low": low, "high": high, "top5_accuracy": 1, "chance": 1 / 3}
    expected |= {"majority": 1 / 3, "n_outside": 1, "n_outside_own": 0, "n_left_only": 1}
    row = results.find_row("fill_in", model="wide", test="open", group="All")
    assert {key: row[key] for key in expected} == pytest.approx(expected)
    assert results.select("fill_in", model="narrow", test="open")["n_outside_own"].tolist() == [1, 0, 1]
    assert results.find_row("fill_in", model="wide", test="listed")["chance"] == 0.5
    notes = " ".join(results.notes)
    assert "open: 1 of 4 items are left out" in notes and "narrow alone rules out 1" in notes
    assert "t was left out of the fill-in tests" in notes


class RandomFiller:
    """Whole numbers of bits make many ties."""

    is_masked = False

    def __init__(self, rng, words):
        self.vocabulary = [word for word in words if rng.random() < 0.8]
        self.bits = rng.integers(1, 200, (30, len(self.vocabulary))).astype(float)

    def score_vocabulary(self, blanks):
        return self.bits[[int(blank.before) for blank in blanks]]


@pytest.mark.parametrize("seed", range(3))
def test_ranks_equal_those_of_a_plain_count_over_the_shared_words(seed):
    rng, words = np.random.default_rng(seed), ["null", "nan", *(f"w{number}" for number in range(299))]
    fillers = {name: RandomFiller(rng, words) for name in "abc"}
    answers = [rng.choice(words, rng.integers(1, 4), replace=False).tolist() for _ in range(30)]
    rows = [
        ("t", str(item), "All", tables.OPEN, number, word, True, f"{item} ", "")
        for item, its_answers in enumerate(answers)
        for number, word in enumerate(its_answers, 1)
    ]
    blanks = pd.DataFrame(rows, columns=tables.BLANKS.column_names)
    own = stack_tables(label_with_model(name, score_blanks(filler, blanks)) for name, filler in fillers.items())
    items = compare_models(blanks, own["fill_in_candidates"], own["fill_in_vocabulary"], 0.95)["fill_in_items"]

    shared = set.intersection(*(set(filler.vocabulary) for filler in fillers.values()))
    expected = []
    for filler in fillers.values():
        for its_answers, row in zip(answers, filler.bits, strict=True):
            bits = dict(zip(filler.vocabulary, row, strict=True))
            best = min((bits[word] for word in its_answers if word in shared), default=None)
            expected.append(0 if best is None else 1 + sum(bits[word] <= best for word in shared - set(its_answers)))
    assert items["rank"].fillna(0).tolist() == expected and 0 in expected


def test_a_grid_gets_a_report_and_learning_curves_even_if_a_test_has_no_item_left(write, tmp_path):
    write("mine%.csv", "sentence,answer,candidates\nThe baker near ___ pilots.,the,the|near\n")
    write("rare.csv", "sentence,answer\nThe ___.,zebra\n")
    grid = f"{{name: n, type: ngram, order: 2, corpus: {{source: {DEMO / 'corpus.txt'}, tokens: [1k, all]}}}}"
    run_jobs(write("study.yaml", f"models: [{grid}]\nfill_in: ['mine%.csv', rare.csv]\n"), ["tables", "report"])
    curves = read_table(tmp_path / "out/tables/learning_curves.csv").query("benchmark != 'perplexity'")
    assert curves[["benchmark", "score"]].to_numpy().tolist() == [["fill_in-mine%", 1], ["fill_in-mine%", 1]]
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert 'download="fill_in.pdf"' in page and "rare: 1 of 1 items are left out" in page
    assert "mine%_accuracy" not in (tmp_path / "out/paper/numbers.tex").read_text("utf-8")


def test_two_tests_may_not_share_a_name(write):
    write("m.arpa", unigram_arpa({"owl": 0.5})), write("a/t.csv", OPEN), write("b/t.csv", OPEN)
    with pytest.raises(SystemExit, match="Two fill-in tests are called 't'"):
        run_jobs(write("study.yaml", "models: [{name: m, type: ngram, source: m.arpa}]\nfill_in: [a, b]\n"))
