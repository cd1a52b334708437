"""`provenance.json`: all that is needed to repeat a run. It holds no folder, and no name of a participant's file."""

import platform
from pathlib import Path
from typing import Any

from gardenpath.report.document import Document
from gardenpath.versions import find_installed_version

FORMAT = 1
_PACKAGES = (
    "gardenpath",
    "torch",
    "transformers",
    "tokenizers",
    "kenlm",
    "ufal-kenlm",
    "concept-erasure",
    "mixedlm",
    "statsmodels",
    "formulaic",
    "wordfreq",
    "numpy",
    "pandas",
    "scipy",
    "snakemake",
)


def record_provenance(document: Document) -> dict[str, object]:
    results = document.results
    versions = {"python": platform.python_version()} | {name: find_installed_version(name) for name in _PACKAGES}
    settings = results.study.model_dump(mode="json")
    provenance: dict[str, object] = {
        "format": FORMAT,
        "simulated": results.simulated,
        "versions": {name: version for name, version in versions.items() if version},
        "platform": f"{platform.system()} {platform.machine()}",
        "models": results.facts["models"],
        "sha256": results.facts["checksums"],
        "human_data": None,
    }
    for contribution in document.contributions:
        provenance.update(contribution.provenance)
        settings.update(contribution.public_settings)
    return provenance | {"settings": _remove_folders(settings)}


def _remove_folders(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _remove_folders(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_remove_folders(each) for each in value]
    if isinstance(value, str) and Path(value).is_absolute():
        return Path(value).name
    return value
