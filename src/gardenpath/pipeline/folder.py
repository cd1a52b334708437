"""The results folder: whose it is, and what a run may replace in it."""

import json
from pathlib import Path

from gardenpath.errors import GardenpathError
from gardenpath.io.files import read_json, write_json
from gardenpath.pipeline.jobs.stage_files import is_stage
from gardenpath.study import Study

FORMAT = 1
MARKER = ".gardenpath-results"
ERROR_SUFFIX = ".error"  # of the file beside its log in which a failed job leaves its message
GATHERED = "work/results"
FINDING = "paper/finding.txt"
# Snakemake deletes these before it writes them again.
_REPLACED = ("report.html", "tables", "figures", "paper", "work")


def claim_folder(folder: Path) -> None:
    if not (folder / MARKER).exists():
        write_json(folder / MARKER, {"format": FORMAT})


def check_folder_is_ours(folder: Path) -> None:
    if (folder / MARKER).exists():
        if read_json(folder / MARKER) != {"format": FORMAT}:
            raise GardenpathError(
                f"{folder} holds the results of a newer gardenpath. Upgrade, or choose another --out."
            )
        return
    if is_stage(folder / GATHERED):  # it was copied without its hidden files
        return
    for name in (*_REPLACED, "models"):
        if (folder / name).exists():
            raise GardenpathError(
                f"{folder / name} is not gardenpath's, and this run would replace it. Choose another --out."
            )


def check_no_input_is_replaced(folder: Path, study: Study) -> None:
    settings = study.model_dump_json()
    for name in _REPLACED:
        start_of_path = json.dumps(f"{(folder / name).resolve()}/", ensure_ascii=False).removesuffix('"')
        if start_of_path in settings:
            raise GardenpathError(
                f"The study reads a file in {folder / name}, and this run replaces that folder. Copy it elsewhere."
            )
