"""Running a study through Snakemake."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from gardenpath.errors import GardenpathError, log
from gardenpath.extras import require_extra
from gardenpath.io.files import Paths, remove_scratch_paths
from gardenpath.pipeline import outcome
from gardenpath.pipeline.bundle import find_study
from gardenpath.pipeline.flags import asks_for_slurm, find_forced_models, is_dry_run
from gardenpath.pipeline.folder import claim_folder
from gardenpath.pipeline.plan import Plan, make_paths_absolute
from gardenpath.pipeline.runs import list_all_runs
from gardenpath.pipeline.snakemake_process import SnakemakeRun, run_snakemake
from gardenpath.study import load_study


class FinishedRun(NamedTuple):
    folder: Path
    has_current_report: bool


def run_study(
    study: str | Path,
    *,
    out: str | Path | None = None,
    human: Paths = (),
    flags: Sequence[str] = (),
    verbose: bool = False,
) -> Path:
    """Run a study from its files to its report. Work that is still up to date is not done again.

    Args:
        study: A study's YAML file, a folder that holds `study.yaml`, or the name of a bundled study such as `demo`.
        out: The folder for the results. The default is `results/NAME` beside the study's file.
        human: Results files to use in place of the study's own human data.
        flags: Further arguments for Snakemake, such as `["--cores", "4"]` or the target `["tables"]`.
        verbose: Whether to show Snakemake's own output, in place of a line of progress for each stage.

    Returns:
        The folder of the results, which holds `report.html` and `tables/`.

    Example:
        >>> folder = gardenpath.run_study("demo", out="demo-results")
        >>> effects = pandas.read_csv(folder / "tables/effects.csv")
    """
    return execute_study(study, out, human, flags, verbose).folder


def execute_study(
    study: str | Path, out: str | Path | None, human: Paths, flags: Sequence[str], verbose: bool
) -> FinishedRun:
    if asks_for_slurm(flags):
        require_extra("slurm", "Running on Slurm")
    path, default_out = find_study(study)
    folder = Path(out or default_out).expanduser().absolute()
    human_files = make_paths_absolute(human)
    plan = Plan(load_study(path, human_files), folder, path.parent)
    plan.check_sources()
    claim_folder(folder)
    forced = find_forced_models(flags, list(plan.models))
    with _lock_folder(folder) as lock:
        remove_scratch_paths(folder)
        if not is_dry_run(flags):
            plan.bring_back_models(forced)
        _level_dates(folder)
        outcome.take_job_errors(folder)  # those of a run that was killed
        earlier_logs = _list_dated_logs(folder)
        run = run_snakemake(
            folder,
            {"study": str(path), "human": human_files, "out": ".", "retrain": forced},
            flags,
            lock=lock,
            model_names={file_name: model.name for file_name, model in plan.models.items()},
            verbose=verbose or "--verbose" in flags,
        )
        new_logs = sorted(file for file, _ in _list_dated_logs(folder) - earlier_logs)
        return _conclude(folder, run, new_logs, [model.name for model in plan.study.models])


def _conclude(folder: Path, run: SnakemakeRun, new_logs: list[Path], models: list[str]) -> FinishedRun:
    job_errors, planned = outcome.take_job_errors(folder), run.tracker.plan
    if not run.succeeded:
        outcome.repeat_warnings(folder, new_logs, models, of_results=False)  # one of them may explain the failure
        if run.log:
            print(f"Log: {run.log} (it may name your participants' files)", file=sys.stderr)
        raise GardenpathError(outcome.explain_failure(folder, run, job_errors))
    if planned is None:
        return FinishedRun(folder, has_current_report=False)
    if run.log and not planned["jobs"]:
        print("Nothing to be done: all that you asked for is up to date.", file=sys.stderr)
    elif run.log and planned["is_dry_run"]:
        print(planned["summary"].strip(), flush=True)
        print("This was a dry run. Add --verbose to see why each job would run.", file=sys.stderr)
    if planned["is_dry_run"]:
        return FinishedRun(folder, has_current_report=False)
    outcome.repeat_warnings(folder, new_logs, models, of_results=True)
    outcome.warn_of_stale_report(folder, {file.stem for file in new_logs})
    # With --immediate-submit, Snakemake ends before its jobs do.
    is_complete = all(job.state == "finished" for job in run.tracker.jobs.values())
    return FinishedRun(folder, planned["includes_report"] and is_complete and (folder / "report.html").exists())


def fetch_study(study: str | Path, *, human: Paths = ()) -> None:
    """Download a study's datasets and models, and check its files. After this the study runs without a network.

    Args:
        study: A study's YAML file, a folder that holds `study.yaml`, or the name of a bundled study such as `imaze`.
        human: Results files to use in place of the study's own human data.

    Example:
        >>> gardenpath.fetch_study("demo")
    """
    from gardenpath.pipeline.jobs.checking import fetch_and_check  # slow to import

    loaded = load_study(find_study(study)[0], make_paths_absolute(human))
    fetch_and_check(loaded, list_all_runs(loaded))


@contextmanager
def _lock_folder(folder: Path) -> Iterator[int]:
    """Take a lock that a child can inherit, and that ends with the last process that holds it."""
    if os.name != "posix":
        raise GardenpathError("Running a study needs Linux or macOS. On Windows, use WSL.")
    import fcntl

    (folder / ".snakemake").mkdir(exist_ok=True)
    with (folder / ".snakemake/gardenpath.lock").open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise GardenpathError(
                f"Another run is at work in {folder}. Wait for it to finish, or choose another --out."
            ) from error
        except OSError:
            log.warning(f"The file system of {folder} has no locks. Do not start a second run there.")
        yield file.fileno()


def _level_dates(folder: Path) -> None:
    """Give all output folders one date, so that only their content decides what runs again.

    Snakemake also goes by dates, which copying scrambles and unzipping can put into the future.
    """
    stamps = list(folder.rglob(".snakemake_timestamp"))
    earliest = min([time.time(), *(file.stat().st_mtime for file in [*stamps, *folder.glob("report.html")])])
    for stamp in stamps:
        with suppress(PermissionError):  # only a file's owner may set its date
            os.utime(stamp, (earliest, earliest))


def _list_dated_logs(folder: Path) -> set[tuple[Path, int]]:
    return {(file, file.stat().st_mtime_ns) for file in folder.glob("logs/*.log")}
