"""Studies of other measures than the time of a key press, and of several at once. All data are SIMULATED."""

import base64
import json
import re
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from in_process import assemble_document, run_jobs
from matplotlib.text import Text
from measured_studies import SLOPES, simulate_measures, write_measured_study

from gardenpath.errors import collect_notes
from gardenpath.pipeline.folder import MARKER, check_folder_is_ours
from gardenpath.pipeline.jobs import reporting
from gardenpath.pipeline.outcome import repeat_warnings
from gardenpath.report.figures import Picture

WORDS, TRIALS = simulate_measures(extra_cost=2, participants=6, items=8)
OF_TIMES = re.compile(
    r"(?<![a-z])(ms|rts?|milliseconds?|slow\w*|fast\w*|(?<!at a )(?<!many )(?<!read \d )(?<!\\)time[sd]?)(?![a-z])",
    re.IGNORECASE,
)


def run(folder, measure, published=(), trials=TRIALS, **entries):
    """Run the study without drawing its figures, which is slow."""
    folder.mkdir(exist_ok=True)
    blank = lambda document, _: {chart.name: Picture(b"", b"", 1) for chart in document.charts}  # noqa: E731
    with mock.patch.object(reporting, "write_figures", blank):
        return run_jobs(write_measured_study(folder, measure, (WORDS, trials), **entries), published)


@pytest.fixture(scope="module")
def n400(tmp_path_factory):
    folder = tmp_path_factory.mktemp("erp")
    return folder / "out", run(folder, "n400", ["tables", "report"], analysis={"robustness": True})


def list_shown_texts(out, results):
    """Yield all that a user can read, but for the study's own keys and the page's code."""
    for path in [*out.glob("tables/*.csv"), *out.glob("paper/**/*.*")]:
        text = path.read_text("utf-8")
        if path.name == "provenance.json":
            text = re.sub(r'"timed(_unit)?":', "", json.dumps(json.loads(text)["human_data"]))  # keys of format 1
        yield f"{path.name} {text}"
    page = (out / "report.html").read_text("utf-8")
    yield from (base64.b64decode(data).decode() for data in re.findall(r'data:text/csv;base64,([^"]+)', page))
    yield re.sub(
        r'<style>.*?</style>|<script(?! type="app).*?</script>|<pre>.*?</pre>|base64,[^"]*', "", page, flags=re.S
    )
    for chart in assemble_document(results).charts:
        yield " ".join([chart.name, *(text.get_text() for text in chart.draw().findobj(Text))])


def test_nothing_speaks_of_an_n400_as_a_time(n400):
    texts = [text.replace("Test Suites and Reading Times", "") for text in list_shown_texts(*n400)]  # our own title
    found = [text[max(0, hit.start() - 40) : hit.end() + 20] for text in texts for hit in OF_TIMES.finditer(text)]
    assert not found, "\n".join(found)
    with_unit = {text.split()[0] for text in texts if "µV" in text or "in microvolts" in text}
    assert {"methods.md", "<!doctype", "condition_means", "condition_effects"} <= with_unit
    numbers = json.loads((n400[0] / "paper/numbers.json").read_text())["models"]["m"]
    assert (
        f"gp@m@observed_uv\\endcsname{{\\ensuremath{{-}}{-numbers['observed_uv']:.2f}}}"
        in (n400[0] / "paper/numbers.tex").read_text()
    )


def test_a_larger_n400_than_predicted_is_underpredicted(n400):
    out, results = n400
    effect = pd.read_csv(out / "tables/effects.csv").iloc[0]
    at_verb = TRIALS[TRIALS["region"] == 3].groupby("condition")["n400"].mean()
    assert effect["observed_uv"] == pytest.approx(at_verb["a"] - at_verb["c"])
    assert effect["observed_uv"] < effect["predicted_uv"] < 0 < effect["low"] < effect["underprediction_uv"]
    assert effect["verdict"] == "underpredicts"
    assert results.find_row("fits", fit="non_critical")["total_slope"] == pytest.approx(SLOPES["n400"], abs=0.04)
    assert "predicts too little" in assemble_document(results).headline
    assert set(results.select("exclusions").query("rows > 0")["reason"]) == {"first word"}
    assert set(results.select("condition_effects")["scale"]) == {"raw"}


def test_a_measure_and_its_mirror_image_give_the_same_findings(tmp_path, n400):
    own = {"name": "negativity", "unit": "a.u.", "harder_is": "higher", "label": "negativity"}
    trials = TRIALS.assign(negativity=-TRIALS["n400"])
    mirrored = run(tmp_path, own, ["tables"], trials, analysis={"robustness": True})
    unchanged = {
        "effects": ["underprediction_ms", "low", "high", "verdict", "p", "predicted_share", "factor_to_reach"],
        "robustness": ["choice", "underprediction_ms", "verdict"],
        "scalar": ["share_reached", "share_within"],
        "consistency": ["human_share", "model_share"],
        "item_correlations": ["correlation", "ceiling"],
        "model_fit": ["gain_nats"],
    }
    for table, columns in unchanged.items():
        pd.testing.assert_frame_equal(mirrored.select(table)[columns], n400[1].select(table)[columns])
    assert "negativity_a_u" in pd.read_csv(tmp_path / "out/tables/responses.csv")


