"""Taking known files out of archives. No path in an archive is ever written to."""

import tarfile
import zipfile
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path

from gardenpath.errors import GardenpathError
from gardenpath.io.files import read_bytes

MAX_MEMBER_BYTES = 2**28
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError)


def read_members(archive: Path, wanted: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """Yield each wanted path with the content of any file of that name in a tar, zip or gzip file.

    Folders are not compared, so the caller must check the content. Any other kind of file yields nothing.
    """

    def find_paths(member: str) -> list[str]:
        return [path for path in wanted if Path(path.rpartition("!")[2]).name == Path(member).name]

    try:
        if archive.name.endswith((".tar.gz", ".tgz", ".tar")):
            with tarfile.open(archive) as tar:
                for entry in tar:
                    for path in find_paths(entry.name):
                        if entry.isfile() and (stream := tar.extractfile(entry)):
                            yield path, stream.read(MAX_MEMBER_BYTES)
        elif archive.suffix == ".zip":
            with zipfile.ZipFile(archive) as zipped:
                members = zipped.namelist()
            for member in members:
                for path in find_paths(member):
                    yield path, read_zip_member(archive, member)
        elif archive.suffix == ".gz":
            for path in find_paths(archive.stem):
                yield path, read_bytes(archive, MAX_MEMBER_BYTES)
    except (*_DAMAGE, OSError) as error:
        raise GardenpathError(f"{archive} is a damaged or cut-off archive. Copy it again, or delete it.") from error


def read_zip_member(archive: Path, member: str) -> bytes:
    """Return the content of one file of a zip archive, up to the size limit."""
    try:
        with zipfile.ZipFile(archive) as zipped, zipped.open(member) as stream:
            return stream.read(MAX_MEMBER_BYTES)
    except (*_DAMAGE, KeyError) as error:
        raise OSError(f"it is no zip archive with {member} in it") from error
