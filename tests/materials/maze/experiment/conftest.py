import pytest
from maze_materials import launch_browser


@pytest.fixture(scope="module")
def browser():
    with launch_browser() as browser:
        yield browser
