"""The credit of each public dataset that a study used."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from gardenpath.io import datasets

_SOURCES = re.compile(r'"(?:source|supertags)": ("[^"]*"|\[[^]]*)')  # in JSON: one name, or a list of them


def find_credits(provenance: Mapping[str, Any], models: Iterable[Any]) -> dict[str, str]:
    """Return the credits by the datasets' names.

    A study may name a dataset as a source. One that a task reads by default is known by the files that were read.
    """
    named = " ".join(_SOURCES.findall(json.dumps([provenance["settings"], provenance["models"]])))
    of_erasures = {model.erase.chosen_source for model in models if model.erase}
    return {
        name: dataset.credit
        for name, dataset in datasets.load_registry().items()
        if f'"{name}"' in named or name in of_erasures or _name_files(name, dataset) & provenance["sha256"].keys()
    }


def _name_files(name: str, dataset: datasets.Dataset) -> set[str]:
    """Return the dataset's files as the provenance names them, which is by their folder and their own name."""
    paths = [Path(dataset.folder or name, dataset.locate_file(file)) for file in dataset.files]
    return {f"{path.parent.name}/{path.name}" for path in paths}
