"""Fitting the fullest structure of random effects that the data allow and that converges."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from gardenpath.analyses.linking.estimates.design_matrix import compute_predictor, get_variable
from gardenpath.analyses.linking.planning import BINARY_RANDOM_TERMS, DEFAULT_RANDOM_TERMS
from gardenpath.analyses.linking.regression import Regression
from gardenpath.stats.arrays import Floats, Mask
from gardenpath.stats.factorial.structure import MIN_GROUPS
from gardenpath.stats.formulas import RandomTerm
from gardenpath.stats.least_squares import LinearFit, fit_least_squares
from gardenpath.stats.logistic import fit_logistic
from gardenpath.stats.mixed_model import fit_mixed_model
from gardenpath.variable_names import SURPRISAL

Structure = tuple[RandomTerm, ...]


@dataclass(frozen=True)
class StructureFit:
    model: LinearFit
    structure: Structure  # as it was fitted; empty for least squares
    standard_errors: str  # how they were computed
    notes: list[str]  # how the structure differs from the planned one, and why


def fit_fullest_structure(
    rows: pd.DataFrame,
    design: Floats,
    response: Floats,
    fit_on: Mask,
    regression: Regression,
    *,
    clustered: bool,
    starts: dict[Structure, Floats | None],
    logistic: bool = False,
) -> StructureFit | None:
    """Try ever simpler random effects until the fit converges. The last resort has none, and only fails if logistic.

    `clustered` asks for clustered standard errors in that case. `starts` holds the `theta` of earlier fits.
    """
    planned, notes = _drop_terms_without_groups(
        rows, regression.random, BINARY_RANDOM_TERMS if logistic else DEFAULT_RANDOM_TERMS
    )
    for structure in _list_structures(rows[fit_on], planned):
        variables = {term.group: get_variable(rows, term.group) for term in structure}
        variables |= {name: compute_predictor(rows, name, regression) for term in structure for name in term.slopes}
        model = fit_mixed_model(
            design, response, fit_on, structure, variables, starts.get(structure), logistic=logistic
        )
        if model:
            return StructureFit(model, structure, "from the mixed model", notes + _note_change(planned, structure))
        notes.append(f"{_describe_structure(structure)} did not converge")

    clusters = _choose_clusters(rows[fit_on]) if clustered else []
    fit = fit_logistic if logistic else fit_least_squares
    model = fit(design, response, fit_on, [pd.factorize(get_variable(rows, name)[fit_on])[0] for name in clusters])
    if model is None:
        return None
    standard_errors = f"clustered by {' and '.join(clusters)}" if clusters else "classical"
    return StructureFit(model, (), standard_errors, notes + _note_change(planned, ()))


def _drop_terms_without_groups(
    rows: pd.DataFrame, structure: Structure, default_terms: Structure
) -> tuple[Structure, list[str]]:
    """Return the terms whose groups the data name, and a note for each of the study's own terms that is dropped.

    The default terms get no note, since the default formula also serves word means, which have no participants.
    """
    kept, notes = [], []
    for term in structure:
        if (get_variable(rows, term.group) != "").any():
            kept.append(term)
        elif term not in default_terms:
            notes.append(f"{term} was left out: the data give no {term.group}. Name its column under 'human: columns'")
    return tuple(kept), notes


def _list_structures(rows: pd.DataFrame, planned: Sequence[RandomTerm]) -> list[Structure]:
    """Return the structures to try in turn: all that the data allow, surprisal slopes only, and intercepts only."""
    possible = []
    for term in planned:
        if MIN_GROUPS <= get_variable(rows, term.group).nunique() < len(rows):
            varying_slopes = tuple(slope for slope in term.slopes if get_variable(rows, slope).nunique() > 1)
            possible.append(replace(term, slopes=varying_slopes))
    fullest = tuple(term for term in possible if term.slopes or term.intercept)
    if not fullest:
        return []
    surprisal_slopes = tuple(
        RandomTerm(term.group, (SURPRISAL,) if SURPRISAL in term.slopes else ()) for term in possible
    )
    intercepts = tuple(dict.fromkeys(RandomTerm(term.group) for term in possible))
    return list(dict.fromkeys([fullest, surprisal_slopes, intercepts]))


def _choose_clusters(rows: pd.DataFrame) -> list[str]:
    return [name for name in ("participant", "sentence") if get_variable(rows, name).nunique() >= MIN_GROUPS]


def _note_change(planned: Structure, fitted: Structure) -> list[str]:
    return [] if fitted == planned else [f"the random structure was simplified to {_describe_structure(fitted)}"]


def _describe_structure(structure: Structure) -> str:
    return " + ".join(map(str, structure)) or "none"
