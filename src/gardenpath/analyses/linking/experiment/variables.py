"""What each name in a study's formula stands for: a variable of gardenpath's, or a column of the user's.

A user's column is stored under the prefix COVARIATE, so that it can never replace one of gardenpath's own.
"""

from collections.abc import Sequence

import pandas as pd

from gardenpath.analyses.linking.estimates.design_matrix import get_variable
from gardenpath.analyses.linking.regression import Regression
from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.errors import GardenpathError, log
from gardenpath.stats.factorial.structure import MIN_GROUPS
from gardenpath.stats.formulas import list_names, quote_if_needed
from gardenpath.variable_names import COVARIATE, LABELS, LAG_OF, OF_TEXTS, POSITIONS, WORD_PROPERTIES

_MAX_CATEGORIES = 100


def find_property_columns(trials: pd.DataFrame, analysis: AnalysisSettings) -> dict[str, str]:
    """Return the user's columns that stand in for length and frequency, by the property that each gives."""
    columns = {}
    for name in WORD_PROPERTIES:
        chosen = getattr(analysis, name)
        column = COVARIATE + (chosen or name)
        if column not in trials:
            if chosen:
                raise GardenpathError(
                    f"The human data have no column '{chosen}', for '{name}'. Correct '{name}' under 'analysis', or "
                    "remove it to let gardenpath compute the values."
                )
            continue
        if not chosen and name not in analysis.variables:  # The column was read for the other property.
            continue
        if not pd.api.types.is_float_dtype(trials[column]):
            raise GardenpathError(
                f"The column '{chosen or name}' does not hold numbers, so it cannot be the words' {name}. If it is "
                "a factor of the design, rename it in the file and in the study."
            )
        if not chosen:
            log.warning(
                f"The data's column '{name}' was used as the words' {name}. If that is right, set '{name}: {name}' "
                "under 'analysis'. If it means something else, rename the column."
            )
        columns[name] = column
    return columns


def find_covariate_columns(trials: pd.DataFrame, analysis: AnalysisSettings, tested: Sequence[str] = ()) -> list[str]:
    """Return the user's columns that the regression names, and those that are `tested` as further predictors."""
    columns = []
    for name in [*analysis.variables, *tested]:
        if name in LAG_OF or name in LABELS:
            continue
        column = COVARIATE + name
        in_file = column in trials and trials[column].notna().any()
        if in_file and trials[column].equals(trials["rt_ms"]):
            raise GardenpathError(f"The column '{name}' holds the reading times, so it cannot predict them. Remove it.")
        if in_file:
            columns.append(column)
        elif name not in POSITIONS and not (name in OF_TEXTS and name in trials):
            key = "predictive_power" if name in tested else "analysis"
            raise GardenpathError(f"'{key}' names '{name}', which is no column of the human data. Check its spelling.")
    return columns


def check_labels_as_predictors(responses: pd.DataFrame, regression: Regression, tested: Sequence[str]) -> None:
    """Stop before any model is trained or scored, if a column of labels stands where the regression cannot use it."""
    terms = [term for term in regression.random if get_variable(responses, term.group).nunique() >= MIN_GROUPS]
    slopes = [name for term in terms for name in term.slopes]
    for name in [*list_names(regression.fixed), *slopes, *tested]:
        if name in LAG_OF or pd.api.types.is_numeric_dtype(values := get_variable(responses, name)):
            continue
        if name in slopes and values.nunique() > 1:
            raise GardenpathError(
                f"The formula's random slope '{name}' is not a number. Code that column with numbers, such as -0.5 and "
                "0.5."
            )
        if values.nunique() > _MAX_CATEGORIES:
            raise GardenpathError(
                f"The predictor '{name}' has over {_MAX_CATEGORIES} categories. Make it a random term of the formula, "
                f"as in (1 | {quote_if_needed(name)})."
            )


def warn_of_merged_groups(responses: pd.DataFrame, cells: pd.DataFrame, analysis: AnalysisSettings) -> None:
    """Warn where a random term would take responses that do not belong together for one group."""
    if not analysis.formula or analysis.method != "mixed":
        return
    for group in dict.fromkeys(term.group for term in Regression.parse(analysis.formula).random):
        if group not in LABELS:
            continue
        unlabelled = responses[group] == ""
        in_design = responses[~unlabelled & responses.index.isin(cells["response"])]
        if unlabelled.any() and not unlabelled.all():
            log.warning(
                f"{unlabelled.sum():,} responses have no {group}, and count as one {group} in the formula's random "
                "terms. Give each its label, or group by sentence."
            )
        elif group == "item" and (in_design.groupby("item")["cluster"].nunique() > 1).any():
            log.warning(
                "Different items have the same label, as when each suite counts from 1, and the formula's random "
                "terms take them for one item. Give each item its own label, or group by sentence."
            )
