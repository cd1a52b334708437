"""The key that the parses add to a study."""

from collections.abc import Iterator

from pydantic import Field, NonNegativeInt

from gardenpath.analyses.keys import CommonKeys
from gardenpath.io.settings import IdleSetting, Settings
from gardenpath.models.rnng.settings import Rnng
from gardenpath.models.settings import ModelSettings


class Parses(Settings):
    per_word: NonNegativeInt = 3  # So many of the best parses are written after each word.
    doubled_sentences: NonNegativeInt = 100  # So many sentences are scored again with beams of twice the size.


class ParseKeys(CommonKeys):
    parses: Parses = Field(default_factory=Parses)

    @property
    def parsers(self) -> list[Rnng]:
        return [model for model in self.models if isinstance(model, Rnng)]


def is_parser(model: ModelSettings) -> bool:
    return isinstance(model, Rnng)


def find_idle_settings(study: ParseKeys) -> Iterator[IdleSetting]:
    if not study.find_changed(["parses"]):
        return
    if not study.parsers:
        yield IdleSetting("parses", "no model is an RNNG")
    elif not (getattr(study, "suites", None) or getattr(study, "human", None)):
        yield IdleSetting("parses", "only the sentences of suites and of human data are parsed")
