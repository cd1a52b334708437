"""Tables for people, formatted once for the report, LaTeX and Markdown."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from gardenpath.report.results import SIMULATED_NOTICE, Results
from gardenpath.stats.accuracy import ALL
from gardenpath.stats.effects import UNDER
from gardenpath.stats.matching import EXACT, FILLER, NEAR

ABSENT = "–"
Row = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # what a numeric cell sorts by


@dataclass(frozen=True)
class Display:
    caption: str
    headers: list[str]
    rows: list[list[Cell]]

    @property
    def numeric(self) -> list[bool]:
        return [any(cell.value is not None for cell in column) for column in zip(*self.rows, strict=True)]


Column = Callable[[Row], Cell]


def number(value: float, digits: int = 0) -> str:
    return f"{round(value, digits) + 0.0:,.{digits}f}".replace("-", "−")


def interval(row: Row, low: str = "low", high: str = "high", digits: int = 0, scale: float = 1) -> str:
    return f"{number(row[low] * scale, digits)} to {number(row[high] * scale, digits)}"


def _text(name: str) -> Column:
    return lambda row: Cell({True: "yes", False: "no"}.get(row.get(name), str(row.get(name, ""))))  # type: ignore[arg-type]


def _number(name: str, digits: int = 0, bounds: tuple[str, str] | None = None, scale: float = 1) -> Column:
    def cell(row: Row) -> Cell:
        if not math.isfinite(row.get(name, math.nan)):
            return Cell(ABSENT)
        ends = [number(row[end] * scale, digits) for end in bounds or () if end in row]
        return Cell(number(row[name] * scale, digits) + (f" [{', '.join(ends)}]" if ends else ""), float(row[name]))

    return cell


def _p(name: str) -> Column:
    return lambda row: Cell("< 0.001", row[name]) if row.get(name, 1) < 0.001 else _number(name, 3)(row)


_BOUNDS = ("low", "high")
_MODEL = {"Model": _text("model")}
_EFFECT = {
    "Observed": _number("observed_ms", 0, ("observed_low", "observed_high")),
    "Predicted": _number("predicted_ms", 0, ("predicted_low", "predicted_high")),
    "Underprediction": _number("underprediction_ms", 0, _BOUNDS),
}
_VERDICT = {"Adjusted p": _p("p_adjusted"), "Verdict": _text("verdict")}
_ACCURACY = {
    "Accuracy": _number("accuracy", 3, _BOUNDS),
    "Ties": _number("ties"),
    "Not computable": _number("n_missing"),
}


def displays(results: Results) -> dict[str, Display]:
    found = {}
    for from_times, specifications in ((False, _about_models(results)), (True, _about_times(results))):
        for name, caption, table, columns in specifications:
            rows = [{key: value for key, value in row.items() if pd.notna(value)} for row in table.to_dict("records")]
            cells = [[column(row) for column in columns.values()] for row in rows]
            used = [n for n in range(len(columns)) if any(row[n].text not in ("", ABSENT) for row in cells)]
            if cells:
                caption += f" {SIMULATED_NOTICE}" if from_times and results.simulated else ""
                found[name] = Display(
                    caption, [list(columns)[n] for n in used], [[row[n] for n in used] for row in cells]
                )
    return found


_Specification = tuple[str, str, pd.DataFrame, dict[str, Column]]


def key_numbers(results: Results) -> pd.DataFrame:
    """A row per model with the figures that an abstract would quote."""
    rows = []
    for model in results.models:
        overall, suites = results.overall(model), results.select("effects", model=model)
        row = {
            "model": model,
            "sg_score": results.row("sg_circuits", model=model, circuit=ALL).get("accuracy"),
        }
        row |= {f"slope_{fit}": results.slope(model, fit).get("estimate") for fit in ("all", "non_critical")}
        row |= {key: value for key, value in overall.items() if key not in ("circuit", "verdict")}
        row |= {"suites_underpredicted": (suites["verdict"] == UNDER).sum()} if overall else {}
        row |= {"gain_nats": results.row("model_fit", model=model).get("gain_nats")}
        row |= {"test_perplexity": results.row("models", model=model).get("test_perplexity")}
        for each in results.select("pair_phenomena", model=model, phenomenon=ALL).to_dict("records"):
            row[f"{each['benchmark']}_{each['compare']}_accuracy"] = each["accuracy"]
        rows.append(row)
    return pd.DataFrame(rows).dropna(axis=1, how="all")


def _about_times(results: Results) -> Iterator[_Specification]:
    table, level, unit = results.select, results.level, results.slope_unit
    digits = 1 if unit == "ms/bit" else 4
    in_ms = f"in ms per word, with {level} intervals"
    summary = {
        "SG score": _number("sg_score", 3),
        f"Slope, all ({unit})": _number("slope_all", digits),
        "Slope, non-critical": _number("slope_non_critical", digits),
        **_EFFECT,
        "Predicted share (%)": _number("predicted_share", 0, ("share_low", "share_high"), 100),
    }
    if results.has("coefficients"):
        yield (
            "summary",
            f"Each model's slope, and the mean slowdown over suites {in_ms}.",
            key_numbers(results),
            _MODEL | summary,
        )
    suite, items = {"Suite": _text("suite")}, {"Items": _number("n_items")}
    beside = {
        "With non-critical slope": _number(
            "underprediction_non_critical_ms", 0, ("low_non_critical", "high_non_critical")
        )
    }
    yield (
        "effects",
        f"Slowdown per suite {in_ms}.",
        table("effects"),
        suite | _MODEL | items | _EFFECT | beside | _VERDICT,
    )
    circuit = {"Circuit": _text("circuit")}
    yield (
        "effects_by_circuit",
        f"Slowdown per circuit {in_ms}.",
        table("effects_by_circuit"),
        circuit | _MODEL | _EFFECT | _VERDICT,
    )
    contrast = suite | {"Contrast": _text("contrast")} | _MODEL
    yield (
        "effects_by_contrast",
        f"Slowdown per contrast {in_ms}.",
        table("effects_by_contrast"),
        contrast | _EFFECT | _VERDICT,
    )
    after = suite | {"Regions after": _number("regions_after")} | _MODEL
    yield (
        "effects_after",
        f"Slowdown after the critical region {in_ms}.",
        table("effects_after"),
        after | _EFFECT | _VERDICT,
    )
    residual = {
        "Responses": _number("n"),
        "Mean": _number("mean_residual_ms", 1),
        "Mean size": _number("mean_abs_residual_ms", 1),
    }
    yield (
        "residuals",
        "Residuals of the non-critical fit, in ms.",
        residual_groups(results),
        _MODEL | {"Words": _text("words")} | residual,
    )
    choice = (
        {"Choice": _text("choice")}
        | _MODEL
        | _EFFECT
        | {"Suites underpredicted": _number("suites_underpredicted"), "Note": _text("note")}
    )
    yield "robustness", f"Overall slowdown with one choice changed, {in_ms}.", table("robustness"), choice
    gain = {"Gain (millinats)": _number("gain_nats", 2, _BOUNDS, 1000)}
    beside = {
        "SG score": _number("sg_score", 3),
        "Perplexity on the stimuli": _number("stimulus_perplexity"),
        "Responses": _number("n"),
    }
    yield (
        "model_fit",
        f"Held-out log-likelihood gained per response by adding surprisal, with {level} intervals.",
        table("model_fit"),
        _MODEL | gain | beside,
    )
    against = _MODEL | {"Against": _text("other")} | gain | {"Adjusted p": _p("p_adjusted")}
    yield "model_comparisons", "Paired differences in that gain.", table("model_comparisons"), against
    known = {"Correlation": _number("correlation", 2, _BOUNDS), "Ceiling": _number("ceiling", 2)}
    yield (
        "item_correlations",
        "By-item correlation of predicted and observed slowdown, and the human ceiling.",
        table("item_correlations"),
        suite | _MODEL | items | known,
    )
    shares = {
        "Humans": _number("human_share", 2),
        "This model": _number("model_share", 2),
        "Correlation over suites": _number("correlation", 2),
    }
    yield "consistency", "Share of item contrasts above zero.", table("consistency"), suite | _MODEL | shares
    term = {
        "Fit": _text("fit"),
        "Term": _text("term"),
        "Estimate": _number("estimate", digits + 1, _BOUNDS),
        "t": _number("t", 2),
    }
    yield (
        "coefficients",
        f"Fixed effects of the linking models, with {level} Wald intervals.",
        table("coefficients"),
        _MODEL | term,
    )
    status = {
        "Fit": _text("fit"),
        "Responses": _number("n"),
        "Converged": _text("converged"),
        "Singular": _text("singular"),
        "Note": _text("note"),
    }
    yield (
        "fits",
        "How the fits went. A singular fit has a random effect of no variance.",
        table("fits"),
        _MODEL | status,
    )
    if results.human:
        ledger = [
            {"reason": "Read from the files", "rows": results.human["words"]},
            *table("exclusions").to_dict("records"),
        ]
        ledger.append({"reason": "Left to analyse", "rows": results.human["analysed"]})
        yield (
            "exclusions",
            "What became of every response.",
            pd.DataFrame(ledger),
            {"Reason": _text("reason"), "Responses": _number("rows")},
        )
        used = {
            "Analysed": _number("analysed"),
            "No surprisal": _number("no_surprisal"),
            "Other predictor missing": _number("other_predictor_missing"),
        }
        yield "coverage", "Responses that each model could be fitted on.", table("coverage"), _MODEL | used
    if results.human and results.study.suites and results.has("sentence_matches"):
        matches = table("sentence_matches")
        kinds = (
            matches.groupby("match")
            .agg(sentences=("sentence", "nunique"), responses=("responses", "sum"))
            .reset_index()
        )
        counts = {
            "Match": _text("match"),
            "Sentences": _number("sentences"),
            "Responses": _number("responses"),
        }
        yield "matching", "How the sentences that people read were matched to the suites.", kinds, counts
        inexact = matches[~matches["match"].isin([EXACT, FILLER])].sort_values(
            "match", key=lambda kind: kind != NEAR, kind="stable"
        )
        pair = {
            "Match": _text("match"),
            "As read": _text("sentence"),
            "Stimulus": _text("stimulus"),
            "Of": _text("stimulus_place"),
        }
        yield "inexact_matches", "Sentences that differ from their stimulus.", inexact, pair


def residual_groups(results: Results) -> pd.DataFrame:
    if not results.has("residuals"):
        return pd.DataFrame()
    table, sides = results.select("residuals"), results.select("residuals_by_side")
    parts = [table.assign(words=table["critical"].map({False: "Not critical", True: "Critical"}))]
    return pd.concat([*parts, *([] if sides.empty else [sides.assign(words="Critical, " + sides["side"] + " side")])])


def _about_models(results: Results) -> Iterator[_Specification]:
    table, level = results.select, results.level
    circuit = {"Circuit": _text("circuit")} | _MODEL | {"Suites": _number("n_suites")}
    yield (
        "sg_circuits",
        f"Mean accuracy per circuit, with {level} intervals. All is the SG score.",
        table("sg_circuits"),
        circuit | _ACCURACY,
    )
    suite = (
        {"Suite": _text("suite")}
        | _MODEL
        | {"Items": _number("n_items")}
        | _ACCURACY
        | {"In SG score": _text("in_sg_score")}
    )
    yield "sg_scores", f"Accuracy per suite, with {level} intervals.", table("sg_scores"), suite
    scored = (
        _MODEL | {"Scoring": _text("method"), "Compared": _text("compare"), "Pairs": _number("n_pairs")} | _ACCURACY
    )
    scored["With unknown words (%)"] = _number("oov_share", 0, None, 100)
    group = {"Benchmark": _text("benchmark"), "Phenomenon": _text("phenomenon")}
    yield (
        "pair_phenomena",
        f"Minimal-pair accuracy per phenomenon, with {level} intervals.",
        table("pair_phenomena"),
        group | scored,
    )
    yield (
        "pair_paradigms",
        f"Minimal-pair accuracy per paradigm, with {level} intervals.",
        table("pair_paradigms"),
        {"Paradigm": _text("paradigm")} | scored,
    )
    described = {
        "Family": _text("family"),
        "Source": _text("source"),
        "Revision": lambda row: Cell(row["content"].removeprefix("sha256:")[:10]),
        "Start token": _text("start_token"),
        "Test perplexity": _number("test_perplexity", 1),
        "Unknown words (%)": _number("oov_share", 1, None, 100),
    }
    yield "models", "The models. Unknown words are those of the stimuli.", table("models"), _MODEL | described
