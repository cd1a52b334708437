"""From trials to a prepared experiment: the steps that do not depend on a model, in their order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from gardenpath.analyses.linking.experiment.cells import add_derived_cells, find_suite_cells, number_parts
from gardenpath.analyses.linking.experiment.design import list_predicted_cells, list_suite_contrasts
from gardenpath.analyses.linking.experiment.layout import (
    Layout,
    lay_out_contrasts,
    lay_out_factors,
    list_critical_cells_of_suites,
)
from gardenpath.analyses.linking.experiment.marking import (
    find_responses_in_cells,
    label_with_cells,
    mark_critical_responses,
)
from gardenpath.analyses.linking.experiment.matching import KEYS, NEAR, match_sentences
from gardenpath.analyses.linking.experiment.predictors import add_earlier_spans, add_word_properties, tabulate_words
from gardenpath.analyses.linking.experiment.residuals import residualise_on_length
from gardenpath.analyses.linking.experiment.tables import MIN_LAGS, SHOWN_WORDS
from gardenpath.analyses.linking.experiment.variables import (
    check_labels_as_predictors,
    find_covariate_columns,
    find_property_columns,
    warn_of_merged_groups,
)
from gardenpath.analyses.linking.planning import count_spillover_words, plan_regression
from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.analyses.linking.tables.responses import EXCLUDED_RESPONSES
from gardenpath.errors import GardenpathError, log
from gardenpath.human import exclusions
from gardenpath.human.design.settings import Design
from gardenpath.human.measures.eye_movements import EYE_MOVEMENTS, TOTAL
from gardenpath.human.measures.measure import Measure
from gardenpath.human.settings import Human, Task
from gardenpath.human.trials import split_sentences
from gardenpath.stats.accuracy import ALL
from gardenpath.stats.contrasts import CELL
from gardenpath.stimuli.suites.suite import Suite
from gardenpath.text import name_sentences
from gardenpath.variable_names import LABELS, LAG_OF, POSITIONS, WORD_PROPERTIES, name_at_lag


@dataclass(frozen=True)
class Experiment:
    """The human data as they are analysed. The module `tables` declares the tables that have no comment here."""

    responses: pd.DataFrame
    cells: pd.DataFrame
    contrasts: pd.DataFrame
    levels: pd.DataFrame
    analysed_regions: pd.DataFrame
    shown_words: pd.DataFrame
    excluded_responses: pd.DataFrame  # the rows that were left out, each with its reason
    exclusions: pd.DataFrame  # the number of rows that were left out for each reason
    sentence_matches: pd.DataFrame  # the stimulus that each sentence was taken for


def prepare_experiment(
    trials: pd.DataFrame,
    task: Task,
    suites: Sequence[Suite],
    human: Human,
    analysis: AnalysisSettings,
    designs: Sequence[Design] = (),
    replacements: Mapping[str, Sequence[str]] | None = None,
    tested_columns: Sequence[str] = (),
) -> Experiment:
    """Add the predictors, place each response in the design, and apply the exclusions.

    Args:
        trials: A row for each word or phrase of the results files, before any exclusion.
        task: The task that the times come from, which decides the default spillover.
        suites: The suites whose stimuli may have been read.
        human: The study's settings for the human data, with its exclusions.
        analysis: The study's settings for the regression.
        designs: The experiments that the study describes under `design`.
        replacements: For some suites, the formulas to test in place of their own predictions.
        tested_columns: The data's columns that are kept as predictors, although the regression lacks them.
    """
    _check_names(suites, designs)
    reason, reasons_tried = exclusions.find_reasons(trials, human)
    measure = human.get_measure(task)
    lags = count_spillover_words(analysis, measure)
    prepared_lags = max(MIN_LAGS, lags, *(LAG_OF.get(name, 0) for name in analysis.variables))
    # Predictors and cells come before the exclusions, since an excluded word still precedes the next one.
    rows = _add_predictors(trials[trials["start"] >= 0], analysis, prepared_lags)
    layout, matches = _place_in_design(rows, suites, human, designs, replacements or {})
    contrasts = layout.contrasts
    has_spillover = bool(lags or measure.default_spillover)
    cells = add_derived_cells(layout.cells, contrasts, rows, regions_after=MIN_LAGS if has_spillover else 0)
    if analysis.region_time == "sum":
        cells = number_parts(cells, rows)
        if measure.name == TOTAL.name and "skip" in rows and human.skips != "zero":
            _refuse_sums_without_skips(cells, _list_tested_cells(layout, []))
        _warn_of_unequal_regions(cells, _list_tested_cells(layout, []))
    shown_words = _list_shown_words(rows[~exclusions.mark_rows_set_aside(trials, human)[rows.index]], layout)

    further_exclusions = _find_further_exclusions(rows, matches, suites, human, analysis, lags)
    reason = _add_reasons(reason, further_exclusions)
    _warn_of_early_critical_words(rows, layout, lags)
    exclusion_counts = _count_reasons(reason, [*reasons_tried, *further_exclusions])
    rows = rows[reason[rows.index] == exclusions.KEPT]
    if rows.empty:
        listing = "; ".join(f"{name}: {count:,}" for name, count in exclusion_counts.items() if count)
        raise GardenpathError(f"No response is left to analyse ({listing}). Check the settings under 'human'.")

    cells = renumber_responses(cells, rows)
    responses = _select_columns(rows, analysis, prepared_lags, tested_columns)
    responses = mark_critical_responses(responses, cells, contrasts)
    # A region that a suite's own prediction tests is no ordinary word, even if the study contrasts another.
    tested_cells = _list_tested_cells(layout, suites)
    responses["critical"] |= find_responses_in_cells(responses, cells, tested_cells)
    tested_suites = tested_cells["suite"].unique()
    responses["filler"] = ~responses.index.isin(cells.loc[cells["suite"].isin(tested_suites), "response"])
    if analysis.residualise_length:
        responses = responses.assign(unadjusted_rt_ms=responses["rt_ms"], rt_ms=residualise_on_length(responses))
    check_labels_as_predictors(responses, plan_regression(analysis, lags, measure), tested_columns)
    warn_of_merged_groups(responses, cells, analysis)
    experiment = Experiment(
        responses=responses,
        cells=cells,
        contrasts=contrasts,
        levels=layout.levels,
        analysed_regions=layout.analysed_regions,
        shown_words=shown_words,
        excluded_responses=_list_excluded_responses(trials, reason, layout.cells),
        exclusions=exclusion_counts.reset_index(),
        sentence_matches=_count_by_sentence(matches),
    )
    _check_regions_add_up(experiment, measure, analysis)
    return experiment


def _add_predictors(rows: pd.DataFrame, analysis: AnalysisSettings, lags: int) -> pd.DataFrame:
    words = tabulate_words(split_sentences(rows).values(), rows["sentence"].dtype)
    rows = add_earlier_spans(rows, words, lags)
    return add_word_properties(rows, words, lags, analysis.language, find_property_columns(rows, analysis))


def _place_in_design(
    rows: pd.DataFrame,
    suites: Sequence[Suite],
    human: Human,
    designs: Sequence[Design],
    replacements: Mapping[str, Sequence[str]],
) -> tuple[Layout, pd.DataFrame]:
    """Return the layout of all suites and designs, and how each sentence matched the suites."""
    # Rows that the study sets aside as a kind are no part of the design, and raise no alarm about it.
    selected = rows[rows["selected"]]
    relevant = selected[~selected["practice"]] if human.exclude.practice else selected
    sentences = relevant.groupby(KEYS, sort=False).size().rename("responses").reset_index()
    matches, places = match_sentences(sentences, suites, human.near_matches)
    contrasts = list_suite_contrasts(suites, replacements)
    critical_cells = pd.concat([contrasts[CELL], list_critical_cells_of_suites(designs, suites)])
    cells = find_suite_cells(relevant, sentences, places, critical_cells)
    if suites and cells.empty:
        log.warning(
            "No sentence of the human data is in any suite, so all are fillers. Check that they belong together."
        )
    layouts = [Layout(cells, contrasts)]
    for design in designs if not relevant.empty else ():
        if design.factors:
            layouts.append(lay_out_factors(relevant, design, suites, cells))
        else:
            layouts.append(lay_out_contrasts(selected, design))
    return Layout(*(pd.concat(tables, ignore_index=True) for tables in zip(*layouts, strict=True))), matches


def _list_tested_cells(layout: Layout | Experiment, suites: Sequence[Suite]) -> pd.DataFrame:
    """Return the cells that a contrast or a suite's own prediction names, and those that a condition model analyses."""
    analysed = layout.analysed_regions.merge(layout.levels.drop_duplicates(["suite", "condition"]), on="suite")
    return pd.concat([layout.contrasts[CELL], list_predicted_cells(suites), analysed[CELL]]).drop_duplicates()


