"""A finished study's tables and facts, as the report and the exports see them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Generic, Self, TypedDict, TypeVar, cast

import pandas as pd

from gardenpath.io.contracts import TableContract
from gardenpath.report.measures.wording import Wording

if TYPE_CHECKING:
    from gardenpath.models.record import ModelRecord

SIMULATED_NOTICE = "The reading times are simulated: they are not from people."

Keys = TypeVar("Keys")
Row = dict[str, Any]  # one row of any table, by column


class StudyFacts(TypedDict):
    """What is known of a finished study beside its tables."""

    models: dict[str, "ModelRecord"]
    checksums: dict[str, str]  # of the stimulus files
    simulated: bool
    hidden_models: list[str]
    of_analyses: dict[str, object]  # by the name of the analysis, which knows their type


@dataclass(frozen=True)
class Results(Generic[Keys]):
    """`notes` are the warnings of all jobs. `select` and `find_row` leave out the rows of the `hidden` models.

    The tables have their columns under the names of their contracts, whatever the measure. In a study of several
    measures they are those of the first, and `of_measures` holds the results of each. The `study` of those has only
    that measure, while `whole_study` is always the user's.
    """

    study: Keys
    tables: Mapping[str, pd.DataFrame]
    contracts: Mapping[str, TableContract]
    facts: StudyFacts
    notes: list[str]
    hidden: frozenset[str] = frozenset()
    of_measures: tuple["Results[Keys]", ...] = ()
    whole_study: Keys | None = None

    def hide_models(self) -> Self:
        """Return the results as the report shows them, without the models that would crowd its figures."""
        return replace(self, hidden=frozenset(self.facts["hidden_models"]))

    def show_all_models(self) -> Self:
        return replace(self, hidden=frozenset())

    @property
    def models(self) -> list[str]:
        return [model for model in self.facts["models"] if model not in self.hidden]

    @property
    def simulated(self) -> bool:
        return self.facts["simulated"]

    @property
    def simulated_notice(self) -> str:
        if self.of_measures:
            return "The human data are simulated: they are not from people."
        return Wording(cast(Any, self.study).measure).reword(SIMULATED_NOTICE)

    def has(self, table: str) -> bool:
        """Return whether the table has any row to show."""
        return not self.select(table).empty

    def select(self, table: str, **where: object) -> pd.DataFrame:
        """Return the table's rows in which these columns have these values. There are none if it is absent."""
        if table not in self.tables:
            return pd.DataFrame()
        rows = self.tables[table]
        for column in self.contracts[table].columns:
            if column.names_a_model and self.hidden:
                rows = rows[~rows[column.name].isin(self.hidden)]
        for name, value in where.items():
            rows = rows[rows[name] == value]
        return rows

    def find_row(self, table: str, **where: object) -> Row:
        """Return the first row that `select` finds, without its missing values. It is empty if there is none."""
        rows = self.select(table, **where)
        return {} if rows.empty else dict(rows.iloc[0].dropna())
