"""The templates file, which says what sentences to generate."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self

from pydantic import Field, PositiveInt, model_validator

from gardenpath.errors import suggest_spelling
from gardenpath.io.settings import IdleSetting, OneOrMore, Settings, Source, read_yaml, validate_settings
from gardenpath.stimuli.templates.slots import MAX_SLOTS, Slots, check_slots_exist


class Template(Settings):
    """The recipe for one paradigm of minimal pairs (with `good` and `bad`) or one suite (with `conditions`).

    Attributes:
        name: The name of the paradigm or suite.
        items: How many pairs or items to generate.
        slots: What each slot requires of its word.
        good: The pattern of a pair's acceptable sentence.
        bad: The pattern of its unacceptable sentence.
        phenomenon: The phenomenon to which the paradigm belongs.
        regions: The names of a suite's regions.
        conditions: For each condition of the suite, the pattern of each region.
        predictions: The suite's formulas.
        circuit: The circuit to which the suite belongs.
        grammatical: The conditions from which the sentences of the training corpus are drawn.
        corpus_sentences: How many sentences to draw for that corpus.
    """

    name: str
    items: PositiveInt = Field(le=1_000_000)
    slots: Slots = Field(max_length=MAX_SLOTS)
    good: str | None = None
    bad: str | None = None
    phenomenon: str | None = None
    regions: list[str] | None = None
    conditions: dict[str, list[str]] | None = None
    predictions: OneOrMore[str] = Field(default_factory=list)
    circuit: str | None = None
    grammatical: OneOrMore[str] = Field(default_factory=lambda: ["good"])
    corpus_sentences: int = Field(0, ge=0, le=10_000_000)

    @property
    def patterns(self) -> dict[str, list[str]]:
        """The pattern of each region, by condition. A pair has the conditions `good` and `bad`, of one region each."""
        return self.conditions or {"good": [str(self.good)], "bad": [str(self.bad)]}

    def find_idle_settings(self) -> Iterator[IdleSetting]:
        for keys, is_idle, reason in (
            (["good", "bad"], self.conditions, "'conditions' gives the patterns"),
            (["phenomenon"], self.regions, "the template makes a suite, and not pairs"),
            (["predictions", "circuit"], not self.regions, "the template makes pairs, and not a suite"),
            (["grammatical"], not self.corpus_sentences, "'corpus_sentences' is 0"),
        ):
            if is_idle:
                yield from (IdleSetting(key, reason) for key in self.find_changed(keys))

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        makes_pairs = bool(self.good and self.bad)
        makes_suite = bool(self.conditions and self.regions)
        if makes_pairs == makes_suite:
            raise ValueError("give either 'good' and 'bad', for pairs, or 'regions' and 'conditions', for a suite.")
        for condition, patterns in self.patterns.items():
            self._check_patterns(condition, patterns)
        unknown = [condition for condition in self.grammatical if condition not in self.patterns]
        if unknown and self.corpus_sentences:
            raise ValueError(
                "'grammatical' must name the conditions from which the corpus is drawn, and there is no condition "
                f"'{unknown[0]}'. {suggest_spelling(unknown[0], self.patterns)}"
            )
        return self

    def _check_patterns(self, condition: str, patterns: list[str]) -> None:
        if self.regions and len(patterns) != len(self.regions):
            raise ValueError(
                f"'{condition}' has {len(patterns)} parts for {len(self.regions)} regions. Use '' for an empty one."
            )
        check_slots_exist(condition, patterns, self.slots)


class Grammar(Settings):
    """A whole templates file: the sheet of words, the seed of all random draws, and the templates."""

    vocabulary: Source
    seed: int = Field(1, ge=0)
    templates: list[Template] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_names_differ(self) -> Self:
        names = [template.name for template in self.templates]
        if len(set(names)) < len(names):
            raise ValueError(f"the template name '{max(names, key=names.count)}' is used twice. Rename one.")
        return self


def read_grammar(path: Path) -> Grammar:
    """Read and check a templates file. The path of its vocabulary starts at the file's own folder."""
    return validate_settings(Grammar, read_yaml(path), path, {"folder": path.absolute().parent, "names": ()})
