"""Contrasts between conditions on any measure of a response, and their variance over items and participants.

A *cell* is one region in one condition. A *unit* is one contrast in one item, which is a weighted sum of cell means. A
*stratum* is the units that are averaged first: those of one suite, or of one contrast in it. A *group* is what gets
an estimate: one stratum, or the unweighted mean of several. So a group's estimate is a weighted sum of responses,

    estimate = Σ_u a_u Σ_{r in u} w_r y_r

    y_r    the measure of response r
    w_r    the weight of r's cell in the contrast, divided by the number of responses in that cell of the item
           (or, if a region's time is a sum, by the number of responses to r's own word in that cell)
    a_u    the share of unit u in its group: 1 / (units in its stratum × strata in the group)

A bootstrap over participants would leave cells empty, so the variance is computed directly:

    variance = item_variance + speed_variance + shared_participant_variance

    item_variance               = Σ_i ( Σ_{u in i} a_u √(I_u / (I_u − 1)) (d_u − D_u) )²
    speed_variance              = var(m) Σ_p ( Σ_{r by p} a_u w_r )²
    shared_participant_variance = max(0, P / (P − 1) Σ_p ( Σ_{r by p} e_r )² − Σ_p Σ_i ( Σ_{r by p in i} e_r )²)

    i, p   an item and a participant. Items that share a sentence count as one item.
    m_p    participant p's mean over all their responses; var(m) is the sample variance of these means
    z_r    y_r − (m_p − mean(m)), the response without its participant's speed
    d_u    Σ_{r in u} w_r z_r, the unit's value; D_u is the mean of these values in u's stratum
    I_u    the number of items in u's stratum
    e_r    a_u w_r (z_r − Z_r), where Z_r is the mean of z in r's cell of the contrast, over all items
    P      the number of participants in the group

The item variance is the spread of the items' own values, which includes the noise of their few responses. The speed
variance is zero if each participant weighs the same on both sides of the contrast. The shared-participant variance is
the covariance between items that the same participant read: the variance clustered by participant, minus the part
that the item variance already holds (two-way clustering; Cameron, Gelbach & Miller 2011).

A prediction does not depend on who read the item. So its variance, and its covariance with the observed contrast,
have only the item term, and no speed is subtracted from it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gardenpath.rounding import zero_if_rounding_error
from gardenpath.stats.accuracy import ALL
from gardenpath.stats.arrays import (
    Codes,
    Floats,
    Mask,
    average_by_group,
    count_distinct,
    get_group_values,
    number_pairs,
    renumber,
    subtract_group_means,
    sum_by_group,
)

MIN_ITEMS = 4
MIN_PARTICIPANTS = 4
CELL = ["suite", "condition", "region"]
UNIT = ["suite", "contrast", "item"]


@dataclass(frozen=True)
class Estimates:
    groups: pd.DataFrame  # a row per group, with its labels, its counts and its degrees of freedom (`df`)
    values: Floats  # (groups, measures)
    covariance: Floats  # (groups, 2, 2), of the first two measures, which are the observed and the predicted one


@dataclass(frozen=True)
class _Grouping:
    """How the units are averaged. A stratum with too little data is left out of a mean over strata."""

    labels: pd.DataFrame  # a row per group
    # Each of these has an element per unit.
    stratum: Codes
    group: Codes
    share: Floats  # a_u, which is 0 for a unit that is left out
    n_items_in_stratum: Codes  # I_u
    # Each of these has an element per group, and counts only what is not left out.
    n_strata: Codes
    n_units: Codes
    n_items: Codes
    n_participants: Codes  # P
    has_enough_data: Mask


class Contrasts:
    """The units that have a response in each of their cells, and the weights of those responses.

    A response can enter several units. Each time that it does is an *entry*.

    Args:
        responses: A row per response, with its `participant` and its `cluster`, which is the item that it was sampled
            with. Every measure has a value for each of these rows, in their order.
        cells: A row for each cell that a response lies in. Its `response` is a label in the index of `responses`.
            If it has the columns `part` and `n_parts`, a cell's value is the sum of the means of its parts.
        contrasts: A row for each cell of each contrast, with its `weight`.
        after: Take the responses that lie this many regions after each cell's own region.
    """

    def __init__(self, responses: pd.DataFrame, cells: pd.DataFrame, contrasts: pd.DataFrame, after: int = 0) -> None:
        entries = _list_entries(responses, cells[cells["after"] == after], contrasts)
        self.units = entries.drop_duplicates(UNIT)[["circuit", *UNIT]].reset_index(drop=True)
        self.has_participants = bool((responses["participant"] != "").any())
        self.participant_of_response: Codes = pd.factorize(responses["participant"])[0]

        # Each of these has an element per entry.
        self._response: Codes = entries["row"].to_numpy(np.intp)
        self._participant = self.participant_of_response[self._response]
        self._unit: Codes = entries.groupby(UNIT, sort=False).ngroup().to_numpy(np.intp)
        self._contrast_cell = renumber(entries["contrast_cell"].to_numpy(np.intp))  # the same in every item
        part = entries["part"].to_numpy(np.intp)
        self._unit_cell = number_pairs(number_pairs(self._unit, self._contrast_cell), part)
        self._cell_weight: Floats = entries["weight"].to_numpy(float)
        self._weight = self._cell_weight / np.bincount(self._unit_cell)[self._unit_cell]  # w_r

        self.item_of_unit = get_group_values(self._unit, responses["cluster"].to_numpy()[self._response])
        self._groupings: dict[tuple[str, ...], _Grouping] = {}  # Each fit asks for the same ones.

    def compute_unit_values(self, measure: Floats, among: Mask | None = None) -> Floats:
        """Return each unit's contrast. `among` marks the responses to use; a unit that then lacks a cell gets NaN."""
        used = np.ones(len(self._response)) if among is None else among[self._response].astype(float)
        totals = sum_by_group(self._unit_cell, used * measure[self._response])
        with np.errstate(invalid="ignore"):
            cell_means = totals / sum_by_group(self._unit_cell, used)
        cell_weights = average_by_group(self._unit_cell, self._cell_weight)
        return _sum_signed_terms(get_group_values(self._unit_cell, self._unit), cell_weights * cell_means)

    def estimate(self, measures: Floats, by: Sequence[str]) -> Estimates:
        """Return each group's contrast on each measure, and the covariance of the first two measures' contrasts.

        Args:
            measures: A matrix with a row per response. Its first column is observed, and its second is predicted.
            by: ["suite", "contrast"], ["suite"], ["circuit"], or [] for one overall estimate. A suite is the mean of
                its units. A circuit, like the whole, is the mean of its suites that have enough data.
        """
        if tuple(by) not in self._groupings:
            self._groupings[tuple(by)] = self._group_units(by)
        grouping = self._groupings[tuple(by)]
        group, weight = self._weigh_entries(grouping)
        values = _sum_signed_terms(group, weight[:, None] * measures[self._response])
        values[grouping.n_strata == 0] = np.nan
        covariance = self._compute_covariance(measures, grouping)
        covariance[~grouping.has_enough_data] = np.nan
        groups = grouping.labels.assign(
            n_suites=grouping.n_strata,
            n_items=grouping.n_items,
            n_contrasts=grouping.n_units,
            n_participants=grouping.n_participants if self.has_participants else 0,
            df=self._count_degrees_of_freedom(grouping),
        )
        return Estimates(groups, values, covariance)

    def _group_units(self, by: Sequence[str]) -> _Grouping:
        units = self.units if by else self.units.assign(circuit=ALL)
        group_keys = list(by) or ["circuit"]
        stratum_keys = ["suite", "contrast"] if "contrast" in by else ["suite"]
        labels = units.drop_duplicates(group_keys)[["circuit", *by] if "suite" in by else group_keys]
        group = units.groupby(group_keys, sort=False).ngroup().to_numpy()
        stratum = units.groupby(stratum_keys, sort=False).ngroup().to_numpy()
        group_of_stratum, n_groups = get_group_values(stratum, group), len(labels)

        items_per_stratum = count_distinct(stratum, self.item_of_unit)
        has_enough_data = items_per_stratum >= MIN_ITEMS
        if self.has_participants:
            has_enough_data &= count_distinct(stratum[self._unit], self._participant) >= MIN_PARTICIPANTS
        # A suite's own row gives its value, without an interval, however little data it has.
        stratum_is_used = np.ones_like(has_enough_data) if "suite" in by else has_enough_data
        unit_is_used = stratum_is_used[stratum]
        entry_is_used = unit_is_used[self._unit]

        n_strata = np.bincount(group_of_stratum[stratum_is_used], minlength=n_groups)
        share = 1 / (np.bincount(stratum)[stratum] * n_strata.clip(min=1)[group])
        return _Grouping(
            labels=labels.reset_index(drop=True),
            stratum=stratum,
            group=group,
            share=np.where(unit_is_used, share, 0.0),
            n_items_in_stratum=items_per_stratum[stratum],
            n_strata=n_strata,
            n_units=np.bincount(group[unit_is_used], minlength=n_groups),
            n_items=count_distinct(group[unit_is_used], self.item_of_unit[unit_is_used], n_groups),
            n_participants=count_distinct(group[self._unit][entry_is_used], self._participant[entry_is_used], n_groups),
            has_enough_data=np.bincount(group_of_stratum[has_enough_data], minlength=n_groups) > 0,
        )

    def _weigh_entries(self, grouping: _Grouping) -> tuple[Codes, Floats]:
        """Return each entry's group, and its weight a_u w_r in that group's estimate."""
        return grouping.group[self._unit], self._weight * grouping.share[self._unit]

    @property
    def _samples_participants(self) -> bool:
        """Return whether the participants are a sample. Word means, and one person's times, are not."""
        return self.has_participants and bool(self.participant_of_response.max() > 0)

    def _compute_covariance(self, measures: Floats, grouping: _Grouping) -> Floats:
        participant_means = average_by_group(self.participant_of_response, measures[:, 0])  # m_p
        without_speed = measures[:, :2].copy()  # z_r, beside the prediction
        without_speed[:, 0] -= (participant_means - participant_means.mean())[self.participant_of_response]
        covariance = self._compute_item_variance(without_speed, grouping)
        if self._samples_participants:
            speed_variance = self._compute_speed_variance(participant_means, grouping)
            shared_participant_variance = self._compute_shared_participant_variance(without_speed[:, 0], grouping)
            covariance[:, 0, 0] += speed_variance + shared_participant_variance
        return covariance

    def _compute_item_variance(self, without_speed: Floats, grouping: _Grouping) -> Floats:
        """Return Σ_i ( Σ_{u in i} a_u √(I_u / (I_u − 1)) (d_u − D_u) )², as a 2 × 2 matrix for each group."""
        unit_values = sum_by_group(self._unit, self._weight[:, None] * without_speed[self._response])  # d_u
        deviations = subtract_group_means(grouping.stratum, unit_values)
        correction = np.sqrt(grouping.n_items_in_stratum / (grouping.n_items_in_stratum - 1).clip(min=1))
        item = number_pairs(grouping.group, self.item_of_unit)
        item_sums = sum_by_group(item, (grouping.share * correction)[:, None] * deviations)
        products = (item_sums[:, :, None] * item_sums[:, None, :]).reshape(-1, 4)
        return sum_by_group(get_group_values(item, grouping.group), products).reshape(-1, 2, 2)

    def _compute_speed_variance(self, participant_means: Floats, grouping: _Grouping) -> Floats:
        """Return var(m) Σ_p ( Σ_{r by p} a_u w_r )² for each group."""
        group, weight = self._weigh_entries(grouping)
        return _sum_squared_totals(weight, self._participant, group) * float(participant_means.var(ddof=1))

    def _compute_shared_participant_variance(self, without_speed: Floats, grouping: _Grouping) -> Floats:
        """Return max(0, P / (P − 1) Σ_p ( Σ_{r by p} e_r )² − Σ_p Σ_i ( Σ_{r by p in i} e_r )²) for each group."""
        group, weight = self._weigh_entries(grouping)
        influence = weight * subtract_group_means(self._contrast_cell, without_speed[self._response])  # e_r
        by_participant = _sum_squared_totals(influence, self._participant, group)
        by_participant = by_participant * grouping.n_participants / (grouping.n_participants - 1).clip(min=1)
        participant_and_item = number_pairs(self._participant, self.item_of_unit[self._unit])
        already_in_item_variance = _sum_squared_totals(influence, participant_and_item, group)
        return np.asarray(by_participant - already_in_item_variance).clip(min=0)

    def _count_degrees_of_freedom(self, grouping: _Grouping) -> Floats:
        """Return the lesser of the items' and the participants' degrees of freedom."""
        over_several_strata = np.maximum(grouping.n_items - grouping.n_strata, MIN_ITEMS - 1)
        degrees_of_freedom = np.where(grouping.n_strata > 1, over_several_strata, grouping.n_items - 1)
        if self._samples_participants:
            degrees_of_freedom = np.minimum(degrees_of_freedom, grouping.n_participants - 1)
        return np.where(grouping.has_enough_data, degrees_of_freedom, np.nan)


