"""Scoring with a served model, and making sure that it stays the same model."""

import hashlib
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.models.cache import CachedModel
from gardenpath.models.protocol import ModelInfo, Scorer, Tokens, create_tokens
from gardenpath.models.server.alignment import UNKNOWN, place_tokens
from gardenpath.models.server.completions import Echo, find_served_model, request_echoes
from gardenpath.models.server.connection import BadRequestError, Connection, RequestRefusedError
from gardenpath.models.server.probing import Probe, is_log_probability
from gardenpath.models.server.settings import Server
from gardenpath.progress import advance_step
from gardenpath.prose import count_things
from gardenpath.text import Sentence

# A server does not say which weights it has, so a model is recognised by its values for this model-written text. It is
# an unlikely one, since models agree on what is likely. The cached values of it vouch for all the other cached ones.
_SAMPLE = Sentence.from_text(
    "Nine violet tenants whom the harbour forgave were knitting gravel, although no oboe had ever audited 47 of them."
)
_SAME_MODEL_BITS = 0.25  # The mean difference per token that is put down to rounding in half precision.
_REQUESTS_PER_THREAD = 4  # in each portion
_SPECIAL_TOKEN = re.compile(r"<[^<>]*\w[^<>]*>|\[/?[A-Za-z_]{3,}\]")  # as </s> and Mistral's [INST]


class _UnusableEchoError(GardenpathError):
    """The server's answer for a text cannot be trusted."""


class ServerModel:
    """A served model. Opening it tries the server out."""

    def __init__(self, spec: Server) -> None:
        self.spec = spec
        self.connection = Connection(spec)
        self.served = find_served_model(self.connection)
        probe = Probe(self.connection, self.served.id)
        self.prompting = probe.choose_prompting()
        self.batch_size = spec.batch_size if probe.takes_lists else 1
        self.sample = self._score_alone(_SAMPLE.text)
        self.connection.is_proven = True

    @property
    def info(self) -> ModelInfo:
        place = hashlib.sha256(f"{self.spec.source} {self.served.root}".encode()).hexdigest()
        weights = self.spec.identity or f"address {place[:16]}"
        return {
            "family": self.spec.type,
            "source": self.served.id,
            "content": f"{self.served.id} ({weights})",
            "start_token": self.prompting.start_token,
            "uses_context": True,
        }

    def score(self, sentences: Sequence[Sentence]) -> list[Tokens]:
        texts = list(dict.fromkeys(sentence.text for sentence in sentences if sentence.text))
        batches = [texts[first : first + self.batch_size] for first in range(0, len(texts), self.batch_size)]
        tokens_by_text = {"": create_tokens([])}
        for batch, scored in zip(batches, self.connection.run_concurrently(self._score_batch, batches), strict=True):
            tokens_by_text.update(zip(batch, scored, strict=True))
        if texts and not _are_of_one_model(self.sample, self._score_alone(_SAMPLE.text)):
            raise GardenpathError(
                f"{self.connection.label} now gives other values than when scoring began, so it has another model or "
                "other settings. The latest scores were discarded. Start it as it was before, and run again."
            )
        return [tokens_by_text[sentence.text] for sentence in sentences]

    def _score_batch(self, texts: list[str]) -> list[Tokens]:
        """If anything is amiss, the texts are sent one by one. That either mends it, or shows which is to blame."""
        if len(texts) > 1:
            try:
                echoes, prompt_length = self._request_echoes(texts)
                # The server counts only the whole batch. The count shows whether one token follows each prompt.
                if prompt_length == sum(len(echo.tokens) - 1 for echo in echoes):
                    pairs = zip(texts, echoes, strict=True)
                    return [self._read_tokens(text, echo, len(echo.tokens) - 1) for text, echo in pairs]
            except (RequestRefusedError, _UnusableEchoError):
                pass
        return [self._score_alone(text) for text in texts]

    def _score_alone(self, text: str) -> Tokens:
        try:
            (echo,), prompt_length = self._request_echoes([text])
        except RequestRefusedError as refusal:
            remedy = (
                "If the text is too long for the model's window, set 'context_limit' to a number of words that fits, "
                "or start the server with a longer window."
                if isinstance(refusal, BadRequestError)
                else "Look for the cause in its log, and run again: cached scores are kept."
            )
            length = count_things(len(text.split()), "word")
            raise GardenpathError(
                f"{self.connection.label} could not score {quote_excerpt(text)} ({length}): it {refusal}. {remedy}"
            ) from None
        return self._read_tokens(text, echo, prompt_length)

    def _request_echoes(self, texts: list[str]) -> tuple[list[Echo], int]:
        """Return the echoes, and how many of all their tokens belong to the prompts."""
        prompts = [self.prompting.prefix + text for text in texts]
        echoes, usage = request_echoes(self.connection, self.served.id, prompts, self.prompting.suppress_start)
        return echoes, usage.prompt_tokens - self.prompting.unshown_count * len(texts)

    def _read_tokens(self, text: str, echo: Echo, prompt_length: int) -> Tokens:
        start = [] if self.prompting.shown_start is None else [self.prompting.shown_start]
        spellings, values = echo.tokens[len(start) : prompt_length], echo.token_logprobs[len(start) : prompt_length]
        spans = place_tokens(spellings, text)
        if spans is None or echo.tokens[: len(start)] != start or prompt_length > len(echo.tokens):
            self._refuse_echo(
                text,
                f"tokens that do not spell it, {quote_excerpt('|'.join(echo.tokens), 300)}. If the server cut the text "
                "short, set 'context_limit'. If its tokenizer changed a character, write that one as the tokens do.",
            )
        if special := next((each for each in spellings if _SPECIAL_TOKEN.fullmatch(each) and each in text), None):
            self._refuse_echo(text, f"the special token {special}, and not its characters. Take it out of the text.")
        first = 0 if self.prompting.scores_first_token else 1
        for (start_of_token, end), value in zip(spans[first:], values[first:], strict=True):
            if not is_log_probability(value):
                self._refuse_echo(
                    text,
                    f"{'null' if value is None else value} at {text[start_of_token:end]!r}, which is no true "
                    "log-probability. Start the server so that it reports the model's own distribution, without top-k.",
                )
        tokens = create_tokens(spans)
        tokens["unknown"] = [spelling == UNKNOWN for spelling in spellings]
        tokens["bits"][first:] = np.maximum(-np.array(values[first:], dtype=float) / math.log(2), 0)
        return tokens

    def _refuse_echo(self, text: str, problem: str) -> NoReturn:
        raise _UnusableEchoError(f"{self.connection.label} answered {quote_excerpt(text)} with {problem}")


