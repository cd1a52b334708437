"""Computing the reading measures of eye-tracking data."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from gardenpath.api.experiments import write_key
from gardenpath.api.sources import drop_unset, list_sources
from gardenpath.human.eye_tracking.tabulating import tabulate_measures
from gardenpath.human.readers.reader import Content
from gardenpath.human.settings import Human
from gardenpath.io import datasets, sheets
from gardenpath.io.files import Paths, read_bytes
from gardenpath.io.settings import validate_settings


def compute_measures(
    files: Paths | pd.DataFrame,
    *,
    columns: Mapping[str, str] | None = None,
    stimuli: Paths | None = None,
    areas: Literal["words", "regions"] | None = None,
    fixation_ms: Sequence[float | None] | None = None,
    index_from: int | None = None,
    index_counts: Literal["words", "regions"] | None = None,
    rt_unit: Literal["ms", "s"] | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    key: str | Path | None = None,
) -> pd.DataFrame:
    """Return the reading measures of each interest area in each trial of an eye-tracking experiment.

    Args:
        files: Reports of Data Viewer, tables of popEye or tidy tables, with a row for each fixation or each area.
        columns: The table's own column for each role that is not recognised, as in `{"duration": "ms"}`.
        stimuli: A table of item, condition and sentence, or a suite. It supplies the areas that nobody fixated.
        areas: With `regions`, the areas of a region are measured as one. With `words`, so are a word's characters.
        fixation_ms: The shortest and the longest fixation that is kept.
        index_from: Whether the areas count from 0 or from 1.
        index_counts: Whether areas without labels are the words or the regions of the stimuli.
        rt_unit: The unit of the times in the table.
        decimal: The decimal mark, if the numbers leave it open.
        sheet: Which sheet of a workbook, or which table of an R file, to read.
        key: A new CSV file, for the list that links the participants' pseudonyms to their identifiers.

    Returns:
        A row for each area of each trial, with `participant` (a pseudonym), `trial`, `area`, `first_fixation_ms`,
        `gaze_ms`, `go_past_ms`, `total_ms`, `skipped` and `regression_out`. The first three times are missing for an
        area that was skipped in first pass. The lines in `attrs["summary"]` say how the table was read.

    Example:
        >>> import pandas as pd
        >>> fixations = pd.DataFrame({"trial": 1, "area": [1, 3, 2, 4], "duration": [200, 250, 180, 220]})
        >>> gardenpath.compute_measures(fixations)["go_past_ms"].tolist()
        [200.0, nan, 430.0, 220.0]
    """
    options = {
        "source": ["DataFrame"] if isinstance(files, pd.DataFrame) else list_sources(files),
        "columns": columns,
        "stimuli": stimuli,
        "areas": areas,
        "fixation_ms": fixation_ms,
        "index_from": index_from,
        "index_counts": index_counts,
        "rt_unit": rt_unit,
        "decimal": decimal,
        "sheet": sheet,
    }
    human = validate_settings(Human, drop_unset(options), "The options")
    if isinstance(files, pd.DataFrame):
        tables = [sheets.convert_frame(files).with_decimal(human.decimal or ".")]
    else:
        paths = datasets.expand_sources(human.source, "human")
        tables = [Content(path, path.name, read_bytes(path), human).require_table() for path in paths]
    sheets.warn_if_sheet_is_idle(sheet, *tables)
    table, pseudonyms = tabulate_measures(tables, human)
    if key is not None:
        write_key(pseudonyms, Path(key))
    return table
