"""Reading an eye-tracking table: its columns, its trials, and its fixations or the measures of its areas."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gardenpath.errors import GardenpathError, log
from gardenpath.human.eye_tracking.formats import EyeFormat
from gardenpath.human.eye_tracking.own_measures import OWN_MEASURE, choose_skip_rule, find_own_column
from gardenpath.human.eye_tracking.scanpaths import FIRST_PASS_TIMES, OFF_TEXT
from gardenpath.human.readers.columns import DESIGN_ROLES, get_chosen_columns
from gardenpath.human.settings import Human
from gardenpath.human.times import read_values
from gardenpath.io.sheets import Sheet, fold_name
from gardenpath.io.sheets.sheet import MISSING
from gardenpath.stimuli.column_names import TEXT_NAMES

_NO_LABEL = (".", "UNDEFINED")  # Data Viewer's marks for a trial variable without a value
SESSION_NAMES = ("session", "RECORDING_SESSION_LABEL", "block")  # trial numbers may start again in each
_NAME_THE_TRIALS = (
    "Name the columns that tell trials apart, as in 'columns: {participant: ..., trial: ...}' (--column). If the "
    "trials' numbers start again in each session, add a column 'session'."
)
_SAMPLED_ROWS = 5000
_HIGHEST_AREA = 10**9
_LONGEST_TIME = 10**12  # far longer ones overflow when they are rounded or added up


@dataclass(frozen=True)
class Recording:
    """One eye-tracking table.

    Attributes:
        format: What kind of table it is.
        sheet: Its rows. Fixations are in the order of their trials, and within each trial in the order of time.
        roles: The sheet's column for each role.
        rows: For each row of the sheet, `trial`, which counts from 0, and `area`, which is OFF_TEXT if there is none.
            A fixation also has its `duration`. An area has the measures, as `scanpaths.compute_measures` gives them.
    """

    format: EyeFormat
    sheet: Sheet
    roles: dict[str, str]
    rows: pd.DataFrame

    def read_labels(self, role: str) -> pd.Series:
        """Return each row's label for the role. It is empty if the table has no such column."""
        if role not in self.roles:
            return pd.Series("", self.rows.index, dtype="str")
        column = self.roles[role]
        cells = self.sheet.cells[column] if role in ("word", "sentence") else self.sheet.read_labels(column)
        return cells.set_axis(self.rows.index)

    def read_words(self) -> pd.Series:
        """Return the word in each row's area. It is missing if the row does not give it, or lies off the text."""
        words = self.read_labels("word")
        return words.mask(words.isin(["", "NA"]) | (self.rows["area"] == OFF_TEXT))

    def select_rows(self, positions: np.ndarray) -> "Recording":
        sheet = replace(self.sheet, cells=self.sheet.cells.iloc[positions])
        return replace(self, sheet=sheet, rows=self.rows.iloc[positions].reset_index(drop=True))


def read_recording(sheet: Sheet, eye_format: EyeFormat, human: Human) -> Recording:
    if eye_format.is_data_viewers:
        sheet = _remove_quotes(sheet)
    roles = _assign_roles(sheet, eye_format, human)
    if eye_format.is_data_viewers:
        labels = [roles[role] for role in (*DESIGN_ROLES, "sentence") if role in roles]
        sheet = replace(sheet, cells=sheet.cells.assign(**sheet.cells[labels].replace(list(_NO_LABEL), "")))
    if "participant" in roles:
        is_unnamed = sheet.cells[roles["participant"]].isin(["", "NA"])
        sheet.refuse(is_unnamed, roles["participant"], "names no participant. Fill it in.")
    rows = pd.DataFrame({"trial": _number_trials(sheet, roles)})
    if eye_format.has_fixations:
        return _read_fixations(Recording(eye_format, sheet, roles, rows), human)
    return _read_areas(Recording(eye_format, sheet, roles, rows), human)


def _remove_quotes(sheet: Sheet) -> Sheet:
    """Data Viewer does not escape a quote mark in a label. Such a report is parsed with all its quotes left in."""
    quoted = {}
    for column, cells in sheet.cells.items():
        sample = cells.head(_SAMPLED_ROWS)
        if sample.str.startswith('"').any() and sample.str.fullmatch(r'".*"|\.?').all():
            quoted[str(column)] = cells.str.replace(r'^"(.*)"$', r"\1", regex=True).str.strip()
    return replace(sheet, cells=sheet.cells.assign(**quoted))


