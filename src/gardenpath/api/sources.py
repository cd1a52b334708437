"""Turning what a caller names (files, folders, datasets or a study) into settings."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from gardenpath.errors import GardenpathError
from gardenpath.io.files import Paths
from gardenpath.io.settings import validate_settings
from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.stimuli.suites.settings import SuiteSource
from gardenpath.stimuli.suites.suite import Suite
from gardenpath.study import Study, load_study


def list_sources(sources: Paths) -> list[str]:
    return [str(sources)] if isinstance(sources, str | Path) else [str(source) for source in sources]


def drop_unset(options: Mapping[str, object]) -> dict[str, object]:
    """Return the options that have a value, in the form that a study gives them."""
    plain = {name: convert_to_plain(value) for name, value in options.items()}
    return {name: value for name, value in plain.items() if value not in (None, [])}


def convert_to_plain(value: object) -> object:
    """Return a Path as text, any mapping as a dict, a tuple or array as a list, and a NumPy number as Python's."""
    if isinstance(value, pd.DataFrame):  # Going through it would give the names of its columns.
        raise GardenpathError("An option cannot be a DataFrame. Give one of its columns, or save it and name the file.")
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: convert_to_plain(each) for key, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [convert_to_plain(each) for each in value]
    return str(value) if isinstance(value, Path) else value


def load_study_if_named(sources: Paths) -> Study | None:
    """Return the study if the sources are one YAML file."""
    names = list_sources(sources)
    if len(names) == 1 and names[0].lower().endswith((".yaml", ".yml")):
        return load_study(Path(names[0]))
    return None


def read_named_suites(sources: Paths, **options: object) -> list[Suite]:
    """Read the suites of some files or of a study. The options are keys of an entry under `suites:`."""
    study = load_study_if_named(sources)
    if study is None:
        entries = [{"source": name} for name in list_sources(sources)]
    elif study.suites:
        entries = [entry.model_dump() for entry in study.suites]
    else:
        raise GardenpathError(f"The study {list_sources(sources)[0]} has no 'suites'. Add some, or name their files.")
    return read_suites(
        [validate_settings(SuiteSource, entry | drop_unset(options), "The options") for entry in entries]
    )
