"""The entries of Hugging Face models in a study."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, NonNegativeInt, PositiveInt, model_validator

from gardenpath.io.settings import HubSource, IdleSetting, parse_count
from gardenpath.models.options import MaskedMethod
from gardenpath.models.settings import ModelSettings

AMOUNT_KEYS = ("train_steps", "train_tokens", "tokens_per_step")


class HuggingFaceSettings(ModelSettings):
    """What the entries of causal and of masked models share.

    `source` is a name on the Hub, or a folder. The `revision` of a folder is one of its subfolders.
    """

    has_hidden_states: ClassVar[bool] = True

    source: HubSource
    revision: str | None = None
    trust_remote_code: bool = False
    gpus: PositiveInt | None = None
    keep_weights: bool = True
    # How far a checkpoint has been trained
    train_steps: Annotated[NonNegativeInt, BeforeValidator(parse_count)] | None = None
    train_tokens: Annotated[NonNegativeInt, BeforeValidator(parse_count)] | None = None
    tokens_per_step: Annotated[PositiveInt, BeforeValidator(parse_count)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _refuse_corpus(cls, entry: Any) -> Any:
        if isinstance(entry, dict) and "corpus" in entry:
            raise ValueError("this type loads a model from 'source'. To train one, choose 'type: gpt' or 'babyberta'.")
        return entry

    @model_validator(mode="after")
    def _check_gpus(self) -> Self:
        may_take_several = self.device in ("auto", "cuda")
        if self.gpus and not may_take_several and not (self.gpus == 1 and self.device.startswith("cuda:")):
            raise ValueError(f"'gpus: {self.gpus}' does not go with 'device: {self.device}'. Write 'device: cuda'.")
        return self

    @model_validator(mode="after")
    def _enter_subfolder(self) -> Self:
        """Make the checkpoint's own folder the source, so that only its files are loaded and identify the scores."""
        if not self.revision or not self.is_folder:
            return self
        subfolder = Path(self.source, self.revision)
        if subfolder.is_dir():
            object.__setattr__(self, "source", str(subfolder))  # Settings are frozen, so `=` is refused.
        elif self.grid and not self.has_revision:  # Each revision would be the same model under another name.
            raise ValueError(f"{self.source} has no subfolder '{self.revision}'. Correct 'revision', or leave it out.")
        return self

    @property
    def is_folder(self) -> bool:
        return Path(self.source).is_dir()

    @property
    def has_revision(self) -> bool:
        """Whether `revision` says which weights are loaded."""
        if not self.revision:
            return False
        return not self.is_folder or Path(self.source).as_posix().endswith(f"/{Path(self.revision).as_posix()}")

    def find_idle_settings(self) -> Iterator[IdleSetting]:
        yield from super().find_idle_settings()
        if self.revision and not self.has_revision:
            yield IdleSetting("revision", "the model is a folder that has no subfolder of that name")
        if not self.keep_weights and self.is_folder:
            yield IdleSetting("keep_weights", "the model is a folder, and nothing is downloaded")
        if not self.grid:
            for key in self.find_changed(AMOUNT_KEYS):
                yield IdleSetting(key, "the model has no 'grid', and so is in no learning curve")

    def dump_scoring_settings(self) -> dict[str, Any]:
        others = ("gpus", "keep_weights", *AMOUNT_KEYS)
        return {key: value for key, value in super().dump_scoring_settings().items() if key not in others}


class Transformer(HuggingFaceSettings):
    type: Literal["transformer"] = "transformer"


class Masked(HuggingFaceSettings):
    type: Literal["masked"] = "masked"
    method: MaskedMethod = "pll-word"

    @property
    def gives_surprisal(self) -> bool:
        return self.method == "left-only"

    def refuse_impossible_settings(self) -> None:
        self.refuse_changed(["start_token"], "a masked model always gets the start token that it was trained with")
        self.refuse_changed(["word_boundary"], "the corrected word boundary is not defined for a masked model")
        if not self.gives_surprisal:
            self.refuse_changed(["context_limit"], "its method looks at later words too")
