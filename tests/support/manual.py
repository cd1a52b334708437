"""Run the examples in the manual, and compare what they give with what the manual shows.

A page can hold four kinds of example:

- a file to save, which is a code block after the words "as `NAME`:";
- a `console` block, with commands after `$` and their output;
- a `pycon` block, with Python statements after `>>>` and their output;
- some rows and columns of a result, which is a Markdown table after the words "`PATH.csv`:".
"""

import contextlib
import doctest
import io
import logging
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pandas as pd

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("[chb]*/README.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"
MAZE = ROOT / "docs/maze.md"  # It is a tutorial too, with a test of its own.
FACTORIAL = ROOT / "docs/factorial.md"  # It quotes the results of the tutorial.

# An example that runs a whole study, or many simulations, is left to `make validate`.
SLOW = re.compile(r"gardenpath run|gardenpath power|run_study|snakemake|--power|estimate_power")
NUMBER = re.compile(r"-?\d+(?:\.(\d+))?")
TINY_NUMBER = re.compile(r"-?\d\.\d+e-\d+")  # as a table writes 0.000056
FLOAT32_NOISE = 1e-4  # as a share of the value; a neural model's last digits depend on the processor


def find_blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def save_files(page, folder):
    """Write the files that the page tells its reader to save."""
    for name, content in re.findall(r"(?ms)\bas\s`([\w./]+)`:\n\n```\w+\n(.*?)^```", page.read_text("utf-8")):
        (folder / name).write_text(content, "utf-8")


def prepare_clone(folder):
    """Give a folder the demo's files, and the files that every page but the tutorial tells its reader to save."""
    shutil.copytree(ROOT / "config/demo", folder / "config/demo")
    (folder / "human_data").mkdir()
    shutil.copy(ROOT / "human_data/demo_simulated.tsv.gz", folder / "human_data")
    for page in PAGES:
        if page != TUTORIAL:
            save_files(page, folder)
    return folder


def value_matches(shown, actual):
    """Return whether a value is the one shown. A number may be rounded, and `...` stands for any text."""
    number = NUMBER.fullmatch(shown)
    if number and (NUMBER.fullmatch(actual) or TINY_NUMBER.fullmatch(actual)):
        if "." not in actual:
            return float(shown) == float(actual)
        half_of_last_digit = 0.5 * 10 ** -len(number[1] or "")
        return abs(float(shown) - float(actual)) <= half_of_last_digit + FLOAT32_NOISE * abs(float(actual))
    return bool(re.fullmatch(".*".join(map(re.escape, shown.split("..."))), actual))


def row_matches(shown, actual):
    """Return whether two lists of values match. A final `...` stands for any further values."""
    if shown[-1] == "...":
        shown, actual = shown[:-1], actual[: len(shown) - 1]
    return len(shown) == len(actual) and all(map(value_matches, shown, actual))


def assert_shows(shown, printed):
    """Assert that the lines shown were printed, in that order. Other lines may come between them."""
    remaining = iter(printed.splitlines())
    for line in shown.splitlines():
        if line.strip() not in ("", "..."):
            is_printed = any(row_matches(line.split(), actual.split()) for actual in remaining)
            assert is_printed, (
                f"The manual shows\n{line}\nbut the output starts\n{printed[:1500]}\nand ends\n{printed[-1500:]}"
            )


def run_in_shell(command, folder):
    """Return what a command prints to both of its streams."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["sh", "-c", command],
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout[-3000:]
    return result.stdout


def run_in_process(command, folder):
    """Do the same as `run_in_shell`, but spare a gardenpath command the seconds that it takes to import torch."""
    if not command.startswith("gardenpath "):
        return run_in_shell(command, folder)
    output = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    log = logging.getLogger("gardenpath")
    level = log.level
    with (
        contextlib.chdir(folder),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
        mock.patch.object(sys, "argv", shlex.split(command)),
        mock.patch.multiple(log, handlers=[], propagate=log.propagate),
    ):
        try:
            runpy.run_module("gardenpath", run_name="__main__")
        except SystemExit as stop:
            assert not stop.code, stop.code
        finally:
            log.setLevel(level)
    output.seek(0)
    return output.read()


def check_console_block(block, folder, run):
    for step in re.split(r"(?m)^\$ ", block)[1:]:
        command, _, shown = step.partition("\n")
        assert_shows(shown, run(command, folder))


def check_python_blocks(blocks, folder):
    """Run the blocks of one page as one session."""
    names = {}
    for statement in doctest.DocTestParser().get_examples("\n".join(blocks)):
        with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as output:
            exec(compile(statement.source, "<manual>", "single"), names)
        assert_shows(statement.want, output.getvalue())


def check_result_tables(page, folder):
    """Assert that each row that the page quotes from a CSV file is in that file. Return the number of tables."""
    tables = re.findall(r"`(\S+\.csv)`:\n\n((?:\|.*\n)+)", page.read_text("utf-8"))
    for path, markdown in tables:
        header, _, *rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in markdown.splitlines()]
        actual = pd.read_csv(folder / path, dtype=str, keep_default_na=False)[header]
        for row in rows:
            is_there = any(row_matches(row, candidate) for candidate in actual.to_numpy().tolist())
            assert is_there, f"{page.name} shows {row}, but {path} has\n{actual.to_string()}"
    return len(tables)
