"""Factors as columns of a regression, coded so that each coefficient is an effect that a paper would report.

Every code sums to zero over its factor's levels. A factor with two levels is coded −0.5 for its reference level and
+0.5 for the other. A main effect is then a difference of marginal means, in which each condition weighs the same, and
an interaction is a difference of differences.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from gardenpath.prose import join_with_and
from gardenpath.stats.arrays import Codes, Floats


@dataclass(frozen=True)
class Factor:
    name: str
    levels: tuple[str, ...]  # The first one is the reference level.


@dataclass(frozen=True)
class Effect:
    """One coefficient: a main effect of one factor, or an interaction of several.

    Attributes:
        factors: The places of its factors in the list of all factors.
        levels: For each of those factors, the place of the level that is compared with the reference level.
    """

    factors: tuple[int, ...]
    levels: tuple[int, ...]


def list_effects(factors: Sequence[Factor]) -> list[Effect]:
    """Return the main effects, then the interactions of two factors, and so on."""
    effects = []
    for order in range(1, len(factors) + 1):
        for places in combinations(range(len(factors)), order):
            other_levels = [range(1, len(factors[place].levels)) for place in places]
            effects += [Effect(places, levels) for levels in product(*other_levels)]
    return effects


def name_term(places: Sequence[int], factors: Sequence[Factor]) -> str:
    """Return the name that a formula gives to these factors' main effect or interaction, such as `a:b`."""
    return ":".join(factors[place].name for place in places)


def name_effect(effect: Effect, factors: Sequence[Factor]) -> str:
    """Return a name such as `a:b`. A factor with more than two levels shows the level, as in `a[long]:b`."""
    names = []
    for place, level in zip(effect.factors, effect.levels, strict=True):
        factor = factors[place]
        names.append(factor.name if len(factor.levels) == 2 else f"{factor.name}[{factor.levels[level]}]")
    return ":".join(names)


def explain_effect(effect: Effect, factors: Sequence[Factor]) -> str:
    """Return in words what is subtracted from what, which says what the effect's sign means."""
    differences = []
    for place, level in zip(effect.factors, effect.levels, strict=True):
        factor = factors[place]
        differences.append((factor.name, factor.levels[level], factor.levels[0]))
    _, level_name, reference = differences[0]
    text = f"{level_name} minus {reference}"
    for name, level_name, reference in differences[1:]:
        text = f"({text}) where {name} is {level_name}, minus the same where it is {reference}"
    others = [factor.name for place, factor in enumerate(factors) if place not in effect.factors]
    return f"{text}, averaged over {join_with_and(others)}" if others else text


def code_effects(levels: Codes, factors: Sequence[Factor]) -> Floats:
    """Return a column for each effect. `levels` has a row per observation, with the place of each factor's level."""
    codes = []
    for factor in factors:
        count = len(factor.levels)
        codes.append(np.eye(count) - 1 / count)  # Column j compares level j with the reference level.
    return _multiply_codes(levels, codes, list_effects(factors))


def code_random_slopes(levels: Codes, factors: Sequence[Factor]) -> Floats:
    """Return a column for each effect, in Helmert's coding. With two levels it equals the coding of the effects.

    Comparisons with one reference level are correlated, since they share that level's noise. Helmert's comparisons of
    each level with the mean of the earlier ones are not, which makes them easier to fit and to simulate. With their
    correlations, both codings give the same model.
    """
    codes = []
    for factor in factors:
        count = len(factor.levels)
        helmert = np.zeros((count, count))
        for level in range(1, count):
            helmert[:level, level] = -1 / (level + 1)
            helmert[level, level] = level / (level + 1)
        codes.append(helmert)
    return _multiply_codes(levels, codes, list_effects(factors))


def convert_to_slope_sds(effect_sd: float, factors: Sequence[Factor]) -> Floats:
    """Return the SDs of Helmert's slopes at which the difference between any two levels has this SD.

    If the levels vary independently, each with the variance v, a difference of two has the variance 2v. Helmert's
    comparison of a level with the mean of k earlier ones has the variance v + v / k.
    """
    shares = [np.prod([(1 + 1 / k) / 2 for k in effect.levels]) for effect in list_effects(factors)]
    return np.asarray(effect_sd * np.sqrt(shares))


def convert_to_effect_sds(slope_sds: Floats, factors: Sequence[Factor]) -> Floats:
    """Return the SD of each effect, given those of Helmert's uncorrelated slopes. With two levels they are the same."""
    conditions = list_conditions(factors)
    codes = code_random_slopes(conditions, factors)
    effects_of_slopes = np.array([compute_plain_effects(column, conditions, factors) for column in codes.T])
    return np.asarray(np.sqrt(slope_sds**2 @ effects_of_slopes.round(9) ** 2))


def _multiply_codes(levels: Codes, codes: Sequence[Floats], effects: Sequence[Effect]) -> Floats:
    columns = np.ones((len(levels), len(effects)))
    for column, effect in enumerate(effects):
        for place, level in zip(effect.factors, effect.levels, strict=True):
            columns[:, column] *= codes[place][levels[:, place], level]
    return columns


def list_conditions(factors: Sequence[Factor]) -> Codes:
    """Return a row for each combination of levels, in the order of `number_conditions`."""
    return np.array(list(product(*(range(len(factor.levels)) for factor in factors))), dtype=np.intp)


def number_conditions(levels: Codes, factors: Sequence[Factor]) -> Codes:
    """Return a number from 0 for each observation's combination of levels."""
    return np.asarray(np.ravel_multi_index(tuple(levels.T), [len(factor.levels) for factor in factors]))


def compute_plain_effects(response: Floats, levels: Codes, factors: Sequence[Factor]) -> Floats:
    """Return each effect as a difference of the conditions' plain means. Every condition must have an observation."""
    condition = number_conditions(levels, factors)
    means = np.bincount(condition, response) / np.bincount(condition)
    codes = code_effects(list_conditions(factors), factors)
    return np.asarray(np.linalg.solve(np.column_stack([np.ones(len(means)), codes]), means)[1:])
