"""What the entries under `models:` share. Each family's folder has the rest of its settings."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from gardenpath.corpora.settings import Corpus
from gardenpath.errors import GardenpathError
from gardenpath.io.settings import IdleSetting, Settings, Source, wrap_bare_source
from gardenpath.models.erasure.settings import Erasure
from gardenpath.models.options import ContextLimit, Precision, WordBoundary

Dropout = Annotated[float, Field(ge=0, lt=1)]
Share = Annotated[float, Field(gt=0, lt=1)]
_DEVICE = re.compile(r"auto|(cpu|cuda|mps|xpu|xla|hpu|mtia|npu|mlu|musa)(:\d+)?")  # of PyTorch and its plug-ins


class Scoring(Settings):
    """The settings that say how a model is asked, as opposed to which model it is. `ModelOptions` explains each."""

    start_token: str = "auto"
    word_boundary: WordBoundary = "plain"
    temperature: PositiveFloat = 1.0
    entropy: bool = False
    context_limit: ContextLimit | None = None
    device: str = "auto"
    precision: Precision = "float32"

    @field_validator("context_limit", mode="before")
    @classmethod
    def _check_context_limit(cls, limit: object) -> object:
        if isinstance(limit, str) and limit.isdecimal():  # from the command line
            limit = int(limit)
        is_count = isinstance(limit, int) and not isinstance(limit, bool) and limit > 0
        if not is_count and limit != "sentence":
            raise ValueError("write 'sentence', or the number of earlier words that the model sees (1 or more).")
        return limit


class ModelSettings(Scoring):
    """An entry under `models:`. Each family subclasses this, and adds its `type` and its own keys."""

    is_neural: ClassVar[bool] = True
    has_hidden_states: ClassVar[bool] = False  # If so, `states/opening.py` must know its scorer.

    name: str = Field(min_length=1, max_length=100)
    grid: str | None = None  # The name of the entry with lists from which this model was expanded.
    erase: Erasure | None = None

    if TYPE_CHECKING:  # As a field of this class, `type` would change its place among the keys of model.json.
        type: str = ""

    @model_validator(mode="after")
    def _check_device(self) -> Self:
        """The device need not be on this machine, and is not used at all while every score is in the cache."""
        if self.is_neural and not _DEVICE.fullmatch(self.device):
            raise ValueError(f"there is no device '{self.device}'. Choose auto, cpu, cuda or mps.")
        return self

    @model_validator(mode="after")
    def _check_erasure(self) -> Self:
        if self.erase and (reason := self.explain_lack_of_states()):
            raise ValueError(f"nothing can be erased from this model, since {reason}. Leave out 'erase'.")
        return self

    def explain_lack_of_states(self) -> str | None:
        """Return None if the model's layers can be probed and erased, and else a reason that follows `since`."""
        return None if self.has_hidden_states else f"a model of the type '{self.type}' has no states for each layer"

    @property
    def corpus_to_train_on(self) -> Corpus | None:
        """The corpus if gardenpath trains this model, and None if the model is loaded as it is."""
        return None

    @property
    def gives_surprisal(self) -> bool:
        """Whether a word's score depends on the words before it alone."""
        return True

    @property
    def gives_entropy(self) -> bool:
        """Whether the model can compute the entropy before each word."""
        return self.is_neural

    def refuse_impossible_settings(self) -> None:
        """Stop if a setting cannot act, where the user would take the numbers to have been changed by it."""

    def refuse_changed(self, keys: list[str], reason: str) -> None:
        """Stop if any of these keys differs from its default. The reason follows the word `since`."""
        if changed := self.find_changed(keys):
            raise GardenpathError(f"The model '{self.name}' cannot take '{changed[0]}', since {reason}. Leave it out.")

    def find_idle_settings(self) -> Iterator[IdleSetting]:
        """Yield the settings that change nothing and do no harm, so that the user gets a warning."""
        if not self.is_neural:
            for key in self.find_changed(["device", "precision"]):
                yield IdleSetting(key, "this model is not a neural network")
        if self.erase and not self.erase.random:
            for key in self.erase.find_changed(["seed"]):
                yield IdleSetting(f"erase > {key}", "only an eraser with 'random: true' is drawn at random")

    def dump_scoring_settings(self) -> dict[str, Any]:
        """Return the settings on which the model's scores depend, as plain values."""
        return self.model_dump(mode="json", exclude={"grid"})


