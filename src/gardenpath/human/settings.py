"""The entry `human:` of a study."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self, TypedDict

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from gardenpath.errors import GardenpathError
from gardenpath.human.measures.eye_movements import EYE_MOVEMENTS
from gardenpath.human.measures.listing import MEASURES, TASKS
from gardenpath.human.measures.measure import READING_TIME, ButtonTask, Measure
from gardenpath.human.measures.settings import MeasureSettings, wrap_bare_name
from gardenpath.io import datasets
from gardenpath.io.settings import OneOrMore, Settings, Source, wrap_bare_source

Role = Literal[
    "participant", "submission", "trial", "sentence", "word_index", "word", "rt_ms", "correct", "question_correct",
    "suite", "item", "condition", "region", "list", "area", "duration", "skipped",
    "text", "sentence_number", "line_number",
]  # fmt: skip
StimulusRole = Literal["suite", "item", "condition", "sentence", "word_index", "word", "region", "text", "line_number"]
if TYPE_CHECKING:
    Task = str
else:
    Task = Literal[tuple(TASKS)]  # pydantic checks the name, but a type checker cannot compute this
Selection = dict[str, OneOrMore[bool | str]]
# A bare name may be either kind. `{identifier: P003}` says which, where a lab's names look like pseudonyms.
ParticipantName = str | dict[Literal["pseudonym", "identifier"], OneOrMore[str]]


class Exclusions(Settings):
    """Which responses are left out of the analysis."""

    repeats: bool = False
    practice: bool | Selection = True
    participants: OneOrMore[ParticipantName] = Field(default_factory=list)
    min_accuracy: float | None = Field(default=None, ge=0, le=1)
    failed_questions: bool = False
    mismatched_words: bool = False
    errors: bool = True
    after_error: bool | PositiveInt = False
    first_word: bool = True
    last_word: bool = False
    first_in_sentence: bool = False
    last_in_sentence: bool = False
    first_in_line: bool = False
    last_in_line: bool = False
    punctuated: bool = False
    words_with: str = ""
    rt_sd: PositiveFloat | None = None
    rt_sd_by: Literal["participant", "all"] = "participant"


class StimulusSource(Settings):
    """What was shown: a table with a row for each sentence or word, a suite, or files that each hold a text."""

    source: Source
    columns: dict[StimulusRole, str] = Field(default_factory=dict)
    sheet: str | None = None
    replace: dict[Annotated[str, Field(min_length=1)], str] = Field(default_factory=dict)


class Human(Settings):
    """Where the human data are, how to read them, and which of them to use."""

    source: OneOrMore[Source] = Field(min_length=1)
    where: Selection = Field(default_factory=dict)
    rt_ms: tuple[float | None, float | None] = (None, None)
    exclude: Exclusions = Field(default_factory=Exclusions)
    columns: dict[Role, str] = Field(default_factory=dict)
    context: OneOrMore[str] = Field(default_factory=list)
    task: Task | None = None
    measure: OneOrMore[Annotated[MeasureSettings, BeforeValidator(wrap_bare_name)]] = Field(default_factory=list)
    index_from: Literal[0, 1] | None = None
    index_counts: Literal["words", "regions"] | None = None
    stimuli: OneOrMore[Annotated[StimulusSource, BeforeValidator(wrap_bare_source)]] = Field(default_factory=list)
    whole_sentences: bool = False
    allow_gaps: bool = False
    lists: Source | None = None
    source_lists: OneOrMore[str] = Field(default_factory=list)
    item_code: str | None = None
    rt_unit: Literal["ms", "s"] = "ms"
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None
    joiner: str = " "
    near_matches: Literal["exclude", "accept", "filler"] = "exclude"
    simulated: bool = False
    skips: Literal["missing", "zero", "first_visit"] = "missing"
    fixation_ms: tuple[NonNegativeFloat | None, PositiveFloat | None] = (None, None)
    areas: Literal["words", "regions"] | None = None

    @property
    def stimulus_sources(self) -> list[str]:
        """The files that say what was shown, as opposed to the participants' own."""
        sources = [entry.source for entry in self.stimuli]
        return [*sources, self.lists] if self.lists else sources

    @property
    def named_measure(self) -> Measure | None:
        """The one measure that the study names as its `measure` or its `task`. With None, the files must show it."""
        if len(self.measure) > 1:
            raise GardenpathError("Only a study can have several measures. Name one 'measure' here.")
        if self.measure:
            return self.measure[0].build_measure()
        return MEASURES[self.task] if self.task else None

    @property
    def names_eye_movements(self) -> bool:
        measure = self.named_measure
        return measure is not None and measure.name in [each.name for each in EYE_MOVEMENTS]

    @property
    def measure_column(self) -> str | None:
        """The column that the study names for its measure, either beside that measure or under `columns`."""
        return self.columns.get("rt_ms") or (self.measure[0].column if self.measure else None)

    @property
    def named_task(self) -> ButtonTask | None:
        """The task with key presses that the study names, as its `task` or as its `measure`."""
        measure = self.named_measure
        return measure if isinstance(measure, ButtonTask) else None

    def get_measure(self, task: str) -> Measure:
        """Return the measure that the study names, or else that of the task which the files showed."""
        return self.named_measure or MEASURES[task]

    @property
    def measures(self) -> list[Measure]:
        """The measures that the study names, or else the reading time of whichever task the files show."""
        return [entry.build_measure() for entry in self.measure] or [READING_TIME]

    @property
    def limits(self) -> tuple[float | None, float | None]:
        """The lowest and the highest value that is analysed. A measure's own `limits` come before `rt_ms`."""
        own = self.measure[0].limits if self.measure else (None, None)
        return (self.rt_ms[0] if own[0] is None else own[0], self.rt_ms[1] if own[1] is None else own[1])

    def keep_measure(self, entry: MeasureSettings) -> Self:
        """Return the settings for one of the measures alone, without those that only the others can use."""
        measure = entry.build_measure()
        changes: dict[str, object] = {"measure": [entry]}
        if not measure.is_time:
            changes |= {"rt_ms": (None, None), "rt_unit": "ms"}
        if measure.is_binary:
            changes["exclude"] = self.exclude.model_copy(update={"rt_sd": None, "rt_sd_by": "participant"})
        if not self._skips_affect(measure):
            changes["skips"] = "missing"
        return self.model_copy(update=changes)

    def _skips_affect(self, measure: Measure) -> bool:
        first_pass = ("first_fixation", "gaze", "go_past", "regression_out")
        return measure.name in first_pass or (measure.name == "total" and self.skips == "zero")

    @model_validator(mode="after")
    def _check_measures(self) -> Self:
        names = [measure.name.lower() for measure in self.measures]
        if len(set(names)) < len(names):
            raise ValueError("'measure' names a measure twice. Give each its own name.")
        if self.task and self.measure and names != [self.task]:
            raise ValueError(f"'task: {self.task}' names a measure too. Keep either 'task' or 'measure'.")
        if "rt_ms" in self.columns and (len(names) > 1 or any(entry.column for entry in self.measure)):
            raise ValueError(
                "name each measure's column beside the measure, as in 'measure: [{name: gaze, column: GD}]', and "
                "not under 'columns: rt_ms'."
            )
        if not any(measure.is_time for measure in self.measures):
            if self.rt_ms != (None, None):
                raise ValueError(
                    f"'rt_ms' limits only times. For others, write 'measure: {{name: {names[0]}, limits: [..., ...]}}'."
                )
            if self.rt_unit != "ms":
                raise ValueError(f"'rt_unit' is for times, and '{names[0]}' is none. Remove it.")
        if self.exclude.rt_sd is not None and all(measure.is_binary for measure in self.measures):
            raise ValueError(f"'rt_sd' cannot trim '{names[0]}', which is 0 or 1. Remove it.")
        if self.skips != "missing" and not any(map(self._skips_affect, self.measures)):
            raise ValueError(f"'skips: {self.skips}' changes no value of the study's 'measure'. Remove it.")
        return self

    @model_validator(mode="after")
    def _check_context(self) -> Self:
        if self.context and ({"sentence", "word_index"} & self.columns.keys() or self.index_from is not None):
            raise ValueError("'context' gives each word its sentence and place. Remove the other settings for those.")
        return self

    @model_validator(mode="before")
    @classmethod
    def _add_settings_of_dataset(cls, content: object) -> object:
        return datasets.add_default_settings(content) if isinstance(content, dict) else content

    @model_validator(mode="after")
    def _check_order_of_limits(self) -> Self:
        low, high = self.rt_ms
        if low is not None and high is not None and low >= high:
            raise ValueError("rt_ms gives the lower limit first, as in [100, 5000].")
        low, high = self.fixation_ms
        if low is not None and high is not None and low >= high:
            raise ValueError("fixation_ms gives the lower limit first, as in [80, 800].")
        return self

    @model_validator(mode="after")
    def _check_lists(self) -> Self:
        if self.source_lists and not self.lists:
            raise ValueError("'source_lists' needs 'lists', a table with the columns list, item and condition.")
        if self.source_lists and len(self.source_lists) != len(self.source):
            raise ValueError(
                f"'source_lists' has {len(self.source_lists)} entries and 'source' has {len(self.source)}. Give one "
                "list for each entry of 'source', which may be a folder of files."
            )
        if "list" in self.columns and (self.source_lists or not self.lists):
            raise ValueError("a column of lists is used only with 'lists', and in place of 'source_lists'.")
        return self

    @field_validator("item_code")
    @classmethod
    def _check_item_code(cls, pattern: str | None) -> str | None:
        if pattern is not None and not (set("IW") <= set(pattern) <= set("CIWX") and len(pattern) <= 15):
            raise ValueError(
                "write a letter for each digit, as in CIIWW: I for the item, W for the word, and perhaps C for the "
                "condition and X for a digit to ignore."
            )
        return pattern


class ReadingOptions(TypedDict, total=False):
    """The keys of `Human` that `gardenpath.read_trials` takes as keyword arguments. None stands for the default."""

    where: Mapping[str, object] | None
    rt_ms: Sequence[float | None] | None
    exclude: Mapping[str, object] | None
    context: str | Sequence[str] | None
    task: Task | None
    measure: str | Mapping[str, object] | None
    index_from: int | None
    index_counts: Literal["words", "regions"] | None
    stimuli: str | Path | Mapping[str, object] | Sequence[str | Path | Mapping[str, object]] | None
    whole_sentences: bool | None
    allow_gaps: bool | None
    lists: str | Path | None
    source_lists: Sequence[str | int] | None
    item_code: str | None
    rt_unit: Literal["ms", "s"] | None
    decimal: Literal[".", ","] | None
    sheet: str | None
    joiner: str | None
    near_matches: Literal["exclude", "accept", "filler"] | None
    simulated: bool | None
    skips: Literal["missing", "zero", "first_visit"] | None
    fixation_ms: Sequence[float | None] | None
    areas: Literal["words", "regions"] | None
