"""From the predictions of all runs to their scores, and to which runs count."""

from collections.abc import Iterator

import pandas as pd

from gardenpath.analyses.inductive_bias import PREPARE_TASKS, scores, tables
from gardenpath.analyses.inductive_bias.settings import BiasKeys
from gardenpath.analyses.inductive_bias.tasks.names import CONTROL_TASKS, list_controls
from gardenpath.analyses.jobs import Summary, SummaryJob, Tables
from gardenpath.report.results import Row

MIN_CONTROL_MCC = 0.7  # as in Warstadt et al. (2020)
MIN_CHECK_ACCURACY = 0.9  # as in Warstadt & Bowman (2020)
_ROUNDING_ERROR = 1e-9


def summarise_runs(job: SummaryJob[BiasKeys]) -> Summary:
    stage = job.get_stage(PREPARE_TASKS)
    sentences = stage.tables[tables.SENTENCES.name]
    origins = sentences[["task", "origin"]].drop_duplicates()
    runs = job.tables[tables.RUNS.name].merge(origins, on="task", validate="many_to_one")
    published = tabulate_scores(runs, job.tables[tables.PREDICTIONS.name])
    return Summary(published | {tables.SENTENCES.name: sentences}, checksums=stage.facts["checksums"])


def tabulate_scores(runs: pd.DataFrame, predictions: pd.DataFrame) -> Tables:
    """Return the tables of scores that have any rows. `runs` is the table `RUNS`, with each task's `origin`."""
    key = list(tables.RUNS.key)
    predictions_by_run = predictions.groupby(key)
    controls, ambiguous = [], []
    for run in runs.to_dict("records"):
        rows = predictions_by_run.get_group(tuple(run[column] for column in key))
        test = rows[rows["part"] == "test"]
        run |= {
            "n_sentences": len(test),
            "check_accuracy": scores.compute_check_accuracy(rows[rows["part"] == "check"]),
        }
        if run["task"] in CONTROL_TASKS:
            mcc = scores.compute_control_mcc(test)
            controls.append(run | {"mcc": mcc, "passed": mcc > MIN_CONTROL_MCC - _ROUNDING_ERROR})
        else:
            ambiguous.append(
                run | {"score": scores.compute_bias_score(test), "pair_accuracy": scores.compute_pair_accuracy(test)}
            )

    failed_controls = {(run["model"], run["task"], run["seed"]) for run in controls if not run["passed"]}
    for run in ambiguous:
        reasons = list(_list_reasons_to_leave_out(run, failed_controls))
        run |= {"kept": not reasons, "left_out_because": "; ".join(reasons) or None}

    published = {}
    if ambiguous:
        published[tables.BIAS.name] = pd.DataFrame(ambiguous)[tables.BIAS.column_names]
        published[tables.MEDIANS.name] = _take_medians(published[tables.BIAS.name])
    if controls:
        published[tables.CONTROLS.name] = pd.DataFrame(controls)[tables.CONTROLS.column_names]
    return published


def _list_reasons_to_leave_out(run: Row, failed_controls: set[tuple[str, str, int]]) -> Iterator[str]:
    if pd.notna(run["ignores_case"]) and run["ignores_case"]:
        yield "the model cannot see capitals"
    if run["check_accuracy"] < MIN_CHECK_ACCURACY - _ROUNDING_ERROR:
        yield "it did not learn the ambiguous task"
    for control in list_controls(run["task"]):
        if (run["model"], control, run["seed"]) in failed_controls:
            yield f"it failed {control}"


def _take_medians(runs: pd.DataFrame) -> pd.DataFrame:
    runs = runs.assign(
        score=runs["score"].where(runs["kept"]),
        pair_accuracy=runs["pair_accuracy"].where(runs["kept"]),
        left_out=~runs["kept"],
    )
    medians = runs.groupby([*tables.MEDIANS.key, "n_inoculating", "origin"], sort=False).agg(
        n_kept=("kept", "sum"),
        n_left_out=("left_out", "sum"),
        score=("score", "median"),
        lowest=("score", "min"),
        highest=("score", "max"),
        pair_accuracy=("pair_accuracy", "median"),
    )
    return medians.reset_index()[tables.MEDIANS.column_names]
