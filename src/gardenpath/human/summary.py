"""The summary of what the results files hold, and its lines of text for the user."""

from typing import NotRequired, TypedDict

import pandas as pd

from gardenpath.human import questions
from gardenpath.human.eye_tracking.summary import EyeSummary, format_fixations
from gardenpath.human.measures.listing import TASKS
from gardenpath.human.measures.measure import Measure
from gardenpath.human.readers.columns import SIMULATED
from gardenpath.human.settings import Task
from gardenpath.prose import count_things


class FileSummary(TypedDict):
    """How one results file was read. Its name is left out, since that may identify someone."""

    format: str
    columns: dict[str, str]  # the file's column for each role
    index_from: int  # what the file's word index counts from
    words: int
    other_rows: int  # instructions, questions and forms
    sha256: str  # empty for standard input
    index_counts: NotRequired[str]  # `regions`, if the index does not count words


class MeasureSummary(TypedDict):
    quantity: str
    unit: str
    column: str  # its name in the published tables
    harder_is: int


class TrialSummary(TypedDict):
    """What the results files hold, before any exclusion."""

    files: list[FileSummary]
    task: Task
    words: int
    timed: int  # the words that have a reading time
    participants: int  # 0 if the files hold means over participants
    sentences: int
    errors: int | None  # the words with a wrong answer, or None if answers were not recorded
    median_rt_ms: NotRequired[float]  # if the measure is a time
    measure: NotRequired[MeasureSummary]  # unless it is the time of a key press
    simulated: bool
    questions: NotRequired[questions.QuestionSummary]
    texts: NotRequired[int]  # the number of natural texts, whose sentences `sentences` then counts
    eye_tracking: NotRequired[EyeSummary]
    without_sentence: NotRequired[int]  # the words whose sentence neither the files nor the stimuli give


def summarise_trials(rows: pd.DataFrame, files: list[FileSummary], measure: Measure) -> TrialSummary:
    times = rows["rt_ms"].dropna()
    summary = TrialSummary(
        files=files,
        task=measure.name,
        words=len(rows),
        timed=len(times),
        participants=int(rows.loc[rows["participant"] != "", "participant"].nunique()),
        sentences=int(rows.loc[rows["sentence"] != "", "sentence"].nunique()),
        errors=int((~rows["correct"]).sum()) if rows["correct"].notna().any() else None,
        median_rt_ms=float(times.median()),
        simulated=bool(rows[SIMULATED].any()),
    )
    if "text" in rows:
        summary["texts"] = summary["sentences"]
        summary["sentences"] = len(rows[["text", "sentence_number"]].dropna().drop_duplicates())
    if not measure.is_time:
        del summary["median_rt_ms"]
    if measure.name not in TASKS:
        summary["measure"] = MeasureSummary(
            quantity=measure.quantity, unit=measure.unit.symbol, column=measure.column, harder_is=measure.harder_is
        )
    if without_sentence := int((rows["sentence"] == "").sum()):
        summary["without_sentence"] = without_sentence
    return summary


def format_summary(summary: TrialSummary, *, with_accuracies: bool = True) -> list[str]:
    """Return the summary as lines of text for the user."""
    files, errors = summary["files"], summary["errors"]
    formats = dict.fromkeys(file["format"] for file in files)
    measure = summary.get("measure")
    layouts = dict.fromkeys(_describe_columns(file, measure["column"] if measure else "rt_ms") for file in files)
    index_starts = sorted({_describe_counting(file) for file in files})
    error_rate = "not recorded" if errors is None else f"{errors / summary['timed']:.1%} ({errors:,} words)"
    in_texts = f", in {count_things(summary['texts'], 'text')}" if "texts" in summary else ""
    measured = "timed" if "median_rt_ms" in summary else "with a value"
    lines = [
        f"Format: {', '.join(formats)} ({count_things(len(files), 'file')})",
        f"Measure: {measure['quantity']} ({measure['unit']})"
        if measure
        else f"Task: {summary['task'].replace('_', '-')}",
        *(f"Columns used: {layout}" for layout in layouts),
        f"Word index in the file counts from: {', '.join(index_starts)}",
        f"Participants: {summary['participants'] or 'none (word means)'}",
        f"Words or phrases: {summary['words']:,}, of which {summary['timed']:,} {measured}",
        f"Sentences: {summary['sentences']:,}{in_texts}",
        f"Other rows (instructions, questions, forms): {sum(file['other_rows'] for file in files):,}",
        f"Error rate: {error_rate}",
    ]
    if "median_rt_ms" in summary:
        lines.append(f"Median time: {summary['median_rt_ms']:,.6g} ms")
    if "eye_tracking" in summary and "fixations" in summary["eye_tracking"]:
        lines.append(format_fixations(summary["eye_tracking"]["fixations"]))
    if "without_sentence" in summary:
        lines.append(f"Words or phrases whose sentence is not among the stimuli: {summary['without_sentence']:,}")
    if "questions" in summary:
        lines += questions.format_questions(summary["questions"])
        if with_accuracies:
            lines += questions.format_accuracies(summary["questions"])
    if summary["simulated"]:
        lines.insert(0, "These data are SIMULATED.")
    return lines


def _describe_counting(file: FileSummary) -> str:
    return f"{file['index_from']} (in regions)" if "index_counts" in file else str(file["index_from"])


def _describe_columns(file: FileSummary, measures_column: str) -> str:
    return ", ".join(
        f"{measures_column if role == 'rt_ms' else role} = {name}" for role, name in file["columns"].items()
    )
