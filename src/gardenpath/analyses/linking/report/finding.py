"""The result of the linking analysis in plain words."""

from collections.abc import Iterator

from gardenpath.analyses.linking.estimates.effects import (
    OVERPREDICTS,
    TOO_LITTLE_DATA,
    UNDERPREDICTS,
    WRONG_SLOPE,
)
from gardenpath.analyses.linking.report.view import LinkingResults
from gardenpath.prose import count_things, join_with_and
from gardenpath.report.displays import format_number, format_range
from gardenpath.report.results import Row


def write_headline(results: LinkingResults) -> str:
    without_slope = [model for model in results.models if results.has_wrong_slope(model)]
    others = [model for model in results.models if model not in without_slope]
    sentences = []
    if others:
        sentences.append(_state_main_finding(results, others))
    if without_slope:
        subject, whose = _conjugate(without_slope, "predict"), "its" if len(without_slope) == 1 else "their"
        change = results.measure.verb_of_change
        sentences.append(f"{subject} nothing, since reading times do not {change} with {whose} surprisal.")
    return " ".join(sentences)


def _conjugate(models: list[str], verb: str) -> str:
    return f"{models[0]} {verb}s" if len(models) == 1 else f"{join_with_and(models)} {verb}"


def _state_main_finding(results: LinkingResults, models: list[str]) -> str:
    verdicts = {model: results.find_overall_effect(model).get("verdict") for model in models}
    whose = "the simulated participants’" if results.simulated else "participants’"
    slowdown = f"{whose} slowdown in critical regions"
    underpredicting = [model for model in models if verdicts[model] == UNDERPREDICTS]
    overpredicting = [model for model in models if verdicts[model] == OVERPREDICTS]
    if len(underpredicting) == len(results.models) > 1:
        return f"{'Every model shown' if results.hidden else 'Every model'} underpredicts {slowdown}."
    if underpredicting:
        return f"{_conjugate(underpredicting, 'underpredict')} {slowdown}."
    if overpredicting:
        return f"{_conjugate(overpredicting, 'overpredict')} {slowdown}."
    if any(verdicts.values()):
        return f"No model clearly underpredicts {slowdown}."
    if results.has("effects"):
        return "There is too little data to say whether any model underpredicts the slowdown in critical regions."
    if not results.has("fits"):
        return "No model could be fitted to the reading times."
    if not results.has_surprisal:
        return "The study’s formula has no surprisal term, so this report shows its regression and tests no model."
    return "No contrast could be tested, so this report shows how well each model fits the reading times."


def explain_numbers(results: LinkingResults) -> Iterator[str]:
    """Yield the sentences that stand beside the first figure."""
    overall = [row for model in results.models if (row := results.find_overall_effect(model))]
    if not overall:
        if results.has_surprisal:
            yield (
                "Surprisal measures, in bits, how unexpected a word is to a model. A model’s slope is the change in "
                "reading time that one more bit brings."
            )
        return
    fullest = max(overall, key=lambda row: row["n_contrasts"])  # A table of surprisals may cover only a part.
    scope = f", averaged over {count_things(fullest['n_suites'], 'suite')}" if fullest["n_suites"] > 1 else ""
    observed, low, high = (results.format_effect(fullest[f"observed_{end}"]) for end in ("ms", "low", "high"))
    yield (
        f"The slowdown is the {results.region_time} in the critical region of the harder condition, minus that of the "
        f"easier one{scope}. It is {observed} ms ({results.level} confidence interval {low} to {high})."
    )
    predicting = [row for row in overall if not results.has_wrong_slope(row["model"])]
    if predicting:
        sizes = format_range([row["predicted_ms"] for row in predicting], results.decimals)
        subject = f"{predicting[0]['model']} predicts" if len(predicting) == 1 else "The models predict"
        yield (
            f"{subject} {sizes} ms. A prediction is the difference between the conditions in surprisal, which says how "
            f"unexpected a word is, converted to reading time at the rate found in {results.slope_words}."
        )


def state_result(results: LinkingResults, model: str) -> Iterator[str]:
    fit, overall = results.find_main_fit(model), results.find_overall_effect(model)
    harder_is = results.measure.harder_is
    side = "above" if harder_is > 0 else "below"
    if not fit:
        if results.find_row("coverage", model=model):
            yield f"{model} could not be fitted to the reading times (see the warnings)."
    elif not results.has_surprisal:
        return
    elif results.has_wrong_slope(model):
        yield f"{model} predicts nothing, since its slope of {_describe_slope(results, fit)} is not {side} zero."
        if overall:
            yield f"The observed slowdown is {results.format_effect(overall['observed_ms'])} ms."
    elif not overall:
        yield f"Reading time changes with the surprisal of {model} by {_describe_slope(results, fit)}."
    else:
        yield from _state_underprediction(results, model, overall)
        if min(harder_is * fit["total_slope_low"], harder_is * fit["total_slope_high"]) <= 0:
            slope = _describe_slope(results, fit)
            yield f"Its slope of {slope} is not clearly {side} zero, so it may predict nothing at all."


def _describe_slope(results: LinkingResults, fit: Row) -> str:
    slope, low, high = (
        format_number(fit[column], results.slope_decimals)
        for column in ("total_slope", "total_slope_low", "total_slope_high")
    )
    scope = "" if results.has_one_slope else " over all its surprisal terms"
    return f"{slope} {results.slope_unit}{scope} ({results.level} interval {low} to {high})"


def _state_underprediction(results: LinkingResults, model: str, overall: Row) -> Iterator[str]:
    gap = overall["underprediction_ms"]
    yield (
        f"{model} predicts a slowdown of {results.format_effect(overall['predicted_ms'])} ms where "
        f"{results.format_effect(overall['observed_ms'])} ms is observed, which is "
        f"{results.format_effect(abs(gap))} ms too {'little' if gap > 0 else 'much'} ({results.level} interval of the "
        f"underprediction: {results.format_effect(overall['low'])} to {results.format_effect(overall['high'])} ms)."
    )
    verdicts = results.select("effects", model=model)["verdict"]
    tested = int((verdicts != TOO_LITTLE_DATA).sum())
    if tested > 1:
        clear = (verdicts == UNDERPREDICTS).sum()
        yield f"When each suite is tested alone, the model clearly underpredicts in {clear} of {tested} suites."
    if tested < len(verdicts):
        yield f"{count_things(len(verdicts) - tested, 'suite')} had too little data to count."


def state_robustness(results: LinkingResults) -> str:
    sentences = ["The analysis was repeated with one of its choices changed at a time."]
    for model, rows in results.select("robustness").dropna(subset="low").groupby("model", sort=False):
        wrong_slope = WRONG_SLOPE[results.measure.harder_is]
        if (rows["verdict"] == wrong_slope).all():
            sentences.append(f"{model} has {wrong_slope} under any choice.")
            continue
        gaps, clear = rows["underprediction_ms"], (rows["verdict"] == UNDERPREDICTS).sum()
        sentences.append(
            f"{model} underpredicts under {clear} of {count_things(len(rows), 'choice')}, "
            f"with estimates from {results.format_effect(gaps.min())} to {results.format_effect(gaps.max())} ms."
        )
    return " ".join(sentences)
