"""A table of text cells that knows where each cell came from, and can read cells as numbers or truth values."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from gardenpath.errors import GardenpathError, log, quote_excerpt, suggest_spelling

MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "undefined", "-", "–", "—", ".")
BLANKS = ("NA", "N/A", "#N/A", "NaN", "NULL")  # R and spreadsheets write these for an empty cell of text.
TRUE = ("true", "t", "yes", "y", "1", "1.0", "1,0", "correct", "wahr", "ja", "vrai", "oui", "verdadero", "sí")
FALSE = ("false", "f", "no", "n", "0", "0.0", "0,0", "incorrect", "wrong", "falsch", "nein", "faux", "non", "falso")
HEADER_SEARCH_ROWS = 50
MAX_COLUMNS = 5000
PLAIN_NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?"
WHOLE_NUMBER_WITH_ZEROS = r"^(\d+)[.,]0+$"
_CELLS_PER_STEP = 500_000
_SET_THE_MARK = 'Say which mark is the decimal one, with decimal: "." or decimal: "," in the study (--decimal).'

NumberedRow = tuple[int, list[str]]


@lru_cache(maxsize=4096)  # The known names are folded again for each row that may be the header.
def fold_name(name: str) -> str:
    """Return a column's name without case, spaces and punctuation, so that `Word Number` equals `word_number`."""
    return re.sub(r"[\W_]+", "", name).casefold()


def count_known_names(cells: Sequence[str], known: Collection[str]) -> int:
    """Return how many of the known column names a row holds. The row with the most is taken for the header."""
    return len({fold_name(cell) for cell in cells} & {fold_name(name) for name in known})


def format_cell(value: object) -> str:
    """Return the text of a typed value from a workbook, a DataFrame or JSON, in composed Unicode."""
    if value is None:
        return ""
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = str(value).encode("utf-8", "replace").decode()  # JSON allows a lone surrogate, and UTF-8 does not
    return unicodedata.normalize("NFC", text)


def format_column(values: pd.Series) -> pd.api.extensions.ExtensionArray:
    """Return the trimmed text of each value. Each distinct value is formatted only once."""
    if values.dtype == object:  # It may hold lists, or both True and 1, which `factorize` cannot tell apart.
        values = values.map(format_cell, na_action="ignore")
    codes, distinct = pd.factorize(values)
    texts = [format_cell(value).strip() for value in distinct.tolist()]
    return pd.array([*texts, ""], dtype="str").take(codes)  # A missing value has the code -1, and so is empty.


def format_numbers(numbers: pd.Series) -> pd.Series:
    """Return numbers as cells without a decimal mark, so that they suit a file with either mark."""
    return (numbers * 1e6).map("{:.0f}e-6".format).astype("str").mask(numbers.isna(), "")


def parse_booleans(cells: pd.Series) -> pd.Series:
    """Return cells such as `yes`, `TRUE` and `0` as truth values. Any other cell gives a missing value."""
    text = cells.str.lower()
    return text.isin(TRUE).astype("boolean").where(text.isin([*TRUE, *FALSE]))


def explain_empty_file(path: Path) -> GardenpathError:
    return GardenpathError(f"{path} is empty. Check that it is the right file, and that it was saved.")


