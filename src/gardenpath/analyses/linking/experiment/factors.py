"""Which level of each factor a response has. It comes from the data, from the stimuli, or from the condition's name."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from gardenpath.errors import GardenpathError, log, suggest_spelling
from gardenpath.human.design.settings import Design
from gardenpath.io.sheets import fold_name
from gardenpath.labels import find_variants, list_first_few, quote_labels
from gardenpath.prose import join_with_and
from gardenpath.stats.factorial.coding import Factor
from gardenpath.stimuli.suites.suite import Suite
from gardenpath.variable_names import LABEL

MAX_LEVELS = 12
# `none` and `null` are missing here on purpose: they are usual names of levels, as in a null pronoun.
_NO_LEVEL = r"|NA|NULL|NaN|N/A|-|(?i:fill(?:er)?s?(?:[\W_\d].*)?)"
_SEPARATORS = "_", "-", ".", "/", ":", " "
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


def is_in_data(factor: str, rows: pd.DataFrame) -> bool:
    return LABEL + factor in rows and bool((rows[LABEL + factor].fillna("") != "").any())


def read_levels(rows: pd.DataFrame, design: Design, suite: Suite | None) -> pd.DataFrame:
    """Return a column for each factor, which is empty where a response has no level.

    `rows` have the data's labels and the design's `condition`. With a suite, they also have `stimulus_item` and
    `stimulus_condition`, which are the suite's own labels.
    """
    named = _list_factors_in_names(design)
    levels = {}
    for factor in design.factors:
        if factor in named:
            continue
        if is_in_data(factor, rows):
            levels[factor] = rows[LABEL + factor].fillna("")
        elif suite and (values := _look_up_property(suite, factor)):
            stimuli = zip(rows["stimulus_item"], rows["stimulus_condition"], strict=True)
            levels[factor] = pd.Series([values.get(stimulus, "") for stimulus in stimuli], rows.index, dtype="str")
    if lacking := [factor for factor in design.factors if factor not in levels and factor not in named]:
        if levels or named:
            raise _explain_unknown_factor(design, lacking[0])
        design = design.model_copy(update={"levels": _guess_pattern(rows["condition"], design)})
    if design.levels is not None:
        levels |= _read_levels_from_names(rows["condition"], design)
    table = pd.DataFrame(levels)[design.factors]
    return table.mask(table.apply(lambda column: column.str.fullmatch(_NO_LEVEL)), "")


def _list_factors_in_names(design: Design) -> list[str]:
    if isinstance(design.levels, str):
        return _PLACEHOLDER.findall(design.levels)
    return [] if design.levels is None else design.factors


def _look_up_property(suite: Suite, factor: str) -> dict[tuple[str, str], str]:
    """Return the value of a column of the stimuli, by item and condition."""
    if fold_name(factor) == "condition":
        return {(stimulus.item, stimulus.condition): stimulus.condition for stimulus in suite.stimuli}
    return {
        stimulus: value
        for stimulus, properties in suite.properties.items()
        for column, value in properties.items()
        if fold_name(column) == fold_name(factor)
    }


def _explain_unknown_factor(design: Design, factor: str) -> GardenpathError:
    example = "_".join(f"{{{name}}}" for name in design.factors)
    return GardenpathError(
        f"{design.place}: the factor '{factor}' is no column of the human data or of the stimuli. Check its spelling. "
        f"If it is a part of the conditions' names, say which, as in 'levels: \"{example}\"'."
    )


def _list_names(conditions: pd.Series) -> list[str]:
    return [name for name in conditions.unique() if not re.fullmatch(_NO_LEVEL, name)]


def _guess_pattern(conditions: pd.Series, design: Design) -> str:
    """Return a pattern that splits names such as `gram_plural` into a part for each factor, and say that it is used."""
    names, count = _list_names(conditions), len(design.factors)
    separator = max(_SEPARATORS, key=lambda mark: sum(len(name.split(mark)) == count for name in names))
    fitting = [name for name in names if len(name.split(separator)) == count] if count > 1 else names
    if not fitting:
        raise _explain_unknown_factor(design, design.factors[0])
    pattern = separator.join(f"{{{name}}}" for name in design.factors)
    parts = fitting[0].split(separator, count - 1)
    meaning = join_with_and([f"{factor} is {part}" for factor, part in zip(design.factors, parts, strict=True)])
    log.warning(
        f"{design.place}: no column has the name of a factor, so the conditions' names were used. In '{fitting[0]}', "
        f"{meaning}. If that is right, set 'levels: \"{pattern}\"'."
    )
    return pattern


def _read_levels_from_names(conditions: pd.Series, design: Design) -> dict[str, pd.Series]:
    names, factors = _list_names(conditions), _list_factors_in_names(design)
    levels_by_name: Mapping[str, Sequence[str]]
    if isinstance(design.levels, str):
        levels_by_name = _match_pattern(design.levels, names)
        if not levels_by_name:
            raise GardenpathError(
                f"{design.place}: no condition's name fits 'levels: \"{design.levels}\"'. The conditions are "
                f"{list_first_few(names) or 'not named'}. Correct the pattern, or name their column with 'condition'."
            )
    else:
        levels_by_name = design.levels or {}
        for name in levels_by_name:
            if not (conditions == name).any():  # A listed name may look like a filler's, as `filler_gap` does.
                raise GardenpathError(
                    f"{design.place}: 'levels' names the condition '{name}', which the data lack. "
                    f"{suggest_spelling(name, list(conditions.unique()))}"
                )
    columns = {}
    for place, factor in enumerate(factors):
        level_of_name = {name: levels[place] for name, levels in levels_by_name.items()}
        columns[factor] = conditions.map(level_of_name).fillna("").astype("str")
    return columns


def _match_pattern(pattern: str, names: Sequence[str]) -> dict[str, Sequence[str]]:
    """Return the parts of each name that fits. No part holds a mark that separates the parts, so none is in doubt."""
    literals = _PLACEHOLDER.split(pattern)[::2]
    separators = "".join(mark for mark in "".join(literals[1:-1]) if not mark.isalnum())
    part = f"([^{re.escape(separators)}]+)" if separators else "(.+)"
    expression = re.compile(part.join(map(re.escape, literals)))
    return {name: match.groups() for name in names if (match := expression.fullmatch(name))}


def order_levels(levels: pd.DataFrame, design: Design) -> list[Factor]:
    """Return the factors, with the reference level first and the others in alphabetical or numerical order."""
    factors = []
    for name in design.factors:
        found = sorted(levels[name].unique(), key=_make_sort_key)
        if variants := find_variants(found):
            raise GardenpathError(
                f"{design.place}: the factor '{name}' has the levels {quote_labels(variants[0])}, which differ only "
                "in case, spacing or leading zeros. Spell them alike, or give them clearly different names."
            )
        if not 2 <= len(found) <= MAX_LEVELS:
            raise GardenpathError(
                f"{design.place}: a factor needs 2 to {MAX_LEVELS} levels, and '{name}' has {len(found):,}. Check "
                "that it names the right column, and that 'where' selects the whole experiment. A name "
                "such as 'filler_gap', 'NA' or '-' marks a filler. If it is a real condition, list it under "
                "'levels' with another name for its level."
            )
        reference = _find_reference(name, found, design)
        factors.append(Factor(name, (reference, *(level for level in found if level != reference))))
    return factors


def _make_sort_key(level: str) -> tuple[float, str]:
    return (float(level) if re.fullmatch(r"-?\d+(\.\d+)?", level) else float("inf"), level.casefold())


def _find_reference(factor: str, levels: Sequence[str], design: Design) -> str:
    wanted = str(design.reference.get(factor, levels[0]))
    for level in levels:
        if level.casefold() == wanted.casefold():
            return level
    raise GardenpathError(
        f"{design.place}: the reference level '{wanted}' is no level of '{factor}'. {suggest_spelling(wanted, levels)}"
    )
