"""What is installed: the dependencies, the extras, the wheel, and the script that `make` installs with."""

import ast
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata

import maze_materials
import pytest
from builders import ROOT, planned_jobs
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import gardenpath
from gardenpath import GardenpathError
from gardenpath.extras import EXTRAS
from gardenpath.io.settings import read_yaml
from gardenpath.io.sheets import read_sheet
from gardenpath.pipeline.flags import asks_for_slurm

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
CORE = [Requirement(text) for text in PROJECT["dependencies"]]
OF_EXTRA = {name: list(map(Requirement, texts)) for name, texts in PROJECT["optional-dependencies"].items()}
INSTALLER = runpy.run_path(str(ROOT / "envs/install.py"))
TESTED = {canonicalize_name(name): version for name, version in INSTALLER["read_tested_versions"]().items()}


def list_names(requirements):
    return {canonicalize_name(requirement.name) for requirement in requirements}


def list_imported_libraries(files):
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return {module.split(".")[0] for module in modules} - sys.stdlib_module_names - {"gardenpath"}


def test_the_code_imports_no_library_that_only_developers_have():
    declared = list_names([*CORE, *(requirement for name in EXTRAS for requirement in OF_EXTRA[name])])
    declared |= {"fonttools", "pydantic-core", "snakemake-interface-logger-plugins"}  # parts of declared ones
    declared |= {"kenlm"}  # An environment of the first release has this in place of ufal-kenlm.
    distributions = metadata.packages_distributions()
    libraries = list_imported_libraries([*ROOT.glob("src/**/*.py"), *ROOT.glob("scripts/*.py")])
    assert "torch" in libraries
    assert {each for each in libraries if declared.isdisjoint(map(canonicalize_name, distributions[each]))} == set()


def test_every_dependency_has_a_tested_version_within_its_range_and_users_ones_a_lower_bound():
    for requirement in [*CORE, *(requirement for extra in OF_EXTRA.values() for requirement in extra)]:
        if requirement.name != "gardenpath":
            assert TESTED[canonicalize_name(requirement.name)] in requirement.specifier, requirement
    of_users = [*CORE, *(requirement for name in EXTRAS for requirement in OF_EXTRA[name])]
    assert INSTALLER["read_lowest_versions"]().keys() >= {requirement.name for requirement in of_users}


def test_the_conda_environment_has_the_tested_version_of_every_library_that_a_job_may_need():
    listed = dict(pin.split("==") for pin in read_yaml(ROOT / "envs/gardenpath.yaml")["dependencies"][-1]["pip"])
    listed = {canonicalize_name(name): version for name, version in listed.items()}
    assert listed == {name: TESTED[name] for name in list_names([*CORE, *OF_EXTRA["r"]])}


def test_the_messages_and_the_manual_know_each_extra_as_pyproject_gives_it():
    assert {name: [Requirement(extra.requirement)] for name, extra in EXTRAS.items()} == {
        name: requirements for name, requirements in OF_EXTRA.items() if name not in ("dev", "docs")
    }
    assert set(re.findall(r"(?m)^\| `(\w+)` \|", (ROOT / "docs/installing.md").read_text())) == OF_EXTRA.keys()


@pytest.fixture
def remove_extras(monkeypatch):
    def remove():
        for extra in EXTRAS.values():
            for module in [extra.module, *(name for name in sys.modules if name.startswith(f"{extra.module}."))]:
                monkeypatch.setitem(sys.modules, module, None)

    return remove


def test_a_file_of_r_names_its_extra(remove_extras):
    remove_extras()
    with pytest.raises(GardenpathError, match=r"gzip.rds is one of R's .* extra 'r'.* -m pip install rdata==1"):
        read_sheet(ROOT / "tests/reference/r_files/gzip.rds", ["word"])


def test_a_maze_names_its_extra_before_it_writes_anything_and_self_paced_reading_needs_none(tmp_path, remove_extras):
    maze_materials.write_inputs(tmp_path)
    remove_extras()
    with pytest.raises(GardenpathError, match="extra 'maze'.* -m pip install 'simplemma>=2"):
        maze_materials.make(tmp_path)
    assert not (tmp_path / "out").exists()
    assert "stumbled" in set(maze_materials.make(tmp_path, task="self_paced")["word"])