def find_regions_of_several_words(experiment: Experiment) -> pd.DataFrame:
    """Return the tested cells in which one trial has more than one response."""
    tested = _list_tested_cells(experiment, [])
    cells = number_parts(experiment.cells.merge(tested, on=CELL), experiment.responses)
    return cells[cells["n_parts"] > 1].sort_values("after", kind="stable")


def _check_regions_add_up(experiment: Experiment, measure: Measure, analysis: AnalysisSettings) -> None:
    """Neither the sum nor the mean of the words' gaze durations is the gaze duration of their region."""
    if measure.adds_up or (cells := find_regions_of_several_words(experiment)).empty:
        return
    first = cells.iloc[0]
    which = "the region" if first["after"] == 0 else "a region after"
    place = f"In '{first['suite']}', {which} '{first['region']}' has several words"
    remedy = "For a region's own value, give data with a row for each region"
    if measure.name in [each.name for each in EYE_MOVEMENTS]:
        remedy += ", or a report of fixations with the stimuli that were shown"
    if analysis.region_time == "sum":
        raise GardenpathError(
            f"{place}, and their {measure.quantity}s do not add up to the region's. Remove 'region_time: sum' to "
            f"analyse the mean over its words. {remedy}."
        )
    log.warning(f"{place}. Its value is the mean over those words, and not the region's {measure.quantity}. {remedy}.")


