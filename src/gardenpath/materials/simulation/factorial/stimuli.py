"""What the simulated participants read: the sentences of a pilot or of the study's suites, or else placeholders."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import pandas as pd

from gardenpath.analyses.factorial.trials import FactorialExperiment, select_experiment
from gardenpath.analyses.linking.experiment.responses import Experiment, prepare_experiment
from gardenpath.analyses.linking.settings import AnalysisSettings
from gardenpath.errors import GardenpathError
from gardenpath.human.design.settings import Design
from gardenpath.human.settings import Human, Task
from gardenpath.materials.simulation.simulator import tabulate_stimulus_words
from gardenpath.stats.factorial.coding import Factor
from gardenpath.stimuli.suites.suite import Suite
from gardenpath.text import Sentence
from gardenpath.variable_names import LABEL

SPAN = ["sentence", "start"]
_OF_WORD = ["word_index", "word", "n_words", "end"]
_PLACEHOLDER_WORDS_BEFORE = 5
_PLACEHOLDER_ITEMS = 24


@dataclass(frozen=True)
class Stimuli:
    """The sentences of one factorial experiment, and those around them.

    Attributes:
        factors: The factors, with their levels.
        conditions: The conditions' names, in the order of `coding.list_conditions`.
        regions: The regions that the study analyses, in order, and whether each is critical.
        words: A row for each word or phrase of each item in each condition.
        fillers: The same for all other sentences, with the `share` of the participants who read each.
    """

    factors: list[Factor]
    conditions: list[str]
    regions: dict[str, bool]
    words: pd.DataFrame
    fillers: pd.DataFrame


def complete_trials(rows: pd.DataFrame) -> pd.DataFrame:
    """Add each column of the table `trials` that the rows lack, with the value that excludes nothing."""
    defaults = {
        "n_words": 1,
        "correct": pd.Series(pd.NA, rows.index, dtype="boolean"),
        "accuracy": float("nan"),
        **dict.fromkeys(["questions_asked", "questions_scored", "questions_right"], 0),
        **dict.fromkeys(["suite", "item", "condition", "region"], ""),
        **dict.fromkeys(["marked_wrong", "practice", "repeat", "unwanted"], False),
        **dict.fromkeys(["selected", "simulated"], True),
    }
    return rows.assign(**{name: value for name, value in defaults.items() if name not in rows})


def collect_stimuli(trials: pd.DataFrame, experiment: Experiment, factorial: FactorialExperiment) -> Stimuli:
    """Return the distinct sentences of some trials, which the study's analysis has placed in their conditions."""
    trials = trials[trials["selected"] & ~trials["practice"] & (trials["start"] >= 0)]
    spans = trials.drop_duplicates(SPAN)[[*SPAN, *_OF_WORD]]
    tested = experiment.responses.loc[experiment.responses["critical"], SPAN]
    spans["tested"] = pd.MultiIndex.from_frame(spans[SPAN]).isin(pd.MultiIndex.from_frame(tested))

    shown = factorial.shown_words.drop_duplicates(["item", "condition", *SPAN])
    is_first_wording = shown["sentence"] == shown.groupby(["item", "condition"])["sentence"].transform("first")
    words = shown.loc[is_first_wording, ["item", "condition", "region", *SPAN]].merge(spans, on=SPAN)

    shares = trials.groupby("sentence")["participant"].nunique() / trials["participant"].nunique()
    fillers = spans[~spans["sentence"].isin(shown["sentence"])].join(shares.rename("share"), on="sentence")
    return Stimuli(
        factors=factorial.factors,
        conditions=factorial.conditions,
        regions=factorial.regions,
        words=words.sort_values(["item", "condition", "start"], ignore_index=True),
        fillers=fillers.sort_values(SPAN, ignore_index=True),
    )


def take_stimuli_from_suites(
    suites: Sequence[Suite], design: Design, designs: Sequence[Design], task: Task, language: str
) -> Stimuli:
    """Return the stimuli of one of the designs. The other suites are its fillers, each in a Latin square."""
    rows = tabulate_stimulus_words(suites).drop(columns=["region", "region_name"])
    rows = rows.assign(participant="", trial=rows.groupby(["suite", "item", "condition"]).ngroup() + 1)
    # Columns of the future data, by which `where` selects, do not exist yet. The suite stands in for them.
    designs = [each.model_copy(update={"where": {}}) for each in designs]
    stimuli = _lay_out(rows, suites, design, designs, task, language)
    n_conditions = rows.groupby(["suite", "item"])["condition"].transform("nunique")
    shares = (1 / n_conditions)[rows["word_index"] == 1].groupby(rows["sentence"]).sum()
    stimuli.fillers["share"] = stimuli.fillers["sentence"].map(shares)
    return stimuli


def make_placeholder_stimuli(levels: dict[str, list[str]], design: Design, task: Task) -> Stimuli:
    """Return sentences that have only a shape: some words, and then a word for each region that is analysed."""
    if set(levels) != set(design.factors):
        raise GardenpathError(
            f"{design.place} has the factors {', '.join(design.factors)}. Give the levels of just those with --factor."
        )
    regions = [""] * _PLACEHOLDER_WORDS_BEFORE
    for critical in design.critical:
        regions += [critical, *[""] * design.regions_after]
    sentence = Sentence.from_text(" ".join(["the"] * (len(regions) + 1)))
    words = pd.DataFrame(sentence.spans, columns=["start", "end"])
    words = words.assign(sentence=sentence.text, word="the", word_index=words.index + 1, region=[*regions, ""])

    cells = pd.DataFrame(product(*levels.values()), columns=[LABEL + name for name in levels])
    trials = cells.merge(pd.Series(range(1, _PLACEHOLDER_ITEMS + 1), name="item").astype("str"), how="cross")
    rows = trials.assign(participant="", trial=trials.index + 1).merge(words, how="cross")
    first_levels = {name: values[0] for name, values in levels.items()}
    design = Design(
        **design.model_dump(include={"name", "factors", "critical", "regions_after"}),
        reference=first_levels | design.reference,
    )
    return _lay_out(rows, [], design, [design], task, "en")


def _lay_out(
    rows: pd.DataFrame, suites: Sequence[Suite], design: Design, designs: Sequence[Design], task: Task, language: str
) -> Stimuli:
    """Have one reading of every sentence placed by the study's analysis, so that its rules name the regions."""
    trials, human = complete_trials(rows.assign(rt_ms=1.0)), Human(source=["simulated"])
    analysis = AnalysisSettings(spillover=0, language=language)
    experiment = prepare_experiment(trials, task, suites, human, analysis, designs)
    return collect_stimuli(trials, experiment, select_experiment(experiment, design))
