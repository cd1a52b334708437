"""Tables that R saved with `saveRDS` (.rds) or `save` (.rda and .RData).

Only the data is read. Nothing in the file is run, and R itself is not needed.
"""

import re
from pathlib import Path

from gardenpath.extras import require_extra
from gardenpath.io.sheets.sheet import Sheet

# The line of `save`, if any, then the letter of the serialisation format and its version, which is 2 or 3.
_SIGNATURE = re.compile(rb"(RD[XA][23]\r?\n)?(X\n\0\0\0[\2\3]|A\r?\n[23]\r?\n\d{6}\r?\n\d{6}\r?\n)")


def is_r_file(data: bytes) -> bool:
    return bool(_SIGNATURE.match(data))


def read_r_file(data: bytes, path: Path, name: str | None) -> Sheet:
    """Return the data frame with this name, or else the only one in the file."""
    require_extra("r", f"{path} is one of R's data files. Reading it")
    from gardenpath.io.sheets.r_files.frames import read_data_frame  # rdata is slow to import, and seldom needed

    return read_data_frame(data, path, name)