class Trainable(ModelSettings):
    """The entry of a model that is either trained on a `corpus` or loaded from a `source`."""

    scoring_keys: ClassVar[tuple[str, ...]] = ()
    """The keys that a subclass adds and that act when the model is loaded, and not when it is trained."""

    corpus: Annotated[Corpus, BeforeValidator(wrap_bare_source)] | None = None
    source: Source | None = None

    @model_validator(mode="after")
    def _require_corpus_or_source(self) -> Self:
        if (self.corpus is None) == (self.source is None):
            raise ValueError("give either 'corpus', to train the model, or 'source', to load one.")
        return self

    @property
    def corpus_to_train_on(self) -> Corpus | None:
        return self.corpus

    @property
    def annotation_sources(self) -> dict[str, str]:
        """The treebanks that the model learns from beside its corpus, under their study keys."""
        return {}

    def find_idle_settings(self) -> Iterator[IdleSetting]:
        yield from super().find_idle_settings()
        if self.source:
            for key in self.find_changed(self.dump_training_settings()):
                yield IdleSetting(key, "the model is loaded from 'source' and not trained")
        if self.corpus:
            yield from self.corpus.find_idle_settings()

    def dump_scoring_settings(self) -> dict[str, Any]:
        if self.corpus is None:
            return super().dump_scoring_settings()
        # The trained folder stands for the training settings. The corpus stays, because the results name its files.
        keys = {"name", "corpus", "erase", *self.scoring_keys, *Scoring.model_fields}
        return self.model_dump(mode="json", include=keys)

    def dump_training_settings(self) -> dict[str, Any]:
        """Return the settings that shape the trained model, as plain values."""
        others = {"source", "checkpoint_seconds", *self.scoring_keys, *ModelSettings.model_fields}
        return self.model_dump(mode="json", exclude=others)


class Neural(Trainable):
    """The entry of a network that gardenpath can train."""

    hidden_size: int = Field(default=256, ge=8)
    layers: PositiveInt = 1
    dropout: Dropout = 0.2
    epochs: PositiveInt = 5
    patience: PositiveInt = 2
    batch_tokens: PositiveInt = 1500
    learning_rate: PositiveFloat = 0.005
    warm_up: Share = 0.02
    seed: int = Field(default=1, ge=0, lt=2**63)
    checkpoint_seconds: NonNegativeFloat = 60

    @model_validator(mode="after")
    def _check_erased_layer(self) -> Self:
        if self.corpus and self.erase and self.erase.layer > self.layers:
            raise ValueError(f"there is no layer {self.erase.layer} to erase from. Choose from 0 to {self.layers}.")
        return self

    def require_hidden_size_divisible_by(self, key: str) -> Self:
        """Stop unless the hidden units can be shared out equally, as among attention heads."""
        divisor = getattr(self, key)
        if self.hidden_size % divisor != 0:
            raise ValueError(f"'hidden_size' ({self.hidden_size}) is no multiple of '{key}' ({divisor}). Change one.")
        return self


class TrainedOnTrees(Neural):
    """The entry of a network that learns from trees. Its `treebank` is its `corpus`, and takes the same keys."""

    @model_validator(mode="before")
    @classmethod
    def _read_treebank_as_corpus(cls, entry: Any) -> Any:
        if not isinstance(entry, dict):
            return entry
        entry = dict(entry)
        treebank, corpus = entry.pop("treebank", None), entry.get("corpus")
        if treebank is not None and corpus is not None:
            raise ValueError("'treebank' is this model's corpus. Leave 'corpus' out.")
        corpus = wrap_bare_source(corpus if treebank is None else treebank)
        if (corpus is None) == (entry.get("source") is None):
            raise ValueError("give either 'treebank', to train the model, or 'source', to load one.")
        return entry | {"corpus": {"format": "treebank"} | corpus if isinstance(corpus, dict) else corpus}
