"""Getting all that a study needs, and finding its mistakes before any time is spent on training."""

import logging
import sys
from pathlib import Path

from gardenpath.errors import log, log_to
from gardenpath.human.trials import read_trials
from gardenpath.models import corpus, loading
from gardenpath.pairs.reading import read_pairs
from gardenpath.pipeline.jobs import Stage, errors_left_in
from gardenpath.pipeline.materials import suites_of, suites_stage
from gardenpath.stats.responses import prepare
from gardenpath.study import Study
from gardenpath.study.idle import refuse_impossible_settings
from gardenpath.study.models import Corpus, Masked, Neural, Trainable, Transformer


def fetch_and_check(study: Study) -> None:
    """Reading a dataset by name downloads it."""
    refuse_impossible_settings(study)
    suites = suites_of(suites_stage(study) if study.suites else Stage())
    if study.pairs:
        read_pairs(study.pairs)
    if study.human:
        trials = read_trials(study.human, study.design, study.analysis.columns)
        prepare(trials.rows, trials.summary["task"], suites, study.human, study.analysis, study.design, study.contrasts)

    corpora: dict[str, list[Corpus]] = {}  # the amounts that are asked of each
    for spec in study.models:
        if isinstance(spec, Trainable) and spec.corpus:
            corpora.setdefault(spec.corpus.model_dump_json(exclude={"tokens"}), []).append(spec.corpus)
            if isinstance(spec, Neural) and spec.device != "auto":
                from gardenpath.models.devices import check_name

                check_name(spec.device)
        elif isinstance(spec, Transformer | Masked):
            from gardenpath.models.hub import fetch_weights

            loading.load(spec)  # its configuration and tokenizer, but not its weights
            fetch_weights(spec)
        else:
            loading.load(spec.model_copy(update={"device": "cpu"}))  # a login node may lack the study's device
    for amounts in corpora.values():
        corpus.load(max(amounts, key=lambda amount: amount.tokens or 0))


if __name__ == "__main__":  # a process of its own, so that Snakemake does not keep PyTorch in memory
    log_to(handler := logging.StreamHandler())
    handler.addFilter(lambda record: record.levelno < logging.WARNING)  # the jobs will warn
    with errors_left_in(Path(sys.argv[1])):
        log.info("Checking the study before training.")
        fetch_and_check(Study.model_validate_json(sys.stdin.buffer.read()))
