"""Reading human data, and simulating it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

import numpy as np
import pandas as pd

from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.api.models import Model, open_model
from gardenpath.api.sources import drop_unset, list_sources, load_study_if_named, read_named_suites
from gardenpath.errors import GardenpathError
from gardenpath.human import exclusions, questions, trials
from gardenpath.human.measures.settings import MeasureSettings
from gardenpath.human.settings import Human, ReadingOptions
from gardenpath.io.files import Paths
from gardenpath.io.settings import validate_settings
from gardenpath.io.tables import write_csv
from gardenpath.materials.simulation.settings import Truth, TruthOptions
from gardenpath.models import surprisal
from gardenpath.pipeline.folder import MARKER
from gardenpath.prose import join_with_and
from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.text import name_sentences

if TYPE_CHECKING:
    from gardenpath.materials.simulation.simulator import Materials

_SIMULATED_COLUMNS = [
    "participant",
    "trial",
    "sentence",
    "word_index",
    "word",
    "rt_ms",
    "correct",
    "suite",
    "item",
    "condition",
    "region",
    "simulated",
]


def read_trials(
    files: Paths,
    *,
    columns: Mapping[str, str] | None = None,
    key: str | Path | None = None,
    **options: Unpack[ReadingOptions],
) -> pd.DataFrame:
    """Read the results files of a reading experiment into one tidy table.

    Args:
        files: Results files, folders or globs, or one study file.
        columns: The file's own column for each role that is not recognised, as in `{"rt_ms": "RT_first"}`.
        key: A new CSV file, for the list that links the participants' pseudonyms to their identifiers.
        **options: Other keys of a study's `human` entry, such as `task`, `index_from`, `rt_unit`, `decimal` and
            `sheet`. For files without their sentences, `stimuli` names a table of item, condition and sentence.
            For a study with several measures, `measure` chooses one.

    Returns:
        A row for each word or phrase, with pseudonyms and before any exclusion. The table's `attrs["summary"]` says
        how the files were read, and gives the accuracy of answers to comprehension questions.

    Example:
        >>> trials = gardenpath.read_trials("human_data/demo_simulated.tsv.gz")
        >>> trials.attrs["summary"]["participants"]
        32
    """
    study = load_study_if_named(files)
    if study is None:
        entry = {"source": list_sources(files), "columns": dict(columns or {})}
    elif study.human:
        human = study.human
        if chosen := _choose_measure(human, options.get("measure")):
            human, options["measure"] = human.keep_measure(chosen), None
        entry = human.model_dump() | {"columns": human.columns | dict(columns or {})}
    else:
        raise GardenpathError(
            f"The study {list_sources(files)[0]} has no 'human' entry. Add one, or name the results file."
        )
    settings = validate_settings(Human, entry | drop_unset(options), "The options")
    suites = study.suites if study else []
    read = trials.read_trials(settings, study.design if study else (), load_suites=lambda: read_suites(suites))
    if key is not None:
        write_key(read.key, Path(key))
    exclusions.find_reasons(read.rows, settings)  # for its warnings about the times that an analysis would keep
    table = read.rows[list(trials.PUBLIC_COLUMNS)]
    if read.text_words is not None:
        names = name_sentences(read.rows["text"], read.rows["sentence_number"])
        table = table.assign(sentence=names.fillna(read.rows["text"]), text=read.rows["text"])
    answers = read.summary.get("questions")
    if answers and answers["scored"] and not answers["in_column_correct"]:
        table = table.assign(question_correct=questions.judge_trials(read.rows))
    if "measure" in read.summary:
        table = table.rename(columns={"rt_ms": read.summary["measure"]["column"]})
    table.attrs["summary"] = read.summary
    return table


def _choose_measure(human: Human, name: str | Mapping[str, object] | None) -> MeasureSettings | None:
    """Return the study's own entry for the measure with this name, since that may give its column and its unit."""
    if name is None and len(human.measure) > 1:
        names = [entry.name for entry in human.measure]
        raise GardenpathError(
            f"The study has the measures {join_with_and(names)}, and this table has room for one. Choose it with "
            f"'measure', as in --measure {names[0]}."
        )
    return next((entry for entry in human.measure if entry.name.lower() == str(name).lower()), None)


