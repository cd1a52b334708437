"""What a pilot's data say about the noise, the errors and the effects of an experiment."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gardenpath.analyses.factorial.trials import TRIAL, FactorialExperiment, select_experiment
from gardenpath.analyses.linking.experiment.marking import label_with_cells
from gardenpath.analyses.linking.experiment.predictors import add_surprisal
from gardenpath.analyses.linking.experiment.responses import Experiment, prepare_experiment
from gardenpath.analyses.linking.planning import DEFAULT_PREDICTORS
from gardenpath.analyses.linking.settings import LinkingKeys
from gardenpath.errors import GardenpathError, log
from gardenpath.human import exclusions, questions
from gardenpath.human.design.settings import Design
from gardenpath.human.measures.listing import MEASURES
from gardenpath.human.settings import Human, Task
from gardenpath.human.trials import read_trials
from gardenpath.materials.simulation.factorial.lists import find_between_factors
from gardenpath.materials.simulation.factorial.noise import Noise, match_residuals
from gardenpath.materials.simulation.factorial.simulator import Errors
from gardenpath.materials.simulation.factorial.stimuli import Stimuli, collect_stimuli
from gardenpath.stats.arrays import Floats
from gardenpath.stats.factorial.model import CannotEstimate, fit_condition_model
from gardenpath.stimuli.suites.suite import Suite
from gardenpath.variable_names import name_at_lag

_ENOUGH_PARTICIPANTS = 20


@dataclass(frozen=True)
class Pilot:
    """A study's human data, after its exclusions."""

    task: Task
    human: Human
    trials: pd.DataFrame  # before the exclusions
    experiment: Experiment
    factorial: FactorialExperiment

    def collect_stimuli(self) -> Stimuli:
        return collect_stimuli(self.trials, self.experiment, self.factorial)

    def find_factors_between_participants(self) -> list[str]:
        observations = self.factorial.describe_trials(self.factorial.shown_words)
        return find_between_factors(observations.factors, observations.levels, observations.participant)

    def estimate_region(self, region: str) -> tuple[Noise, Floats]:
        """Return a region's noise and its effects, from the condition model of its raw and its log times."""
        times = self.factorial.measure_regions(self.experiment.responses[["rt_ms"]]).dropna()
        times = times[(times["region"] == region) & (times["rt_ms"] > 0)]
        observations, rt_ms = self.factorial.describe_trials(times), times["rt_ms"].to_numpy(float)
        try:
            raw, logged = (fit_condition_model(observations, values) for values in (rt_ms, np.log(rt_ms)))
            if len(raw.structure.slopes) < 2:
                raise CannotEstimate("there are too few participants or items")
        except CannotEstimate as reason:
            raise GardenpathError(
                f"The pilot does not show the noise of the region '{region}', since {reason}. Leave out --pilot."
            ) from reason
        (participant_sd, participant_slope_sd), (item_sd, item_slope_sd) = raw.list_random_sds().values()
        mean_ms, between_sd = float(raw.result.beta[0]), float(np.hypot(participant_sd, item_sd))
        limits = self._find_limits(region)
        residual_sd, skew = match_residuals(mean_ms, between_sd, raw.result.sigma, logged.result.sigma, limits)
        noise = Noise(mean_ms, participant_sd, item_sd, participant_slope_sd, item_slope_sd, residual_sd, skew)
        return noise, raw.estimates

    def _find_limits(self, region: str) -> tuple[float, float]:
        """Return the study's limits for the time of a word, as limits for this region's mean or sum."""
        cells, (low, high) = self.factorial.cells, self.human.limits
        n_parts = cells.loc[cells["region"] == region, "n_parts"].mean() if "n_parts" in cells else 1
        return (low or 0) * n_parts, (high or np.inf) * n_parts

    def estimate_errors(self) -> Errors:
        trials = self.trials[~exclusions.mark_rows_set_aside(self.trials, _keep_poor_answers(self.human))]
        if not MEASURES[self.task].asks_at_each_word:
            answers = questions.judge_trials(trials.drop_duplicates(["participant", "trial"])).dropna()
            return Errors(float(1 - answers.mean()) if len(answers) else 0.0, marks_words=trials["marked_wrong"].any())
        trials = trials[trials["start"] > 0].sort_values(["participant", "trial", "start"])
        is_answered = trials["rt_ms"].notna() | trials["marked_wrong"]
        answered = trials[is_answered]
        # A maze that stops at an error leaves no later answer in that trial.
        is_last_answer = ~answered.duplicated(["participant", "trial"], keep="last")
        stops = is_last_answer[answered["marked_wrong"]].mean() > 0.9
        return Errors(float(answered["marked_wrong"].mean()), stop_trial=bool(stops))

    def estimate_word_costs(self, surprisals: pd.DataFrame | None) -> dict[str, float]:
        """Return the ms per unit of each predictor, by least squares within participants and within cells."""
        rows = self.experiment.responses
        if surprisals is not None:
            rows = add_surprisal(rows, surprisals)
        lags = range(MEASURES[self.task].default_spillover + 1)
        names = [name_at_lag(name, lag) for lag in lags for name in DEFAULT_PREDICTORS if name in rows]
        rows = label_with_cells(rows, self.factorial.cells).dropna(subset=names)
        cell = (rows["condition"] + " " + rows["region"]).where(rows["region"].isin(self.factorial.regions), "")
        values = rows[["rt_ms", *names]]
        for group in (rows["participant"], cell):
            values = values - values.groupby(group).transform("mean")
        costs, *_ = np.linalg.lstsq(values[names], values["rt_ms"], rcond=1e-8)
        return dict(zip(names, costs.tolist(), strict=True))


def read_pilot(study: LinkingKeys, design: Design, suites: Sequence[Suite]) -> Pilot:
    """Read the study's human data.

    Each simulated experiment is trimmed at `rt_sd` and residualised on length if the study asks for that. The pilot
    is not, or its noise would be reduced twice.
    """
    assert study.human is not None
    human = study.human.model_copy(update={"exclude": study.human.exclude.model_copy(update={"rt_sd": None})})
    analysis = study.analysis.model_copy(update={"residualise_length": False})
    trials = read_trials(human, study.design, analysis.columns, load_suites=lambda: suites)
    task = trials.summary["task"]
    experiment = prepare_experiment(trials.rows, task, suites, human, analysis, study.design, study.contrasts)
    factorial = select_experiment(experiment, design)
    if trials.summary["simulated"]:
        log.warning("The pilot's own data are simulated, so its noise is not that of people.")
    _warn_of_little_data(factorial)
    return Pilot(task, human, trials.rows, experiment, factorial)


def _warn_of_little_data(factorial: FactorialExperiment) -> None:
    trials = factorial.cells[factorial.cells["region"].isin(factorial.regions)].drop_duplicates(TRIAL)
    if (count := trials["participant"].nunique()) < _ENOUGH_PARTICIPANTS:
        log.warning(
            f"The pilot has only {count} participants, so its noise is a rough estimate. Try larger values too, with "
            "--noise."
        )
    for group in ("participant", "item"):
        if trials.groupby([group, "condition"]).size().median() < 2:
            log.warning(
                f"The pilot has about one trial for each {group} in each condition, so its slopes by {group} can "
                f"hardly be told from the residual. State '{group}_slope_sd' and 'residual_sd' with --noise."
            )


def _keep_poor_answers(human: Human) -> Human:
    return human.model_copy(update={"exclude": human.exclude.model_copy(update={"failed_questions": False})})
