"""How often simulated experiments show the extra cost, when they are analysed as a study plans to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gardenpath.analyses.linking.estimates.design_matrix import find_usable_rows
from gardenpath.analyses.linking.estimates.effects import tabulate_effects
from gardenpath.analyses.linking.estimates.fitting import CannotFit, fit_linking_model, mark_rows_to_fit
from gardenpath.analyses.linking.experiment.cells import list_labelled_cells, number_parts
from gardenpath.analyses.linking.experiment.marking import mark_critical_responses
from gardenpath.analyses.linking.experiment.residuals import residualise_on_length
from gardenpath.analyses.linking.experiment.responses import renumber_responses
from gardenpath.analyses.linking.experiment.variables import check_labels_as_predictors
from gardenpath.analyses.linking.planning import DEFAULT_PREDICTORS, count_spillover_words, plan_regression
from gardenpath.analyses.linking.regression import Regression
from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.errors import GardenpathError, log
from gardenpath.human import exclusions
from gardenpath.human.measures.listing import TASKS
from gardenpath.human.settings import Human, Task
from gardenpath.materials.simulation.settings import Truth
from gardenpath.materials.simulation.simulator import Materials, simulate_experiment
from gardenpath.progress import ProgressBar
from gardenpath.prose import join_with_and
from gardenpath.stats.accuracy import ALL, compute_accuracies
from gardenpath.stats.contrasts import Contrasts
from gardenpath.variable_names import LABELS, LAG_OF, POSITIONS, WORD_PROPERTIES, name_at_lag

_SIMULATED_VARIABLES = {*LAG_OF, *LABELS, *POSITIONS}


@dataclass(frozen=True)
class PlannedAnalysis:
    """The part of a study's analysis that simulated data allow. `differences` describe the rest."""

    analysis: AnalysisSettings
    human: Human
    differences: tuple[str, ...] = ()

    @property
    def regression(self) -> Regression:
        return plan_regression(self.analysis, count_spillover_words(self.analysis, self.human.get_measure("maze")))


def plan_analysis(analysis: AnalysisSettings, human: Human | None = None) -> PlannedAnalysis:
    """Return the study's settings without those that a simulation cannot follow."""
    analysis, analysis_differences = adapt_analysis(analysis)
    human, human_differences = _adapt_human(human or Human(source=["simulated"], task="maze"))
    return PlannedAnalysis(analysis, human, (*analysis_differences, *human_differences))


def adapt_analysis(analysis: AnalysisSettings) -> tuple[AnalysisSettings, list[str]]:
    """Return the settings without the user's own columns, and how that changes them."""
    covariates = [name for name in analysis.covariates if name in _SIMULATED_VARIABLES]
    changes: dict[str, object] = {"covariates": covariates}
    differences = [f"the covariate '{name}' is not simulated" for name in analysis.covariates if name not in covariates]
    if analysis.formula:
        regression = Regression.parse(analysis.formula)
        absent = [name for name in regression.variables if name not in _SIMULATED_VARIABLES]
        if absent:
            changes |= {"formula": None, "rt_scale": "log" if regression.log_rt else analysis.rt_scale}
            differences.append(f"the default formula is used, since '{absent[0]}' is not simulated")
    for name in WORD_PROPERTIES:
        column = getattr(analysis, name)
        if column:
            differences.append(f"gardenpath's own {name} stands in for the column '{column}'")
    return analysis.model_copy(update=changes), differences


def find_task_to_simulate(human: Human) -> Task | None:
    """Return the task that a study names as its `task` or its `measure`. Any other measure is refused."""
    if not human.measure:
        return human.task
    names = [measure.name for measure in human.measures]
    if len(names) > 1 or names[0] not in TASKS:
        raise GardenpathError(
            f"Power can be simulated only for a maze or self-paced reading, and the study's 'measure' is "
            f"{join_with_and(names)}. Their noise would say nothing about eye movements, ERPs or a measure of your "
            "own. To plan such a task with these stimuli, write 'task: maze' or 'task: self_paced' in place of "
            "'measure'. Otherwise refit a pilot's responses.csv in R, and simulate from that fit."
        )
    return names[0]


def _adapt_human(human: Human) -> tuple[Human, list[str]]:
    task, differences = find_task_to_simulate(human), []
    if task == "self_paced":
        differences.append("the times and their noise are those of a maze, not of self-paced reading")
    if task is None:
        differences.append("the task is taken to be a maze, since the study sets no 'task'")
    if human.where:
        differences.append("'where' is not applied")
    if human.exclude.failed_questions:
        differences.append("no trial is left out for its comprehension question")
    # A simulated experiment has no named participants, practice items, repeated submissions or questions.
    absent = {"participants": [], "practice": False, "repeats": False, "failed_questions": False}
    exclude = human.exclude.model_copy(update=absent)
    return human.model_copy(update={"where": {}, "exclude": exclude}), differences


