"""What makes a job's output out of date: the content of its files, the code that it runs, and the libraries."""

import ast
import hashlib
import json
import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from gardenpath.corpora.corpus_files import assign_splits, list_trees_in_subfolders
from gardenpath.corpora.settings import Corpus
from gardenpath.io import datasets
from gardenpath.io.checksums import recall_checksum
from gardenpath.io.files import find_cache_folder, list_visible_files, write_text
from gardenpath.pipeline.bundle import PACKAGE
from gardenpath.versions import find_installed_version

_PLUMBING = ("gardenpath.errors", "gardenpath.progress", "gardenpath.pipeline.jobs.context")  # these shape no result
# What an import brings in, where that is more than the distribution of the same name.
_DISTRIBUTIONS = {
    "transformers": ("transformers", "tokenizers", "sentencepiece"),
    "kenlm": ("kenlm", "ufal-kenlm"),
}


def digest_value(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def replace_paths_by_digests(settings: Any, path_keys: Collection[str], kind: str, study_folder: Path) -> Any:
    """Return the same plain settings, with each path under one of `path_keys` replaced by a digest of its files.

    `kind` is the kind of dataset that such a path may stand for.
    """

    def replace(value: Any, is_path: bool) -> Any:
        if isinstance(value, dict):
            return {key: replace(each, is_path or key in path_keys) for key, each in value.items()}
        if isinstance(value, list):
            return [replace(each, is_path) for each in value]
        if is_path and isinstance(value, str) and Path(value).is_absolute():  # any other is a dataset or on the Hub
            return _digest_files(value, kind, study_folder)
        return value

    return replace(settings, is_path=False)


def _digest_files(source: str, kind: str, study_folder: Path) -> str:
    """Return a digest of the files that a path names.

    The names of a file and of its folder count too, since they label results. The study's own folder does not,
    so that moving a study reruns nothing. Nor do the names of human data, which may identify people.
    """
    files = _list_nested_treebank(source) or datasets.expand_sources([source], kind)
    if kind == "human":
        return digest_value([find_checksum(file) for file in files])
    folders = ["" if file.parent == study_folder.resolve() else file.parent.name for file in files]
    return digest_value([folders, [(file.name, find_checksum(file)) for file in files]])


def _list_nested_treebank(source: str) -> list[Path]:
    """Return a folder's files if it has a treebank in its subfolders, as the Penn Treebank's folder does."""
    folder = Path(source)
    trees = list_trees_in_subfolders(folder) if folder.is_dir() else []
    return [*list_visible_files(folder), *trees] if trees else []


def digest_corpus(corpus: Corpus) -> str:
    """Return a digest of the text in each split of a corpus. A file's name counts only if it decides its split."""

    def describe_source(source: str) -> object:
        if source in datasets.load_registry():  # pinned, and perhaps not yet downloaded
            return source
        return [(split, find_checksum(file)) for file, split in assign_splits(source, corpus).items() if split]

    def describe_held_out(source: str | None) -> object:
        if source is None or source in datasets.load_registry():
            return source
        return [find_checksum(file) for file in datasets.expand_sources([source], "corpus")]

    return digest_value([*map(describe_source, corpus.source), *map(describe_held_out, (corpus.valid, corpus.test))])


def find_checksum(file: Path) -> str:
    """Return a file's checksum, which is computed again only if the file has been written since."""
    status = file.stat()
    # Copying can set the modification time back, but not the time of the last change of any kind.
    return _compute_checksum_once(file.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@cache
def _compute_checksum_once(file: Path, size: int, *times: int) -> str:
    return recall_checksum(file)


def _remember_between_runs(kind: str, key: object, compute: Callable[[], str]) -> str:
    """Return the text that an earlier run noted under this key, or else compute it and note it."""
    note = find_cache_folder() / kind / digest_value(key)
    with suppress(OSError):
        return note.read_text("utf-8")
    text = compute()
    with suppress(OSError):
        write_text(note, text)
    return text


def digest_code(script: Path, modules: Iterable[str] = ()) -> str:
    """Return a digest of a script and some modules, of all of gardenpath that they import, and of their libraries.

    Comments, docstrings and layout do not count. Data files beside the modules do, and so do libraries' versions.
    """
    # Every job writes or reads stages, whose format is therefore part of each job's code.
    modules = ["gardenpath.pipeline.jobs.stages", *modules]
    files = {script, *(file for module in modules for file in _find_source_files(module))}
    waiting = list(files)
    while waiting:
        imported = _read_module(waiting.pop()).imported_files - files
        files |= imported
        waiting += imported
    folders = {file.parent for file in files - {script}} - {PACKAGE}
    data_files = [file for folder in folders for file in list_visible_files(folder) if file.suffix != ".py"]
    libraries = {library for file in files for library in _read_module(file).libraries}
    distributions = {name for library in libraries for name in _DISTRIBUTIONS.get(library, [library])}
    parts = [
        *(_read_module(file).digest for file in files),
        *(find_checksum(file) for file in data_files),
        *(f"{name} {find_installed_version(name)}" for name in distributions),
    ]
    return digest_value(sorted(parts))


class _Module(NamedTuple):
    digest: str
    imported_files: frozenset[Path]  # of gardenpath
    libraries: frozenset[str]


@cache
def _read_module(file: Path) -> _Module:
    # Parsing all modules takes a second at each start. What is noted depends on this file too, and on Python's parser.
    key = [find_checksum(file), find_checksum(Path(__file__)), sys.version]
    code_digest, *imports = _remember_between_runs("modules", key, lambda: " ".join(_parse_module(file))).split()
    files = {file for name in imports if not name.startswith(_PLUMBING) for file in _find_source_files(name)}
    libraries = {name.split(".")[0] for name in imports} - sys.stdlib_module_names - {"gardenpath"}
    return _Module(code_digest, frozenset(files), frozenset(libraries))


def _parse_module(file: Path) -> list[str]:
    """Return a digest of the module's code, followed by the full name of everything that it imports."""
    tree = ast.parse(file.read_bytes())
    # What is imported only for type annotations never runs.
    tree.body = [node for node in tree.body if not (isinstance(node, ast.If) and _is_type_checking(node))]
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            imports += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value = ast.Constant("")  # a docstring
    return [digest_value(ast.unparse(tree)), *imports]


def _is_type_checking(node: ast.If) -> bool:
    return isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING" and not node.orelse


@cache
def _find_source_files(name: str) -> list[Path]:
    """Return the file of one of gardenpath's modules or packages, or nothing if the name is that of something else."""
    if not name.startswith("gardenpath."):
        return []
    path = PACKAGE.joinpath(*name.split(".")[1:])
    return [file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()]