def _refuse_sums_without_skips(cells: pd.DataFrame, tested_cells: pd.DataFrame) -> None:
    if (cells[cells["after"] == 0].merge(tested_cells, on=CELL)["n_parts"] > 1).any():
        raise GardenpathError(
            "'region_time: sum' would leave out every region in which a word was never fixated. Under 'human', set "
            "'areas: regions' or 'skips: zero'."
        )


def _warn_of_unequal_regions(cells: pd.DataFrame, tested_cells: pd.DataFrame) -> None:
    sizes = cells.merge(tested_cells, on=CELL).groupby(["suite", "region", "after", "item"])["n_parts"].nunique()
    if (sizes > 1).any():
        suite, region, _, item = sizes.idxmax()
        log.warning(
            f"In '{suite}', the conditions of item {item} differ in the number of words in or after the region "
            f"'{region}'. A summed time then includes the extra words' own time, which surprisal does not predict."
        )


def _warn_of_early_critical_words(rows: pd.DataFrame, layout: Layout, lags: int) -> None:
    """The condition models use the same responses as the linking model, which needs each word's earlier words."""
    critical = layout.analysed_regions[layout.analysed_regions["critical"].astype(bool)]
    cells = layout.cells.merge(critical[["suite", "region"]])
    early = cells[cells["response"].isin(rows.index[(rows["start"] > 0) & (rows[name_at_lag("start", lags)] < 0)])]
    if not early.empty:
        log.warning(
            f"{len(early):,} responses in the critical region '{early['region'].iloc[0]}' are left out, since "
            f"spillover needs {lags} earlier words in the sentence. To keep them, lower 'spillover' under 'analysis'."
        )


