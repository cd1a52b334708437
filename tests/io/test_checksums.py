import hashlib
import os
import time

import pytest

from gardenpath.io import checksums
from gardenpath.io.files import compute_checksum

OF_FIRST, OF_OTHER = (hashlib.sha256(text).hexdigest() for text in (b"first", b"other"))


@pytest.fixture
def file(write, tmp_path, monkeypatch):
    monkeypatch.setenv("GARDENPATH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(checksums, "_REMEMBERED_BYTES", 1)
    monkeypatch.setattr(checksums, "_CLOCK_TICK_SECONDS", 0.02)
    path = write("large.bin", "first")
    time.sleep(0.03)
    assert checksums.recall_checksum(path) == OF_FIRST
    return path


def test_an_unchanged_file_is_read_once(file, monkeypatch):
    monkeypatch.delattr(checksums, "compute_checksum")
    assert checksums.recall_checksum(file) == OF_FIRST


def test_a_change_is_noticed_although_size_and_date_stay(file):
    dates = file.stat()
    file.write_text("other")
    os.utime(file, ns=(dates.st_atime_ns, dates.st_mtime_ns))
    time.sleep(0.03)
    assert checksums.recall_checksum(file) == OF_OTHER


def test_a_cut_off_note_is_not_believed(file, tmp_path):
    (note,) = (tmp_path / "cache/checksums").iterdir()
    note.write_text(OF_FIRST[:10])
    assert checksums.recall_checksum(file) == OF_FIRST


def test_a_file_of_a_swapped_folder_is_not_taken_for_its_twin(file, write, tmp_path, monkeypatch):
    """Two checkpoints are equally large, and a file system that counts whole seconds can give them the same dates."""
    first, other = write("current/weights.bin", "first"), write("other/weights.bin", "other")
    stat, dates = type(file).stat, {"st_ctime": 0, "st_mtime_ns": 0, "st_ctime_ns": 0}
    monkeypatch.setattr(type(file), "stat", lambda path, **options: os.stat_result(stat(path, **options), dates))
    assert checksums.recall_checksum(first) == OF_FIRST
    first.parent.rename(tmp_path / "earlier")
    other.parent.rename(first.parent)
    assert checksums.recall_checksum(first) == OF_OTHER


def test_a_link_that_is_moved_during_the_reading_leaves_no_wrong_note(file, write, tmp_path, monkeypatch):
    first, other, link = write("first.bin", "first"), write("other.bin", "other"), tmp_path / "latest.bin"
    link.symlink_to(first)
    time.sleep(0.03)

    def move_link_and_read(path):
        link.unlink()
        link.symlink_to(other)
        return compute_checksum(path)

    monkeypatch.setattr(checksums, "compute_checksum", move_link_and_read)
    checksums.recall_checksum(link)
    assert checksums.recall_checksum(first) == OF_FIRST
