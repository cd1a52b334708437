"""The kinds of eye-tracking tables, the names that each gives its columns, and the evidence for each."""

from collections.abc import Callable
from dataclasses import dataclass

from gardenpath.human.measures.eye_movements import EYE_MOVEMENTS
from gardenpath.human.readers.columns import USUAL_NAMES
from gardenpath.human.settings import Human
from gardenpath.io.sheets import Sheet
from gardenpath.io.sheets.sheet import FALSE, MISSING, TRUE

Names = dict[str, tuple[str, ...]]  # for each role, the names of its column, with the likeliest first


@dataclass(frozen=True, kw_only=True)
class EyeFormat:
    """One kind of table, with a row for each fixation or else for each area of a trial.

    Attributes:
        name: The format's name in the summary of what was read.
        names: The names of its columns. The roles are those of any results file, `area` and the measures' names. A
            table of fixations has `duration` and perhaps `order`.
        recognises: Says whether a table shows positive evidence of this format.
        is_data_viewers: Whether EyeLink Data Viewer wrote it.
    """

    name: str
    names: Names
    recognises: Callable[[Sheet, Human], bool]
    is_data_viewers: bool = False

    @property
    def is_tidy(self) -> bool:
        """Whether a lab laid it out, so that it may also hold measures other than eye movements."""
        return self.name.startswith("tidy")

    @property
    def has_fixations(self) -> bool:
        return "duration" in self.names


_AREAS = ("area", "interest_area", "area_id", "area_index", "area_number", "ia_id", "ia_index", "ianum", "aoi", "ia")
_DURATIONS = ("fixation_duration", "fixation_duration_ms", "fixation_ms", "fix_duration", "fix_dur", "fixation_dur")
_ANY_DURATIONS = ("duration_ms", "duration", "dur")  # these need not be the durations of fixations
_FIXATION_NUMBERS = ("fixation_index", "fixation_number", "fixation_id", "fix_index", "fix_num", "fix_id", "fixation")
_ONSETS = ("fixation_start", "fix_start", "onset_ms", "onset", "start_ms", "start_time", "start", "time_ms", "time")
# `word` and `ia` hold numbers in some tables and words in others, so the cells decide which role they get.
_TIDY: Names = {role: names for role, names in USUAL_NAMES.items() if role not in ("rt_ms", "word_index")} | {
    "trial": (*USUAL_NAMES["trial"], "seq"),
    "area": (*_AREAS, "aoi_id", *USUAL_NAMES["word_index"], "word_text", "word", "roi"),
    "word": (*USUAL_NAMES["word"], "area_label", "ia_label", "word_id", "word_text", "ia", "aoi"),
}
_MEASURES: Names = {measure.name: measure.column_names for measure in EYE_MOVEMENTS}
_DATA_VIEWER: Names = _TIDY | {
    "participant": ("RECORDING_SESSION_LABEL", *_TIDY["participant"], "DATA_FILE"),
    "trial": ("TRIAL_INDEX", *_TIDY["trial"], "TRIAL_LABEL"),
    "area_count": ("TRIAL_IA_COUNT",),
}
_POPEYE: Names = _TIDY | {
    "participant": ("uniform_id", "subid", *_TIDY["participant"]),
    "trial": ("trialid", "trialnum"),
    "item": ("itemid", *_TIDY["item"]),
    "area": ("ianum", "wordnum"),
    "word": ("ia", "word"),
    "sentence": (),  # popEye's `sent` is only one sentence of the text on the screen
}
_POPEYE_MEASURES: Names = {
    "first_fixation": ("firstfix.dur",),
    "gaze": ("firstrun.dur",),
    "go_past": ("firstrun.gopast", "gopast"),
    "total": ("dur",),
    "skipped": ("firstrun.skip",),  # its `skip` means that the area was never fixated
    "regression_out": ("firstrun.reg.out",),
}


def _has(sheet: Sheet, *names: str) -> bool:
    return sheet.find(names) is not None


def _is_popeyes_area_table(sheet: Sheet, human: Human) -> bool:
    return _has(sheet, "firstrun.skip") and _has(sheet, *_POPEYE["area"])


def _is_popeyes_fixation_table(sheet: Sheet, human: Human) -> bool:
    return (
        _has(sheet, *_POPEYE["area"])
        and _has(sheet, "subid", "uniform_id")
        and _has(sheet, "fixid")
        and _has(sheet, "dur")
    )


def _is_tidy_fixation_table(sheet: Sheet, human: Human) -> bool:
    if "duration" in human.columns or _has(sheet, *_DURATIONS):
        return True
    if not _has(sheet, *_ANY_DURATIONS) or _is_tidy_area_table(sheet, human):
        return False
    return "area" in human.columns or _has(sheet, *_AREAS, *_FIXATION_NUMBERS) or _repeats_words(sheet)


