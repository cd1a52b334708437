"""Loading a Hugging Face model by name or folder, and cutting text into its tokens."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers

from gardenpath.errors import GardenpathError, log
from gardenpath.models.huggingface import hub, tokenizer_repair
from gardenpath.models.huggingface.placement import prepare_loading
from gardenpath.models.huggingface.settings import HuggingFaceSettings
from gardenpath.models.huggingface.unused_weights import check_unused_weights
from gardenpath.models.protocol import ErasureInfo, ModelInfo, create_tokens
from gardenpath.models.tokens.words import Words, join_spans
from gardenpath.neural.inference.engine import Engine
from gardenpath.neural.inference.readout import Readout
from gardenpath.neural.inference.self_check import choose_shortcuts
from gardenpath.neural.measured_rounding import MeasuredRounding
from gardenpath.ragged import Indexes, Ragged
from gardenpath.text import Sentence, Span

_WINDOW_KEYS = ("max_position_embeddings", "n_positions", "max_seq_len", "seq_length", "context_length")
_DEFAULT_WINDOW = 2048  # This serves for models that state no limit.
_SPACE_MARKS = ("Ġ", "▁", " ", "<0x20>")
# A network's rounding error is measured on this model-written text.
_SAMPLE_TEXT = (
    "The ferry that left the harbour at dawn carried a doctor, two farmers and a crate of young geese. Nobody on board "
    "had ever seen the island, although the older farmer claimed that his sister once taught there. While the doctor "
    "read her letters the wind turned, and the captain, who disliked delays, ordered the crew to tie down everything "
    "that could move. By noon the rain had stopped. The passengers ate bread and cheese on the deck, argued about the "
    "price of wool, and watched a line of grey cliffs rise slowly out of the sea. When they finally landed, the geese "
    "escaped, and half of the village spent the evening chasing them through the gardens behind the church."
)


class Encodings(NamedTuple):
    """Some sentences as a model's tokens. Each array has a row for each sentence."""

    ids: Ragged
    tokens: Ragged
    first_wanted: Indexes  # the first token of each sentence whose score is needed, from 0
    wanted_stop: Indexes
    pieces: Sequence["_Pieces"]


class _Pieces(NamedTuple):
    """What the tokenizer makes of one text. Its own encodings have these attributes too."""

    ids: list[int]
    offsets: list[Span]
    word_ids: list[int]  # These follow the tokenizer's own idea of words, in which punctuation stands apart.


