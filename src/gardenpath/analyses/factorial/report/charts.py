"""The figures of the factorial experiments."""

import pandas as pd
from matplotlib.figure import Figure

from gardenpath.analyses.factorial.report.view import FactorialResults, spell_term
from gardenpath.analyses.linking.report.dot_charts import name_participants
from gardenpath.analyses.linking.report.region_chart import draw_regions
from gardenpath.report.charts import HUMAN_LOOK, choose_looks, draw_dots, select_dots

_MAX_ROWS = 7  # More would not fit a phone's screen.


def choose_opening_effects(results: FactorialResults) -> pd.DataFrame:
    """Return all effects if they are few, or else the first of those in the critical regions."""
    effects = results.select_effects()
    if len(effects) > _MAX_ROWS and effects["critical"].any():
        effects = effects[effects["critical"]]
    return effects.head(_MAX_ROWS)


def draw_effects(results: FactorialResults, effects: pd.DataFrame) -> Figure:
    """Draw these observed effects with their intervals, and beside each what the models predict."""
    labels = effects["term"].map(spell_term)
    for column in ("region", "experiment"):
        if effects[column].nunique() > 1:
            labels = effects[column] + ": " + labels
    effects = effects.assign(label=labels, model=name_participants(results))
    dots = [select_dots(effects, "label", "estimate")]
    looks = {name_participants(results): HUMAN_LOOK} | choose_looks(results.models)
    if results.measure.is_binary:  # The predictions are probabilities, and so have no place on this axis.
        return draw_dots(dots[0], looks, "Effect (log odds)")
    if results.has("predicted_effects"):
        key = ["experiment", "region", "term"]
        predicted = results.select("predicted_effects").merge(effects[[*key, "label"]], on=key, validate="many_to_one")
        predicted = predicted[results.measure.harder_is * predicted["total_slope"] > 0]
        dots.append(select_dots(predicted, "label", "predicted_ms", interval=()))
    return draw_dots(pd.concat(dots), looks, "Effect (ms), observed and predicted")


def draw_condition_means(results: FactorialResults, experiment: str) -> Figure:
    means = results.select("condition_means", experiment=experiment)
    predictions = {
        model: results.select("predicted_means", experiment=experiment, model=model) for model in results.models
    }
    return draw_regions(
        means.assign(region_name=means["region"]),
        {model: rows for model, rows in predictions.items() if not rows.empty},
        participants=name_participants(results),
        axis_label=f"{results.region_time.capitalize()} (ms)",
    )
