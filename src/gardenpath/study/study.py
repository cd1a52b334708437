"""The class of a study, assembled from the lists of model families and of analyses."""

import inspect
from collections import Counter
from typing import Any, Self

from pydantic import Field, ValidatorFunctionWrapHandler, create_model, field_validator, model_validator

from gardenpath.analyses.interface import Analysis, NetworkStep, ScoringStep, Step
from gardenpath.analyses.keys import CommonKeys
from gardenpath.analyses.listing import ANALYSES
from gardenpath.analyses.texts import TEXTS
from gardenpath.analyses.words import SURPRISAL
from gardenpath.io.settings import OneOrMore
from gardenpath.models.families import ModelSpec
from gardenpath.study import grids

FORMAT = 1
PUBLISHED_TABLES = (SURPRISAL, TEXTS, *(contract for analysis in ANALYSES for contract in analysis.tables))


def _combine_keys_of_analyses() -> Any:
    """Return a class that has the keys of every analysis."""
    classes = [analysis.settings for analysis in ANALYSES if analysis.settings is not CommonKeys]
    # An analysis may extend a common key. Inheritance alone would take that key from whichever class comes first.
    fields: dict[str, Any] = {}
    for settings in classes:
        for key in inspect.get_annotations(settings):
            fields[key] = (settings.model_fields[key].annotation, settings.model_fields[key])
    # A later analysis may subclass the keys of an earlier one, and Python wants a subclass before its base.
    return create_model("KeysOfAnalyses", __base__=tuple(dict.fromkeys(reversed(classes))), **fields)


class Study(_combine_keys_of_analyses()):  # type: ignore[misc]
    format: int = Field(default=FORMAT, ge=1, le=FORMAT)
    title: str | None = None
    models: OneOrMore[ModelSpec] = Field(min_length=1)
    shards: int | None = Field(default=None, ge=1, le=1000)

    @property
    def analyses(self) -> list[Analysis[Any]]:
        """The analyses that this study asks for."""
        return [analysis for analysis in ANALYSES if analysis.is_asked_for(self)]

    @property
    def steps(self) -> list[Step]:
        """The steps of those analyses, in order."""
        steps = [step for analysis in self.analyses for step in analysis.steps]
        return [step for step in steps if step.only_if is None or step.only_if(self)]

    @property
    def network_steps(self) -> list[NetworkStep]:
        """Those of the steps that open the models' networks, and have a run in this study."""
        return [step for step in self.steps if isinstance(step, NetworkStep) and list(step.list_runs(self))]

    @field_validator("models", mode="wrap")
    @classmethod
    def _expand_grids(cls, entries: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        if not isinstance(entries, list | tuple):
            entries = [entries]
        expanded = [grids.expand_grid(entry) for entry in entries]
        models = [model for grid in expanded for model in grid]
        if len(models) > grids.MAX_MODELS:
            raise ValueError(f"there are more than the limit of {grids.MAX_MODELS:,} models. Split the study.")
        try:
            return validate(models)
        except ValueError:
            # Find the mistake again with one model of each entry, so that the message numbers entries as the file does.
            for turn in range(max(map(len, expanded), default=0)):
                validate([grid[turn % len(grid)] for grid in expanded])
            raise

    @model_validator(mode="after")
    def _check_models_differ(self) -> Self:
        names = Counter(name for analysis in ANALYSES for name in analysis.reserved_names)
        names.update(model.name.casefold() for model in self.models)
        repeated = [name for name, count in names.items() if count > 1]
        if repeated:
            raise ValueError(f"the model name '{repeated[0]}' is taken. Give each model a name of its own.")
        name_by_settings: dict[str, str] = {}
        for model in self.models:
            if model.grid:
                first_name = name_by_settings.setdefault(model.model_dump_json(exclude={"name"}), model.name)
                if first_name != model.name:
                    raise ValueError(f"'{first_name}' and '{model.name}' have the same settings. Remove one.")
        return self

    @model_validator(mode="after")
    def _check_every_model_has_work(self) -> Self:
        if not any(analysis.key in type(self).model_fields for analysis in self.analyses):
            keys = ", ".join(f"'{analysis.key}'" for analysis in ANALYSES if analysis.key in type(self).model_fields)
            raise ValueError(f"there is nothing to do. Add at least one of {keys}.")
        opened: set[str] = set()
        for step in self.network_steps:
            if not step.select_models(self):
                model = step.list_wanted_models(self)[0]
                raise ValueError(
                    f"no model is left for {step.activity}. '{model.name}' is left out, since "
                    f"{step.explain_skip(model)}. Add a neural model, such as one of the type 'masked' or 'lstm'."
                )
            opened.update(model.name for model in step.select_models(self))
        for model in self.models:
            needs_only_surprisal = not any(
                isinstance(each, ScoringStep) and each.applies_to(model) for each in self.steps
            )
            if needs_only_surprisal and not model.gives_surprisal and model.name not in opened:
                raise ValueError(
                    f"the masked model '{model.name}' gives word surprisal only with 'method: left-only'. Set that."
                )
        return self
