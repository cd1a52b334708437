"""The key that acceptability judgments add to a study."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from gardenpath.analyses.interface import Run
from gardenpath.analyses.keys import CommonKeys
from gardenpath.corpora.labelled.settings import COLA, LabelledSource
from gardenpath.io.settings import IdleSetting, OneOrMore, Source, wrap_bare_source
from gardenpath.models.tuning.settings import TUNING_KEYS, Tuning

Method = Literal["logprob", "mean_logprob", "pen_logprob", "norm_logprob", "slor", "wlpm", "fine_tune"]
FINE_TUNE: Method = "fine_tune"
METHODS_WITHOUT_FREQUENCY = ("logprob", "mean_logprob", "pen_logprob")
METHODS_WITH_FREQUENCY = ("norm_logprob", "slor", "wlpm")
_USUAL_METHODS: tuple[Method, ...] = ("mean_logprob", "slor", "wlpm")


class Acceptability(LabelledSource, Tuning):
    methods: OneOrMore[Method] = Field(default_factory=lambda: list(_USUAL_METHODS), min_length=1)
    folds: int = Field(default=10, ge=2, le=1000)
    unigrams: OneOrMore[Source] = Field(default_factory=list)

    @field_validator("methods")
    @classmethod
    def _drop_repeats(cls, methods: list[Method]) -> list[Method]:
        return list(dict.fromkeys(methods))

    @property
    def fine_tunes(self) -> bool:
        return FINE_TUNE in self.methods

    @property
    def uses_probabilities(self) -> bool:
        return any(method != FINE_TUNE for method in self.methods)

    @property
    def uses_frequencies(self) -> bool:
        return any(method in METHODS_WITH_FREQUENCY for method in self.methods)


class AcceptabilityKeys(CommonKeys):
    acceptability: Annotated[Acceptability, BeforeValidator(wrap_bare_source)] | None = None


def get_settings(study: AcceptabilityKeys) -> Acceptability:
    """Return the section of a study that is known to have it."""
    assert study.acceptability is not None
    return study.acceptability


def list_runs(study: AcceptabilityKeys) -> list[Run]:
    settings = get_settings(study)
    return [Run(f"seed{seed}", {"seed": seed, "tuning": settings.dump_tuning()}) for seed in settings.seed_list]


def find_idle_settings(study: AcceptabilityKeys) -> Iterator[IdleSetting]:
    settings = study.acceptability
    if settings is None:
        return
    if settings.fine_tunes:
        yield from settings.find_idle_tuning_keys()
    else:
        for key in settings.find_changed([*TUNING_KEYS, "train", "train_sample"]):
            yield IdleSetting(key, "'fine_tune' is not among the methods of 'acceptability'")
    if not settings.uses_probabilities and settings.find_changed(["folds"]):
        yield IdleSetting("folds", "'fine_tune' needs no threshold")
    if settings.unigrams and not settings.uses_frequencies:
        yield IdleSetting("unigrams", "none of the methods of 'acceptability' uses word frequencies")
    if {*settings.source, *settings.train} == {COLA}:
        for key in settings.find_changed(["columns", "labels", "sheet", "decimal"]):
            yield IdleSetting(key, "CoLA is always read as it was published")