def _list_entries(responses: pd.DataFrame, cells: pd.DataFrame, contrasts: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each response in each cell of each complete unit. `row` is the response's position."""
    contrasts = contrasts.assign(
        n_cells=contrasts.groupby(["suite", "contrast"])["weight"].transform("size"),
        contrast_cell=range(len(contrasts)),
    )
    cells = cells.assign(row=responses.index.get_indexer(cells["response"]))
    if "part" not in cells:
        cells = cells.assign(part=0, n_parts=1)
    entries = contrasts.merge(cells[cells["row"] >= 0], on=CELL, validate="many_to_many")
    parts = entries.groupby([*UNIT, "contrast_cell"])
    entries = entries[parts["part"].transform("nunique") == parts["n_parts"].transform("max")]
    has_every_cell = entries.groupby(UNIT)["contrast_cell"].transform("nunique") == entries["n_cells"]
    return entries[has_every_cell]


def _sum_signed_terms(group: Codes, terms: Floats) -> Floats:
    """Return each group's sum, in which a tie is exactly 0. Rounding must not become a sign or a denominator."""
    return zero_if_rounding_error(sum_by_group(group, terms), sum_by_group(group, np.abs(terms)))


def _sum_squared_totals(values: Floats, cluster: Codes, group: Codes) -> Floats:
    """Return, for each group, the sum over its clusters of the square of the cluster's total."""
    cluster_in_group = number_pairs(group, cluster)
    return sum_by_group(get_group_values(cluster_in_group, group), sum_by_group(cluster_in_group, values) ** 2)
