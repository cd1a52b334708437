"""The sections of the report about reading times: each one's explanation, figures with their captions, and tables."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from matplotlib.figure import Figure

from gardenpath.analyses.linking.report import displays, dot_charts, finding, line_charts
from gardenpath.analyses.linking.report.view import LOG_SCALE_NOTICE, LinkingResults
from gardenpath.analyses.suites.report import list_expectations
from gardenpath.human.questions import format_accuracies
from gardenpath.human.summary import format_summary
from gardenpath.io.files import make_file_name
from gardenpath.report.sections import Block, Bullets, Chart, Paragraph, Part, Section

_MAX_OPENING_SUITES = 6
_MEANING_OF_SLOPE = "A model’s slope is the change in reading time for one bit of its surprisal."
_HOW_TO_READ_SUMMARY = (
    f"{_MEANING_OF_SLOPE} It is fitted on all words, and again "
    "on the non-critical words, which lie outside the regions where conditions are expected to differ. The predicted "
    "share is the predicted slowdown as a percentage of the observed one."
)


def write_sections(results: LinkingResults) -> Iterator[Section]:
    if results.has("coefficients") and not results.has_surprisal:
        yield Section(list(displays.format_regressions(results)), part=Part.FINDING)
    if results.has_surprisal:
        summary = replace(displays.format_summary(results), is_on_page=len(results.models) > 1)
        explanation = _HOW_TO_READ_SUMMARY if results.has_conditions else _MEANING_OF_SLOPE
        yield Section([Paragraph(explanation, is_explanation=True), summary], part=Part.FINDING)
        yield Section(list(_show_regressions(results)), "Reading time and surprisal", "linking")
    if results.has("effects"):
        yield Section(list(_show_slowdown(results)), "Observed and predicted slowdown", "slowdown", rank=10)
    if results.has("residuals") and results.has_conditions:
        yield Section(list(_show_residuals(results)), "Residuals", "residuals")
    if results.has("consistency"):
        yield Section(list(_show_agreement(results)), "Agreement on items", "agreement")
    if results.has("region_means"):
        yield Section(list(_show_profiles(results)), "Region by region", "profiles", rank=20)
    yield Section(list(_show_robustness(results)), part=Part.ROBUSTNESS)
    yield Section(list(_show_data_quality(results)), part=Part.QUALITY)


def make_opening_chart(results: LinkingResults) -> Chart | None:
    """Return the slowdown in each suite, or in each circuit if there are too many suites for the first screen."""
    if results.has("effects") and results.select("effects")["suite"].nunique() <= _MAX_OPENING_SUITES:
        return _make_slowdown_chart(results)
    if any(results.find_overall_effect(model) for model in results.models):
        caption = f"The observed and the predicted slowdown in groups of suites, with {results.level} intervals."
        return _make_chart(results, "slowdown_by_circuit", dot_charts.draw_slowdown_by_circuit, caption)
    return _make_surprisal_chart(results) if results.has_surprisal else None


def _make_chart(
    results: LinkingResults, name: str, draw: Callable[[LinkingResults], Figure], caption: str, is_on_page: bool = True
) -> Chart:
    return Chart(name, caption, partial(draw, results), shows_human_data=True, is_on_page=is_on_page)


def _make_slowdown_chart(results: LinkingResults) -> Chart:
    caption = f"The observed and the predicted slowdown in each suite, with {results.level} confidence intervals."
    return _make_chart(results, "slowdown", dot_charts.draw_slowdown, caption)


def _make_surprisal_chart(results: LinkingResults) -> Chart:
    caption = "Mean reading time in bins of similar surprisal. The means are not adjusted for length or frequency."
    return _make_chart(results, "rt_by_surprisal", line_charts.draw_times_by_surprisal, caption)


def _show_slowdown(results: LinkingResults) -> Iterator[Block]:
    sentences = [
        "A critical region is the part of a sentence in which two conditions are expected to differ. The observed "
        f"slowdown is the {results.region_time} there in the harder condition, minus that in the easier one."
    ]
    if results.has_one_slope and results.is_linear:
        sentences.append(
            "A model’s predicted slowdown is the same difference in its surprisal, multiplied by its slope, which is "
            f"the change in reading time for one bit of surprisal in {results.slope_words}."
        )
    else:
        sentences.append(
            "A model’s predicted slowdown is the same difference in the reading time that all its surprisal terms "
            f"account for, in the regression on {results.slope_words}."
        )
    if results.is_on_log_scale:
        sentences.append(LOG_SCALE_NOTICE)
    sentences.append(
        f"{results.meaning_of_underprediction}. Each row of a table is a test, so the p-values and verdicts are "
        "corrected for multiple comparisons, separately for each model and table. The confidence intervals are not "
        "corrected."
    )
    yield Paragraph(" ".join(sentences))
    yield _make_slowdown_chart(results)
    yield from displays.format_effects(results)
    if results.has("effects_after"):
        caption = "The observed and the predicted slowdown one and two regions after the critical region."
        yield _make_chart(results, "slowdown_after", dot_charts.draw_later_slowdown, caption)
        yield displays.format_later_effects(results)


def _show_regressions(results: LinkingResults) -> Iterator[Block]:
    meaning = "The slope says how much reading time changes with each bit of surprisal."
    if results.has_conditions:
        yield Paragraph(
            "Reading time is regressed on each model’s surprisal twice: on all words, and on the words outside "
            f"critical regions. {meaning} The fit on all words includes the hard critical words, so its slope is "
            "usually steeper, and more generous to the model."
        )
    else:
        yield Paragraph(f"Reading time is regressed on each model’s surprisal. {meaning}")
    if results.measure.is_binary:
        yield Paragraph("Each response is 0 or 1, so the regressions are logistic, and their slopes are in log odds.")
    if results.study.analysis.slope_from == "fillers" and results.has_conditions:
        text = "A third fit uses only the words of the fillers. The predictions in this report come from it."
        if results.study.factorial_designs and len(results.study.design) + len(results.study.suites) > 1:
            text += (
                " The exception is a factorial experiment’s predicted effects. Their slope, which is given beside "
                "them, also counts any other experiment’s words as fillers."
            )
        yield Paragraph(text)
    yield _make_surprisal_chart(results)
    yield from displays.format_regressions(results)


def _show_residuals(results: LinkingResults) -> Iterator[Block]:
    yield Paragraph(
        "The regression that was fitted on non-critical words is used here to predict the reading time of every word. "
        "A residual is the observed value minus the predicted one, so a "
        f"{'positive' if results.measure.harder_is > 0 else 'negative'} residual is difficulty that the regression "
        "does not account for."
    )
    caption = "The mean residual inside and outside the critical regions."
    yield _make_chart(results, "residuals", dot_charts.draw_residuals, caption, len(results.models) > 1)
    yield displays.format_residuals(results)


def _show_agreement(results: LinkingResults) -> Iterator[Block]:
    yield Paragraph("An item contrast is the difference between the harder and the easier condition in one item.")
    higher = results.measure.harder_values_are
    caption = f"How often the harder condition of an item has the {higher} reading time, or the higher surprisal."
    yield _make_chart(results, "consistency", dot_charts.draw_consistency, caption, results.has_several_suites)
    yield displays.format_consistency(results)
    yield Paragraph(
        "Does a model know which items are hard? Its predicted slowdowns are correlated here with the observed ones, "
        "over items. Because the observed slowdowns are noisy, even a perfect model would not reach 1. The ceiling "
        "estimates what it would reach, from how well two halves of the participants agree. The estimate is itself "
        "noisy, above all for a single suite, so a model can exceed it. A ceiling of 0 means that the halves show no "
        "agreement for a model to explain."
    )
    if results.select("item_correlations")["correlation"].notna().any():
        caption = f"The correlation over items of predicted and observed slowdown, with {results.level} intervals."
        yield _make_chart(results, "items", dot_charts.draw_item_correlations, caption, results.has_several_suites)
    yield displays.format_item_correlations(results)


def _show_profiles(results: LinkingResults) -> Iterator[Block]:
    caption = (
        f"The mean reading time per {results.timed_unit} in each region, with {results.level} "
        f"{results.kind_of_intervals}. Critical regions are shaded. Each model’s panel shows what its fit on "
        "non-critical words predicts, with the random effects of that fit. Under the axis stand each region’s name "
        "and its words in one item."
    )
    for suite in results.select("region_means")["suite"].unique():
        draw = partial(line_charts.draw_profile, results, suite)
        with_expectations = " ".join([caption, *list_expectations(results, suite)])
        yield Chart(
            f"profile-{make_file_name(suite)}", with_expectations, draw, shows_human_data=True, folded_under=suite
        )


def _show_robustness(results: LinkingResults) -> Iterator[Block]:
    if results.has("robustness"):
        yield Paragraph(finding.state_robustness(results))
        caption = f"The overall underprediction under each choice, with {results.level} confidence intervals."
        yield _make_chart(results, "robustness", dot_charts.draw_robustness, caption)
        yield displays.format_robustness(results)
    if results.has("scalar"):
        caption = (
            "How many times steeper the slope would have to be for the prediction to reach the confidence interval "
            "of the observed slowdown. The curve starts at the share of suites that reach it with the fitted slope."
        )
        yield _make_chart(results, "scalar", line_charts.draw_steeper_slopes, caption, results.has_several_suites)


def _show_data_quality(results: LinkingResults) -> Iterator[Block]:
    yield Bullets(format_summary(results.trials, with_accuracies=False))
    if "questions" in results.trials:
        yield Bullets(format_accuracies(results.trials["questions"]), "The accuracy of each participant and item")
    yield from displays.format_exclusions(results)
    if results.study.suites and results.has("sentence_matches"):
        yield from displays.format_matches(results)
