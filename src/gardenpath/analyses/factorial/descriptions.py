"""The tables that describe a factorial experiment without a model: its conditions, mean times and error rates."""

import pandas as pd

from gardenpath.analyses.factorial.trials import FactorialExperiment, count_trials
from gardenpath.analyses.linking.region_means import choose_example_words
from gardenpath.stats.factorial.means import choose_sampled_unit, tabulate_means
from gardenpath.stats.factorial.structure import varies_within


def tabulate_levels(factorial: FactorialExperiment) -> pd.DataFrame:
    sentences = choose_example_words(factorial.shown_words).groupby("condition")["sentence"].first()
    levels = factorial.describe_trials(factorial.shown_words).levels
    unit = pd.factorize(choose_sampled_unit(factorial.shown_words))[0]
    within = {factor.name: varies_within(levels[:, place], unit) for place, factor in enumerate(factorial.factors)}
    rows = []
    for condition, numbers in factorial.level_numbers.iterrows():
        for factor, number in zip(factorial.factors, numbers, strict=True):
            rows.append((condition, factor.name, factor.levels[number], number == 0, sentences.get(condition, "")))
    table = pd.DataFrame(rows, columns=["condition", "factor", "level", "reference", "example"])
    return table.assign(within=table["factor"].map(within))


def tabulate_condition_means(factorial: FactorialExperiment, times: pd.DataFrame, level: float) -> pd.DataFrame:
    """Return a row for each region in each condition, given each region's time in each trial."""
    examples = choose_example_words(factorial.shown_words).groupby(["region", "condition"])["word"].agg(" ".join)
    rows = []
    for region, trials in times.groupby("region"):
        means = tabulate_means(trials["rt_ms"], trials["condition"], choose_sampled_unit(trials), level)
        for condition, mean, low, high in means.itertuples(index=False):
            in_condition = trials[trials["condition"] == condition]
            rows.append(
                {
                    "region": region,
                    "condition": condition,
                    "mean_ms": mean,
                    "low": low,
                    "high": high,
                    "trial_mean_ms": in_condition["rt_ms"].mean(),
                    **count_trials(in_condition),
                    "example": examples.get((region, condition), ""),
                    "critical": factorial.regions.get(str(region), False),
                }
            )
    return sort_cells(pd.DataFrame(rows), factorial)


def tabulate_error_rates(factorial: FactorialExperiment, errors: pd.DataFrame) -> pd.DataFrame:
    rates = errors.groupby(["region", "condition"])["error"].agg(error_rate="mean", n_errors="sum", n_trials="size")
    return sort_cells(rates.astype({"n_errors": int}).reset_index(), factorial)


def sort_cells(table: pd.DataFrame, factorial: FactorialExperiment) -> pd.DataFrame:
    """Return the rows in the order of their regions in the sentence, and then of their conditions' levels."""
    if table.empty:
        return table
    places = {
        "region": factorial.shown_words.groupby("region")["position"].mean().rank(method="first"),
        "condition": {condition: place for place, condition in enumerate(factorial.conditions)},
    }
    return table.sort_values(list(places), key=lambda column: column.map(places[column.name]), ignore_index=True)
