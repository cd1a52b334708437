"""Many simulated experiments, each analysed by the code that analyses a study, and how often they find each effect."""

import logging
import multiprocessing
import os
import signal
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from gardenpath.analyses.factorial import tables
from gardenpath.analyses.factorial.observed import RAW, fit_measure
from gardenpath.analyses.factorial.predicted import predict_experiments
from gardenpath.analyses.factorial.trials import select_experiment
from gardenpath.analyses.linking.experiment.responses import Experiment, prepare_experiment
from gardenpath.analyses.linking.planning import count_spillover_words
from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.errors import GardenpathError, log
from gardenpath.human.design.settings import Design
from gardenpath.human.measures.listing import TASKS
from gardenpath.human.settings import Human
from gardenpath.io.contracts import Column, TableContract
from gardenpath.materials.simulation.factorial.effects import name_effects
from gardenpath.materials.simulation.factorial.simulator import World, simulate_trials
from gardenpath.materials.simulation.factorial.stimuli import SPAN
from gardenpath.progress import ProgressBar
from gardenpath.stats.accuracy import compute_accuracies
from gardenpath.stats.factorial.coding import explain_effect, list_effects

CONDITION, UNDERPREDICTION = "condition", "underprediction"
_TEST = ["region", "term", "test", "scale"]
_SIZE = ["participants", "items"]
_RUNS_BEFORE_GIVING_UP = 5
_MAX_NOTES = 5

POWER = TableContract(
    name="power",
    row="How often one test finds one effect, in SIMULATED experiments of one size.",
    key=(*_TEST, *_SIZE),
    columns=(
        Column("region", str, "The region."),
        Column("term", str, "A main effect or an interaction, named as in condition_effects.csv."),
        Column("test", str, "condition for the effect itself, or underprediction for what surprisal leaves of it."),
        Column("scale", str, "Whether raw or log times were analysed."),
        Column("participants", int, "The number of participants in all."),
        Column("items", int, "The number of items, each of which every participant reads once."),
        Column("power", float, "The share of all runs that are significant in the direction of the effect."),
        Column("low", float, "The lower end of the 95% Wilson interval of that share."),
        Column("high", float, "Its upper end."),
        Column("true_ms", float, "The true size of what is tested, on raw times."),
        Column("estimate", float, "The mean of the runs' estimates, on the row's scale."),
        Column("runs", int, "The number of simulated experiments."),
        Column("failed", int, "The number of those in which the model could not be fitted. They found nothing."),
        Column("meaning", str, "What is subtracted from what."),
        Column("experiment", str, "The name of the design."),
        Column("level", float, "The study's confidence level. An effect is significant if p is below 1 minus this."),
        Column("simulated", bool, "Always true."),
        Column("differs_from_study", str, "How the simulated analysis differs from the study's, if it does."),
    ),
)


@dataclass(frozen=True)
class Plan:
    """What is simulated, and how it is analysed. Underprediction is tested if there are `surprisals`."""

    world: World
    design: Design  # as it applies to the simulated trials; its critical regions are those that are tested
    human: Human
    analysis: AnalysisSettings
    scales: tuple[str, ...]
    surprisals: pd.DataFrame | None
    differences: tuple[str, ...]


class _Run(NamedTuple):
    participants: int
    items: int
    number: int


class _Outcome(NamedTuple):
    tests: pd.DataFrame  # a row for each test that could be made, with its estimate and p
    notes: list[str]


def simulate_power(plan: Plan, sizes: Sequence[tuple[int, int]], runs: int, seed: int, jobs: int) -> pd.DataFrame:
    """Return the table `POWER`. Each size is a number of participants and a number of items."""
    # The sizes take turns, so that the time left is estimated well from the start.
    schedule = [_Run(*size, number) for number, size in product(range(runs), sorted(sizes, reverse=True))]
    results, notes = [], []
    with (
        ProgressBar(len(schedule), desc="Simulating", unit="run", delay=2, smoothing=0) as progress_bar,
        closing(_run_all(plan, schedule, seed, jobs)) as outcomes,
    ):
        for count, (run, outcome) in enumerate(zip(schedule, outcomes, strict=True), 1):
            notes += [note for note in outcome.notes if note not in notes]
            if not outcome.tests.empty:
                results.append(outcome.tests.assign(**run._asdict()))
            if not results and count == min(runs, _RUNS_BEFORE_GIVING_UP) * len(sizes):
                raise GardenpathError(f"No simulated experiment could be analysed. {' '.join(notes[:2])}")
            progress_bar.update(1)
    for note in notes[:_MAX_NOTES]:
        log.warning(f"In a simulated experiment: {note}")
    return _summarise_runs(plan, schedule, pd.concat(results))


def _run_all(plan: Plan, schedule: Sequence[_Run], seed: int, jobs: int) -> Generator[_Outcome, None, None]:
    run_one = partial(_run_experiment, plan, seed)
    if jobs == 1:
        yield from map(run_one, schedule)
        return
    pool = ProcessPoolExecutor(min(jobs, len(schedule)), multiprocessing.get_context("spawn"), _ignore_interrupts)
    try:
        with _limit_threads_of_new_processes():
            outcomes = pool.map(run_one, schedule)
        yield from outcomes
    finally:
        pool.shutdown(cancel_futures=True)


