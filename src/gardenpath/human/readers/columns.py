"""The names that labs give their columns, and the role that each column plays."""

import pandas as pd

from gardenpath.errors import log
from gardenpath.human.settings import Human
from gardenpath.io.sheets import Sheet, fold_name
from gardenpath.io.sheets.sheet import BLANKS, MISSING
from gardenpath.stimuli import column_names

USUAL_NAMES: dict[str, tuple[str, ...]] = {
    "participant": column_names.PARTICIPANT_NAMES,
    "submission": ("submission", "submission_id"),
    "trial": ("trial", "trial_number", "trial_index", "trial_nr", "trial_num", "trial_id"),
    **column_names.USUAL_NAMES,
    "rt_ms": (
        "rt_ms",
        "rt",
        "rts",
        "reading_time",
        "reading_times",
        "reaction_time",
        "reaction_times",
        "response_time",
        "response_times",
        "reading_time_to_first_answer",
        "reading_time_ms",
        "reaction_time_ms",
        "response_time_ms",
        "mean_rt",
        "rt_mean",
        "mean_item_rt",
        "self_paced_reading_time",
        "latency",
    ),
    "correct": ("correct", "is_correct", "accuracy", "acc"),
    "question_correct": (
        "question_correct",
        "question_accuracy",
        "question_acc",
        "comprehension_correct",
        "comprehension_accuracy",
        "comp_correct",
        "comp_acc",
        "q_correct",
        "q_acc",
        "answer_correct",
    ),
    "suite": ("suite", "suite_name", "test_suite"),
    "item": ("item", "item_id", "item_number", "item_no", "item_num", "story"),
    "condition": column_names.CONDITION_NAMES,
    "region": ("region", "region_number", "region_name"),
}
TRIAL_LABELS = ("type", "label", "trial_type", "trial_name", "block", "phase")  # where `practice` may be written
DESIGN_ROLES = ("suite", "item", "condition", "region")
LIST_NAMES = ("list", "list_number", "list_no", "list_id")
# These names can mean other things, such as the part of speech, so the cells must behave like positions too.
_POSSIBLE_POSITIONS = (
    "pos", "posn", "wordn", "wpos", "wn", "word_in_sentence", "chunk_number", "chunk_index",
    "segment_number", "segment_index",
)  # fmt: skip
_SAMPLED_ROWS = 20_000
PRACTICE_FLAGS = ("practice", "is_practice")
SIMULATED = "simulated"
NAME_THE_TIMES = "Name the column with each word's own time in 'columns: {rt_ms: ...}' (--column rt_ms=NAME)."
NAME_THE_WORDS = "Name it with 'columns: {word: ...}' (--column word=NAME)."


def get_chosen_columns(human: Human) -> dict[str, str]:
    """Return the column that the study names for each role."""
    chosen = {str(role): name for role, name in human.columns.items()}
    if human.measure_column:
        chosen["rt_ms"] = human.measure_column
    return chosen


def list_names_of_times(human: Human) -> tuple[str, ...]:
    """Return the names that the column of reading times may have, with the likeliest first."""
    if human.measure_column:
        return (human.measure_column,)
    measure = human.named_measure
    return measure.column_names if measure and measure.column_names else USUAL_NAMES["rt_ms"]


def assign_roles(sheet: Sheet, human: Human) -> dict[str, str]:
    """Return the column for each role, as the study names it or by its usual name. Stop if a needed one is absent."""
    roles = sheet.assign_roles(USUAL_NAMES | {"rt_ms": list_names_of_times(human)}, get_chosen_columns(human))
    if "rt_ms" not in roles and human.measure:
        raise sheet.explain_missing_column(
            f"{human.measures[0].quantity}s", f"Name it with 'measure: {{name: {human.measure[0].name}, column: ...}}'."
        )
    if "rt_ms" not in roles:
        raise sheet.explain_missing_column(
            "reading times", "Name it with 'columns: {rt_ms: ...}' (--column rt_ms=NAME)."
        )
    if "word_index" not in roles and (column := _find_positions(sheet, roles)):
        roles["word_index"] = column
    has_stimulus = "item" in roles or "text" in roles or sheet.find(column_names.TEXT_NAMES["text"]) is not None
    has_positions = has_stimulus and ("word_index" in roles or "region" in roles)
    if "sentence" not in roles and "word" not in roles and not has_positions:
        raise sheet.explain_missing_column(
            "sentences or words",
            f"{NAME_THE_WORDS} If it has none, name its columns for item and word_index, and give the 'stimuli'.",
        )
    return roles


def warn_of_rival_times(sheet: Sheet, roles: dict[str, str], human: Human) -> None:
    if rivals := _list_unused_columns(sheet, roles, list_names_of_times(human)):
        _warn_of_rival(roles, "rt_ms", min(rivals))


def warn_of_rival_participants(sheet: Sheet, roles: dict[str, str]) -> None:
    """Warn of a column with a usual name that groups the rows otherwise. `subject` may be a factor of the design."""
    for rival in _list_unused_columns(sheet, roles, USUAL_NAMES["participant"]):
        pairs = sheet.cells[[roles["participant"], rival]].drop_duplicates()
        pairs = pairs[~pairs.isin(["", "NA"]).any(axis="columns")]
        if (pairs.nunique() < len(pairs)).any():
            _warn_of_rival(roles, "participant", rival)
            return


def _list_unused_columns(sheet: Sheet, roles: dict[str, str], names: tuple[str, ...]) -> list[str]:
    folded_names = set(map(fold_name, names)) - set(map(fold_name, roles.values()))
    return [column for column in sheet.cells if fold_name(column) in folded_names]


def _warn_of_rival(roles: dict[str, str], role: str, rival: str) -> None:
    log.warning(
        f"The column '{roles[role]}' was taken for {role}, not '{rival}'. To choose, set 'columns: {{{role}: ...}}'."
    )


def _find_positions(sheet: Sheet, roles: dict[str, str]) -> str | None:
    """Return a column with a doubtful name whose numbers count the rows of each trial. A question may have a `?`."""
    sample = sheet.cells.head(_SAMPLED_ROWS)
    trial = [roles[role] for role in ("participant", "item", "condition", "sentence") if role in roles]
    by_name = {fold_name(column): str(column) for column in sample if column not in roles.values()}
    for column in filter(None, (by_name.get(fold_name(name)) for name in _POSSIBLE_POSITIONS)):
        cells = sheet.read_labels(column)
        is_number = cells.str.fullmatch("[0-9]{1,4}")
        is_blank = cells.str.lower().isin(MISSING)
        if "word" in roles:
            is_blank &= sheet.cells[roles["word"]] == ""
        if not is_number.any() or not (is_number | is_blank | cells.str.startswith("?")).all():
            continue
        numbers = cells.where(is_number).head(_SAMPLED_ROWS).astype(float)
        rises = (numbers.dropna().diff() == 1).mean() >= 0.5
        groups = numbers.groupby([sample[name] for name in trial] or (lambda _: 0))
        is_stretch = (groups.max() - groups.min() + 1 == groups.count()) & (groups.count() > 1)
        if rises or is_stretch.mean() > 0.5:
            return column
    return None


def read_design_labels(sheet: Sheet, roles: dict[str, str]) -> pd.DataFrame:
    """Return the suite, item, condition and region of each row. They are empty where the sheet has none."""
    rows = pd.DataFrame(dict.fromkeys(DESIGN_ROLES, ""), sheet.cells.index)
    for role in DESIGN_ROLES:
        if role in roles:
            labels = sheet.read_labels(roles[role])
            rows[role] = labels.mask(labels.isin(BLANKS), "")
    return rows
