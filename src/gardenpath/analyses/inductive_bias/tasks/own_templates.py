"""Generating the sentences of a user's own task from templates."""

import random
from collections.abc import Iterator, Sized
from pathlib import Path

from gardenpath.analyses.inductive_bias.tasks.entries import LABELS_OF_PATTERN, TaskTemplate
from gardenpath.analyses.inductive_bias.tasks.task import Sentence
from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.stimuli.linguists_marks import MarkRemover
from gardenpath.stimuli.templates.filling import Filler, Filling, fill_patterns
from gardenpath.stimuli.templates.vocabulary import read_vocabulary

_MAX_FRUITLESS_DRAWS = 200


def generate_from_templates(templates: list[TaskTemplate], vocabulary: Path, place: str) -> dict[str, list[Sentence]]:
    """Return the sentences of the splits `train` and `test`. No sentence occurs twice, even in different splits."""
    words = read_vocabulary(vocabulary)
    splits: dict[str, list[Sentence]] = {"train": [], "test": []}
    labels_of_text: dict[str, tuple[int, int]] = {}
    for number, template in enumerate(templates, 1):
        filler = Filler(template.slots, words, f"{place}, template {number}")
        drawn = _draw_sentences(template, filler, labels_of_text, random.Random(number))
        sentences = splits[template.split]
        for text, (linguistic, surface) in drawn.items():
            sentences.append(Sentence(text, linguistic, surface, pair=len(sentences) // 2 + 1))
    return splits


def _draw_sentences(
    template: TaskTemplate, filler: Filler, labels_of_text: dict[str, tuple[int, int]], rng: random.Random
) -> dict[str, tuple[int, int]]:
    """Return the labels of each new sentence, pair after pair, and add them to `labels_of_text` too."""
    drawn: dict[str, tuple[int, int]] = {}
    for filling in _propose_fillings(filler, drawn, rng):
        item: dict[str, tuple[int, int]] = {}
        for key, pattern in template.patterns.items():
            (text,) = fill_patterns([pattern], filling)
            labels = LABELS_OF_PATTERN[key]
            if item.get(text, labels) != labels or labels_of_text.get(text, labels) != labels:
                raise GardenpathError(
                    f"{filler.place}: '{key}' gives the sentence {quote_excerpt(text)}, which another pattern gives "
                    "other labels. Make the patterns, or what their slots require, differ in the features."
                )
            item[text] = labels
        _refuse_marks(dict(zip(template.patterns, item, strict=True)), filler.place)
        if labels_of_text.keys().isdisjoint(item):
            labels_of_text |= item
            drawn |= item
            if len(drawn) == template.items * len(template.patterns):
                return drawn
    raise GardenpathError(
        f"{filler.place} gives only {len(drawn) // len(template.patterns)} items whose sentences are all new, not "
        f"{template.items}. Add words, or ask for fewer items."
    )


def _refuse_marks(text_of_pattern: dict[str, str], place: str) -> None:
    cleaned = MarkRemover().clean_item([[text] for text in text_of_pattern.values()])
    for (key, text), (kept,) in zip(text_of_pattern.items(), cleaned, strict=True):
        if kept != text:
            raise GardenpathError(
                f"{place}: '{key}' gives the sentence {quote_excerpt(text)}, in which a linguist's mark would give "
                "the label away. Remove the mark."
            )


def _propose_fillings(filler: Filler, drawn: Sized, rng: random.Random) -> Iterator[Filling]:
    """Yield independent draws, which vary most, until they no longer add to `drawn`. Then go through every filling."""
    n_fruitless = 0
    while n_fruitless < _MAX_FRUITLESS_DRAWS:
        n_before = len(drawn)
        yield filler.draw_filling(rng)
        n_fruitless = 0 if len(drawn) > n_before else n_fruitless + 1
    yield from filler.iterate_fillings(rng)