def write_key(key: pd.DataFrame, path: Path) -> None:
    if path.exists():
        raise GardenpathError(f"{path} exists already. Name a new file for the key.")
    for folder in path.resolve().parents:
        if (folder / MARKER).exists():
            raise GardenpathError(
                f"{path} would lie among the results in {folder}, which get shared. Keep the key elsewhere."
            )
    write_csv(key, path)
    path.chmod(0o600)


def simulate_trials(
    model: Model | str | Path, suites: Paths, *, seed: int = 1, **truth: Unpack[TruthOptions]
) -> pd.DataFrame:
    """Make a SIMULATED maze experiment on some suites, whose participants follow a model's surprisal.

    Args:
        model: A model from `load_model`, or anything that `load_model` opens.
        suites: Dataset names, files or folders of suites, or one study file.
        seed: The seed of the random numbers.
        **truth: What is true of the simulated world. The main keys are `participants`, `items` (per suite), `slope`
            (in ms per bit), and `extra_cost`, which is the size in ms of each contrast beyond what its words explain.

    Returns:
        A row for each word that a participant read, in the form that `read_trials` reads.

    Example:
        >>> trials = gardenpath.simulate_trials("distilbert/distilgpt2", "config/demo/suites", participants=8)
        >>> trials["participant"].nunique()
        8
    """
    from gardenpath.materials.simulation import simulator  # slow to import

    settings = validate_settings(Truth, drop_unset(truth), "The options")
    rows = simulator.simulate_experiment(_prepare_materials(model, suites), settings, np.random.default_rng(seed))
    if rows["copy"].any():
        suite = rows.loc[rows["copy"] > 0, "suite"].iloc[0]
        raise GardenpathError(
            f"The suite '{suite}' has fewer than {settings.items} items. Ask for fewer, or write more."
        )
    return rows[_SIMULATED_COLUMNS]


def estimate_power(
    model: Model | str | Path,
    suites: Paths,
    *,
    runs: int = 200,
    seed: int = 1,
    method: Literal["mixed", "ols"] | None = None,
    **truth: Unpack[TruthOptions],
) -> pd.DataFrame:
    """Estimate how often an experiment would find underprediction, by analysing many SIMULATED ones.

    Args:
        model: A model from `load_model`, or anything that `load_model` opens.
        suites: Dataset names, files or folders of suites, or one study file. With a study, each experiment is
            analysed with that study's exclusions and `analysis`. Otherwise it is analysed by least squares, which
            is quick.
        runs: The number of experiments to simulate.
        seed: The seed of the random numbers.
        method: Whether to fit mixed models or least squares, whatever the study says.
        **truth: What is true of the simulated world, as for `simulate_trials`.

    Returns:
        A row for each suite and one for all of them, with `power`, its confidence interval, and what was fitted.

    Example:
        >>> power = gardenpath.estimate_power("distilbert/distilgpt2", "config/demo/suites", runs=5, extra_cost=300)
        >>> power.loc[power["suite"] == "All", "power"].item()
        1.0
    """
    from gardenpath.materials.simulation import power  # slow to import

    if runs < 1:
        raise GardenpathError("Power needs at least one run. Ask for 200 or so.")
    study = load_study_if_named(suites)
    choices = study.analysis.model_dump() if study else {"method": "ols"}
    analysis = validate_settings(AnalysisSettings, choices | drop_unset({"method": method}), "The options")
    plan = power.plan_analysis(analysis, study.human if study else None)
    if study and analysis.method != study.analysis.method:
        plan = replace(plan, differences=(*plan.differences, f"the method is {method}, not {study.analysis.method}"))
    if study and study.design:
        plan = replace(
            plan, differences=(*plan.differences, "'design' is not simulated, for which there is `gardenpath power`")
        )
    settings = validate_settings(Truth, drop_unset(truth), "The options")
    return power.simulate_power(_prepare_materials(model, suites), settings, plan, runs, seed)


def _prepare_materials(model: Model | str | Path, sources: Paths) -> "Materials":
    from gardenpath.analyses.linking.experiment import design
    from gardenpath.materials.simulation import simulator

    suites, study = read_named_suites(sources), load_study_if_named(sources)
    model = open_model(model, {})
    sentences = list(dict.fromkeys(stimulus.sentence for suite in suites for stimulus in suite.stimuli))
    words = surprisal.tabulate_surprisals(model._scorer, sentences, model._settings.word_boundary)
    contrasts = design.list_suite_contrasts(suites, study.contrasts if study else {})
    language = (study.analysis if study else AnalysisSettings()).language
    return simulator.prepare_materials(suites, words, contrasts, language)
