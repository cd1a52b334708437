"""The effects that a study's models predict before there are any data, and the power to find them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from gardenpath.analyses.linking.experiment.cells import list_labelled_cells, number_parts
from gardenpath.analyses.linking.experiment.design import list_design_contrasts, list_suite_contrasts
from gardenpath.analyses.linking.settings import LinkingKeys
from gardenpath.errors import GardenpathError, log
from gardenpath.human.design.settings import Design
from gardenpath.human.settings import Task
from gardenpath.io.settings import OneOrMore, Settings
from gardenpath.materials.maze.items import list_items
from gardenpath.materials.simulation.factorial.settings import TASK_DEFAULTS, SampleSize
from gardenpath.materials.simulation.factorial.stimuli import take_stimuli_from_suites
from gardenpath.materials.simulation.planting import compute_cost_shares
from gardenpath.materials.simulation.settings import Truth
from gardenpath.materials.simulation.simulator import Materials, simulate_experiment
from gardenpath.models.options import WordBoundary
from gardenpath.models.protocol import Scorer
from gardenpath.models.surprisal import compute_word_measures, require_incremental
from gardenpath.progress import ProgressBar
from gardenpath.stats.accuracy import compute_accuracies
from gardenpath.stats.contrasts import CELL, Contrasts
from gardenpath.stats.factorial.coding import code_effects, explain_effect, list_conditions, list_effects, name_effect
from gardenpath.stats.intervals import compute_two_sided_p
from gardenpath.stimuli.formula.meaning import WHOLE_SENTENCE
from gardenpath.stimuli.suites.suite import Suite
from gardenpath.text import Sentence
from gardenpath.variable_names import LAG_OF, SURPRISAL, name_at_lag

_CONTRAST = ["suite", "contrast"]
# Only surprisal differs between the conditions here, so the true size of a contrast is the predicted one.
_MAZE = Truth(extra_cost=0, per_character=0, per_zipf=0)
# These are round values near the defaults that `gardenpath power` has for this task.
_SELF_PACED = _MAZE.model_copy(
    update={"intercept": 380, "slope": 3, "participant_sd": 120, "slope_sd": 1, "sentence_sd": 25, "noise": 0.5}
)


class PredictionSettings(Settings):
    """The arguments of `gardenpath.predict_effects`, which explains them."""

    participants: OneOrMore[SampleSize] = Field(default=[40], min_length=1)
    slope: PositiveFloat | None = None
    runs: PositiveInt = 200
    seed: NonNegativeInt = 1


class Predictor:
    """A study's stimuli and contrasts, about which one model after another is asked."""

    def __init__(self, study: LinkingKeys, suites: Sequence[Suite], task: Task, settings: PredictionSettings) -> None:
        self.study, self.task, self.settings = study, task, settings
        self.truth = _MAZE if task == "maze" else _SELF_PACED
        if settings.slope is not None:
            self.truth = self.truth.model_copy(update={"slope": settings.slope})
        self.contrasts = _list_contrasts(study, suites, task)
        if self.contrasts.empty:
            raise GardenpathError("The study predicts no effect. Give its suites 'predictions', or add a 'design'.")
        tested = [suite for suite in suites if suite.name in set(self.contrasts["suite"])]
        self.words, self.sentences = _tabulate_shown_words(tested, study.human.joiner if study.human else " ")
        self.words["cost_share"] = compute_cost_shares(self.words, self.contrasts)

    def predict(self, model: Scorer, boundary: WordBoundary) -> pd.DataFrame:
        """Return a row for each contrast and each number of participants."""
        require_incremental(model)
        words = self.words.assign(bits=compute_word_measures(model, self.sentences, boundary)["surprisal_bits"])
        words[SURPRISAL] = self._spread_over_later_words(words)
        words = self._select_tested_words(words)
        everything = words.assign(participant="")
        estimates = self._weigh(everything).estimate(everything[["bits", SURPRISAL]].to_numpy(), _CONTRAST)
        effects = estimates.groups[[*_CONTRAST, "n_items"]].assign(
            surprisal_bits=estimates.values[:, 0], predicted_ms=estimates.values[:, 1] * self.truth.slope
        )
        if untested := sorted(set(self.contrasts["contrast"]) - set(effects["contrast"])):
            log.warning(f"The contrast '{untested[0]}' has no prediction, since one of its regions has no timed word.")
        sizes = [self._simulate_power(words, effects, participants) for participants in self.settings.participants]
        table = effects.merge(pd.concat(sizes), on=_CONTRAST, validate="one_to_many")
        meanings = self.contrasts.drop_duplicates(_CONTRAST)[[*_CONTRAST, "meaning"]]
        table = table.assign(ms_per_bit=self.truth.slope, runs=self.settings.runs, simulated=True)
        return table.merge(meanings, on=_CONTRAST, validate="many_to_one")

    def _spread_over_later_words(self, words: pd.DataFrame) -> pd.Series:
        """Return the bits that each word's time pays for. In self-paced reading, most are those of earlier words."""
        costs = TASK_DEFAULTS[self.task].word_costs
        by_lag = {LAG_OF[name]: cost for name, cost in costs.items() if name == name_at_lag(SURPRISAL, LAG_OF[name])}
        bits = words["bits"].mask(words["word_index"] == 1, words["bits"].fillna(0))
        in_sentence = bits.groupby([words[name] for name in ("suite", "item", "condition")])
        total: pd.Series = sum(cost * in_sentence.shift(lag, fill_value=0) for lag, cost in by_lag.items())
        return total / sum(by_lag.values())

    def _select_tested_words(self, words: pd.DataFrame) -> pd.DataFrame:
        is_tested = pd.MultiIndex.from_frame(words[CELL]).isin(pd.MultiIndex.from_frame(self.contrasts[CELL]))
        is_tested |= words["suite"].isin(self.contrasts.loc[self.contrasts["region"] == WHOLE_SENTENCE, "suite"])
        words = words[is_tested & (words["word_index"] > 1)].reset_index(drop=True)
        if words.empty:
            raise GardenpathError("No critical region has a word beyond the sentence's first. Check the regions.")
        if (unscored := words[SURPRISAL].isna()).any():
            raise GardenpathError(
                f"A model gives no surprisal at or just before '{words.loc[unscored, 'word'].iloc[0]}', so it predicts "
                "nothing there. Remove that model from the study for now."
            )
        return words

    def _weigh(self, rows: pd.DataFrame) -> Contrasts:
        cells = list_labelled_cells(rows, self.contrasts)
        if self.study.analysis.region_time == "sum":
            cells = number_parts(cells, rows)
        return Contrasts(rows.assign(cluster=rows.groupby(["suite", "item"]).ngroup()), cells, self.contrasts)

    def _simulate_power(self, words: pd.DataFrame, effects: pd.DataFrame, participants: int) -> pd.DataFrame:
        """Return the share of simulated experiments in which each contrast is significant, with the predicted sign."""
        materials = Materials(words, self.contrasts)
        truth = self.truth.model_copy(update={"participants": participants})
        rng = np.random.default_rng([self.settings.seed, participants])
        outcomes = []
        with ProgressBar(self.settings.runs, desc="Simulating", unit="run", delay=3, mininterval=2) as progress_bar:
            for _ in range(self.settings.runs):
                rows = simulate_experiment(materials, truth, rng)
                if self.task == "maze":
                    rows = _drop_words_after_errors(rows, truth.error_rate, rng)
                rows = rows[rows["correct"]].reset_index(drop=True)
                estimates = self._weigh(rows).estimate(rows[["rt_ms", SURPRISAL]].to_numpy(), _CONTRAST)
                observed_ms, variance = estimates.values[:, 0], estimates.covariance[:, 0, 0]
                p = compute_two_sided_p(observed_ms / np.sqrt(variance), estimates.groups["df"].to_numpy())
                found = estimates.groups[_CONTRAST].assign(observed_ms=observed_ms, p=p)
                outcomes.append(effects.merge(found, how="left", on=_CONTRAST, validate="one_to_one"))
                progress_bar.update(1)
        runs = pd.concat(outcomes)
        is_found = (runs["p"] < 1 - self.study.analysis.level) & (runs["observed_ms"] * runs["predicted_ms"] >= 0)
        shares = compute_accuracies(runs.assign(correct=is_found, tied=False), _CONTRAST)
        shares = shares.rename(columns={"accuracy": "power"}).assign(participants=participants)
        return shares[[*_CONTRAST, "participants", "power", "low", "high"]]


