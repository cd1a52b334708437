"""Which files make up a treebank, and which of them are held out."""

import re
from collections.abc import Collection
from pathlib import Path

from gardenpath.corpora.split_names import (
    TEST,
    TRAIN,
    VALID,
    SplitOfFile,
    assign_splits_by_name,
    find_split_in_name,
    get_first_part,
)
from gardenpath.errors import GardenpathError, log
from gardenpath.io import datasets
from gardenpath.io.files import list_visible_files
from gardenpath.labels import list_first_few

_SUFFIXES = {".mrg", ".ptb", ".tree", ".trees", ".parse", ".penn", ".conllu", ".conll", ".conllx", ".auto", ".stagged"}
_DOCUMENTATION = re.compile(r".*readme.*|licen.*|.*\.(html?|md|pdf|ps|tbl|log|xml|dtd)", re.IGNORECASE)
_MAX_FOLDER_DEPTH = 6

_WSJ_FILE = re.compile(r"wsj_(\d\d)(\d\d)?\.(mrg|auto)\b.*", re.IGNORECASE)  # wsj_2301.mrg is in section 23.
_SPLIT_OF_WSJ_SECTION = {**dict.fromkeys(range(2, 22), TRAIN), 22: VALID, 23: TEST}
_SPLIT_OF_JOINED_WSJ_SECTIONS = {"02-21": TRAIN, "22": VALID, "23": TEST}  # as in 02-21.10way.clean
_BLLIP_SECTION = re.compile(r"w[789]_\d{3}")  # a folder, whose files have numbers in place of a suffix
_SPLIT_OF_BLLIP_SECTION = {  # the sections from which Hu et al. (2020) took their held-out text
    **dict.fromkeys(("w7_001", "w8_001", "w9_010"), VALID),
    **dict.fromkeys(("w7_002", "w8_002", "w9_011"), TEST),
}


def assign_treebank_splits(source: str | Path) -> SplitOfFile:
    """Return the split of each file that a dataset's name, a file, a folder or a pattern stands for."""
    files = list_treebank_files(source)
    dataset = datasets.load_registry().get(str(source))
    if dataset and dataset.held_out:
        split_of_document = {name: split for split, names in dataset.held_out.items() for name in names}
        return {file: split_of_document.get(file.stem, TRAIN) for file in files}
    by_section = {file: _find_standard_split(file) for file in files}
    if TRAIN in by_section.values() and {VALID, TEST} & set(by_section.values()):
        return by_section
    return assign_splits_by_name(files)


def list_treebank_files(source: str | Path) -> list[Path]:
    """Return a treebank's files. If some files of a folder have a treebank's names, the others are passed over."""
    if isinstance(source, str) and source in datasets.load_registry():
        return datasets.expand_sources([source], "treebank", "probing")
    paths = [Path(source)] if Path(source).is_dir() else datasets.expand_sources([source], "treebank", "corpus")
    files = [file for path in paths for file in (_choose_files(path, _MAX_FOLDER_DEPTH) if path.is_dir() else [path])]
    if not files:
        raise GardenpathError(f"The folder {source} holds no data files. Put them there, or name another.")
    return files


def find_telling_file(source: str) -> Path | None:
    """Return the file that shows whether a corpus is a treebank. Trees in a subfolder of plain text do not show it."""
    if not Path(source).is_dir():
        return list_treebank_files(source)[0]
    return next(iter(_choose_files(Path(source), 0) or _choose_files(Path(source), _MAX_FOLDER_DEPTH)), None)


def warn_of_unread_files(source: str | Path, split_of_file: SplitOfFile, held_out: Collection[Path] = ()) -> None:
    """Warn of the files that belong to no split, and of those that are trained on though their names raise a doubt."""
    if str(source) in datasets.load_registry():
        return
    own_files = _list_data_files(Path(source), 0) if Path(source).is_dir() else []
    unread = [file for file in dict.fromkeys([*split_of_file, *own_files]) if not split_of_file.get(file)]
    # The standard splits of the Penn Treebank leave sections 00, 01 and 24 out.
    if names := [file.name for file in unread if file not in held_out and not _WSJ_FILE.fullmatch(file.name)]:
        log.warning(f"Files outside the treebank's splits were not read: {list_first_few(names)}.")
    trained_on = [file for file, split in split_of_file.items() if split == TRAIN]
    if doubtful := [file.name for file in trained_on if find_split_in_name(file) in (VALID, TEST)]:
        log.warning(
            f"{list_first_few(doubtful)} was trained on, though its name suggests held-out text. It is held out only "
            "beside a file with 'train' in its name."
        )


def has_treebank_name(file: Path) -> bool:
    return _get_suffix(file) in _SUFFIXES or bool(_BLLIP_SECTION.fullmatch(file.parent.name))


def _get_suffix(file: Path) -> str:
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", file.name.lower())).suffix


def _choose_files(folder: Path, depth: int) -> list[Path]:
    files = _list_data_files(folder, depth)
    return [file for file in files if has_treebank_name(file)] or files


def _list_data_files(folder: Path, depth: int) -> list[Path]:
    """Return the files of a folder, and those of its subfolders unless it has sentences itself.

    The Penn Treebank has a subfolder for each section. Universal Dependencies has its sentences once more in one.
    """
    files = [file for file in list_visible_files(folder) if not _DOCUMENTATION.fullmatch(file.name)]
    if depth == 0 or any(has_treebank_name(file) or _get_suffix(file) == ".txt" for file in files):
        return files
    for child in sorted(folder.iterdir()):
        leads_back = folder.resolve().is_relative_to(child.resolve())
        if child.is_dir() and not child.name.startswith((".", "__MACOSX")) and not leads_back:
            files.extend(_list_data_files(child, depth - 1))
    return files


def _find_standard_split(file: Path) -> str | None:
    """Return the usual split of a file of the Penn Treebank, CCGbank or BLLIP."""
    if match := _WSJ_FILE.fullmatch(file.name):
        return _SPLIT_OF_WSJ_SECTION.get(int(match[1]))
    if _BLLIP_SECTION.fullmatch(file.parent.name):
        return _SPLIT_OF_BLLIP_SECTION.get(file.parent.name, TRAIN)
    return _SPLIT_OF_JOINED_WSJ_SECTIONS.get(get_first_part(file))
