"""The regions of a factorial experiment: the critical ones, and those after them, under names that all items share."""

import pandas as pd

from gardenpath.human.design.settings import Design

_STIMULUS = ["item", "condition", "sentence"]


def number_regions(rows: pd.DataFrame) -> pd.Series:
    """Return the place of each row's region in its sentence, from 0. A word without a region counts as one.

    The places are counted over everyone who read the sentence, so a row that one participant lacks does not shift them.
    """
    span = [*_STIMULUS, "start", "region"]
    spans = rows[span].drop_duplicates().sort_values(span)
    stimulus = spans.groupby(_STIMULUS).ngroup()
    opens_region = (spans["region"] != spans["region"].groupby(stimulus).shift()) | (spans["region"] == "")
    spans["position"] = opens_region.groupby(stimulus).cumsum() - 1
    return rows[span].merge(spans, how="left", on=span, validate="many_to_one")["position"].set_axis(rows.index)


def mark_stimuli_with_critical_region(rows: pd.DataFrame, design: Design) -> pd.Series:
    """Return whether each row's sentence has any of the critical regions."""
    return rows["region"].isin(design.critical).groupby([rows[name] for name in _STIMULUS]).transform("any")


def name_regions(rows: pd.DataFrame, design: Design) -> tuple[pd.Series, list[str]]:
    """Return each row's region, and the regions to analyse, in the order of the sentence.

    A region after a critical one keeps its own name if it has the same one in all sentences, and no other region has
    it. Otherwise it is named by its distance, as in `verb+1`. So are the words that lie in no region.
    """
    names, analysed = rows["region"].copy(), list(design.critical)
    for critical in design.critical:
        distance = _measure_distance(rows, critical)
        for steps in range(1, design.regions_after + 1):
            is_there = (distance == steps) & ~names.isin(analysed)
            if not is_there.any():
                continue
            name = names[is_there].iloc[0]
            if not name or not is_there.equals(names == name):
                name = f"{critical}+{steps}"
            names[is_there] = name
            analysed.append(name)
    for critical in design.critical:
        distance = _measure_distance(rows, critical)[names == ""].dropna()
        names[distance.index] = [f"{critical}{steps:+.0f}" for steps in distance]
    mean_position = rows["position"].groupby(names).mean()
    return names, sorted(dict.fromkeys(analysed), key=mean_position.get)


def _measure_distance(rows: pd.DataFrame, region: str) -> pd.Series:
    """Return how many regions after this one each row lies. It is missing in a sentence without that region."""
    own_position = rows["position"].where(rows["region"] == region)
    return rows["position"] - own_position.groupby([rows[name] for name in _STIMULUS]).transform("max")
