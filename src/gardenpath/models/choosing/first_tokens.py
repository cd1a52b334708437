"""The surprisal of each candidate's first token, read from one distribution for each prefix."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gardenpath.models.huggingface.transformer import TransformerModel
from gardenpath.models.protocol import Scorer
from gardenpath.models.tokens.words import Values
from gardenpath.neural.inference.prefix_tree import Queries
from gardenpath.neural.inference.readout import BITS
from gardenpath.ragged import Ragged
from gardenpath.text import Sentence

_SPACE_AFTER_LETTER = re.compile(r"[A-Za-z][Ġ▁ ]")
_NO_TOKEN = -1


class FirstTokens:
    """A transformer whose tokens never reach across a space, so that a word is cut alike after every prefix."""

    def __init__(self, model: TransformerModel) -> None:
        self.model = model
        self.first_token_of_word: dict[str, int] = {}

    def compute_bits(self, prefixes: Sequence[str], candidates: Sequence[Sequence[str]]) -> list[Values | None]:
        """Return the bits of the candidates' first tokens, or None for a prefix that is empty or fills the window."""
        model = self.model
        self._cut_new_words({word for words in candidates for word in words})
        inputs = {}
        asked = [row for row, prefix in enumerate(prefixes) if prefix.strip() and len(candidates[row])]
        if asked:
            encodings = model.pretrained.encode([Sentence.from_text(prefixes[row]) for row in asked])
            inputs = {row: [*model.start_ids, *ids.tolist()] for row, ids in zip(asked, encodings.ids, strict=True)}
            inputs = {row: ids for row, ids in inputs.items() if 0 < len(ids) <= model.pretrained.window}
        if not inputs:
            return [None] * len(prefixes)

        sequences = Ragged.from_lists(list(inputs.values()))
        targets = Ragged.from_lists([[self.first_token_of_word[word] for word in candidates[row]] for row in inputs])
        places = np.repeat(sequences.stops - 1, targets.lengths)
        answers = model.engine.start_answering(Queries(sequences, places, targets.values.clip(min=0))).wait()
        bits = np.where(targets.values == _NO_TOKEN, np.nan, answers[:, BITS])
        bits_of_row = dict(zip(inputs, Ragged(bits, targets.bounds), strict=True))
        return [bits_of_row.get(row) for row in range(len(prefixes))]

    def _cut_new_words(self, words: set[str]) -> None:
        """Note each word's first token. Any word will do before it: it only has to follow a space."""
        new_words = sorted(words - self.first_token_of_word.keys())
        if not new_words:
            return
        sentences = [replace(Sentence.from_words(["a", word]), wanted=(1, 2)) for word in new_words]
        encodings = self.model.pretrained.encode(sentences)
        for row, word in enumerate(new_words):
            own = slice(encodings.first_wanted[row], encodings.wanted_stop[row])
            ids, is_unknown = encodings.ids[row][own], encodings.tokens[row]["unknown"][own]
            self.first_token_of_word[word] = int(ids[0]) if len(ids) and not is_unknown.any() else _NO_TOKEN


def find_first_tokens(model: Scorer) -> FirstTokens | None:
    """Return None unless the model is a transformer that sees whole prefixes, and has no tokens of several words."""
    if not isinstance(model, TransformerModel):
        return None
    if any(_SPACE_AFTER_LETTER.search(token) for token in model.pretrained.tokenizer.get_vocab()):
        return None
    return FirstTokens(model)
