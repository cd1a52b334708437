"""What an RNNG can generate: its phrase labels, its words and its classes of unknown words. It is stored as JSON."""

from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from pydantic import ConfigDict, PositiveInt
from pydantic.dataclasses import dataclass

from gardenpath.errors import GardenpathError
from gardenpath.io.files import read_json, write_json
from gardenpath.models.rnng.unknown_words import classify_word

FORMAT = 1


@dataclass(frozen=True, config=ConfigDict(extra="forbid"))
class Symbols:
    """The classes have the first ids, and the words follow in order of frequency."""

    labels: list[str]
    unknown_classes: list[str]
    words: list[str]
    max_opens: PositiveInt
    """The most phrases that any training tree opens in a row. The search opens no more."""

    @property
    def vocabulary_size(self) -> int:
        return len(self.unknown_classes) + len(self.words)

    @cached_property
    def id_of_word(self) -> dict[str, int]:
        return {word: id_ for id_, word in enumerate(self.words, len(self.unknown_classes))}

    @cached_property
    def id_of_class(self) -> dict[str, int]:
        return {name: id_ for id_, name in enumerate(self.unknown_classes)}

    def find_class_id(self, word: str) -> int:
        return self.id_of_class[classify_word(word, self.id_of_class)]

    def find_id(self, word: str) -> int:
        """Return the id of the word, or that of its class if it is unknown."""
        return self.id_of_word[word] if word in self.id_of_word else self.find_class_id(word)

    def write(self, path: Path) -> None:
        write_json(path, {"format": FORMAT, **asdict(self)})

    @classmethod
    def read(cls, path: Path) -> "Symbols":
        content = read_json(path)
        if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
            raise GardenpathError(f"{path} is not in RNNG format {FORMAT}. If a newer gardenpath wrote it, upgrade.")
        return cls(**content)
