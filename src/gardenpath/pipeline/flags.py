"""Snakemake's command line: the user's flags that gardenpath must know of, and those that it adds."""

import re
import sys
from collections.abc import Sequence
from itertools import pairwise, takewhile
from pathlib import Path

from gardenpath.pipeline.bundle import find_bundle, snakefile

_SETS_CORES = re.compile(r"-[cj]\w*|--(cores|jobs|profile)(=.*)?")


def build_command(folder: Path, config: Path, flags: Sequence[str]) -> list[str]:
    # The user's flags come first, so that a target among them is not taken for the value of one of ours.
    # With -P, a script in the user's folder cannot be imported in place of a library of the same name.
    command = [sys.executable, "-P", "-m", "gardenpath.pipeline.starting.snakemake_main", *_locate_profile(flags)]
    if not any(_SETS_CORES.fullmatch(flag) for flag in flags):
        command += ["--cores", "all"]
    command += ["--snakefile", str(snakefile()), "--directory", str(folder), "--configfile", str(config)]
    command += ["--nolock", "--rerun-incomplete", "--keep-going"]  # Snakemake's own lock would outlive a kill
    if "--rerun-triggers" not in flags:
        # The trigger `code` goes by the scripts' dates, so after a reinstall it would score everything again.
        command += ["--rerun-triggers", "mtime", "params", "input"]
    return command


def _locate_profile(flags: Sequence[str]) -> list[str]:
    """Return the flags with the full path of the profile, which may be a bundled one."""
    located: list[str] = []
    for flag in flags:
        located += flag.split("=", 1) if flag.startswith("--profile=") else [flag]
    if "--profile" in located[:-1]:
        place = located.index("--profile") + 1
        for path in (Path(located[place]), find_bundle() / "workflow/profiles" / located[place]):
            if path.exists():
                located[place] = str(path.absolute())
                break
    return located


def asks_for_slurm(flags: Sequence[str]) -> bool:
    """Return whether the flags, or the profile that they name, send the jobs to Slurm."""
    flags = [part for flag in _locate_profile(flags) for part in flag.split("=", 1)]
    value_of = dict(pairwise(flags))
    if executor := value_of.get("--executor") or value_of.get("-e"):
        return executor == "slurm"
    files = Path(value_of["--profile"]).glob("config*.yaml") if "--profile" in value_of else []
    return any(re.search(rb"(?m)^executor:\s*['\"]?slurm(?![\w-])", file.read_bytes()) for file in files)


def find_forced_models(flags: Sequence[str], models: Sequence[str]) -> list[str]:
    """Return the models that Snakemake's flags ask to train again. The Snakefile is read before the flags apply."""
    flags = [part for flag in flags for part in flag.split("=", 1)]
    if _has_switch(flags, "F", "--forceall"):
        return list(models)
    forced = list(flags) if _has_switch(flags, "f", "--force") else []
    for place, flag in enumerate(flags):
        if flag in ("-R", "--forcerun"):
            forced += takewhile(lambda value: not value.startswith("-"), flags[place + 1 :])
    return [model for model in models if "train" in forced or f"models/{model}" in forced]


def is_dry_run(flags: Sequence[str]) -> bool:
    return _has_switch(flags, "n", "--dry-run") or "--dryrun" in flags


def _has_switch(flags: Sequence[str], letter: str, name: str) -> bool:
    """Return whether a switch is among the flags, by its name or by its letter, as in `-nF`."""
    return any(flag == name or (re.fullmatch("-[fFnpk]+", flag) and letter in flag) for flag in flags)
