"""The key that fill-in tests add to a study."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from gardenpath.analyses.keys import CommonKeys
from gardenpath.io.settings import OneOrMore, Settings, Source, wrap_bare_source
from gardenpath.models.settings import ModelSettings

Role = Literal["sentence", "answer", "candidates", "item", "group"]


class FillInSource(Settings):
    """A file, folder or dataset of sentences with a blank, and how to read it.

    Attributes:
        source: A path, a pattern of paths, or the name of a dataset.
        after_blank: With `hide`, the text after each blank is removed, so that all models see the same words.
        sheet: Which sheet of a workbook, or which table of an R file, holds the items.
        columns: The file's own column for each role that is not recognised.
    """

    source: Source
    after_blank: Literal["show", "hide"] = "show"
    sheet: str | None = None
    columns: dict[Role, str] = Field(default_factory=dict)


class FillInKeys(CommonKeys):
    fill_in: OneOrMore[Annotated[FillInSource, BeforeValidator(wrap_bare_source)]] = Field(default_factory=list)


def explain_why_no_filler(model: ModelSettings) -> str | None:
    """Return None if the model can fill blanks, and else a reason that follows the word `since`."""
    if model.type in ("table", "cloze"):
        return f"a model of the type '{model.type}' has values only for the sentences in its file"
    return None
