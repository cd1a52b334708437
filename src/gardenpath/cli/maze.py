"""The commands that make a maze experiment, and that say what it should find."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option

import gardenpath
from gardenpath.cli.options import (
    Device,
    ModelName,
    OutputFolder,
    PositionsFrom,
    Precision,
    Predictions,
    Revision,
    Seed,
    ServedModel,
    StartToken,
    SuiteFiles,
    TrustRemoteCode,
    Vocabulary,
    Worksheet,
    collect_options,
    split_at_commas,
)
from gardenpath.cli.printing import print_table
from gardenpath.errors import log

PREDICTIONS_FILE = "preregistration.csv"


def write_maze(
    command: Context,
    files: SuiteFiles,
    model: ModelName,
    out: OutputFolder,
    fillers: Annotated[list[str] | None, Option(help="A file with a filler sentence on each line.")] = None,
    practice: Annotated[list[str] | None, Option(help="A file of practice sentences, or none.")] = None,
    critical: Annotated[list[str] | None, Option(help="A critical region that no prediction names.")] = None,
    factors: Annotated[list[str] | None, Option("--factor", help="A column of the sheet that is a factor.")] = None,
    predictions: Predictions = None,
    sheet: Worksheet = None,
    index_from: PositionsFrom = None,
    task: Annotated[Literal["maze", "self_paced"], Option(help="Self-paced reading has no distractors.")] = "maze",
    variant: Annotated[
        Literal["interpolated", "g-maze", "l-maze"],
        Option(help="Whether the distractors are of both kinds, all words (g-maze) or all non-words (l-maze)."),
    ] = "interpolated",
    nonword_share: Annotated[
        float | None, Option(help="The share of non-critical words that get a non-word. The default is 0.4.")
    ] = None,
    threshold: Annotated[
        float | None, Option(help="The surprisal in bits that a word distractor should reach. The default is 20.")
    ] = None,
    language: Annotated[
        str | None, Option(help="The language of the distractors, such as de. The default is en.")
    ] = None,
    word_list: Annotated[str | None, Option(help="A file of your own words to choose distractors from.")] = None,
    exclude: Annotated[str | None, Option(help="A file of words that are never distractors.")] = None,
    joiner: Annotated[str, Option(help="Give '' if the script has no spaces between its words.")] = " ",
    formats: Annotated[
        list[str] | None, Option("--format", help="Write only this format: jspsych, ibex or pcibex.")
    ] = None,
    second_try: Annotated[bool, Option("--second-try", help="Let participants choose again after an error.")] = False,
    shuffle: Annotated[bool, Option("--shuffle", help="Give each participant of jsPsych a new order.")] = False,
    save: Annotated[str, Option(help="Where jsPsych saves the results: file, jatos, or an address.")] = "file",
    completion_url: Annotated[str | None, Option(help="An address to which participants go at the end.")] = None,
    jspsych: Annotated[str | None, Option(help="Your own copy of jspsych.js, in place of a download.")] = None,
    seed: Seed = 1,
    served_model: ServedModel = None,
    start_token: StartToken = None,
    revision: Revision = None,
    device: Device = None,
    precision: Precision = None,
    vocabulary: Vocabulary = None,
    trust_remote_code: TrustRemoteCode = None,
) -> None:
    """Write a maze experiment, with its distractors, its lists and a study that analyses it."""
    import pandas as pd

    items = gardenpath.make_maze(model, files, out, **collect_options(command, "files", "model", "out"))
    durations = pd.DataFrame(items.attrs["durations"])
    print_table(durations)
    log.info(f"A participant needs about {durations['minutes'].mean():.0f} minutes.")
    if task == "maze":
        log.info(f"Look through {out / 'review.csv'}, mark what you reject, and run this command again.")
    log.info(f"Put the results into {out / 'data'}, and then run: gardenpath run {shlex.quote(str(out))}")


def print_predicted_effects(
    study: Annotated[str, Argument(help="A study file, or a folder that holds study.yaml.")],
    participants: Annotated[
        list[str] | None, Option(help="The numbers of participants to try, as in 24,48. The default is 40.")
    ] = None,
    slope: Annotated[
        float | None, Option(help="The cost of surprisal in ms per bit. The default is 12, or 3 in self-paced reading.")
    ] = None,
    runs: Annotated[int, Option(help="How many experiments to simulate at each size.")] = 200,
    seed: Seed = 1,
) -> None:
    """Print the effects that each model of a study predicts, and the power to find them."""
    sizes = split_at_commas(participants or ["40"])
    print_table(gardenpath.predict_effects(study, participants=sizes, slope=slope, runs=runs, seed=seed))
    log.info("The slope is assumed, and the power is SIMULATED.")


def predict_if_no_results(study: str, out: Path | None, flags: Sequence[str] = ()) -> bool:
    """Give the predictions if the study is that of a maze's folder with no results yet. Return whether it is."""
    from gardenpath.pipeline.bundle import find_study

    path, default_out = find_study(study)
    if not path.with_name("maze.json").is_file():  # The imports below would slow down every other run.
        return False
    from gardenpath.io.tables import write_csv
    from gardenpath.materials.maze.folder import has_results
    from gardenpath.pipeline.flags import is_dry_run
    from gardenpath.study import load_study

    human = load_study(path).human
    if human is None or any(not Path(source).is_dir() or has_results(Path(source)) for source in human.source):
        return False
    if is_dry_run(flags):
        log.info(f"There are no results in {human.source[0]} yet, so a run would give what the models predict.")
        return True
    if flags:
        log.warning(f"'{shlex.join(flags)}' has no effect until there are results to analyse.")
    log.info(f"There are no results in {human.source[0]} yet, so here is what the models predict.")
    table, file = gardenpath.predict_effects(path), (out or default_out) / PREDICTIONS_FILE
    write_csv(table, file)
    print_table(table)
    log.info(
        f"The slope is assumed, and the power is SIMULATED. `gardenpath predict` has options for both.\nTable: {file}"
    )
    return True