def _ignore_interrupts() -> None:
    """Leave Ctrl-C to the main process, so that the workers print no tracebacks."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _limit_threads_of_new_processes() -> Iterator[None]:
    """Each worker would otherwise start a thread for every core."""
    unset = [name for name in ("OMP_NUM_THREADS", "RAYON_NUM_THREADS") if name not in os.environ]
    os.environ.update(dict.fromkeys(unset, "1"))
    try:
        yield
    finally:
        for name in unset:
            del os.environ[name]


def _run_experiment(plan: Plan, seed: int, run: _Run) -> _Outcome:
    """Each run has its own random numbers, so neither the other sizes nor the number of processes change it."""
    trials = simulate_trials(plan.world, run.participants, run.items, np.random.default_rng([seed, *run]))
    notes = []

    def hold_back(record: logging.LogRecord) -> bool:
        notes.append(record.getMessage())
        return False

    log.addFilter(hold_back)
    try:
        return _Outcome(analyse_trials(trials, plan), notes)
    except GardenpathError as error:
        return _Outcome(pd.DataFrame(), [str(error), *notes])
    finally:
        log.removeFilter(hold_back)


def analyse_trials(trials: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    """Return the estimate and the p-value of each test, as condition_effects.csv and predicted_effects.csv would."""
    experiment = prepare_experiment(trials, plan.world.task, [], plan.human, plan.analysis, [plan.design])
    factorial = select_experiment(experiment, plan.design)
    times = factorial.measure_regions(experiment.responses[["rt_ms"]])
    tests = []
    for region, scale in product(plan.design.critical, plan.scales):
        fitted = fit_measure(factorial, times, region, scale, plan.analysis.level, TASKS[plan.world.task])
        if tables.CONDITION_EFFECTS.name in fitted:
            tests.append(fitted[tables.CONDITION_EFFECTS.name].assign(test=CONDITION))
    if plan.surprisals is not None:
        experiment, words = _prepare_for_linking(experiment, trials, plan.surprisals)
        lags = count_spillover_words(plan.analysis, TASKS[plan.world.task])
        predicted = predict_experiments("the model", experiment, [plan.design], words, plan.analysis, lags)
        if tables.PREDICTED_EFFECTS.name in predicted:
            remaining = predicted[tables.PREDICTED_EFFECTS.name].rename(columns={"remaining_ms": "estimate"})
            tests.append(remaining.assign(test=UNDERPREDICTION, scale=RAW))
    return pd.concat(tests)[[*_TEST, "estimate", "p"]] if tests else pd.DataFrame()


def _prepare_for_linking(
    experiment: Experiment, trials: pd.DataFrame, surprisals: pd.DataFrame
) -> tuple[Experiment, pd.DataFrame]:
    """Mark as critical all that the whole study tests, and give each copy of a sentence a name of its own."""
    responses = experiment.responses
    tested = pd.MultiIndex.from_frame(trials.loc[trials["tested"], SPAN])
    copies = responses[["sentence", "item"]].drop_duplicates()
    words = copies.merge(surprisals.astype({"sentence": "str"}), on="sentence")
    responses = responses.assign(
        critical=pd.MultiIndex.from_frame(responses[SPAN]).isin(tested),
        sentence=responses["sentence"] + " #" + responses["item"],
    )
    return replace(experiment, responses=responses), words.assign(sentence=words["sentence"] + " #" + words["item"])


def _list_tests(plan: Plan) -> pd.DataFrame:
    """Return each test with its true size, and the `effect_ms` whose sign a finding must have."""
    factors, rows = plan.world.stimuli.factors, []
    meanings = [explain_effect(effect, factors) for effect in list_effects(factors)]
    for region in plan.design.critical:
        truth = plan.world.regions[region]
        for term, meaning, size, predicted in zip(
            name_effects(factors), meanings, truth.effects, truth.predicted_effects, strict=True
        ):
            rows += [(region, term, CONDITION, scale, size, size, meaning) for scale in plan.scales]
            if plan.surprisals is not None:
                rows.append((region, term, UNDERPREDICTION, RAW, size - predicted, size, meaning))
    return pd.DataFrame(rows, columns=[*_TEST, "true_ms", "effect_ms", "meaning"])


def _summarise_runs(plan: Plan, schedule: Sequence[_Run], results: pd.DataFrame) -> pd.DataFrame:
    """A test that a run could not make stays among the runs, as one that found nothing."""
    keys = [*_TEST, *_SIZE]
    runs = _list_tests(plan).merge(pd.DataFrame(sorted(schedule)), how="cross")
    runs = runs.merge(results, how="left", on=[*keys, "number"], validate="one_to_one")
    is_found = (runs["p"] < 1 - plan.analysis.level) & (runs["estimate"] * runs["effect_ms"] >= 0)
    shares = compute_accuracies(runs.assign(correct=is_found, tied=False), keys)
    means = (
        runs.assign(failed=runs["p"].isna())
        .groupby(keys)
        .agg(
            true_ms=("true_ms", "first"),
            estimate=("estimate", "mean"),
            failed=("failed", "sum"),
            meaning=("meaning", "first"),
        )
    )
    table = shares.rename(columns={"accuracy": "power", "n_items": "runs"}).join(means, on=keys, validate="one_to_one")
    table = table.assign(
        experiment=plan.design.name,
        level=plan.analysis.level,
        simulated=True,
        differs_from_study="; ".join(plan.differences),
    )[POWER.column_names]
    if table["failed"].any():
        log.warning("Some models could not be fitted. The column 'failed' counts them, and they count as no finding.")
    POWER.check(table)
    return table
