"""From a table of responses to the columns of a regression."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import formulaic
import numpy as np
import pandas as pd

from gardenpath.analyses.linking.regression import Regression
from gardenpath.errors import GardenpathError, shorten_error
from gardenpath.stats.arrays import Floats, Mask
from gardenpath.stats.formulas import NAME, list_names, quote_if_needed
from gardenpath.variable_names import COVARIATE

_INTERCEPT = "intercept"

_ChangeBits = Callable[[pd.Series], pd.Series] | None


class DesignMatrix(NamedTuple):
    matrix: Floats  # (responses, columns)
    terms: list[str]  # a name for each column, such as `age[T.old]`
    formula_terms: list[str]  # the term of the formula that each column belongs to, such as `age`; "" for the intercept
    of_surprisal: Mask  # the columns that involve surprisal


def get_variable(rows: pd.DataFrame, name: str) -> pd.Series:
    """Return the values of a name in a formula."""
    if name == "sentence" and "sentence_name" in rows:  # the column `sentence` then holds the whole natural text
        return rows["sentence_name"]
    return rows[COVARIATE + name] if COVARIATE + name in rows else rows[name]


def compute_predictor(
    rows: pd.DataFrame, name: str, regression: Regression, change_bits: _ChangeBits = None
) -> pd.Series:
    """Return the values with which a name enters the regression: as z-scores over these rows, if it asks for that."""
    values = get_variable(rows, name)
    if not pd.api.types.is_numeric_dtype(values):
        return values
    values = values.astype(float)
    changed = change_bits(values) if change_bits and name in regression.surprisals else values
    if regression.standardise == "none" or not values.std() > 0:
        return changed
    return (changed - values.mean()) / values.std()


def find_usable_rows(rows: pd.DataFrame, regression: Regression) -> Mask:
    """Mark the responses that have every predictor and, if the times are logged, a time above zero."""
    usable = np.ones(len(rows), dtype=bool)
    if regression.log_rt:
        usable &= (rows["rt_ms"] > 0).to_numpy()
    for name in regression.variables:
        usable &= get_variable(rows, name).notna().to_numpy()
    return usable


def compute_response(rows: pd.DataFrame, regression: Regression) -> Floats:
    """Return the left-hand side of the regression."""
    rt_ms: Floats = rows["rt_ms"].to_numpy(float)
    return np.log(rt_ms) if regression.log_rt else rt_ms


def build_design_matrix(rows: pd.DataFrame, regression: Regression, change_bits: _ChangeBits = None) -> DesignMatrix:
    """Expand the fixed part of a formula. `change_bits` replaces every surprisal, and leaves z-scores their scale."""
    # formulaic evaluates names as Python, so it sees only placeholders.
    placeholder_of = {name: f"v{number}v" for number, name in enumerate(list_names(regression.fixed))}
    predictors = pd.DataFrame(index=range(len(rows)))
    for name, placeholder in placeholder_of.items():
        predictors[placeholder] = _encode_predictor(compute_predictor(rows, name, regression, change_bits))
    formula = NAME.sub(lambda match: placeholder_of[match[1] or match[2]], regression.fixed)
    try:
        matrix = formulaic.model_matrix(formula, predictors, context={})
    except formulaic.errors.FormulaicError as error:
        raise GardenpathError(
            f"The formula '{regression.fixed}' cannot be expanded ({shorten_error(error, 80)}). Correct it."
        ) from error

    name_of = {placeholder: name for name, placeholder in placeholder_of.items()}
    terms, formula_terms, of_surprisal = [], [], []
    for column in matrix.columns:
        names = [name_of[placeholder] for placeholder in list_names(column) if placeholder in name_of]
        terms.append(_restore_names(column, name_of))
        formula_terms.append(":".join(map(quote_if_needed, names)))
        of_surprisal.append(any(name in regression.surprisals for name in names))
    return DesignMatrix(matrix.to_numpy(float), terms, formula_terms, np.array(of_surprisal))


def _encode_predictor(values: pd.Series) -> Floats | pd.Categorical:
    if pd.api.types.is_numeric_dtype(values):
        return values.to_numpy(float)
    return pd.Categorical(values.tolist())


def _restore_names(column: str, name_of: Mapping[str, str]) -> str:
    """Return the name of one of formulaic's columns, with the variables' names in place of the placeholders."""
    if column == "Intercept":
        return _INTERCEPT
    # A column of the user's may itself be called intercept.
    label_of = {placeholder: f"`{name}`" if name == _INTERCEPT else name for placeholder, name in name_of.items()}
    return NAME.sub(lambda match: label_of.get(match[0], match[0]), column)
