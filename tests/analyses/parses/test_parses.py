"""An RNNG's parses and the checks of its search, in whole studies. The sentences are model-written."""

import json

import numpy as np
import pytest
from builders import FIXTURES, suite_json
from in_process import assemble_document, run_jobs
from text_studies import simulate_readings

import gardenpath
from gardenpath.analyses.overview.report import report_on_models_and_words
from gardenpath.models.rnng import scorer
from gardenpath.report.references import format_bibtex
from gardenpath.report.sections import Widget
from gardenpath.study import load_study

STORED = FIXTURES / "format1/rnng"
BEAMS = {"action_beam": 2, "word_beam": 1, "fast_track": 1}
RNNG = {"name": "rnng", "type": "rnng", "source": str(STORED)}
NGRAM = {"name": "ngram", "type": "ngram", "source": str(FIXTURES / "weather.arpa")}
ITEMS = [
    {"good": [subject, "sleeps near", "the fox."], "bad": [subject, "sleep near", "the fox."]}
    for subject in ("the owl near the voles", "the vole that the owls see")
]


def write_study(folder, **entries):
    (folder / "suite.json").write_text(suite_json(ITEMS, "(2;%bad%) > (2;%good%)"))
    (folder / "study.yaml").write_text(json.dumps(entries))
    return folder / "study.yaml"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    models = [RNNG, RNNG | BEAMS | {"name": "narrow"}, NGRAM]
    settings = {"suites": "suite.json", "shards": 2, "parses": {"per_word": 2, "doubled_sentences": 3}}
    return run_jobs(write_study(tmp_path_factory.mktemp("study"), models=models, **settings))


def test_each_scored_word_has_its_best_parses(results):
    key = ["sentence", "word_index", "word"]
    parses, words = results.select("parses", model="rnng"), results.select("surprisal", model="rnng")
    assert set(results.select("parses")["model"]) == {"rnng", "narrow"}
    assert parses.groupby(key, observed=True)["rank"].agg(list).tolist() == [[1, 2]] * len(words)
    assert set(map(tuple, parses[key].to_numpy())) == set(map(tuple, words[key].to_numpy()))
    critical = parses.query("critical and rank == 1 and sentence.str.contains('voles sleeps')")
    assert critical["word"].tolist() == ["sleeps", "near"]
    assert critical["parse"].iloc[0] == "(S (NP (NP the owl) (PP near (NP the voles))) (VP sleeps"


def test_the_word_by_word_view_shows_the_parses_around_the_first_critical_word(results):
    blocks = [block for section in report_on_models_and_words(results).sections for block in section.blocks]
    (data,) = [block.data for block in blocks if isinstance(block, Widget)]
    assert len(data["parses"]) == 4
    texts = [" ".join(word[0] for word in sentence) for sentence in data["sentences"]]
    before, after, *of_narrow = data["parses"][texts.index("the owl near the voles sleeps near the fox.")]
    assert [before[0], after[0], len(of_narrow)] == ["rnng, before “sleeps”", "rnng, after “sleeps”", 2]
    assert before[2].endswith("(NP the voles") and after[2].endswith("(VP sleeps")


def test_the_effect_of_doubling_the_beams_is_that_of_scoring_twice(results):
    doubled = results.select("doubled_beams", model="narrow")
    sentences = list(doubled["sentence"].unique())
    narrow, wide = (
        gardenpath.score_words(STORED, sentences, cache=False, **{key: size * factor for key, size in BEAMS.items()})
        for factor in (1, 2)
    )
    change = wide["surprisal_bits"] - narrow["surprisal_bits"]
    row = results.find_row("parsers", model="narrow")
    assert len(sentences) == 3 and row["n_words"] == len(change) and change.abs().max() > 0.1
    found = [row["mean_change_bits"], row["mean_absolute_change_bits"], row["largest_change_bits"]]
    np.testing.assert_allclose(found, [change.mean(), change.abs().mean(), change.abs().max()], atol=1e-4)
    assert row["bracket_f1"] == json.loads((STORED / "model.json").read_text())["brackets"]["f1"]
    document = assemble_document(results)
    assert "beam search (action beam 2," in " ".join(claim.text for claim in document.claims)
    assert "{hale2018," in format_bibtex(document.cited_keys)


def test_a_study_searches_its_sentences_once_for_parses_and_surprisals(tmp_path, monkeypatch):
    searched, search = [], scorer.search_sentences
    monkeypatch.setattr(scorer, "search_sentences", lambda *given: searched.append(len(given[2])) or search(*given))
    model = RNNG | {"action_beam": 11}  # No other test has left this model's scores in the cache.
    study = write_study(tmp_path, models=[model], suites="suite.json", parses={"doubled_sentences": 0})
    words = run_jobs(study).select("surprisal")
    assert searched == [4]
    alone = gardenpath.score_words(STORED, list(words["sentence"].unique()), cache=False, action_beam=11)
    np.testing.assert_allclose(words["surprisal_bits"], alone["surprisal_bits"], atol=1e-4)


def test_the_words_of_natural_texts_are_parsed_under_the_names_of_their_sentences(tmp_path):
    simulate_readings().to_csv(tmp_path / "times.csv", index=False)
    human = {"source": "times.csv", "task": "self_paced", "simulated": True}
    analysis = {"method": "ols", "robustness": False}
    results = run_jobs(write_study(tmp_path, models=[RNNG | BEAMS], human=human, analysis=analysis))
    key = ["text", "sentence", "word_index", "word"]
    parses, words = results.select("parses"), results.select("surprisal")
    assert set(map(tuple, parses[key].to_numpy())) == set(map(tuple, words[key].to_numpy()))
    assert parses.query("word == 'Boats'")["parse"].item().split()[-1:] == ["Boats"]
    assemble_document(results)


def test_a_study_of_pairs_reports_the_brackets_alone(tmp_path):
    (tmp_path / "pairs.csv").write_text("good,bad\nthe owl sleeps,the owl sleep\n")
    results = run_jobs(write_study(tmp_path, models=[RNNG], pairs="pairs.csv", parses={"per_word": 1}))
    assert not results.has("parses") and results.find_row("parsers").keys() >= {"bracket_f1", "n_trees"}
    assert "'parses' has no effect, since only the sentences of suites" in " ".join(results.notes)
    assemble_document(results)


def test_an_rnng_gives_a_study_no_work_for_its_other_models(tmp_path):
    masked = {"name": "masked", "type": "masked", "source": "bert-base-cased"}
    with pytest.raises(gardenpath.GardenpathError, match="only with 'method: left-only'"):
        load_study(write_study(tmp_path, models=[RNNG, masked], suites="suite.json"))
    with pytest.raises(gardenpath.GardenpathError, match="nothing to do"):
        load_study(write_study(tmp_path, models=[RNNG]))
