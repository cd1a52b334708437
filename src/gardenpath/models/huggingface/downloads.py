"""Where the weights of a model on the Hub go: into the Hugging Face cache, or into a folder that is emptied again."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import constants

from gardenpath.errors import GardenpathError, log
from gardenpath.io.scratch import borrow_empty_folder
from gardenpath.models.huggingface import hub
from gardenpath.models.huggingface.settings import HuggingFaceSettings
from gardenpath.neural.hardware.fitting import format_gigabytes

_LARGE_DOWNLOAD_BYTES = 10**9


def download_into_cache(spec: HuggingFaceSettings) -> None:
    _announce_download(spec, Path(constants.HF_HUB_CACHE))
    hub.download_weights(spec)


@contextmanager
def open_temporary_cache(spec: HuggingFaceSettings) -> Iterator[Path]:
    """Yield an empty folder for the weights, and delete it afterwards."""
    if constants.HF_HUB_OFFLINE:
        raise GardenpathError(
            f"{spec.name} has 'keep_weights: false', so each job downloads its weights, but this one is offline, as "
            "all jobs on a cluster are. Leave out 'keep_weights'."
        )
    with borrow_empty_folder(Path(constants.HF_HOME, "gardenpath-temporary")) as folder:
        _announce_download(spec, folder)
        yield folder


def _announce_download(spec: HuggingFaceSettings, folder: Path) -> None:
    """Stop if the disk has no room for the weights, and say so if they will take a while."""
    with hub.explain_errors(spec):
        size = hub.measure_download(spec)
    free_bytes = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free
    if size > free_bytes:
        remedy = "Free some space, or set HF_HOME to a folder on another disk."
        if spec.grid and spec.keep_weights:
            remedy += " With 'keep_weights: false', each checkpoint is deleted once it has been loaded."
        raise GardenpathError(
            f"The weights of {spec.name} take {format_gigabytes(size)}, and {format_gigabytes(free_bytes)} is free "
            f"in {folder}. {remedy}"
        )
    if size > _LARGE_DOWNLOAD_BYTES:
        log.info(f"Downloading the weights of {spec.name} ({format_gigabytes(size)}).")
