"""What makes a job's output out of date: the content of its files, and the code that it runs.

Snakemake notices neither a changed library nor a replaced file with an old date, so both become params.
"""

import ast
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from gardenpath import datasets
from gardenpath.files import checksum, visible_files
from gardenpath.pipeline.bundle import PACKAGE

_PATH_KEYS = ("source", "valid", "test", "vocabulary")
_HASHED_BYTES = 2**28  # larger files are known by size and date, to keep planning quick
# These shape no result by themselves: a job's settings are compared by value.
_PLUMBING = ("gardenpath.errors", "gardenpath.settings", "gardenpath.study", "gardenpath.pipeline.jobs")


def with_contents(settings: Any, kind: str, key: str = "") -> Any:
    """The same plain settings, each path replaced by a digest of what it names. Moving a study reruns nothing."""
    if isinstance(settings, dict):
        return {name: with_contents(value, kind, name) for name, value in settings.items()}
    if isinstance(settings, list):
        return [with_contents(value, kind, key) for value in settings]
    if key not in _PATH_KEYS or not isinstance(settings, str) or not Path(settings).is_absolute():
        return settings
    files = datasets.expand([settings], kind)
    named = kind in ("suites", "pairs")  # their names label results; those of human data may identify people
    return _digest([(file.name if named else "", _content(file)) for file in files])


def _content(file: Path) -> object:
    status = file.stat()
    known_by = (status.st_size, status.st_mtime_ns)
    return _checksum(file, (*known_by, status.st_ctime_ns)) if status.st_size <= _HASHED_BYTES else known_by


@cache
def _checksum(file: Path, version: tuple[int, ...]) -> str:
    """A grid names one corpus hundreds of times."""
    return checksum(file)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def code_of(script: Path) -> str:
    """A digest of a script and all of gardenpath that it imports. Comments and layout do not count."""
    seen, waiting = {script}, [script]
    while waiting:
        new = _parsed(waiting.pop())[1] - seen
        seen |= new
        waiting += new
    folders = {file.parent for file in seen - {script}} - {PACKAGE}
    assets = [checksum(file) for folder in folders for file in visible_files(folder) if file.suffix != ".py"]
    return _digest(sorted([*(_parsed(file)[0] for file in seen), *assets]))


@cache
def _parsed(file: Path) -> tuple[str, frozenset[Path]]:
    tree = ast.parse(file.read_bytes())
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value = ast.Constant("")  # a docstring
    ours = [name.split(".")[1:] for name in names if name.startswith("gardenpath.") and not name.startswith(_PLUMBING)]
    files = (
        PACKAGE.joinpath(*parts[:-1], leaf)
        for parts in ours
        for leaf in (f"{parts[-1]}.py", f"{parts[-1]}/__init__.py")
    )
    return _digest(ast.unparse(tree)), frozenset(file for file in files if file.is_file())
