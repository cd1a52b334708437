"""The table of all analysed responses with their predictors, from which anyone can fit the models again."""

from collections.abc import Collection, Mapping

import pandas as pd

from gardenpath.analyses.linking.experiment.marking import label_with_cells
from gardenpath.analyses.linking.experiment.predictors import add_surprisal
from gardenpath.analyses.linking.experiment.responses import Experiment
from gardenpath.analyses.linking.regression import Regression
from gardenpath.analyses.linking.tables.responses import ANALYSED_RESPONSES
from gardenpath.variable_names import COVARIATE, MAX_LAG, SURPRISAL, SURPRISALS, make_identifier, name_at_lag

_PREFIX_OF_TAKEN_NAMES = "data_"


def tabulate_responses(
    experiment: Experiment, words_by_model: Mapping[str, pd.DataFrame], regression: Regression
) -> pd.DataFrame:
    """Return the responses with gardenpath's columns, each model's surprisal, and then the user's own columns."""
    cells = experiment.cells[experiment.cells["after"] == 0]
    responses = label_with_cells(experiment.responses, cells)
    if "sentence_name" not in responses:  # a lone sentence needs no identifier beside it
        del responses["text"]
    columns = {name: responses[name] for name in ANALYSED_RESPONSES.column_names if name in responses}
    for model, words in words_by_model.items():
        with_surprisal = add_surprisal(experiment.responses, words)
        stem = SURPRISAL if len(words_by_model) == 1 else _name_surprisal_column(model, columns)
        for lag, name in enumerate(SURPRISALS):
            if name in with_surprisal:
                columns[name_at_lag(stem, lag)] = with_surprisal[name]
    users_columns = _list_covariates(responses, regression) | _list_factors(responses, cells, experiment.levels)
    for name, values in users_columns.items():
        while name in (*columns, *ANALYSED_RESPONSES.column_names, "simulated"):
            name = _PREFIX_OF_TAKEN_NAMES + name
        columns[name] = values
    return pd.DataFrame(columns)


def _name_surprisal_column(model: str, columns: Collection[str]) -> str:
    """Return a name such as `surprisal_bits_gpt2`, as `annotate` gives it. A name that is taken gets a number."""
    taken = {*columns, *SURPRISALS}
    stem = name = f"{SURPRISAL}_{make_identifier(model)}"
    number = 1
    while any(name_at_lag(name, lag) in taken for lag in range(MAX_LAG + 1)):
        number += 1
        name = f"{stem}_{number}"
    return name


def _list_covariates(responses: pd.DataFrame, regression: Regression) -> dict[str, pd.Series]:
    """A column that only groups responses in a random term may hold people's names, so its values are numbered."""
    groupings = {term.group for term in regression.random}
    covariates = {}
    for name in regression.variables:
        if COVARIATE + name in responses:
            values = responses[COVARIATE + name]
            covariates[name] = values.groupby(values, sort=False).ngroup() + 1 if name in groupings else values
    return covariates


def _list_factors(responses: pd.DataFrame, cells: pd.DataFrame, levels: pd.DataFrame) -> dict[str, pd.Series]:
    """A response that lies in several designs gets its levels in all of them."""
    factors = {}
    for factor, of_factor in levels.groupby("factor", sort=False):
        of_cells = cells.merge(of_factor, on=["suite", "condition"], validate="many_to_one")
        level = of_cells.drop_duplicates("response", keep="last").set_index("response")["level"]
        factors[str(factor)] = level.reindex(responses.index).fillna("")
    return factors
