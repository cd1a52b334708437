"""Real labs' files, against counts that were made without gardenpath."""

import pandas as pd
import pytest
from experiments import experiment_from, table_words
from tiny_models import unigram_arpa

from gardenpath import read_trials, score_words
from gardenpath.analyses.linking.estimates.underprediction import analyse_model
from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.human.design.settings import Design
from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.stimuli.suites.settings import SuiteSource


@pytest.fixture
def folder(shared):
    return shared / "data/lab_files"


@pytest.mark.parametrize(
    ("name", "task", "participants", "words", "timed", "total_ms", "wrong"),
    [
        ("ibex_maze.txt", "maze", 4, 888, 744, 895_608, 15),
        ("pcibex_maze.csv", "maze", 1, 19, 8, 14_540, 1),
        ("pcibex_self_paced.csv", "self_paced", 3, 2492, 2492, 4_652_972, 0),
        ("jspsych_maze.csv", "maze", 12, 10_413, 10_413, 11_493_160, 321),
        ("hahn2022_s3_maze.tsv", "maze", 34, 19_019, 19_019, 20_649_292, 464),
    ],
)
def test_results_files(folder, compare, name, task, participants, words, timed, total_ms, wrong):
    table = read_trials(folder / name)
    for what, counted, ours in (
        ("participants", participants, table["participant"].nunique()),
        ("words", words, len(table)),
        ("timed words", timed, table["rt_ms"].count()),
        ("sum of times", total_ms, table["rt_ms"].sum()),
        ("wrong answers", wrong, (~table["correct"]).sum()),
    ):
        compare(f"{name}: {what}", published=counted, ours=ours, tolerance=0)
    assert table.attrs["summary"]["task"] == task
    assert not table["sentence"].str.contains("%2C").any()
    for row in table.itertuples():
        assert row.sentence.split()[row.word_index - 1 :][: row.n_words] == row.word.split()


def test_a_design_without_a_suite(folder):
    path = folder / "hahn2022_s3_maze.tsv"
    experiment = experiment_from(path, design=Design(critical="REGION_3_0", contrasts="condition_2 > condition_0"))
    rows = experiment.responses
    words = rows[["sentence", "start", "end"]].drop_duplicates().assign(surprisal_bits=lambda w: w["start"] % 7)
    effects = analyse_model("m", experiment, words, AnalysisSettings(method="ols", robustness=False), 0)["effects"]
    raw = pd.read_csv(path, sep="\t").query("Region == 'REGION_3_0' and correct == 'yes'")
    means = raw.pivot_table("rt", "item", "condition")
    assert effects["observed_ms"].item() == pytest.approx((means["condition_2"] - means["condition_0"]).mean())
    assert experiment.exclusions["rows"].sum() + len(rows) == 19_019


def test_the_ucl_regression(folder, compare):
    path = folder / "ucl_word_means.csv"
    formula = "rt_ms ~ (Subtlex_log10 + length + context_length)^2 + surprisal_bits"
    analysis = AnalysisSettings(formula=formula, method="ols", standard_errors="classical")
    experiment = experiment_from(path, analysis=analysis, exclude={"words_with": ".,'"})
    words = table_words(path, experiment.responses["sentence"], column="s_GPT2")
    slope = analyse_model("m", experiment, words, analysis, 0)["coefficients"].query(
        "fit == 'all' and term == 'surprisal_bits'"
    )
    compare("UCL corpus: words in the regression", published=1466, ours=slope["n"].item(), tolerance=0)
    compare("UCL corpus: ms per bit of GPT-2", published=0.62838, ours=slope["estimate"].item(), tolerance=5e-6)
    compare("UCL corpus: t of that slope", published=2.335, ours=slope["t"].item(), tolerance=5e-4)


def test_natural_stories(folder, write):
    path = folder / "natural_stories_words.tsv"
    table = score_words(write("m.arpa", unigram_arpa({"the": 0.5})), path, word_column="word", text_column="item")
    assert table["sentence_id"].nunique() == 10
    assert table["word"].tolist() == [line.split("\t")[0] for line in path.read_text().splitlines()[1:]]
    assert len(table) == 10_256


def test_suite_files(folder):
    paths = ("../hu2020/mvrr.json", "suite_region_rows.csv", "suite_region_columns.csv", "suite_no_predictions.json")
    published, rows, columns, bare = read_suites(SuiteSource(source=str(folder / path)) for path in paths)
    assert rows.stimuli == published.stimuli
    assert columns.region_names == bare.region_names and bare.predictions == []
    assert columns.stimuli == bare.stimuli and len(columns.items) == 24


@pytest.mark.parametrize(
    ("name", "findings"),
    [
        ("ibex_maze.txt", []),
        ("pcibex_maze.csv", []),
        ("jspsych_maze.csv", ["Times of 0 ms"]),
        ("pcibex_self_paced.csv", ["Times of up to 840,029 ms"]),
    ],
)
def test_only_what_is_wrong_with_a_file_is_pointed_out(folder, notes, name, findings):
    experiment_from(folder / name, exclude={"repeats": True})
    assert [note.split(" are ")[0] for note in notes] == findings
