"""From a study and the user's options to the plan of a simulation."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd

from gardenpath.analyses.factorial.observed import LOG, RAW
from gardenpath.analyses.linking.settings import AnalysisSettings, LinkingKeys
from gardenpath.errors import GardenpathError, log, suggest_spelling
from gardenpath.human.design.settings import Design
from gardenpath.human.settings import Human, Task
from gardenpath.human.trials import split_sentences
from gardenpath.io.settings import validate_settings
from gardenpath.materials.simulation.factorial.assumptions import assume_world, choose_regions
from gardenpath.materials.simulation.factorial.pilot import Pilot, read_pilot
from gardenpath.materials.simulation.factorial.power import Plan
from gardenpath.materials.simulation.factorial.settings import TASK_DEFAULTS, PowerSettings
from gardenpath.materials.simulation.factorial.stimuli import (
    Stimuli,
    make_placeholder_stimuli,
    take_stimuli_from_suites,
)
from gardenpath.materials.simulation.power import adapt_analysis, find_task_to_simulate
from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.text import Sentence

ScoreSentences = Callable[[Sequence[Sentence]], pd.DataFrame]  # gives a model's word table


def plan_simulation(study: LinkingKeys | None, settings: PowerSettings, score: ScoreSentences | None) -> Plan:
    """Return the plan. Without a study, the times get the default exclusions and analysis."""
    design = _choose_design(study, settings)
    human = study.human if study and study.human else Human(source=["simulated"])
    analysis = study.analysis if study else AnalysisSettings()
    if settings.method and not score:
        raise GardenpathError("--method is that of the linking model, which needs --model. Add that, or remove it.")
    task, stimuli, pilot = _find_stimuli(study, design, settings, human)
    _check_choices_can_act(stimuli, settings, human, analysis, has_model=score is not None)

    surprisals = None
    if score:
        surprisals = score(list(split_sentences(pd.concat([stimuli.words, stimuli.fillers])).values()))
    elif not (analysis.residualise_length or human.exclude.rt_sd or human.exclude.min_accuracy):
        stimuli = replace(stimuli, fillers=stimuli.fillers.head(0))  # They could not change any result.
    world = assume_world(settings, task, stimuli, human, analysis, pilot, surprisals)

    analysis, differences = _adapt_linking(analysis, settings, study, has_model=score is not None)
    if design.where and not (pilot or settings.factors):
        n_items = stimuli.words["item"].nunique()
        differences.append(f"the design's 'where' needs human data, so all {n_items} items of its suite are used")
    if differences:
        log.warning(f"The simulated analysis differs from the study's: {'; '.join(differences)}.")
    simulated_design = Design(
        name=design.name,
        factors=design.factors,
        reference={factor.name: factor.levels[0] for factor in stimuli.factors},
        critical=choose_regions(world, settings.regions),
        regions_after=0,
        correlations=design.correlations,
    )
    # The numbers of participants and items are those that are left after these rules.
    exclude = human.exclude.model_copy(update={"participants": [], "practice": False, "repeats": False})
    human = human.model_copy(update={"where": {}, "exclude": exclude})
    scales = (settings.scale,) if settings.scale else (RAW, LOG)
    return Plan(world, simulated_design, human, analysis, scales, surprisals, tuple(differences))


def _choose_design(study: LinkingKeys | None, settings: PowerSettings) -> Design:
    if study is None:
        if not settings.factors:
            raise GardenpathError("Name a study file, or give each factor's levels, as in --factor grammar=good,bad.")
        entry = {"name": settings.experiment, "factors": list(settings.factors), "critical": "critical"}
        return validate_settings(Design, entry, "The options")
    designs = {design.name: design for design in study.factorial_designs}
    if not designs:
        raise GardenpathError(
            "The study has no 'design' with 'factors'. Add one. For the predictions of suites, use "
            "`gardenpath simulate --power`."
        )
    if settings.experiment is None and len(designs) > 1:
        raise GardenpathError(f"The study has several experiments: {', '.join(designs)}. Choose one with --experiment.")
    name = settings.experiment or next(iter(designs))
    if name not in designs:
        raise GardenpathError(f"The study has no factorial experiment '{name}'. {suggest_spelling(name, designs)}")
    return designs[name]


def _find_stimuli(
    study: LinkingKeys | None, design: Design, settings: PowerSettings, human: Human
) -> tuple[Task, Stimuli, Pilot | None]:
    task_of_study = find_task_to_simulate(human)
    if study and settings.pilot:
        pilot = read_pilot(study, design, read_suites(study.suites))
        return _choose_task(settings.task, pilot.task), pilot.collect_stimuli(), pilot
    task = _choose_task(settings.task, task_of_study)
    if settings.factors:
        return task, make_placeholder_stimuli(settings.factors, design, task), None
    if study is None or not study.suites:
        raise GardenpathError(
            "The study has no 'suites' to show its conditions. Add the stimuli there, take them from its human data "
            f"with --pilot, or give each factor's levels, as in --factor {design.factors[0]}=LEVEL,LEVEL."
        )
    suites = read_suites(study.suites)
    return task, take_stimuli_from_suites(suites, design, study.factorial_designs, task, study.analysis.language), None


def _choose_task(stated: Task | None, of_study: Task | None) -> Task:
    task = stated or of_study
    if task is None:
        raise GardenpathError("The noise depends on the task. Add --task maze or --task self_paced.")
    if of_study not in (None, task):
        raise GardenpathError(f"The study's task is {of_study}, and not {task}. Remove --task, or change the study.")
    if task not in TASK_DEFAULTS:
        raise GardenpathError(f"The task {task} cannot be simulated. Choose from: {', '.join(TASK_DEFAULTS)}.")
    return task


def _check_choices_can_act(
    stimuli: Stimuli, settings: PowerSettings, human: Human, analysis: AnalysisSettings, *, has_model: bool
) -> None:
    needs_words = {
        "--model": has_model,
        "'residualise_length'": analysis.residualise_length,
        "'exclude: words_with'": bool(human.exclude.words_with),
    }
    for name, is_used in needs_words.items():
        if is_used and settings.factors:
            raise GardenpathError(f"{name} needs real sentences. Use a study's 'suites' or --pilot, and not --factor.")
    if has_model and analysis.slope_from == "fillers" and stimuli.fillers.empty:
        raise GardenpathError("'slope_from: fillers' needs fillers, and there are none. Add a suite that holds them.")


def _adapt_linking(
    analysis: AnalysisSettings, settings: PowerSettings, study: LinkingKeys | None, *, has_model: bool
) -> tuple[AnalysisSettings, list[str]]:
    """Return the settings that simulated data allow, and how they change the tests that are made."""
    adapted, differences = adapt_analysis(analysis)
    changes = {"frequency": None, "length": None, "method": settings.method or analysis.method}
    if not has_model:  # Of the linking model's settings, only the words' length then matters, and only for residuals.
        differences = []
        if analysis.residualise_length and analysis.length:
            differences.append(f"gardenpath's own length stands in for the column '{analysis.length}'")
    elif changes["method"] != analysis.method:
        differences.append(f"the method is {settings.method}, not {analysis.method}")
    if has_model and study and len(study.design) > 1 and analysis.slope_from != "non_critical":
        differences.append("the other experiments, which enter the slope, have no effects beyond their words")
    return adapted.model_copy(update=changes), differences
