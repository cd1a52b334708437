"""The result of the factorial experiments in plain words.

The first screen keeps to the regions that the design names as critical, since those were chosen before the data
were seen. It mentions the later regions apart from them.
"""

from collections.abc import Iterator

import pandas as pd

from gardenpath.analyses.factorial.observed import LOG
from gardenpath.analyses.factorial.report.view import FactorialResults, spell_term
from gardenpath.prose import count_things, join_with_and
from gardenpath.report.displays import format_number, format_range
from gardenpath.report.results import Row

_MAX_NAMED_EFFECTS = 3
_EFFECT_KEY = ("experiment", "region", "term")
TOO_LITTLE, TOO_MUCH, THE_OPPOSITE = "too little", "too much", "the opposite"
NO_CLEAR_GAP, NOTHING = "no clear gap", "nothing"


def write_headline(results: FactorialResults) -> str:
    critical = results.select_effects(critical=True)
    who = "The simulated participants" if results.simulated else "Participants"
    if critical.empty:
        return "No model of the conditions could be fitted in the critical region. The warnings say why."
    regions = critical.drop_duplicates(["experiment", "region"])["region"]
    place = f"the critical region, “{regions.iloc[0]}”" if len(regions) == 1 else "the critical regions"
    clear = critical[critical["is_clear"]].to_dict("records")
    if not clear and (terms := _name_terms_with_significant_f(results, critical)):
        return (
            f"{who} show no clear difference from a reference level in {place}. The F test of all levels together "
            f"is significant for {join_with_and(terms)}."
        )
    if not clear:
        return f"{who} show no clear effect in {place}."
    if len(clear) > _MAX_NAMED_EFFECTS:
        found = f"{len(clear)} clear effects, of {len(critical)} tested,"
    else:
        names = [f"{_name_effect(results, effect)} ({results.format_estimate(effect['estimate'])})" for effect in clear]
        found = f"{'a clear effect' if len(clear) == 1 else 'clear effects'} of {join_with_and(names)}"
    return " ".join([f"{who} show {found} in {place}.", *_judge_models(results, clear)])


def _name_terms_with_significant_f(results: FactorialResults, critical: pd.DataFrame) -> list[str]:
    """Two levels on either side of the reference level can differ clearly, although neither differs from it."""
    tests = results.select("condition_tests", scale=results.main_scale)
    if tests.empty:
        return []
    tests = tests.merge(critical[["experiment", "region", "critical"]].drop_duplicates(), on=["experiment", "region"])
    significant = tests[tests["p"] < 1 - results.study.analysis.level]
    return [_name_effect(results, test) for test in significant.to_dict("records")]


def _name_effect(results: FactorialResults, effect: Row) -> str:
    """Return the term, with as much of its place as tells it from the others on the first screen."""
    name = spell_term(effect["term"])
    critical_regions = results.select_effects(experiment=effect["experiment"], critical=True).get("region", [])
    if not effect["critical"] or len(set(critical_regions)) > 1:
        name += f" at “{effect['region']}”"
    return f"{name} in {effect['experiment']}" if len(results.experiments) > 1 else name


def _find_prediction(results: FactorialResults, model: str, effect: Row) -> Row:
    return results.find_row("predicted_effects", model=model, **{name: effect[name] for name in _EFFECT_KEY})


def judge_prediction(prediction: Row, harder_is: int = 1) -> str:
    """Return how the prediction misses the observed effect, if the interval of what remains excludes zero."""
    if harder_is * prediction["total_slope"] <= 0:
        return NOTHING
    if not (prediction.get("low", 0) > 0 or prediction.get("high", 0) < 0):
        return NO_CLEAR_GAP
    observed, predicted = prediction["observed_ms"], prediction["predicted_ms"]
    margin = (prediction["high"] - prediction["low"]) / 2  # The sign of a smaller value means little.
    if observed * predicted < 0 and min(abs(observed), abs(predicted)) > margin:
        return THE_OPPOSITE
    return TOO_LITTLE if abs(predicted) < abs(observed) else TOO_MUCH


def _judge_models(results: FactorialResults, clear: list[Row]) -> Iterator[str]:
    """Yield a sentence for each group of models that fare alike on the clear effects."""
    of_sentences = [effect for effect in clear if not _compares_only_people(results, effect)]
    if len(of_sentences) < len(clear):
        yield "A model cannot predict a difference between groups who read the same sentences."
        if not of_sentences:
            return
    clear, are_the_rest = of_sentences, len(of_sentences) < len(clear)
    models_by_verdicts: dict[tuple[str, ...], list[str]] = {}
    for model in results.models:
        predictions = [_find_prediction(results, model, effect) for effect in clear]
        if all(predictions):
            verdicts = tuple(judge_prediction(prediction, results.measure.harder_is) for prediction in predictions)
            models_by_verdicts.setdefault(verdicts, []).append(model)
    for verdicts, models in models_by_verdicts.items():
        subject = "every model" if len(models) == len(results.models) > 1 else join_with_and(models)
        if NOTHING in verdicts:
            yield f"Reading times do not {results.measure.verb_of_change} with the surprisal of {subject}."
        elif misses := [verdict for verdict in dict.fromkeys(verdicts) if verdict != NO_CLEAR_GAP]:
            parts = [f"{verdict} of {_count_effects(verdicts, verdict, are_the_rest)}" for verdict in misses]
            yield f"The surprisal of {subject} predicts {join_with_and(parts)}."
        else:
            effects = "this effect" if len(clear) == 1 else "these effects"
            if are_the_rest:
                effects = "the rest"
            yield f"What the surprisal of {subject} predicts does not clearly differ from {effects}."


