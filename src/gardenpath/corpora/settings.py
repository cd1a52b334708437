"""The `corpus:` entry of a model that gardenpath trains."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveInt, SerializerFunctionWrapHandler, model_serializer

from gardenpath.io import datasets
from gardenpath.io.settings import IdleSetting, OneOrMore, Settings, Source, parse_count


def _parse_token_count(value: Any) -> Any:
    """Read a count such as `250k` or `1.5M`. The whole corpus, `all`, becomes None."""
    try:
        return None if value == "all" else parse_count(value)
    except ValueError:
        raise ValueError(f"'{value}' is not a number of tokens. Write it as 250000, 250k, 1.5M or all.") from None


class Corpus(Settings):
    source: OneOrMore[Source] = Field(min_length=1)
    tokens: Annotated[Annotated[int, Field(ge=100)] | None, BeforeValidator(_parse_token_count)] = None
    presentation: Literal["shuffled", "ordered"] = "shuffled"
    valid: Source | None = None
    test: Source | None = None
    tokenized: bool | None = None
    split_sentences: bool = True
    lowercase: bool = False
    vocabulary_size: PositiveInt | None = None
    format: Literal["text", "treebank"] | None = None

    @model_serializer(mode="wrap")
    def _leave_out_unset_format(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Models that are older than the key `format` are recognised by the dump of the other keys."""
        return {key: value for key, value in dump(self).items() if key != "format" or value}

    def find_idle_settings(self) -> Iterator[IdleSetting]:
        if self.presentation == "ordered" and len(self.source) == 1:
            reason = "the corpus has only one 'source', and the sentences within a source are always shuffled"
            yield IdleSetting("presentation", reason)
        known = [datasets.load_registry().get(source) for source in (*self.source, self.valid, self.test) if source]
        if self.format == "text" and all(dataset and dataset.kind == "treebank" for dataset in known):
            yield IdleSetting("format", "a treebank that is given by its name is always read as one")

    def list_file_names(self) -> dict[str, Any]:
        """Return its paths without their folders. A model may be passed on, and the trainer's folders should not."""
        return {
            "source": [Path(source).name for source in self.source],
            "valid": Path(self.valid).name if self.valid else self.valid,
            "test": Path(self.test).name if self.test else self.test,
        }
