"""What a family of models declares, such as the n-gram models or the LSTMs.

To add a family, subclass `Family` or `TrainableFamily`, and list an instance in `families.py`. Snakemake reads each
declaration at every start, so import PyTorch, NumPy and pandas only inside its methods.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from gardenpath.errors import GardenpathError
from gardenpath.models.options import ModelOptions
from gardenpath.models.protocol import Scorer
from gardenpath.models.settings import ModelSettings, Trainable
from gardenpath.prose import Claim, count_things
from gardenpath.text import Sentence

if TYPE_CHECKING:
    from gardenpath.corpora.corpus import Splits
    from gardenpath.models.record import ModelRecord
    from gardenpath.models.stored import Manifest, TrainingResults

SettingsT = TypeVar("SettingsT", bound=ModelSettings)
TrainableT = TypeVar("TrainableT", bound=Trainable)


@dataclass(frozen=True)
class ModelRequest:
    """A model as a command's `--model` or a Python function names it, before its family is known."""

    source: str
    options: ModelOptions
    default_method: str | None  # The method for a masked model, if the command can score one without being told how.

    @property
    def path(self) -> Path:
        return Path(self.source).expanduser()


class Family(ABC, Generic[SettingsT]):
    """A family whose models are loaded as they are. Only `settings` and `load` have no default."""

    settings: type[SettingsT]
    """The class of the family's entries under `models:`."""
    file_suffixes: tuple[str, ...] = ()
    """The endings by which the family's files are recognised."""
    caches_scores = False
    """Whether scores are kept between runs. If so, the scorer's `info` must hold all on which they depend."""
    has_subwords = False
    """Whether the family answers for `word_boundary`. For any other, the corrected one is passed over, with a note."""
    equalises_prefixes = True
    """Whether sentences that begin alike get exactly the same values there, if rounding alone parts them."""

    @property
    def name(self) -> str:
        """The `type` by which a study names the family."""
        return str(self.settings.model_fields["type"].default)

    @abstractmethod
    def load(self, settings: SettingsT) -> Scorer:
        """Open the model that the settings name."""

    def load_with_both_boundaries(self, settings: SettingsT) -> Scorer:
        """Open the model so that it gives corrected surprisals beside the plain ones, if it can."""
        return self.load(settings)

    def postprocess_scores(self, scorer: Scorer, settings: SettingsT) -> Scorer:
        """Wrap the scorer in any step that must also act on the scores that come from the cache."""
        return scorer

    def fetch_and_check(self, settings: SettingsT) -> None:
        """Download and check whatever loading leaves until the first score is needed."""
        return

    def check_texts(self, settings: SettingsT, texts: Sequence[Sentence], splits: Splits | None) -> None:
        """Stop if the model could not score one of these texts. If it is yet to be trained, `splits` is its data."""
        return

    def recognises(self, request: ModelRequest) -> bool:
        """Return whether the file, folder or name that a user gave is a model of this family."""
        return request.path.is_file() and request.path.suffix in self.file_suffixes

    def find_library_versions(self) -> dict[str, str | None]:
        """Return the versions of libraries that belong in the key of the cached scores."""
        return {}

    def describe(self, name: str, record: ModelRecord) -> Claim:
        """Return the opening of the sentence that a methods section has on the model."""
        return Claim(f"The model {name} was of the type {self.name} ({record['content']})")

    def describe_scoring(self, record: ModelRecord) -> Claim | None:
        """Return the clause of that sentence that says how the model was scored, if there is anything to say."""
        if "start_token" not in record:
            return None
        if record["start_token"]:
            return Claim(f"given the start token {record['start_token']}")
        return Claim("given no start token")


class TrainableFamily(Family[TrainableT]):
    """A family whose models gardenpath can train. Each is stored as a folder with a `model.json`."""

    recipe = 1
    """Raise this by hand when training comes to give other results. Older models are kept, with a note."""
    stored_files: tuple[str, ...]
    """The files without which a trained folder is not whole."""

    def read_training_data(self, settings: TrainableT) -> Splits:
        """Return what `train` is given. A family that learns from more than words returns a subclass of `Splits`.

        This is also called before any model is trained, to find the mistakes in the files.
        """
        from gardenpath.corpora.corpus import load_splits

        assert settings.corpus is not None
        return load_splits(settings.corpus)

    def check_before_training(self, settings: TrainableT, splits: Splits) -> None:
        """Stop if a model that is trained on this text could not be scored as the settings say."""
        return

    @abstractmethod
    def train(self, settings: TrainableT, splits: Splits, folder: Path, checkpoint: Path | None) -> TrainingResults:
        """Train a model and write its files into the folder. A long run saves its state as `checkpoint`."""

    @abstractmethod
    def load_trained(self, settings: TrainableT, folder: Path, manifest: Manifest) -> Scorer:
        """Open a folder that `train` wrote."""

    def load(self, settings: TrainableT) -> Scorer:
        """Open a model file that another program wrote. By default there is no such file."""
        raise GardenpathError(
            f"{settings.source} is a file. For 'type: {self.name}', name the folder that gardenpath trained."
        )


def describe_network(manifest: Manifest) -> str:
    """Return a trained network's size and training, as in `2 layers of 256 units, 5 epochs, seed 1`."""
    layers, epochs = count_things(manifest["layers"], "layer"), count_things(len(manifest["history"]), "epoch")
    return f"{layers} of {manifest['hidden_size']} units, {epochs}, seed {manifest['seed']}"
