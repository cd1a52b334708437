"""Public datasets that are known by name. Their files are downloaded if they are absent, and always checked."""

import glob
import hashlib
import json
import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import platformdirs

from gardenpath.errors import GardenpathError, is_disk_full, log, suggest_spelling
from gardenpath.io.archives import read_members, read_zip_member
from gardenpath.io.files import STDIN, find_cache_folder, list_visible_files, write_atomically


@dataclass(frozen=True)
class Dataset:
    """An entry of datasets.json."""

    kind: str  # what reads it: corpus, treebank, suites, pairs, human, texts or program, or one analysis
    url: str
    credit: str
    files: dict[str, str]  # each file's path after `url`, and its git blob id or else its SHA-256
    folder: str = ""  # where the files are kept, if not under the dataset's name
    supporting_files: Collection[str] = ()  # those of `files` that hold no data, but that their reader needs
    settings: dict[str, Any] = field(default_factory=dict)  # how human data are read, unless the study says otherwise
    keeps_folders: bool = False  # whether a file is kept under its whole path, and not just its name
    saved_as: dict[str, str] = field(default_factory=dict)  # the paths of files that are kept under another name
    held_out: dict[str, list[str]] = field(default_factory=dict)  # a treebank's documents for `valid` and `test`
    as_dependencies: str = ""  # the dataset that has a treebank's sentences as dependency trees

    def locate_file(self, file: str) -> str:
        """Return where one of `files` is kept in the dataset's folder."""
        return self.saved_as.get(file, file if self.keeps_folders else Path(file).name)


@cache
def load_registry() -> dict[str, Dataset]:
    """Return every known dataset under its name."""
    listing = json.loads(resources.files("gardenpath.io").joinpath("datasets.json").read_text("utf-8"))
    return {name: Dataset(**entry) for name, entry in listing.items()}


def find_data_folder() -> Path:
    """Return the folder that downloaded datasets are kept in."""
    folder = os.environ.get("GARDENPATH_DATA") or platformdirs.user_cache_path("gardenpath") / "data"
    return Path(folder).expanduser().absolute()


def fetch_dataset(name: str) -> list[Path]:
    """Return the verified files of a dataset, after downloading those that are absent."""
    dataset = load_registry()[name]
    folder = find_data_folder() / (dataset.folder or name)
    paths = {file: folder / dataset.locate_file(file) for file in dataset.files}
    if absent := [file for file, path in paths.items() if not path.exists()]:
        paths |= _unpack_copies(name, absent, folder)
    for file, path in paths.items():
        url, checksum = dataset.url + file, dataset.files[file]
        if not path.exists():
            _download_file(url, checksum, path)
        elif not _has_checksum(path.read_bytes(), checksum):
            raise GardenpathError(
                f"{path} differs from the published file of '{name}'. Delete it to have it downloaded "
                f"again from {url}, or give its path instead of the dataset's name to use it as it is."
            )
    return [path for file, path in paths.items() if file not in dataset.supporting_files]


def _unpack_copies(name: str, files: list[str], folder: Path) -> dict[str, Path]:
    """Return those of a dataset's files that lie in an archive in its folder, as they may on a machine offline.

    They are unpacked into the cache, since such a folder is often shared and cannot be written to.
    """
    dataset = load_registry()[name]
    copies = {file: find_cache_folder() / "unpacked" / name / dataset.locate_file(file) for file in files}
    wanted = {file for file, copy in copies.items() if not copy.exists()}
    if wanted and folder.is_dir():
        for archive in list_visible_files(folder):
            for file, content in read_members(archive, wanted):
                if _has_checksum(content, dataset.files[file]):
                    with write_atomically(copies[file]) as scratch:
                        scratch.write_bytes(content)
    return {file: copy for file, copy in copies.items() if copy.exists()}


def add_default_settings(entry: dict[str, Any]) -> dict[str, Any]:
    """Return a study's entry with the settings of the dataset that is its source. The entry's own take precedence."""
    for name, dataset in load_registry().items():
        if entry.get("source") in (name, [name]):
            return _merge_settings(dataset.settings, entry)
    return entry


def _merge_settings(defaults: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    merged = dict(own)
    for key, default in defaults.items():
        if own.get(key) in (None, []):
            merged[key] = default
        elif isinstance(default, dict) and isinstance(own[key], dict):
            merged[key] = _merge_settings(default, own[key])
    return merged


def expand_sources(sources: Iterable[str | Path], *kinds: str) -> list[Path]:
    """Return the files that dataset names, folders, patterns and paths stand for. Each file is listed once."""
    dataset_names = [name for name, dataset in load_registry().items() if dataset.kind in kinds]
    files = [file for source in sources for file in _list_files(source, dataset_names)]
    return list(dict.fromkeys(files))


def _list_files(source: str | Path, dataset_names: list[str]) -> list[Path]:
    if source in dataset_names:
        return fetch_dataset(str(source))
    path = Path(source)
    if path.is_dir():
        files = [file for file in list_visible_files(path) if not file.name.lower().startswith(("readme", "licen"))]
        if not files:
            raise GardenpathError(f"The folder {path} holds no data files. Put them there, or name another.")
        return files
    if path == STDIN or path.exists():
        return [path]
    if matches := sorted(glob.glob(str(source))):  # noqa: PTH207 (Path.glob refuses absolute patterns)
        return [Path(match) for match in matches]
    neighbours = [file.name for file in list_visible_files(path.parent)] if path.parent.is_dir() else []
    raise GardenpathError(
        f"{source} is not a file, a folder or a dataset. {suggest_spelling(path.name, dataset_names + neighbours)}"
    )


def _has_checksum(content: bytes, checksum: str) -> bool:
    blob_id = hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()
    return checksum in (blob_id, hashlib.sha256(content).hexdigest())


def _download_file(url: str, checksum: str, path: Path) -> None:
    import pooch  # slow to import, and seldom needed

    url, _, member = url.partition(".zip!")  # `data.zip!train.tsv` stands for a file in an archive.
    if member:
        url += ".zip"
    log.info(f"Downloading {url}")
    try:
        with write_atomically(path) as scratch:
            pooch.HTTPDownloader(timeout=60)(url, str(scratch), None)
            if member:
                scratch.write_bytes(read_zip_member(scratch, member))
            if not _has_checksum(scratch.read_bytes(), checksum):
                raise OSError("what arrived does not match the pinned checksum")
    except OSError as error:  # includes every error of the HTTP library
        if is_disk_full(error):
            raise GardenpathError(f"The disk of {path} is full. Free some space, or set GARDENPATH_DATA.") from error
        raise GardenpathError(
            f"Could not download {url} ({error.strerror or str(error)[:120]}). Fetch that file another way and "
            f"save {f'its {member}' if member else 'it'} as {path}, or set GARDENPATH_DATA to a folder that holds "
            f"{path.relative_to(find_data_folder())}."
        ) from error
