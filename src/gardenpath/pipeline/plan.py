"""What the Snakefile needs to know of a study. It is read at every start, so it imports nothing slow."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from gardenpath.analyses.interface import AnalysingStep, NetworkStep, PreparingStep, ScoringStep, Step
from gardenpath.analyses.listing import STEPS
from gardenpath.analyses.words import SENTENCES
from gardenpath.errors import GardenpathError
from gardenpath.io import datasets
from gardenpath.io.files import Paths, make_file_name
from gardenpath.io.settings import list_path_keys
from gardenpath.models.settings import ModelSettings, Trainable
from gardenpath.pipeline import folder, needs, trained
from gardenpath.pipeline.bundle import find_bundle, find_study
from gardenpath.pipeline.fingerprint import digest_code, replace_paths_by_digests
from gardenpath.pipeline.progress.events import CHECK, SNAKEMAKE, send_event
from gardenpath.pipeline.runs import PlannedRun, name_runs, reset_surprisal_keys
from gardenpath.study import Study, load_study
from gardenpath.study.idle import refuse_impossible_settings

_PATH_KEYS = list_path_keys(Study)
# Every study has the rules of all analyses, so that one profile can set their resources. It runs only its own.
PREPARING_STEPS = [step for step in STEPS.values() if isinstance(step, PreparingStep)]
SCORING_STEPS = [step for step in STEPS.values() if isinstance(step, ScoringStep)]
ANALYSING_STEPS = [step for step in STEPS.values() if isinstance(step, AnalysingStep)]
NETWORK_STEPS = [step for step in STEPS.values() if isinstance(step, NetworkStep)]


@contextmanager
def _exit_on_error() -> Iterator[None]:
    """Show a user's error as one message, where Snakemake would show a traceback."""
    try:
        yield
    except GardenpathError as error:
        sys.exit(f"Error: {error}")


