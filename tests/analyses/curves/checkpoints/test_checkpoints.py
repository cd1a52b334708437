"""The checkpoints of a training run as a learning curve."""

import shutil

import pandas as pd
import pytest
from builders import DEMO, read_table
from in_process import run_jobs
from tiny_models import tiny_transformer

from gardenpath import GardenpathError, load_model, score_pairs
from gardenpath.analyses.curves.checkpoints.amounts import read_amount
from gardenpath.analyses.curves.checkpoints.runs import tabulate_checkpoints
from gardenpath.study import load_study

RUN = "name: m, type: transformer, source: lab/m"


@pytest.fixture
def tabulate(write):
    def tabulate(*entries):
        text = f"models: [{', '.join(f'{{{entry}}}' for entry in entries)}]\nsuites: hu2020\n"
        table = tabulate_checkpoints(load_study(write("study.yaml", text)).models)
        table = table[["architecture", "checkpoint", "train_steps", "train_tokens"]]
        return [tuple(None if pd.isna(value) else value for value in row) for row in table.itertuples(index=False)]

    return tabulate


@pytest.mark.parametrize(
    ("revision", "steps", "tokens"),
    [
        ("step0", 0, None),
        ("step143000", 143_000, None),
        ("step1000-tokens4B", 1000, 4 * 10**9),
        ("stage1-step928646-tokens3896B", 928_646, 3896 * 10**9),
        ("global_step20k", 20_000, None),
        ("tokens1.1T", None, 11 * 10**11),
        *((name, None, None) for name in ("main", "v1.0", "1000", "checkpoint-5", "stage2-step1000-tokens5B")),
    ],
)
def test_an_amount_is_read_only_from_a_name_that_says_what_it_counts(revision, steps, tokens):
    assert read_amount(revision) == (steps, tokens)


def test_settings_give_the_amounts_that_names_lack(tabulate, notes):
    assert tabulate(f"{RUN}, revision: [main, step10, step0]") == [("m", "step0", 0, None), ("m", "step10", 10, None)]
    assert len(notes) == 1 and "1 of 3 checkpoints are left out" in notes[0] and "main" in notes[0]
    with_settings = (
        f"{RUN}, revision: [main, step0, 007], train_steps: {{main: 143k, 007: 7}}, tokens_per_step: 2097152"
    )
    assert tabulate(with_settings) == [
        ("m", "step0", 0, 0),
        ("m", "007", 7, 14_680_064),
        ("m", "main", 143_000, 299_892_736_000),
    ]


@pytest.mark.parametrize(
    ("entry", "key"),
    [
        ("revision: [step1, step2, main], tokens_per_step: 2M", "train_steps"),
        ("revision: [tokens1B, tokens2B, main]", "train_tokens"),
    ],
)
def test_a_missing_amount_is_asked_for_as_the_others_were_given(tabulate, notes, entry, key):
    assert len(tabulate(f"{RUN}, {entry}")) == 2 and f"Give it with '{key}'" in notes[0]


def test_each_run_has_a_curve_of_its_own(tabulate, notes):
    runs = [f"name: {name}, type: transformer, source: lab/{name}, grid: g, revision: [step1, step2]" for name in "ab"]
    assert [row[0] for row in tabulate(*runs)] == ["g-source-a"] * 2 + ["g-source-b"] * 2
    varied = tabulate(f"{RUN}, revision: [step1, step2], temperature: [1, 2]")
    assert [row[0] for row in varied] == ["m-temperature1.0"] * 2 + ["m-temperature2.0"] * 2
    apart = [f"name: {name}, type: masked, method: left-only, source: lab/{name}, grid: g" for name in "ab"]
    assert tabulate(f"{apart[0]}, train_tokens: 1B", f"{apart[1]}, train_tokens: 1M") == [
        ("g", "b", None, 10**6),
        ("g", "a", None, 10**9),
    ]
    assert tabulate(f"{RUN}, revision: step1, temperature: [1, 2]") == tabulate(*apart) == notes == []
    assert tabulate(*(f"{entry}, train_tokens: 1B" for entry in apart)) == [] and "no learning curve" in notes[0]


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        (f"{RUN}, revision: [a, b], train_steps: [1, 2]", "which revision has which amount"),
        (f"{RUN}, revision: [a, b], train_tokens: 5B", "which revision has which amount"),
        (f"{RUN}, revision: [main, b], train_steps: {{mian: 1}}", "Did you mean 'main'"),
        (f"{RUN}, train_tokens: lots", "not a count"),
        ("name: m, type: transformer, source: ., revision: [step1, step2]", "has no subfolder 'step1'"),
    ],
)
def test_mistakes(tabulate, entry, complaint):
    with pytest.raises(GardenpathError, match=complaint):
        tabulate(entry)


