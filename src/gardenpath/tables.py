"""Tables on their way out, as text for people and programs."""

from pathlib import Path
from typing import TextIO

import pandas as pd

from gardenpath.files import atomic

_STEP_ROWS = 200_000


def write_delimited(table: pd.DataFrame, stream: TextIO, delimiter: str) -> None:
    """Booleans as true and false, missing values as empty cells, and ten significant digits."""
    flags = [name for name, dtype in table.dtypes.items() if pd.api.types.is_bool_dtype(dtype)]
    for start in range(0, max(len(table), 1), _STEP_ROWS):
        part = table.iloc[start : start + _STEP_ROWS]
        part = part.assign(**{name: part[name].map({True: "true", False: "false"}) for name in flags})
        part.to_csv(stream, sep=delimiter, index=False, header=not start, float_format="%.10g", lineterminator="\n")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        write_delimited(table, stream, ",")
