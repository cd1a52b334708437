"""What the report says of the fill-in tests."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import cast

import pandas as pd
from matplotlib.figure import Figure

from gardenpath.analyses.cloze.settings import FillInKeys
from gardenpath.analyses.cloze.tables import GUESSING, LISTED, OPEN, SCORES, VOCABULARY
from gardenpath.io.files import make_file_name
from gardenpath.prose import Claim, count_things, join_with_and
from gardenpath.report import charts
from gardenpath.report.displays import (
    INTERVAL,
    MODEL_COLUMN,
    Display,
    format_level,
    format_table,
    show_number,
    show_text,
)
from gardenpath.report.results import Results
from gardenpath.report.sections import Block, Chart, Contribution, Number, Paragraph, Section
from gardenpath.stats.accuracy import ALL

_RANK = 46
_MAX_TESTS_STATED = 3
_GUESSING_LOOK = charts.Look("#000000", "|")
_SOURCES = {
    "lama": Claim("files in LAMA’s format", ("petroni2019",)),
    "numersense": Claim("NumerSense", ("lin2020",)),
    "ettinger": Claim("Ettinger’s psycholinguistic diagnostics", ("ettinger2020",)),
    "own": Claim("the study’s own files"),
}
_EXPLANATION = (
    "In a fill-in test, a model ranks the candidates for a blank in a sentence, with no further training. It is right "
    "if an answer ranks first, and a tie counts as an error. Only words that every model can put in the blank are "
    "candidates, so all models face the same items and the same choice. Best guessing is the better of two strategies "
    "that ignore the sentence: a random candidate, and the word that is most often right."
)
_ON_SIDES = (
    "A masked model sees the text on both sides of the blank. A causal model judges a listed candidate by its own "
    "probability and that of the words after it, but ranks the whole vocabulary from the words before the blank alone. "
    "So it does not see even a full stop, which tells a masked model that the blank is the last word."
)
_ON_LAMA_SAMPLE = (
    "The facts of lama-conceptnet-sample were selected for another study, and are no random sample. Their accuracy "
    "cannot be compared with published scores on LAMA."
)


def report_on_fill_in_tests(results: Results[FillInKeys]) -> Contribution:
    if not results.has(SCORES.name):
        return Contribution()
    overall = results.select(SCORES.name, group=ALL)
    blocks: list[Block] = [Paragraph(_EXPLANATION), Paragraph(_ON_SIDES + _count_left_only(overall))]
    if any(entry.source == "lama-conceptnet-sample" for entry in results.study.fill_in):
        blocks.append(Paragraph(_ON_LAMA_SAMPLE, is_warning=True))
    intervals = f"with {format_level(results.study.analysis.level)} confidence intervals"
    if overall["n_items"].any():
        draw = partial(_draw_accuracies, overall[overall["n_items"] > 0], charts.choose_looks(results.models))
        blocks.append(Chart("fill_in", f"Accuracy on each fill-in test, {intervals}.", draw))
    blocks += _format_tables(results, intervals)
    everyone = results.show_all_models().select(SCORES.name, group=ALL).dropna(subset="accuracy")
    return Contribution(
        rank=_RANK,
        sections=[Section(blocks, "Fill-in tests", "fill-in", rank=_RANK)],
        statements={str(model): _state_accuracies(rows) for model, rows in overall.groupby("model")},
        claims=list(_describe_method(results, overall)),
        numbers={str(model): _list_numbers(rows) for model, rows in everyone.groupby("model")},
    )


def _list_numbers(overall: pd.DataFrame) -> dict[str, Number]:
    accuracies = zip(overall["test"], overall["accuracy"], strict=True)
    return {f"fill_in_{make_file_name(test)}_accuracy": Number(accuracy, 3) for test, accuracy in accuracies}


def _count_left_only(overall: pd.DataFrame) -> str:
    counts = overall[overall["n_left_only"] > 0].groupby("test", sort=False)["n_left_only"].max()
    if counts.empty:
        return ""
    places = join_with_and([f"{count_things(count, 'item')} of {test}" for test, count in counts.items()])
    return f" Here it misses further words in {places}."


def _draw_accuracies(overall: pd.DataFrame, looks: Mapping[str, charts.Look]) -> Figure:
    tests = overall.drop_duplicates("test")
    guessing = tests[["test"]].assign(model=GUESSING, accuracy=tests[["chance", "majority"]].max(axis=1))
    dots = charts.select_dots(pd.concat([overall, guessing]), "test", "accuracy")
    figure = charts.draw_dots(dots, {**looks, GUESSING: _GUESSING_LOOK}, "Accuracy", mark_zero=False)
    figure.axes[0].set_xlim(-0.03, 1.03)
    return figure


def _format_tables(results: Results[FillInKeys], intervals: str) -> Iterator[Display]:
    scores = results.select(SCORES.name)
    scores = scores.iloc[scores.groupby(["test", "group"], sort=False).ngroup().argsort(kind="stable")]
    columns = {
        **MODEL_COLUMN,
        "Candidates": show_text("candidates"),
        "Items": show_number("n_items"),
        "Left out": show_number("n_outside"),
        "Accuracy": show_number("accuracy", 3, INTERVAL),
        "In first five": show_number("top5_accuracy", 3),
        "Chance": show_number("chance", 3),
        "Commonest answer": show_number("majority", 3),
    }
    yield format_table(
        "fill_in",
        f"Accuracy on each fill-in test, {intervals}. Items outside the shared vocabulary are left out.",
        scores[scores["group"] == ALL],
        {"Test": show_text("test"), **columns},
    )
    yield format_table(
        "fill_in_groups",
        f"Accuracy on each group of items in the fill-in tests, {intervals}.",
        scores[scores["group"] != ALL],
        {"Test": show_text("test"), "Group": show_text("group"), **columns},
    )


def _state_accuracies(overall: pd.DataFrame) -> list[str]:
    scored = overall.dropna(subset="accuracy")
    if scored.empty:
        return []
    model = scored["model"].iloc[0]
    if len(scored) > _MAX_TESTS_STATED:
        lowest, highest = scored["accuracy"].min(), scored["accuracy"].max()
        return [f"In {len(scored)} fill-in tests, {model} scores from {lowest:.1%} to {highest:.1%}."]
    scores = join_with_and([f"{row['accuracy']:.1%} on {row['test']}" for _, row in scored.iterrows()])
    return [f"In filling blanks, {model} scores {scores}."]


def _describe_method(results: Results[FillInKeys], overall: pd.DataFrame) -> Iterator[Claim]:
    origins = cast(dict[str, str], results.facts["of_analyses"]["fill_in"])
    tests = overall.drop_duplicates("test")
    opening = "Without further training, the models filled a blank in"
    for origin, rows in tests.groupby(tests["test"].map(origins), sort=False):
        source, n_outside = _SOURCES[str(origin)], rows["n_outside"].sum()
        text = f"{opening} {count_things(rows['n_items'].sum(), 'item')} from {source.text}"
        if n_outside:
            text += f", leaving out {n_outside:,} more that were outside their shared vocabulary"
        yield Claim(text, source.keys)
        opening = "They did the same in"
    yield Claim("An item was correct if an answer was more probable than every other candidate")
    if (tests["candidates"] == OPEN).any():
        yield Claim(
            f"Where an item listed no candidates, they were the {len(results.select(VOCABULARY.name)):,} words that "
            "were single tokens of every model, regardless of case, and a causal model ranked them from the words "
            "before the blank"
        )
    if (tests["candidates"] == LISTED).any():
        yield Claim("A causal model scored a listed candidate together with any words after the blank")
    if any(entry.after_blank == "hide" for entry in results.study.fill_in):
        which = "all" if all(entry.after_blank == "hide" for entry in results.study.fill_in) else "some"
        yield Claim(f"In {which} of the fill-in tests, the text after the blank was removed for every model")
