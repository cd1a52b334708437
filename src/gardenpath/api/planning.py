"""Planning the size of a factorial experiment."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Literal

import pandas as pd

from gardenpath.api.models import Model, open_model
from gardenpath.api.sources import convert_to_plain
from gardenpath.errors import GardenpathError, log
from gardenpath.io.settings import validate_settings
from gardenpath.materials.simulation.factorial.settings import PowerSettings
from gardenpath.models import loading, surprisal
from gardenpath.pipeline.bundle import find_study
from gardenpath.study import Study, load_study
from gardenpath.text import Sentence


def estimate_power_curve(
    study: str | Path | None = None,
    *,
    effects: Mapping[str, float] | None = None,
    means: Mapping[str, float] | None = None,
    participants: int | Sequence[int] = (24, 48, 72),
    items: int | Sequence[int] | None = None,
    pilot: bool = False,
    noise: Mapping[str, float] | None = None,
    task: Literal["maze", "self_paced"] | None = None,
    factors: Mapping[str, Sequence[str]] | None = None,
    between_participants: str | Sequence[str] = (),
    between_items: str | Sequence[str] = (),
    carry_over: float | Sequence[float] | None = None,
    experiment: str | None = None,
    regions: str | Sequence[str] = (),
    scale: Literal["raw", "log"] | None = None,
    model: Model | str | Path | None = None,
    method: Literal["mixed", "ols"] | None = None,
    figure: str | Path | None = None,
    runs: int = 100,
    seed: int = 1,
    jobs: int = 1,
) -> pd.DataFrame:
    """Estimate how often a factorial experiment would find its effects, by analysing many SIMULATED ones.

    Args:
        study: A study file, or a folder that holds `study.yaml`. Its `design` must have `factors`. Its stimuli,
            exclusions and analysis are used.
        effects: The size in ms of some terms in the critical region, as in `{"a": 30, "a:b": 20}`. The others are 0.
        means: Each condition's mean time in the critical region, in place of `effects`.
        participants: The numbers of participants to try.
        items: The numbers of items to try. The default is as many as the stimuli have, or 24 without stimuli.
        pilot: Whether the study's human data give the stimuli and the noise, and the effects if none are stated.
        noise: Values in place of the task's defaults or the pilot's, as in `{"residual_sd": 250}`.
        task: The task, if there is no study or the study does not name it.
        factors: Each factor's levels, with the reference level first, for an experiment that has no stimuli yet.
        between_participants: The factors of which each participant sees one level.
        between_items: The factors of which each item has one level.
        carry_over: The effects in the regions after a critical one, as multiples of the stated effects. The default
            is 1 and 0.5 in self-paced reading, and none in a maze.
        experiment: The name of the design, if the study has several.
        regions: The regions to test. The default is the critical ones, and those after them that have an effect.
        scale: Whether to test only raw or only log times. The default is both.
        model: A language model whose underprediction is tested too. It is the name of one of the study's models, a
            model from `load_model`, or anything that `load_model` opens.
        method: Whether that model's surprisal is linked by a mixed model or by least squares, whatever the study says.
        figure: A PDF, PNG or SVG file in which to save the curves.
        runs: The number of experiments to simulate at each size.
        seed: The seed of the random numbers.
        jobs: The number of processes. With more than one, a script must call this under `if __name__ == "__main__":`.

    Returns:
        A row for each test at each size, with its `power` and that share's 95% interval. The table's
        `attrs["assumptions"]` holds the noise that was simulated.

    Example:
        >>> power = gardenpath.estimate_power_curve(
        ...     factors={"grammar": ["good", "bad"]}, effects={"grammar": 400}, task="maze", participants=24, runs=3
        ... )
        >>> power["power"].tolist()
        [1.0, 1.0]
    """
    arguments = locals()
    # These are slow to import.
    from gardenpath.materials.simulation.factorial import assumptions, planning, power
    from gardenpath.materials.simulation.factorial.figure import check_figure_path, save_power_curves

    options = {name: convert_to_plain(arguments[name]) for name in PowerSettings.model_fields}
    settings = validate_settings(PowerSettings, options, "The options")
    if figure is not None:
        check_figure_path(Path(figure))
    loaded = None if study is None else load_study(find_study(study)[0])
    score = None if model is None else partial(_score_sentences, model, loaded)
    plan = planning.plan_simulation(loaded, settings, score)
    assumed = assumptions.describe_world(plan.world)
    log.info(assumptions.format_assumptions(assumed, from_pilot=settings.pilot))

    item_counts = settings.items or [plan.world.stimuli.words["item"].nunique()]
    sizes = sorted(set(product(settings.participants, item_counts)))
    table = power.simulate_power(plan, sizes, settings.runs, settings.seed, settings.jobs)
    if figure is not None:
        save_power_curves(table, Path(figure))
    table.attrs["assumptions"] = assumed
    return table


def _score_sentences(model: Model | str | Path, study: Study | None, sentences: Sequence[Sentence]) -> pd.DataFrame:
    for entry in study.models if study else ():
        if entry.name == model:
            if entry.corpus_to_train_on is not None:
                raise GardenpathError(f"The study trains '{model}'. Run it, and name the trained model's folder.")
            model = Model(entry, loading.load_scorer(entry, cache=True))
    model = open_model(model, {})
    return surprisal.tabulate_surprisals(model._scorer, sentences, model._settings.word_boundary)
