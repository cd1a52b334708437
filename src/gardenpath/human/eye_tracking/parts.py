"""Numbers that start again: those of trials in each session, and those of areas on each page of a text."""

from dataclasses import replace

import pandas as pd

from gardenpath.errors import GardenpathError, log
from gardenpath.human.eye_tracking.recordings import SESSION_NAMES, Recording
from gardenpath.human.eye_tracking.scanpaths import OFF_TEXT
from gardenpath.human.settings import Human
from gardenpath.human.texts.files import has_texts_as_stimuli
from gardenpath.io.sheets import fold_name
from gardenpath.stimuli.column_names import TEXT_NAMES

_PAGE_NAMES = ("page", "page_number", "page_nr", "page_id", "screen", "screen_number", "screen_id")


def number_trials_through_sessions(recording: Recording) -> Recording:
    """If a participant's trial numbers start again in each session, make them run on."""
    sheet, roles = recording.sheet, recording.roles
    sessions = [column for name in SESSION_NAMES if (column := sheet.find([name])) and column not in roles.values()]
    if "trial" not in roles or not sessions:
        return recording
    who = ["participant", "submission"]
    labels = pd.DataFrame({role: recording.read_labels(role) for role in (*who, "trial")})
    parts = [f"part {number}" for number in range(len(sessions))]
    for part, column in zip(parts, sessions, strict=True):
        labels[part] = sheet.read_labels(column).array
    trials = labels.drop_duplicates()
    if not trials.duplicated([*who, "trial"]).any():
        return recording
    order = trials.assign(**{name: _rank_labels(trials, name) for name in (*parts, "trial")})
    trials = trials.assign(number=order.sort_values([*parts, "trial"]).groupby(who).cumcount() + 1)
    return _replace_cells(recording, "trial", labels.merge(trials, how="left", validate="many_to_one")["number"])


def _rank_labels(trials: pd.DataFrame, column: str) -> pd.Series:
    """Numbers give their own order. Names have that in which each participant's rows first show them."""
    numbers = pd.to_numeric(trials[column], errors="coerce")
    return numbers if numbers.notna().all() else trials.groupby(["participant", column], sort=False).ngroup()


def _replace_cells(recording: Recording, role: str, numbers: pd.Series) -> Recording:
    cells = recording.sheet.cells.assign(**{recording.roles[role]: numbers.astype("str").array})
    return replace(recording, sheet=replace(recording.sheet, cells=cells))


def number_areas_through_pages(recording: Recording, human: Human) -> Recording:
    """If the areas of a natural text start again on each page, make them run on."""
    if not _names_texts(recording, human):
        return recording
    areas = recording.rows[["trial", "area"]].assign(
        text=recording.read_labels("item"),
        participant=recording.read_labels("participant"),
        word=recording.read_words(),
    )
    column = recording.sheet.find(_PAGE_NAMES)
    areas["page"] = recording.sheet.read_labels(column).array if column else ""
    areas = areas[areas["area"] != OFF_TEXT]
    places = areas.groupby(["text", "participant", "area"])
    has_several_words = places["word"].nunique() > 1
    starts_again = places["page"].nunique() > 1
    if "word" in recording.roles:  # a second reading of a text has the same words
        starts_again &= has_several_words
    if not starts_again.any():
        if has_several_words.any() and not human.stimuli and not {"item", "text"} & human.columns.keys():
            log.warning(
                f"The areas start again in each trial of the text '{has_several_words.idxmax()[0]}', so each trial "
                "is scored without the earlier ones as its context. If they are the pages of one text, add a column "
                f"'page'. Otherwise confirm this with 'columns: {{item: {recording.roles['item']}}}'."
            )
        return recording
    areas["page"] = pd.to_numeric(areas["page"], errors="coerce")
    if recording.format.has_fixations or "area" not in recording.roles or not _has_whole_pages(areas):
        raise GardenpathError(
            f"{recording.sheet.path}: the areas start again on each page of the text '{starts_again.idxmax()[0]}', "
            "and the table does not show how many come before each page. Give an interest-area report with all the "
            f"areas and the pages' numbers in '{column}', or number the areas on through each text. To score each "
            "page alone, give it its own identifier."
        )
    lengths = areas.groupby(["text", "page"])["area"].max() + 1 - areas["area"].min()
    before = (lengths.groupby("text").cumsum() - lengths).rename("before")
    numbers = areas["area"] + areas.join(before, on=["text", "page"])["before"]
    return replace(_replace_cells(recording, "area", numbers), rows=recording.rows.assign(area=numbers))


def _names_texts(recording: Recording, human: Human) -> bool:
    """A table that numbers or spells out its sentences is placed in its texts by those."""
    roles = recording.roles
    if "item" not in roles or {"sentence", "sentence_number"} & roles.keys():
        return False
    if recording.sheet.find(TEXT_NAMES["sentence_number"]) or recording.read_labels("condition").nunique() > 1:
        return False
    is_name_of_texts = fold_name(roles["item"]) in map(fold_name, TEXT_NAMES["text"])
    return "text" in roles or is_name_of_texts or has_texts_as_stimuli(human)


def _has_whole_pages(areas: pd.DataFrame) -> bool:
    """Return whether every reading of a page has the same areas, and someone read each text from its first page on."""
    if areas["page"].isna().any():
        return False
    readings = areas.groupby(["text", "page", "trial"])["area"].agg(["min", "max"])
    pages = areas.groupby("text")["page"]
    most_pages_read = areas.groupby(["text", "participant"])["page"].nunique().groupby("text").max()
    return bool(
        readings["min"].min() == readings["min"].max() <= 1
        and (readings.groupby(["text", "page"])["max"].nunique() == 1).all()
        and (pages.min() <= 1).all()
        and (pages.max() - pages.min() + 1 == most_pages_read).all()
    )
