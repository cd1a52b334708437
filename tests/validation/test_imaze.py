"""Wilcox, Vani & Levy (2021): their data and surprisals, against lme4 and independently computed effects."""

import re

import numpy as np
import pandas as pd
import pytest
from builders import ROOT, read_table
from experiments import QUICK, experiment_from, get_overall_effect, table_words

from gardenpath.analyses.linking.estimates.fitting import fit_linking_model
from gardenpath.analyses.linking.estimates.underprediction import analyse_model
from gardenpath.analyses.linking.experiment.predictors import add_surprisal
from gardenpath.analyses.linking.regression import Regression
from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.human.readers.imaze_download import check_imaze_download
from gardenpath.stats.contrasts import Contrasts
from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.study import load_study

STUDY = load_study(ROOT / "config/imaze.yaml")
ANALYSIS = AnalysisSettings(length="len", frequency="freq", robustness=False)
MODELS = ["gpt2_large", "grnn", "rnng", "jrnn", "llama"]


def prepare_like_the_study(path, analysis=None):
    human = STUDY.human.model_dump(exclude={"source"})
    return experiment_from(path, read_suites(STUDY.suites), contrasts=STUDY.contrasts, analysis=analysis, **human)


@pytest.fixture(scope="module")
def data(shared):
    return shared / "data/wilcox2021"


@pytest.fixture(scope="module")
def experiment(data, tmp_path_factory):
    path = tmp_path_factory.mktemp("imaze") / "trials.csv"
    trials, predictors = read_table(data / "lmaze_trials.csv"), read_table(data / "published_predictors.csv")
    trials.merge(predictors, validate="many_to_one").to_csv(path)
    return prepare_like_the_study(path, ANALYSIS)


@pytest.fixture(scope="module")
def words(data, experiment):
    return lambda model: table_words(data / "published_predictors.csv", experiment.responses["sentence"], column=model)


@pytest.fixture(scope="module")
def lme4(shared):
    return pd.read_csv(shared / "reference/lme4_fits.csv")


def compare_with_lme4(compare, label, reference, *, estimates, slope_error, log_likelihood, n):
    assert n == reference["n"]
    assert log_likelihood >= reference["loglik"] - 0.1  # A higher likelihood is a better optimum than lme4's.
    figures = {
        "intercept": (reference["intercept"], estimates[0]),
        "surprisal slope": (reference["slope"], estimates[1]),
        "length slope": (reference["len"], estimates[2]),
        "frequency slope": (reference["freq"], estimates[3]),
        "SE of the surprisal slope": (reference["slope_se"], slope_error),
    }
    for name, (lme4s, ours) in figures.items():
        compare(f"lme4, {label}: {name}", published=lme4s, ours=ours, tolerance=0.005 * abs(lme4s))


@pytest.mark.parametrize("model", ["gpt2_large", "grnn", "rnng"])
def test_fits_and_residuals(compare, shared, experiment, words, lme4, model):
    tables = analyse_model(model, experiment, words(model), ANALYSIS, 0)
    default = lme4[(lme4["model"] == model) & lme4["formula"].str.contains("||", regex=False)].set_index("rows")
    for kind, rows in {"all": "each response once", "non_critical": "non-critical words"}.items():
        if rows not in default.index:
            continue
        terms, summary = tables["coefficients"].query("fit == @kind"), tables["fits"].set_index("fit").loc[kind]
        compare_with_lme4(
            compare,
            f"{model}, {rows}",
            default.loc[rows],
            estimates=terms["estimate"].tolist(),
            slope_error=terms["std_error"][1],
            log_likelihood=summary["log_likelihood"],
            n=summary["n"],
        )
        assert summary["singular"] == default.loc[rows, "singular"]

    expected = pd.read_csv(shared / "reference/imaze_residuals.csv").query("model == @model")
    assert tables["residuals"]["n"].tolist() == expected["n"].tolist()
    for ours, reference in zip(tables["residuals"].to_dict("records"), expected.to_dict("records"), strict=True):
        kind = "critical" if ours["critical"] else "non-critical"
        for measure in ("mean_residual_ms", "mean_abs_residual_ms"):
            compare(
                f"lme4, {model}, {kind} words: {measure}", published=reference[measure], ours=ours[measure], tolerance=1
            )
    if model == "gpt2_large":
        overall = get_overall_effect(tables)
        for measure, reference in {"observed_ms": 124, "predicted_ms": 32}.items():
            compare(f"iMaze, {model}, all suites: {measure}", published=reference, ours=overall[measure], tolerance=0.5)


