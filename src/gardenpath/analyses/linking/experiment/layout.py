"""Which responses belong to each of a study's designs, and in which item, condition and region they lie."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import pandas as pd

from gardenpath.analyses.linking.experiment.cells import PLACE_COLUMNS
from gardenpath.analyses.linking.experiment.design import list_design_contrasts
from gardenpath.analyses.linking.experiment.factors import is_in_data, order_levels, read_levels
from gardenpath.analyses.linking.experiment.regions import (
    mark_stimuli_with_critical_region,
    name_regions,
    number_regions,
)
from gardenpath.analyses.linking.experiment.tables import ANALYSED_REGIONS, LEVELS
from gardenpath.errors import GardenpathError, log, suggest_spelling
from gardenpath.human.design.settings import Design
from gardenpath.io.sheets.sheet import fold_name
from gardenpath.labels import list_first_few
from gardenpath.prose import count_things, join_with_and
from gardenpath.stats.contrasts import CELL
from gardenpath.stats.factorial.coding import Factor
from gardenpath.stimuli.suites.suite import Suite
from gardenpath.variable_names import LABEL


class Layout(NamedTuple):
    """One design's rows of the tables of these names in the module `tables`."""

    cells: pd.DataFrame
    contrasts: pd.DataFrame
    levels: pd.DataFrame = pd.DataFrame(columns=LEVELS.column_names)
    analysed_regions: pd.DataFrame = pd.DataFrame(columns=ANALYSED_REGIONS.column_names)


def lay_out_contrasts(rows: pd.DataFrame, design: Design) -> Layout:
    """Lay out a design that has contrasts between conditions, and no factors."""
    rows = _select_rows(rows, design)
    rows = rows.assign(region=_get_regions(rows, design))
    for role in ("condition", "item", "region"):
        _require_labels(rows, role, design)
    contrasts = list_design_contrasts(design, _list_labels(rows["condition"]), _list_labels(rows["region"]))
    rows = rows[rows["condition"].isin(contrasts["condition"]) & (rows["region"] != "") & (rows["item"] != "")]
    rows = rows.sort_values(["participant", "trial", "start"])
    return Layout(_list_cells(rows.assign(position=number_regions(rows)), design), contrasts)


def lay_out_factors(rows: pd.DataFrame, design: Design, suites: Sequence[Suite], suite_cells: pd.DataFrame) -> Layout:
    """Lay out a factorial design. What the data do not say about a response is taken from its suite."""
    rows = _select_rows(rows, design)
    rows = rows.assign(region=_get_regions(rows, design))
    suite = _choose_suite(rows, design, suites, suite_cells)
    if suite:
        rows = _add_stimuli(rows, design, suite, suite_cells[suite_cells["suite"] == suite.name])
        design = _name_critical_regions(design, suite, rows)
    elif suites and (rows["region"] == "").all():
        raise GardenpathError(
            f"{design.place}: the human data have no regions, and none of its sentences is in a suite with several "
            f"conditions. Check that the sentences are those that were read, such as '{rows['sentence'].iloc[0]}', and "
            "that no column of a factor is among the suite's 'regions'."
        )
    _require_labels(rows, "region", design)

    levels = read_levels(rows, design, suite)
    rows = rows[_mark_complete_rows(rows, levels, design)]
    _check_critical_regions(rows, design)
    _check_items(rows, design)
    rows = rows.assign(condition=_name_conditions(rows["condition"], levels.loc[rows.index], design))
    rows = _drop_stimuli_without_critical_region(rows, design)
    levels = levels.loc[rows.index]
    factors = order_levels(levels, design)
    _check_crossing(levels, factors, design)

    if "position" not in rows:
        rows = rows.assign(position=number_regions(rows))
    region, analysed = name_regions(rows, design)
    rows = rows.assign(region=region)
    analysed_regions = pd.DataFrame({"suite": design.name, "region": analysed})
    return Layout(
        cells=_list_cells(rows, design),
        contrasts=list_design_contrasts(design, _list_labels(rows["condition"]), _list_labels(region)),
        levels=_tabulate_levels(rows["condition"], levels, factors, design),
        analysed_regions=analysed_regions.assign(critical=analysed_regions["region"].isin(design.critical)),
    )


def list_critical_cells_of_suites(designs: Sequence[Design], suites: Sequence[Suite]) -> pd.DataFrame:
    """Return the suites' cells that a factorial design names as critical."""
    critical = {region for design in designs if design.factors for region in design.critical}
    cells = [
        (suite.name, condition, number)
        for suite in suites
        for number, name in suite.region_names.items()
        if critical & {number, name}
        for condition in suite.conditions
    ]
    return pd.DataFrame(cells, columns=CELL, dtype="str")


