"""What a network provides for looking inside it.

Layer 0 holds the embeddings, and layer l the output of the l-th block. A transformer's last layer is taken after its
final normalisation, as Hugging Face takes it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from gardenpath.errors import GardenpathError
from gardenpath.models.protocol import ErasureInfo, ModelInfo
from gardenpath.models.tokens.words import Words
from gardenpath.prose import count_things
from gardenpath.ragged import Indexes, Ragged
from gardenpath.text import Sentence


class Edit(NamedTuple):
    """A change to the states of one layer, which all later layers see. `change` keeps the shape (..., width).

    A causal model's start token is left as it is. It knows nothing of the sentence, and its state is so unlike any
    word's that a change which suits words could upset the whole network.
    """

    layer: int
    change: Callable[[Tensor], Tensor]


class Line(NamedTuple):
    """One input of the network. `is_own` tells the sentence's tokens from those that are put around them."""

    sentence: int
    ids: list[int]
    is_own: list[bool]


@dataclass(frozen=True)
class Inputs:
    """Some sentences as a network's inputs. A *place* is an index into `ids.values`, and each place has a state."""

    ids: Ragged  # a row for each line
    is_own: NDArray[np.bool_]  # for each place
    sentence_bounds: Indexes  # Sentence i has the places from entry i up to entry i + 1.
    word_places: Ragged  # A row for each word, through all sentences. It is empty if the word has no state.
    is_oov: NDArray[np.bool_]  # For each word, this says whether the network is given the unknown token in its place.

    def list_batches(self, max_tokens: int, lines: Indexes | None = None) -> Iterator[Indexes]:
        """Yield the places of lines of one length, as (lines, length). Nothing is padded, so no mask can go wrong."""
        lines = np.arange(len(self.ids)) if lines is None else lines
        starts, lengths = self.ids.starts[lines], self.ids.lengths[lines]
        for length in np.unique(lengths)[::-1].tolist():
            places = starts[lengths == length, None] + np.arange(length)
            step = max(max_tokens // length, 1)
            yield from np.split(places, range(step, len(places), step))


class Encoder(ABC):
    """A model's network, opened up. Its weights are loaded only once something is computed."""

    name: str
    """What messages call the model."""
    top_layer: int
    window: float
    """The greatest number of tokens in a line."""
    is_causal: bool
    """Whether the network predicts the next token. If not, it predicts the token at the same place."""

    @property
    @abstractmethod
    def identity(self) -> dict[str, object]:
        """All on which the states depend beside the tokens, as plain values."""

    @abstractmethod
    def cut_into_lines(self, sentences: Sequence[Sentence]) -> tuple[Ragged, list[Line]]:
        """Return each sentence's tokens, and the inputs in which they stand. Both are as for surprisal."""

    @abstractmethod
    def compute_layers(self, ids: Indexes) -> list[Tensor]:
        """Map (lines, length) tokens to the (lines, length, width) states of each layer."""

    @abstractmethod
    def compute_logits(self, ids: Indexes, edit: Edit | None = None) -> Tensor:
        """Map (lines, length) tokens to (lines, length, vocabulary) logits."""

    @abstractmethod
    def randomise_weights(self, seed: int) -> "Encoder":
        """Return an untrained network of the same shape and vocabulary. It serves for states alone."""

    @abstractmethod
    def edit_model(self, edit: Edit, erasure: ErasureInfo) -> None:
        """Make the edit a part of the model, so that its scores and its cache key change with its states."""

    def prepare_inputs(self, sentences: Sequence[Sentence]) -> Inputs:
        """A word has no state if it has no token of its own, or if its sentence does not fit the window."""
        tokens, all_lines = self.cut_into_lines(sentences)
        is_kept = [any(line.is_own) and len(line.ids) <= self.window for line in all_lines]
        lines = [line for line, kept in zip(all_lines, is_kept, strict=True) if kept]
        ids = Ragged.from_lists([line.ids for line in lines])
        is_own = np.array([own for line in lines for own in line.is_own], dtype=bool)

        has_place = np.repeat(np.array(is_kept, dtype=bool), [sum(line.is_own) for line in all_lines])
        place_of_token = np.cumsum(has_place) - 1
        first, stop = Words(sentences).find_own_tokens(tokens)
        is_in_kept_line = np.append(has_place, False)[first]
        word_tokens = Ragged.from_ranges(first, np.where(is_in_kept_line, stop, first))
        word_places = Ragged(np.flatnonzero(is_own)[place_of_token[word_tokens.values]], word_tokens.bounds)

        first_lines = np.searchsorted([line.sentence for line in lines], np.arange(len(sentences) + 1))
        unknowns_before = np.append(0, np.cumsum(tokens.values["unknown"]))
        is_oov = unknowns_before[stop] > unknowns_before[first]
        return Inputs(ids, is_own, ids.bounds[first_lines], word_places, is_oov)

    def check_layer(self, layer: int) -> None:
        if not 0 <= layer <= self.top_layer:
            raise GardenpathError(
                f"{self.name} has no layer {layer}: it has {count_things(self.top_layer, 'layer')} above its "
                f"embeddings. Choose a layer from 0 to {self.top_layer}."
            )


def identify_states(info: ModelInfo) -> dict[str, object]:
    """Return the part of a scorer's `info` on which the states of given tokens depend."""
    return {key: value for key, value in info.items() if key in ("content", "precision", "erasure")}
