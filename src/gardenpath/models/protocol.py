"""What every loaded model provides: sentences go in, and tokens with their surprisals come out.

NumPy is imported only inside the functions, so that a family's declaration can import this module.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NotRequired, Protocol, TypeAlias, TypedDict

from gardenpath.pending import Pending, mark_as_done
from gardenpath.text import Sentence, Span

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from gardenpath.neural.measured_rounding import MeasuredRounding
    from gardenpath.ragged import Ragged

# The fields of one token. NaN marks a value that was not asked for or cannot be computed.
# The score cache stores these bytes, so a change here needs a new cache format.
TOKEN = [
    ("start", "<i4"),  # The token is sentence.text[start:end].
    ("end", "<i4"),
    ("bits", "<f8"),  # Its surprisal.
    ("corrected_bits", "<f8"),  # Its surprisal with the corrected word boundary of Pimentel & Meister (2024).
    ("entropy_bits", "<f8"),  # The entropy of the distribution that predicts it.
    ("unknown", "?"),  # Whether it lies outside the model's vocabulary.
]
Tokens: TypeAlias = "NDArray[np.void]"


class ErasureInfo(TypedDict):
    """What was erased from a model, and how."""

    task: str
    layer: int
    method: str
    random: bool
    """Whether as many random directions were removed instead."""
    rank: int
    digest: str
    """A digest of the eraser's numbers."""


class ModelInfo(TypedDict):
    """What was loaded, and how it scores.

    All of it but `source` is the key of the model's cached scores. So it must hold everything on which the scores
    depend, and a new key must be left out wherever the earlier scores are still right.
    """

    family: str
    """The `type` of the family whose code computes the scores."""
    content: str
    """What identifies the weights: a checksum, or a revision on the Hugging Face Hub."""
    source: NotRequired[str]
    """The model's name on the Hub, or the name of its file or folder."""
    start_token: NotRequired[str | None]
    """The token that the model is given before the first word, or None if it is given none."""
    splits_sentences: NotRequired[bool]
    """Whether a text of several sentences is cut into sentences, as the training corpus was."""
    treebank_hyphens: NotRequired[str]
    """Present if words are cut as the training treebank cuts them, and `content` does not cover that."""
    uses_context: NotRequired[bool]
    """Whether earlier sentences bear on the scores of a later one."""
    context_limit: NotRequired[str | int]
    """Present if the model sees only a word's own `sentence`, or so many words before it."""
    precision: NotRequired[str]
    """The type of the floating-point numbers in which the network computes."""
    temperature: NotRequired[float]
    """The number by which the logits are divided."""
    entropy: NotRequired[bool]
    """Whether each token's entropy is computed too."""
    corrects: NotRequired[bool]
    """Whether the surprisal with the corrected word boundary is computed too."""
    other_end_tokens: NotRequired[list[str]]
    """The tokens that end a word in that correction, beside spaces and the tokenizer's own end token."""
    window: NotRequired[int]
    """The greatest number of tokens that the network takes at once."""
    tokenizer_restored: NotRequired[list[str]]
    """The parts of the tokenizer that had to be put back as they were in training."""
    method: NotRequired[str]
    """How a masked model is scored."""
    mean_over: NotRequired[Literal["all positions"]]
    """Present if the scores are shares of a mean, so that a whole sentence's scores do not serve for a part."""
    unknown_words: NotRequired[Literal["missing"]]
    """Present if the model gives unknown words no probability."""
    tf32: NotRequired[Literal[False]]
    """Present where an earlier version computed in TF32, so that those less exact scores are not reused."""
    beams: NotRequired[list[int]]
    """The action beam, the word beam and the fast track of an RNNG's search."""
    unit: NotRequired[str]
    """The unit in which surprisals that were computed elsewhere were read."""
    smoothing: NotRequired[str]
    """The rule by which cloze probabilities were smoothed, in words."""
    erasure: NotRequired[ErasureInfo]
    """Present if something was erased from one of the network's layers."""


class Scorer(Protocol):
    """A loaded model."""

    @property
    def info(self) -> ModelInfo:
        """What was loaded, and how it scores."""

    def score(self, sentences: Sequence[Sentence]) -> Sequence[Tokens]:
        """Return the tokens of each sentence, in order. Neither the start nor the end token is among them.

        A list will do. A `Ragged` is quicker for many sentences.
        """


class DeviceScorer(ABC):
    """A scorer that can leave its work with a GPU, so that the caller prepares more in the meantime."""

    @abstractmethod
    def start_scoring(self, sentences: Sequence[Sentence]) -> Pending[Ragged]:
        """Start on what `Scorer.score` returns."""

    @property
    @abstractmethod
    def rounding_error(self) -> MeasuredRounding | None:
        """The rounding error of the scores, if it has been measured. That takes a loaded network."""

    def score(self, sentences: Sequence[Sentence]) -> Ragged:
        return self.start_scoring(sentences).wait()


def start_scoring(model: Scorer, sentences: Sequence[Sentence]) -> Pending[Sequence[Tokens]]:
    return model.start_scoring(sentences) if isinstance(model, DeviceScorer) else mark_as_done(model.score(sentences))


def get_rounding_error(model: Scorer) -> MeasuredRounding | None:
    return model.rounding_error if isinstance(model, DeviceScorer) else None


def create_tokens(spans: Sequence[Span] | NDArray[np.intp]) -> Tokens:
    """Return a token for each span of a text. Its scores are missing until the caller fills them in."""
    import numpy as np

    tokens = np.zeros(len(spans), dtype=TOKEN)
    tokens["start"], tokens["end"] = np.reshape(spans, (-1, 2)).T
    tokens["bits"] = tokens["corrected_bits"] = tokens["entropy_bits"] = np.nan
    return tokens