def _assign_roles(sheet: Sheet, eye_format: EyeFormat, human: Human) -> dict[str, str]:
    chosen = get_chosen_columns(human)
    if "word_index" in chosen:
        chosen.setdefault("area", chosen.pop("word_index"))
    chosen.pop("rt_ms", None)
    if column := human.measure_column or find_own_column(human):
        if eye_format.has_fixations:
            raise GardenpathError(
                f"{sheet.path} holds fixations, from which the measures are computed, so no column can be named for "
                "one. Name the fixations' durations with 'columns: {duration: ...}' (--column duration=NAME)."
            )
        if human.names_eye_movements:
            chosen[human.measures[0].name] = column
    names = dict(eye_format.names)
    # popEye numbers both the interest areas and the words, and each number has its own label.
    wants_words = human.areas == "words" and eye_format.has_fixations and "area" not in chosen
    has_both = "wordnum" in names["area"] and sheet.find(["wordnum"]) and sheet.find(["ianum"])
    if has_both and (wants_words or fold_name(chosen.get("area", "")) == "wordnum"):
        names |= {"area": ("wordnum",), "word": ("word",)}
    if not eye_format.is_data_viewers:
        names["area"] = tuple(name for name in names["area"] if _holds_numbers(sheet, name))
        names["word"] = tuple(name for name in names["word"] if not _holds_numbers(sheet, name))
    names["sentence"] = tuple(name for name in names["sentence"] if _holds_sentences(sheet, name, human.joiner))
    roles = sheet.assign_roles(names, chosen)
    if "area" not in roles and "region" in roles and _holds_numbers(sheet, roles["region"]):
        roles["area"] = roles["region"]
    if column := find_own_column(human):  # It may have another role too.
        roles[OWN_MEASURE] = sheet.require(column, f"the measure '{human.measures[0].name}'")
    if "text" in roles:
        roles.setdefault("item", roles["text"])
    names_of_items = [*TEXT_NAMES["text"], "sentence_id", "text"]
    if "item" not in roles and "sentence" not in roles and (column := sheet.find(names_of_items)):
        roles["item"] = column
    return roles


def _sample_filled_cells(sheet: Sheet, name: str) -> pd.Series:
    column = sheet.find([name])
    cells = sheet.cells[column].head(_SAMPLED_ROWS) if column else pd.Series(dtype="str")
    return cells[~cells.str.lower().isin(MISSING)]


def _holds_numbers(sheet: Sheet, name: str) -> bool:
    return bool(_sample_filled_cells(sheet, name).str.fullmatch(r"-?\d+([.,]0*)?").mean() > 0.5)


def _holds_sentences(sheet: Sheet, name: str, joiner: str) -> bool:
    """A column such as `text` or `sent` often holds only a number or a name."""
    cells = _sample_filled_cells(sheet, name)
    return bool(cells.str.contains("\\S \\S|[^\\x00-\u2e7f]" if joiner else r"[^\x00-\x7f]").mean() > 0.5)


def _number_trials(sheet: Sheet, roles: dict[str, str]) -> np.ndarray:
    """Return a number for each row's trial. The numbers count from 0, in order of appearance."""
    of_trials = ["trial"] if "trial" in roles else ["suite", "item", "condition", "sentence"]
    columns = [roles.get(role) for role in ("participant", "submission", *of_trials)]
    columns += [sheet.find([name]) for name in (*SESSION_NAMES, "page")]
    labels = {column: sheet.read_labels(column) for column in columns if column}
    if not labels:
        return np.zeros(len(sheet.cells), np.int64)
    return np.asarray(pd.DataFrame(labels).groupby(list(labels), sort=False).ngroup(), np.int64)


def _read_area_numbers(sheet: Sheet, column: str) -> np.ndarray:
    numbers = sheet.read_numbers(column)
    is_odd = (numbers % 1 > 0) | (numbers > _HIGHEST_AREA)
    sheet.refuse(is_odd, column, "is not the number of an area. Number the areas 1, 2, 3 and so on, along the text.")
    return np.asarray(numbers.where(numbers >= 0, OFF_TEXT), np.int64)


def _read_times(sheet: Sheet, column: str, human: Human) -> np.ndarray:
    times = sheet.read_numbers(column)
    sheet.refuse(times < 0, column, "is negative, so it is no duration. Correct it, or leave the cell empty.")
    sheet.refuse(times > _LONGEST_TIME, column, "is too long to be a duration. Correct it, or name the right column.")
    return np.asarray((times * (1000 if human.rt_unit == "s" else 1)).round(6))


