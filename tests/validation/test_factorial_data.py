"""Two public factorial experiments, each taken from a study file to its report."""

import json

import numpy as np
import pandas as pd
import pytest
import rdata
from experiments import experiment_from, read_r_values
from in_process import run_jobs

from gardenpath.analyses.factorial.observed import analyse_experiment
from gardenpath.human.design.settings import Design

MODELS = [{"name": "distilgpt2", "type": "transformer", "source": "distilbert/distilgpt2"}]
SAP_READING = {"columns": {"word": "EachWord", "trial": "trialnumber"}, "exclude": {"errors": False}}
SAP_FILE = "data/sap/agreement_data.DERIVED.csv.gz"


def run_study(folder, **entries):
    (folder / "study.yaml").write_text(json.dumps({"models": MODELS, **entries}))
    tables = run_jobs(folder / "study.yaml", ["tables", "report"]).tables
    assert (folder / "out/report.html").is_file()
    return tables


def compare_with_lme4(effects, design, compare):
    both = read_r_values("sap_fits.csv").query("design == @design")
    both = both.merge(effects, on=["roi", "scale", "term"], suffixes=("_lme4", ""), validate="one_to_one")
    assert len(both) == len(effects) > 0
    for column, tolerance in [("estimate", 0.005), ("std_error", 0.02)]:
        gap = (both[column] / both[f"{column}_lme4"] - 1).abs().max()
        compare(f"SAP {design}: greatest relative gap to lme4's {column}", published=0, ours=gap, tolerance=tolerance)


def test_the_agreement_effects_of_the_sap_benchmark(shared, tmp_path, compare):
    """Huang et al. (2024). The raw differences were computed from the file without gardenpath."""
    tables = run_study(
        tmp_path,
        suites={"source": str(shared / "data/sap/items_Agreement.pivot.csv"), "index_from": 1},
        human={"source": str(shared / SAP_FILE), **SAP_READING},
        design={"factors": "pGram", "where": {"Type": "AGREE"}, "critical": "critical"},
    )
    effects = tables["condition_effects"]
    effects = effects.assign(roi=effects["region"].map({"critical": 0, "spillover1": 1, "spillover2": 2}))
    raw = effects.query("scale == 'raw'").set_index("roi")
    for roi, difference in enumerate([18.5, 58.3, 22.0]):
        ours = raw.loc[roi, "plain_difference"]
        compare(f"SAP agreement, raw effect at word {roi}", published=difference, ours=ours, tolerance=0.05)
    compare_with_lme4(effects, "agreement", compare)


def test_the_two_by_two_of_the_sap_benchmark_matches_lme4(shared, compare):
    design = Design(factors=["Type", "pGram"], region="ROI", critical="0")
    experiment = experiment_from(shared / SAP_FILE, (), design, task="self_paced", **SAP_READING)
    effects = analyse_experiment(experiment, design, 0.95)["condition_effects"]
    compare_with_lme4(effects.assign(roi=effects["region"].astype(int)), "crossed", compare)


# Witzel, Witzel & Forster (2012). In file 1, each condition has twelve items, in this order. File 2 swaps each pair.
EASY_AND_HARD = {
    "relative": ["relative_low", "relative_high"],
    "conjunction": ["and_comma", "and_no_comma"],
    "adverb": ["adverb_low", "adverb_high"],
}
PUBLISHED_MS = {  # by Boyce, Futrell & Levy (2020)
    "G": {"relative": 121, "adverb": 216, "conjunction": -7},
    "L": {"relative": 35, "adverb": 48, "conjunction": -5},
}


def write_maze_materials(data, folder):
    """Write the lists and the stimuli. As in the published analysis, `next month` is one region."""
    conditions = [name for pair in EASY_AND_HARD.values() for name in pair]
    lists = [(1 + swap, item + 1, conditions[item // 12 ^ swap]) for swap in (0, 1) for item in range(72)]
    pd.DataFrame(lists, columns=["list", "item", "condition"]).to_csv(folder / "lists.csv", index=False)
    words = pd.concat(map(rdata.read_rds, sorted(data.glob("*.rds"))), ignore_index=True)
    is_moved = (words["multi_word"].fillna("no") == "yes") & (words["mod_word_number"] > 0)
    words = words.assign(condition=words["type"], region=words["mod_word_number"] - is_moved.astype(int))
    words[["item_num", "condition", "sentence", "word_num", "word", "region"]].to_csv(folder / "words.csv", index=False)


@pytest.mark.filterwarnings("ignore:Missing constructor")
@pytest.mark.parametrize("maze", ["G", "L"])
def test_three_maze_experiments_in_the_same_dmdx_files(shared, tmp_path, compare, maze):
    """The published effects come from a Bayesian model of log times, converted back to milliseconds."""
    data = shared / "data/dmdx_maze"
    write_maze_materials(data, tmp_path)
    files = [str(data / f"{maze}_data_{number}.REDACTED.txt") for number in (1, 2)]
    tables = run_study(
        tmp_path,
        human={"source": files, "stimuli": "words.csv", "lists": "lists.csv", "source_lists": [1, 2]},
        design=[
            {"name": name, "factors": "difficulty", "levels": {easy: "easy", hard: "hard"}, "critical": 0}
            for name, (easy, hard) in EASY_AND_HARD.items()
        ],
    )
    effects = tables["condition_effects"].query("critical").set_index(["experiment", "scale"])
    trials = tables["responses"].query("region == '0'").groupby(["condition", "participant", "item"])["rt_ms"].mean()
    for name, published in PUBLISHED_MS[maze].items():
        easy_ms = np.exp(np.log(trials[EASY_AND_HARD[name][0]]).mean())
        estimate, std_error = effects.loc[(name, "log"), ["estimate", "std_error"]]
        # The two models differ, so they are asked to agree within a quarter of a standard error.
        ours, tolerance = easy_ms * np.expm1(estimate), easy_ms * std_error / 4
        compare(f"{maze}-maze, {name}: effect on log times, in ms", published=published, ours=ours, tolerance=tolerance)
