"""How Sphinx builds the manual as a web site. Run `make docs`.

The site has the repository's layout, so that one link works both there and in the files.
"""

import re
import sys
from pathlib import Path

import gardenpath

sys.path.insert(0, str(Path(__file__).parent))
from reference import PAGES, write_reference

ROOT = Path(__file__).parents[2]
FOLDER_PAGES = ["config/README", "human_data/README", "benchmarks/README"]

project = "gardenpath"
release = gardenpath.__version__
root_doc = "README"
include_patterns = [
    "README.md",
    "CHANGELOG.md",
    "docs/*.md",
    "docs/reference/*",
    *(f"{page}.md" for page in FOLDER_PAGES),
]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_enable_extensions = ["html_image"]
myst_heading_anchors = 4
smartquotes = False  # It would turn the two hyphens of a flag into a dash.
autodoc_typehints = "none"
suppress_warnings = ["misc.highlighting_failure"]
html_theme = "furo"
html_show_copyright = False


def add_menu(app, page, source):
    """The menu repeats the README's lists of pages, each under its heading."""
    if page != root_doc:
        return
    menus = {}
    for heading, section in re.findall(r"(?ms)^### (.*?)\n(.*?)(?=^#|\Z)", source[0]):
        menus[heading] = re.findall(r"(?m)^\| \[.*?\]\((.*?)\.md\) \|", section)
    menus["Generated reference"] = [f"docs/reference/{name}" for name in PAGES]
    menus["Folders"] = FOLDER_PAGES
    for heading, pages in menus.items():
        source[0] += "\n".join(["", "```{toctree}", ":hidden:", f":caption: {heading}", *pages, "```", ""])


def write_front_door(app, error):
    """A web server opens index.html, and the first page is the README."""
    if error is None:
        redirect = f'<!doctype html><meta http-equiv="refresh" content="0; url={root_doc}.html">'
        Path(app.outdir, "index.html").write_text(redirect, "utf-8")


def setup(app):
    write_reference(ROOT / "docs/reference")
    app.connect("source-read", add_menu)
    app.connect("build-finished", write_front_door)
