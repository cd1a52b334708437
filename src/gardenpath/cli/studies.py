"""The commands that work on a whole study."""

import logging
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from gardenpath.cli.maze import predict_if_no_results
from gardenpath.cli.options import HumanFiles, StudyName
from gardenpath.errors import log


def run_study(
    context: Context,
    study: StudyName,
    out: Annotated[Path | None, Option(help="The folder for the results.")] = None,
    human: HumanFiles = None,
    verbose: Annotated[bool, Option("--verbose", help="Show Snakemake's own output.")] = False,
) -> None:
    """Run a study and write its report. Further flags go to Snakemake."""
    from gardenpath.pipeline import launch
    from gardenpath.pipeline.folder import FINDING
    from gardenpath.pipeline.progress.screens import remove_control_characters

    if not human and predict_if_no_results(study, out, context.args):
        return
    with _hold_back_warnings() as warnings:
        run = launch.execute_study(study, out, human or (), context.args, verbose)
        if run.has_current_report:
            paragraphs = [
                (run.folder / FINDING).read_text("utf-8").strip(),
                "\n".join(f"Warning: {warning}" for warning in dict.fromkeys(warnings)),
                f"Report: {run.folder / 'report.html'}",
            ]
            warnings.clear()
            log.info(remove_control_characters("\n" + "\n\n".join(filter(None, paragraphs))))


@contextmanager
def _hold_back_warnings() -> Iterator[list[str]]:
    """Yield a list that takes the warnings, so that the report's path can follow them. Those left in it are logged."""
    warnings: list[str] = []

    def let_pass(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.WARNING:
            warnings.append(record.getMessage())
        return record.levelno < logging.WARNING

    log.addFilter(let_pass)
    try:
        yield warnings
    finally:
        log.removeFilter(let_pass)
        for warning in warnings:
            log.warning(warning)


def fetch_study(study: StudyName, human: HumanFiles = None) -> None:
    """Download a study's datasets and models, and check its files."""
    from gardenpath.pipeline import launch

    launch.fetch_study(study, human=human or ())
    log.info("The study is in order, and can now run without a network.")


def write_new_study(
    folder: Annotated[Path, Argument(help="The folder to write into.")] = Path(),
    example: Annotated[
        bool, Option("--example", help="Write a whole experiment, with simulated results, that is ready to run.")
    ] = False,
) -> None:
    """Write a commented study to edit, or an example to run."""
    from gardenpath.io.files import write_new_files
    from gardenpath.pipeline.bundle import find_bundle

    if example:
        _write_example(folder)
        return
    write_new_files(folder, {"study.yaml": (find_bundle() / "config/new_study.yaml").read_text("utf-8")})
    (folder / "human_data").mkdir(exist_ok=True)
    log.info(f"Put your results files in {folder / 'human_data'}, and edit {folder / 'study.yaml'}.")


def _write_example(folder: Path) -> None:
    from gardenpath.io.files import write_new_files
    from gardenpath.materials.example import make_example_files
    from gardenpath.pipeline.bundle import find_bundle

    write_new_files(folder, make_example_files(find_bundle() / "config/example"))
    log.info(f"Wrote an example with SIMULATED reading times. Run it with: gardenpath run {shlex.quote(str(folder))}")