def _drop_words_after_errors(rows: pd.DataFrame, error_rate: float, rng: np.random.Generator) -> pd.DataFrame:
    """Word i of a maze is reached only after i - 2 right choices, since the first word offers no real choice."""
    trial = rows.groupby(["participant", "trial"]).ngroup().to_numpy()
    return rows[rng.random(trial.max() + 1)[trial] < (1 - error_rate) ** (rows["word_index"] - 2)]


def _tabulate_shown_words(suites: Sequence[Suite], joiner: str) -> tuple[pd.DataFrame, list[Sentence]]:
    """Return a row for each word as participants see it, with its punctuation, and the sentences in the same order."""
    rows, sentences = [], []
    for suite in suites:
        for item in list_items(suite, "item"):
            for condition, words in item.sentences.items():
                sentence = Sentence.from_words([word.text for word in words], joiner)
                sentences.append(sentence)
                labels = (suite.name, item.name, condition, suite.conditions.index(condition), sentence.text)
                for index, (word, (start, _)) in enumerate(zip(words, sentence.spans, strict=True), 1):
                    rows.append((*labels, index, start, word.text, word.region, word.region_name))
    of_sentence = ["suite", "item", "condition", "condition_number", "sentence"]
    table = pd.DataFrame(rows, columns=[*of_sentence, "word_index", "start", "word", "region", "region_name"])
    return table.assign(length=0.0, frequency=0.0), sentences


