"""How an analysis tells the workflow what it needs and what it makes.

Snakemake reads these declarations at every start, so they must import nothing slow. A function is therefore given
by its name, as in `"gardenpath.analyses.suites.reading:read_suite_files"`, and is imported by the job that calls it.
A job runs again when the module of its function changes, or anything that this module imports.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from gardenpath.analyses.keys import CommonKeys
from gardenpath.io.contracts import TableContract
from gardenpath.io.settings import IdleSetting
from gardenpath.models.settings import ModelSettings

Facts = TypeVar("Facts")
Keys = TypeVar("Keys", bound=CommonKeys)


@dataclass(frozen=True, kw_only=True)
class Step:
    """One Snakemake rule. Its subclasses say when it runs, and what its function takes and returns.

    Attributes:
        name: The name of the rule.
        function: The function that does the work, as `module:function`.
        folder: The folder under `work/` into which the stage is written.
        settings: The study keys that the function reads, such as `design` or `human.source`. The step runs again
            when one of them changes, or a file that it names. Give a key that names a file the type
            `io.settings.Source`. The function cannot see the study's other top-level keys. If only parts of a
            key are listed, it must take care to read no other part.
        needs: The preparing steps whose stages the function reads. Those that the study does not run are left out.
        writes: The contracts of the tables that the function may return. A step that runs for each model
            leaves out the column `model`, which the workflow adds.
        count_bytes: Returns the size of the stimuli that this step gives to the models, from the study. Large
            sets of stimuli are scored in several jobs.
        only_if: Returns whether a study needs the step, if not every study that asks for the analysis does.
    """

    name: str
    function: str
    folder: str
    settings: tuple[str, ...] = ()
    needs: tuple["PreparingStep[Any]", ...] = ()
    writes: tuple[TableContract, ...] = ()
    count_bytes: Callable[[Any], int] | None = None
    only_if: Callable[[Any], bool] | None = None

    @property
    def runs_for_each_measure(self) -> bool:
        """A step that rests on the human data is called once for each measure, with a study of that measure alone."""
        reads_measure = "human" in self.settings or "human.measure" in self.settings
        return reads_measure or any(step.runs_for_each_measure for step in self.needs)


class PreparingStep(Step, Generic[Facts]):
    """A step that runs once for the study and needs no model. Its function takes a `Job` and returns a `Stage`.

    These steps are also tried before any long work starts, so that a mistake in a file is found at once. If a step
    writes the table `words.SENTENCES`, every model gives the words of those sentences their surprisal.
    """


@dataclass(frozen=True, kw_only=True)
class ScoringStep(Step):
    """A step that loads each model. Its function takes a `ScoringJob`, and returns tables to publish.

    Attributes:
        applies_to: Returns whether the step has a job for a model, if it does not for every one.
        scores_sentences: Whether the step is given the sentences whose words the study scores, and leaves their scores
            in the cache. The model's own job of scoring them then waits for it, and computes nothing again.
    """

    applies_to: Callable[[ModelSettings], bool] = lambda model: True
    scores_sentences: bool = False


class AnalysingStep(Step):
    """A step that uses each model's surprisals. Its function takes a `ModelJob`, and returns tables to publish."""


@dataclass(frozen=True, kw_only=True)
class CurveScore:
    """A column of a published table that the learning curves show against the amount of training text.

    Rows that agree in their model, benchmark and part are averaged, such as the restarts of a fine-tuning.

    Attributes:
        table: The table, which has the column `model`.
        column: The column with the score.
        benchmark: The score's name in the tables of the curves, which begins with the name of the analysis. It may
            name columns, as in `acceptability-{method}`, and there is then a curve for each of their values.
        title: The title of the score's panel. It names the same columns as `benchmark`.
        where: Only the rows that have these values in these columns count.
        parts: A column that divides the benchmark into phenomena. The whole is the part `All`. If the table has no
            such part, the whole is the mean of the parts, and a model that lacks one of them has no such mean.
        is_accuracy: Whether the score is a share of correct answers, which can be extrapolated to a target.
    """

    table: TableContract
    column: str
    benchmark: str
    title: str
    where: Mapping[str, object] = field(default_factory=dict, hash=False)
    parts: str | None = None
    is_accuracy: bool = False


