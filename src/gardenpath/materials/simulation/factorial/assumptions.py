"""The simulated world, put together from what the user states, what a pilot shows, and the task's defaults."""

from dataclasses import fields, replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.errors import GardenpathError, log, suggest_spelling
from gardenpath.human.measures.listing import MEASURES
from gardenpath.human.settings import Human, Task
from gardenpath.materials.simulation.factorial import effects, word_costs
from gardenpath.materials.simulation.factorial.lists import Lists, mark_effects_within, plan_lists
from gardenpath.materials.simulation.factorial.noise import Noise
from gardenpath.materials.simulation.factorial.pilot import Pilot
from gardenpath.materials.simulation.factorial.settings import TASK_DEFAULTS, PowerSettings, StatedNoise
from gardenpath.materials.simulation.factorial.simulator import Errors, RegionTruth, World
from gardenpath.materials.simulation.factorial.stimuli import Stimuli
from gardenpath.stats.arrays import Floats
from gardenpath.stats.factorial.coding import (
    code_effects,
    code_random_slopes,
    convert_to_effect_sds,
    convert_to_slope_sds,
    list_conditions,
)
from gardenpath.variable_names import SURPRISALS

_SLOPE_SDS = ("participant_slope_sd", "item_slope_sd")


def assume_world(
    settings: PowerSettings,
    task: Task,
    stimuli: Stimuli,
    human: Human,
    analysis: AnalysisSettings,
    pilot: Pilot | None,
    surprisals: pd.DataFrame | None,
) -> World:
    """Return the truth from which experiments are simulated. `surprisals` is a model's word table, if there is one."""
    in_pilot = pilot.find_factors_between_participants() if pilot else []
    lists = plan_lists(stimuli, [*settings.between_participants, *in_pilot], settings.between_items)
    errors = _choose_errors(settings.noise, task, human, pilot)
    costs = _choose_word_costs(settings.noise, task, pilot, surprisals)
    stimuli = word_costs.add_word_costs(stimuli, costs, surprisals, analysis.language)
    stated_effects = _spread_stated_effects(settings, task, stimuli)
    if not stated_effects:
        log.warning(
            "The effects are the pilot's own. An effect that looked promising in a small sample is usually too large, "
            "so this power is optimistic. State the smallest effects that would matter to you, with --effect."
        )

    regions = {}
    for region in stimuli.regions:
        if pilot:
            noise, sizes = pilot.estimate_region(region)
        else:
            n_parts = _count_parts(stimuli, region, analysis)
            noise, sizes = _scale_noise(_get_default_noise(task, stimuli), n_parts), stated_effects[region]
        noise = _apply_stated_noise(noise, settings, stimuli, lists)
        regions[region] = _plant_effects(
            stated_effects.get(region, sizes), noise, region, stimuli, lists, analysis.region_time
        )
    first = next(iter(regions))
    other_words = _scale_noise(regions[first].noise, 1 / _count_parts(stimuli, first, analysis))
    return World(task, stimuli, lists, regions, other_words, analysis.region_time == "sum", errors, costs)


def choose_regions(world: World, wanted: list[str]) -> list[str]:
    """Return the regions whose power is estimated. By default these are the critical ones and those with an effect."""
    for region in wanted:
        if region not in world.regions:
            raise GardenpathError(f"The study analyses no region '{region}'. {suggest_spelling(region, world.regions)}")
    if wanted:
        return [region for region in world.regions if region in wanted]
    return [name for name, truth in world.regions.items() if world.stimuli.regions[name] or truth.effects.any()]


def _spread_stated_effects(settings: PowerSettings, task: Task, stimuli: Stimuli) -> dict[str, Floats]:
    """Return the effects in each region, or nothing if the pilot's own are to be used."""
    if settings.means:
        sizes = effects.read_means(settings.means, stimuli)
    elif settings.effects:
        sizes = effects.read_effects(settings.effects, stimuli.factors)
    else:
        return {}
    if settings.carry_over is None:
        return effects.spread_over_regions(sizes, stimuli.regions, TASK_DEFAULTS[task].carry_over)
    runs = [len(list(run)) for is_critical, run in groupby(stimuli.regions.values()) if not is_critical]
    longest_run = max(runs, default=0)
    if any(settings.carry_over[longest_run:]):
        raise GardenpathError(
            f"--carry-over reaches further than the {longest_run} regions that are analysed after a critical one. "
            "Shorten it, or raise the design's 'regions_after'."
        )
    return effects.spread_over_regions(sizes, stimuli.regions, settings.carry_over)