class Pretrained:
    """A model's configuration and tokenizer, which load at once. The weights wait until a score is not in the cache."""

    def __init__(self, spec: HuggingFaceSettings) -> None:
        self.spec = spec
        self.options: dict[str, Any] = {"revision": spec.revision, "trust_remote_code": spec.trust_remote_code}
        self.config = hub.read_config(spec)
        with hub.explain_errors(spec):
            self.content = hub.identify_content(spec)
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(spec.source, **self.options)
        if self.config.is_encoder_decoder:
            raise GardenpathError(f"{spec.source} is an encoder-decoder model. Choose a causal or masked one.")
        if not self.tokenizer.is_fast or len(self.tokenizer) <= len(self.tokenizer.all_special_ids):
            raise GardenpathError(
                f"{spec.source} has no tokenizer that reports character offsets. Save one beside the "
                "model as tokenizer.json."
            )
        self.is_masked = hub.is_masked(self.config)
        self.restored_parts = self._repair_tokenizer()
        self.rounding_error: MeasuredRounding | None = None
        # An erased model has these two: what to do to the network once it is loaded, and what that means.
        self.alter_network: Callable[[torch.nn.Module], None] | None = None
        self.erasure: ErasureInfo | None = None

    def _repair_tokenizer(self) -> list[str]:
        """Make the tokenizer cut text as in training, and tell the user what that took."""
        spec = self.spec
        ids_before = tokenizer_repair.encode_sample(self.tokenizer)
        saved_file = hub.find_local_file(spec, "tokenizer.json")
        restored_parts = tokenizer_repair.repair_tokenizer(self.tokenizer, spec.source, saved_file)
        message = f"{spec.name} is given text as in its training, with {' and '.join(restored_parts)}."
        if tokenizer_repair.encode_sample(self.tokenizer) != ids_before:
            log.warning(f"{message} transformers alone cuts text otherwise, so other tools may give other values.")
        elif restored_parts:
            log.info(message)
        is_named_babyberta = "babyberta" in Path(spec.source).name.lower()
        if is_named_babyberta and tokenizer_repair.lacks_leading_space(self.tokenizer.backend_tokenizer):
            log.warning(
                f"{spec.name} is given no space before the first word, though the published BabyBERTa needs one. If "
                "it is a copy of that model, set add_prefix_space to true under pre_tokenizer in its tokenizer.json."
            )
        return restored_parts

    @property
    def info(self) -> ModelInfo:
        """The part of a scorer's `info` that causal and masked models share."""
        info: ModelInfo = {
            "family": self.spec.type,
            "source": Path(self.spec.source).name if self.spec.is_folder else self.spec.source,
            "content": self.content,
            "precision": self.spec.precision,
            "temperature": self.spec.temperature,
            "window": self.window,
        }
        if self.restored_parts:
            info["tokenizer_restored"] = self.restored_parts
        if self.erasure:
            info["erasure"] = self.erasure
        return info

    @cached_property
    def window(self) -> int:
        """The greatest number of tokens that the network takes at once."""
        config = self.config.get_text_config()
        limits = [getattr(config, key) for key in _WINDOW_KEYS if getattr(config, key, None)]
        positions = limits[0] if limits else _DEFAULT_WINDOW
        if "roberta" in config.model_type or config.model_type == "camembert":
            positions -= config.pad_token_id + 1  # These models count positions from their padding id.
        return int(positions)

    @cached_property
    def word_initial_ids(self) -> frozenset[int]:
        """The tokens that begin with a space, and so open a word."""
        return frozenset(id_ for token, id_ in self.tokenizer.get_vocab().items() if token.startswith(_SPACE_MARKS))

    def load_network(self) -> torch.nn.Module:
        with prepare_loading(self.spec, self.config) as placement, hub.explain_errors(self.spec):
            network, report = hub.choose_loader(self.config).from_pretrained(
                self.spec.source,
                dtype=getattr(torch, self.spec.precision),
                output_loading_info=True,
                **placement,
                **self.options,
            )
        check_unused_weights(self.spec, report["unexpected_keys"])
        if missing_weights := sorted(report["missing_keys"]):
            raise GardenpathError(
                f"{self.spec.source} lacks the weights {', '.join(missing_weights[:3])}, which would be left random. "
                "Choose a checkpoint that has its language-model head."
            )
        frozen_network: torch.nn.Module = network.eval().requires_grad_(False)
        if self.alter_network:
            self.alter_network(frozen_network)
        return frozen_network

    def open_engine(self, window: int, start_ids: Sequence[int]) -> Engine:
        """Load the network, choose its shortcuts, and note its rounding error."""
        engine = Engine(self.load_network(), self.spec.source, window, causal=not self.is_masked)
        self.rounding_error = choose_shortcuts(engine, [*start_ids, *self._cut([_SAMPLE_TEXT])[0].ids])
        engine.readout = Readout(self.spec.temperature, self.spec.entropy)
        return engine

    def encode(self, sentences: Sequence[Sentence]) -> Encodings:
        """Cut each sentence into tokens, with no start or end token. Text that spells a special token stays text."""
        words, pieces = Words(sentences), self._cut([sentence.text for sentence in sentences])
        for number in words.find_sentences_with_joints():
            if crossed_joints := _find_crossed_joints(sentences[number], pieces[number].offsets):
                pieces[number] = self._cut_at_joints(sentences[number].text, crossed_joints) or pieces[number]
        ids = Ragged.from_lists([each.ids for each in pieces])
        tokens = Ragged(create_tokens(join_spans([each.offsets for each in pieces]).values), ids.bounds)
        if self.tokenizer.unk_token_id is not None:
            tokens.values["unknown"] = ids.values == self.tokenizer.unk_token_id
        return Encodings(ids, tokens, *words.find_wanted_tokens(tokens), pieces)

    def _cut(self, texts: list[str]) -> list[_Pieces]:
        # The wrapper of transformers would take longer over each text than the tokenizer itself does.
        backend = self.tokenizer.backend_tokenizer
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True
        pieces: list[_Pieces] = backend.encode_batch(texts, add_special_tokens=False)
        return pieces

    def _cut_at_joints(self, text: str, joints: list[int]) -> _Pieces | None:
        """Force a break between tokens at each joint. Return None if the tokenizer would insert a space there."""
        bounds = list(pairwise([0, *joints, len(text)]))
        parts = self._cut([text[start:end] for start, end in bounds])
        whole = _Pieces([], [], [])
        for (offset, _), part in zip(bounds, parts, strict=True):
            if offset > 0 and part.ids and part.ids[0] in self.word_initial_ids:
                return None
            whole.ids.extend(part.ids)
            whole.offsets.extend((offset + start, offset + end) for start, end in part.offsets)
            whole.word_ids.extend(offset + word_id for word_id in part.word_ids)
        return whole


def _find_crossed_joints(sentence: Sentence, token_spans: list[Span]) -> list[int]:
    """Return the places where two words meet without a space, and one token reaches across."""
    joints = [left_end for (_, left_end), (right_start, _) in pairwise(sentence.spans) if left_end == right_start]
    return [joint for joint in joints if any(start < joint < end for start, end in token_spans)]
