"""The options of `gardenpath maze`."""

from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, NonNegativeInt, field_validator, model_validator

from gardenpath.io.settings import OneOrMore, Settings

MazeTask = Literal["maze", "self_paced"]
Variant = Literal["interpolated", "g-maze", "l-maze"]
Format = Literal["jspsych", "ibex", "pcibex"]
NO_PRACTICE = "none"


class MazeSettings(Settings):
    """The arguments of `gardenpath.make_maze`, which explains them."""

    fillers: OneOrMore[str] = Field(default_factory=list)
    practice: OneOrMore[str] = Field(default_factory=list)
    critical: OneOrMore[str] = Field(default_factory=list)
    factors: OneOrMore[str] = Field(default_factory=list)
    task: MazeTask = "maze"
    variant: Variant = "interpolated"
    nonword_share: float = Field(default=0.4, ge=0, le=1)
    threshold: float = Field(default=20.0, ge=0, le=100)
    language: str = "en"
    word_list: str | None = None
    exclude: str | None = None
    joiner: Literal[" ", ""] = " "
    formats: OneOrMore[Format] = Field(default=["jspsych", "ibex", "pcibex"], min_length=1)
    second_try: bool = False
    shuffle: bool = False
    save: str = Field(default="file", min_length=1)
    completion_url: str | None = None
    jspsych: str | None = None
    seed: NonNegativeInt = 1

    @field_validator("completion_url")
    @classmethod
    def _check_completion_url(cls, address: str) -> str:
        if not _is_web_address(address):
            raise ValueError("give a whole address that starts with https://.")
        return address

    @field_validator("save")
    @classmethod
    def _check_save(cls, place: str) -> str:
        parts = urlsplit(place)
        is_on_own_server = not parts.scheme and not parts.netloc and any(mark in parts.path for mark in "./")
        if place not in ("file", "jatos") and not _is_web_address(place) and not is_on_own_server:
            raise ValueError("write file, jatos, or an address such as save.php or https://example.org/save.")
        return place

    @model_validator(mode="after")
    def _refuse_idle_settings(self) -> Self:
        idle = []
        if self.task == "self_paced":
            keys = ["variant", "nonword_share", "threshold", "word_list", "exclude", "second_try"]
            idle.append((keys, "self-paced reading has no distractors"))
        if self.variant != "interpolated":
            idle.append((["nonword_share"], "only an interpolated maze mixes words and non-words"))
        if self.variant == "l-maze":
            idle.append((["threshold"], "an L-maze has only non-words"))
        if "jspsych" not in self.formats:
            idle.append((["save", "jspsych", "shuffle"], "it is for the format jspsych"))
        for keys, reason in idle:
            if changed := self.find_changed(keys):
                raise ValueError(f"'{changed[0]}' has no effect, since {reason}. Leave it out.")
        return self


def _is_web_address(text: str) -> bool:
    parts = urlsplit(text)
    return parts.scheme in ("http", "https") and bool(parts.netloc)
