"""Install this checkout into a virtual environment. The Makefile runs this script, which needs only Python itself.

The work is done by uv, which is several times as fast as pip. uv does not read pip's configuration, so a mirror or a
folder of wheels that pip is told to use is passed on to it.
"""

import argparse
import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TESTED_VERSIONS = ROOT / "envs/constraints.txt"
# For each of pip's settings, the variable that tells uv the same, and what separates several values there.
UV_VARIABLES = {
    "index-url": ("UV_INDEX_URL", " "),
    "extra-index-url": ("UV_EXTRA_INDEX_URL", " "),
    "find-links": ("UV_FIND_LINKS", ","),
    "trusted-host": ("UV_INSECURE_HOST", " "),
    "cert": ("SSL_CERT_FILE", " "),
    "proxy": ("ALL_PROXY", " "),
}
PIP_SECTIONS = ("global", "install", ":env:")  # A later one overrides an earlier one.
# The largest libraries that a study imports, in two groups that take about equally long.
LARGE_LIBRARIES = (
    "torch, sympy, transformers",
    "pandas, scipy.optimize, scipy.sparse, formulaic, matplotlib.figure, snakemake.api",
)


def parse_pip_settings(listing):
    """Return the settings that act on `pip install`, given the output of `pip config list`."""
    lines = [line.partition("=") for line in listing.splitlines()]
    return {
        key[len(section) + 1 :]: ast.literal_eval(value)
        for section in PIP_SECTIONS
        for key, _, value in lines
        if key.startswith(f"{section}.")
    }


def translate_for_uv(pip_settings):
    """Return the environment variables and the flags that make uv look for packages where pip does."""
    variables = {"UV_INDEX_STRATEGY": "unsafe-best-match"}  # Like pip, take the best version of all the indexes.
    for setting, (variable, separator) in UV_VARIABLES.items():
        if pip_settings.get(setting):
            variables[variable] = separator.join(pip_settings[setting].split())
    flags = [f"--constraint={file}" for file in pip_settings.get("constraint", "").split()]
    if pip_settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        flags.append("--no-index")
    return variables, flags


def read_tested_versions():
    lines = TESTED_VERSIONS.read_text().splitlines()
    return dict(line.split("==") for line in lines if not line.startswith("#"))


def read_lowest_versions():
    """Return the lower bound of each library that has one in pyproject.toml."""
    import tomllib  # An old Python lacks it, and must get as far as the message in `main`.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [requirement for extra in project["optional-dependencies"].values() for requirement in extra]
    bounds = (re.match(r"([\w.-]+)[>=]=([\w.]+)", requirement) for requirement in project["dependencies"] + extras)
    return dict(bound.groups() for bound in bounds if bound)


def choose_versions(choice, torch):
    """Return the libraries' fixed versions. PyTorch's changes only on request, since it can be a 3 GB download."""
    tested = read_tested_versions()
    versions = {"tested": tested, "lowest": read_lowest_versions(), "newest": {}}[choice]
    return {**versions, "torch": torch or tested["torch"]}


def install(folder, extras, versions):
    python = folder / "bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    constraints = folder / "constraints.txt"
    constraints.write_text("".join(f"{name}=={version}\n" for name, version in versions.items()))
    project = f".[{extras}]" if extras else "."
    request = ["install", "--constraint", os.path.relpath(constraints, ROOT), "--editable", project]
    try:
        install_with_uv(python, request)
    except subprocess.CalledProcessError:
        print("uv could not install the libraries. Trying pip, which takes a few minutes.", file=sys.stderr)
        subprocess.run([python, "-m", "pip", *request], cwd=ROOT, check=True)
    import_large_libraries(python)


def import_large_libraries(python):
    """Check that they load. Python compiles them meanwhile, on two cores where the first run would use one."""
    imports = [subprocess.Popen([python, "-c", f"import {group}"]) for group in LARGE_LIBRARIES]
    for process in imports:
        if process.wait():
            raise subprocess.CalledProcessError(process.returncode, process.args)


def install_with_uv(python, request):
    pip = [python, "-m", "pip"]
    subprocess.run([*pip, "install", "--quiet", f"uv=={read_tested_versions()['uv']}"], check=True)
    pip_settings = parse_pip_settings(subprocess.check_output([*pip, "config", "list"], text=True))
    variables, flags = translate_for_uv(pip_settings)
    # Python compiles the few modules that it needs when it first imports them, unless it may not keep the result.
    if os.environ.get("PYTHONDONTWRITEBYTECODE"):
        flags.append("--compile-bytecode")
    command = [python, "-m", "uv", "pip", *request, "--python", python, *flags]
    subprocess.run(command, cwd=ROOT, env={**variables, **os.environ}, check=True)


def explain_unfit_python(version, has_compiler):
    """Return why the libraries cannot be installed for this version of Python, or None if they can."""
    if not (3, 11) <= version <= (3, 14):  # ufal-kenlm is not built for any later one
        return "gardenpath needs Python 3.11 to 3.14"
    if version == (3, 14) and not has_compiler:
        return "With Python 3.14, Snakemake's library immutables needs a C compiler, and none was found"
    return None


def main():
    if problem := explain_unfit_python(sys.version_info[:2], has_compiler=bool(shutil.which("cc"))):
        sys.exit(
            f"{problem}. {sys.executable} is Python {sys.version.split()[0]}. Name another, as in: "
            "make demo PYTHON=python3.13"
        )
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the virtual environment, which is made if it is missing")
    parser.add_argument("--extras", help="the extras to install, with commas between them")
    parser.add_argument("--versions", choices=["tested", "lowest", "newest"], default="tested")
    parser.add_argument("--torch", help="the version of PyTorch, in place of the tested one")
    arguments = parser.parse_args()
    try:
        install(arguments.folder.absolute(), arguments.extras, choose_versions(arguments.versions, arguments.torch))
    except subprocess.CalledProcessError:
        sys.exit(f"gardenpath could not be installed into {arguments.folder}. The lines above say why.")


if __name__ == "__main__":
    main()
