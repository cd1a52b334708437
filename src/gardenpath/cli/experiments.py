"""The commands that read human data, and that simulate them."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option

import gardenpath
from gardenpath.cli.options import ModelName, Seed, SuiteFiles, Worksheet, collect_options, parse_columns
from gardenpath.cli.printing import print_table
from gardenpath.errors import log


def print_trials(
    command: Context,
    files: Annotated[list[str], Argument(help="Results files, or one study file.")],
    column: Annotated[list[str] | None, Option(help="Name a column as ROLE=NAME, as in rt_ms=RT_first.")] = None,
    index_from: Annotated[int | None, Option(help="Whether the file counts words from 0 or from 1.")] = None,
    index_counts: Annotated[
        Literal["words", "regions"] | None, Option(help="What the positions count, in a file without words.")
    ] = None,
    stimuli: Annotated[
        list[str] | None, Option(help="The sentences that the files lack: item, condition and sentence, or a suite.")
    ] = None,
    whole_sentences: Annotated[
        bool | None, Option("--whole-sentences", help="Confirm that words which look like fragments are sentences.")
    ] = None,
    allow_gaps: Annotated[
        bool | None, Option("--allow-gaps", help="Rebuild a natural text even if some of its words have no row.")
    ] = None,
    item_code: Annotated[
        str | None, Option(help="The digits of DMDX's item numbers, as in CIIWW for condition, item and word.")
    ] = None,
    task: Annotated[
        Literal["maze", "self_paced"] | None, Option(help="The task, if the file does not show it.")
    ] = None,
    measure: Annotated[str | None, Option(help="What to read from other data, such as gaze or n400.")] = None,
    rt_unit: Annotated[Literal["ms", "s"] | None, Option(help="The unit of the times. The default is ms.")] = None,
    decimal: Annotated[str | None, Option(help="The decimal mark, if the numbers leave it open.")] = None,
    sheet: Worksheet = None,
    key: Annotated[Path | None, Option(help="Also write which pseudonym is who to this new file.")] = None,
) -> None:
    """Print human data as a tidy table, and a summary of how it was read."""
    from gardenpath.human.summary import format_summary

    columns = parse_columns(column, example="rt_ms=RT_first")
    table = gardenpath.read_trials(files, columns=columns, **collect_options(command, "files", "column"))
    print_table(table)
    log.info("\n".join(format_summary(table.attrs["summary"])))


def print_simulation(
    command: Context,
    files: SuiteFiles,
    model: ModelName,
    participants: Annotated[int, Option(help="The number of participants.")] = 40,
    items: Annotated[int | None, Option(help="The number of items per suite. The default is all that it has.")] = None,
    slope: Annotated[float, Option(help="The cost of surprisal, in ms per bit.")] = 12.0,
    extra_cost: Annotated[
        float, Option(help="The size of each contrast beyond what its words explain, in ms.")
    ] = 100.0,
    power: Annotated[bool, Option("--power", help="Print the power to find that cost, and not a data set.")] = False,
    runs: Annotated[int | None, Option(help="How many experiments --power simulates. The default is 200.")] = None,
    method: Annotated[
        Literal["mixed", "ols"] | None, Option(help="How --power fits them. The default is the study's, or else ols.")
    ] = None,
    seed: Seed = 1,
) -> None:
    """Print a simulated maze data set for some suites, or the power of such an experiment."""
    options = collect_options(command, "files", "model", "power")
    if power:
        table = gardenpath.estimate_power(model, files, **options)
        print_table(table)
        log.info(f"Each experiment was fitted with the method {table['method'][0]}: {table['formula'][0]}")
    else:
        for name in ("runs", "method"):
            if options.pop(name, None) is not None:
                log.warning(f"--{name} has no effect without --power.")
        print_table(gardenpath.simulate_trials(model, files, **options))
    log.info("These numbers are SIMULATED.")