@dataclass(frozen=True)
class Run:
    """One of the jobs that a `NetworkStep` has for each model, such as one task with one seed.

    Attributes:
        name: What the user knows the run by. It differs from those of the step's other runs.
        settings: All that shapes this run and no other, as plain values. The run is repeated when they change.
    """

    name: str
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class NetworkStep(Step):
    """A step that opens each model's network itself, as fine-tuning does, in a job of its own for each run.

    Its function takes a `RunJob`, and returns tables to publish.

    Attributes:
        list_runs: Returns the runs of a study.
        is_meant_for: Takes the study and a model, and returns False if the study wants no runs of that model.
        explain_skip: Returns None for a model that the step can use, and else a reason that follows the word `since`.
        activity: What the step does, as in "bigram was left out of fine-tuning".
        check: The function that takes the study and a model before the study starts, and stops if one of that model's
            runs would fail. The model may not have been trained yet.
        estimate: The function that takes a `RunJob` before the study starts, and returns the seconds that it will
            take. Its job has the stages of all preparing steps, and a model that may not have been trained yet.
        list_needed_layers: Returns the layers without which a model's runs would fail, so that they are checked early.
    """

    list_runs: Callable[[Any], Iterable[Run]]
    explain_skip: Callable[[ModelSettings], str | None]
    activity: str
    check: str | None = None
    estimate: str | None = None
    is_meant_for: Callable[[Any, ModelSettings], bool] | None = None
    list_needed_layers: Callable[[Any], list[int]] = lambda study: []

    def list_wanted_models(self, study: CommonKeys) -> list[ModelSettings]:
        return [model for model in study.models if self.is_meant_for is None or self.is_meant_for(study, model)]

    def select_models(self, study: CommonKeys) -> list[ModelSettings]:
        return [model for model in self.list_wanted_models(study) if self.explain_skip(model) is None]


@dataclass(frozen=True, kw_only=True)
class Analysis(Generic[Keys]):
    """One question that a study can ask, from its settings to its part of the report.

    Attributes:
        name: The name under which the report finds the analysis's facts.
        key: The study key, or a property of the settings, that asks for the analysis. With None, the analysis is
            part of every study.
        settings: The class that declares the analysis's study keys.
        steps: The rules that the analysis adds to the workflow.
        summarise: The function that takes a `SummaryJob` once all steps are done, and returns a `Summary`.
        tables: The contracts of the tables that the analysis publishes, in the order of `dictionary.csv`.
        report: The function that takes the study's `Results`, and returns a `Contribution` to the report.
        find_idle_settings: Yields the analysis's settings that have no effect in a study.
        reserved_names: Labels that stand in the analysis's output where models' names do, and so are not for models.
        uses_word_frequency: Whether the analysis reads `analysis.language`.
        curve_scores: The scores that the analysis adds to the learning curves. It must then be listed before them.
    """

    name: str
    key: str | None
    settings: type[Keys]
    steps: tuple[Step, ...] = ()
    summarise: str | None = None
    tables: tuple[TableContract, ...] = ()
    report: str
    find_idle_settings: Callable[[Keys], Iterable[IdleSetting]] | None = None
    reserved_names: tuple[str, ...] = ()
    uses_word_frequency: bool = False
    curve_scores: tuple[CurveScore, ...] = ()

    @property
    def rests_on_human_data(self) -> bool:
        return any(contract.rests_on_human_data for contract in self.tables)

    def is_asked_for(self, study: CommonKeys) -> bool:
        return self.key is None or bool(getattr(study, self.key))
