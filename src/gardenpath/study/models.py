"""The `models:` entries of a study."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from gardenpath.settings import HubSource, OneOrMore, Settings, Source

WordBoundary = Literal["plain", "corrected"]
MaskedMethod = Literal["pll", "pll-word", "holistic", "left-only"]
Precision = Literal["float32", "float64", "bfloat16", "float16"]
Dropout = Annotated[float, Field(ge=0, lt=1)]
Share = Annotated[float, Field(gt=0, lt=1)]


def _token_count(given: Any) -> Any:
    if not isinstance(given, str) or given == "all":
        return None if given == "all" else given
    if not (match := re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?([kmb]?)", given, re.IGNORECASE)):
        raise ValueError(f"'{given}' is not a number of tokens. Write it as 250000, 250k, 1.5M or all.")
    return round(float(match[1]) * {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}[match[2].lower()])


class Corpus(Settings):
    source: OneOrMore[Source] = Field(min_length=1)
    tokens: Annotated[Annotated[int, Field(ge=100)] | None, BeforeValidator(_token_count)] = None
    presentation: Literal["shuffled", "ordered"] = "shuffled"
    valid: Source | None = None
    test: Source | None = None
    tokenized: bool | None = None
    split_sentences: bool = True
    lowercase: bool = False
    vocabulary_size: PositiveInt | None = None

    def file_names(self) -> dict[str, Any]:
        """Return its paths without their folders. A model may be passed on, and the trainer's folders should not."""
        held_out = {"valid": self.valid and Path(self.valid).name, "test": self.test and Path(self.test).name}
        return {"source": [Path(source).name for source in self.source], **held_out}


def source_or_settings(given: Any) -> Any:
    """Let a bare name or path, or a list of them, stand for `{source: ...}`."""
    return {"source": given} if isinstance(given, str | list) else given


class Scoring(Settings):
    """How a model is asked, as opposed to which model it is."""

    start_token: str = "auto"
    word_boundary: WordBoundary = "plain"
    temperature: PositiveFloat = 1.0
    entropy: bool = False
    device: str = "auto"
    precision: Precision = "float32"


class _Named(Scoring):
    name: str = Field(min_length=1, max_length=100)
    grid: str | None = None


class Trainable(_Named):
    corpus: Annotated[Corpus, BeforeValidator(source_or_settings)] | None = None
    source: Source | None = None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.corpus is None) == (self.source is None):
            raise ValueError("give either 'corpus', to train the model, or 'source', to load one.")
        return self

    def training_settings(self) -> dict[str, Any]:
        """What shapes the trained model, as plain values."""
        idle = {"source", "vocabulary", "method", "checkpoint_seconds", *_Named.model_fields}
        return self.model_dump(mode="json", exclude=idle)


class Ngram(Trainable):
    type: Literal["ngram"] = "ngram"
    order: int = Field(default=5, ge=1, le=6)  # KenLM's wheels are compiled for orders up to 6


class Neural(Trainable):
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
    def _divisible(self) -> Self:
        for key in ("heads", "chunk_size"):
            if self.hidden_size % (parts := getattr(self, key, 1)):
                raise ValueError(f"'hidden_size' ({self.hidden_size}) is no multiple of '{key}' ({parts}). Change one.")
        return self


class Lstm(Neural):
    type: Literal["lstm"] = "lstm"
    embedding_size: PositiveInt = 256
    vocabulary: Source | None = None

    @property
    def vocabulary_file(self) -> Path | None:
        """The word list of a checkpoint file, which by default lies beside it."""
        if not Path(self.source or "").is_file():
            return None
        return Path(self.vocabulary) if self.vocabulary else Path(str(self.source)).with_name("vocab.txt")


class Onlstm(Neural):
    type: Literal["onlstm"] = "onlstm"
    embedding_size: PositiveInt = 256
    chunk_size: PositiveInt = 8


class Gpt(Neural):
    type: Literal["gpt"] = "gpt"
    layers: PositiveInt = 4
    heads: PositiveInt = 4
    dropout: Dropout = 0.1
    learning_rate: PositiveFloat = 0.002
    warm_up: Share = 0.05


class Babyberta(Neural):
    type: Literal["babyberta"] = "babyberta"
    layers: PositiveInt = 8
    heads: PositiveInt = 8
    subwords: int = Field(default=8192, ge=300)  # the 256 bytes are among them
    dropout: Dropout = 0.1
    learning_rate: PositiveFloat = 0.0005
    warm_up: Share = 0.1
    method: MaskedMethod = "holistic"


class _Pretrained(_Named):
    source: HubSource
    revision: str | None = None
    trust_remote_code: bool = False

    @model_validator(mode="before")
    @classmethod
    def _not_trained(cls, given: Any) -> Any:
        if isinstance(given, dict) and "corpus" in given:
            raise ValueError("this type loads a model from 'source'. To train one, choose 'type: gpt' or 'babyberta'.")
        return given


class Transformer(_Pretrained):
    type: Literal["transformer"] = "transformer"


class Masked(_Pretrained):
    type: Literal["masked"] = "masked"
    method: MaskedMethod = "pll-word"


class Table(_Named):
    type: Literal["table"] = "table"
    source: Source
    column: str | None = None
    unit: Literal["bits", "nats", "log10"] | None = None
    columns: dict[Literal["sentence", "word_index", "word"], str] = Field(default_factory=dict)
    index_from: Literal[0, 1] | None = None
    decimal: Literal[".", ","] | None = None


ModelSpec = Annotated[
    Ngram | Lstm | Onlstm | Gpt | Babyberta | Transformer | Masked | Table, Field(discriminator="type")
]
TRAINABLE: dict[str, type[ModelSpec]] = {
    "ngram": Ngram,
    "lstm": Lstm,
    "onlstm": Onlstm,
    "gpt": Gpt,
    "babyberta": Babyberta,
}