@pytest.mark.parametrize(
    ("folder", "state", "steps"),
    [
        ("checkpoint-2", '{"global_step": 500}', 500),  # renamed after its epoch
        ("best", '{"global_step": 500}', 500),
        ("step7", '{"global_step": 500}', 7),
        ("checkpoint-2", '{"global_step": 5', 2),
        *(("checkpoint-2", text, 2) for text in ("", "[]", '{"global_step": "9"}', '{"global_step": -1}')),
        ("checkpoint-2", f'{{"global_step": {10**30}}}', 2),
    ],
)
def test_the_trainer_says_how_far_a_renamed_folder_was_trained(tabulate, write, folder, state, steps):
    write(f"run/{folder}/trainer_state.json", state)
    write("run/step0/config.json", "{}")
    assert tabulate(f"name: m, type: transformer, source: run, revision: [step0, {folder}]")[1][1:3] == (folder, steps)


def test_a_misspelt_checkpoint_is_not_taken_for_the_final_model_in_silence(tmp_path, notes):
    tiny_transformer(tmp_path / "run/checkpoint-500")
    with pytest.raises(GardenpathError, match="Set 'revision' to one.*Did you mean 'checkpoint-500'"):
        load_model(tmp_path / "run", revision="checkpoint-50")
    with pytest.raises(GardenpathError, match="Set 'revision' to one.*checkpoint-500"):
        load_model(tmp_path / "run")
    tiny_transformer(tmp_path / "run")  # The Trainer saves the final model beside its checkpoints.
    load_model(tmp_path / "run", revision="checkpoint-500")
    assert notes == []
    load_model(tmp_path / "run", revision="checkpoint-50")
    assert len(notes) == 1 and "'revision' has no effect" in notes[0]


def test_checkpoints_in_folders_go_from_a_study_to_a_report_beside_a_trained_grid(write, tmp_path):
    folders = {name: tmp_path / "run" / name for name in ("step0", "checkpoint-50", "step1000")}
    tiny_transformer(folders["step0"], n_inner=8)
    shutil.copytree(folders["step0"], folders["checkpoint-50"])
    tiny_transformer(folders["step1000"], n_inner=16)
    write("run/checkpoint-50/trainer_state.json", "{}")
    pairs = sorted((DEMO / "pairs").iterdir())[0]
    run = "{name: m, type: transformer, source: run, revision: [step1000, step0, checkpoint-50]}"
    grid = f"{{name: n, type: ngram, order: 1, corpus: {{source: {DEMO / 'corpus.txt'}, tokens: [1k, 2k, 3k]}}}}"
    results = run_jobs(write("s.yaml", f"models: [{run}, {grid}]\npairs: {pairs}\n"), ["tables", "report"])

    curves = read_table(tmp_path / "out/tables/learning_curves.csv").query("benchmark == 'own' and phenomenon == 'All'")
    curve = curves.query("architecture == 'm'")
    assert curve["train_steps"].tolist() == [0, 50, 1000] and curve[["train_tokens", "sd"]].isna().all(axis=None)
    assert curve["score"].tolist() == pytest.approx(
        [score_pairs(each, pairs)["correct"].mean() for each in folders.values()]
    )
    assert curve["score"].nunique() == 2 and curves.query("architecture == 'n'")["train_tokens"].min() >= 1000
    assert set(results.tables["extrapolations"]["architecture"]) == set(results.tables["size_steps"]["held"]) == {"n"}
    assert "variance_shares" not in results.tables
    assert "step0, checkpoint-50 give exactly the same scores" in " ".join(results.notes)
    assert {name for name in results.facts["hidden_models"] if name[0] == "m"} == {
        "m-revision-step0",
        "m-revision-checkpoint-50",
    }
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "3 checkpoints of one training run, after 0 to 1,000 steps" in page and "come from 3 models" in page
    assert 'download="checkpoints-steps.pdf"' in page and "checkpoints-tokens" not in page
