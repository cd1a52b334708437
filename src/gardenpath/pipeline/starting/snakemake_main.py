"""Snakemake's own command, with its local one-thread jobs started by `forking.py`. `gardenpath run` runs this."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from gardenpath.analyses.listing import STEPS
from gardenpath.pipeline.flags import is_dry_run
from gardenpath.pipeline.starting.forking import Request, WarmProcess, wait_for_job
from gardenpath.pipeline.starting.garbage import collect_garbage_rarely

# Snakemake sets these for each job. The numerical libraries read them once, when they are imported.
_ONE_THREAD = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "GOTO", "OPENBLAS", "MKL", "NUMEXPR")},
    "VECLIB_MAXIMUM_THREADS": "1",
}
_TEMPORARY_FOLDER_VARIABLES = ("TMPDIR", "TMP", "TEMPDIR", "TEMP")


def main() -> None:
    collect_garbage_rarely()
    # On macOS, the system's libraries do not survive a fork.
    warm_process = _start_warm_process() if sys.platform == "linux" and not is_dry_run(sys.argv) else None
    from snakemake.cli import main as run_snakemake

    sys.argv[0] = "snakemake"
    try:
        run_snakemake()
    finally:
        if warm_process:
            warm_process.close()


def _start_warm_process() -> WarmProcess:
    """Import what both Snakemake and the jobs need, and have Snakemake send its scripts to a copy of this process."""
    environment = dict(os.environ)
    os.environ.update(_ONE_THREAD)
    import pandas  # noqa: F401
    from snakemake.script import PythonScript

    import gardenpath.study  # noqa: F401

    warm_process, start_new_python = WarmProcess(), PythonScript.execute_script
    os.environ.clear()
    os.environ.update(environment)

    def execute_script(job: Any, fname: str, edit: bool = False) -> None:
        started = warm_process.start_job(_describe_job(job, fname)) if _can_be_forked(job) else None
        if started is None:
            start_new_python(job, fname, edit)
        elif not wait_for_job(started):
            raise subprocess.CalledProcessError(1, fname)

    PythonScript.execute_script = execute_script
    return warm_process


def _can_be_forked(job: Any) -> bool:
    has_own_environment = job.conda_env or job.container_img or job.env_modules
    return job.threads == 1 and not job.resources.get("gpu") and not has_own_environment


def _describe_job(job: Any, script: str) -> Request:
    environment = os.environ | _ONE_THREAD
    if temporary_folder := job.resources.get("tmpdir"):
        environment |= dict.fromkeys(_TEMPORARY_FOLDER_VARIABLES, str(temporary_folder))
    return Request(script, Path.cwd(), environment, _list_shared_modules(job.rulename, job.config["resolved_study"]))


def _list_shared_modules(rule: str, study: dict[str, Any]) -> list[str]:
    """Return the modules that this rule's job needs, and that later jobs are likely to need too."""
    modules = ["gardenpath.pipeline.jobs.context", "pyarrow.parquet", "pyarrow.dataset"]
    if rule in STEPS:
        if study.get("human"):
            modules += ["scipy.optimize", "wordfreq"]
        modules.append(STEPS[rule].function.split(":")[0])
    return modules


if __name__ == "__main__":
    main()