def _list_contrasts(study: LinkingKeys, suites: Sequence[Suite], task: Task) -> pd.DataFrame:
    """Return the contrasts of the suites and of the designs, all in terms of the suites' conditions and regions."""
    tables = [list_suite_contrasts(suites, study.contrasts).assign(meaning="")]
    for design in study.design:
        suite = _find_suite(design, suites)
        names = list(suite.region_names.values())
        design = design.model_copy(
            update={"critical": [suite.region_names.get(each, each) for each in design.critical]}
        )
        table = list_design_contrasts(design, suite.conditions, names).assign(meaning="")
        if design.factors:
            table = pd.concat([table, _list_factorial_contrasts(design, study, suite, task)])
        numbers = {name: number for number, name in suite.region_names.items()}
        tables.append(table.assign(suite=suite.name, circuit=suite.circuit, region=table["region"].replace(numbers)))
    return pd.concat(tables).drop_duplicates([*_CONTRAST, "condition", "region"]).reset_index(drop=True)


def _find_suite(design: Design, suites: Sequence[Suite]) -> Suite:
    named = [design.suite] if design.suite else [str(name) for name in design.where.get("suite", [])]
    fitting = [suite for suite in suites if len(suite.conditions) > 1 and (not named or suite.name in named)]
    if len(fitting) != 1 or set(design.where) - {"suite"} or design.region != "region":
        raise GardenpathError(
            f"{design.place}: without data, its sentences and regions must be those of one whole suite. Name that "
            "with 'where: {suite: NAME}', and remove any other 'where' and 'region'."
        )
    return fitting[0]


def _list_factorial_contrasts(design: Design, study: LinkingKeys, suite: Suite, task: Task) -> pd.DataFrame:
    """Return each main effect and interaction as a weighted sum of the conditions' means."""
    design = design.model_copy(update={"suite": suite.name})

    stimuli = take_stimuli_from_suites([suite], design, [design], task, study.analysis.language)
    if set(stimuli.conditions) - set(suite.conditions):
        raise GardenpathError(
            f"{design.place}: its factors do not follow from the suite's conditions, as when one lies between items. "
            "`gardenpath power` can simulate such a design."
        )
    factors = stimuli.factors
    codes = code_effects(list_conditions(factors), factors)
    # The means are X b, where X holds 1 and the codes. So the effects b are the inverse of X times the means.
    weights = np.linalg.inv(np.column_stack([np.ones(len(codes)), codes]))[1:].round(12)
    rows = [
        (f"{region}: {name_effect(effect, factors)}", region, condition, weight, explain_effect(effect, factors))
        for region in design.critical
        for effect, of_effect in zip(list_effects(factors), weights, strict=True)
        for condition, weight in zip(stimuli.conditions, of_effect, strict=True)
        if weight != 0
    ]
    return pd.DataFrame(rows, columns=["contrast", "region", "condition", "weight", "meaning"])
