"""Which column of a suite's sheet plays which role."""

from itertools import chain

from gardenpath.io.sheets import Sheet
from gardenpath.stimuli.column_names import CONDITION_NAMES
from gardenpath.stimuli.suites.settings import SuiteSource

_USUAL_NAMES = {
    "item": ("item", "item_number", "item_id", "item_no", "item_num"),
    "condition": CONDITION_NAMES,
    "region_number": ("region_number", "region_no", "region_num", "region_index"),
    "region_name": ("region_name", "region", "region_label"),
    "content": ("content", "text", "region_content", "region_text", "words"),
}


def list_header_names(settings: SuiteSource) -> list[str]:
    """Return the column names by which the header of a suite's sheet is recognised."""
    return [*chain(*_USUAL_NAMES.values()), *_get_chosen_columns(settings).values(), *settings.factor_columns]


def assign_roles(sheet: Sheet, settings: SuiteSource) -> dict[str, str]:
    """Return the column for each role that the study names or that has a usual name.

    No column has the role `condition` if several factors make up the condition.
    """
    roles = sheet.assign_roles(_USUAL_NAMES, _get_chosen_columns(settings))
    if settings.factor_columns:
        roles.pop("condition", None)
    return roles


def list_unlabelled_columns(sheet: Sheet, roles: dict[str, str], settings: SuiteSource) -> list[str]:
    """Return the columns other than those that give the item and the condition."""
    labelling = [roles.get("item"), roles.get("condition"), *find_factor_columns(sheet, settings)]
    return [column for column in sheet.cells.columns if column not in labelling]


def find_factor_columns(sheet: Sheet, settings: SuiteSource) -> list[str]:
    """Return the sheet's columns for the factors that the study lists as the condition."""
    return [sheet.require(name, "a factor of the condition") for name in settings.factor_columns]


def _get_chosen_columns(settings: SuiteSource) -> dict[str, str]:
    return {role: name for role, name in settings.columns.items() if isinstance(name, str)}