def test_a_model_whose_surprisal_makes_the_n400_smaller_predicts_nothing(tmp_path):
    results = run(
        tmp_path, "n400", trials=TRIALS.assign(n400=-TRIALS["n400"]), design={"contrasts": "a > c", "critical": 3}
    )
    assert results.find_row("effects")["verdict"] == "no negative slope"
    assert "N400 amplitudes do not become more negative" in assemble_document(results).headline


@pytest.mark.slow
def test_each_of_several_measures_has_the_results_that_it_has_alone(tmp_path, n400):
    human = {"rt_ms": [100, 280], "areas": "words", "exclude": {"rt_sd": 50}}
    trials = TRIALS.assign(skipped=TRIALS["skipped"] * (TRIALS["word_index"] > 1))  # so that no trial is empty
    results = run(
        tmp_path, ["gaze", "skipped", "n400"], ["tables", "report"], trials, human=human, analysis={"rt_scale": "log"}
    )
    out = tmp_path / "out"
    effects, alone = (pd.read_csv(folder / "tables/effects.csv") for folder in (out, n400[0]))
    effects = effects.set_index("measure")
    pd.testing.assert_frame_equal(effects.loc[["n400"], alone.columns].reset_index(drop=True), alone, check_dtype=False)
    assert (effects[["observed_ms", "observed_prob", "observed_uv"]].notna() == np.eye(3)).all(axis=None)
    coefficients = pd.read_csv(out / "tables/coefficients.csv")
    assert list(coefficients["response"].unique()) == ["log(rt_ms)", "logit(skipped)", "n400_uv"]
    assert (
        pd.read_csv(out / "tables/exclusions.csv").query("reason == 'slower than 280 ms'")["measure"].item() == "gaze"
    )
    assert [path.name for path in (out / "work/scores/m").iterdir()] == ["1-of-1"]

    dictionary = pd.read_csv(out / "tables/dictionary.csv").query("table == 'effects' and column == 'low'")
    assert dictionary["meaning"].str.extract(r"underprediction_(\w+)")[0].tolist() == ["ms", "prob", "uv"]
    numbers = json.loads((out / "paper/numbers.json").read_text())["models"]["m"]
    assert numbers["skipped_observed_prob"] == pytest.approx(effects.loc["skipped", "observed_prob"])
    settings = json.loads((out / "paper/provenance.json").read_text())["settings"]["human"]
    assert (len(settings["measure"]), settings["rt_ms"]) == (3, [100, 280])
    names = re.findall(r' id="([^"]+)"', (out / "report.html").read_text("utf-8"))
    assert len(names) == len(set(names)) and "table-skipped-condition_effects_logit" in names
    finding = (out / "paper/finding.txt").read_text("utf-8")
    assert all(
        f"{name}: The simulated participants" in finding
        for name in ("Gaze duration", "Skipping rate", "N400 amplitude")
    )
    assert sum("saw an item more than once" in note for note in results.notes) == 1


def test_a_finished_study_of_several_measures_repeats_its_warnings_and_is_known_without_its_marker(tmp_path):
    results, out = run(tmp_path, ["gaze", "n400"], analysis={"method": "ols", "robustness": False}), tmp_path / "out"
    with collect_notes() as printed:
        repeat_warnings(out, [], ["m"], of_results=True)
    assert results.notes and printed == results.notes
    (out / MARKER).unlink()
    check_folder_is_ours(out)


def test_the_words_of_a_region_are_not_added_up(tmp_path):
    design = {"contrasts": "a > c", "critical": 4}  # very quietly
    with pytest.raises(SystemExit, match="gaze durations do not add up"):
        run(tmp_path, "gaze", design=design, analysis={"region_time": "sum"})
    results = run(tmp_path, "gaze", design=design)
    assert any("the mean over those words, and not the region's gaze duration" in note for note in results.notes)
    assert any("not its own gaze duration" in claim.text for claim in assemble_document(results).claims)


def test_a_formula_may_have_a_column_of_the_data_in_place_of_surprisal(tmp_path):
    trials = TRIALS.assign(cloze=2 ** -TRIALS["bits"])
    results = run(tmp_path, "n400", ["report"], trials, analysis={"formula": "n400 ~ cloze"})
    kept = trials[trials["word_index"] > 1]
    slope = results.find_row("coefficients", fit="all", term="cloze")["estimate"]
    assert slope == pytest.approx(np.polyfit(kept["cloze"], kept["n400"], 1)[0])
    assert not results.has("effects") and any("no model is tested" in note for note in results.notes)