def _read_fixations(recording: Recording, human: Human) -> Recording:
    sheet, roles, rows = recording.sheet, recording.roles, recording.rows
    if "area" not in roles:
        raise sheet.explain_missing_column(
            "the numbers of the fixated areas",
            "Export CURRENT_FIX_INTEREST_AREA_ID too."
            if recording.format.is_data_viewers
            else "Number the areas along the text, and name that column with 'columns: {area: ...}' (--column).",
        )
    if not {"trial", "item", "sentence"} & roles.keys():
        raise sheet.explain_missing_column("trials", "Name it with 'columns: {trial: ...}' (--column trial=NAME).")
    if "trial" in roles:
        sheet.refuse(sheet.cells[roles["trial"]].str.lower().isin(MISSING), roles["trial"], "is no trial. Fill it in.")
    rows["area"] = _read_area_numbers(sheet, roles["area"])
    if (rows["area"] == 0).any() and _is_zero_off_text(recording, human):
        rows["area"] = rows["area"].replace(0, OFF_TEXT)
    rows["duration"] = _read_times(sheet, roles["duration"], human)
    sheet.refuse(~(rows["duration"] > 0), roles["duration"], "is not the duration of a fixation. Delete the row.")
    if "all_areas" in roles and (count := sheet.cells[roles["all_areas"]].str.contains(r"\d\D+\d").sum()):
        log.warning(
            f"{count:,} of {len(rows):,} fixations lie in two interest areas. Each counts only for the one in "
            f"{roles['area']}. If the areas should not overlap, correct them in Data Viewer."
        )
    recording = recording.select_rows(_sort_fixations(recording))
    _check_one_item_per_trial(recording)
    _check_one_word_per_area(recording)
    return _join_pages(recording)


def _is_zero_off_text(recording: Recording, human: Human) -> bool:
    """The area 0 is the first one in some tables, and stands for no area in others."""
    if human.index_from is not None:
        return human.index_from == 1
    if "word" in recording.roles:
        return bool(recording.read_labels("word")[recording.rows["area"] == 0].str.lower().isin(MISSING).all())
    log.warning(
        "The area 0 was taken for the first one. If 0 marks a fixation off the text, set 'index_from: 1' "
        "(--index-from). Otherwise set it to 0."
    )
    return False


def _sort_fixations(recording: Recording) -> np.ndarray:
    """Return the positions of the rows, by trial and time. Stop if two trials seem to have the same labels."""
    sheet, roles, trial = recording.sheet, recording.roles, recording.rows["trial"]
    if "order" not in roles:
        column = next(roles[role] for role in ("trial", "item", "sentence") if role in roles)
        problem = "belongs to a trial that ended further up, and no column 'fixation_index' gives the order."
        sheet.refuse(trial.diff() < 0, column, f"{problem} {_NAME_THE_TRIALS}")
        return np.arange(len(trial))
    order = sheet.read_numbers(roles["order"])
    sheet.refuse(order.isna(), roles["order"], "does not say when the fixation was made. Fill it in.")
    is_repeat = pd.DataFrame({"trial": trial, "order": order.array}).duplicated()
    sheet.refuse(is_repeat, roles["order"], f"occurs twice in one trial. Keep one eye's fixations. {_NAME_THE_TRIALS}")
    return np.lexsort((order.to_numpy(), trial.to_numpy()))


def _check_one_item_per_trial(recording: Recording) -> None:
    if "item" in recording.roles:
        items = recording.read_labels("item").where(recording.rows["area"] != OFF_TEXT)
        differs = items.notna() & (items != items.groupby(recording.rows["trial"]).transform("first"))
        problem = "is the second item of its trial. Give each trial its own number, or name the right 'columns'."
        recording.sheet.refuse(differs, recording.roles["item"], problem)


def _check_one_word_per_area(recording: Recording) -> None:
    """Two trials that were taken for one would give the start of the second for a regression."""
    if "word" in recording.roles:
        words, rows = recording.read_words(), recording.rows
        differs = words.notna() & (words != words.groupby([rows["trial"], rows["area"]]).transform("first"))
        problem = f"is the second word of its area in one trial. {_NAME_THE_TRIALS}"
        recording.sheet.refuse(differs, recording.roles["word"], problem)


