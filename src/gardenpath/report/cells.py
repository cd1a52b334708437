"""Numbers and text as people read them in a table."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

ABSENT = "–"
Row = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # what a numeric cell sorts by


@dataclass(frozen=True)
class Display:
    caption: str
    headers: list[str]
    rows: list[list[Cell]]

    @property
    def numeric(self) -> list[bool]:
        return [any(cell.value is not None for cell in column) for column in zip(*self.rows, strict=True)]


Column = Callable[[Row], Cell]


def number(value: float, digits: int = 0) -> str:
    return f"{round(value, digits) + 0.0:,.{digits}f}".replace("-", "−")


def interval(row: Row, low: str = "low", high: str = "high", digits: int = 0, scale: float = 1) -> str:
    return f"{number(row[low] * scale, digits)} to {number(row[high] * scale, digits)}"


def text_column(name: str) -> Column:
    return lambda row: Cell({True: "yes", False: "no"}.get(row.get(name), str(row.get(name, ""))))  # type: ignore[arg-type]


def number_column(name: str, digits: int = 0, bounds: tuple[str, str] | None = None, scale: float = 1) -> Column:
    def cell(row: Row) -> Cell:
        if not math.isfinite(row.get(name, math.nan)):
            return Cell(ABSENT)
        ends = [number(row[end] * scale, digits) for end in bounds or () if end in row]
        return Cell(number(row[name] * scale, digits) + (f" [{', '.join(ends)}]" if ends else ""), float(row[name]))

    return cell


def p_column(name: str) -> Column:
    return lambda row: Cell("< 0.001", row[name]) if row.get(name, 1) < 0.001 else number_column(name, 3)(row)


def magnitude_column(name: str, bounds: tuple[str, str] | None = None) -> Column:
    """Two significant digits, for values that span many powers of ten."""

    def cell(row: Row) -> Cell:
        if name not in row:
            return Cell(ABSENT)
        value, *ends = (f"{float(f'{row[k]:.2g}'):,g}" if k in row else "unbounded" for k in (name, *(bounds or ())))
        return Cell(value + (f" [{', '.join(ends)}]" if bounds and bounds[0] in row else ""), float(row[name]))

    return cell
