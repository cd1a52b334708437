"""Turning labelled examples into what a network reads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gardenpath.errors import log
from gardenpath.models.tuning.examples import Example, Texts
from gardenpath.models.tuning.tunable import Frame, Tunable


class TokenInput(NamedTuple):
    """A text or a pair with its special tokens. The second text, if any, begins at `second_start`."""

    ids: list[int]
    second_start: int


class Item(NamedTuple):
    """An example as a classifier takes it: one input, or one for each choice. Batches are grouped by `length`."""

    inputs: Sequence[Any]
    length: int
    label: int


def encode_sets(tunable: Tunable, sets: Sequence[Sequence[Example]], max_tokens: int) -> list[list[Item]]:
    """Return each set of examples as tokens. Inputs that are too long are cut, with a warning."""
    inputs = dict.fromkeys(texts for examples in sets for example in examples for texts in example.inputs)
    distinct_texts = list(dict.fromkeys(text for texts in inputs for text in texts))
    ids_of_text = dict(zip(distinct_texts, tunable.cut_into_tokens(distinct_texts), strict=True))
    limit = min(max_tokens, tunable.window or max_tokens)
    framed: dict[Texts, TokenInput] = {}
    n_cut = 0
    for texts in inputs:
        framed[texts], was_cut = _frame_input([ids_of_text[text] for text in texts], tunable.frame, limit)
        n_cut += was_cut
    if n_cut:
        remedy = "Raise 'max_tokens' to keep them whole." if limit == max_tokens else "The model takes no more."
        log.warning(f"{n_cut:,} of {len(inputs):,} inputs were cut to {limit} tokens for fine-tuning. {remedy}")

    def encode(example: Example) -> Item:
        its_inputs = [framed[texts] for texts in example.inputs]
        return Item(its_inputs, max(len(each.ids) for each in its_inputs), example.label)

    return [[encode(example) for example in examples] for examples in sets]


def _frame_input(texts: Sequence[list[int]], frame: Frame, limit: int) -> tuple[TokenInput, bool]:
    """Return the input, and whether it had to be cut. The longer text of a pair loses its end first."""
    is_pair = len(texts) == 2
    first, second, middle = (texts[0], texts[1], frame.middle) if is_pair else (texts[0], [], [])
    room = limit - len(frame.opening) - len(middle) - len(frame.closing)
    n_second = min(len(second), max(room - len(first), room // 2))
    start = [*frame.opening, *first[: room - n_second], *middle]
    ids = [*start, *second[:n_second], *frame.closing]
    return TokenInput(ids, len(start) if is_pair else len(ids)), len(first) + len(second) > room
