"""The command that adds surprisal and the other predictors to the user's own table."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import gardenpath
from gardenpath.cli import options
from gardenpath.cli.printing import print_table


def print_annotated_table(
    command: Context,
    file: Annotated[Path, Argument(help="A table with a word or phrase in each row, or - for standard input.")],
    model: Annotated[
        list[str],
        Option(
            help="A Hugging Face name or folder, an ARPA or KenLM file, a model that gardenpath trained, or a "
            "server's URL. Repeat it for several models."
        ),
    ],
    word_column: Annotated[str, Option(help="The column of words or phrases.")],
    text_column: Annotated[
        list[str] | None,
        Option(help="The column that identifies each text, or holds the text itself. Repeat it for several columns."),
    ] = None,
    index_column: Annotated[str | None, Option(help="The column of each word's position in its text.")] = None,
    index_from: Annotated[int | None, Option(help="Whether the positions count from 0 or from 1.")] = None,
    joiner: Annotated[
        str | None, Option(help="What stands between words. Give '' for a script without spaces.")
    ] = None,
    lags: Annotated[int, Option(help="For how many earlier words to add the predictors.")] = 2,
    language: Annotated[str, Option(help="The language of the word frequencies, or none to leave them out.")] = "en",
    entropy: Annotated[
        bool | None, Option(help="Add the entropy before each word. The default is to add it where a model gives it.")
    ] = None,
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
    """Print your own table with each word's surprisal, length and frequency added."""
    print_table(gardenpath.annotate(model, file, **options.collect_options(command, "model", "file")))
