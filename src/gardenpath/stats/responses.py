"""Everything about the human data that does not depend on a model: exclusions, the design, the predictors."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from gardenpath.errors import GardenpathError, log
from gardenpath.human import exclusions
from gardenpath.human.tidy import COVARIATE
from gardenpath.human.trials import word_spans
from gardenpath.stats import design as designs
from gardenpath.stats import matching
from gardenpath.stats.predictors import MIN_LAGS, SURPRISAL, add_lag_spans, add_word_properties, lagged
from gardenpath.study.human import Human, Task
from gardenpath.study.materials import Design
from gardenpath.study.regression import Analysis
from gardenpath.suites.suite import Suite
from gardenpath.text import Sentence

_DEFAULT_SPILLOVER: dict[Task, int] = {"maze": 0, "self_paced": 2}
_LABELS = ["participant", "trial", "sentence", "item", "condition", "region", "word", "word_index"]


@dataclass(frozen=True)
class Experiment:
    """`responses` are the rows that are analysed; `cells.response` is a position among them."""

    responses: pd.DataFrame
    cells: pd.DataFrame
    contrasts: pd.DataFrame
    exclusions: pd.DataFrame
    sentence_matches: pd.DataFrame


def spillover(analysis: Analysis, task: Task) -> int:
    """With its own formula, a study names the lags that it wants."""
    default = 0 if analysis.formula else _DEFAULT_SPILLOVER[task]
    return default if analysis.spillover is None else analysis.spillover


def word_frame(sentences: Iterable[Sentence]) -> pd.DataFrame:
    rows = [(s.text, start, end, s.text[start:end]) for s in sentences for start, end in s.spans]
    return pd.DataFrame(rows, columns=["sentence", "start", "end", "word"])


def prepare(
    trials: pd.DataFrame,
    task: Task,
    suites: Sequence[Suite],
    human: Human,
    analysis: Analysis,
    design: Design | None = None,
    replacements: Mapping[str, Sequence[str]] | None = None,
) -> Experiment:
    reason, tried = exclusions.reasons(trials, human)
    rows = trials[trials["start"] >= 0]
    lags = spillover(analysis, task)
    words = word_frame(word_spans(rows).values())
    prepared_lags = max(MIN_LAGS, lags, *(lag for lag in range(6) if f"_lag{lag}" in (analysis.formula or "_lag0")), 0)
    rows = add_lag_spans(rows, words, prepared_lags)
    rows = add_word_properties(rows, words, prepared_lags, analysis.language, _property_columns(rows, analysis))

    # Rows that the study sets aside as a kind are no part of the design, and raise no alarm about it.
    relevant = rows[rows["selected"] & ~(rows["practice"] & bool(human.exclude.practice))]
    read = relevant.groupby(matching.KEYS, sort=False).size().rename("responses").reset_index()
    matches, places = matching.match(read, suites, human.near_matches)
    contrasts = designs.suite_contrasts(suites, replacements or {})
    cells = designs.suite_cells(relevant, read, places, contrasts)
    if suites and cells.empty:
        log.warning(
            "No sentence of the human data is in any suite, so all are fillers. Check that they belong together."
        )
    if design and not relevant.empty:
        if design.name in set(contrasts["suite"]):
            raise GardenpathError(f"'design' has the name of the suite '{design.name}'. Give it another.")
        own = designs.own_design(rows[rows["selected"]], design)
        cells, contrasts = (pd.concat([cells, own.cells]), pd.concat([contrasts, own.contrasts], ignore_index=True))
    cells = designs.completed(cells, contrasts, rows, MIN_LAGS if task == "self_paced" or lags else 0)

    late = {}
    if suites and human.near_matches == "exclude":
        near = pd.MultiIndex.from_frame(matches.loc[matches["match"] == matching.NEAR, matching.KEYS])
        late["sentence nearly matches a stimulus"] = pd.MultiIndex.from_frame(rows[matching.KEYS]).isin(near)
    if lags:
        late[f"fewer than {lags} earlier words, for spillover"] = (rows[lagged("start", lags)] < 0).to_numpy()
    for name, applies in late.items():
        reason = reason.mask((reason == exclusions.KEPT) & reason.index.isin(rows.index[applies]), name)
    counts = reason.value_counts().reindex([*tried, *late], fill_value=0).rename_axis("reason").rename("rows")
    rows = rows[reason[rows.index] == exclusions.KEPT]
    if rows.empty:
        listing = "; ".join(f"{name}: {count:,}" for name, count in counts.items() if count)
        raise GardenpathError(f"No response is left to analyse ({listing}). Check the settings under 'human'.")

    cells = cells.assign(response=rows.index.get_indexer(cells["response"]))
    cells = cells[cells["response"] >= 0].reset_index(drop=True)
    responses = mark(_analysed_columns(rows, analysis).reset_index(drop=True), cells, contrasts)
    if replacements:  # a region that the suite's own formula tests is no ordinary word, whatever is contrasted now
        responses["critical"] |= _in_contrasts(responses, cells, designs.suite_contrasts(suites, {}))
    columns = ["sentence", "match", "stimulus", "stimulus_place"]
    matches = matches.groupby(columns, sort=False)["responses"].sum().reset_index()
    return Experiment(responses, cells, contrasts, counts.reset_index(), matches)


def described(experiment: Experiment, trials: pd.DataFrame, analysis: Analysis, task: Task) -> dict[str, object]:
    return {
        "analysed": len(experiment.responses),
        "analysed_participants": len({*experiment.responses["participant"].unique()} - {""}),
        "lags": spillover(analysis, task),
        "frequency_column": _property_columns(trials, analysis).get("frequency", "").removeprefix(COVARIATE),
    }


def _property_columns(rows: pd.DataFrame, analysis: Analysis) -> dict[str, str]:
    """A formula that says `length` means the file's own column, if it has one."""
    columns = {}
    for name in ("length", "frequency"):
        chosen = getattr(analysis, name)
        column = COVARIATE + (chosen or name)
        if column in rows and pd.api.types.is_float_dtype(rows[column]):
            columns[name] = column
        elif chosen:
            raise GardenpathError(f"The human data have no column '{chosen}' of numbers, for '{name}'. Name one.")
    return columns


