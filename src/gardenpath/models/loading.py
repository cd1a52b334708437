"""Opening a model of any family."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

import numpy as np

from gardenpath.corpora.probing.reading import read_task
from gardenpath.errors import GardenpathError, log
from gardenpath.io.settings import validate_settings
from gardenpath.models import stored
from gardenpath.models.cache import CachedModel
from gardenpath.models.families import FAMILIES, get_family
from gardenpath.models.family import Family, ModelRequest, TrainableFamily
from gardenpath.models.options import ContextLimit, ModelOptions
from gardenpath.models.protocol import TOKEN, DeviceScorer, ModelInfo, Scorer, create_tokens, get_rounding_error
from gardenpath.models.server.settings import is_address, refuse_address_without_scheme, refuse_credentials
from gardenpath.models.settings import ModelSettings, Trainable
from gardenpath.models.tokens.words import Words
from gardenpath.neural.measured_rounding import MeasuredRounding
from gardenpath.pending import Pending, mark_as_done
from gardenpath.ragged import Ragged
from gardenpath.stimuli.excerpts import cut_excerpts
from gardenpath.text import Sentence

if TYPE_CHECKING:
    from gardenpath.models.states.encoder import Encoder

_EXCERPTS_PER_STEP = 1000  # With a limit in words, each word has an excerpt of its own.


@dataclass(frozen=True)
class LimitedContext(DeviceScorer):
    """A scorer that gives the model excerpts of a text. Each starts as a text of its own would."""

    model: Scorer
    limit: ContextLimit

    @property
    def info(self) -> ModelInfo:
        return {**self.model.info, "context_limit": self.limit}

    @property
    def rounding_error(self) -> MeasuredRounding | None:
        return get_rounding_error(self.model)

    def start_scoring(self, sentences: Sequence[Sentence]) -> Pending[Ragged]:
        parts, counts = [create_tokens([])], np.zeros(len(sentences), dtype=np.intp)
        excerpts = ((number, each) for number, text in enumerate(sentences) for each in cut_excerpts(text, self.limit))
        while step := list(islice(excerpts, _EXCERPTS_PER_STEP)):
            shown = [excerpt.sentence for _, excerpt in step]
            tokens = Ragged.from_arrays(self.model.score(shown), TOKEN)
            first, stop = Words(shown).find_wanted_tokens(tokens)
            wanted = tokens.values[Ragged.from_ranges(tokens.starts + first, tokens.starts + stop).values]
            offsets = np.repeat([excerpt.offset for _, excerpt in step], stop - first)
            wanted["start"] += offsets
            wanted["end"] += offsets
            parts.append(wanted)
            np.add.at(counts, [number for number, _ in step], stop - first)
        return mark_as_done(Ragged.from_lengths(np.concatenate(parts), counts))


def build_model_settings(
    source: str | Path,
    default_method: str | None = None,
    served_model: str | None = None,
    **options: Unpack[ModelOptions],
) -> ModelSettings:
    """Return the study entry for a model that a command or a Python function names. None stands for a default.

    `default_method` is the method for a masked model that gardenpath did not train, if the options name none.
    `served_model` becomes the key `model` of a server's entry, since the commands use that word for the source.
    """
    entry = {key: str(value) if isinstance(value, Path) else value for key, value in options.items()}
    entry = {key: value for key, value in entry.items() if value is not None}
    request = ModelRequest(str(source), cast(ModelOptions, entry), default_method)
    path = request.path
    refuse_address_without_scheme(request.source)
    if is_address(request.source):
        refuse_credentials(request.source)  # before any message quotes the address
        family = get_family("server")
        entry |= {"name": (served_model or "model")[-100:], "model": served_model}
    elif served_model is not None:
        raise GardenpathError("served_model (--served-model) needs a server's address, as in http://HOST:PORT/v1.")
    elif (path / stored.MANIFEST).is_file():
        family = get_family(stored.read_manifest(path)["type"])
    else:
        family = _recognise_family(request)
        if "method" in family.settings.model_fields:
            entry.setdefault("method", default_method)
    if foreign_options := sorted(entry.keys() - family.settings.model_fields.keys()):
        raise GardenpathError(f"The option '{foreign_options[0]}' does not apply to the model {source}. Leave it out.")
    entry = {"name": path.name or "model", "source": str(path if path.exists() else source), **entry}
    settings: ModelSettings = validate_settings(family.settings, entry, f"The options for {source}")
    return settings


def load_scorer(spec: ModelSettings, both_boundaries: bool = False, cache: bool = False) -> Scorer:
    """Open a model. One that gardenpath trains must have its trained folder as its `source`.

    `both_boundaries` asks for corrected surprisals beside the plain ones, where the model can give them.
    With `cache`, scores are kept between runs.
    """
    spec.refuse_impossible_settings()
    family, spec = get_family(spec.type), _avoid_slow_precision(spec)
    if spec.word_boundary == "corrected" and not family.has_subwords:
        log.warning(f"{spec.name}: the corrected word boundary applies only to subword models, and was not used.")
    if isinstance(family, TrainableFamily) and isinstance(spec, Trainable):
        scorer = _load_folder_or_file(family, spec)
    elif both_boundaries:
        scorer = family.load_with_both_boundaries(spec)
    else:
        scorer = family.load(spec)
    if spec.erase:
        from gardenpath.models.erasure.fitting import erase_from_model

        erase_from_model(find_encoder(spec, scorer), spec.erase)
    if cache and family.caches_scores:
        scorer = CachedModel(scorer, library_versions=family.find_library_versions())
    scorer = family.postprocess_scores(scorer, spec)
    return LimitedContext(scorer, spec.context_limit) if spec.context_limit else scorer


def load_encoder(spec: ModelSettings) -> "Encoder":
    """Open a model to look at its hidden states."""
    return find_encoder(spec, load_scorer(spec))


def find_encoder(spec: ModelSettings, scorer: Scorer) -> "Encoder":
    """Return the encoder that shares its network with a scorer from `load_scorer`."""
    from gardenpath.models.states.opening import open_encoder  # It imports PyTorch.

    while isinstance(scorer, CachedModel | LimitedContext):
        scorer = scorer.model
    return open_encoder(spec, scorer)


def fetch_and_check_model(
    spec: ModelSettings, needed_layers: Sequence[int] = (), texts: Sequence[Sentence] = ()
) -> None:
    """Download what a model needs, and find the mistakes in its entry, without training it or scoring anything."""
    spec.refuse_impossible_settings()
    if spec.erase:
        read_task(spec.erase, spec.erase.sentences)
    if spec.corpus_to_train_on is None:
        # A cluster's login node may lack the study's device, and is no place to fit an eraser.
        light_spec = spec.model_copy(update={"device": "cpu", "precision": "float32", "erase": None})
        scorer = load_scorer(light_spec if spec.is_neural else spec)
        if layers := [*needed_layers, spec.erase.layer] if spec.erase else needed_layers:
            find_encoder(spec, scorer).check_layer(max(layers))
        get_family(spec.type).fetch_and_check(spec)
        get_family(spec.type).check_texts(spec, texts, splits=None)


def _avoid_slow_precision(spec: ModelSettings) -> ModelSettings:
    """A processor without instructions for half precision imitates them, which takes tens of times as long."""
    if not spec.is_neural or spec.precision in ("float32", "float64"):
        return spec
    from gardenpath.neural.devices import is_precision_imitated

    if not is_precision_imitated(spec.precision, spec.device):
        return spec
    log.warning(
        f"{spec.name}: this processor has no instructions for {spec.precision}, so the model is run in float32, which "
        "is faster here and more exact, but takes twice the memory."
    )
    return spec.model_copy(update={"precision": "float32"})


def _recognise_family(request: ModelRequest) -> Family[Any]:
    has_model_suffix = any(request.path.suffix in family.file_suffixes for family in FAMILIES)
    is_meant_as_path = has_model_suffix or request.source.startswith((".", "/", "~"))
    if is_meant_as_path and not request.path.exists():
        raise GardenpathError(f"The model {request.source} does not exist. Check the path.")
    family: Family[Any] = next(family for family in reversed(FAMILIES) if family.recognises(request))
    return family


def _load_folder_or_file(family: TrainableFamily[Any], spec: Trainable) -> Scorer:
    path = Path(str(spec.source))
    if not path.exists():
        raise GardenpathError(f"The model {path} does not exist. Check the path.")
    if not path.is_dir():
        return family.load(spec)
    manifest = stored.read_manifest(path)
    if manifest["type"] != spec.type:
        raise GardenpathError(f"{path} holds a model of the type '{manifest['type']}'. Give '{spec.name}' that type.")
    return family.load_trained(spec, path, manifest)
