"""The command that plans the size of a factorial experiment."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Context, Option

import gardenpath
from gardenpath.cli.options import Seed, collect_options, split_at_commas
from gardenpath.cli.printing import print_table
from gardenpath.errors import GardenpathError, log

_MOST_JOBS_BY_DEFAULT = 8  # Each process takes a few hundred megabytes.


def print_power_curve(
    command: Context,
    study: Annotated[Path | None, Argument(help="A study file whose design has factors, or its folder.")] = None,
    effect: Annotated[
        list[str] | None, Option(help="An effect to detect, as TERM=MS, such as a=30 or a:b=20. The others are 0.")
    ] = None,
    mean: Annotated[list[str] | None, Option(help="A condition's mean as CONDITION=MS, in place of --effect.")] = None,
    participants: Annotated[
        list[str] | None, Option(help="The numbers of participants to try. The default is 24,48,72.")
    ] = None,
    items: Annotated[
        list[str] | None, Option(help="The numbers of items to try. The default is as many as the stimuli have.")
    ] = None,
    pilot: Annotated[bool, Option("--pilot", help="Estimate the noise from the study's human data.")] = False,
    noise: Annotated[list[str] | None, Option(help="Set a part of the noise, as in residual_sd=250.")] = None,
    task: Annotated[Literal["maze", "self_paced"] | None, Option(help="The task, if no study names it.")] = None,
    factor: Annotated[
        list[str] | None, Option(help="Without stimuli: a factor's levels, the reference first, as in a=good,bad.")
    ] = None,
    between_participants: Annotated[list[str] | None, Option(help="A factor that lies between participants.")] = None,
    between_items: Annotated[list[str] | None, Option(help="A factor that lies between items.")] = None,
    carry_over: Annotated[
        list[str] | None, Option(help="The effects in the next regions, as multiples of the stated ones, as in 1,0.5.")
    ] = None,
    experiment: Annotated[str | None, Option(help="The name of the design, if the study has several.")] = None,
    region: Annotated[list[str] | None, Option(help="A region to test. The default is all with an effect.")] = None,
    scale: Annotated[Literal["raw", "log"] | None, Option(help="Test only this scale, and not both.")] = None,
    model: Annotated[
        str | None, Option(help="A model, such as one of the study, whose underprediction is tested too.")
    ] = None,
    method: Annotated[
        Literal["mixed", "ols"] | None, Option(help="How its surprisal is linked to times, whatever the study says.")
    ] = None,
    figure: Annotated[Path | None, Option(help="Save the curves in this PDF, PNG or SVG file.")] = None,
    runs: Annotated[int, Option(help="How many experiments to simulate at each size.")] = 100,
    seed: Seed = 1,
    jobs: Annotated[int | None, Option(help="How many processes to use. The default is one per core, up to 8.")] = None,
) -> None:
    """Print the power of a factorial experiment for several numbers of participants and items."""
    options = collect_options(command, "effect", "mean", "noise", "factor", "region")
    for name in ("participants", "items", "carry_over"):
        if name in options:
            options[name] = split_at_commas(options[name])
    options.setdefault("jobs", min(_count_cores(), _MOST_JOBS_BY_DEFAULT))
    levels = _parse_assignments(factor, "--factor grammar=good,bad")
    table = gardenpath.estimate_power_curve(
        **options,
        effects=_parse_assignments(effect, "--effect grammar=30"),
        means=_parse_assignments(mean, "--mean good_sg=400"),
        noise=_parse_assignments(noise, "--noise residual_sd=250"),
        factors={name: [level.strip() for level in text.split(",")] for name, text in levels.items()},
        regions=region or (),
    )
    print_table(table)
    log.info("These numbers are SIMULATED.")


def _parse_assignments(entries: list[str] | None, example: str) -> dict[str, Any]:
    """Return each name's value as text. The settings turn it into a number, or say why they cannot."""
    values = {}
    for entry in entries or ():
        name, equals_sign, value = entry.rpartition("=")
        if not equals_sign or name in values:
            raise GardenpathError(f"Give each name one value, as in {example}. That is not so for '{entry}'.")
        values[name] = value
    return values


def _count_cores() -> int:
    """On a cluster, a process may use only some of the machine's cores."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
