"""The report's section on each factorial experiment: its design, then its means, its effects and their prediction."""

from collections.abc import Iterator
from functools import partial

from gardenpath.analyses.factorial.report import charts
from gardenpath.analyses.factorial.report.displays import ExperimentDisplays, name_after_experiment
from gardenpath.analyses.factorial.report.view import FactorialResults, spell_term
from gardenpath.prose import join_with_and
from gardenpath.report.displays import format_number
from gardenpath.report.sections import Block, Bullets, Chart, Paragraph, Part, Section

_RANK = 5


def write_sections(results: FactorialResults) -> Iterator[Section]:
    for number, experiment in enumerate(results.experiments, 1):
        displays = ExperimentDisplays(results, experiment)
        parts = {
            ("Design and checks", "design"): _show_design(results, experiment),
            ("Reading times by condition", "conditions"): _show_effects(results, experiment, displays),
            ("What surprisal predicts", "predictions"): _show_predictions(results, experiment, displays),
            ("Errors by condition", "errors"): displays.format_errors(),
        }
        for (heading, anchor), blocks in parts.items():
            if len(results.experiments) > 1:
                heading, anchor = f"{experiment}: {heading.lower()}", f"{anchor}-{number}"
            yield Section(list(blocks), heading, anchor, rank=_RANK)
        yield Section([displays.format_fits()], part=Part.METHOD)


def make_opening_chart(results: FactorialResults) -> Chart | None:
    if results.select_effects().empty:
        return None
    effects = charts.choose_opening_effects(results)
    which = "The effects on reading time"
    if len(effects) < len(results.select_effects(critical=True)):
        which = f"The first {len(effects)} effects in the critical regions"
    elif effects["region"].nunique() == 1:
        which = f"The effects at “{effects['region'].iloc[0]}”"
    elif effects["critical"].all():
        which = "The effects in the critical regions"
    caption = f"{which}, with {results.level} confidence intervals, and what surprisal predicts."
    if results.measure.is_binary:
        caption = f"{which}, in log odds, with {results.level} confidence intervals."
    return Chart("condition_effects", caption, partial(charts.draw_effects, results, effects), shows_human_data=True)


def _show_design(results: FactorialResults, experiment: str) -> Iterator[Block]:
    levels = results.select("condition_levels", experiment=experiment)
    yield Paragraph("These are the conditions, each with an example sentence.")
    examples = []
    for condition, rows in levels.groupby("condition", sort=False):
        of_factors = ", ".join(f"{row.factor} is {row.level}" for row in rows.itertuples())
        examples.append(f"{condition} ({of_factors}): “{rows['example'].iloc[0]}”")
    yield Bullets(examples)

    checks = results.select("design_checks", experiment=experiment)
    for check in checks[~checks["passed"]].itertuples():
        yield Paragraph(check.finding, is_warning=True)
    passed = checks.loc[checks["passed"], "finding"].tolist()
    yield Bullets(passed, folded_under=f"{len(passed)} of {len(checks)} checks of the design found nothing amiss")


def _show_effects(results: FactorialResults, experiment: str, displays: ExperimentDisplays) -> Iterator[Block]:
    if not results.select("condition_means", experiment=experiment).empty:
        caption = (
            f"The mean {results.region_time} in each region, with {results.describe_intervals(experiment)} "
            "Critical regions are shaded. Each model’s panel shows what its surprisal alone predicts, around the "
            "experiment’s mean. Under the axis stand each region’s name and its words in one item."
        )
        name = name_after_experiment(results, "condition_means", experiment)
        yield Chart(name, caption, partial(charts.draw_condition_means, results, experiment), shows_human_data=True)
    yield displays.format_means()
    effects = results.select_effects(experiment=experiment)
    if not effects.empty:
        yield Paragraph(
            "A mixed model was fitted to each critical region, and to those after it. A positive effect means that the "
            "first of these reading times is the higher one."
            + ("" if results.measure.harder_is > 0 else " A harder condition gives a negative effect.")
        )
        yield Bullets(
            [f"{spell_term(row.term)}: {row.meaning}." for row in effects.drop_duplicates("term").itertuples()]
        )
    yield from displays.format_effects()


def _show_predictions(results: FactorialResults, experiment: str, displays: ExperimentDisplays) -> Iterator[Block]:
    yield Paragraph(
        f"A regression on {results.slope_words} turns each word’s surprisal into a reading time. The predicted effect "
        "is the same comparison of conditions, made on those values, and the remaining effect is the observed one "
        "minus the predicted one. The last column asks a more lenient question. There surprisal is added to the model "
        "of the conditions, where it may take whatever slope fits this one region best.",
        is_explanation=True,
    )
    slopes = results.select("predicted_effects", experiment=experiment)
    if not slopes.empty and not results.measure.is_binary and results.study.analysis.rt_scale == "raw":
        slopes = slopes.drop_duplicates("model")
        named = [f"{format_number(row.total_slope, 2)} ms per bit for {row.model}" for row in slopes.itertuples()]
        yield Paragraph(f"The slope behind these predictions is {join_with_and(named)}.")
    yield displays.format_predictions()
