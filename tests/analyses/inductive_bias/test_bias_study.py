"""Studies with the key `inductive_bias`."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from bias_rules import LINGUISTIC_RULES, SURFACE_RULES
from builders import FIXTURES, read_table
from in_process import assemble_document, run_jobs
from sklearn.metrics import matthews_corrcoef
from tunable_models import tiny_masked

from gardenpath import GardenpathError
from gardenpath.analyses.curves.declared import collect_declared_scores
from gardenpath.analyses.inductive_bias import tuning
from gardenpath.analyses.inductive_bias.settings import find_idle_settings, list_runs
from gardenpath.analyses.inductive_bias.tasks.msgs import generate_task
from gardenpath.analyses.inductive_bias.tasks.task import Amounts, count_inoculating
from gardenpath.study import load_study

MASKED = {"name": "bert", "type": "masked", "source": "./bert"}


@pytest.fixture
def write_study(write):
    def write_study(models=(MASKED,), **settings):
        return write("study.yaml", json.dumps({"models": models, "inductive_bias": settings}))

    return write_study


def test_runs_that_follow_known_rules_are_scored_and_those_that_fail_a_control_left_out(
    write_study, tmp_path, monkeypatch
):
    morphology, length = LINGUISTIC_RULES["morphology"], SURFACE_RULES["length"]

    def follow_a_rule(model, train, sets, settings, *, seed, **_):
        """Take the first rule that fits. `shallow` cannot learn length with the seed 2, nor anything with 3."""
        rules = (
            [morphology, length] if model.name == "deep" else {1: [length, morphology], 2: [morphology], 3: []}[seed]
        )
        rule = next((rule for rule in rules if all(rule(each.text) == each.label for each in train)), lambda text: True)
        probabilities = {name: np.eye(2)[[int(rule(each.text)) for each in part]] for name, part in sets.items()}
        summary = dict.fromkeys(["n_held_out", "updates", "best_update", "held_out_mcc"], 0)
        return SimpleNamespace(
            probabilities=probabilities, summary=summary | {"n_train": len(train), "learning_rate": 1}
        )

    monkeypatch.setattr(tuning, "fine_tune", follow_a_rule)
    models = [MASKED | {"name": "deep"}, MASKED | {"name": "shallow"}]
    tiny_masked(tmp_path / "bert", ["a"])
    study = write_study(models, tasks="morphology_vs_length", inoculation=[0, 0.1], train_sample=40, test_sample=20)
    results = run_jobs(study, ["tables", "report"])

    runs = read_table(tmp_path / "out/tables/inductive_bias.csv")
    assert list(runs)[:6] == ["model", "task", "inoculation", "seed", "kept", "score"]
    assert runs["score"].tolist() == [1] * 6 + [-1, 1, 0, 1, 1, 0]
    assert runs["kept"].tolist() == [True] * 6 + [True, False, False] * 2
    assert runs["left_out_because"][7] == "it failed length_control"
    assert runs["left_out_because"][8].startswith("it did not learn the ambiguous task; it failed morphology_control")
    assert set(zip(runs["inoculation"], runs["n_inoculating"], strict=True)) == {(0, 0), (0.1, 4)}
    assert set(results.select("inductive_bias_runs")["n_train"]) == {40}

    medians = results.select("inductive_bias_medians", model="shallow")
    assert medians[["score", "highest", "n_kept", "n_left_out"]].to_numpy().tolist() == [[-1, -1, 1, 2], [1, 1, 1, 2]]
    curves = collect_declared_scores(results.tables).query("phenomenon == 'All' and benchmark == 'inductive_bias-0'")
    assert dict(zip(curves["model"], curves["score"], strict=True)) == {"deep": 1, "shallow": -1}
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "leave out 4 of 12 runs" in page and "model-written templates" in page and "were not run" not in page


def test_a_network_learns_the_surface_rule_and_one_that_ignores_case_is_left_out(write_study, tmp_path):
    task = generate_task("morphology_vs_orthography", Amounts(train=160, test=40))
    texts = [sentence.text for sentence in task.train + task.check + task.test]
    tiny_masked(tmp_path / "bert", texts)
    tokenizer = tiny_masked(tmp_path / "uncased", [text.lower() for text in texts]) / "tokenizer.json"
    tokenizer.write_text(json.dumps(json.loads(tokenizer.read_text()) | {"normalizer": {"type": "Lowercase"}}))
    models = [
        MASKED,
        {"name": "uncased", "type": "masked", "source": "./uncased"},
        {"name": "ngram", "type": "ngram", "source": str(FIXTURES / "weather.arpa")},
    ]
    sizes = {"train_sample": 160, "test_sample": 40, "seeds": 1, "learning_rate": 0.01}
    results = run_jobs(write_study(models, tasks="morphology_vs_orthography", controls=False, **sizes))

    cased, uncased = results.select("inductive_bias").to_dict("records")
    assert cased["kept"] and cased["score"] < 0
    assert not uncased["kept"] and "cannot see capitals" in uncased["left_out_because"]
    claims = " ".join(claim.text for claim in assemble_document(results).claims)
    assert "We did not run morphology_control and orthography_control" in claims
    joined = results.select("inductive_bias_predictions", model="bert").merge(
        results.select("inductive_bias_sentences"), on=["task", "part", "number"], validate="one_to_one"
    )
    test = joined[joined["part"] == "test"]
    has_past = test["sentence"].map(LINGUISTIC_RULES["morphology"])
    assert len(test) == 40 and cased["score"] == pytest.approx(matthews_corrcoef(has_past, test["predicted"] == 1))


def test_a_users_task_and_a_control_alone_reach_the_report(write_study, write, tmp_path):
    kinds = ["yes loud,train,1,1", "no soft,train,0,0", "yes soft,test,1,0", "no loud,test,0,1"]
    rows = [f"{number} {kind}\n" for number in range(12) for kind in kinds]
    write("<b>{mine}%.csv", "sentence,split,linguistic,surface\n" + "".join(rows))
    tiny_masked(tmp_path / "bert", rows)
    quick = {"seeds": 1, "epochs": 4, "batch_size": 4, "learning_rate": 0.01, "test_sample": 30}
    results = run_jobs(write_study(tasks="<b>{mine}%.csv", **quick), ["report"])
    assert results.find_row("inductive_bias", task="<b>{mine}%")["kept"]
    assert "'test_sample' is 30, but the task '<b>{mine}%' has only 24" in " ".join(results.notes)
    assert "<b>{mine}" not in (tmp_path / "out/report.html").read_text("utf-8")
    assert "{mine}" not in (tmp_path / "out/paper/numbers.tex").read_text("utf-8")

    results = run_jobs(write_study(tasks="length_control", train_sample=4, **quick), out=tmp_path / "control")
    assert not results.has("inductive_bias") and len(results.select("inductive_bias_controls")) == 1
    assert "length_control" in str(assemble_document(results).displays["inductive_bias_controls"])


def test_the_published_grid_has_the_published_number_of_runs(write_study):
    study = load_study(write_study(tasks="msgs", inoculation=[0, 0.001, 0.003, 0.01], seeds=3))
    assert len({run.name for run in list_runs(study)}) == 267
    assert [count_inoculating(share, 10_000) for share in study.inductive_bias.inoculation] == [0, 10, 30, 100]


def test_a_bare_list_of_tasks_stands_for_the_whole_section(write_study, write):
    bare = write("bare.yaml", json.dumps({"models": [MASKED], "inductive_bias": ["npi", "tense"]}))
    assert load_study(bare).inductive_bias == load_study(write_study(tasks=["npi", "tense"])).inductive_bias


def test_adding_a_task_an_inoculation_or_a_seed_leaves_the_other_runs_as_they_are(write_study):
    before = list(list_runs(load_study(write_study(tasks="position_vs_length", seeds=1))))
    after = list(list_runs(load_study(write_study(tasks=["npi", "position_vs_length"], inoculation=[10, 0], seeds=2))))
    assert len(before) == 3 and all(run in after for run in before)


@pytest.mark.parametrize(("inoculation", "complaint"), [(0.001, "less than one pair"), (400, "replace all 400")])
def test_an_inoculation_that_cannot_be_had_is_refused(inoculation, complaint):
    with pytest.raises(GardenpathError, match=complaint):
        count_inoculating(inoculation, 400)


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"tasks": "reflexives"}, "no task 'reflexives'. Did you mean 'reflexive'"),
        ({"tasks": ["structural", "npi"]}, "two tasks are called 'npi'"),
        ({"tasks": "data/npi.csv"}, "the name 'npi' is taken"),
        ({"tasks": {"name": "npi", "sheet": "one"}}, "'sheet' chooses a worksheet"),
        ({"tasks": []}, "at least 1"),
        ({"tasks": "npi", "inoculation": 1}, "1 is neither a share"),
        ({"tasks": "npi", "inoculation": [0, 2.5]}, "2.5 is neither a share"),
        ({"tasks": "npi", "inoculation": -0.1}, "neither a share"),
        ({"tasks": "npi", "train_sample": 501}, "501 is odd"),
    ],
)
def test_mistakes(write_study, settings, complaint):
    with pytest.raises(GardenpathError, match=f"study.yaml, inductive_bias.*{complaint}"):
        load_study(write_study(**settings))


@pytest.mark.parametrize(
    ("settings", "keys"),
    [
        ({"tasks": "npi", "controls": False, "patience": 5}, ["patience", "controls"]),
        ({"tasks": "length_control", "inoculation": 10}, ["inoculation"]),
        ({"tasks": "msgs", "controls": False, "inoculation": 10, "held_out": 0.1, "patience": 5}, []),
    ],
)
def test_a_setting_that_cannot_act_is_pointed_out(write_study, settings, keys):
    assert [idle.key for idle in find_idle_settings(load_study(write_study(**settings)))] == keys
