"""The manual builds as a web site, without a warning, and its search and reference know the code's names."""

import subprocess
import sys

from builders import ROOT

import gardenpath


def test_the_site(tmp_path):
    subprocess.run([sys.executable, "-m", "sphinx", "-W", "-q", "-c", "docs/site", ".", tmp_path], cwd=ROOT, check=True)
    assert [page.name for page in ROOT.glob("docs/*.md") if not (tmp_path / f"docs/{page.stem}.html").exists()] == []
    functions = (tmp_path / "docs/reference/functions.html").read_text("utf-8")
    assert [name for name in gardenpath.__all__ if f'id="gardenpath.{name}"' not in functions] == []
    assert "g-maze</span>" in (tmp_path / "docs/reference/flags.html").read_text("utf-8")
    # The index holds stems, and this key is its own stem.
    assert '"fast_track":' in (tmp_path / "searchindex.js").read_text("utf-8")
    assert "README.html" in (tmp_path / "index.html").read_text("utf-8")
