"""The JSON files in the folder of a stage. Unlike `stages.py`, this is quick to import."""

from pathlib import Path

from gardenpath.io.files import read_json

FACTS = "facts.json"
MEASURES = "measures.json"  # This stands in the place of the facts, if each measure has a folder of its own.


def is_stage(folder: Path) -> bool:
    return (folder / FACTS).exists() or (folder / MEASURES).exists()


def list_measures(folder: Path) -> list[str]:
    """Return the measures that have a stage of their own in this folder."""
    return list(read_json(folder / MEASURES)) if (folder / MEASURES).exists() else []