def test_slurm_names_its_extra_before_the_run_starts(tmp_path, remove_extras):
    remove_extras()
    with pytest.raises(GardenpathError, match="Running on Slurm needs gardenpath's extra 'slurm'"):
        gardenpath.run_study("demo", out=tmp_path / "out", flags=["--profile", "slurm"])
    assert not (tmp_path / "out").exists()


def test_slurm_is_recognised_in_flags_and_in_a_users_own_profile(write):
    own = str(write("mine/config.v8+.yaml", 'jobs: 5\r\nexecutor: "slurm"\r\n').parent)
    other = str(write("other/config.yaml", "# executor: slurm\nexecutor: slurm-gustave-roussy\n").parent)
    for flags in (["--executor=slurm"], ["-n", "-e", "slurm"], ["--profile=slurm"], ["--profile", own]):
        assert asks_for_slurm(flags), flags
    for flags in ([], ["--profile"], ["--profile", "none"], ["--profile", other], ["--profile", own, "-e", "local"]):
        assert not asks_for_slurm(flags), flags


def test_uv_is_told_where_pip_looks_for_packages():
    listing = r""":env:.find-links='/wheels'
download.index-url='file:///downloads'
global.constraint='/caps.txt'
global.extra-index-url='\nfile:///a\nfile:///b?c=d'
global.find-links='/overridden'
global.index-url='file:///overridden'
global.no-index='false'
install.index-url='file:///mirror'
"""
    variables, flags = INSTALLER["translate_for_uv"](INSTALLER["parse_pip_settings"](listing))
    assert variables == {
        "UV_INDEX_URL": "file:///mirror",
        "UV_EXTRA_INDEX_URL": "file:///a file:///b?c=d",
        "UV_FIND_LINKS": "/wheels",
        "UV_INDEX_STRATEGY": "unsafe-best-match",
    }
    assert flags == ["--constraint=/caps.txt"]
    variables, flags = INSTALLER["translate_for_uv"]({"find-links": "/a /b", "no-index": "1"})
    assert (variables["UV_FIND_LINKS"], flags) == ("/a,/b", ["--no-index"])


def test_a_python_for_which_a_library_cannot_be_installed_is_named_at_once():
    explain = INSTALLER["explain_unfit_python"]
    assert [minor for minor in range(9, 17) if not explain((3, minor), has_compiler=True)] == [11, 12, 13, 14]
    assert [minor for minor in range(9, 17) if not explain((3, minor), has_compiler=False)] == [11, 12, 13]


def test_pytorch_keeps_its_tested_version_unless_another_is_named():
    choose = INSTALLER["choose_versions"]
    assert choose("newest", None) == {"torch": TESTED["torch"]}
    assert (choose("lowest", None)["torch"], choose("lowest", None)["numpy"]) == (TESTED["torch"], "2")
    assert choose("lowest", "2.6")["torch"] == "2.6"


def test_the_wheel_holds_the_workflow_and_every_data_file_but_none_of_a_users_data(tmp_path):
    local = shutil.ignore_patterns(".*", "results", "__pycache__", "site", "tests")
    checkout = shutil.copytree(ROOT, tmp_path / "checkout", ignore=local)
    shutil.copy(ROOT / ".gitignore", checkout)  # hatchling leaves out what this file names
    (checkout / "human_data/private.csv").write_text("SECRET")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=checkout, check=True, capture_output=True
    )
    with zipfile.ZipFile(next(checkout.glob("dist/*.whl"))) as wheel:
        names = set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    assert [name for name in names if "human_data" in name] == ["gardenpath/bundle/human_data/demo_simulated.tsv.gz"]
    expected = {str(file.relative_to(ROOT / "src")) for file in ROOT.glob("src/**/[!.]*.*") if file.suffix != ".pyc"}
    for folder in ("config", "scripts", "workflow"):
        expected |= {f"gardenpath/bundle/{file.relative_to(checkout)}" for file in checkout.glob(f"{folder}/**/*.*")}
    assert expected - names == set()
    command = [sys.executable, "-m", "gardenpath", "run", "demo", "--dry-run"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
    assert planned_jobs(result)["train"] == 2