def _compares_only_people(results: FactorialResults, effect: Row) -> bool:
    """Return whether the effect has a factor whose levels, in every condition, go with the same sentence."""
    levels = results.select("condition_levels", experiment=effect["experiment"])
    in_term = {name.partition("[")[0] for name in effect["term"].split(":")}
    for _, of_factor in levels[levels["factor"].isin(in_term) & ~levels["within"]].groupby("factor"):
        if of_factor.groupby("level")["example"].agg(frozenset).nunique() == 1:
            return True
    return False


def _count_effects(verdicts: tuple[str, ...], verdict: str, are_the_rest: bool) -> str:
    count = verdicts.count(verdict)
    if are_the_rest:
        return "the rest" if count == len(verdicts) else f"{count} of the rest"
    if len(verdicts) == 1:
        return "it"
    return "each" if count == len(verdicts) else f"{count} of them"


def explain_numbers(results: FactorialResults) -> Iterator[str]:
    """Yield the sentences that stand beside the first figure."""
    effects = results.select_effects()
    if effects.empty:
        return
    critical = effects[effects["critical"]]
    shown = critical[critical["is_clear"]] if critical["is_clear"].any() else critical
    for effect in _keep_largest(shown):
        yield _explain_effect(results, effect)
    if len(shown) > _MAX_NAMED_EFFECTS:
        yield f"These are the {_MAX_NAMED_EFFECTS} strongest of {len(shown)} effects. The tables below have them all."
    if names := _name_clear_effects_on_errors(results, critical):
        yield f"The error rate shows a clear effect of {join_with_and(names)}."
    if later := _keep_largest(effects[~effects["critical"] & effects["is_clear"]]):
        count = (~effects["critical"] & effects["is_clear"]).sum()
        names = [f"{_name_effect(results, effect)} ({results.format_estimate(effect['estimate'])})" for effect in later]
        further = f", and {count - len(later)} more" if count > len(later) else ""
        yield f"In the regions that follow, these effects are clear: {join_with_and(names)}{further}."
    yield (
        f"An effect is called clear if its {results.level} confidence interval, given in brackets, excludes zero. "
        f"There is no correction for testing {count_things(len(effects), 'effect')}."
    )


def _name_clear_effects_on_errors(results: FactorialResults, critical: pd.DataFrame) -> list[str]:
    effects = results.select("error_effects")
    if effects.empty:
        return []
    effects = effects.merge(critical[["experiment", "region", "critical"]].drop_duplicates())
    clear = effects[(effects["low"] > 0) | (effects["high"] < 0)].to_dict("records")
    return [f"{_name_effect(results, effect)} ({format_number(effect['estimate'], 2)} log odds)" for effect in clear]


def _keep_largest(effects: pd.DataFrame) -> list[Row]:
    """Return the few effects that lie the most standard errors from zero, in their own order."""
    largest = effects["t"].abs().nlargest(_MAX_NAMED_EFFECTS).index
    return list(effects[effects.index.isin(largest)].to_dict("records"))


def _explain_effect(results: FactorialResults, effect: Row) -> str:
    text = (
        f"The effect of {_name_effect(results, effect)} is the reading time for {effect['meaning']}: "
        f"{results.format_estimate(effect['estimate'], (effect['low'], effect['high']))}."
    )
    predictions = {model: _find_prediction(results, model, effect) for model in results.models}
    harder_is = results.measure.harder_is
    predicted = {model: row for model, row in predictions.items() if harder_is * row.get("total_slope", 0) > 0}
    if predicted:
        if results.measure.is_binary:
            fullest = max(predicted.values(), key=lambda row: row["n_trials"])
            text += f" As a difference in probability it is {results.format_effect(fullest['observed_ms'])}."
        subject = f"{next(iter(predicted))} predicts" if len(predicted) == 1 else "The models predict"
        sizes = format_range([row["predicted_ms"] for row in predicted.values()], results.decimals)
        text += f" {subject} {sizes} ms."
    on_log_scale = results.select_effects(LOG, **{name: effect[name] for name in _EFFECT_KEY})
    if not on_log_scale.empty and on_log_scale["is_clear"].item() != effect["is_clear"]:
        text += f" On log times it is {'not clear' if effect['is_clear'] else 'clear'}."
    elif effect["is_clear"] and (on_log_scale["estimate"] * effect["estimate"] < 0).any():
        text += " On log times it has the opposite sign."
    return text


def state_result(results: FactorialResults, model: str) -> Iterator[str]:
    """Yield what the model predicts of the largest clear effects, in any analysed region, and what remains."""
    effects = results.select_effects()
    for effect in _keep_largest(effects[effects["is_clear"]]) if not effects.empty else []:
        prediction = _find_prediction(results, model, effect)
        if "low" in prediction and judge_prediction(prediction, results.measure.harder_is) != NOTHING:
            observed, predicted, remaining, low, high = (
                results.format_effect(prediction[column])
                for column in ("observed_ms", "predicted_ms", "remaining_ms", "low", "high")
            )
            scale = " in probability" if results.measure.is_binary else ""
            yield (
                f"Of the effect of {_name_effect(results, effect)} ({observed} ms{scale}), {model} predicts "
                f"{predicted} ms, which leaves {remaining} ms [{low}, {high}]."
            )
