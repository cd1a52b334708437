"""What the report says of a grid of trained models, and of checkpoints."""

from collections.abc import Iterator

import pandas as pd

from gardenpath.analyses.curves.checkpoints.runs import STEPS, choose_unit
from gardenpath.analyses.curves.figures import list_charts
from gardenpath.analyses.curves.settings import CurveKeys
from gardenpath.analyses.curves.summary import split_off_checkpoints
from gardenpath.prose import Claim, count_things, join_with_and
from gardenpath.report.displays import (
    INTERVAL,
    Display,
    format_level,
    format_range,
    format_table,
    show_magnitude,
    show_number,
    show_text,
)
from gardenpath.report.results import Results
from gardenpath.report.sections import Block, Contribution, Paragraph, Part, Section, Topic

_RANK = 20
_EXPLANATION = (
    "A learning curve shows how a score changes with the size of the training set. Models that differ only in "
    "training-set size and seed count as one architecture. The lines join the means over seeds, and the bars span "
    "the seeds. Every model sees the same items, so the bars and the Bayes factors reflect the randomness of training "
    "alone, and not the sampling of items."
)
_CHECKPOINT_EXPLANATION = (
    "A checkpoint is a model as it was at one moment of its training, and a curve joins the checkpoints of one "
    "training run. Each continues the one before it, so they are not independent models, and the differences between "
    "them are not tested. The curve does not show how much another run, or other items, would differ."
)
_EXTRAPOLATION_WARNING = (
    "The next table is an extrapolation, and not a measurement. It assumes that errors go on falling as a power of "
    "the amount of text, far beyond the amounts that were tried."
)
_MEASURE = {"Benchmark": show_text("benchmark"), "Phenomenon": show_text("phenomenon")}
_CURVE = {**_MEASURE, "Architecture": show_text("architecture")}


def report_on_curves(results: Results[CurveKeys]) -> Contribution:
    if not results.has("learning_curves"):
        return Contribution()
    trained, checkpoints = split_off_checkpoints(
        results.show_all_models().select("grid_scores").drop_duplicates("model")
    )
    blocks: list[Block] = []
    shown = []
    if not trained.empty:
        blocks.append(Paragraph(_EXPLANATION))
        shown.append("one model for each architecture of a grid: the first of those that were trained on the most text")
    if not checkpoints.empty:
        blocks.append(Paragraph(_CHECKPOINT_EXPLANATION))
        shown.append("the last checkpoint of each training run")
    blocks += [*list_charts(results), *_format_curves(results), *_format_statistics(results)]
    if results.has("extrapolations"):
        blocks += [Paragraph(_EXTRAPOLATION_WARNING, is_warning=True), _format_extrapolations(results)]
    sections = [Section(blocks, "Learning curves", "curves", rank=_RANK)]
    if results.hidden:
        remark = Paragraph(
            f"This report shows {', and '.join(shown)}. The learning curves and the folder of tables also have "
            f"the {count_things(len(results.hidden), 'other model')}."
        )
        sections.append(Section([remark], part=Part.FINDING, rank=_RANK))
    claims = [*_describe_grids(results, trained), *_describe_runs(checkpoints)]
    return Contribution(sections=sections, claims=claims, topic=Topic.MODELS)


def _format_curves(results: Results[CurveKeys]) -> Iterator[Display]:
    trained, checkpoints = split_off_checkpoints(results.select("learning_curves"))
    yield format_table(
        "learning_curves",
        "The mean score of each architecture at each training-set size, with its range over seeds.",
        trained,
        {**_CURVE, "Tokens": show_number("train_tokens"), "Score": show_number("score", 4, ("lowest", "highest"))},
        shows_human_data=True,
    )
    yield format_table(
        "checkpoint_curves",
        "The score of each checkpoint.",
        checkpoints,
        {
            **_MEASURE,
            "Run": show_text("architecture"),
            "Checkpoint": show_text("checkpoint"),
            "Steps": show_number("train_steps"),
            "Tokens": show_number("train_tokens"),
            "Score": show_number("score", 4),
        },
        shows_human_data=True,
    )


def _format_statistics(results: Results[CurveKeys]) -> Iterator[Display]:
    sources = ("architecture", "data", "interaction", "seed")
    yield format_table(
        "variance_shares",
        "The sources of the scores’ variance over the grid, in per cent.",
        results.select("variance_shares"),
        _MEASURE | {source.capitalize(): show_number(f"{source}_share", scale=100) for source in sources},
        shows_human_data=True,
    )
    yield format_table(
        "size_steps",
        "The change in score at each step up in size. A Bayes factor above 1 is evidence for a real change.",
        results.select("size_steps"),
        {
            **_MEASURE,
            "Held": show_text("held"),
            "Step in": show_text("setting"),
            "From": show_number("smaller"),
            "To": show_number("larger"),
            "Change": show_number("change", 4),
            "Bayes factor": show_magnitude("bayes_factor"),
        },
        shows_human_data=True,
    )


def _format_extrapolations(results: Results[CurveKeys]) -> Display:
    target, level = format_level(results.study.target_accuracy), format_level(results.study.analysis.level)
    return format_table(
        "extrapolations",
        f"EXTRAPOLATION: the training text needed for an accuracy of {target}, with {level} confidence intervals.",
        results.select("extrapolations"),
        {**_CURVE, "Status": show_text("status"), "Tokens needed": show_magnitude("tokens_needed", INTERVAL)},
        shows_human_data=True,
    )


def _describe_runs(checkpoints: pd.DataFrame) -> Iterator[Claim]:
    for label, run in checkpoints.groupby("architecture", sort=False):
        unit = choose_unit(run)
        yield Claim(
            f"The learning curve of {label} comes from {count_things(len(run), 'checkpoint')} of one training run, "
            f"after {format_range(run[unit].tolist())} {'steps' if unit == STEPS else 'tokens'}"
        )


def _describe_grids(results: Results[CurveKeys], models: pd.DataFrame) -> Iterator[Claim]:
    if models["model"].isin(results.hidden).any():
        amounts = join_with_and([f"{tokens:,}" for tokens in sorted(set(models["train_tokens"]))])
        text = f"The learning curves come from {count_things(len(models), 'model')}, trained on {amounts} tokens"
        if models["seed"].notna().any():
            text += f" with {count_things(models['seed'].nunique(), 'seed')}"
        yield Claim(text)
    if results.has("size_steps") and results.select("size_steps")["bayes_factor"].notna().any():
        yield Claim("Each step in size was tested over seeds by a two-sample JZS Bayes factor", ("rouder2009",))
