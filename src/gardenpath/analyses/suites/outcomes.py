"""From the surprisals of words to the values of regions, and on to the outcome of each prediction and item."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, SupportsFloat

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gardenpath.errors import log
from gardenpath.stats.accuracy import average_accuracies, compute_accuracies
from gardenpath.stimuli.formula.meaning import WHOLE_SENTENCE, Cell
from gardenpath.stimuli.suites.settings import Metric
from gardenpath.stimuli.suites.suite import Stimulus, Suite
from gardenpath.text import Sentence

WordBits = NDArray[np.float64]  # It holds the surprisal of each word of one sentence.
_CellValues = dict[str, dict[Cell, float]]  # It holds the value of each region in each condition, by item.

_METRICS: dict[Metric, Callable[[WordBits], SupportsFloat]] = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    "range": np.ptp,
    "max": np.max,
    "min": np.min,
}
_OUTCOME_TYPES = {"correct": "boolean", "tied": bool}


class Outcomes(NamedTuple):
    """How one model fares on some suites. `correct` is missing where a surprisal that it depends on is missing.

    Attributes:
        regions: A row for each region of each stimulus, with its value.
        predictions: A row for each prediction of each item, with whether it holds.
        items: A row for each item, with whether all its predictions hold.
    """

    regions: pd.DataFrame
    predictions: pd.DataFrame
    items: pd.DataFrame


class _RegionRow(NamedTuple):
    suite: str
    item: str
    condition: str
    region: str
    region_name: str
    content: str
    surprisal_bits: float
    sentence: str


class _PredictionRow(NamedTuple):
    suite: str
    item: str
    prediction: int
    correct: bool | None
    tied: bool


class _ItemRow(NamedTuple):
    suite: str
    item: str
    correct: bool | None
    tied: bool
    circuit: str
    in_sg_score: bool


def mark_needed_words(suite: Suite, stimulus: Stimulus) -> Sentence:
    """Return the stimulus's sentence, with the stretch of words that the predictions look at marked as wanted."""
    words = []
    for formula in suite.formulas:
        for cell in formula.cells:
            if cell.condition == stimulus.condition:
                words += stimulus.list_words_in_region(cell.region)
    wanted = (min(words), max(words) + 1) if words else (0, 0)
    return replace(stimulus.sentence, wanted=wanted)


def evaluate_suites(suites: Iterable[Suite], bits: Mapping[str, Sequence[WordBits]]) -> Outcomes:
    """Return one model's outcomes. `bits` gives, by a suite's name, the word surprisals of each of its stimuli."""
    regions: list[_RegionRow] = []
    predictions: list[_PredictionRow] = []
    items: list[_ItemRow] = []
    for suite in suites:
        values = _compute_cell_values(suite, bits[suite.name])
        regions += _list_regions(suite, values)
        if not suite.formulas:
            continue
        for item, cell_values in values.items():
            predictions_of_item = _evaluate_predictions(suite, item, cell_values)
            predictions += predictions_of_item
            items.append(_evaluate_item(suite, item, predictions_of_item))
    return Outcomes(
        regions=pd.DataFrame(regions, columns=_RegionRow._fields),
        predictions=pd.DataFrame(predictions, columns=_PredictionRow._fields).astype(_OUTCOME_TYPES),
        items=pd.DataFrame(items, columns=_ItemRow._fields).astype(_OUTCOME_TYPES),
    )


def warn_of_suites_without_predictions(suites: Iterable[Suite]) -> None:
    for suite in suites:
        if not suite.formulas:
            log.warning(f"The suite '{suite.name}' has no predictions, so it has region surprisals but no accuracy.")


def _compute_cell_values(suite: Suite, bits: Sequence[WordBits]) -> _CellValues:
    values: _CellValues = {item: {} for item in suite.items}
    for stimulus, word_bits in zip(suite.stimuli, bits, strict=True):
        for region in (*suite.region_names, WHOLE_SENTENCE):
            cell = Cell(region, stimulus.condition)
            values[stimulus.item][cell] = _apply_metric(suite.metric, word_bits[stimulus.list_words_in_region(region)])
    return values


def _apply_metric(metric: Metric, word_bits: WordBits) -> float:
    """Return a region's value. An empty region has a sum of 0, but no mean or any other value."""
    if len(word_bits) == 0 and metric != "sum":
        return math.nan
    return float(_METRICS[metric](word_bits))


def _list_regions(suite: Suite, values: _CellValues) -> list[_RegionRow]:
    rows = []
    for stimulus in suite.stimuli:
        words = stimulus.sentence.words
        for region, region_name in suite.region_names.items():
            row = _RegionRow(
                suite=suite.name,
                item=stimulus.item,
                condition=stimulus.condition,
                region=region,
                region_name=region_name,
                content=" ".join(words[index] for index in stimulus.list_words_in_region(region)),
                surprisal_bits=values[stimulus.item][Cell(region, stimulus.condition)],
                sentence=stimulus.sentence.text,
            )
            rows.append(row)
    return rows


def _evaluate_predictions(suite: Suite, item: str, cell_values: dict[Cell, float]) -> list[_PredictionRow]:
    def value_of(cell: Cell) -> float:
        return cell_values[cell]

    return [
        _PredictionRow(suite.name, item, number, correct=formula.holds(value_of), tied=formula.is_tied(value_of))
        for number, formula in enumerate(suite.formulas, 1)
    ]


def _evaluate_item(suite: Suite, item: str, predictions: list[_PredictionRow]) -> _ItemRow:
    """Return the item's outcome. It is correct if all its predictions hold, and missing if any of theirs is."""
    outcomes = [prediction.correct for prediction in predictions]
    correct = None if None in outcomes else all(outcomes)
    tied = any(prediction.tied for prediction in predictions)
    return _ItemRow(suite.name, item, correct, tied, suite.circuit, suite.in_sg_score)


def compute_suite_scores(items: pd.DataFrame, level: float = 0.95) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a table of each suite's accuracy, and a table of each circuit's, with intervals at the given level.

    A circuit's accuracy is the unweighted mean of its suites. The circuit `All` is the SG score of Hu et al. (2020).
    Suites that are outside the SG score count in neither.
    """
    suites = compute_accuracies(items, ["suite", "circuit", "in_sg_score"], level)
    circuits = average_accuracies(suites[suites["in_sg_score"]], "circuit").rename(columns={"n_parts": "n_suites"})
    other_columns = suites.columns.drop("in_sg_score")
    return suites[[*other_columns, "in_sg_score"]], circuits
