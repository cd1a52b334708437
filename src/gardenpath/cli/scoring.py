"""The commands that score stimuli with one model. Typer takes each command's options from its signature."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option

import gardenpath
from gardenpath.cli import options
from gardenpath.cli.printing import print_table, show_accuracies
from gardenpath.errors import log


def print_surprisals(
    command: Context,
    file: Annotated[Path, Argument(help="A file with one sentence on each line, or - for standard input.")],
    model: options.ModelName,
    context: Annotated[
        bool, Option("--context", help="Let each sentence follow those before it, back to the last empty line.")
    ] = False,
    joiner: Annotated[str, Option(help="What stands between words. Give '' for a script without spaces.")] = " ",
    word_column: Annotated[
        str | None, Option(help="Read a table that has one word in each row of this column.")
    ] = None,
    text_column: Annotated[str | None, Option(help="The column that tells the texts of that table apart.")] = None,
    entropy: Annotated[bool | None, Option("--entropy", help="Add the entropy before each word.")] = None,
    context_limit: options.ContextLimit = None,
    sheet: options.Worksheet = None,
    start_token: options.StartToken = None,
    word_boundary: options.WordBoundary = None,
    temperature: options.Temperature = None,
    revision: options.Revision = None,
    device: options.Device = None,
    precision: options.Precision = None,
    method: options.MaskedMethod = None,
    vocabulary: options.Vocabulary = None,
    action_beam: options.ActionBeam = None,
    word_beam: options.WordBeam = None,
    fast_track: options.FastTrack = None,
    trust_remote_code: options.TrustRemoteCode = None,
    served_model: options.ServedModel = None,
    cache: options.Cache = True,
) -> None:
    """Print the surprisal of each word, in bits."""
    print_table(gardenpath.score_words(model, file, **options.collect_options(command, "model", "file")))


def print_suite_outcomes(
    command: Context,
    files: options.SuiteFiles,
    model: options.ModelName,
    by: Annotated[Literal["item", "prediction", "region"], Option(help="What each row of the table is.")] = "item",
    predictions: options.Predictions = None,
    attach_punctuation: Annotated[
        bool | None, Option("--attach-punctuation", help="Score 'a, b' where a suite has 'a , b'.")
    ] = None,
    sheet: options.Worksheet = None,
    index_from: options.PositionsFrom = None,
    start_token: options.StartToken = None,
    word_boundary: options.WordBoundary = None,
    temperature: options.Temperature = None,
    revision: options.Revision = None,
    device: options.Device = None,
    precision: options.Precision = None,
    method: options.MaskedMethod = None,
    vocabulary: options.Vocabulary = None,
    action_beam: options.ActionBeam = None,
    word_beam: options.WordBeam = None,
    fast_track: options.FastTrack = None,
    trust_remote_code: options.TrustRemoteCode = None,
    served_model: options.ServedModel = None,
    cache: options.Cache = True,
) -> None:
    """Print whether each item of some test suites comes out as predicted."""
    from gardenpath.analyses.suites.outcomes import compute_suite_scores

    table = gardenpath.score_suites(model, files, **options.collect_options(command, "model", "files"))
    print_table(table)
    if by == "item":
        by_suite, by_circuit = compute_suite_scores(table)
        show_accuracies(by_suite, by_suite["suite"])
        show_accuracies(by_circuit, by_circuit["circuit"].replace("All", "SG score").str.upper())


def print_pair_outcomes(
    command: Context,
    files: Annotated[list[str], Argument(help="blimp, zorro, or files or folders of minimal pairs.")],
    model: options.ModelName,
    compare: Annotated[
        Literal["sentence", "one-prefix", "two-prefix"],
        Option(help="Compare whole sentences, or only the critical word after its prefix."),
    ] = "sentence",
    sample: Annotated[int | None, Option(help="Draw this many pairs from each paradigm.")] = None,
    seed: options.Seed = 1,
    sheet: options.Worksheet = None,
    column: Annotated[list[str] | None, Option(help="Name a column as ROLE=NAME, as in good=original.")] = None,
    start_token: options.StartToken = None,
    word_boundary: options.WordBoundary = None,
    temperature: options.Temperature = None,
    revision: options.Revision = None,
    device: options.Device = None,
    precision: options.Precision = None,
    method: options.MaskedMethod = None,
    vocabulary: options.Vocabulary = None,
    action_beam: options.ActionBeam = None,
    word_beam: options.WordBeam = None,
    fast_track: options.FastTrack = None,
    trust_remote_code: options.TrustRemoteCode = None,
    served_model: options.ServedModel = None,
    cache: options.Cache = True,
) -> None:
    """Print whether the model prefers the good sentence of each minimal pair."""
    from gardenpath.analyses.pairs.outcomes import compute_pair_scores

    columns = options.parse_columns(column, example="good=original")
    others = options.collect_options(command, "model", "files", "column")
    table = gardenpath.score_pairs(model, files, columns=columns, **others)
    print_table(table)
    if table["method"][0] != "left-to-right":
        log.info(f"Scored by the method {table['method'][0]}.")
    _, phenomena = compute_pair_scores(table)
    show_accuracies(phenomena, phenomena["benchmark"] + ", " + phenomena["phenomenon"])