def _select_rows(rows: pd.DataFrame, design: Design) -> pd.DataFrame:
    for column, values in design.where.items():
        if LABEL + column not in rows:
            raise GardenpathError(f"{design.place}: the human data have no column '{column}'. Correct 'where'.")
        labels = rows[LABEL + column].fillna("").str.casefold()
        wanted = [str(value).casefold() for value in values]
        if lacking := [place for place, value in enumerate(wanted, 1) if not (labels == value).any()]:
            raise GardenpathError(
                f"{design.place}: under 'where', no row has value {lacking[0]} of those listed for '{column}'. "
                "Spell it as the data do."
            )
        rows = rows[labels.isin(wanted)]
    return rows


def _get_regions(rows: pd.DataFrame, design: Design) -> pd.Series:
    return rows["word_index"].astype("str") if design.region == "word_index" else rows["region"]


def _require_labels(rows: pd.DataFrame, role: str, design: Design) -> None:
    if (rows[role] != "").any():
        return
    remedy = f"Name its column with '{role}: NAME'."
    if role == "region":
        remedy += " To make each word position a region, write 'region: word_index'."
        if design.factors:
            remedy += " If only your stimuli mark the regions, add them under 'suites'."
    raise GardenpathError(f"{design.place} needs the {role} of each word. {remedy}")


def _list_labels(labels: pd.Series) -> list[str]:
    return [label for label in labels.unique() if label]


def _list_cells(rows: pd.DataFrame, design: Design) -> pd.DataFrame:
    cells = rows.assign(suite=design.name, region_name=rows["region"]).reset_index(names="response")
    return cells[["response", *PLACE_COLUMNS]]


def _choose_suite(rows: pd.DataFrame, design: Design, suites: Sequence[Suite], cells: pd.DataFrame) -> Suite | None:
    """Return the suite that holds the design's stimuli, or None if the data say all that the design needs."""
    names = [suite.name for suite in suites]
    if design.suite is not None:
        if design.suite not in names:
            hint = suggest_spelling(design.suite, names) if names else "Add the stimuli under 'suites'."
            raise GardenpathError(f"{design.place}: the study has no suite '{design.suite}'. {hint}")
        return suites[names.index(design.suite)]
    has_regions = _has_critical_regions(rows, design)
    has_factors = all(is_in_data(factor, rows) for factor in design.factors)
    has_conditions = design.levels is not None and (rows["condition"] != "").any()
    if has_regions and (has_factors or has_conditions) and (rows["item"] != "").any():
        return None
    was_read = set(cells.loc[cells["response"].isin(rows.index), "suite"])
    candidates = [suite for suite in suites if suite.name in was_read and len(suite.conditions) > 1]
    fitting = [suite for suite in candidates if has_regions or set(design.critical) <= _list_region_labels(suite)]
    if len(fitting) > 1:
        raise GardenpathError(
            f"{design.place}: its stimuli could be those of {list_first_few(suite.name for suite in fitting)}. Name "
            "one with 'suite: ...', and give each experiment its own entry under 'design'."
        )
    return next(iter(fitting or candidates), None)


def _has_critical_regions(rows: pd.DataFrame, design: Design) -> bool:
    return set(design.critical) <= set(rows["region"].unique())


def _list_region_labels(suite: Suite) -> set[str]:
    return {*suite.region_names, *suite.region_names.values()}


