"""What every script shares: the study, its inputs and output, a log, and errors worded for the user."""

import logging
import pkgutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gardenpath.analyses.interface import Step
from gardenpath.analyses.listing import STEPS
from gardenpath.errors import (
    DISK_FULL,
    INTERRUPTED_STATUS,
    GardenpathError,
    collect_notes,
    is_disk_full,
    log,
    send_log_to,
    shorten_error,
)
from gardenpath.io.contracts import TableContract
from gardenpath.io.files import make_file_name, write_atomically, write_text
from gardenpath.models.settings import ModelSettings
from gardenpath.pipeline.folder import ERROR_SUFFIX
from gardenpath.pipeline.jobs.notes import label_message
from gardenpath.pipeline.jobs.stages import StoredStage, load_stage, save_measures, save_stage
from gardenpath.pipeline.progress.events import send_progress_of
from gardenpath.pipeline.records import JobRecord
from gardenpath.pipeline.starting.garbage import collect_garbage_rarely
from gardenpath.report.measures.wording import Wording
from gardenpath.study import Study

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class JobContext:
    """`notes` gathers the warnings that are logged while the job runs.

    While a job works on one of several measures, `measure` is its name and `folder` takes its stage.
    """

    snakemake: Any
    study: Study
    notes: list[str]
    measure: str | None = None
    folder: Path | None = None

    @property
    def step(self) -> Step:
        """The step of an analysis that this job runs."""
        return STEPS[self.snakemake.params.step]

    @property
    def model(self) -> ModelSettings:
        """The model of this job. If the workflow trained it, its source is the folder that it went into."""
        models: dict[str, ModelSettings] = {make_file_name(model.name): model for model in self.study.models}
        model, trained = models[self.snakemake.wildcards.model], self.snakemake.input.get("trained")
        return model.model_copy(update={"source": trained[0]}) if trained else model

    @property
    def output(self) -> Path:
        return self.folder or Path(self.snakemake.output[0])

    @property
    def shard(self) -> tuple[int, int]:
        """Which part of the stimuli this job scores, counted from 0, and how many parts there are."""
        return int(self.snakemake.wildcards.shard) - 1, int(self.snakemake.wildcards.shards)

    def load_inputs(self, name: str) -> list[StoredStage]:
        return [load_stage(Path(folder), self.measure) for folder in self.snakemake.input.get(name, [])]

    def load_stages(self, steps: Iterable[Step]) -> dict[str, StoredStage]:
        """Return the stages of those of these preparing steps that the study runs."""
        return {step.name: stage for step in steps for stage in self.load_inputs(step.name)}

    def run_step(self, work: Callable[["JobContext"], None]) -> None:
        """Do the work of this job's step, once or for each measure."""
        if self.step.runs_for_each_measure:
            self.run_for_each_measure(work)
        else:
            work(self)

    def run_for_each_measure(self, work: Callable[["JobContext"], None]) -> None:
        """Do work that saves a stage, each time with a study of one measure."""
        studies = self.study.split_by_measure()
        if not studies:
            with speak_of_measure(self.study):
                work(self)
            return
        with write_atomically(self.output) as scratch:
            for name, study in studies.items():
                with collect_notes() as notes, speak_of_measure(study, name):
                    work(replace(self, study=study, notes=notes, measure=name, folder=scratch / name))
            save_measures(studies, scratch)

    def call_step(self, job_type: type, **fields: object) -> Any:
        """Call the function of this job's step, with a job of the type that it takes."""
        step = self.step
        job = job_type(study=restrict_study(self.study, step), stages=self.load_stages(step.needs), **fields)
        return pkgutil.resolve_name(step.function)(job)

    def save(
        self, tables: Mapping[str, "pd.DataFrame"], contracts: Iterable[TableContract], facts: object = None
    ) -> None:
        model = self.model.name if self.snakemake.wildcards.get("model") else None
        save_stage(StoredStage(tables, facts, list(dict.fromkeys(self.notes)), model), contracts, self.output)


@contextmanager
def speak_of_measure(study: Study, name: str | None = None) -> Iterator[None]:
    """Put the warnings and errors of the block into the measure's own terms. With a name, they start with it."""
    wording = Wording(study.measure)

    def reword(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.WARNING:
            record.msg, record.args = label_message(wording.reword(record.getMessage()), name), ()
        return True

    log.addFilter(reword)
    try:
        yield
    except GardenpathError as error:
        error.args = (label_message(wording.reword(str(error)), name),)
        raise
    finally:
        log.removeFilter(reword)


def restrict_study(study: Study, step: Step) -> Study:
    """Return the study without the top-level keys that the step does not declare.

    A change in such a key would not run the step again, so reading one must fail rather than give a stale result.
    """
    declared = {setting.split(".")[0] for setting in step.settings}
    restricted: Study = study.model_copy()
    for key in Study.model_fields.keys() - declared:
        object.__delattr__(restricted, key)  # settings are frozen, so `del` is refused
    return restricted


@contextmanager
def start_job(snakemake: Any) -> Iterator[JobContext]:
    collect_garbage_rarely()
    log_file = Path(snakemake.log[0])
    with leave_errors_beside(log_file), collect_notes() as notes, send_progress_of(log_file.stem):
        send_log_to(logging.StreamHandler())
        send_log_to(logging.FileHandler(log_file, "w", encoding="utf-8"))
        yield JobContext(snakemake, Study.model_validate(snakemake.config["resolved_study"]), notes)
        code = snakemake.params.get("code")
        if code:  # training has none, since a trained model is its own record
            JobRecord(log_file, snakemake.params.get("settings"), code, snakemake.input, snakemake.output).write()


@contextmanager
def leave_errors_beside(log_file: Path) -> Iterator[None]:
    """End the job without a traceback if it fails, and leave the message for `gardenpath run` to repeat at the end."""
    logging.raiseExceptions = False  # a log on a full disk is not worth a traceback
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED_STATUS)
    except Exception as error:
        message = _explain_error(error, log_file)
        with suppress(OSError):
            write_text(log_file.with_suffix(ERROR_SUFFIX), message)
        sys.exit(f"Error: {message}")


def _explain_error(error: Exception, log_file: Path) -> str:
    if isinstance(error, GardenpathError):
        return str(error)
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, OSError):
        return str(error)
    log.exception("An unexpected error:")
    return (
        f"The job {log_file.stem} failed unexpectedly: {shorten_error(repr(error))}. If your files are in order, this "
        f"is a fault in gardenpath. Please report it, together with {log_file}."
    )
