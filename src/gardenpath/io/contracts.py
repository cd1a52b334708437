"""Contracts for tables: which columns a table has, what they hold and mean, and which of them identify a row.

    SCORES = TableContract(
        name="scores",
        row="The accuracy of one model on one suite.",
        key=("model", "suite"),
        columns=(
            Column("model", str, "The model's name in the study."),
            Column("suite", str, "The suite's name."),
            Column("accuracy", float, "The share of items that are correct."),
        ),
    )

Every table that a job hands on or publishes is checked against its contract when it is written.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# What pandas' `infer_dtype` may say of a column of each type. A missing value turns whole numbers into floats.
_INFERRED_TYPES: dict[type, tuple[str, ...]] = {
    str: ("string", "categorical"),
    int: ("integer", "floating", "mixed-integer-float"),
    float: ("integer", "floating", "mixed-integer-float"),
    bool: ("boolean",),
}
_DTYPE_KINDS: dict[type, str] = {int: "i", float: "f", bool: "b"}  # these need no look at the values


class BrokenContract(Exception):
    """A table is not what its contract says. That is a fault of gardenpath's, and never of the user's."""


@dataclass(frozen=True)
class Column:
    """`type` is str, int, float or bool, and any value may be missing. An `optional` column may be absent."""

    name: str
    type: type
    meaning: str
    optional: bool = False
    names_a_model: bool = False  # a report that shows only some of the models leaves out the others' rows

    def with_meaning(self, meaning: str) -> "Column":
        return replace(self, meaning=meaning)

    def as_optional(self) -> "Column":
        return replace(self, optional=True)


@dataclass(frozen=True)
class TableContract:
    """The declaration of one table.

    Attributes:
        name: The table's name, which is also the name of its file.
        row: A sentence that says what one row is.
        key: The columns whose values identify a row. It is empty if rows are known only by their position.
        columns: All the columns that gardenpath itself may put into the table.
        prefix_of_users_columns: Further columns, taken from the user's data, may stand under this prefix, or
            under one of these.
        meaning_of_further_columns: If given, the table may have columns whose names depend on the study, and this
            is what the dictionary says of them.
        always_published: The first columns of a table that is published even when the study gives it no rows.
        rests_on_human_data: Whether the published table gets the column `simulated` if those data are simulated.
        in_workbook: Whether the workbook holds the table. If not, its sheet points to the CSV file.
    """

    name: str
    row: str
    key: tuple[str, ...]
    columns: tuple[Column, ...]
    prefix_of_users_columns: str | tuple[str, ...] | None = None
    meaning_of_further_columns: str | None = None
    always_published: tuple[str, ...] = ()
    rests_on_human_data: bool = False
    in_workbook: bool = True

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    def check(self, table: "pd.DataFrame") -> None:
        """Raise BrokenContract if the table lacks a column, has an undeclared or mistyped one, or repeats its key."""
        declared = {column.name for column in self.columns}
        for name in table.columns:
            is_users = self.prefix_of_users_columns is not None and name.startswith(self.prefix_of_users_columns)
            if name not in declared and not is_users and not self.meaning_of_further_columns:
                raise BrokenContract(f"The table '{self.name}' has the undeclared column '{name}'.")
        for column in self.columns:
            if column.name in table:
                self._check_type(column, table[column.name])
            elif not column.optional:
                raise BrokenContract(f"The table '{self.name}' lacks the column '{column.name}'.")
        if self.key and table.duplicated(list(self.key)).any():
            raise BrokenContract(f"The table '{self.name}' has two rows with the same {', '.join(self.key)}.")

    def _check_type(self, column: Column, values: "pd.Series") -> None:
        from pandas.api.types import infer_dtype  # pandas is too slow to import while the workflow is read

        if values.dtype.kind == _DTYPE_KINDS.get(column.type):
            return
        values = values.dropna()
        if values.empty:
            return
        inferred = infer_dtype(values)
        has_right_type = inferred in _INFERRED_TYPES[column.type]
        if has_right_type and column.type is int and inferred != "integer":
            has_right_type = bool((values % 1 == 0).all())
        if not has_right_type:
            raise BrokenContract(
                f"The column '{column.name}' of the table '{self.name}' holds {inferred} values, and is declared as "
                f"{column.type.__name__}."
            )