@dataclass(frozen=True)
class Sheet:
    """A user's table.

    Attributes:
        path: The file, for messages.
        cells: The cells as trimmed text. The index is each row's number in the file.
        unit: What that number counts: line, row or record.
        decimal: The decimal mark, if the format or the user has decided it.
        worksheet: The sheet's title, if the table comes from a workbook, or its name in an R file.
    """

    path: Path
    cells: pd.DataFrame
    unit: str = "line"
    decimal: str | None = None
    worksheet: str | None = None

    @classmethod
    def from_rows(cls, path: Path, header: list[str], rows: Iterable[NumberedRow], unit: str) -> "Sheet":
        """Build a sheet from rows as long as the header. Empty rows and repeats of the header are left out."""
        header = [format_cell(name) for name in header]  # the keys of JSON need the same care as its values
        names = name_columns(header)
        cells = _build_frame(names, rows)
        cells = cells[(cells != "").any(axis=1)]
        if len(header) > 1:  # in a single column headed `word`, a cell that says `word` is one of the words
            cells = cells[(cells != [name.strip() for name in header]).any(axis=1)]
        if cells.empty:
            raise GardenpathError(f"{path} has a header but no rows under it. Check that it is the right file.")
        unused = [name for name in names if name.startswith("(column ") and (cells[name] == "").all()]
        return cls(path, cells.drop(columns=unused), unit)

    def with_decimal(self, mark: str | None) -> "Sheet":
        """Return the sheet with this decimal mark, unless it has one already."""
        return replace(self, decimal=self.decimal or mark)

    def describe_place(self, position: int) -> str:
        """Return the file and line of the row at this position, for a message."""
        return f"{self.path}, {self.unit} {self.cells.index[position]}"

    def find(self, names: Iterable[str]) -> str | None:
        """Return the column with the first of these names that the table has, whatever its case and punctuation."""
        for name in names:
            if matches := [column for column in self.cells if fold_name(column) == fold_name(name)]:
                exact = [column for column in matches if column.rstrip("?") == name] or matches
                if any(not self.cells[other].equals(self.cells[exact[0]]) for other in exact[1:]):
                    raise GardenpathError(f"{self.path} has several columns named '{name}'. Rename all but one.")
                return str(exact[0])
        return None

    def require(self, name: str, purpose: str) -> str:
        """Return the column with this name, or stop with a message that says what it is needed for."""
        if column := self.find([name]):
            return column
        raise GardenpathError(f"{self.path} has no column '{name}' for {purpose}. {suggest_spelling(name, self.cells)}")

    def assign_roles(self, usual: Mapping[str, Sequence[str]], chosen: Mapping[str, str]) -> dict[str, str]:
        """Return the column for each role: the one that the user chose, or else one with a usual name."""
        roles = {role: self.require(name, f"the role '{role}'") for role, name in chosen.items()}
        taken = set(map(fold_name, roles.values()))
        for role, names in usual.items():
            if role not in roles and (column := self.find(name for name in names if fold_name(name) not in taken)):
                roles[role] = column
        return roles

    def explain_missing_column(self, what: str, remedy: str) -> GardenpathError:
        """Return an error that lists the columns which the table does have."""
        listing = ", ".join(quote_excerpt(column, 30) for column in self.cells.columns[:25])
        return GardenpathError(f"{self.path} has no column for {what}. Its columns are {listing}. {remedy}")

    def refuse(self, bad: pd.Series, column: str, problem: str) -> None:
        """Stop if `bad` marks any row. The message quotes the first such cell, followed by `problem`."""
        if bad.any():
            position = int(np.argmax(bad.to_numpy()))
            n_others = int(bad.sum()) - 1
            others = {0: "", 1: " 1 more row is like it."}.get(n_others, f" {n_others:,} more rows are like it.")
            value = quote_excerpt(self.cells[column].iloc[position])
            raise GardenpathError(f"{self.describe_place(position)}, column '{column}': {value} {problem}{others}")

    def read_labels(self, column: str) -> pd.Series:
        """Return the column as names of items, conditions and the like. A spreadsheet's `3.0` becomes `3`."""
        return self.cells[column].str.replace(WHOLE_NUMBER_WITH_ZEROS, r"\1", regex=True)

    def read_booleans(self, column: str) -> pd.Series:
        """Return the column as truth values, some of which may be missing."""
        values = parse_booleans(self.cells[column])
        is_other_text = values.isna() & ~self.cells[column].str.lower().isin(MISSING)
        self.refuse(is_other_text, column, "is neither yes nor no. Use true/false or 1/0.")
        return values

    def read_numbers(self, column: str) -> pd.Series:
        """Return the column as floats, with NaN for missing values. Any other text is refused."""
        text = self.cells[column]
        missing = text.str.lower().isin(MISSING)
        text = text.mask(missing, "0").str.replace("−", "-")
        text = text.str.replace("([0-9])[ '’\xa0\u202f]([0-9]{3})", r"\1\2", regex=True)  # as in 1 234
        if text.str.contains("[.,]").any():
            problem = "is a list of values, as when a key was pressed twice. Keep only the value that counts."
            self.refuse(text.str.startswith("["), column, problem)
            decimal = self.decimal or self._find_decimal_mark(text[~missing], column)
            thousands = "," if decimal == "." else "."
            grouped = text.str.fullmatch(rf"[+-]?[1-9]\d{{0,2}}(\{thousands}\d{{3}})+(\{decimal}\d*)?")
            stray = text.str.contains(thousands, regex=False) & ~grouped
            self.refuse(stray, column, f"does not fit the decimal mark '{decimal}' of this column. Use one mark.")
            text = text.str.replace(thousands, "", regex=False).str.replace(decimal, ".", regex=False)
        self.refuse(~text.str.fullmatch(PLAIN_NUMBER), column, "is not a number. Correct it, or name the right column.")
        values = text.str.removeprefix("+").astype("float64[pyarrow]").astype("float64")
        self.refuse(np.isinf(values), column, "is too large to be a measurement. Correct it.")
        return values.mask(missing)

    def read_integers(self, column: str) -> pd.Series:
        """Return the column as whole numbers, none of which may be missing."""
        values = self.read_numbers(column)
        self.refuse((values % 1 != 0) | (values.abs() > 1e15), column, "is not a whole number. Correct it.")
        return values.astype("int64")

    def _find_decimal_mark(self, text: pd.Series, column: str) -> str:
        """Return the decimal mark of a column, given its filled cells. Stop or warn if they leave it open."""
        could_group = text.str.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
        for mark in ".,":  # cells such as 3.5, 0,125 and 1,234.5 decide it
            if (text.str.contains(rf"^[^{mark}]*\{mark}[^.,]*$") & ~could_group).any():
                return mark
        if not could_group.any() or (text.str.count("[.,]") > 1).any():  # so does 1,234,567
            return "." if text[~could_group].str.contains(",").any() else ","
        return self._weigh_doubtful_mark(text, text[could_group], column)

    def _weigh_doubtful_mark(self, text: pd.Series, doubtful: pd.Series, column: str) -> str:
        """Return the mark in cells like 1.234, unless the column's whole numbers suggest that it groups thousands."""
        mark = "." if "." in doubtful.iloc[0] else ","
        whole = text[text.str.fullmatch("0*[1-9][0-9]*")].astype(float)  # not 0, which often marks a missing value
        in_doubt = self.cells.index.isin(doubtful.index) & self.cells[column].str.contains("[.,]")
        problem = f"could hold a decimal mark or a thousands separator. {_SET_THE_MARK}"
        if not doubtful.str.contains(mark, regex=False).all():
            self.refuse(in_doubt, column, problem)
        if whole.empty:
            if mark == ",":
                if not text.str.fullmatch(r"\d{3},\d{3}").any():
                    self.refuse(in_doubt, column, problem)
                log.warning(f"The commas in the column '{column}' were read as decimal commas. {_SET_THE_MARK}")
            return mark
        # Few true decimals are whole numbers, so among mostly whole ones these cells may be grouped thousands.
        mostly_whole = len(whole) > len(doubtful)
        if whole.median() >= 100:
            # Beside 742 and 1500, the cell 812.125 is of their size as a decimal, and 1.234 is not.
            as_decimals = doubtful.str.replace(",", ".").str.lstrip("+-").astype(float)
            if mostly_whole or whole.max() < 1000 or as_decimals.median() < min(whole.median() / 30, 100):
                self.refuse(in_doubt, column, problem)
        if mark == "," or (mostly_whole and whole.max() >= 100):
            log.warning(
                f"In the column '{column}', numbers like the one in {self.unit} {doubtful.index[0]} were read as "
                f"decimals, not as thousands. {_SET_THE_MARK}"
            )
        return mark


def name_columns(header: list[str]) -> list[str]:
    """Return a different name for each column, even if the header leaves some empty or repeats them."""
    names, seen = [], Counter[str]()
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"(column {position})"
        names.append(name + "?" * seen[name])  # Sheet.find ignores the question marks, and so notices the repeat
        seen[name] += 1
    return names


def _build_frame(names: list[str], rows: Iterable[NumberedRow]) -> pd.DataFrame:
    """Collect the rows in steps, since Python's strings take far more memory than those of a DataFrame."""
    width, remaining = len(names), iter(rows)
    rows_per_step = max(_CELLS_PER_STEP // width, 1000)
    steps = []
    while True:
        lines: list[int] = []
        flat_cells: list[str] = []  # a list for each row would keep the garbage collector busy
        for line, cells in islice(remaining, rows_per_step):
            assert len(cells) == width
            lines.append(line)
            flat_cells += cells
        if not lines:
            break
        trimmed = pd.Series(flat_cells, dtype="str").str.strip().array
        steps.append(pd.DataFrame({name: trimmed[start::width] for start, name in enumerate(names)}, index=lines))
    return pd.concat(steps) if steps else pd.DataFrame(columns=names, dtype="str")
