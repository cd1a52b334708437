"""The slots of a template, and what they require of their words."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import BeforeValidator, Field

from gardenpath.errors import suggest_spelling
from gardenpath.io.settings import OneOrMore, Settings

SLOT = re.compile(r"\{([^{}]*)\}")  # A pattern names a slot in braces, as in `The {noun} sleeps.`
MAX_SLOTS = 50


class Requirement(Settings):
    """What a slot asks of one feature of its word.

    Another slot is named as `subject`, which means the same feature of that slot's word, or as `subject.kind`.

    Attributes:
        one_of: The feature must have one of these values.
        same_as: The feature must share a value with this other slot.
        differs_from: The feature must share no value with any of these other slots.
    """

    one_of: OneOrMore[str] | None = None
    same_as: str | None = None
    differs_from: OneOrMore[str] = Field(default_factory=list)


def _accept_bare_values(requirement: object) -> object:
    """Let a value, or a list of values, stand for `{one_of: ...}`."""
    if isinstance(requirement, dict):
        return requirement
    values = requirement if isinstance(requirement, list) else [requirement]
    return {"one_of": [str(value).lower() for value in values]}


_RequirementByFeature = dict[str, Annotated[Requirement, BeforeValidator(_accept_bare_values)]]
Slots = dict[str, _RequirementByFeature]


def check_slots_exist(key: str, patterns: Iterable[str], slots: Slots) -> None:
    """Raise a ValueError if a pattern under this key of a template names something that is not a slot."""
    unknown = [slot for pattern in patterns for slot in SLOT.findall(pattern) if slot not in slots]
    if unknown:
        slot = unknown[0]
        raise ValueError(f"'{key}' uses {{{slot}}}, which is not a slot. {suggest_spelling(slot, slots)}")
