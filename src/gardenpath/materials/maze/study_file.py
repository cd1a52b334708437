"""The study that analyses the experiment's results, with its own copy of the stimuli."""

import io
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from gardenpath.io.files import read_bytes
from gardenpath.materials.maze.distractors.lexicon import has_frequencies
from gardenpath.materials.maze.folder import DATA, STUDY
from gardenpath.materials.maze.settings import MazeSettings
from gardenpath.materials.maze.sources import Sources
from gardenpath.models.settings import ModelSettings
from gardenpath.stimuli.suites.syntaxgym import format_suite

_HEAD = """\
# This study analyses the experiment in this folder. Put the results files into data/, and give the folder's name to
# `gardenpath run`. While data/ is empty, that command gives each model's predicted effects and their power.
# docs/study.md describes every key. Paths are relative to this file.
"""
_COMMENTS = {
    "models": "Add the models that you want to test.",
    "suites": "These are copies of your files, as they were when the experiment was written.",
    "human": "The limits on the times and the exclusions are usual ones. Decide on your own before you see the data.",
}
_README = "Put the results files here, as the experiment or its server saved them.\n"
_KEYS_OF_USERS_STUDY = {"title", "contrasts", "analysis", "predictive_power"}
_FORMULA_WITHOUT_FREQUENCY = "rt_ms ~ surprisal_bits + length + (surprisal_bits || participant) + (1 | sentence)"


def format_study_files(sources: Sources, model: ModelSettings, settings: MazeSettings) -> dict[str, bytes]:
    """Return the content of `study.yaml`, of the copies of the suites, and of a note in the folder for results."""
    files = {f"{DATA}/README.txt": _README.encode()}
    suites: list[dict[str, Any]] = []
    for entry in sources.entries:
        path = Path(entry.source)
        name = f"stimuli/{path.name}"  # A suite may take its name from its file, so that name must stay.
        content = path.read_bytes() if path.is_file() else read_bytes(path)
        if files.get(name, content) != content:
            name = f"stimuli/{len(suites) + 1}/{path.name}"
        files[name] = content
        suites.append(entry.model_dump(mode="json", exclude_defaults=True) | {"source": name})
    if sources.fillers:
        name = "stimuli/other/fillers.json"
        files[name] = format_suite(sources.fillers).encode()
        suites.append({"source": name})

    study: dict[str, Any] = {"models": [_dump_model(each) for each in _list_models(sources, model)], "suites": suites}
    study["human"] = _describe_human_data(settings)
    if sources.designs:
        study["design"] = [design.model_dump(mode="json", exclude_defaults=True) for design in sources.designs]
    if sources.study:
        study |= sources.study.model_dump(mode="json", include=_KEYS_OF_USERS_STUDY, exclude_defaults=True)
    analysis = study.pop("analysis", {})
    if not has_frequencies(settings.language):
        analysis.setdefault("formula", _FORMULA_WITHOUT_FREQUENCY)
        analysis.setdefault("spillover", 0 if settings.task == "maze" else 2)
    elif settings.language != "en":
        analysis["language"] = settings.language
    if analysis:
        study["analysis"] = analysis
    return files | {STUDY: _format_yaml(study).encode()}


def _list_models(sources: Sources, model: ModelSettings) -> list[ModelSettings]:
    """The model that chose the distractors is the one to test, unless the user's study has models."""
    return list(sources.study.models) if sources.study else [model]


def _dump_model(model: ModelSettings) -> dict[str, Any]:
    entry = {"name": model.name, "type": model.type} | model.model_dump(mode="json", exclude_defaults=True)
    for key in ("source", "vocabulary"):  # A command's paths start from the working folder, and a study's from its own.
        if entry.get(key) and Path(entry[key]).exists():
            entry[key] = str(Path(entry[key]).absolute())
    return entry


def _describe_human_data(settings: MazeSettings) -> dict[str, Any]:
    human: dict[str, Any] = {"source": DATA, "task": settings.task}
    if settings.task == "self_paced":
        human["rt_ms"] = [100, 3000]
    else:
        human |= {"rt_ms": [100, 5000], "exclude": {"min_accuracy": 0.8}}
        if settings.second_try:
            human["exclude"]["after_error"] = True
        if settings.variant == "interpolated":  # A choice between two words takes another time.
            human["where"] = {"distractor_kind": "nonword"}
    if settings.joiner != " ":
        human["joiner"] = settings.joiner
    return human


def _format_yaml(study: dict[str, Any]) -> str:
    writer = YAML(typ="safe", pure=True)
    writer.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.width = 120
    text = io.StringIO(_HEAD)
    text.seek(0, io.SEEK_END)
    for key, value in study.items():
        text.write(f"\n# {_COMMENTS[key]}\n" if key in _COMMENTS else "\n")
        writer.default_flow_style = None if isinstance(value, list | dict) else False
        writer.dump({key: value}, text)
    return text.getvalue()
