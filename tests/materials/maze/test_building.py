import json
import shutil

import pandas as pd
import pytest
from builders import FIXTURES
from in_process import run_command
from maze_materials import make, read_csv, read_folder, write_inputs

import gardenpath
from gardenpath import GardenpathError
from gardenpath.io import datasets
from gardenpath.study import load_study


@pytest.fixture
def folder(tmp_path):
    write_inputs(tmp_path, nasty=True)
    return tmp_path


def test_the_command_writes_matched_distractors_and_a_seed_repeats_them(folder):
    options = ["--fillers", folder / "fillers.txt", "--word-list", folder / "words.txt", "--critical", "verb"]
    options += [folder / "birds.csv", "--model", folder / "model.arpa", "--format", "ibex"]
    printed = run_command("maze", *options, "--out", folder / "a")
    # 8 items of 10 words, 8 fillers of 8 and one of 10, at a second each; 1.5 s a sentence; 2 minutes of instructions
    assert printed.stdout.splitlines() == ["list\tsentences\twords\tminutes", "1\t17\t154\t5", "2\t17\t154\t5"]
    run_command("maze", *options, "--out", folder / "b")
    run_command("maze", *options, "--out", folder / "c", "--seed", "2")
    assert read_folder(folder / "a") == read_folder(folder / "b")
    items = read_csv(folder / "a/items.csv")
    assert (items["distractor"] != read_csv(folder / "c/items.csv")["distractor"]).mean() > 0.5

    assert list(items)[:8] == ["suite", "item", "condition", "word_index", "word", "distractor", "kind", "critical"]
    assert list(read_csv(folder / "a/lists.csv"))[:4] == ["list", "suite", "item", "condition"]
    assert ((items["kind"] == "none") == (items["word_index"] == "1")).all()
    assert set(items.loc[items["critical"] == "true", ["word", "kind"]].agg(" ".join, axis=1)) == {
        "stumbled nonword",
        "fell nonword",
    }
    birds = items.query("suite == 'birds' and kind != 'none'")
    gap = (birds["word"].str.len() - birds["distractor"].str.len()).abs()
    assert (gap <= (birds["kind"] == "word")).all()
    assert birds["distractor"].str.extract(r"(\W*)$").equals(birds["word"].str.extract(r"(\W*)$"))
    shared = birds.query("critical == 'false'").assign(core=birds["distractor"].str.strip(","))
    assert (shared.groupby(["item", "word_index"])["core"].nunique() == 1).all()
    assert not shared.duplicated(["item", "condition", "core"]).any()
    review = read_csv(folder / "a/review.csv")
    assert not review.query("kind == 'word'")["distractor"].duplicated().any()
    assert not review.stack().str.match("[=+@-]").any()


def test_flags_for_snakemake_do_not_stand_in_the_way_of_the_predictions(folder, monkeypatch):
    make(folder)
    monkeypatch.setattr(gardenpath, "predict_effects", lambda study: pd.DataFrame({"power": [0.5]}), False)
    run_command("run", folder / "out", "--dry-run")
    assert not (folder / "out/results").exists()
    assert "--cores 1" in run_command("run", folder / "out", "--cores", "1").stderr
    assert (folder / "out/results/study/preregistration.csv").exists()


def test_the_users_files_and_edits_are_never_lost(folder, notes):
    with pytest.raises(GardenpathError, match="is an input"):
        make(folder, ".", fillers=shutil.copy(folder / "fillers.txt", folder / "items.csv"))
    with pytest.raises(GardenpathError, match="items.csv exists already"):
        make(folder, ".")
    make(folder, formats=["ibex", "pcibex"])
    study = folder / "out/study.yaml"
    study.write_text(study.read_text() + "title: Mine\n")
    (folder / "out/texts.yaml").write_text("consent: May we <ask> you?")
    (folder / "out/data/first.csv").touch()
    make(folder)
    assert load_study(study).title == "Mine" and not (folder / "out/pcibex/main.js").exists()
    assert "May we &lt;ask&gt; you?" in (folder / "out/ibex/items.js").read_text()
    assert not any("earlier ones" in note for note in notes)
    make(folder, variant="l-maze")
    assert "title: Mine" in (folder / "out/study.yaml.edited").read_text() and load_study(study).human.where == {}
    assert any("are of the earlier ones" in note for note in notes)


def test_a_study_hands_on_its_models_and_design(folder):
    entry = {
        "models": [{"name": "007", "type": "ngram", "source": "model.arpa"}],
        "suites": [{"source": "birds.csv", "name": "owls"}],
        "design": {"critical": "3", "contrasts": "hard > easy"},
        "human": "later.csv",
        "analysis": {"method": "ols"},
    }
    (folder / "own.yaml").write_text(json.dumps(entry))
    items = gardenpath.make_maze(
        folder / "model.arpa", folder / "own.yaml", folder / "out", task="self_paced", formats="ibex"
    )
    assert set(items.loc[items["critical"], "word"]) == {"stumbled", "fell"} and set(items["kind"]) == {"none"}
    study = load_study(folder / "out/study.yaml")
    assert (study.models[0].name, study.suites[0].name, study.analysis.method) == ("007", "owls", "ols")
    assert (study.design[0].critical, study.design[0].where) == (["verb"], {"suite": ["owls"]})


def test_without_a_network_all_but_jspsych_is_written(folder, notes, monkeypatch):
    def fail(name):
        raise GardenpathError("Could not download it.")

    monkeypatch.setattr(datasets, "fetch_dataset", fail)
    make(folder, task="self_paced", formats="jspsych")
    assert (folder / "out/jspsych/index.html").exists() and "--jspsych" in notes[-1]


def test_a_stored_record_keeps_its_distractors(folder):
    stored = FIXTURES / "format1/maze"
    shutil.copytree(stored, folder / "stored")
    options = {"variant": "l-maze", "formats": "ibex", "practice": "none", "predictions": "(2;%b%) > (2;%a%)"}
    items = gardenpath.make_maze(FIXTURES / "weather.arpa", stored / "weather.csv", folder / "stored", **options)
    assert items["distractor"].tolist() == ["x-x-x", "zorf", "blinted.", "x-x-x", "zorf", "plif."]
    (folder / "stored/maze.json").write_text('{"format": 2}')
    with pytest.raises(GardenpathError, match="Upgrade"):
        gardenpath.make_maze(FIXTURES / "weather.arpa", stored / "weather.csv", folder / "stored", **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"critical": "vreb"}, "Did you mean 'verb'"),
        ({"factors": ["condition", "length"], "critical": "verb"}, "'length'"),
        ({"factors": "length"}, "needs a critical region"),
        ({"task": "self_paced", "second_try": True}, "'second_try' has no effect"),
        ({"variant": "g-maze", "nonword_share": 0.2}, "'nonword_share' has no effect"),
        ({"save": "jatos"}, "for the format jspsych"),
        ({"jspsych": __file__, "save": "jattos"}, "write file, jatos"),
        ({"completion_url": "javascript:alert(1)"}, "starts with https"),
        ({"jspsych": __file__}, "is not jsPsych"),
    ],
)
def test_a_setting_that_cannot_act_is_refused_before_anything_is_written(folder, options, message):
    with pytest.raises(GardenpathError, match=message):
        make(folder, **options)
    assert not (folder / "out").exists()
