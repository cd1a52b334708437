"""The `models:` entries of a study."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, model_validator

from gardenpath.settings import HubSource, Settings, Source

WordBoundary = Literal["plain", "corrected"]
MaskedMethod = Literal["pll", "pll-word", "holistic", "left-only"]
Precision = Literal["float32", "float64", "bfloat16", "float16"]


class Corpus(Settings):
    source: Source
    valid: Source | None = None
    test: Source | None = None
    tokenized: bool | None = None
    split_sentences: bool = True
    lowercase: bool = False
    vocabulary_size: PositiveInt | None = None


def source_or_settings(given: Any) -> Any:
    """Let a bare name or path stand for `{source: ...}`."""
    return {"source": given} if isinstance(given, str) else given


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


class _Trainable(_Named):
    corpus: Annotated[Corpus, BeforeValidator(source_or_settings)] | None = None
    source: Source | None = None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.corpus is None) == (self.source is None):
            raise ValueError("give either 'corpus', to train the model, or 'source', to load one.")
        return self


class Ngram(_Trainable):
    type: Literal["ngram"] = "ngram"
    order: int = Field(5, ge=1, le=6)  # KenLM's wheels are compiled for orders up to 6


class Lstm(_Trainable):
    type: Literal["lstm"] = "lstm"
    vocabulary: Source | None = None
    embedding_size: PositiveInt = 256
    hidden_size: int = Field(256, ge=8)
    layers: PositiveInt = 1
    dropout: float = Field(0.2, ge=0, lt=1)
    epochs: PositiveInt = 5
    patience: PositiveInt = 2
    batch_tokens: PositiveInt = 1500
    learning_rate: PositiveFloat = 0.005
    seed: int = Field(1, ge=0)


class _Pretrained(_Named):
    source: HubSource
    revision: str | None = None
    trust_remote_code: bool = False


class Transformer(_Pretrained):
    type: Literal["transformer"] = "transformer"


class Masked(_Pretrained):
    type: Literal["masked"] = "masked"
    method: MaskedMethod = "pll-word"


class Table(_Named):
    type: Literal["table"] = "table"
    source: Source
    column: str | None = None
    unit: Literal["bits", "nats", "log10"] = "bits"
    columns: dict[Literal["sentence", "word_index", "word"], str] = Field(default_factory=dict)
    index_from: Literal[0, 1] | None = None
    decimal: Literal[".", ","] | None = None


ModelSpec = Annotated[Ngram | Lstm | Transformer | Masked | Table, Field(discriminator="type")]