def _repeats_words(sheet: Sheet) -> bool:
    """Return whether a word has several rows in one trial, as it has only if the rows are fixations."""
    columns = [sheet.find(_TIDY[role]) for role in ("participant", "trial", "area")]
    return None not in columns and bool(sheet.cells.duplicated(columns).any())


def _is_tidy_area_table(sheet: Sheet, human: Human) -> bool:
    """Means over participants are not claimed: their zeros are no skips, and they are read as any tidy table is."""
    if "skipped" in human.columns:
        return True
    skips = sheet.find(_MEASURES["skipped"])
    if skips and not sheet.cells[skips].str.lower().isin([*TRUE, *FALSE, *MISSING]).all():
        return False
    others = [name for role, names in _MEASURES.items() if role != "skipped" for name in names if name != "total"]
    is_named = human.names_eye_movements and (human.measure_column is not None or _has(sheet, "total"))
    has_participants = "participant" in human.columns or _has(sheet, *_TIDY["participant"])
    if skips and human.names_eye_movements:
        return True
    return (is_named or _has(sheet, *others)) and (has_participants or skips is not None)


TIDY_FIXATIONS = EyeFormat(
    name="tidy table of fixations",
    names=_TIDY | {"duration": (*_DURATIONS, *_ANY_DURATIONS), "order": (*_FIXATION_NUMBERS, *_ONSETS)},
    recognises=_is_tidy_fixation_table,
)
TIDY_MEASURES = EyeFormat(
    name="tidy table of eye-tracking measures", names=_TIDY | _MEASURES, recognises=_is_tidy_area_table
)
# The first format that recognises a table reads it. A report of fixations may also have columns about their areas.
FORMATS = (
    EyeFormat(
        name="Data Viewer fixation report",
        names=_DATA_VIEWER
        | {
            "area": ("CURRENT_FIX_INTEREST_AREA_ID", "CURRENT_FIX_INTEREST_AREA_INDEX"),
            "all_areas": ("CURRENT_FIX_INTEREST_AREAS",),
            "word": ("CURRENT_FIX_INTEREST_AREA_LABEL",),
            "duration": ("CURRENT_FIX_DURATION",),
            "order": ("CURRENT_FIX_INDEX", "CURRENT_FIX_START"),
        },
        recognises=lambda sheet, _: _has(sheet, "CURRENT_FIX_DURATION"),
        is_data_viewers=True,
    ),
    EyeFormat(
        name="Data Viewer interest-area report",
        names=_DATA_VIEWER
        | {
            "area": ("IA_ID",),
            "word": ("IA_LABEL",),
            "first_fixation": ("IA_FIRST_FIXATION_DURATION",),
            "gaze": ("IA_FIRST_RUN_DWELL_TIME",),
            "go_past": ("IA_REGRESSION_PATH_DURATION",),
            "total": ("IA_DWELL_TIME",),
            "skipped": ("IA_SKIP",),
            "regression_out": ("IA_REGRESSION_OUT",),
            "progressive": ("IA_FIRST_FIX_PROGRESSIVE",),
        },
        recognises=lambda sheet, _: _has(
            sheet,
            "IA_DWELL_TIME",
            "IA_FIRST_RUN_DWELL_TIME",
            "IA_FIRST_FIXATION_DURATION",
            "IA_SKIP",
            "IA_REGRESSION_PATH_DURATION",
            "IA_SELECTIVE_REGRESSION_PATH_DURATION",
        ),
        is_data_viewers=True,
    ),
    EyeFormat(
        name="MECO table of words",
        names={**_POPEYE, **_POPEYE_MEASURES, "item": ("trialid",), "condition": ()},  # as MECO's authors advise
        recognises=lambda sheet, human: _has(sheet, "uniform_id") and _is_popeyes_area_table(sheet, human),
    ),
    EyeFormat(
        name="popEye table of areas",
        names={**_POPEYE, **_POPEYE_MEASURES},
        recognises=_is_popeyes_area_table,
    ),
    EyeFormat(
        name="popEye table of fixations",
        names=_POPEYE | {"duration": ("dur",), "order": ("fixid",)},
        recognises=_is_popeyes_fixation_table,
    ),
    TIDY_FIXATIONS,
    TIDY_MEASURES,
)
# These show which row of a file is its header.
TELLING_NAMES = (
    "RECORDING_SESSION_LABEL", "CURRENT_FIX_DURATION", "CURRENT_FIX_INTEREST_AREA_ID", "IA_ID", "IA_LABEL",
    "IA_DWELL_TIME", "subid", "ianum", "firstrun.skip", *_DURATIONS,
)  # fmt: skip


def find_format(sheet: Sheet, human: Human) -> EyeFormat | None:
    return next((each for each in FORMATS if each.recognises(sheet, human)), None)
