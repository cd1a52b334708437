"""The result in plain words."""

from collections.abc import Iterator

from gardenpath.report.cells import interval, number
from gardenpath.report.results import Results
from gardenpath.stats.accuracy import ALL
from gardenpath.stats.effects import OVER, TOO_LITTLE, UNDER


def listing(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def count(n: float, noun: str) -> str:
    return f"{n:,.0f} {noun}{'s' * (n != 1)}"


def headline(results: Results) -> str:
    verdicts = {model: results.overall(model).get("verdict") for model in results.models}
    judged = [model for model, verdict in verdicts.items() if verdict]
    readers = "the simulated readers’" if results.simulated else "readers’"
    if under := [model for model in judged if verdicts[model] == UNDER]:
        every = len(under) == len(results.models) > 1
        who = f"Every model{' shown' * bool(results.hidden)}" if every else listing(under)
        return f"{who} underpredict{'s' * (every or len(under) == 1)} {readers} slowdown in critical regions."
    if over := [model for model in judged if verdicts[model] == OVER]:
        return f"{listing(over)} overpredict{'s' * (len(over) == 1)} {readers} slowdown in critical regions."
    if judged:
        return f"No model clearly underpredicts {readers} slowdown in critical regions."
    if results.has("effects"):
        return "There is too little data to say whether any model underpredicts the slowdown in critical regions."
    if results.human:
        return "No contrast could be tested, so this report shows how well each model fits the reading times."
    return "This study has no human data, so this report shows how well each model knows the grammar."


def statements(results: Results) -> list[str]:
    return [" ".join(parts) for model in results.models if (parts := list(_about(results, model)))]


def _about(results: Results, model: str) -> Iterator[str]:
    if overall := results.overall(model):
        gap, verdicts = overall["underprediction_ms"], results.select("effects", model=model)["verdict"]
        tested = int((verdicts != TOO_LITTLE).sum())
        yield (
            f"{model} predicts a slowdown of {number(overall['predicted_ms'])} ms where "
            f"{number(overall['observed_ms'])} ms is observed: {number(abs(gap))} ms too "
            f"{'little' if gap > 0 else 'much'} ({results.level} interval of the "
            f"underprediction: {interval(overall)} ms)."
        )
        if tested > 1:
            yield f"The shortfall is clear on its own in {(verdicts == UNDER).sum()} of {count(tested, 'suite')}."
        if tested < len(verdicts):
            yield f"{count(len(verdicts) - tested, 'suite')} had too little data to count."
    elif slope := results.slope(model, "all"):
        digits = 1 if results.slope_unit == "ms/bit" else 4
        yield (
            f"Reading time changes with the surprisal of {model} by {number(slope['estimate'], digits)} "
            f"{results.slope_unit} ({results.level} interval {interval(slope, digits=digits)})."
        )
    elif results.row("coverage", model=model):
        yield f"{model} could not be fitted to the reading times (see the warnings)."
    if score := results.row("sg_circuits", model=model, circuit=ALL):
        partial = (
            f", leaving out {count(score['n_missing'], 'item')} that it does not cover" if score["n_missing"] else ""
        )
        yield (
            f"The SG score of {model} is {number(score['accuracy'], 3)}{partial}."
            if "accuracy" in score
            else f"{model} has no SG score, since it does not cover every suite."
        )
    for row in results.select("pair_phenomena", model=model, phenomenon=ALL).to_dict("records"):
        if row["n_pairs"] and row["accuracy"] == row["accuracy"]:
            name = "the study’s own" if row["benchmark"] == "own" else row["benchmark"]
            how = ", ".join(
                part for part in (row["compare"], row["method"]) if part not in ("sentence", "left-to-right")
            )
            yield f"On {name} minimal pairs{f' ({how})' if how else ''}, {model} scores {row['accuracy']:.1%}."


def robustness_statement(results: Results) -> str:
    parts = []
    for model, rows in results.select("robustness").dropna(subset="low").groupby("model", sort=False):
        gaps = rows["underprediction_ms"]
        parts.append(
            f"{model} underpredicts under {(rows['verdict'] == UNDER).sum()} of {count(len(rows), 'choice')} "
            f"(estimates from {number(gaps.min())} to {number(gaps.max())} ms)"
        )
    return "; ".join(parts) + "." if parts else ""
