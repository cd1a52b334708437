"""The arguments and options that several commands take."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Context, Option

from gardenpath.errors import GardenpathError

ModelName = Annotated[
    str,
    Option(
        help="A Hugging Face name or folder, an ARPA or KenLM file, a model that gardenpath trained, or a server's URL."
    ),
]
ServedModel = Annotated[str | None, Option(help="The name under which a server offers the model, if it has several.")]
StartToken = Annotated[
    str | None, Option(help="What precedes each sentence: auto (the model's own token; the default), none, or a token.")
]
WordBoundary = Annotated[
    Literal["plain", "corrected"] | None,
    Option(help="Count a space towards the next word (plain; the default) or towards the last one (corrected)."),
]
ContextLimit = Annotated[
    str | None, Option(help="What a model sees before a word, if not the whole text: sentence, or so many words.")
]
Temperature = Annotated[float | None, Option(help="Divide the model's logits by this number.")]
Revision = Annotated[str | None, Option(help="A branch, tag or commit of the model on the Hugging Face Hub.")]
Device = Annotated[str | None, Option(help="Where to compute: auto (the default), cpu, cuda or mps.")]
Precision = Annotated[str | None, Option(help="float32 (the default), float64, bfloat16 or float16.")]
MaskedMethod = Annotated[str | None, Option(help="How to score a masked model: pll, pll-word, holistic or left-only.")]
Vocabulary = Annotated[str | None, Option(help="The word list that belongs to an LSTM checkpoint.")]
ActionBeam = Annotated[int | None, Option(help="How many parses an RNNG keeps after each action (100).")]
WordBeam = Annotated[int | None, Option(help="How many parses an RNNG keeps after each word (10).")]
FastTrack = Annotated[int | None, Option(help="How many parses, at least, an RNNG lets go on to the word (5).")]
TrustRemoteCode = Annotated[bool | None, Option("--trust-remote-code", help="Run code that comes with the model.")]
Cache = Annotated[bool, Option(help="Reuse the scores of earlier runs, and keep new ones.")]
Worksheet = Annotated[str | None, Option(help="Which sheet of a workbook, or which table of an R file, to read.")]
Predictions = Annotated[list[str] | None, Option("--prediction", help="A formula, in place of the suite's own.")]
PositionsFrom = Annotated[int | None, Option(help="Whether a sheet counts its critical positions from 0 or from 1.")]
SuiteFiles = Annotated[list[str], Argument(help="Dataset names, files or folders of suites, or one study file.")]
StudyName = Annotated[
    str, Argument(help="A study file, a folder that holds study.yaml, or a bundled study such as demo or imaze.")
]
HumanFiles = Annotated[list[str] | None, Option(help="Results files to use in place of the study's own human data.")]
OutputFolder = Annotated[Path, Option(help="The folder to write into.")]
Seed = Annotated[int, Option(min=0, help="The seed of the random numbers.")]


def collect_options(command: Context, *excluded: str) -> dict[str, Any]:
    """Return the options that have a value, apart from `excluded`. The Python functions take the same names."""
    return {name: value for name, value in command.params.items() if name not in excluded and value not in (None, ())}


def split_at_commas(entries: Sequence[str]) -> list[Any]:
    """Return the values of an option that is repeated, or written as 24,48. The settings turn them into numbers."""
    return [value for entry in entries for value in entry.split(",")]


def parse_columns(entries: list[str] | None, example: str) -> dict[str, str]:
    """Return the column for each role, given the values of --column."""
    columns: dict[str, str] = {}
    for entry in entries or ():
        role, equals_sign, name = entry.partition("=")
        if not equals_sign:
            raise GardenpathError(f"--column takes ROLE=NAME, as in --column {example}.")
        if columns.setdefault(role, name) != name:
            raise GardenpathError(f"--column names two columns for '{role}'. Keep one.")
    return columns
