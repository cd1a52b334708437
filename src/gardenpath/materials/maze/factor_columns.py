"""Keeping the columns of a design's factors out of the sentences."""

from collections.abc import Sequence
from pathlib import Path

from gardenpath.io import sheets
from gardenpath.io.sheets.json_records import is_json
from gardenpath.stimuli.suites.settings import SuiteSource
from gardenpath.stimuli.suites.spreadsheet.labels import read_items_and_conditions
from gardenpath.stimuli.suites.spreadsheet.layout import Layout, choose_layout
from gardenpath.stimuli.suites.spreadsheet.region_columns import choose_regions_beside_factors
from gardenpath.stimuli.suites.spreadsheet.roles import assign_roles, list_header_names, list_unlabelled_columns


def set_factors_apart(entry: SuiteSource, factors: Sequence[str]) -> SuiteSource:
    """Return the entry of one file with the settings under which it is read as having these factors.

    The settings go into the study as well, so that it scores the sentences that participants saw.
    """
    sheet = _open_sheet(entry) if factors else None
    if sheet is None:
        return entry
    columns = [column for name in factors if (column := sheet.find([name]))]
    roles = assign_roles(sheet, entry)
    if "condition" not in roles and not entry.factor_columns and len(columns) == len(factors):
        return entry.model_copy(update={"columns": entry.columns | {"condition": columns}})
    if columns and entry.regions is None and choose_layout(sheet, roles, entry) is Layout.REGION_COLUMNS:
        labels = read_items_and_conditions(sheet, roles, entry, may_have_fillers=False)
        regions = choose_regions_beside_factors(sheet, list_unlabelled_columns(sheet, roles, entry), labels, columns)
        return entry.model_copy(update={"regions": regions})
    return entry


def _open_sheet(entry: SuiteSource) -> sheets.Sheet | None:
    """Return the file's table, unless it is JSON, which may be a suite of SyntaxGym."""
    path, names = Path(entry.source), list_header_names(entry)
    content = sheets.read_content(path, names, entry.sheet)
    if not isinstance(content, str):
        return content
    return None if is_json(content) or path.suffix.lower() == ".json" else sheets.parse_table(content, path, names)
