"""Reading users' files, and writing outputs that appear whole or not at all."""

import bz2
import glob
import gzip
import hashlib
import io
import json
import lzma
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs

from gardenpath.errors import GardenpathError
from gardenpath.io.decoding import decode_text

MAX_FILE_BYTES = 2**30
STDIN = Path("-")
_SCRATCH_PREFIX = ".partial-"
_SIGNATURE_OF_COMPRESSION = {
    "gzip": re.compile(rb"\x1f\x8b"),
    "bzip2": re.compile(rb"BZh[1-9]1AY&SY"),
    "xz": re.compile(rb"\xfd7zXZ\x00"),
}

Paths = str | Path | Sequence[str | Path]


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Return the content of a file, or of standard input for `-`. A gzip, bzip2 or xz file is unpacked."""
    too_large = GardenpathError(f"{path} holds more than the limit of {limit // 2**20:,} MB. Split it.")
    compression = None
    try:
        if path.is_file() and path.stat().st_size > limit:
            raise too_large
        with os.fdopen(os.dup(sys.stdin.fileno()), "rb") if path == STDIN else path.open("rb") as raw:
            compression = _identify_compression(raw.peek(10))
            stream = _open_unpacked(raw, compression)
            chunks, size = [], 0
            while chunk := stream.read(2**24):
                chunks.append(chunk)
                size += len(chunk)
                if size > limit:
                    raise too_large
            return b"".join(chunks)
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise GardenpathError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
        raise GardenpathError(f"{path} is a damaged or cut-off {compression or 'data'} file. Copy it again.") from error


def read_first_bytes(path: Path, count: int) -> bytes:
    """Return the start of a file's unpacked content. It is empty for a file that `read_bytes` would refuse."""
    try:
        with path.open("rb") as raw:
            return _open_unpacked(raw, _identify_compression(raw.peek(10))).read(count)
    except (EOFError, OSError, zlib.error, lzma.LZMAError):
        return b""


def _identify_compression(start: bytes) -> str | None:
    return next((name for name, signature in _SIGNATURE_OF_COMPRESSION.items() if signature.match(start)), None)


def _open_unpacked(raw: io.BufferedReader, compression: str | None) -> io.BufferedIOBase:
    if compression == "gzip":
        return gzip.GzipFile(fileobj=raw)
    if compression == "bzip2":
        return bz2.BZ2File(raw)
    if compression == "xz":
        return lzma.LZMAFile(raw)
    return raw


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """Return the text of a file, whichever encoding and line ends it was saved with."""
    return decode_text(read_bytes(path, limit), path)


def parse_json(text: str, path: Path, first_line: int = 1) -> Any:
    """Return the value of a JSON text, which starts at `first_line` of its file. A repeated key is refused."""

    def build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            keys = [key for key, _ in pairs]
            raise ValueError(f"the key '{max(keys, key=keys.count)}' appears twice in one object")
        return mapping

    try:
        return json.loads(text, object_pairs_hook=build_object)
    except json.JSONDecodeError as error:
        raise GardenpathError(
            f"{path}, line {error.lineno + first_line - 1}, column {error.colno}: not valid JSON "
            f"({error.msg}). Look there for a stray comma, comment or quote, or a cut-off file."
        ) from error
    except RecursionError as error:
        raise GardenpathError(f"{path}: the JSON is nested too deeply. Check that it is the right file.") from error
    except ValueError as error:
        raise GardenpathError(f"{path}: {error}. Correct the JSON.") from error


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which takes the place of `path` on success."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{_SCRATCH_PREFIX}{os.getpid()}-{path.name}")
    try:
        _remove_path(scratch)  # in containers, a killed process may have had the same number
        yield scratch
        if scratch.is_dir() and path.is_dir():
            shutil.rmtree(path)
        scratch.replace(path)
    finally:
        _remove_path(scratch)


def remove_scratch_paths(folder: Path) -> None:
    """Delete the scratch paths that killed processes left behind. No running process may write to the folder."""
    for scratch in list(folder.rglob(f"{_SCRATCH_PREFIX}*")):
        _remove_path(scratch)


def remove_scratch_paths_of(path: Path) -> None:
    """Delete only what killed processes left of this one path, in a folder where others may be at work."""
    for scratch in list(path.parent.glob(f"{_SCRATCH_PREFIX}*-{glob.escape(path.name)}")):
        _remove_path(scratch)


def _remove_path(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with write_atomically(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


def find_cache_folder() -> Path:
    """Return the folder for files that only save time. They can be deleted at any moment."""
    return Path(os.environ.get("GARDENPATH_CACHE") or platformdirs.user_cache_path("gardenpath")).expanduser()


def compute_checksum(path: Path) -> str:
    """Return the SHA-256 of a file, or of the names and contents of the visible files in a folder."""
    if path.is_dir():
        listing = [(file.name, compute_checksum(file)) for file in list_visible_files(path)]
        return hashlib.sha256(json.dumps(listing).encode()).hexdigest()
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def list_visible_files(folder: Path) -> list[Path]:
    """Return the files of a folder, without hidden files and the lock files of open spreadsheets."""
    return sorted(file for file in folder.iterdir() if file.is_file() and not file.name.startswith((".", "~$")))


def make_file_name(name: str) -> str:
    """Return a file name for any label. Different labels get different names."""
    safe = re.sub(r"[^A-Za-z0-9_-]+", "-", name).strip("-")[:60]
    return name if safe == name else f"{safe or 'x'}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def write_new_files(folder: Path, texts: dict[str, str]) -> None:
    """Write the files, or none of them if one exists already with other content, which may be someone's edits."""
    for name, text in texts.items():
        if (folder / name).exists() and (folder / name).read_bytes() != text.encode():
            raise GardenpathError(f"{folder / name} exists already. Move it away, or choose another folder.")
    for name, text in texts.items():
        write_text(folder / name, text)
