"""The folder of a trained model. It holds the manifest `model.json`, and the files that its family names."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict, cast

from gardenpath.errors import GardenpathError
from gardenpath.io.files import read_json
from gardenpath.models.families import get_trainable_families

if TYPE_CHECKING:
    from gardenpath.corpora.word_tokens import Hyphens
    from gardenpath.neural.training.checkpoint import Epoch

FORMAT = 1
MANIFEST = "model.json"


class BracketScores(TypedDict):
    """How well a model's parses of so many held-out trees match the treebank's labelled phrases."""

    trees: int
    precision: float
    recall: float
    f1: float


class Tagging(TypedDict):
    """What a network with `supertags` learned of them."""

    tags: int
    """The number of different tags."""
    train_words: int
    """The number of tagged words that were trained on."""
    test_words: int
    """The number of tagged words that were tested."""
    overlapping_sentences: int
    """The number of held-out tagged sentences that were not used, because the training text has them too."""
    accuracy: float | None
    """The share of the test words that got the right tag. It is None without test words."""
    baseline_accuracy: float | None
    """The same share if each word gets the tag that it had most often in training."""


class TrainingResults(TypedDict):
    """The part of the manifest that a family's `train` returns."""

    test_perplexity: float | None
    """The perplexity of the next word in the test text. It is None without test text, and for a masked model."""
    test_masked_perplexity: NotRequired[float | None]
    """A masked model's perplexity of hidden subwords, given both sides."""
    parameters: NotRequired[int]
    """The number of a network's weights."""
    brackets: NotRequired[BracketScores]
    """An RNNG's accuracy as a parser of the test text."""
    history: NotRequired[list["Epoch"]]
    """A network's perplexities after each epoch."""
    vocabulary_size: NotRequired[int]
    """The number of distinct tokens that the model knows. Unless the family says otherwise, it is the corpus's."""
    tagging: NotRequired[Tagging]
    """Present if the network also learned supertags."""


class Manifest(TrainingResults):
    """The content of `model.json`. It also has every other training setting of the family, under its study key."""

    format: int
    """The version of the folder's layout."""
    type: str
    """The model's family."""
    corpus: dict[str, Any]
    """The corpus's settings as `Corpus` dumps them, with the names of its files in place of their paths."""
    order: NotRequired[int]
    """The length of an n-gram model's longest word sequences."""
    hidden_size: NotRequired[int]
    """The number of units in each layer of a network."""
    layers: NotRequired[int]
    """The number of a network's layers."""
    seed: NotRequired[int]
    """The seed of a network's first weights and of the order of its batches."""
    supertags: NotRequired[str]
    """The name of the treebank whose supertags a network learned."""
    supertag_weight: NotRequired[float]
    """The weight of their loss."""
    train_tokens: int
    """The number of tokens that were trained on, with the end of each sentence."""
    test_tokens: int
    """The number of tokens in the test text."""
    recipe: NotRequired[int]
    """The family's `recipe` at the time of training. A manifest without one has the first."""
    corpus_digest: NotRequired[str]
    """A digest of the corpus's text, by which a later run sees that it has changed. The first release wrote none."""
    test_set: str
    """A digest of the vocabulary and the test text. Perplexities compare between models for which it is the same."""
    treebank_hyphens: NotRequired["Hyphens"]
    """Present if the corpus was read as a treebank. It says whether that treebank splits words at their hyphens."""
    notes: NotRequired[list[str]]
    """The warnings that training gave."""


def has_all_files(folder: Path, kind: str) -> bool:
    """Return whether the folder holds every file that a trained model of this `type` needs."""
    return all((folder / name).is_file() for name in get_trainable_families()[kind].stored_files)


def read_manifest(folder: Path) -> Manifest:
    """Read the manifest of a trained model."""
    content = read_json(folder / MANIFEST)
    has_known_format = isinstance(content, dict) and content.get("format") == FORMAT
    if not has_known_format or content.get("type") not in get_trainable_families():
        raise GardenpathError(
            f"{folder / MANIFEST} is not in model format {FORMAT}. If a newer gardenpath wrote it, upgrade."
        )
    return cast(Manifest, content)