def _join_pages(recording: Recording) -> Recording:
    """Make one trial of a participant's pages of a text, if each page's areas come after those of the page before.

    As trials of their own, the pages would each seem to have skipped the words of all the others.
    """
    rows = recording.rows
    areas = rows["area"].where(rows["area"] != OFF_TEXT)
    roles = ["participant", "submission", "suite", "item", "condition", "sentence"]
    labels = pd.DataFrame({role: recording.read_labels(role) for role in roles})
    labels = labels[areas.notna()].groupby(rows["trial"]).first().reindex(rows["trial"].unique())
    is_named = (labels["item"] != "") | (labels["sentence"] != "")
    is_same_text = is_named & (labels == labels.shift()).all(axis="columns")
    by_trial = areas.groupby(rows["trial"])
    is_next_page = is_same_text & (by_trial.min() > by_trial.max().shift())
    return replace(recording, rows=rows.assign(trial=rows["trial"].map((~is_next_page).cumsum() - 1)))


def _read_areas(recording: Recording, human: Human) -> Recording:
    sheet, roles, rows = recording.sheet, recording.roles, recording.rows
    if "area" in roles:
        rows["area"] = _read_area_numbers(sheet, roles["area"])
    else:
        rows["area"] = rows.groupby("trial").cumcount() + 1
    for name in (*FIRST_PASS_TIMES, "total"):
        rows[name] = _read_times(sheet, roles[name], human) if name in roles else np.nan
    for name in ("skipped", "regression_out"):
        rows[name] = (
            sheet.read_booleans(roles[name]).array if name in roles else pd.array([None] * len(rows), "boolean")
        )
    rows["skipped"] = _find_skips(recording, human)
    if OWN_MEASURE in roles:
        rows[OWN_MEASURE] = read_values(sheet, roles[OWN_MEASURE], human).array
    rows[FIRST_PASS_TIMES] = rows[FIRST_PASS_TIMES].replace(0, np.nan)
    if "total" in roles:
        was_never_fixated = rows["skipped"].fillna(True) & rows[FIRST_PASS_TIMES].isna().all(axis=1)
        rows["total"] = rows["total"].mask(rows["total"].isna() & was_never_fixated, 0.0)
        rows["skipped"] = rows["skipped"].mask(rows["skipped"].isna() & (rows["total"] == 0), True)
    if (is_unplaced := rows["area"] == OFF_TEXT).any():
        sheet.refuse(is_unplaced & is_unplaced.all(), roles["area"], "is not the number of an area. Fill it in.")
        log.warning(
            f"{is_unplaced.sum():,} of {len(rows):,} rows have no number in the column '{roles['area']}', and were "
            "left out."
        )
    return recording.select_rows(np.flatnonzero(~is_unplaced))


def _find_skips(recording: Recording, human: Human) -> pd.Series:
    """Return whether each area was skipped in first pass, or NA where the table does not show that."""
    roles, rows = recording.roles, recording.rows
    times = [name for name in FIRST_PASS_TIMES if name in roles]
    # An area that was first reached by a regression has a first fixation. popEye gives it a go-past time of 0, and
    # R's em2 gives it a gaze duration of 0.
    was_reached_late = (rows[["gaze", "go_past"]] == 0).any(axis=1) & (rows[FIRST_PASS_TIMES] > 0).any(axis=1)
    if "skipped" in roles:
        return rows["skipped"] | was_reached_late
    if "progressive" in roles:
        return ~recording.sheet.read_booleans(roles["progressive"]).fillna(False).set_axis(rows.index)
    of_first_pass = [name for name in (*times, "regression_out") if name in roles]
    if OWN_MEASURE in roles and choose_skip_rule(human) == "first_pass":
        of_first_pass.append(OWN_MEASURE)
    if not of_first_pass:
        return rows["skipped"]
    if recording.format.is_data_viewers:
        raise recording.sheet.explain_missing_column(
            "skips",
            f"Without them, {roles[of_first_pass[0]]} also counts words that were first reached by a regression. "
            "Export the report again with IA_SKIP.",
        )
    if not times:  # An empty cell is a skip, but a 0 may be either a skip or a first pass without a regression.
        return rows["skipped"].mask(rows["regression_out"].isna(), True)
    return (~(rows[times] > 0).any(axis=1) | was_reached_late).astype("boolean")
