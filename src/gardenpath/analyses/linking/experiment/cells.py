"""Which cell each response lies in. A cell is one region in one condition, and `tables.CELLS` declares the table."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from gardenpath.analyses.linking.experiment.matching import KEYS, Place, map_characters_to_regions
from gardenpath.errors import log
from gardenpath.stats.contrasts import CELL
from gardenpath.stimuli.formula.meaning import WHOLE_SENTENCE
from gardenpath.stimuli.suites.suite import Stimulus

PLACE_COLUMNS = ["suite", "item", "condition", "region", "region_name", "position"]
_SPAN_COLUMNS = ["sentence_number", "start", "end"]


def find_suite_cells(
    rows: pd.DataFrame, sentences: pd.DataFrame, places: Sequence[Sequence[Place]], contrasts: pd.DataFrame
) -> pd.DataFrame:
    """Return the cells of the responses whose sentences are stimuli of suites.

    `sentences` holds the distinct KEYS of `rows`, and `places` the stimuli that each of those sentences is.
    """
    numbered = sentences[KEYS].assign(sentence_number=range(len(sentences)))
    responses = rows[[*KEYS, "start", "end"]].reset_index(names="response")
    responses = responses.merge(numbered, on=KEYS, validate="many_to_one")[["response", *_SPAN_COLUMNS]]
    # Many participants saw the same word or phrase, so each distinct span is located only once.
    spans = responses[_SPAN_COLUMNS].drop_duplicates().sort_values(["sentence_number", "start"])
    located = _locate_spans(spans, sentences["sentence"].tolist(), places, contrasts)
    return responses.merge(located, on=_SPAN_COLUMNS, validate="many_to_many")[["response", *PLACE_COLUMNS]]


def _locate_spans(
    spans: pd.DataFrame, texts: Sequence[str], places: Sequence[Sequence[Place]], contrasts: pd.DataFrame
) -> pd.DataFrame:
    """Return a row for each span in each stimulus that its sentence is.

    A phrase that covers several regions counts in the first critical one of them, or else in the first one.
    """
    critical_cells = set(contrasts[CELL].itertuples(index=False, name=None))
    all_bounds = spans[["start", "end"]].to_numpy()
    located, n_straddling = [], 0
    for number, positions in spans.groupby("sentence_number").indices.items():
        bounds = all_bounds[positions].tolist()
        for suite, stimulus in places[number]:
            region_order = list(dict.fromkeys(stimulus.regions))
            for start, end, regions in _list_covered_regions(texts[number], bounds, stimulus):
                critical = [region for region in regions if (suite.name, stimulus.condition, region) in critical_cells]
                if critical and len(regions) > 1:
                    n_straddling += 1
                region = critical[0] if critical else regions[0]
                cell = (suite.name, stimulus.item, stimulus.condition, region)
                located.append((number, start, end, *cell, suite.region_names[region], region_order.index(region)))
    if n_straddling:
        log.warning(f"{n_straddling} phrases reach beyond a critical region, and count as lying in it.")
    table = pd.DataFrame(located, columns=[*_SPAN_COLUMNS, *PLACE_COLUMNS])
    return table.astype(dict.fromkeys([*_SPAN_COLUMNS, "position"], int))


def _list_covered_regions(
    text: str, bounds: Sequence[Sequence[int]], stimulus: Stimulus
) -> Iterator[tuple[int, int, list[str]]]:
    """Yield the start, the end and the regions of each span of the text that covers any region of the stimulus."""
    region_of_character = map_characters_to_regions(text, stimulus)
    is_alphanumeric = np.array([character.isalnum() for character in text])
    for start, end in bounds:
        covered = region_of_character[start:end]
        if is_alphanumeric[start:end].any():  # `shot,` lies where `shot` does, even if the comma is a region.
            covered = covered[is_alphanumeric[start:end]]
        regions = [str(region) for region in dict.fromkeys(covered.tolist()) if region >= 0]
        if regions:
            yield start, end, regions


def list_labelled_cells(rows: pd.DataFrame, contrasts: pd.DataFrame) -> pd.DataFrame:
    """Return the cells of rows that each name their own suite, item, condition and region, as simulated ones do."""
    cells = rows[["suite", "item", "condition", "region", "region_name"]].assign(position=0)
    return add_derived_cells(cells.reset_index(names="response"), contrasts, rows, regions_after=0)


def add_derived_cells(
    cells: pd.DataFrame, contrasts: pd.DataFrame, rows: pd.DataFrame, regions_after: int
) -> pd.DataFrame:
    """Add the cells of whole sentences, and the spillover cells up to `regions_after` regions after critical ones."""
    parts = [
        cells.assign(after=0),
        _list_whole_sentence_cells(cells, contrasts).assign(after=0),
        *_list_spillover_cells(cells, contrasts, rows, regions_after),
    ]
    return pd.concat(parts, ignore_index=True)


def _list_whole_sentence_cells(cells: pd.DataFrame, contrasts: pd.DataFrame) -> pd.DataFrame:
    """Return each response once more, in the region `*`, if a contrast takes its condition's whole sentence."""
    whole_sentences = contrasts.loc[contrasts["region"] == WHOLE_SENTENCE, CELL].drop_duplicates()
    cells = cells[cells["region"] != WHOLE_SENTENCE]  # A region that the results file calls `*` is there already.
    return cells.drop(columns="region").merge(whole_sentences, on=["suite", "condition"], validate="many_to_one")


def _list_spillover_cells(
    cells: pd.DataFrame, contrasts: pd.DataFrame, rows: pd.DataFrame, regions_after: int
) -> Iterator[pd.DataFrame]:
    """Yield, for each distance, the responses that lie that many regions after a critical one, under its name."""
    stimulus = ["suite", "item", "condition", "sentence"]
    cells = cells.assign(sentence=rows["sentence"].array.take(rows.index.get_indexer(cells["response"])))
    critical = cells.merge(contrasts[CELL].drop_duplicates(), on=CELL, validate="many_to_one")
    critical_position = critical.groupby([*stimulus, "region"])["position"].max()
    for after in range(1, regions_after + 1):
        later_positions = (critical_position + after).reset_index()
        later = cells.drop(columns="region").merge(later_positions, on=[*stimulus, "position"], validate="many_to_many")
        yield later.drop(columns="sentence").assign(after=after)


def drop_derived_cells(cells: pd.DataFrame) -> pd.DataFrame:
    """Return only the cells of the regions in which the responses themselves lie."""
    return cells[(cells["after"] == 0) & (cells["region"] != WHOLE_SENTENCE)]


def number_parts(cells: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """Add `part` and `n_parts`, which tell apart the words or phrases whose times add up to a region's time."""
    spans = rows.loc[cells["response"], ["sentence", "start"]].set_axis(cells.index)
    region_of_stimulus = [*(cells[name] for name in (*CELL, "item", "after")), spans["sentence"]]
    starts = spans["start"].groupby(region_of_stimulus)
    return cells.assign(part=starts.rank(method="dense").astype(int) - 1, n_parts=starts.transform("nunique"))
