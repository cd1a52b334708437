"""From each model's word surprisals to its accuracy on the suites."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gardenpath.analyses.jobs import Summary, SummaryJob, Tables, label_with_model, stack_tables
from gardenpath.analyses.suites import READ_SUITES, tables
from gardenpath.analyses.suites.descriptions import describe_suites
from gardenpath.analyses.suites.outcomes import (
    compute_suite_scores,
    evaluate_suites,
    warn_of_suites_without_predictions,
)
from gardenpath.analyses.suites.reading import restore_suites
from gardenpath.analyses.suites.settings import SuiteKeys
from gardenpath.stats.accuracy import compute_accuracies
from gardenpath.stimuli.spans import sum_over_spans
from gardenpath.stimuli.suites.suite import Suite


def summarise_suites(job: SummaryJob[SuiteKeys]) -> Summary:
    suites, level = restore_suites(job), job.study.analysis.level
    warn_of_suites_without_predictions(suite for suite in suites if not _serves_experiment(suite, job.study))
    by_model = [label_with_model(model, _score_model(suites, words, level)) for model, words in job.words.items()]
    published = stack_tables([*by_model, describe_suites(suites, job.study.contrasts)])
    return Summary(published, checksums=job.get_stage(READ_SUITES).facts["checksums"])


def _serves_experiment(suite: Suite, study: SuiteKeys) -> bool:
    """The stimuli of a design, and fillers, which have one condition, are not meant to have predictions."""
    has_conditions_to_test = len(suite.conditions) > 1 and suite.name not in study.contrasts
    return bool(getattr(study, "design", None) or (getattr(study, "human", None) and not has_conditions_to_test))


def _score_model(suites: Sequence[Suite], words: pd.DataFrame, level: float) -> Tables:
    outcomes = evaluate_suites(suites, _look_up_surprisals(suites, words))
    if outcomes.items.empty:  # no suite has predictions
        return {tables.REGIONS.name: outcomes.regions}
    by_suite, by_circuit = compute_suite_scores(outcomes.items, level)
    return {
        tables.REGIONS.name: outcomes.regions,
        tables.SG_ITEMS.name: outcomes.items,
        tables.SG_PREDICTIONS.name: compute_accuracies(outcomes.predictions, ["suite", "prediction"], level),
        tables.SG_SCORES.name: by_suite,
        tables.SG_CIRCUITS.name: by_circuit,
    }


def _look_up_surprisals(suites: Sequence[Suite], words: pd.DataFrame) -> dict[str, list[NDArray[np.float64]]]:
    """Return the word surprisals of each stimulus, by suite.

    The human data may cut a word of a suite in two, and then the word's surprisal is the sum of its parts.
    """
    sentences = [stimulus.sentence for suite in suites for stimulus in suite.stimuli]
    spans = [(sentence.text, start, end) for sentence in sentences for start, end in sentence.spans]
    bits = sum_over_spans(pd.DataFrame(spans, columns=["sentence", "start", "end"]), words, words["surprisal_bits"])
    by_sentence = iter(np.split(bits, np.cumsum([len(sentence.spans) for sentence in sentences])))
    return {suite.name: [next(by_sentence) for _ in suite.stimuli] for suite in suites}
