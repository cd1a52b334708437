"""The manual's examples that run whole studies or many simulations give the output that it shows."""

import shutil

import manual
import pytest
from manual import FACTORIAL, MAZE, PAGES, ROOT, SLOW, TUTORIAL, find_blocks

ON_PUBLIC_DATA = {
    ROOT / "docs/texts.md": "provo.yaml",
    ROOT / "docs/comparing.md": "power.yaml",
    ROOT / "docs/understanding.md": "blanks.yaml",
}
SLOW_COMMANDS = [
    pytest.param(block, id=page.name)
    for page in PAGES
    for block in find_blocks(page, "console")
    if page not in (TUTORIAL, MAZE) and SLOW.search(block)
]


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """Return a folder with the results of the studies that the manual quotes, and a study of the first release."""
    folder = manual.prepare_clone(tmp_path_factory.mktemp("clone"))
    shutil.copytree(ROOT / "tests/fixtures/format1/lab", folder / "lab")
    for study in ("demo", "small.yaml", "grid.yaml"):
        manual.run_in_shell(f"gardenpath run {study}", folder)
    return folder


def test_the_quoted_rows_are_in_the_result_tables(clone):
    others = (TUTORIAL, FACTORIAL, MAZE, *ON_PUBLIC_DATA)
    assert sum(manual.check_result_tables(page, clone) for page in PAGES if page not in others) >= 6


@pytest.mark.parametrize(("page", "study"), ON_PUBLIC_DATA.items(), ids=ON_PUBLIC_DATA.values())
def test_the_rows_quoted_from_public_data_are_in_their_tables(shared, tmp_path, page, study):
    manual.save_files(page, tmp_path)
    manual.run_in_shell(f"gardenpath run {study}", tmp_path)
    assert manual.check_result_tables(page, tmp_path) > 0


@pytest.mark.parametrize("block", SLOW_COMMANDS)
def test_a_command_prints_what_the_manual_shows(block, clone):
    manual.check_console_block(block, clone, manual.run_in_shell)


def test_the_python_examples_print_what_the_manual_shows(clone):
    manual.check_python_blocks(find_blocks(ROOT / "docs/python.md", "pycon"), clone)
