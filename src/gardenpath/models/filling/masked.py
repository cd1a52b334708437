"""A masked model fills a blank in one pass, with one mask in its place and the text on both sides."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.models.filling.blanks import ANY_WORD, Blank
from gardenpath.models.filling.subwords import find_whole_words
from gardenpath.models.huggingface.masked import MaskedModel
from gardenpath.models.tokens.words import Values
from gardenpath.neural.inference.prefix_tree import Queries
from gardenpath.neural.inference.readout import BITS
from gardenpath.ragged import Indexes, Ragged


class _Input(NamedTuple):
    ids: tuple[int, ...]
    mask_position: int


class MaskedFiller:
    is_masked = True

    def __init__(self, model: MaskedModel) -> None:
        self.model = model

    @cached_property
    def _id_of_word(self) -> dict[str, int]:
        return find_whole_words(self.model.pretrained)

    @property
    def vocabulary(self) -> list[str]:
        return list(self._id_of_word)

    def score_vocabulary(self, blanks: Sequence[Blank]) -> Values:
        inputs, _ = self._mask_blanks(blanks, [ANY_WORD] * len(blanks))
        word_ids = np.array(list(self._id_of_word.values()), dtype=np.intp)
        input_of_target = np.repeat(np.arange(len(blanks)), len(word_ids))
        return self._read_masks(inputs, input_of_target, np.tile(word_ids, len(blanks))).reshape(len(blanks), -1)

    def score_candidates(self, blanks: Sequence[Blank], candidates: Sequence[str]) -> Values:
        inputs, targets = self._mask_blanks(blanks, candidates)
        rows = [row for row, target in enumerate(targets) if target is not None]
        bits = np.full(len(candidates), np.nan)
        if rows:
            numbers: dict[_Input, int] = {}  # The candidates for one blank share a pass.
            input_of_target = np.array([numbers.setdefault(inputs[row], len(numbers)) for row in rows])
            bits[rows] = self._read_masks(list(numbers), input_of_target, np.array([targets[row] for row in rows]))
        return bits

    def _mask_blanks(self, blanks: Sequence[Blank], words: Sequence[str]) -> tuple[list[_Input], list[int | None]]:
        """Return each text with a mask in place of its word, and the word's id if it is one known token there."""
        model = self.model
        encodings = model.pretrained.encode([blank.fill(word) for blank, word in zip(blanks, words, strict=True)])
        inputs, targets = [], []
        for row, blank in enumerate(blanks):
            ids, first, stop = encodings.ids[row].tolist(), encodings.first_wanted[row], encodings.wanted_stop[row]
            shown = (*model.opening_ids, *ids[:first], model.mask_id, *ids[stop:], *model.closing_ids)
            if len(shown) > model.pretrained.window:
                raise GardenpathError(
                    f"{quote_excerpt(blank)} has {len(shown)} tokens, and the masked model {model.spec.name} takes "
                    f"{model.pretrained.window}. Shorten it."
                )
            inputs.append(_Input(shown, len(model.opening_ids) + int(first)))
            is_one_known_token = stop - first == 1 and not encodings.tokens[row]["unknown"][first]
            targets.append(ids[first] if is_one_known_token else None)
        return inputs, targets

    def _read_masks(self, inputs: Sequence[_Input], input_of_target: Indexes, targets: Indexes) -> Values:
        sequences = Ragged.from_lists([each.ids for each in inputs])
        places = sequences.starts + np.array([each.mask_position for each in inputs])
        return self.model.engine.start_answering(Queries(sequences, places[input_of_target], targets)).wait()[:, BITS]
