import hashlib
import os
import time

import pytest

from gardenpath.io import checksums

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
