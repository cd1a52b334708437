"""Running a study through Snakemake."""

import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from gardenpath.errors import GardenpathError
from gardenpath.files import write_json
from gardenpath.pipeline.bundle import bundle_folder, find_study
from gardenpath.pipeline.plan import Plan, absolute
from gardenpath.study import load_study

ERROR_SUFFIX = ".error"
_SETS_CORES = re.compile(r"-[cj]\w*|--(cores|jobs|profile)(=.*)?")


def run_study(
    study: str | Path,
    *,
    out: str | Path | None = None,
    human: str | Path | Sequence[str | Path] = (),
    flags: Sequence[str] = (),
) -> Path:
    """Run a study file or a bundled study, and return the folder of its results.

    `human` replaces the study's human data. `flags` go to Snakemake.
    """
    path, default_out = find_study(study)
    folder = Path(out or default_out).expanduser().absolute()
    plan = Plan(load_study(path, absolute(human)), folder)
    plan.check_sources()
    plan.claim_folder()
    state = folder / ".snakemake"
    state.mkdir(exist_ok=True)
    config = state / "gardenpath-config.json"  # a file, since Snakemake would parse --config values as YAML
    command = [
        *(
            sys.executable,
            "-m",
            "snakemake",
            *flags,
        ),  # first, so that a target is not taken for a flag's value
        *(["--cores", "all"] if not any(map(_SETS_CORES.fullmatch, flags)) else []),
        *("--snakefile", str(bundle_folder() / "workflow/Snakefile"), "--directory", str(folder)),
        # The lock below dies with its process, so Snakemake's, which outlives a kill, is not needed.
        *("--configfile", str(config), "--nolock", "--rerun-incomplete"),
        # Not `code`, which goes by the scripts' dates: after a reinstall it would retrain everything.
        *(["--rerun-triggers", "mtime", "params", "input"] if "--rerun-triggers" not in flags else []),
    ]
    try:
        with FileLock(state / "gardenpath.lock", timeout=0):
            for stale in folder.glob(f"logs/*{ERROR_SUFFIX}"):
                stale.unlink()
            write_json(config, {"study": str(path), "human": absolute(human), "out": "."})
            try:
                failed = subprocess.run(command, check=False).returncode
            finally:
                config.unlink()
    except Timeout as error:
        raise GardenpathError(f"Another run is at work in {folder}. Wait for it, or choose another --out.") from error
    if failed:
        messages = dict.fromkeys(file.read_text("utf-8") for file in sorted(folder.glob(f"logs/*{ERROR_SUFFIX}")))
        raise GardenpathError("\n".join(messages) or f"The workflow stopped. See above, and {folder / 'logs'}.")
    return folder
