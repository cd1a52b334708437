"""The optional parts of gardenpath, and the message for a user who needs one that is not installed."""

import shlex
import sys
from importlib.util import find_spec
from typing import NamedTuple

from gardenpath.errors import GardenpathError


class _Extra(NamedTuple):
    module: str
    requirement: str  # as in pyproject.toml


EXTRAS = {
    "maze": _Extra("simplemma", "simplemma>=2,<3"),
    "r": _Extra("rdata", "rdata==1.1.0"),
    "slurm": _Extra("snakemake_executor_plugin_slurm", "snakemake-executor-plugin-slurm>=2.8,<3"),
}


def require_extra(name: str, purpose: str) -> None:
    """Stop unless the extra is installed. `purpose` opens the message, as in "Making distractors"."""
    extra = EXTRAS[name]
    if find_spec(extra.module) is None:
        # Naming the library works however gardenpath was installed: from a clone, a wheel or a git address.
        command = shlex.join([sys.executable, "-m", "pip", "install", extra.requirement])
        raise GardenpathError(f"{purpose} needs gardenpath's extra '{name}'. To install it, run: {command}")
