"""The second head of a recurrent network, which tags the word that has just been read."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from gardenpath.corpora.corpus import END_ID, UNKNOWN_ID, Ids
from gardenpath.corpora.treebanks.sentences import TaggedSentence
from gardenpath.errors import GardenpathError
from gardenpath.io.files import read_json, write_json
from gardenpath.models.word_lm.networks.lstm import LstmNetwork
from gardenpath.neural.training.batches import PADDING, pad_batch

FORMAT = 1
SYMBOLS = "supertags.json"
WEIGHTS = "supertags.safetensors"
_UNSEEN_TAG = -2  # The head cannot give a tag that training never showed, so such a word counts as an error.


class Example(NamedTuple):
    """A sentence as ids. A word without a tag has PADDING."""

    words: Ids
    tags: Ids


class Tagger(nn.Module):
    """A language model with a head for tags. The tags have an output layer of their own, apart from the words'.

    The tagged text may have words that the corpus lacks. These `extra_words` can be read but not predicted, so that
    the language model keeps the vocabulary, and the kind of perplexity, that it would have without tags.
    """

    def __init__(
        self, language_model: LstmNetwork, vocabulary: Sequence[str], extra_words: list[str], tags: list[str]
    ) -> None:
        super().__init__()
        self.extra_words, self.tags = extra_words, tags
        self.id_of_word = {word: id_ for id_, word in enumerate([*vocabulary, *extra_words])}
        self.id_of_tag: dict[str | None, int] = {None: PADDING, **{tag: id_ for id_, tag in enumerate(tags)}}
        self.language_model = language_model
        embedding_size = language_model.embedding.embedding_dim
        self.extra_embeddings = nn.Parameter(torch.empty(len(extra_words), embedding_size).uniform_(-0.1, 0.1))
        self.head = nn.Linear(language_model.lstm.hidden_size, len(tags))

    def encode(self, sentence: TaggedSentence) -> Example:
        words = [self.id_of_word.get(word, UNKNOWN_ID) for word in sentence.words]
        tags = [self.id_of_tag.get(tag, _UNSEEN_TAG) for tag in sentence.tags]
        return Example(np.array(words, dtype=np.int32), np.array(tags, dtype=np.int32))

    def compute_loss(self, sentences: Tensor) -> tuple[Tensor, int]:
        """Return the language model's own loss."""
        return self.language_model.compute_loss(sentences)

    def compute_tag_logits(self, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """Return the logits (words, tags) and the right tag of each tagged word. A word's tag sees no later word."""
        model, device = self.language_model, self.head.weight.device
        words = pad_batch([example.words for example in examples], device)  # (time, batch)
        tags = pad_batch([example.tags for example in examples], device)
        inputs = torch.cat([torch.full_like(words[:1], END_ID), words.clamp(min=0)])
        embeddings = nn.functional.embedding(inputs, torch.cat([model.embedding.weight, self.extra_embeddings]))
        states = model.lstm(model.dropout(embeddings))[0][1:]  # (time, batch, hidden), after each word
        has_tag = tags != PADDING
        return self.head(model.dropout(states[has_tag])), tags[has_tag]

    def write(self, folder: Path) -> None:
        """Store all but the language model, whose files are those of any LSTM."""
        weights = {name: weight.cpu() for name, weight in self.state_dict().items() if _is_own_weight(name)}
        (folder / WEIGHTS).write_bytes(safetensors.torch.save(weights))
        write_json(folder / SYMBOLS, {"format": FORMAT, "tags": self.tags, "extra_words": self.extra_words})

    @classmethod
    def read(cls, folder: Path, language_model: LstmNetwork, vocabulary: Sequence[str]) -> "Tagger":
        symbols = read_json(folder / SYMBOLS)
        if not isinstance(symbols, dict) or symbols.get("format") != FORMAT:
            raise GardenpathError(
                f"{folder / SYMBOLS} is not in supertag format {FORMAT}. If a newer gardenpath wrote it, upgrade."
            )
        tagger = cls(language_model, vocabulary, symbols["extra_words"], symbols["tags"])
        shared = {name: weight for name, weight in tagger.state_dict().items() if not _is_own_weight(name)}
        tagger.load_state_dict(shared | safetensors.torch.load_file(folder / WEIGHTS))
        return tagger


def _is_own_weight(name: str) -> bool:
    return not name.startswith("language_model.")