def _list_shown_words(rows: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    cells = layout.cells
    of_rows = [name for name in SHOWN_WORDS.column_names if name not in cells]
    return cells.join(rows[of_rows], on="response", how="inner")[SHOWN_WORDS.column_names].reset_index(drop=True)


def _list_excluded_responses(trials: pd.DataFrame, reason: pd.Series, cells: pd.DataFrame) -> pd.DataFrame:
    excluded = label_with_cells(trials[reason != exclusions.KEPT], cells).assign(reason=reason)
    return excluded.filter(EXCLUDED_RESPONSES.column_names).reset_index(drop=True)


def _check_names(suites: Sequence[Suite], designs: Sequence[Design]) -> None:
    """Stop if one name would label two things in the column `suite`."""
    names = [suite.name for suite in suites]
    for design in designs:
        if design.name in names:
            raise GardenpathError(f"'design' has the name of the suite '{design.name}'. Give it another 'name'.")
    if ALL in [*names, *(design.name for design in designs)]:
        raise GardenpathError(
            f"In the results, '{ALL}' stands for the mean of all suites. Give your suite or design another 'name'."
        )


def _find_further_exclusions(
    rows: pd.DataFrame,
    matches: pd.DataFrame,
    suites: Sequence[Suite],
    human: Human,
    analysis: AnalysisSettings,
    lags: int,
) -> dict[str, pd.Index]:
    """Return the labels of the rows to leave out, for each reason that depends on the suites or on the regression."""
    excluded = {}
    if suites and human.near_matches == "exclude":
        near_matches = pd.MultiIndex.from_frame(matches.loc[matches["match"] == NEAR, KEYS])
        is_near_match = pd.MultiIndex.from_frame(rows[KEYS]).isin(near_matches)
        excluded["sentence nearly matches a stimulus"] = rows.index[is_near_match]
    if lags:
        excluded[f"fewer than {lags} earlier words, for spillover"] = rows.index[rows[name_at_lag("start", lags)] < 0]
    if analysis.residualise_length and rows["length"].isna().any():  # The user's own column may have gaps.
        excluded["no length to adjust the time for"] = rows.index[rows["length"].isna()]
    return excluded


def _add_reasons(reason: pd.Series, excluded: Mapping[str, pd.Index]) -> pd.Series:
    """Return each row's reason for exclusion. A row keeps the first reason that applies to it."""
    for name, labels in excluded.items():
        reason = reason.mask((reason == exclusions.KEPT) & reason.index.isin(labels), name)
    return reason


def _count_reasons(reason: pd.Series, reasons_tried: Sequence[str]) -> pd.Series:
    return reason.value_counts().reindex(reasons_tried, fill_value=0).rename_axis("reason").rename("rows")


def renumber_responses(cells: pd.DataFrame, kept_rows: pd.DataFrame) -> pd.DataFrame:
    """Drop the cells of excluded responses, and refer to the others by their position among the kept rows."""
    cells = cells.assign(response=kept_rows.index.get_indexer(cells["response"]))
    return cells[cells["response"] >= 0].reset_index(drop=True)


def _select_columns(rows: pd.DataFrame, analysis: AnalysisSettings, lags: int, tested: Sequence[str]) -> pd.DataFrame:
    by_lag = [name_at_lag(name, lag) for name in ("start", "end", *WORD_PROPERTIES) for lag in range(lags + 1)]
    columns = [*LABELS, *POSITIONS, "n_words", "rt_ms", *by_lag, *find_covariate_columns(rows, analysis, tested)]
    responses = rows[columns].assign(text=rows.get("text", rows["sentence"]))
    if "text" in rows:
        responses["sentence_name"] = name_sentences(rows["text"], rows["sentence_number"])
        responses["word_in_sentence"] = rows["word_in_sentence"].astype(int)
    return responses.astype({"word_index": int}).reset_index(drop=True)


def _count_by_sentence(matches: pd.DataFrame) -> pd.DataFrame:
    columns = ["sentence", "match", "stimulus", "stimulus_place"]
    return matches.groupby(columns, sort=False)["responses"].sum().reset_index()
