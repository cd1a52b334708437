"""The files of a Hugging Face model, and what to tell the user when they cannot be had."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import transformers
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError, LocalEntryNotFoundError
from safetensors import SafetensorError

from gardenpath.errors import GardenpathError, is_disk_full, shorten_error, suggest_spelling
from gardenpath.io.files import compute_checksum
from gardenpath.models.huggingface.settings import HuggingFaceSettings
from gardenpath.models.huggingface.unused_weights import refuse_adapter
from gardenpath.neural.cut_off import create_cut_off_error, is_cut_off_archive, refuse_cut_off_safetensors
from gardenpath.neural.devices import is_out_of_memory

_CONFIG = "config.json"
# transformers loads the first of these that a model has. An index names the files among which the weights are split.
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")


def read_config(spec: HuggingFaceSettings) -> Any:
    """Return the model's configuration. Neither its tokenizer nor its weights are loaded."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with explain_errors(spec):
        refuse_adapter(spec)
        if spec.is_folder:
            _refuse_folder_of_checkpoints(spec)
        else:
            _download(spec, _CONFIG)  # Unlike transformers, this tells a Hub out of reach from a wrong name.
        return transformers.AutoConfig.from_pretrained(
            spec.source, revision=spec.revision, trust_remote_code=spec.trust_remote_code
        )


def _refuse_folder_of_checkpoints(spec: HuggingFaceSettings) -> None:
    folder = Path(spec.source)
    if (folder / _CONFIG).exists():
        return
    if checkpoints := sorted(path.parent.name for path in folder.glob(f"*/{_CONFIG}")):
        raise GardenpathError(
            f"The folder {folder} holds no model itself, but its subfolders do. Set 'revision' to one of them. "
            f"{suggest_spelling(spec.revision or '', checkpoints)}"
        )


def is_masked(config: Any) -> bool:
    """Return whether the configuration is that of a masked model, as opposed to a causal one."""
    architectures = config.architectures or []
    if any(name.endswith("ForMaskedLM") for name in architectures):
        return True
    if any(name.endswith(("ForCausalLM", "LMHeadModel")) for name in architectures):
        return False
    can_be_masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    return can_be_masked and not getattr(config, "is_decoder", False)


def choose_loader(config: Any) -> Any:
    """Return the class of transformers that builds the network with its language-model head."""
    return transformers.AutoModelForMaskedLM if is_masked(config) else transformers.AutoModelForCausalLM


def identify_content(spec: HuggingFaceSettings) -> str:
    """Return the checksum of a folder, or the commit of a model on the Hub."""
    if spec.is_folder:
        return f"sha256:{compute_checksum(Path(spec.source))}"
    return _download(spec, _CONFIG).parent.name  # The Hub's cache keeps each file in a folder named after its commit.


def find_local_file(spec: HuggingFaceSettings, name: str) -> Path | None:
    """Return a file that transformers has already read, if the model has it."""
    if spec.is_folder:
        path = Path(spec.source) / name
        return path if path.is_file() else None
    cached = try_to_load_from_cache(spec.source, name, revision=spec.revision)
    return Path(cached) if isinstance(cached, str) and Path(cached).is_file() else None


def measure_local_weights(spec: HuggingFaceSettings) -> int | None:
    """Return the size in bytes of the files of weights, or None unless all of them are on this machine."""
    first_file = next(filter(None, (find_local_file(spec, name) for name in _WEIGHTS)), None)
    if first_file is None:
        return None
    files = [first_file, *(find_local_file(spec, shard) for shard in _list_shards(first_file))]
    return sum(file.stat().st_size for file in files if file) if all(files) else None


def measure_download(spec: HuggingFaceSettings) -> int:
    """Return how many bytes of weights remain to be downloaded. If the Hub cannot say, the download will tell why."""
    for name in _WEIGHTS:
        with suppress(OSError, EntryNotFoundError, HfHubHTTPError):
            names = _list_shards(_download(spec, name)) if name.endswith(".json") else [name]
            files = [hf_hub_download(spec.source, each, revision=spec.revision, dry_run=True) for each in names]
            return sum(file.file_size or 0 for file in files if file.will_download)
    return 0


def download_weights(spec: HuggingFaceSettings) -> None:
    """Download the one set of weights that transformers will load, without loading it."""
    with explain_errors(spec):
        for shard in _list_shards(_download_first_weight_file(spec)):
            _download(spec, shard)


def check_weight_files(spec: HuggingFaceSettings) -> None:
    """Stop if a folder's weights are missing or cut off, without loading them."""
    folder = Path(spec.source)
    with explain_errors(spec):
        named_in_config = json.loads((folder / _CONFIG).read_bytes()).get("transformers_weights")
        names = [named_in_config] if named_in_config else _WEIGHTS
        first_file = next((folder / name for name in names if (folder / name).is_file()), folder / names[0])
        _check_weight_file(first_file)
        for shard in _list_shards(first_file):
            _check_weight_file(folder / shard)


def _check_weight_file(path: Path) -> None:
    if not path.is_file():
        raise GardenpathError(f"The model {path.parent} lacks its weights ({path.name}). Download or copy it again.")
    if path.suffix == ".safetensors":
        refuse_cut_off_safetensors(path)
    elif is_cut_off_archive(path):
        raise create_cut_off_error(path)


def _download_first_weight_file(spec: HuggingFaceSettings) -> Path:
    for name in _WEIGHTS[:-1]:
        try:
            return _download(spec, name)
        except EntryNotFoundError:
            continue
    return _download(spec, _WEIGHTS[-1])


def _list_shards(weight_file: Path) -> list[str]:
    """Return the files that an index names. A file that holds the weights itself names none."""
    if not weight_file.name.endswith(".json"):
        return []
    return sorted(set(json.loads(weight_file.read_bytes())["weight_map"].values()))


def _download(spec: HuggingFaceSettings, name: str) -> Path:
    return Path(hf_hub_download(spec.source, name, revision=spec.revision))


@contextmanager
def explain_errors(spec: HuggingFaceSettings) -> Iterator[None]:
    """Turn a library's failure to get or read the model into an error that names the remedy."""
    try:
        yield
    except (OSError, ValueError, KeyError, RuntimeError, EntryNotFoundError, HfHubHTTPError, SafetensorError) as error:
        revision = f" at revision '{spec.revision}'" if spec.revision else ""
        raise GardenpathError(
            f"Cannot load the model '{spec.source}'{revision}. {_suggest_remedy(error)} ({shorten_error(error)})"
        ) from error


def _suggest_remedy(error: Exception) -> str:
    if is_disk_full(error):
        return "The disk is full. Free some space, or set HF_HOME to a folder on another disk."
    if isinstance(error, RuntimeError) and is_out_of_memory(error):
        return "Memory ran out. Choose a lower precision, or spread the model over more GPUs with 'gpus'."
    if isinstance(error, LocalEntryNotFoundError):
        return (
            "It has not been downloaded, and the Hugging Face Hub cannot be reached. Check the spelling. Then connect, "
            "or run `gardenpath fetch` where you can."
        )
    if isinstance(error, SafetensorError | json.JSONDecodeError) or "not a valid JSON" in str(error):
        return "One of its files is damaged. Delete its folder in the Hugging Face cache, or copy it again."
    if "trust_remote_code" in str(error):
        return "It brings its own code: set trust_remote_code only if you trust its authors."
    return "Check the spelling, that you may use the model, and that a folder is complete."
