"""Which files make up a treebank, and which of them are held out."""

import re
from collections.abc import Collection
from pathlib import Path

from gardenpath.corpora.split_names import TEST, TRAIN, VALID, SplitOfFile, assign_splits_by_name, find_split_in_name
from gardenpath.errors import GardenpathError, log
from gardenpath.io import datasets
from gardenpath.io.files import list_visible_files
from gardenpath.labels import list_first_few

_SUFFIXES = {".mrg", ".ptb", ".tree", ".trees", ".parse", ".penn", ".conllu", ".conll", ".conllx", ".auto", ".stagged"}
_MAX_FOLDER_DEPTH = 6
_WSJ_FILE = re.compile(r"wsj_(\d\d)\d\d\.(mrg|auto)\b.*", re.IGNORECASE)
_SPLIT_OF_WSJ_SECTION = {**dict.fromkeys(range(2, 22), TRAIN), 22: VALID, 23: TEST}


def assign_treebank_splits(source: str | Path) -> SplitOfFile:
    """Return the split of each file that a dataset's name, a file, a folder or a pattern stands for."""
    files = list_treebank_files(source)
    dataset = datasets.load_registry().get(str(source))
    if dataset and dataset.held_out:
        split_of_document = {name: split for split, names in dataset.held_out.items() for name in names}
        return {file: split_of_document.get(file.stem, TRAIN) for file in files}
    by_section = {file: _find_wsj_split(file) for file in files}
    if TRAIN in by_section.values() and {VALID, TEST} & set(by_section.values()):
        return by_section
    return assign_splits_by_name(files)


def list_treebank_files(source: str | Path) -> list[Path]:
    """Return a treebank's files. Where some files of a folder end as treebanks do, the others are passed over."""
    if isinstance(source, str) and source in datasets.load_registry():
        return datasets.expand_sources([source], "treebank", "probing")
    if not Path(source).is_dir():
        return datasets.expand_sources([source], "treebank", "corpus")
    files = _list_data_files(Path(source), _MAX_FOLDER_DEPTH)
    if not files:
        raise GardenpathError(f"The folder {source} holds no data files. Put them there, or name another.")
    return [file for file in files if has_treebank_suffix(file)] or files


def warn_of_unread_files(source: str | Path, split_of_file: SplitOfFile, held_out: Collection[Path] = ()) -> None:
    """Warn of the files that belong to no split, and of those that are trained on though their names raise a doubt."""
    unread = [file for file, split in split_of_file.items() if split is None and file not in held_out]
    if str(source) not in datasets.load_registry() and Path(source).is_dir():
        texts = [file for file in _list_data_files(Path(source), 0) if _get_suffix(file) == ".txt"]
        unread += [file for file in texts if file not in split_of_file]
    # The standard splits of the Penn Treebank leave sections 00, 01 and 24 out.
    if names := [file.name for file in unread if not _WSJ_FILE.fullmatch(file.name)]:
        log.warning(f"{list_first_few(names)} is not among the treebank's splits, and was not read.")
    trained_on = [file for file, split in split_of_file.items() if split == TRAIN]
    doubtful = [file.name for file in trained_on if find_split_in_name(file) in (VALID, TEST)]
    if doubtful and str(source) not in datasets.load_registry():
        log.warning(
            f"{list_first_few(doubtful)} was trained on, though its name suggests held-out text. It is held out only "
            "beside a file with 'train' in its name."
        )


def has_treebank_suffix(file: Path) -> bool:
    return _get_suffix(file) in _SUFFIXES


def _get_suffix(file: Path) -> str:
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", file.name.lower())).suffix


def _list_data_files(folder: Path, depth: int) -> list[Path]:
    """Return the files of a folder, and those of its subfolders unless it has sentences itself.

    The Penn Treebank has a subfolder for each section. Universal Dependencies has its sentences once more in one.
    """
    files = [file for file in list_visible_files(folder) if not file.name.lower().startswith(("readme", "licen"))]
    if depth == 0 or any(_get_suffix(file) in (*_SUFFIXES, ".txt") for file in files):
        return files
    for child in sorted(folder.iterdir()):
        leads_back = folder.resolve().is_relative_to(child.resolve())
        if child.is_dir() and not child.name.startswith((".", "__MACOSX")) and not leads_back:
            files.extend(_list_data_files(child, depth - 1))
    return files


def _find_wsj_split(file: Path) -> str | None:
    """Return the standard split of a file of the Penn Treebank or CCGbank, which `wsj_2301` puts in section 23."""
    match = _WSJ_FILE.fullmatch(file.name)
    return _SPLIT_OF_WSJ_SECTION.get(int(match[1])) if match else None