def _add_stimuli(rows: pd.DataFrame, design: Design, suite: Suite, cells: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that are stimuli of the suite, with its labels in place of those that the data lack."""
    cells = cells[cells["response"].isin(rows.index)]
    if cells.empty:
        raise GardenpathError(f"{design.place}: none of its rows is a sentence of the suite '{suite.name}'.")
    if (is_repeated := cells["response"].duplicated(keep=False)).any():
        first, second = cells[is_repeated].sort_values("response").head(2).itertuples()
        raise GardenpathError(
            f"{design.place}: the suite '{suite.name}' has the same sentence in item {first.item}, {first.condition} "
            f"and in item {second.item}, {second.condition}. Give the human data columns for the item and the "
            "condition, with the suite's labels."
        )
    stimuli = cells.set_index("response").sort_index()
    rows = rows.loc[stimuli.index].rename_axis(None)
    rows = rows.assign(item=stimuli["item"], stimulus_item=stimuli["item"], stimulus_condition=stimuli["condition"])
    if (rows["condition"] == "").all():
        rows["condition"] = stimuli["condition"]
    if not _has_critical_regions(rows, design):
        rows = rows.assign(region=stimuli["region_name"], position=stimuli["position"])
    return rows


def _name_critical_regions(design: Design, suite: Suite, rows: pd.DataFrame) -> Design:
    """Return the design with names in place of the numbers of the suite's regions."""
    if _has_critical_regions(rows, design):
        return design
    return design.model_copy(update={"critical": [suite.region_names.get(label, label) for label in design.critical]})


def _mark_complete_rows(rows: pd.DataFrame, levels: pd.DataFrame, design: Design) -> pd.Series:
    """Mark the rows with a level of every factor, and warn of others that seem to belong to the experiment."""
    has_level = levels != ""
    is_complete = has_level.all(axis=1)
    # A filler has the level of a factor that describes the participant, such as their group.
    is_of_person = levels.groupby(rows["participant"]).nunique().max() == 1
    is_partial = has_level.loc[:, ~is_of_person].any(axis=1) & ~is_complete
    if not is_complete.any():
        raise GardenpathError(f"{design.place}: no row has a level of every factor. Check the names in 'factors'.")
    if is_partial.any():
        lacking = [f"'{factor}'" for factor in design.factors if not has_level.loc[is_partial, factor].all()]
        log.warning(
            f"{design.place}: {is_partial.sum():,} rows have a level of some factors but none of "
            f"{' or '.join(lacking)}, and were taken for fillers. If they belong to it, fill in their levels."
        )
    if isinstance(design.levels, str | dict):
        _warn_of_misspelt_conditions(rows.loc[is_complete, "condition"], rows.loc[~is_complete, "condition"], design)
    return is_complete


def _warn_of_misspelt_conditions(fitting: pd.Series, others: pd.Series, design: Design) -> None:
    """A name that differs from a condition's only in case or punctuation is hardly that of a filler."""
    known = {fold_name(name): name for name in fitting.unique()}
    for name in others.unique():
        if name != known.get(fold_name(name), name):
            log.warning(
                f"{design.place}: the condition '{name}' does not fit 'levels', so its {(others == name).sum():,} rows "
                f"were taken for fillers. If it is '{known[fold_name(name)]}', spell it so."
            )


def _check_critical_regions(rows: pd.DataFrame, design: Design) -> None:
    regions = _list_labels(rows["region"])
    for region in design.critical:
        if region not in regions:
            raise GardenpathError(
                f"{design.place}: its sentences have no region '{region}'. {suggest_spelling(region, regions)}"
            )


def _check_items(rows: pd.DataFrame, design: Design) -> None:
    _require_labels(rows, "item", design)
    if (is_unnamed := rows["item"] == "").any():
        raise GardenpathError(
            f"{design.place}: the sentence '{rows.loc[is_unnamed, 'sentence'].iloc[0]}' has factor levels but no "
            "item. Fill in its item."
        )
    if len(suites := _list_labels(rows["suite"])) > 1:
        raise GardenpathError(
            f"{design.place}: its rows come from several suites ({list_first_few(suites)}), whose items would be "
            "mixed up. Choose one with 'where', and give each experiment its own entry under 'design'."
        )


def _name_conditions(own_names: pd.Series, levels: pd.DataFrame, design: Design) -> pd.Series:
    """Return the data's own names if each stands for one combination of levels, or else the levels themselves."""
    combination = levels.groupby(design.factors).ngroup()
    n_combinations = combination.nunique()
    is_one_to_one = own_names.nunique() == n_combinations == own_names.groupby(combination).nunique().sum()
    if is_one_to_one and (own_names != "").all():
        return own_names
    first, *others = (levels[factor] for factor in design.factors)
    names = first.str.cat(others, sep="_") if others else first
    return names if names.nunique() == n_combinations else names + " " + (combination + 1).astype("str")


def _drop_stimuli_without_critical_region(rows: pd.DataFrame, design: Design) -> pd.DataFrame:
    has_critical = mark_stimuli_with_critical_region(rows, design)
    if not has_critical.all():
        dropped = rows[~has_critical]
        log.warning(
            f"{design.place}: no critical region is marked in {count_things(dropped['sentence'].nunique(), 'sentence')}"
            f" with factor levels (condition {list_first_few(dropped['condition'].unique())}). These count as fillers."
        )
    return rows[has_critical]


def _check_crossing(levels: pd.DataFrame, factors: Sequence[Factor], design: Design) -> None:
    present = set(levels.drop_duplicates().itertuples(index=False, name=None))
    for combination in product(*(factor.levels for factor in factors)):
        if combination not in present:
            parts = [f"{factor.name} is {level}" for factor, level in zip(factors, combination, strict=True)]
            raise GardenpathError(
                f"{design.place}: there is no sentence in which {join_with_and(parts)}, and main effects need every "
                "combination. Check the levels' spelling, select a crossed part of the experiment with 'where', or "
                "name the column of conditions as the only factor."
            )


def _tabulate_levels(
    conditions: pd.Series, levels: pd.DataFrame, factors: Sequence[Factor], design: Design
) -> pd.DataFrame:
    """Return the conditions in the order of their levels, each with a row per factor."""
    distinct = levels.drop_duplicates()
    name_of = dict(zip(distinct.itertuples(index=False, name=None), conditions[distinct.index], strict=True))
    rows = []
    for combination in product(*(factor.levels for factor in factors)):
        for factor, level in zip(factors, combination, strict=True):
            rows.append((design.name, name_of[combination], factor.name, level, factor.levels.index(level)))
    return pd.DataFrame(rows, columns=LEVELS.column_names)
