"""A measure of the study's own that is a column of a report, and how skips bear on it."""

import re
from typing import Literal

from gardenpath.human.measures.listing import MEASURES
from gardenpath.human.settings import Human
from gardenpath.io.sheets import fold_name

OWN_MEASURE = "own measure"  # its column among the measures of a recording's areas

# Data Viewer and popEye also fill in the columns with these names for an area that was first reached by a regression.
_OF_FIRST_VISITS = re.compile(r"firstfix|firstrun|singlefix|gopast|regressionpath|regressionout(count)?$")
_OF_SKIPS = ("iafirstfixprogressive", "firstrunskip")

SkipRule = Literal["first_pass", "total", "as_exported"]


def find_own_column(human: Human) -> str | None:
    """Return the name of the column that holds the study's own measure, or None if the measure is a known one."""
    if not human.measure or human.measure[0].name.lower() in MEASURES:
        return None
    return human.measure_column or human.measure[0].name


def choose_skip_rule(human: Human) -> SkipRule:
    """Return whether skipped areas lack the measure, or only those that were never fixated, or none.

    A count of 0 is a value like any other, and a time of 0 is not.
    """
    measure, column = human.measures[0], find_own_column(human)
    if column is None:
        return "as_exported" if measure.name == "skipped" else "total" if measure.name == "total" else "first_pass"
    if _OF_FIRST_VISITS.search(fold_name(column)) and fold_name(column) not in _OF_SKIPS:
        return "first_pass"
    return "total" if measure.is_time else "as_exported"
