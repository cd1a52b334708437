"""Finding the data frame in an R file, and turning its columns into text.

rdata's own conversion is not used, since it drops columns that share a name and gives dates as counts of days.
"""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from rdata.parser import CharFlags, RObject, RObjectType

from gardenpath.errors import GardenpathError, log, quote_excerpt, shorten_error, suggest_spelling
from gardenpath.io.decoding import decode_text
from gardenpath.io.sheets.r_files.parsing import MAX_ROWS, iterate_pairlist, parse_r_file
from gardenpath.io.sheets.sheet import MAX_COLUMNS, Sheet, format_cell, name_columns

_VECTOR_TYPES = (RObjectType.STR, RObjectType.LGL, RObjectType.INT, RObjectType.REAL)
_NUMBER_WITH_COMMA = r"[+-]?[\d.]+,[\d.,]+"
_MISSING_INTEGER64 = -(2**63)


def read_data_frame(data: bytes, path: Path, name: str | None) -> Sheet:
    try:
        parsed = parse_r_file(data, path)
        file = _RFile(path, parsed.extra.encoding)
        if file.is_data_frame(parsed.object):
            return file.build_sheet(parsed.object, None)
        frames = file.list_data_frames(parsed.object)
        name = _choose_name(list(frames), name, path)
        return file.build_sheet(frames[name], name)
    except GardenpathError:
        raise
    except Exception as error:  # a damaged file makes the parser raise errors of many kinds
        raise GardenpathError(
            f"{path} is an R file that is damaged, or that holds something other than plain tables "
            f"({shorten_error(error, 80) or 'it does not end where it should'}). Load it in R, and save the table "
            "alone with write.csv()."
        ) from error


def _choose_name(names: list[str], chosen: str | None, path: Path) -> str:
    if not names:
        raise GardenpathError(f"{path} is an R file without a data frame. In R, save one with saveRDS().")
    if chosen is None and len(names) > 1:
        raise GardenpathError(
            f"{path} holds several tables: {', '.join(names[:30])}. Choose one with 'sheet' in the study (--sheet)."
        )
    if chosen is not None and chosen not in names:
        raise GardenpathError(f"{path} has no table '{chosen}'. {suggest_spelling(chosen, names)}")
    return chosen or names[0]