@pytest.mark.parametrize(
    ("row", "label"), [(0, "the authors' rows"), (2, "random intercepts"), (3, "correlated slopes")]
)
def test_the_authors_rows_and_other_random_structures(compare, data, experiment, words, lme4, row, label):
    reference = lme4.loc[row]
    names = {"s": "surprisal_bits", "len": "length", "freq": "frequency", "MD5": "participant", "rt": "rt_ms"}
    formula = "".join(names.get(part, part) for part in re.split(r"(\W)", reference["formula"]))
    if reference["rows"] == "published rows":
        rows = read_table(data / "published_model_rows.csv.gz").rename(columns=names | {"gpt2_large": "surprisal_bits"})
    else:
        rows = add_surprisal(experiment.responses, words("gpt2_large"))
    fit = fit_linking_model(rows, Regression.parse(formula))
    compare_with_lme4(
        compare,
        f"gpt2_large, {label}",
        reference,
        estimates=fit.beta,
        slope_error=fit.covariance[1, 1] ** 0.5,
        log_likelihood=fit.log_likelihood,
        n=fit.n,
    )
    if row == 0:
        compare("Wilcox et al. (2021), gpt2_large: ms per bit", published=11.99, ours=fit.beta[1], tolerance=0.005)


@pytest.mark.parametrize("model", MODELS)
def test_effects(compare, shared, experiment, words, model):
    expected = pd.read_csv(shared / "reference/imaze_effects.csv", index_col="suite")
    tables = analyse_model(model, experiment, words(model), QUICK, 0)
    effects = (
        tables["effects"].merge(tables["consistency"], validate="one_to_one").set_index("suite").loc[expected.index]
    )
    assert len(tables["effects"]) == 16 and effects["n_contrasts"].tolist() == expected["n"].tolist()
    human_columns = {"observed_ms": "human_ms", "human_share": "human_consistency"}
    np.testing.assert_allclose(effects[list(human_columns)], expected[list(human_columns.values())], atol=0.01)

    printed_columns = {"surprisal_bits": f"{model}_bits"}
    if model == MODELS[0]:  # The human figures are the same for every model, so they are printed once.
        printed_columns |= human_columns
    for ours, theirs in printed_columns.items():
        for suite in expected.index:
            compare(
                f"iMaze, {suite}: {theirs}",
                published=expected.loc[suite, theirs],
                ours=effects.loc[suite, ours],
                tolerance=0.01,
            )


def test_one_study_serves_a_file_laid_out_like_the_authors(data, experiment, tmp_path):
    """SIMULATED additions to the extract: G-maze rows, errors, words never reached, and further columns."""
    real = read_table(data / "lmaze_trials.csv")
    some = real.drop_duplicates(["MD5", "sentence"])
    first = some.assign(word_number=0, word=some["sentence"].str.split().str[0])
    added = [
        first[:500].assign(l_maze=False),
        first[500:900].assign(correct="no"),
        first[900:1200].assign(rt="None", correct="no"),
    ]
    pd.concat([real, *added]).assign(group=101, condition="match_sing", region_number=3).to_csv(tmp_path / "full.csv")
    check_imaze_download(tmp_path / "full.csv")
    full = prepare_like_the_study(tmp_path / "full.csv")
    assert full.responses["rt_ms"].equals(experiment.responses["rt_ms"])
    assert full.exclusions.query("rows > 0")["rows"].tolist() == [500, 300, 400]
    assert len(Contrasts(full.responses, full.cells, full.contrasts).units) == 845


@pytest.mark.parametrize(
    ("model", "label"), [("gpt2_large", "GPT-2 large"), ("grnn", "GRNN"), ("jrnn", "JRNN"), ("rnng", "RNNG")]
)
def test_the_manual_gives_the_papers_own_models_as_the_study_analyses_them(data, words, model, label):
    analysis = AnalysisSettings(robustness=False)
    experiment = prepare_like_the_study(data / "lmaze_trials.csv", analysis)
    tables = analyse_model(model, experiment, words(model), analysis, 0)
    slope = tables["coefficients"].query("fit == 'all' and term == 'surprisal_bits'")["estimate"].item()
    effect = get_overall_effect(tables)
    row = (
        f"| {label} | | {slope:.1f} | {effect['predicted_ms']:z.0f} | {effect['observed_ms']:.0f} | "
        f"{effect['underprediction_ms']:.0f} ({effect['low']:.0f} to {effect['high']:.0f}) |"
    )
    assert row in (ROOT / "docs/results.md").read_text("utf-8")
