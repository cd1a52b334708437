"""The mean reading time in each region and condition of the suites, for the figure that shows it region by region."""

import pandas as pd

from gardenpath.analyses.linking.experiment.cells import drop_derived_cells
from gardenpath.analyses.linking.experiment.responses import Experiment
from gardenpath.analyses.linking.tables.responses import REGION_MEANS
from gardenpath.stats.contrasts import CELL
from gardenpath.stats.factorial.means import choose_sampled_unit, tabulate_means


def tabulate_region_means(experiment: Experiment, level: float) -> pd.DataFrame:
    """Return a row for each region of each condition. Factorial designs have a table of their own, and are left out."""
    cells = drop_derived_cells(experiment.cells)
    cells = cells[~cells["suite"].isin(experiment.levels["suite"])]
    of_responses = experiment.responses[["participant", "trial", "rt_ms"]]
    cells = cells.join(of_responses, on="response", validate="many_to_one")
    tested = set(experiment.contrasts[CELL].itertuples(index=False, name=None))

    rows = []
    for suite, of_suite in cells.groupby("suite"):
        shown_words = experiment.shown_words[experiment.shown_words["suite"] == suite]
        examples = choose_example_words(shown_words).groupby(["region", "condition"])["word"].agg(" ".join).to_dict()
        names = of_suite.drop_duplicates("region").set_index("region")["region_name"]
        keys = ["region", "participant", "trial", "item", "condition"]
        trials_by_region = of_suite.groupby(keys)["rt_ms"].mean().reset_index().groupby("region")
        for region in _order_regions(of_suite):
            trials, name = trials_by_region.get_group(region), names[region]
            means = tabulate_means(trials["rt_ms"], trials["condition"], choose_sampled_unit(trials), level)
            for condition, mean, low, high in means.sort_values("condition").itertuples(index=False):
                example, is_critical = examples.get((region, condition), ""), (suite, condition, region) in tested
                rows.append((suite, region, name, condition, mean, low, high, example, is_critical))
    return pd.DataFrame(rows, columns=REGION_MEANS.column_names)


def _order_regions(cells: pd.DataFrame) -> list[str]:
    """Return the regions in the order of their numbers, or else of their mean position in the sentence."""
    positions = cells.groupby("region")["position"].mean()
    if positions.index.str.fullmatch("[0-9]+").all():
        return sorted(positions.index, key=int)
    return list(positions.sort_values(kind="stable").index)


def choose_example_words(words: pd.DataFrame) -> pd.DataFrame:
    """Return the words of one sentence for each condition. They come from one item, as far as it has the conditions."""
    words = words.drop_duplicates(["item", "condition", "sentence", "start"])
    n_conditions = words.groupby("item", sort=False)["condition"].nunique()
    # Sorting by name, with 2 before 10, keeps the example the same when participants are added.
    items = sorted(n_conditions.index, key=lambda item: (-n_conditions[item], len(item), item))
    words = words.assign(rank=pd.Index(items).get_indexer(words["item"])).sort_values(["rank", "sentence", "start"])
    chosen = words.drop_duplicates("condition")[["item", "condition", "sentence"]]
    return words.merge(chosen, on=list(chosen), validate="many_to_one")
