"""Noticing a `sheet` setting that chooses nothing."""

from collections.abc import Iterable
from pathlib import Path

from gardenpath.io import sheets
from gardenpath.io.sheets import Sheet


class WorksheetTracker:
    """Reads files, and remembers for which `sheet` settings a workbook was among them.

    A command passes --sheet on to each of its files, of which only some may be workbooks. So a setting is known
    to be idle only after all the files have been read.
    """

    def __init__(self) -> None:
        self._was_used: dict[str, bool] = {}

    def read_content(self, path: Path, column_names: Iterable[str], worksheet: str | None) -> Sheet | str:
        """Return the table of a workbook, R file or Parquet file, or else the file's text."""
        content = sheets.read_content(path, list(column_names), worksheet)
        if worksheet is not None:
            self._was_used[worksheet] = self._was_used.get(worksheet, False) or sheets.is_worksheet(content)
        return content

    def warn_of_idle_settings(self) -> None:
        """Warn of each `sheet` setting for which no workbook has been read."""
        for worksheet, was_used in self._was_used.items():
            if not was_used:
                sheets.warn_if_sheet_is_idle(worksheet)
