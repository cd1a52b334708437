"""The list of model families. A new family needs a line here, and no change anywhere else."""

import operator
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

from pydantic import Field

from gardenpath.models.babyberta.family import BABYBERTA
from gardenpath.models.cloze.family import CLOZE
from gardenpath.models.family import Family, TrainableFamily
from gardenpath.models.huggingface.family import MASKED, TRANSFORMER
from gardenpath.models.ngram.family import NGRAM
from gardenpath.models.rnng.family import RNNG
from gardenpath.models.server.family import SERVER
from gardenpath.models.settings import ModelSettings
from gardenpath.models.table.family import TABLE
from gardenpath.models.word_lm.family import GPT, LSTM, ONLSTM

# If two families recognise the same `--model`, the later one gets it.
FAMILIES: list[Family[Any]] = [
    NGRAM,
    LSTM,
    ONLSTM,
    GPT,
    RNNG,
    BABYBERTA,
    TRANSFORMER,
    MASKED,
    TABLE,
    CLOZE,
    SERVER,
]

# An entry under `models:` is read as the settings of the family that its `type` names.
if TYPE_CHECKING:
    ModelSpec: TypeAlias = ModelSettings
else:
    ModelSpec = Annotated[reduce(operator.or_, [family.settings for family in FAMILIES]), Field(discriminator="type")]


def get_family(name: str) -> Family[Any]:
    """Return the family that has this `type`."""
    return {family.name: family for family in FAMILIES}[name]


def get_trainable_families() -> dict[str, TrainableFamily[Any]]:
    """Return the families that gardenpath can train, by their `type`."""
    return {family.name: family for family in FAMILIES if isinstance(family, TrainableFamily)}
