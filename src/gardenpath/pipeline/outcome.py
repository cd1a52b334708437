"""What the user is told when Snakemake has ended: the warnings, or why the run failed."""

import re
import shutil
from pathlib import Path

from gardenpath.errors import DISK_FULL, log
from gardenpath.io.files import read_json
from gardenpath.pipeline.folder import ERROR_SUFFIX, GATHERED
from gardenpath.pipeline.jobs.notes import merge_notes_of_measures, merge_notes_of_models
from gardenpath.pipeline.jobs.stage_files import FACTS, is_stage, list_measures
from gardenpath.pipeline.progress.screens import remove_control_characters
from gardenpath.pipeline.snakemake_process import SnakemakeRun

_NEARLY_FULL_BYTES = 2**20
_MAX_MESSAGES = 5
_MEASURE_LABEL = re.compile(r"^\[.*?\] ")
_ERROR_PREFIX = re.compile(r"^(\S+: error|Error): ")


def repeat_warnings(folder: Path, logs: list[Path], models: list[str], of_results: bool) -> None:
    """Give the warnings in these jobs' logs, and if `of_results` those that the gathered results hold."""
    notes = _read_notes(folder / GATHERED) if of_results and is_stage(folder / GATHERED) else []
    of_logs = []
    for file in logs:
        for warning in re.findall("(?m)^Warning: (?!An unexpected error:)(.*)", file.read_text("utf-8", "replace")):
            # The results put the model's name before a warning from its training, and may leave out the measure's.
            if not any(note.endswith((warning, _MEASURE_LABEL.sub("", warning))) for note in notes):
                of_logs.append(warning)
    for note in merge_notes_of_models([*notes, *of_logs], models):
        log.warning(note)


def _read_notes(stage: Path) -> list[str]:
    if measures := list_measures(stage):
        return merge_notes_of_measures({measure: _read_notes(stage / measure) for measure in measures})
    return list(read_json(stage / FACTS)["notes"])


def warn_of_stale_report(folder: Path, jobs: set[str]) -> None:
    """Warn if a run for a target such as `tables` has left the report as it was."""
    has_new_results = bool(jobs - {"tables", "check"})
    if (folder / "report.html").exists() and has_new_results and "report" not in jobs:
        log.warning(
            "The report, with its figures and its paper folder, is from an earlier run. To bring it up to date, run "
            "the study without naming a target."
        )


def take_job_errors(folder: Path) -> dict[str, str]:
    """Return the message that each failed job left, and delete its file, since it may name a participant's file."""
    errors = {}
    for file in sorted(folder.glob(f"logs/*{ERROR_SUFFIX}")):
        errors[file.stem] = file.read_text("utf-8")
        file.unlink()
    return errors


def explain_failure(folder: Path, run: SnakemakeRun, job_errors: dict[str, str]) -> str:
    if not job_errors and shutil.disk_usage(folder).free < _NEARLY_FULL_BYTES:  # not even a message could be saved
        return DISK_FULL
    messages = _list_failed_jobs(run, job_errors) or [_find_snakemakes_complaint(run)]
    if len(messages) > _MAX_MESSAGES:
        place = "in the log" if run.log else "above"
        messages[_MAX_MESSAGES:] = [f"{len(messages) - _MAX_MESSAGES} more errors stand {place}."]
    if (folder / "report.html").exists():
        messages.append(f"(The report in {folder} is from an earlier run.)")
    return "\n".join(messages)


def _list_failed_jobs(run: SnakemakeRun, job_errors: dict[str, str]) -> list[str]:
    state_of = {name: job.state for name, job in run.tracker.jobs.items()}
    # A job that failed once may have finished at its second try.
    messages = list(dict.fromkeys(text for name, text in job_errors.items() if state_of.get(name) != "finished"))
    return messages + [
        f"The job {name} stopped without a message. It may have run out of memory or time. The next run goes on "
        "from here."
        for name, state in state_of.items()
        if state == "failed" and name not in job_errors
    ]


def _find_snakemakes_complaint(run: SnakemakeRun) -> str:
    if run.tracker.errors:
        return f"Snakemake stopped: {remove_control_characters(run.tracker.errors[0]).strip()}"
    if run.log is None:
        return "Snakemake stopped. The reason should stand above."
    # There is no event for a mistake in Snakemake's flags, or for any other before the workflow has been read.
    lines = remove_control_characters(run.log.read_text("utf-8", "replace")).strip().splitlines()
    if run.tracker.plan is None and lines:
        return f"Snakemake stopped: {_ERROR_PREFIX.sub('', lines[-1])}"
    return "Snakemake stopped without a message. It may have been killed. The next run goes on from here."
