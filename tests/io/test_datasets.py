"""Downloads, from a server on loopback."""

import functools
import gzip
import hashlib
import http.server
import shutil
import threading
import zipfile

import pytest

from gardenpath import GardenpathError
from gardenpath.io import datasets


@pytest.fixture
def served(write, tmp_path, monkeypatch):
    source = write("server/words.txt", "owls hunt\n")
    server = http.server.HTTPServer(
        ("127.0.0.1", 0), functools.partial(http.server.SimpleHTTPRequestHandler, directory=source.parent)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    files = {"words.txt": hashlib.sha1(b"blob 10\0owls hunt\n").hexdigest()}
    monkeypatch.setitem(
        datasets.load_registry(),
        "toy",
        datasets.Dataset("corpus", f"http://127.0.0.1:{server.server_port}/", "", files),
    )
    monkeypatch.setenv("GARDENPATH_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield source
    server.shutdown()


def test_a_dataset_is_downloaded_once_and_checked_every_time(served):
    (path,) = datasets.fetch_dataset("toy")
    served.unlink()
    assert datasets.fetch_dataset("toy")[0].read_text() == "owls hunt\n"
    path.write_text("owls")
    with pytest.raises(GardenpathError, match="differs from the published file"):
        datasets.fetch_dataset("toy")


@pytest.mark.parametrize("fault", ["corrupt", "absent"])
def test_a_failed_download_says_which_file_to_put_where(served, tmp_path, fault):
    served.write_text("bats") if fault == "corrupt" else served.unlink()
    with pytest.raises(
        GardenpathError, match=f"Could not download http.*words.txt.*save it as {tmp_path}/data/toy/words.txt"
    ):
        datasets.fetch_dataset("toy")
    assert not list((tmp_path / "data/toy").iterdir())


def test_files_may_lie_in_folders_and_be_pinned_by_sha256(served, write, tmp_path, monkeypatch):
    write("server/more/notes.txt", "bats")
    files = {
        name: hashlib.sha256((served.parent / name).read_bytes()).hexdigest()
        for name in ("words.txt", "more/notes.txt")
    }
    dataset = datasets.Dataset("human", datasets.load_registry()["toy"].url, "", files, "a/b", ["more/notes.txt"])
    monkeypatch.setitem(datasets.load_registry(), "toy", dataset)
    assert datasets.fetch_dataset("toy") == [tmp_path / "data/a/b/words.txt"]
    assert (tmp_path / "data/a/b/notes.txt").read_text() == "bats"


def test_a_study_keeps_the_settings_of_a_dataset_that_it_does_not_change():
    entry = datasets.add_default_settings({"source": "provo", "measure": "total", "exclude": {"punctuated": True}})
    assert entry["measure"] == "total"
    assert entry["exclude"] == {"punctuated": True, "mismatched_words": True}
    assert entry["columns"]["text"] == "item"


def register_toy(monkeypatch, files, **options):
    checksums = dict.fromkeys(files, hashlib.sha256(b"owls hunt\n").hexdigest())
    dataset = datasets.Dataset("corpus", datasets.load_registry()["toy"].url, "", checksums, **options)
    monkeypatch.setitem(datasets.load_registry(), "toy", dataset)


def test_a_file_may_be_published_in_a_zip_archive(served, tmp_path, monkeypatch):
    with zipfile.ZipFile(served.with_name("all.zip"), "w") as archive:
        archive.write(served, "inner/words.txt")
    register_toy(monkeypatch, ["all.zip!inner/words.txt"], saved_as={"all.zip!inner/words.txt": "raw/a.txt"})
    assert datasets.fetch_dataset("toy") == [tmp_path / "data/toy/raw/a.txt"]
    register_toy(monkeypatch, ["all.zip!absent.txt"])
    with pytest.raises(GardenpathError, match="all.zip .* save its absent.txt as"):
        datasets.fetch_dataset("toy")


@pytest.mark.parametrize("packing", ["zip", "gztar", "gz"])
def test_a_packed_copy_in_the_data_folder_is_used_and_left_as_it_is(served, tmp_path, monkeypatch, packing):
    folder = tmp_path / "data/toy"
    folder.mkdir(parents=True)
    if packing == "gz":
        (folder / "words.txt.gz").write_bytes(gzip.compress(served.read_bytes()))
    else:
        shutil.make_archive(str(folder / "copy"), packing, served.parent)
    served.unlink()
    monkeypatch.setenv("GARDENPATH_CACHE", str(tmp_path / "cache"))
    register_toy(monkeypatch, ["more/words.txt"], keeps_folders=True)
    assert [path.read_text() for path in datasets.fetch_dataset("toy")] == ["owls hunt\n"]
    assert len(list(folder.iterdir())) == 1


def test_no_two_files_of_a_dataset_are_kept_in_one_place():
    for dataset in datasets.load_registry().values():
        assert len({dataset.locate_file(file) for file in dataset.files}) == len(dataset.files)