@dataclass(frozen=True)
class InPortions:
    """A scorer that passes on a few requests' worth of sentences at a time, so that the cache keeps each portion."""

    model: Scorer
    spec: Server

    @property
    def info(self) -> ModelInfo:
        return self.model.info

    def score(self, sentences: Sequence[Sentence]) -> list[Tokens]:
        size = self.spec.batch_size * self.spec.concurrency * _REQUESTS_PER_THREAD
        tokens: list[Tokens] = []
        for first in range(0, len(sentences), size):
            portion = sentences[first : first + size]
            tokens.extend(self.model.score(portion))
            advance_step(len(portion) / len(sentences))
        return tokens


def check_cache_is_of_this_model(scorer: Scorer) -> None:
    """Stop if the cache holds another model's scores under this one's key. The first call stores the evidence."""
    if not (isinstance(scorer, CachedModel) and isinstance(scorer.model, ServerModel)):
        return
    (cached_sample,) = scorer.score([_SAMPLE])
    if not _are_of_one_model(cached_sample, scorer.model.sample):
        raise GardenpathError(
            f"{scorer.model.connection.label} gives other values than those cached for {scorer.info['content']}, so it "
            "has another model or other settings. Give this one an 'identity' of its own in the study, serve it under "
            "another name, or use --no-cache."
        )


def _are_of_one_model(sample: Tokens, other: Tokens) -> bool:
    if not np.array_equal(sample["end"], other["end"]):
        return False
    return bool(np.nanmean(np.abs(sample["bits"] - other["bits"])) <= _SAME_MODEL_BITS)
