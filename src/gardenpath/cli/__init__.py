"""The command line. Each command imports what it needs when it runs, so that --help is instant."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

import gardenpath
from gardenpath.cli import annotating, experiments, eye_tracking, materials, maze, planning, scoring, studies
from gardenpath.errors import (
    DISK_FULL,
    INTERRUPTED_STATUS,
    GardenpathError,
    collect_notes,
    is_disk_full,
    show_progress_without_warnings,
)
from gardenpath.pipeline.starting.garbage import collect_garbage_rarely

app = typer.Typer(
    help="Word surprisal, syntactic test suites, and how far language models underpredict reading times.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("run", context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(studies.run_study)
app.command("fetch")(studies.fetch_study)
app.command("init")(studies.write_new_study)
app.command("annotate")(annotating.print_annotated_table)
app.command("surprisal")(scoring.print_surprisals)
app.command("suites")(scoring.print_suite_outcomes)
app.command("pairs")(scoring.print_pair_outcomes)
app.command("trials")(experiments.print_trials)
app.command("measures")(eye_tracking.print_measures)
app.command("simulate")(experiments.print_simulation)
app.command("power")(planning.print_power_curve)
app.command("maze")(maze.write_maze)
app.command("predict")(maze.print_predicted_effects)
app.command("generate")(materials.generate_materials)
app.command("export")(materials.export_suites)


def _print_version(is_asked_for: bool) -> None:
    if is_asked_for:
        print(f"gardenpath {gardenpath.__version__}")
        raise typer.Exit


@app.callback()
def _accept_version_flag(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, is_eager=True)] = False,
) -> None:
    pass


@contextmanager
def _keep_warnings_for_last() -> Iterator[None]:
    """Show progress at once, and keep warnings for the end, where no table can push them off the screen."""
    show_progress_without_warnings()
    with collect_notes() as warnings:
        try:
            yield
        finally:
            for warning in warnings:
                print(f"Warning: {warning}", file=sys.stderr)


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    collect_garbage_rarely()
    try:
        with _keep_warnings_for_last():
            app(prog_name="gardenpath")
    except SystemExit as stop:
        if stop.code == INTERRUPTED_STATUS:  # Typer turns Ctrl-C into this
            print("Interrupted. Finished work is kept, and the same command goes on from there.", file=sys.stderr)
        raise
    except BrokenPipeError:  # as in `gardenpath trials FILE | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except GardenpathError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {DISK_FULL if is_disk_full(error) else error}")