def analyse_simulated(rows: pd.DataFrame, contrasts: pd.DataFrame, plan: PlannedAnalysis) -> pd.DataFrame:
    """Return the effects per suite and overall of one simulated experiment, as `gardenpath run` would find them."""
    regression = plan.regression
    rows = _add_earlier_words(rows, regression).assign(marked_wrong=~rows["correct"], practice=False, n_words=1)
    rows = _label_copies_as_new_items(rows)
    cells = list_labelled_cells(rows, contrasts)
    if plan.analysis.region_time == "sum":
        cells = number_parts(cells, rows)
    reason, _ = exclusions.find_reasons(rows, plan.human)
    rows = rows[(reason == exclusions.KEPT) & find_usable_rows(rows, regression)]
    if rows.empty:
        raise CannotFit("the study's exclusions leave no response")
    cells = renumber_responses(cells, rows)
    rows = mark_critical_responses(rows.reset_index(drop=True), cells, contrasts)
    rows["filler"] = ~rows["suite"].isin(contrasts["suite"])
    if plan.analysis.residualise_length:
        rows["rt_ms"] = residualise_on_length(rows)
        rows = rows[find_usable_rows(rows, regression)]
    check_labels_as_predictors(rows, regression, ())
    fit_on = mark_rows_to_fit(rows, plan.analysis.slope_from)
    fit = fit_linking_model(rows, regression, fit_on, clustered=plan.analysis.clustered)
    weights = Contrasts(rows, cells, contrasts)
    if weights.units.empty:
        raise CannotFit("no item is read on both sides of a contrast")
    suites = tabulate_effects(weights, rows, fit, ["suite"], plan.analysis.level)
    overall = tabulate_effects(weights, rows, fit, [], plan.analysis.level)
    return pd.concat([suites, overall.assign(suite=ALL)], ignore_index=True)


def _add_earlier_words(rows: pd.DataFrame, regression: Regression) -> pd.DataFrame:
    """Add the predictors of the earlier words that the regression names. Every word has a row, in reading order."""
    trials = rows.groupby(["participant", "trial"])
    lags = {LAG_OF.get(name, 0) for name in regression.variables} - {0}
    return rows.assign(
        **{name_at_lag(name, lag): trials[name].shift(lag) for name in DEFAULT_PREDICTORS for lag in lags}
    )


def _label_copies_as_new_items(rows: pd.DataFrame) -> pd.DataFrame:
    suffix = " #" + rows["copy"].astype("str")
    return rows.assign(item=rows["suite"] + " " + rows["item"] + suffix, sentence=rows["sentence"] + suffix)


def simulate_power(source: Materials, truth: Truth, plan: PlannedAnalysis, runs: int, seed: int) -> pd.DataFrame:
    """Return the share of simulated experiments that find underprediction, corrected for the number of suites."""
    if plan.analysis.slope_from == "fillers" and source.words["suite"].isin(source.contrasts["suite"]).all():
        raise GardenpathError(
            "'slope_from: fillers' needs fillers. Add a suite that holds them and has no predictions."
        )
    if plan.differences:
        log.warning(f"The simulated analysis differs from the study's: {'; '.join(plan.differences)}.")
    rng = np.random.default_rng(seed)
    effects = []
    try:
        with ProgressBar(runs, desc="Simulating", unit="run", delay=3) as progress_bar:
            for _ in range(runs):
                effects.append(analyse_simulated(simulate_experiment(source, truth, rng), source.contrasts, plan))
                progress_bar.update(1)
    except CannotFit as reason:
        raise GardenpathError(
            f"Such an experiment cannot be analysed: {reason}. Add participants or predictions."
        ) from reason
    return _summarise_runs(pd.concat(effects), plan.analysis.level).assign(
        participants=truth.participants,
        runs=runs,
        simulated=True,
        method="mixed" if plan.regression.random else "ols",
        formula=str(plan.regression),
        level=plan.analysis.level,
        differs_from_study="; ".join(plan.differences),
    )


def _summarise_runs(effects: pd.DataFrame, level: float) -> pd.DataFrame:
    """Return each suite's power with its 95% Wilson interval, and the means of its effect and its margin of error."""
    finds_underprediction = (effects["p_adjusted"] < 1 - level) & (effects["underprediction_ms"] > 0)
    shares = compute_accuracies(effects.assign(correct=finds_underprediction, tied=False), ["suite"])
    power = shares[["suite", "accuracy", "low", "high"]].rename(columns={"accuracy": "power"})
    effects = effects.assign(margin_ms=(effects["high"] - effects["low"]) / 2)
    means = effects.groupby("suite")[["underprediction_ms", "margin_ms", "n_items"]].mean()
    return power.join(means, on="suite", validate="one_to_one")
