"""The sentences of a methods paragraph about the factorial experiments, written from what really ran."""

from collections.abc import Iterator

from gardenpath.analyses.factorial.report.view import FactorialResults
from gardenpath.human.design.settings import Design
from gardenpath.prose import Claim, join_with_and
from gardenpath.stats.factorial.model import MIN_ERRORS_FOR_SLOPES
from gardenpath.stats.factorial.structure import MAX_CORRELATED_SLOPES


def describe_method(results: FactorialResults) -> Iterator[Claim]:
    for design in results.study.factorial_designs:
        yield from _describe_design(results, design)
    if results.study.analysis.region_time == "sum":
        yield Claim("A trial that lacked one of a region’s words was left out for that region")
    if results.has("condition_effects"):
        yield from _describe_models(results)
    if results.has("error_effects"):
        yield Claim(
            "Errors were analysed in the same way, by logistic mixed models with Wald’s z tests. A trial counted as "
            "an error in a region if the distractor was chosen at any of its words"
        )
    if results.has("error_effects") or (results.measure.is_binary and results.has("condition_effects")):
        yield Claim(
            f"A logistic model had no random slopes if a condition had fewer than {MIN_ERRORS_FOR_SLOPES} responses of "
            "either kind. Where Laplace’s approximation stopped short of the best fit, lme4’s nAGQ=0 took its place"
        )
    within = [name for name in results.experiments if results.has_within_intervals(name)]
    if results.has("condition_means") and within:
        yield Claim(
            f"The intervals around the conditions’ means{_name_scope(results, within)} are {results.kind_of_intervals}",
            ("cousineau2005", "morey2008"),
        )
    if results.has("predicted_effects"):
        yield Claim(
            "A predicted effect was the same comparison of conditions, made on the reading times that the surprisal "
            f"terms account for in the regression on {results.slope_words}. The interval of the remaining effect "
            "includes the uncertainty of that regression",
            ("wilcox2021",),
        )
        if results.study.analysis.slope_from == "fillers" and len(results.study.design) > 1:
            yield Claim("For each experiment’s predictions, the other experiments counted as fillers")
        if results.measure.is_binary:
            yield Claim("Predicted and remaining effects were differences in probability, from linear mixed models")


def _name_scope(results: FactorialResults, experiments: list[str]) -> str:
    """Return words such as ` in agreement`, or none if these are all of the experiments."""
    return "" if len(experiments) == len(results.experiments) else f" in {join_with_and(experiments)}"


def _name_groupings(results: FactorialResults) -> str:
    """Return what the models have random effects of. Means over participants have only items, for example."""
    formulas = [formula for formula in results.select("condition_fits")["formula"] if formula]
    names = []
    for grouping in ("participant", "item"):
        count = sum(f"| {grouping})" in formula for formula in formulas)
        if count:
            names.append(f"by {grouping}" if count == len(formulas) else f"by {grouping} where there were enough")
    return join_with_and(names)


def _describe_design(results: FactorialResults, design: Design) -> Iterator[Claim]:
    subject = "The experiment" if len(results.experiments) == 1 else f"The experiment {design.name}"
    factors = [f"{name} ({', '.join(levels)})" for name, levels in results.list_factors(design.name).items()]
    fits = results.select("condition_fits", experiment=design.name, scale=results.main_scale)
    regions = [f"“{region}”" for region in fits["region"]]
    yield Claim(
        f"{subject} {'had the factor' if len(factors) == 1 else 'crossed the factors'} {join_with_and(factors)}. "
        f"We analysed the {results.region_time} in the {'region' if len(regions) == 1 else 'regions'} "
        f"{join_with_and(regions)}"
    )


def _describe_models(results: FactorialResults) -> Iterator[Claim]:
    measure = results.measure
    fitted = f"{'raw and log times' if measure.is_time else 'reading times'} were fitted by a linear mixed model"
    estimator = "restricted maximum likelihood"
    if measure.is_binary:
        fitted, estimator = "responses were fitted by a logistic mixed model", "Laplace’s approximation"
    yield Claim(
        f"Each region’s {fitted}, by {estimator}. The factors were sum-coded, so that a main effect is a difference of "
        "marginal means and an interaction is a difference of differences"
    )
    yield Claim(
        f"Each model began with random intercepts {_name_groupings(results)}, and with uncorrelated random slopes for "
        "all effects that varied within them and could be told from the residual",
        ("barr2013",),
    )
    if results.has("condition_tests"):
        yield Claim(
            "The slopes of one term with more than two levels were correlated with each other. A term with more than "
            f"{MAX_CORRELATED_SLOPES} slopes had a random intercept for each of its cells in their place"
        )
    if tried := [design.name for design in results.study.factorial_designs if design.correlations]:
        scope = _name_scope(results, tried)
        yield Claim(
            f"Correlations between the random effects were added{scope} if that model converged and was not singular"
        )
    yield Claim(
        "If a model did not converge, its slopes of the highest order were dropped. Slopes whose variance was "
        "estimated as zero were dropped too"
    )
    for effect in results.select_effects(critical=True).drop_duplicates(["experiment", "region"]).itertuples():
        fit = results.find_row(
            "condition_fits", experiment=effect.experiment, region=effect.region, scale=results.main_scale
        )
        place = f" of {effect.experiment}" if len(results.experiments) > 1 else ""
        model = "model of raw times" if measure.is_time else "model"
        yield Claim(f"In the critical region “{effect.region}”{place}, the {model} was {fit['formula']}")
    tests = "Wald’s z tests" if measure.is_binary else "Satterthwaite’s degrees of freedom"
    yield Claim(
        f"The p-values and confidence intervals use {tests}, and are not corrected for the number of regions or "
        "effects",
        () if measure.is_binary else ("satterthwaite1946",),
    )
