"""From each sentence's scores to judgments, and to their agreement with the labels and the ratings."""

from collections.abc import Iterator, Mapping
from importlib import resources

import numpy as np
import pandas as pd

from gardenpath.analyses.acceptability import COUNT_UNIGRAMS, READ_LABELLED, READ_TRAINING, tables
from gardenpath.analyses.acceptability.agreement import correlate_with_ratings, measure_each_seed, measure_over_seeds
from gardenpath.analyses.acceptability.settings import FINE_TUNE, AcceptabilityKeys, get_settings
from gardenpath.analyses.jobs import Summary, SummaryJob, Tables, label_tables, stack_tables
from gardenpath.corpora.labelled.reading import WHOLE
from gardenpath.corpora.labelled.settings import COLA
from gardenpath.errors import log
from gardenpath.stats.classification.thresholds import (
    WIDENING_FOR_THRESHOLD,
    deal_into_folds,
    predict_by_cross_validation,
)
from gardenpath.stats.correlation import compute_fisher_interval, correlate_within_strata

_DECIMALS = 9  # Scores that differ by less are ties, which no threshold may part.


def summarise_judgments(job: SummaryJob[AcceptabilityKeys]) -> Summary:
    settings, stage = get_settings(job.study), job.get_stage(READ_LABELLED)
    sentences = stage.tables[tables.SENTENCES.name].set_index("sentence_id")
    if settings.uses_probabilities and settings.find_changed(["folds"]) and sentences["acceptable"].isna().all():
        log.warning("'folds' has no effect, since no tested sentence has a label. Leave it out.")
    scored = dict(list(job.tables[tables.JUDGMENTS.name].groupby(["model", "method"], sort=False)))
    parts, judged = [], []
    for model in job.models:
        for method in settings.methods:
            if (model, method) in scored:
                rows = scored[model, method].join(sentences, on="sentence_id", validate="many_to_one")
                rows["predicted"] = _predict_labels(rows, method, settings.folds)
                widening = 1 if method == FINE_TUNE else WIDENING_FOR_THRESHOLD
                judged.append(rows)
                parts.append(label_tables(_measure_agreement(job, rows, widening), model=model, method=method))
    _warn_of_doubts(judged, job.study.analysis.level)

    published = stack_tables(parts)
    published[tables.JUDGMENTS.name] = pd.concat(judged, ignore_index=True)[tables.JUDGMENTS.column_names]
    published[tables.SENTENCES.name] = sentences.reset_index()
    if settings.source == [COLA]:
        with resources.files("gardenpath.analyses.acceptability").joinpath("cola_published.csv").open("rb") as file:
            published[tables.COLA_PUBLISHED.name] = pd.read_csv(file)
    checksums: dict[str, str] = {}
    for step in (READ_LABELLED, READ_TRAINING, COUNT_UNIGRAMS):
        if job.has_stage(step):
            checksums |= job.stages[step.name].facts["checksums"]
    return Summary(published, _collect_facts(job), checksums)


def _predict_labels(rows: pd.DataFrame, method: str, n_folds: int) -> pd.Series:
    """A score gets a threshold that was chosen on other sentences, and so only labelled sentences have a prediction."""
    if method == FINE_TUNE:
        return (rows["score"] > 0.5).astype("boolean")
    usable = rows.dropna(subset=["score", "acceptable"])
    scores, labels = usable["score"].to_numpy().round(_DECIMALS), usable["acceptable"].to_numpy(bool)
    fold = deal_into_folds(pd.factorize(usable["sentence"], sort=True)[0], labels, n_folds)
    return pd.Series(predict_by_cross_validation(scores, labels, fold), usable.index, "boolean").reindex(rows.index)


def _measure_agreement(job: SummaryJob[AcceptabilityKeys], rows: pd.DataFrame, widening: float) -> Tables:
    """Return the tables of one model and one method."""
    stage, level = job.get_stage(READ_LABELLED), job.study.analysis.level
    parts: list[Mapping[str, pd.DataFrame]] = []
    for split, of_split in _split_rows(rows):
        of_split_tables = {
            tables.ACCURACIES.name: measure_each_seed(of_split, level, widening),
            tables.MEANS.name: measure_over_seeds(of_split, level, widening),
            tables.CORRELATIONS.name: correlate_with_ratings(of_split, stage.facts["ceilings"].get(split), level),
        }
        parts.append(label_tables(of_split_tables, split=split))
    shown = stage.tables[tables.SHOWN_PHENOMENA.name].merge(rows, on="sentence_id")
    for (grouping, phenomenon), of_phenomenon in shown.groupby(["grouping", "phenomenon"], sort=False):
        table = measure_over_seeds(of_phenomenon, level, widening)
        parts.append(label_tables({tables.PHENOMENA.name: table}, grouping=grouping, phenomenon=phenomenon))
    return stack_tables(parts)


def _split_rows(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    yield WHOLE, rows
    if rows["split"].nunique() > 1:
        yield from rows.groupby("split", sort=False)


def _warn_of_doubts(judged: list[pd.DataFrame], level: float) -> None:
    upper_ends = []
    for rows in judged:
        model, method, scores = rows["model"].iloc[0], rows["method"].iloc[0], rows["score"]
        if method == FINE_TUNE:
            if n_constant := int((rows.groupby("seed")["predicted"].nunique() == 1).sum()):
                log.warning(
                    f"{model}: {n_constant} of {rows['seed'].nunique()} fine-tuning runs gave every sentence the same "
                    "judgment, which has an MCC of 0. More 'epochs' or another 'learning_rate' may help."
                )
            continue
        if scores.isna().any():
            log.warning(
                f"{model}: {scores.isna().sum():,} of {len(scores):,} sentences have a word without a probability, and "
                "so no acceptability score. They count towards none of its results."
            )
        labels = rows["acceptable"].to_numpy(float, na_value=np.nan)
        correlation = correlate_within_strata(scores.to_numpy(), labels, np.zeros(len(rows), dtype=np.intp))
        upper_ends.append(compute_fisher_interval(correlation, int(np.isfinite(scores + labels).sum()), level)[1])
    if upper_ends and all(end < 0 for end in upper_ends):
        log.warning(
            "Every model gives higher scores to the sentences that are labelled unacceptable. If 1 means unacceptable "
            "in your file, write 'labels: {acceptable: 0, unacceptable: 1}'."
        )


def _collect_facts(job: SummaryJob[AcceptabilityKeys]) -> tables.ReportFacts:
    tested = job.get_stage(READ_LABELLED).facts
    training = job.get_stage(READ_TRAINING) if job.has_stage(READ_TRAINING) else None
    return tables.ReportFacts(
        n_participants=tested["n_participants"],
        has_z_scores=tested["has_z_scores"],
        n_training=len(training.tables[tables.TRAINING_SENTENCES.name]) if training else 0,
        n_left_out=training.facts["n_left_out"] if training else 0,
    )
