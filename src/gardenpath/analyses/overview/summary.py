"""Listing a study's models and stimuli."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from gardenpath.analyses.jobs import Summary, SummaryJob
from gardenpath.analyses.keys import CommonKeys
from gardenpath.analyses.linking import PREPARE_EXPERIMENT
from gardenpath.analyses.linking.experiment.tables import CELLS, RESPONSES
from gardenpath.analyses.overview.tables import MODELS, STIMULI
from gardenpath.analyses.suites.reading import restore_suites

if TYPE_CHECKING:
    from gardenpath.models.record import ModelRecord

_OF_LOADING = ("family", "source", "content", "start_token", "word_boundary", "method")
_OF_TRAINING = ("parameters", "train_tokens", "vocabulary_size", "test_set", "test_tokens", "test_perplexity")


def list_models_and_stimuli(job: SummaryJob[CommonKeys]) -> Summary:
    rows = [_describe_model(name, record, job.words.get(name)) for name, record in job.models.items()]
    tables = {MODELS.name: pd.DataFrame(rows, columns=MODELS.column_names)}
    stimuli = _list_stimuli(job)
    if not stimuli.empty:
        tables[STIMULI.name] = stimuli
    return Summary(tables)


def _describe_model(name: str, record: "ModelRecord", words: pd.DataFrame | None) -> dict[str, object]:
    training: Mapping[str, object] = record["training"] or {}
    tagging: Mapping[str, object] = record["training"].get("tagging", {}) if record["training"] else {}
    return {
        "model": name,
        **{key: record.get(key) for key in _OF_LOADING},
        **{key: training.get(key) for key in _OF_TRAINING},
        "oov_share": None if words is None else words["oov"].mean(),
        "tag_accuracy": tagging.get("accuracy"),
        "tag_baseline_accuracy": tagging.get("baseline_accuracy"),
    }


def _list_stimuli(job: SummaryJob[CommonKeys]) -> pd.DataFrame:
    columns = STIMULI.column_names
    in_suites = [
        (suite.name, stimulus.item, stimulus.condition, stimulus.sentence.text)
        for suite in restore_suites(job)
        for stimulus in suite.stimuli
    ]
    parts = [pd.DataFrame(in_suites, columns=columns)]
    if job.has_stage(PREPARE_EXPERIMENT):
        experiment = job.get_stage(PREPARE_EXPERIMENT).tables
        parts.append(experiment[CELLS.name].join(experiment[RESPONSES.name]["sentence"], on="response")[columns])
    return pd.concat(parts).astype("str").drop_duplicates()