@dataclass(frozen=True)
class _RFile:
    """What is needed to read a file's objects. `encoding` is that of the R session, which older files do not state."""

    path: Path
    encoding: str | None

    def decode_string(self, string: RObject) -> str:
        """Return the text of one string, which is empty for NA."""
        if string.value is None:
            return ""
        encoding = self.encoding or "utf-8"
        if string.info.gp & CharFlags.UTF8:
            encoding = "utf-8"
        elif string.info.gp & CharFlags.LATIN1:
            encoding = "cp1252"  # R reads its "latin1" in this way, which adds the curly quotes
        with suppress(UnicodeError, LookupError):
            return unicodedata.normalize("NFC", string.value.decode(encoding))
        return decode_text(string.value, self.path)

    def get_attribute(self, holder: RObject, name: bytes) -> RObject | None:
        return next((value for key, value in iterate_pairlist(holder.attributes) if key.value == name), None)

    def read_labels(self, holder: RObject, attribute: bytes) -> list[str]:
        """Return an attribute such as the names, the levels or the classes, which is empty if it is not there."""
        labels = self.get_attribute(holder, attribute)
        return [] if labels is None else list(self.format_plain_vector(labels))

    def is_data_frame(self, candidate: RObject) -> bool:
        """Return whether this is a data frame, as tibbles and data.tables also are."""
        return candidate.info.type is RObjectType.VEC and "data.frame" in self.read_labels(candidate, b"class")

    def list_data_frames(self, top: RObject) -> dict[str, RObject]:
        """Return the data frames among a workspace's variables or a list's elements, by name or else by place."""
        if top.info.type is RObjectType.VEC:
            names = self.read_labels(top, b"names") or [str(place) for place in range(1, len(top.value) + 1)]
            variables = list(zip(name_columns(names), top.value, strict=True))
        else:
            variables = [(self.decode_string(name), value) for name, value in iterate_pairlist(top)]
        return {name: value for name, value in variables if self.is_data_frame(value)}

    def build_sheet(self, frame: RObject, name: str | None) -> Sheet:
        columns = list(self.format_columns(frame))
        if len(columns) > MAX_COLUMNS:
            raise GardenpathError(f"{self.path} has more than the limit of {MAX_COLUMNS:,} columns. Keep fewer.")
        row_names = self.get_attribute(frame, b"row.names")
        if row_names is not None and row_names.info.type is RObjectType.STR:
            columns.insert(0, ("", self.format_plain_vector(row_names)))
        names = name_columns([column_name for column_name, _ in columns])
        cells = pd.DataFrame({key: texts for key, (_, texts) in zip(names, columns, strict=True)})
        if len(cells) > MAX_ROWS:
            raise GardenpathError(f"{self.path} has more than the limit of {MAX_ROWS:,} rows. Split it.")
        if cells.empty:
            raise GardenpathError(f"{self.path} has no rows. Check that it is the right file.")
        cells = cells.set_axis(range(1, len(cells) + 1)).apply(lambda column: column.str.strip())
        # R's own numbers have a decimal point. Numbers that it kept as text may have any mark.
        has_commas = any(cells[column].str.fullmatch(_NUMBER_WITH_COMMA).any() for column in cells)
        return Sheet(self.path, cells, "row", decimal=None if has_commas else ".", worksheet=name)

    def format_columns(self, frame: RObject) -> Iterator[tuple[str, pd.api.extensions.ExtensionArray]]:
        """Yield each column's name and cells. A column that is itself a table gives several, as in write.csv."""
        for name, column in zip(self.read_labels(frame, b"names"), frame.value, strict=True):
            if self.is_data_frame(column):
                yield from ((f"{name}.{inner}", texts) for inner, texts in self.format_columns(column))
            elif column.info.type in _VECTOR_TYPES:
                yield from self.split_matrix(name, column)
            elif self.is_list_of_vectors(column):
                lists = [[] if cell.value is None else list(self.format_vector(cell)) for cell in column.value]
                yield name, pd.array([_format_list(texts) for texts in lists], dtype="str")
            else:
                log.warning(f"The column {quote_excerpt(name)} of an R file holds no plain values, and was left out.")

    def is_list_of_vectors(self, column: RObject) -> bool:
        if column.info.type is not RObjectType.VEC or "POSIXlt" in self.read_labels(column, b"class"):
            return False
        return all(cell.info.type in (*_VECTOR_TYPES, RObjectType.NILVALUE) for cell in column.value)

    def split_matrix(self, name: str, column: RObject) -> Iterator[tuple[str, pd.api.extensions.ExtensionArray]]:
        """Yield a plain column as it is, and a matrix, such as the result of `poly`, column by column."""
        texts = self.format_vector(column)
        shape = self.read_labels(column, b"dim")
        n_rows = int(shape[0]) if shape else len(texts)
        if n_rows == len(texts):
            yield name, texts
            return
        for number, start in enumerate(range(0, len(texts), n_rows), 1):
            yield f"{name}.{number}", texts[start : start + n_rows]

    def format_vector(self, vector: RObject) -> pd.api.extensions.ExtensionArray:
        """Return the text of each value as its class means it: a factor's labels, for one, and not their codes."""
        classes = self.read_labels(vector, b"class")
        if "factor" in classes:
            labels = pd.array(["", *self.read_labels(vector, b"levels")], dtype="str")
            return labels.take(np.ma.filled(vector.value, 0))  # the codes count from 1
        if "integer64" in classes:  # bit64 keeps each integer in the bytes of a float
            integers = np.ma.masked_equal(vector.value.view(np.int64), _MISSING_INTEGER64)
            return pd.array([format_cell(number) for number in integers.tolist()], dtype="str")
        if "Date" in classes or "POSIXct" in classes:
            return _format_times(vector, is_date="Date" in classes)
        return self.format_plain_vector(vector)

    def format_plain_vector(self, vector: RObject) -> pd.api.extensions.ExtensionArray:
        """Return the text of each value, whatever the vector's class. Each distinct value is formatted only once."""
        if vector.info.type is RObjectType.STR:
            distinct = {id(string): string for string in vector.value}
            texts = {key: self.decode_string(string) for key, string in distinct.items()}
            return pd.array([texts[id(string)] for string in vector.value], dtype="str")
        codes, numbers = pd.factorize(_convert_to_floats(vector))
        if vector.info.type is RObjectType.LGL:
            labels = ["TRUE" if number else "FALSE" for number in numbers]
        else:
            labels = [format_cell(number) for number in numbers.tolist()]
        return pd.array([*labels, ""], dtype="str").take(codes)  # NA has the code -1, which picks the last text


def _convert_to_floats(vector: RObject) -> np.ndarray:
    """Return the numbers or truth values of a vector, with NaN for NA."""
    return np.asarray(np.ma.filled(vector.value.astype(float), np.nan))


def _format_times(vector: RObject, *, is_date: bool) -> pd.api.extensions.ExtensionArray:
    """Return dates, which R counts in days from 1970, or times, which it counts in seconds. Times are in UTC."""
    counts = _convert_to_floats(vector)
    is_known = np.abs(counts) < 1e12  # not NA, and not the infinity that `max` gives for no dates at all
    counts = np.where(is_known, counts, 0)
    if is_date:
        texts = np.datetime_as_string(np.floor(counts).astype("int64").astype("datetime64[D]"))
    else:
        times = np.round(counts * 1000).astype("int64").astype("datetime64[ms]")
        texts = np.datetime_as_string(times, timezone="UTC")
    return pd.array(np.where(is_known, texts, ""), dtype="str")


def _format_list(texts: list[str]) -> str:
    """Return a cell of a list column: its only value, or else a JSON list."""
    return format_cell(texts) if len(texts) > 1 else "".join(texts)
