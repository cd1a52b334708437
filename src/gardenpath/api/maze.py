"""Making a maze experiment, and saying what it should find."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from gardenpath.api.models import LoadingOptions, Model, open_model
from gardenpath.api.sources import convert_to_plain, drop_unset, list_sources, load_study_if_named
from gardenpath.errors import GardenpathError, log
from gardenpath.extras import require_extra
from gardenpath.io.files import Paths
from gardenpath.io.settings import validate_settings
from gardenpath.io.tables import write_csv
from gardenpath.materials.maze.settings import Format, MazeSettings, MazeTask, Variant
from gardenpath.models import loading
from gardenpath.pipeline.bundle import find_study
from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.stimuli.suites.settings import SuiteSource
from gardenpath.study import load_study


def make_maze(
    model: Model | str | Path,
    suites: Paths | pd.DataFrame,
    out: str | Path,
    *,
    fillers: Paths | pd.DataFrame = (),
    practice: Paths | pd.DataFrame = (),
    critical: str | Sequence[str] = (),
    factors: str | Sequence[str] = (),
    predictions: str | Sequence[str] = (),
    sheet: str | None = None,
    index_from: int | None = None,
    task: MazeTask = "maze",
    variant: Variant = "interpolated",
    nonword_share: float | None = None,
    threshold: float | None = None,
    language: str | None = None,
    word_list: str | Path | None = None,
    exclude: str | Path | None = None,
    joiner: str = " ",
    formats: Format | Sequence[Format] = (),
    second_try: bool = False,
    shuffle: bool = False,
    save: str = "file",
    completion_url: str | None = None,
    jspsych: str | Path | None = None,
    seed: int = 1,
    **options: Unpack[LoadingOptions],
) -> pd.DataFrame:
    """Write a maze experiment: its distractors, its lists, the files that run it, and a study that analyses it.

    A second call with the same `out` keeps the distractors, apart from those that you marked in `review.csv` there.

    Args:
        model: The model that chooses the word distractors: one from `load_model`, or anything that it opens.
        suites: Dataset names, files or folders of suites, a sheet of items as a DataFrame, or one study file.
        out: The folder to write into.
        fillers: Files with a sentence on each line, or tables with a column `sentence`.
        practice: The same for the practice, or "none". An English experiment has four sentences by default.
        critical: The critical regions, beside those that the suites' predictions name.
        factors: The sheet's columns that are the factors of the design.
        predictions: Formulas in place of the suites' own.
        sheet: Which sheet of a workbook holds the items.
        index_from: Whether a sheet counts its critical positions from 0 or from 1.
        task: "maze", or "self_paced" for the same materials without distractors.
        variant: "interpolated" has words and non-words, "g-maze" only words, and "l-maze" only non-words.
        nonword_share: The share of the words outside critical regions that get a non-word. The default is 0.4.
        threshold: The surprisal in bits that a word distractor should reach. The default is 20.
        language: The language of the distractors, as a code such as "de". The default is the study's, or "en".
        word_list: A file of your own words to choose distractors from.
        exclude: A file of words that are never distractors.
        joiner: What stands between the words when a sentence is scored. Give "" for a script without spaces.
        formats: Some of "jspsych", "ibex" and "pcibex". The default is all.
        second_try: Whether a participant chooses again after an error. By default the sentence ends there.
        shuffle: Whether the jsPsych experiment gives each participant a new order, with the same spacing.
        save: Where the jsPsych experiment saves: to a "file", to "jatos", or to an address.
        completion_url: An address to which participants get a link at the end.
        jspsych: Your own copy of jsPsych, in place of a download.
        seed: The seed of the random numbers.
        **options: How to load the model, as for `load_model`.

    Returns:
        A row for each word of each item in each condition, with its `distractor` and that distractor's `kind`.
        `attrs["lists"]` holds the rows of `lists.csv`, and `attrs["durations"]` the expected minutes of each list.

    Example:
        >>> suite = "config/demo/suites/npz_comma.json"
        >>> items = gardenpath.make_maze("distilbert/distilgpt2", suite, "my-maze", formats="ibex")
        >>> set(items.loc[items["critical"], "kind"])
        {'nonword'}
    """
    arguments = dict(locals())
    # These are slow to import.
    from gardenpath.materials.maze import building, folder, sources

    if options.get("word_boundary") == "corrected":
        raise GardenpathError("Distractors are chosen with the plain word boundary. Leave 'word_boundary' out.")
    with tempfile.TemporaryDirectory() as scratch:
        for name, file_name in {"suites": "items.csv", "fillers": "fillers.csv", "practice": "practice.csv"}.items():
            if isinstance(arguments[name], pd.DataFrame):
                write_csv(arguments[name], Path(scratch, file_name))
                arguments[name] = Path(scratch, file_name)
        names = list_sources(arguments["suites"])
        study = load_study_if_named(names)
        if study and language is None:
            arguments["language"] = study.analysis.language
        chosen = drop_unset({name: arguments[name] for name in MazeSettings.model_fields})
        settings = validate_settings(MazeSettings, chosen, "The options")
        if settings.task == "maze":
            require_extra("maze", "Choosing distractors")

        entries: list[dict[str, Any]] = [{"source": name} for name in names]
        if study:
            entries = [entry.model_dump() for entry in study.suites]
        if not entries:
            raise GardenpathError("There are no suites. Name their files, or a study that has 'suites'.")
        of_suites = drop_unset({"predictions": predictions, "sheet": sheet, "index_from": index_from})
        checked = [validate_settings(SuiteSource, entry | of_suites, "The options") for entry in entries]
        other_inputs = [*settings.fillers, *settings.practice, settings.word_list, settings.exclude]
        inputs = [*names, *(entry.source for entry in checked), *filter(None, other_inputs)]
        record = folder.open_folder(Path(out), [Path(name) for name in inputs if Path(name).exists()])
        materials = sources.read_sources(checked, study, settings)
        # The many candidates would only clutter the score cache.
        model = open_model(model, options if isinstance(model, Model) else {"cache": False, **options})
        return building.build_experiment(materials, model._settings, model._scorer, settings, Path(out), record)


def predict_effects(
    study: str | Path,
    *,
    participants: int | Sequence[int] = 40,
    slope: float | None = None,
    runs: int = 200,
    seed: int = 1,
) -> pd.DataFrame:
    """Give the effects that each model of a study predicts, and the power to find them. It needs no human data.

    Args:
        study: A study file, or a folder that holds `study.yaml`. It needs suites with predictions, or a `design`.
        participants: The numbers of participants to try.
        slope: The cost of surprisal, in ms per bit. The default is 12 in a maze, and 3 in self-paced reading.
        runs: The number of experiments to simulate at each size.
        seed: The seed of the random numbers.

    Returns:
        A row for each model, contrast and number of participants. It has the contrast's `surprisal_bits` and
        `predicted_ms`, and the SIMULATED `power` with its 95% interval.

    Example:
        >>> effects = gardenpath.predict_effects("my-maze", participants=[24, 48])
        >>> effects["participants"].unique().tolist()
        [24, 48]
    """
    # These are slow to import.
    from gardenpath.materials.simulation.power import find_task_to_simulate
    from gardenpath.materials.simulation.prediction import PredictionSettings, Predictor

    chosen = {"participants": convert_to_plain(participants), "slope": slope, "runs": runs, "seed": seed}
    settings = validate_settings(PredictionSettings, chosen, "The options")
    loaded = load_study(find_study(study)[0])
    for entry in loaded.models:
        if entry.corpus_to_train_on is not None:
            raise GardenpathError(
                f"The study trains '{entry.name}'. Train it in a study without 'human', and give its folder as the "
                "model's 'source' here."
            )
    task = find_task_to_simulate(loaded.human) if loaded.human else None
    if task is None:
        log.warning("The task is taken to be a maze, since the study sets no 'task'.")
    predictor = Predictor(loaded, read_suites(loaded.suites), task or "maze", settings)
    tables = []
    for entry in loaded.models:
        table = predictor.predict(loading.load_scorer(entry, cache=True), entry.word_boundary)
        table.insert(0, "model", entry.name)
        tables.append(table)
    return pd.concat(tables, ignore_index=True)
