"""The folder of an experiment, and the record by which a second run changes only what it must."""

import hashlib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from gardenpath.errors import GardenpathError, log
from gardenpath.io.files import list_visible_files, read_json, write_atomically, write_json
from gardenpath.io.settings import validate_settings
from gardenpath.materials.maze.distractors.choices import Choices

FORMAT = 1
RECORD, REVIEW, TEXTS, STUDY, DATA = "maze.json", "review.csv", "texts.yaml", "study.yaml", "data"
_OWN_NAMES = ("items.csv", "lists.csv", "practice.csv", REVIEW, TEXTS, STUDY, "stimuli", "jspsych", "ibex", "pcibex")


class Record(BaseModel):
    """The content of `maze.json`.

    Attributes:
        format: The version of this format.
        chosen_with: The model and the settings by which the distractors were chosen.
        choices: The distractor of each position, with those that were rejected there.
        files: The SHA-256 of each file as gardenpath last wrote it, by which the user's edits show.
    """

    format: int = FORMAT
    chosen_with: dict[str, Any] = Field(default_factory=dict)
    choices: Choices = Field(default_factory=dict)
    files: dict[str, str] = Field(default_factory=dict)


def open_folder(folder: Path, inputs: Collection[Path]) -> Record:
    """Return the record of an earlier run, or an empty one. Stop if this run would replace someone else's files."""
    if folder.exists() and not folder.is_dir():
        raise GardenpathError(f"{folder} is a file. Name a folder with --out.")
    for name in _OWN_NAMES:
        own_path = (folder / name).resolve()
        for path in inputs:
            if path.resolve().is_relative_to(own_path):
                raise GardenpathError(
                    f"{path} is an input, and this run writes {folder / name}. Name your own copy of that file, or "
                    "choose another --out."
                )
        if own_path.exists() and not (folder / RECORD).exists():
            raise GardenpathError(f"{folder / name} exists already. Move it away, or choose another --out.")
    if not (folder / RECORD).exists():
        return Record()
    content = read_json(folder / RECORD)
    if isinstance(content, dict) and content.get("format") != FORMAT:
        raise GardenpathError(f"{folder} holds materials of a newer gardenpath. Upgrade, or choose another --out.")
    record = validate_settings(Record, content, folder / RECORD)
    if not all((folder / name).resolve().is_relative_to(folder.resolve()) for name in record.files):
        raise GardenpathError(f"{folder / RECORD} names files outside its folder. Choose another --out.")
    return record


def has_results(folder: Path) -> bool:
    """Return whether the folder of results holds any. Like a study, this passes over the README there."""
    if not folder.is_dir():
        return False
    return any(not file.name.lower().startswith(("readme", "licen")) for file in list_visible_files(folder))


def _compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write_files(folder: Path, files: Mapping[str, bytes], record: Record) -> None:
    """Write the files and the record, and remove the files of earlier runs that are no longer wanted.

    A file that the user edited is kept if gardenpath has nothing new for it, and is otherwise set aside.
    """
    if not (folder / RECORD).exists():  # If this run is cut off, the next must know that the files are its own.
        write_json(folder / RECORD, Record().model_dump())
    digests = {name: _compute_digest(content) for name, content in files.items()}
    if has_results(folder / DATA) and any(
        record.files.get(name, digests[name]) != digests[name] for name in ("items.csv", "lists.csv")
    ):
        log.warning(f"The items or the lists have changed, and the results in {folder / DATA} are of the earlier ones.")
    for name in dict.fromkeys([*files, *record.files]):
        path = folder / name
        present = _compute_digest(path.read_bytes()) if path.is_file() else None
        if present is not None and digests.get(name) in (present, record.files.get(name)) and name in files:
            continue
        if present not in (None, record.files.get(name)):
            _set_aside(path)
        if name in files:
            write_bytes(path, files[name])
        else:
            path.unlink(missing_ok=True)
    write_json(folder / RECORD, record.model_copy(update={"files": digests}).model_dump())


def write_bytes(path: Path, content: bytes) -> None:
    with write_atomically(path) as scratch:
        scratch.write_bytes(content)


def _set_aside(path: Path) -> None:
    copy, number = path.with_name(f"{path.name}.edited"), 1
    while copy.exists():
        number += 1
        copy = path.with_name(f"{path.name}.edited{number}")
    path.replace(copy)
    log.warning(f"You had edited {path}, and this run changes it too. Your version is now {copy.name}.")
