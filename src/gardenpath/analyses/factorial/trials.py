"""One factorial experiment as the condition model sees it: a value for each region in each trial."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gardenpath.analyses.linking.experiment.cells import drop_derived_cells
from gardenpath.analyses.linking.experiment.responses import Experiment
from gardenpath.human.design.settings import Design
from gardenpath.stats.factorial.coding import Factor
from gardenpath.stats.factorial.model import Observations

TRIAL = ["participant", "trial", "item", "condition"]


@dataclass(frozen=True)
class FactorialExperiment:
    """The part of the prepared human data that belongs to one design.

    Attributes:
        design: The study's entry.
        factors: Its factors, with their levels.
        level_numbers: A row for each condition and a column for each factor, with the place of its level.
        regions: The regions that get a condition model, in order, and whether each is critical.
        cells: The design's rows of the table `cells`, with each response's participant and trial.
        shown_words: Its rows of the table `shown_words`.
    """

    design: Design
    factors: list[Factor]
    level_numbers: pd.DataFrame
    regions: dict[str, bool]
    cells: pd.DataFrame
    shown_words: pd.DataFrame

    @property
    def conditions(self) -> list[str]:
        return list(self.level_numbers.index)

    @property
    def critical_regions(self) -> list[str]:
        return [region for region, is_critical in self.regions.items() if is_critical]

    def measure_regions(self, measures: pd.DataFrame) -> pd.DataFrame:
        """Return a row for each region of each trial, with the mean or the sum of these measures of its responses.

        The index of `measures` holds the responses' numbers. A sum that lacks one of its words is missing.
        """
        cells = self.cells.join(measures, on="response", how="inner", validate="one_to_one")
        groups = cells.groupby(["region", *TRIAL], sort=False)
        if "n_parts" not in cells:
            return groups[list(measures)].mean().reset_index()
        is_complete = groups.size() == groups["n_parts"].max()
        return groups[list(measures)].sum().where(is_complete, axis=0).reset_index()

    def describe_trials(self, trials: pd.DataFrame) -> Observations:
        return Observations(
            factors=self.factors,
            levels=self.level_numbers.loc[trials["condition"]].to_numpy(np.intp),
            participant=pd.factorize(trials["participant"])[0],
            item=pd.factorize(trials["item"])[0],
        )


def select_experiment(experiment: Experiment, design: Design) -> FactorialExperiment:
    def select_rows(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["suite"] == design.name]

    levels, cells, regions = map(select_rows, (experiment.levels, experiment.cells, experiment.analysed_regions))
    factors = []
    for name in design.factors:
        in_order = levels[levels["factor"] == name].sort_values("level_number")
        factors.append(Factor(name, tuple(in_order["level"].unique())))
    level_numbers = levels.pivot(index="condition", columns="factor", values="level_number")
    cells = drop_derived_cells(cells)
    return FactorialExperiment(
        design=design,
        factors=factors,
        level_numbers=level_numbers.loc[levels["condition"].unique(), design.factors],
        regions=dict(zip(regions["region"], regions["critical"].astype(bool), strict=True)),
        cells=cells.join(experiment.responses[["participant", "trial"]], on="response"),
        shown_words=select_rows(experiment.shown_words),
    )


def count_trials(trials: pd.DataFrame) -> dict[str, int]:
    participants = trials.loc[trials["participant"] != "", "participant"]
    return {"n_trials": len(trials), "n_participants": participants.nunique(), "n_items": trials["item"].nunique()}
