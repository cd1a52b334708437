"""Opening any model. Each family is imported only when it is needed, since PyTorch takes seconds."""

from pathlib import Path
from typing import Any

from gardenpath.errors import GardenpathError, log, single_line
from gardenpath.files import checksum, read_json
from gardenpath.models import train
from gardenpath.models.cache import CachedModel
from gardenpath.models.protocol import LanguageModel
from gardenpath.models.word_tokens import END
from gardenpath.settings import validate
from gardenpath.study.models import Lstm, Masked, ModelSpec, Ngram, Table, Transformer

_LSTM_SUFFIXES = (".pt", ".pth", ".safetensors")
_FILE_SUFFIXES = (".arpa", ".gz", ".bin", ".binary", ".klm", *_LSTM_SUFFIXES)


def describe(source: str | Path, default_method: str | None = None, **options: Any) -> ModelSpec:
    """The study entry for a model named on the command line. Options that are None are left out."""
    path = Path(source).expanduser()
    options = {key: value for key, value in options.items() if value is not None}
    kind: type[ModelSpec]
    if (path / train.MANIFEST).is_file():
        kind = Ngram if manifest(path)["type"] == "ngram" else Lstm
    elif path.is_file():
        kind = Lstm if path.suffix in _LSTM_SUFFIXES or "vocabulary" in options else Ngram
    elif not path.exists() and (path.suffix in _FILE_SUFFIXES or str(source).startswith((".", "/", "~"))):
        raise GardenpathError(f"The model {source} does not exist. Check the path.")
    else:
        kind = Masked if "method" in options or (default_method and _is_masked(source, options)) else Transformer
        if kind is Masked:
            options.setdefault("method", default_method)
    if foreign := sorted(options.keys() - kind.model_fields.keys()):
        raise GardenpathError(f"The option '{foreign[0]}' does not apply to the model {source}. Leave it out.")
    entry = {"name": path.name or "model", "source": str(path if path.exists() else source), **options}
    return validate(kind, entry, f"The options for {source}")  # type: ignore[return-value]


def _is_masked(source: str | Path, options: dict[str, Any]) -> bool:
    from gardenpath.models.pretrained import Pretrained

    relevant = {key: options[key] for key in ("revision", "trust_remote_code") if key in options}
    return Pretrained(Transformer(name="model", source=str(source), **relevant)).is_masked


def load(spec: ModelSpec, both_boundaries: bool = False, cache: bool = False) -> LanguageModel:
    """Open a model that has a `source`."""
    model = _open(spec, both_boundaries)
    return CachedModel(model) if cache and not isinstance(spec, Table) else model


def _open(spec: ModelSpec, both_boundaries: bool) -> LanguageModel:
    if isinstance(spec, Transformer | Masked):
        from gardenpath.models.masked import MaskedModel
        from gardenpath.models.pretrained import Pretrained
        from gardenpath.models.transformer import TransformerModel

        if isinstance(spec, Masked):
            return MaskedModel(Pretrained(spec), spec.method)
        return TransformerModel(Pretrained(spec), both_boundaries)

    if spec.word_boundary == "corrected":
        log.warning(f"{spec.name}: the corrected word boundary applies only to subword models, and was not used.")
    if isinstance(spec, Table):
        from gardenpath.models.table import TableModel

        return TableModel(spec)
    path = Path(str(spec.source))
    if not path.exists():
        raise GardenpathError(f"The model {path} does not exist. Check the path.")
    if isinstance(spec, Ngram):
        from gardenpath.models.ngram import NgramModel

        if path.is_dir():
            return NgramModel(path / train.ARPA, spec, manifest(path)["corpus"]["split_sentences"])
        return NgramModel(path, spec)
    if path.is_dir():
        return _trained_lstm(path, spec)
    from gardenpath.models import gulordava

    return gulordava.load(path, Path(spec.vocabulary) if spec.vocabulary else None, spec)


def manifest(folder: Path) -> dict[str, Any]:
    content = read_json(folder / train.MANIFEST)
    if not isinstance(content, dict) or content.get("format") != train.FORMAT:
        raise GardenpathError(
            f"{folder / train.MANIFEST} is not in model format {train.FORMAT}. If a newer gardenpath wrote it, upgrade."
        )
    return content


def _trained_lstm(folder: Path, spec: Lstm) -> LanguageModel:
    import safetensors.torch

    from gardenpath.models.lstm import LstmModel
    from gardenpath.models.lstm_network import LstmNetwork

    settings = manifest(folder)
    try:
        vocabulary = (folder / train.VOCABULARY).read_text("utf-8").split()
        network = LstmNetwork(len(vocabulary), **{key: settings[key] for key in train.NETWORK_SETTINGS})
        safetensors.torch.load_model(network, folder / train.WEIGHTS)
    except (OSError, KeyError, RuntimeError, safetensors.SafetensorError) as error:
        raise GardenpathError(
            f"{folder} does not hold a whole LSTM ({single_line(error)}). Copy or train it again."
        ) from error
    return LstmModel(
        network,
        vocabulary,
        spec,
        content=f"sha256:{checksum(folder)}",
        separator=END,
        splits_sentences=settings["corpus"]["split_sentences"],
        carries_state=False,
    )
