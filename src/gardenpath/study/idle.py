"""Settings that have nothing to act on. None of them is passed over in silence.

A setting is refused if the user would take the numbers to have been changed by it. Any other gets a warning, so
that a study can keep its settings while a part of it is commented out.
"""

from collections.abc import Iterator

from gardenpath.analyses.listing import ANALYSES
from gardenpath.analyses.words import SENTENCES
from gardenpath.errors import log
from gardenpath.io.settings import IdleSetting
from gardenpath.study.study import Study


def refuse_impossible_settings(study: Study) -> None:
    for model in study.models:
        model.refuse_impossible_settings()


def warn_of_idle_settings(study: Study) -> None:
    """Warn of each setting that differs from its default and still changes nothing."""
    for model in study.models:
        for key, reason in model.find_idle_settings():
            log.warning(f"{model.grid or model.name}: '{key}' has no effect, since {reason}. Leave it out.")
    for key, reason in _find_idle_settings(study):
        log.warning(f"'{key}' has no effect, since {reason}. Leave it out.")


def warn_of_skipped_models(study: Study) -> None:
    if any(SENTENCES in step.writes for step in study.steps):
        for model in study.models:
            if not model.gives_surprisal:
                log.warning(
                    f"{model.grid or model.name} was left out of all that needs word surprisals, such as test suites "
                    "and human data, since its method looks at later words too. To include it, add an entry for it "
                    "with 'method: left-only'."
                )
    for step in study.network_steps:
        for model in step.list_wanted_models(study):
            if reason := step.explain_skip(model):
                log.warning(f"{model.grid or model.name} was left out of {step.activity}, since {reason}.")


def _find_idle_settings(study: Study) -> Iterator[IdleSetting]:
    if study.shards and not any(model.is_neural for model in study.models):
        yield IdleSetting("shards", "only neural models are scored in shards")
    uses_word_frequency = any(analysis.uses_word_frequency for analysis in study.analyses)
    if study.analysis.find_changed(["language"]) and not uses_word_frequency:
        yield IdleSetting("language", "nothing in this study uses word frequencies")
    for analysis in ANALYSES:  # also those that the study does not ask for
        if analysis.find_idle_settings:
            yield from analysis.find_idle_settings(study)