class Plan:
    """In paths and wildcards, and so in this class's methods, a model goes by a name that is safe for files."""

    def __init__(self, study: Study, out: Path, study_folder: Path) -> None:
        folder.check_folder_is_ours(out)
        self.study, self.out, self.study_folder = study, out, study_folder
        self.models: dict[str, ModelSettings] = {make_file_name(model.name): model for model in study.models}
        self.steps = study.steps
        self.runs = {step.name: name_runs(step, study) for step in study.network_steps}
        self.steps_with_sentences = [step for step in self.steps if SENTENCES in step.writes]
        self.trained_models = [name for name, model in self.models.items() if model.corpus_to_train_on]
        self.scored_models = []
        if self.steps_with_sentences:
            self.scored_models = [name for name, model in self.models.items() if model.gives_surprisal]

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Plan":
        """Plan from Snakemake's config, which may have `study`, `out` and `human`. Add the study for the scripts."""
        with _exit_on_error():
            path, default_out = find_study(config.get("study", "demo"))
            study = load_study(path, make_paths_absolute(config.get("human", ())))
            config["resolved_study"] = study.model_dump(mode="json")
            plan = cls(study, Path(config.get("out", default_out)), path.parent)
            plan.check_sources()
        return plan

    def check_sources(self) -> None:
        """Fail now if a setting cannot act, or if a file is missing or lies where results are about to be replaced."""
        refuse_impossible_settings(self.study)
        self.dump_all_settings()  # this finds every file
        folder.check_no_input_is_replaced(self.out, self.study)

    def start(
        self, to_train: list[str], runs: Sequence[PlannedRun], scorings: Collection[tuple[str, str]], on_cluster: bool
    ) -> None:
        """Before long work, or before any job goes to a cluster, get every download and check every file.

        `scorings` has the rule and the model of each scoring that is to be done. A single one needs no check, since it
        waits for its own files, and opens its model first.
        """
        folder.claim_folder(self.out)
        has_long_scoring = len(scorings) > 1 and any(self.models[model].is_neural for _, model in scorings)
        if on_cluster or to_train or runs or has_long_scoring:
            command = [sys.executable, "-m", "gardenpath.pipeline.jobs.checking", self.path("logs/check.log")]
            send_event(SNAKEMAKE, "started", job=CHECK)
            request = json.dumps({"study": self.study.model_dump(mode="json"), "runs": runs, "to_train": to_train})
            check = subprocess.run(command, input=request.encode(), check=False)
            send_event(SNAKEMAKE, "failed" if check.returncode else "finished", job=CHECK)
            if check.returncode:
                sys.exit(check.returncode)
        for model in to_train:
            if (self.out / "models" / model).exists():
                place = trained.set_model_aside(self.out / "models" / model)
                message = f"The earlier model {model} is kept in {place}."
                print(message, file=sys.stderr)
                send_event(SNAKEMAKE, "message", text=message)
        if on_cluster:  # a compute node without a network would wait for the Hub, file by file
            os.environ["HF_HUB_OFFLINE"] = "1"

    # The files that jobs read and write

    def path(self, relative: str) -> str:
        return str(self.out / relative)

    def list_outputs(self, step: Step) -> list[str]:
        """Return the folders that the step's jobs write in this study."""
        if step not in self.steps:
            return []
        if isinstance(step, ScoringStep):
            return self._list_scoring_outputs(step, self.models)
        if isinstance(step, AnalysingStep):
            return [self.path(f"work/{step.folder}/{model}") for model in self.scored_models]
        if isinstance(step, NetworkStep):
            models = [make_file_name(model.name) for model in step.select_models(self.study)]
            runs = self.runs.get(step.name, {})
            return [self.path(f"work/{step.folder}/{model}/{run}") for model in models for run in runs]
        return [self.path(f"work/{step.folder}")]

    def locate_checkpoint(self, step: Step, model: str, run: str) -> str:
        return self.path(f"work/checkpoints/{step.folder}/{model}/{run}")

    def name_outputs(self, steps: Iterable[Step]) -> dict[str, list[str]]:
        return {step.name: self.list_outputs(step) for step in steps}

    def list_word_scores(self, models: Iterable[str]) -> list[str]:
        return self._list_shards("scores", models, self.steps_with_sentences)

    def list_cache_filling_outputs(self, model: str) -> list[str]:
        """Return the folders of the jobs that leave the model's scores of the study's sentences in the cache."""
        steps = [step for step in self.steps if isinstance(step, ScoringStep) and step.scores_sentences]
        return [output for step in steps for output in self._list_scoring_outputs(step, [model])]

    def _list_scoring_outputs(self, step: ScoringStep, models: Iterable[str]) -> list[str]:
        models = [name for name in models if step.applies_to(self.models[name])]
        if not step.scores_sentences:
            return self._list_shards(step.folder, models, [step])
        scored = [name for name in models if name in self.scored_models]
        return self._list_shards(step.folder, scored, self.steps_with_sentences)

    def _list_shards(self, name: str, models: Iterable[str], steps: list[Step]) -> list[str]:
        paths = []
        for model in models:
            shards = needs.count_shards(self.study, self.models[model], steps)
            paths += [self.path(f"work/{name}/{model}/{shard}-of-{shards}") for shard in range(1, shards + 1)]
        return paths

    def find_models_to_train(self, forced: Collection[str] = ()) -> list[str]:
        """Return the models that the results folder lacks, or holds with other settings or another corpus."""
        with _exit_on_error():
            return [name for name in self.trained_models if name in forced or not self._is_current(name)]

    def bring_back_models(self, forced: Collection[str]) -> None:
        """Undo an earlier replacement, where the study's settings have returned to those of the replaced model."""
        for name in self.trained_models:
            if name not in forced and not self._is_current(name):
                trained.bring_model_back(self._get_trainable_model(name), self.out / "models" / name)

    def _is_current(self, model: str) -> bool:
        return trained.is_current(self._get_trainable_model(model), self.out / "models" / model)

    def _get_trainable_model(self, model: str) -> Trainable:
        settings = self.models[model]
        assert isinstance(settings, Trainable)
        return settings

    # What decides whether a job runs again. Snakemake compares only plain values.

    def dump_settings(self, *keys: str) -> dict[str, object]:
        """Return these keys of the study, with a digest of its content in place of each file."""
        settings = {}
        for key in keys:
            parts = key.split(".")
            value = {parts[-1]: to_jsonable_python(attrgetter(key)(self.study))}
            settings[key] = replace_paths_by_digests(value, _PATH_KEYS, parts[0], self.study_folder)[parts[-1]]
        return settings

    def dump_all_settings(self, but: str | None = None) -> dict[str, object]:
        return self.dump_settings(*(key for key in Study.model_fields if key != but))

    def dump_training_settings(self, model: str) -> dict[str, object]:
        settings = self._get_trainable_model(model)
        return trained.dump_settings_without_paths(settings) | {"corpus_digest": trained.digest_training_data(settings)}

    def dump_scoring_settings(self, model: str) -> dict[str, object]:
        settings = self.models[model].dump_scoring_settings()
        return dict(replace_paths_by_digests(settings, _PATH_KEYS, "corpus", self.study_folder))

    def dump_run_settings(self, step: Step, model: str, run: str) -> list[object]:
        of_model = reset_surprisal_keys(self.models[model]).dump_scoring_settings()
        of_run = to_jsonable_python(self.runs[step.name][run].settings)
        return [
            replace_paths_by_digests(of_model, _PATH_KEYS, "corpus", self.study_folder),
            replace_paths_by_digests(of_run, _PATH_KEYS, step.name, self.study_folder),
            self.dump_settings(*step.settings),
        ]

    def digest_job_code(self, script: str, *functions: str | None) -> str:
        """Return a digest of a script, and of the functions of analyses that it calls by name."""
        modules = [function.split(":")[0] for function in functions if function]
        return digest_code(find_bundle() / "scripts" / f"{script}.py", modules)

    # What a job asks of a machine

    def count_threads(self, model: str, cores: int | None) -> int:
        return needs.count_threads(self.study, self.models[model], cores)

    def count_gpus(self, model: str) -> int:
        return needs.count_gpus(self.models[model])


def make_python_safe_for_shells() -> None:
    """Snakemake puts the interpreter's path into shell commands unquoted, so one with a space must go by name."""
    if shlex.quote(sys.executable) != sys.executable:
        interpreter_folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = os.pathsep.join([interpreter_folder, os.environ.get("PATH", os.defpath)])


def make_paths_absolute(sources: Paths) -> list[str]:
    """Paths from the command line start at the working folder, and not at the study's. A dataset's name stays."""
    if isinstance(sources, str | Path):
        sources = [sources]
    return [
        str(source) if source in datasets.load_registry() else str(Path(source).expanduser().absolute())
        for source in sources
    ]
