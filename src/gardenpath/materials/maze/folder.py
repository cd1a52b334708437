"""The folder of an experiment, and the record by which a second run changes only what it must."""

import hashlib
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from gardenpath.errors import GardenpathError, log
from gardenpath.io.files import (
    list_visible_files,
    read_json,
    remove_scratch_paths,
    remove_scratch_paths_of,
    write_atomically,
    write_json,
)
from gardenpath.io.settings import validate_settings
from gardenpath.materials.maze.distractors.choices import Choices

FORMAT = 1
RECORD, REVIEW, TEXTS, STUDY, DATA = "maze.json", "review.csv", "texts.yaml", "study.yaml", "data"
EARLIER_REVIEWS = "earlier_reviews"
_OWN_FOLDERS = ("stimuli", "jspsych", "ibex", "pcibex", EARLIER_REVIEWS)
_OWN_NAMES = ("items.csv", "lists.csv", "practice.csv", REVIEW, TEXTS, STUDY, *_OWN_FOLDERS)
# A spreadsheet program urges its user to save in its own format.
_REVIEW_NAMES = (REVIEW, "review.xlsx", "review.xls", "review.ods", "review.tsv")


class Record(BaseModel):
    """The content of `maze.json`.

    Attributes:
        format: The version of this format.
        chosen_with: The model and the settings by which the distractors were chosen.
        choices: The distractor of each position, with those that were rejected there.
        new: The positions whose distractors came last, and so have yet to be reviewed.
        files: The SHA-256 of each file as gardenpath last wrote it, by which the user's edits show.
        review: The same for the sheet for review.
    """

    format: int = FORMAT
    chosen_with: dict[str, Any] = Field(default_factory=dict)
    choices: Choices = Field(default_factory=dict)
    new: list[str] = Field(default_factory=list)
    files: dict[str, str] = Field(default_factory=dict)
    review: str | None = None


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


def list_review_sheets(folder: Path) -> list[Path]:
    return [folder / name for name in _REVIEW_NAMES if (folder / name).is_file()]


def _compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write_folder(folder: Path, files: Mapping[str, bytes], review: bytes | None, record: Record) -> None:
    """Write the files, the record and the sheet for review, in an order that a kill at any moment cannot harm."""
    if not (folder / RECORD).exists():  # If this run is cut off, the next must know that the files are its own.
        write_json(folder / RECORD, Record().model_dump())
    _remove_leftovers(folder, files)
    digests = {name: _compute_digest(content) for name, content in files.items()}
    if has_results(folder / DATA) and any(
        record.files.get(name, digests[name]) != digests[name] for name in ("items.csv", "lists.csv")
    ):
        log.warning(f"The items or the lists have changed, and the results in {folder / DATA} are of the earlier ones.")
    for name in dict.fromkeys([*files, *record.files]):
        _update_file(folder / name, files.get(name), record.files.get(name))
    new_record = record.model_copy(update={"files": digests, "review": review and _compute_digest(review)})
    write_json(folder / RECORD, new_record.model_dump())
    if review is not None:  # This comes last, since only now does the record hold the marks of the old sheet.
        _keep_edited_review(folder, unedited={record.review, new_record.review})
        write_bytes(folder / REVIEW, review)


def _remove_leftovers(folder: Path, names: Collection[str]) -> None:
    """Delete the half-written files of a killed run. Other programs may be at work elsewhere in the folder."""
    for name in _OWN_FOLDERS:
        remove_scratch_paths(folder / name)
    for name in (*names, RECORD, REVIEW, TEXTS):
        remove_scratch_paths_of(folder / name)


def _update_file(path: Path, content: bytes | None, last_written: str | None) -> None:
    """Write the file, or remove it if there is no content. `last_written` is its digest in the record.

    A file that the user edited is kept if gardenpath has nothing new for it, and is otherwise set aside.
    """
    if path.is_file():
        present = _compute_digest(path.read_bytes())
        if content is not None and _compute_digest(content) in (present, last_written):
            return
        if present != last_written:
            _set_aside(path)
    if content is None:
        path.unlink(missing_ok=True)
    else:
        write_bytes(path, content)


def _keep_edited_review(folder: Path, unedited: Collection[str | None]) -> None:
    """Keep a numbered copy of the user's sheet, which may hold notes and marks that no longer apply."""
    if not (folder / REVIEW).is_file():
        return
    content = (folder / REVIEW).read_bytes()
    if _compute_digest(content) in unedited:
        return
    for number in count(1):
        copy = folder / EARLIER_REVIEWS / f"review-{number}.csv"
        if not copy.exists() or copy.read_bytes() == content:
            write_bytes(copy, content)
            return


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