def _count_parts(stimuli: Stimuli, region: str, analysis: AnalysisSettings) -> float:
    """Return how many words' times are added up in the region's time, on average."""
    if analysis.region_time == "mean":
        return 1
    return float(stimuli.words[stimuli.words["region"] == region].groupby(["item", "condition"]).size().mean())


def _get_default_noise(task: Task, stimuli: Stimuli) -> Noise:
    values = TASK_DEFAULTS[task].noise
    slope_sds = {name: convert_to_slope_sds(values[name], stimuli.factors) for name in _SLOPE_SDS}
    return Noise(**values | slope_sds)  # type: ignore[arg-type]


def _scale_noise(noise: Noise, factor: float) -> Noise:
    return replace(noise, **{name: value * factor for name, value in vars(noise).items() if name != "skew"})


def _apply_stated_noise(noise: Noise, settings: PowerSettings, stimuli: Stimuli, lists: Lists) -> Noise:
    stated = settings.noise.model_dump(include={field.name for field in fields(Noise)}, exclude_none=True)
    if settings.means:
        stated["mean_ms"] = float(np.mean(list(settings.means.values())))
    for name, between in zip(_SLOPE_SDS, (lists.between_participants, lists.between_items), strict=True):
        is_within = mark_effects_within(stimuli.factors, between)
        if name in stated and not is_within.any():
            raise GardenpathError(f"'{name}' has no effect, since every factor lies between those. Remove it.")
        slope_sds = convert_to_slope_sds(stated[name], stimuli.factors) if name in stated else getattr(noise, name)
        stated[name] = np.where(is_within, slope_sds, 0.0)
    noise = replace(noise, **stated)
    if noise.residual_sd > 2 * noise.mean_ms:
        raise GardenpathError(
            f"A residual SD of {noise.residual_sd:,.0f} ms does not fit a mean of {noise.mean_ms:,.0f} ms. Give means "
            "and noise in ms, and limit a pilot's times, as in 'rt_ms: [100, 5000]'."
        )
    if "skew" in stated and noise.skew < noise.least_skew:
        raise GardenpathError(
            f"With this mean and residual SD, a skew of {noise.skew:g} would give negative times. Raise it to "
            f"{np.ceil(noise.least_skew * 100) / 100:g} or more."
        )
    return replace(noise, skew=max(noise.skew, noise.least_skew))


def _plant_effects(sizes: Floats, noise: Noise, region: str, stimuli: Stimuli, lists: Lists, how: str) -> RegionTruth:
    condition_ms = code_effects(list_conditions(stimuli.factors), stimuli.factors) @ sizes
    if (noise.mean_ms + condition_ms).min() < noise.mean_ms / 4:
        raise GardenpathError(
            f"These effects leave a condition of '{region}' a mean of {noise.mean_ms + condition_ms.min():,.0f} ms, "
            f"where the overall mean is {noise.mean_ms:,.0f} ms. Check their sizes, or raise 'mean_ms' with --noise."
        )
    word_ms = word_costs.tabulate_by_item(stimuli, lists, region, "word_ms", how)
    surprisal_ms = word_costs.tabulate_by_item(stimuli, lists, region, "surprisal_ms", how)
    drawn_noise = word_costs.subtract_item_variance(noise, word_ms, stimuli, lists)
    return RegionTruth(
        noise=noise,
        drawn_noise=_subtract_slowness_variance(drawn_noise, condition_ms, stimuli),
        effects=sizes,
        predicted_effects=effects.compute_effects_of_means(surprisal_ms.mean().fillna(0).to_numpy(), stimuli.factors),
        condition_ms=condition_ms - word_ms.mean().fillna(0).to_numpy(),
    )


def _subtract_slowness_variance(noise: Noise, condition_ms: Floats, stimuli: Stimuli) -> Noise:
    """Return the noise with the participants' slopes that are left to draw, since slowness enlarges effects too.

    If slowness has the mean 1 and the SD c, then slowness × (effect + slope) has the variance c² effect² + (1 + c²)
    var(slope). That is to be the stated variance.
    """
    codes = code_random_slopes(list_conditions(stimuli.factors), stimuli.factors)
    sizes, c = condition_ms @ codes / (codes**2).sum(axis=0), noise.participant_sd / noise.mean_ms
    variances = (noise.participant_slope_sd**2 - (c * sizes) ** 2).clip(min=0) / (1 + c**2)
    return replace(noise, participant_slope_sd=np.sqrt(variances))


