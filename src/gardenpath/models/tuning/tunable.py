"""What fine-tuning needs of a model, and how the Hugging Face models and gardenpath's own networks provide it."""

import copy
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from torch import Tensor, nn

from gardenpath.errors import GardenpathError
from gardenpath.models import loading
from gardenpath.models.huggingface.masked import MaskedModel
from gardenpath.models.huggingface.transformer import TransformerModel
from gardenpath.models.settings import ModelSettings
from gardenpath.models.tuning.settings import explain_why_not_tunable
from gardenpath.models.word_lm.networks.word_network import WordNetwork
from gardenpath.models.word_lm.scorer import WordModel
from gardenpath.text import Sentence


class Frame(NamedTuple):
    """The tokens that a model gets before its input, between the two texts of a pair, and after its input."""

    opening: Sequence[int]
    middle: Sequence[int]
    closing: Sequence[int]


class Tunable(Protocol):
    """A model that can be fine-tuned.

    Attributes:
        content: What identifies the weights.
        frame: The special tokens around an input.
        window: The greatest number of tokens that the network takes, or None if it has no limit.
        sees_later_tokens: Whether each token's state depends on the whole input, as in a masked model.
    """

    content: str
    frame: Frame
    window: int | None
    sees_later_tokens: bool

    def cut_into_tokens(self, texts: Sequence[str]) -> list[list[int]]:
        """Return the token ids of each text, without special tokens."""

    def backbone(self) -> nn.Module:
        """Return a fresh copy of the network without its output layer, on the model's device.

        It takes token ids, whether each is more than padding, and whether each belongs to the second text, all as
        (batch, time). It returns the states, as (batch, time, hidden). Padding stands at the end.
        """


def load_tunable(model: ModelSettings) -> Tunable:
    if reason := explain_why_not_tunable(model):
        raise GardenpathError(f"{model.name} cannot be fine-tuned, since {reason}. Choose a neural model.")
    # Half precision would round the small updates away.
    scorer = loading.load_scorer(model.model_copy(update={"precision": "float32", "context_limit": None}))
    if isinstance(scorer, WordModel):
        return _TunableWordModel(scorer)
    assert isinstance(scorer, MaskedModel | TransformerModel)
    return _TunableTransformer(scorer)


class _TunableTransformer:
    def __init__(self, model: MaskedModel | TransformerModel) -> None:
        self.pretrained = model.pretrained
        self.content = self.pretrained.content
        self.window: int | None = self.pretrained.window
        self.sees_later_tokens = isinstance(model, MaskedModel)
        tokenizer = self.pretrained.tokenizer
        if isinstance(model, MaskedModel):
            self.frame = Frame(model.opening_ids, _find_middle_ids(tokenizer) or model.closing_ids, model.closing_ids)
        else:
            middle = [] if tokenizer.eos_token_id is None else [tokenizer.eos_token_id]
            self.frame = Frame(model.start_ids, middle, [])

    def cut_into_tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return [pieces.ids for pieces in self.pretrained.encode([Sentence.from_text(text) for text in texts]).pieces]

    def backbone(self) -> nn.Module:
        if getattr(self.pretrained.config, "quantization_config", None):
            raise GardenpathError(
                f"{self.pretrained.spec.source} is quantised, and so cannot be fine-tuned. Choose the original model."
            )
        network: Any = self.pretrained.load_network()
        return _TransformerBackbone(network.base_model.requires_grad_(True))


def _find_middle_ids(tokenizer: Any) -> list[int]:
    """Return the special tokens that a masked model's tokenizer puts between two texts."""
    sample = tokenizer("a", "a", return_special_tokens_mask=True)
    is_added = sample["special_tokens_mask"]
    text_positions = [position for position, added in enumerate(is_added) if not added]
    return [sample["input_ids"][place] for place in range(text_positions[0], text_positions[-1]) if is_added[place]]


class _TransformerBackbone(nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network
        network.config.use_cache = False
        self.has_segments = getattr(network.config, "type_vocab_size", 1) > 1  # BERT has them, and RoBERTa does not.

    def forward(self, ids: Tensor, is_token: Tensor, is_second: Tensor) -> Tensor:
        segments = {"token_type_ids": is_second.long()} if self.has_segments else {}
        states: Tensor = self.network(input_ids=ids, attention_mask=is_token.long(), **segments).last_hidden_state
        return states


class _TunableWordModel:
    window: int | None = None
    sees_later_tokens = False

    def __init__(self, model: WordModel) -> None:
        self.model = model
        self.content = model.info["content"]
        opening = [model.id_of_word[model.start_token]] if model.start_token else []
        self.frame = Frame(opening, [model.id_of_word[model.separator]], [])

    def cut_into_tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return [self._cut_text(text) for text in texts]

    def _cut_text(self, text: str) -> list[int]:
        ids: list[int] = []
        for words in self.model.vocabulary.encode(Sentence.from_text(text)).sentences:
            if ids:
                ids += self.frame.middle
            ids += [self.model.id_of_word[word] for word in words]
        return ids

    def backbone(self) -> nn.Module:
        network: Any = copy.deepcopy(self.model.network)
        # Moving the copy, even to where it is, packs an LSTM's weights together again, as cuDNN needs.
        return _WordBackbone(network.to(network.embedding.weight.device))


class _WordBackbone(nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor, is_token: Tensor, is_second: Tensor) -> Tensor:
        """These networks read from left to right, so the padding changes no state before it."""
        if isinstance(self.network, WordNetwork):
            return self.network.compute_states(ids.T).transpose(0, 1)
        states: Tensor = self.network.lstm(self.network.embedding(ids.T))[0]  # an LSTM from a checkpoint file
        return states.transpose(0, 1)
