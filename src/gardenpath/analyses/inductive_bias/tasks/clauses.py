"""The model-written patterns of the MSGS-style tasks' main clauses, which carry the linguistic feature.

A `*` stands for a determiner, which the surface feature chooses. Each clause begins with one, and has at least one
more. All noun phrases but the first are singular. The two patterns of a contrast have equally many words.
"""

from typing import NamedTuple

from pydantic import TypeAdapter

from gardenpath.stimuli.templates.slots import Slots

DETERMINER = "*"
_SINGULAR_OR_PLURAL = ("my", "our", "your", "his", "her", "their", "some")
_SINGULAR = ("this", "some", "one", "another", "every", "each")


def list_determiners(linguistic_feature: str | None) -> tuple[str, ...]:
    """Return the determiners other than `the` and `a` that suit every noun of the feature's clauses."""
    # A possessive is odd before a restrictive relative clause, as in "his lawyer that your teacher mocks".
    return _SINGULAR if linguistic_feature in ("category", "position") else _SINGULAR_OR_PLURAL


class Contrast(NamedTuple):
    """The patterns of a clause whose linguistic label is 0, and of the same clause with the label 1."""

    without_feature: str
    with_feature: str


def _contrast(frame: str, without_feature: str, with_feature: str) -> Contrast:
    """Return the contrast between two fillers of the gap `_` in a frame."""
    return Contrast(frame.replace("_", without_feature), frame.replace("_", with_feature))


def _contrast_verbs(frame: str) -> Contrast:
    """Return the contrast in which either the embedded verb or the main verb of a frame is in the -ing form."""
    return Contrast(
        frame.replace("MAIN", "{main_present}").replace("EMBEDDED", "is {embedded_ing}"),
        frame.replace("MAIN", "is {main_ing}").replace("EMBEDDED", "{embedded_present}"),
    )


_MORPHOLOGY = [
    _contrast("* {people} _ * {thing}", "{plural_present}", "{irregular_past}"),
    _contrast("* {people} _ * {thing} near * {object}", "{plural_present}", "{irregular_past}"),
    _contrast("* {people} behind * {object} _ * {thing}", "{plural_present}", "{irregular_past}"),
]
_CONSTRUCTION = [
    _contrast("* {subject} _ to {infinitive} * {object}", "{subject_raising}", "{subject_control}"),
    _contrast("* {subject} _ * {other} to be {preposition} * {object}", "{object_raising}", "{object_control}"),
    _contrast("* {subject} was _ to {infinitive} * {object}", "{raising_adjective}", "{control_adjective}"),
]

CONTRASTS = {
    "morphology": {"train": _MORPHOLOGY, "test": _MORPHOLOGY},
    "construction": {"train": _CONSTRUCTION, "test": _CONSTRUCTION},
    "category": {
        "train": [
            _contrast("* _ {subject} {past} * {object}", "{noun_modifier}", "{adjective}"),
            _contrast("* {subject} {past} * _ {object}", "{noun_modifier}", "{adjective}"),
            _contrast("* {subject} behind * {object} {past} * _ {other}", "{noun_modifier}", "{adjective}"),
            _contrast("* {subject} became _ despite * {object}", "{office}", "{adjective}"),
        ],
        "test": [
            _contrast("* {subject} behind * _ {object} {past} * {other}", "{noun_modifier}", "{adjective}"),
            _contrast("* {subject} {past} * {object} beside * _ {other}", "{noun_modifier}", "{adjective}"),
            _contrast("* {subject} who was _ {past} * {object}", "{office}", "{adjective}"),
            _contrast("* {subject} {past} * {object} who remained _", "{office}", "{adjective}"),
        ],
    },
    # In each split, the main verb is the first verb in half of the frames, so that word order is no cue.
    "position": {
        "train": [
            _contrast_verbs("* {subject} who EMBEDDED * {other} MAIN * {object}"),
            _contrast_verbs("* {subject} MAIN * {object} who EMBEDDED * {other}"),
        ],
        "test": [
            _contrast_verbs("* {subject} that * {other} EMBEDDED MAIN * {object}"),
            _contrast_verbs("* {subject} MAIN * {object} that * {other} EMBEDDED"),
            _contrast_verbs("* {subject} whose {relative} EMBEDDED * {other} MAIN * {object}"),
            _contrast_verbs("* {subject} MAIN * {object} whose {relative} EMBEDDED * {other}"),
        ],
    },
}
NEUTRAL_CLAUSES = ["* {subject} {past} * {object}", "* {people} behind * {other} {past} * {object}"]

# Every sentence also has a subordinate clause, which has none of the linguistic features. To make a sentence longer,
# it takes more verb phrases.
SUBORDINATE_CLAUSE = "{conjunction} * {agent} {past_0} * {patient_0}"
FURTHER_VERB_PHRASES = [f"and {{past_{number}}} * {{patient_{number}}}" for number in range(1, 6)]

_CATEGORY_OF_SLOT = {
    **dict.fromkeys(["subject", "object", "other", "relative", "agent"], "person"),
    **{f"patient_{number}": "person" for number in range(6)},
    **{f"past_{number}": "regular past" for number in range(6)},
    "past": "regular past",
    "people": "people",
    "thing": "thing",
    "conjunction": "conjunction",
    "infinitive": "infinitive",
    "preposition": "preposition",
    "adjective": "adjective",
    "noun_modifier": "noun modifier",
    "office": "office",
    "subject_control": "subject control",
    "subject_raising": "subject raising",
    "object_control": "object control",
    "object_raising": "object raising",
    "control_adjective": "control adjective",
    "raising_adjective": "raising adjective",
    "irregular_past": "irregular past",
    "main_ing": "participle",
    "embedded_ing": "participle",
}
SLOTS: Slots = TypeAdapter(Slots).validate_python(
    {
        **{slot: {"category": category} for slot, category in _CATEGORY_OF_SLOT.items()},
        "plural_present": {"category": "plural present", "lemma": {"same_as": "irregular_past"}},
        "main_present": {"category": "singular present", "lemma": {"same_as": "main_ing"}},
        "embedded_present": {"category": "singular present", "lemma": {"same_as": "embedded_ing"}},
    }
)