def _choose_errors(stated: StatedNoise, task: Task, human: Human, pilot: Pilot | None) -> Errors:
    errors = pilot.estimate_errors() if pilot else Errors(TASK_DEFAULTS[task].error_rate)
    exclude, is_maze = human.exclude, MEASURES[task].asks_at_each_word
    if stated.stop_at_error is not None:
        if not is_maze:
            raise GardenpathError("'stop_at_error' applies only to a maze. Remove it.")
        errors = replace(errors, stop_trial=stated.stop_at_error)
    if stated.error_rate is not None:
        acts_on_words = (is_maze or errors.marks_words) and (exclude.errors or exclude.after_error)
        if not (acts_on_words or errors.stop_trial or exclude.failed_questions or exclude.min_accuracy):
            raise GardenpathError("'error_rate' has no effect, since nothing is excluded for an error. Remove it.")
        errors = replace(errors, rate=stated.error_rate)
    if is_maze and exclude.failed_questions:
        raise GardenpathError(
            "A simulated maze has no questions, so 'exclude: failed_questions' cannot act. Remove it."
        )
    return errors


def _choose_word_costs(
    stated: StatedNoise, task: Task, pilot: Pilot | None, surprisals: pd.DataFrame | None
) -> dict[str, float]:
    defaults = TASK_DEFAULTS[task].word_costs
    costs = pilot.estimate_word_costs(surprisals) if pilot else defaults
    of_words = {name: cost for name, cost in costs.items() if name not in SURPRISALS}
    if surprisals is None:
        if stated.ms_per_bit is not None:
            raise GardenpathError("'ms_per_bit' needs a language model. Name one with --model, or remove it.")
        return of_words
    if stated.ms_per_bit is None:
        return costs
    shares = {name: cost for name, cost in defaults.items() if name in SURPRISALS}
    return of_words | {name: stated.ms_per_bit * share / sum(shares.values()) for name, share in shares.items()}


def describe_world(world: World) -> dict[str, Any]:
    """Return the assumptions as plain values, under the names by which the user can change them."""
    factors, terms = world.stimuli.factors, effects.name_effects(world.stimuli.factors)

    def name_sds_of_effects(slope_sds: Floats) -> dict[str, float]:
        return dict(zip(terms, convert_to_effect_sds(slope_sds, factors).tolist(), strict=True))

    noise = {
        region: {
            name: name_sds_of_effects(value) if name in _SLOPE_SDS else float(value)
            for name, value in vars(truth.noise).items()
        }
        for region, truth in world.regions.items()
    }
    of_surprisal = [cost for name, cost in world.word_costs.items() if name in SURPRISALS]
    return {
        "task": world.task,
        "between_participants": [factors[place].name for place in world.lists.between_participants],
        "between_items": [factors[place].name for place in world.lists.between_items],
        "noise": noise,
        "error_rate": world.errors.rate,
        "stop_at_error": world.errors.stop_trial,
        "ms_per_bit": sum(of_surprisal) if of_surprisal else None,
    }


def format_assumptions(assumed: dict[str, Any], *, from_pilot: bool) -> str:
    """Return what `describe_world` gave as text, with a column of noise for each region."""
    columns = {}
    for region, noise in assumed["noise"].items():
        column: dict[str, str] = {}
        for name, value in noise.items():
            if name in _SLOPE_SDS:
                column |= {f"{name} of {term}": f"{sd:.0f}" for term, sd in value.items()}
            else:
                column[name] = f"{value:.1f}" if name == "skew" else f"{value:.0f}"
        columns[region] = column
    source = "estimated from the pilot" if from_pilot else "the default for this task"
    lines = [f"The noise is {source}, except where you stated it:", pd.DataFrame(columns).to_string()]
    lines.append(f"error_rate: {assumed['error_rate']:.3g}")
    if assumed["stop_at_error"]:
        lines.append("A trial stops at an error.")
    if assumed["ms_per_bit"] is not None:
        lines.append(f"ms_per_bit: {assumed['ms_per_bit']:.3g}")
    for group in ("participants", "items"):
        if names := assumed[f"between_{group}"]:
            lines.append(f"Between {group}: {', '.join(names)}")
    return "\n".join(lines)
