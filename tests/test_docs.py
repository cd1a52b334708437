"""The manual's links lead somewhere, and its quick examples print what it shows. `make validate` runs the others."""

import functools
import re

import manual
import pytest
import typer
from manual import MAZE, PAGES, ROOT, SLOW, TUTORIAL, find_blocks

import gardenpath
from gardenpath.cli import app
from gardenpath.models import loading
from gardenpath.study import load_study

QUICK_COMMANDS = [
    pytest.param(block, id=f"{page.name}: {block.split()[2]}")
    for page in PAGES
    for block in find_blocks(page, "console")
    if page not in (TUTORIAL, MAZE) and not SLOW.search(block)
]


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """Return a folder to run the examples in. They share one loaded model, since each loading takes seconds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loading, "load_scorer", functools.cache(loading.load_scorer))
        yield manual.prepare_clone(tmp_path_factory.mktemp("clone"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    prose = re.sub("(?s)```.*?```", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall("(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
    for image in re.findall('<img src="(.*?)"', prose):
        assert (page.parent / image).exists()


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert not [page.name for page in ROOT.glob("docs/*.md") if f"](docs/{page.name}) |" not in readme]


def test_the_readme_repeats_the_measured_figures_exactly():
    readme, results = ((ROOT / name).read_text("utf-8") for name in ("README.md", "docs/results.md"))
    rows = re.findall(r"(?m)^\|.* \| 124 \|.*", readme)
    assert len(rows) == 7 and all(row in results for row in rows)


def test_every_study_in_the_manual_and_every_bundled_one_is_valid(write):
    studies = [text for page in PAGES for text in find_blocks(page, "yaml") if "models:" in text]
    assert studies
    for text in [*studies, *(file.read_text("utf-8") for file in ROOT.glob("config/*.yaml"))]:
        assert load_study(write("study.yaml", text)).models


def test_the_tutorials_study_is_short():
    assert len(find_blocks(TUTORIAL, "yaml")[0].splitlines()) <= 15


def test_every_command_and_public_name_has_an_example():
    console = "".join(find_blocks(ROOT / "docs/commands.md", "console"))
    assert not [name for name in typer.main.get_command(app).commands if f"$ gardenpath {name} " not in console]
    python = "".join(find_blocks(ROOT / "docs/python.md", "pycon"))
    # A `Model` is never named in a program, since `load_model` returns it.
    assert [name for name in gardenpath.__all__ if f"gardenpath.{name}" not in python] == ["Model"]


@pytest.mark.parametrize("block", QUICK_COMMANDS)
def test_a_command_prints_what_the_manual_shows(block, clone):
    manual.check_console_block(block, clone, manual.run_in_process)


def test_the_python_examples_print_what_the_manual_shows(clone):
    blocks = find_blocks(ROOT / "docs/python.md", "pycon")
    manual.check_python_blocks([block for block in blocks if not SLOW.search(block)], clone)


def test_the_template_example_writes_four_pairs(tmp_path):
    manual.save_files(ROOT / "docs/pairs.md", tmp_path)
    manual.run_in_process("gardenpath generate templates.yaml --out stimuli", tmp_path)
    pairs = gardenpath.score_pairs(ROOT / "tests/fixtures/weather.arpa", tmp_path / "stimuli/pairs")
    assert sorted(pairs["good"]) == ["The owl hunts.", "The owl sleeps.", "The owls hunt.", "The owls sleep."]


@pytest.mark.parametrize("shown", ["barn 8.37 false", "barn 8.36", "barn 8.36 true", "fell ...\nbarn ...", "fell 1064"])
def test_output_that_differs_from_the_manual_is_noticed(shown):
    printed = "barn\t8.36271\tfalse\nfell\t1065\n"
    manual.assert_shows("barn  8.36  ...\n...\nfell  1065", printed)
    with pytest.raises(AssertionError, match="The manual shows"):
        manual.assert_shows(shown, printed)