def _analysed_columns(rows: pd.DataFrame, analysis: Analysis) -> pd.DataFrame:
    own = [name for name in rows if name.split("_lag")[0] in ("start", "end", "length", "frequency")]
    table = rows[[*_LABELS, "rt_ms", *own]].astype({"word_index": int})
    for name in analysis.columns:
        if name in table or name.split("_lag")[0] == SURPRISAL:
            continue
        if COVARIATE + name not in rows or rows[COVARIATE + name].isna().all():
            raise GardenpathError(
                f"'analysis' names '{name}', which is no column of the human data. Check its spelling."
            )
        table[name] = rows[COVARIATE + name]
    return table


def mark(responses: pd.DataFrame, cells: pd.DataFrame, contrasts: pd.DataFrame) -> pd.DataFrame:
    """Add `critical` (in any suite), `side` (if all its suites agree) and `cluster` (the item, for sampling)."""
    here = cells[cells["after"] == 0]
    sides = here.merge(designs.sides(contrasts), validate="many_to_one")[["response", "side"]].drop_duplicates()
    side = sides.drop_duplicates("response", keep=False).set_index("response")["side"]
    return responses.assign(
        critical=_in_contrasts(responses, cells, contrasts),
        side=side.reindex(responses.index, fill_value="").astype("str"),
        cluster=_clusters(responses, here),
    )


def _in_contrasts(responses: pd.DataFrame, cells: pd.DataFrame, contrasts: pd.DataFrame) -> pd.Series:
    tested = cells[cells["after"] == 0].merge(contrasts[designs.CELL].drop_duplicates(), validate="many_to_one")
    return pd.Series(responses.index.isin(tested["response"]), responses.index)


def _clusters(responses: pd.DataFrame, cells: pd.DataFrame) -> pd.Series:
    """Sentences are one cluster if an item joins them: they were not sampled apart.

    A design that builds its sentences from parts can give one sentence to several items, which stay apart.
    """
    sentence = pd.factorize(responses["sentence"])[0]
    label = responses["item"].where(np.isin(sentence, sentence[cells["response"].to_numpy(int)]), "")
    sentence = label.groupby([sentence, label]).ngroup().to_numpy()
    count = sentence.max() + 1
    links = cells[["suite", "item"]].assign(sentence=sentence[cells["response"].to_numpy(int)])
    fillers = responses[["item"]].assign(suite="", sentence=sentence)[~np.isin(sentence, links["sentence"])]
    fillers = fillers[(fillers["item"] != "") & (fillers.groupby("sentence")["item"].transform("nunique") == 1)]
    links = pd.concat([links, fillers]).drop_duplicates()
    item = links.groupby(["suite", "item"]).ngroup().to_numpy() + count
    size = int(item.max(initial=count)) + 1
    graph = coo_matrix((np.ones(len(links)), (links["sentence"].to_numpy(int), item)), shape=(size, size))
    return pd.Series(connected_components(graph, directed=False)[1][sentence], responses.index)
