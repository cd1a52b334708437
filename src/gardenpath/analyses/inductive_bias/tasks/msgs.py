"""Generating tasks in the style of the Mixed Signals Generalization Set (MSGS; Warstadt et al. 2020).

A main clause carries the linguistic feature (`clauses.py`), and the way in which the whole sentence is written carries
the surface feature (`surface.py`). The two sentences of a pair share every word that decides neither.
"""

import random
import re
from functools import cache

from gardenpath.analyses.inductive_bias.tasks import clauses
from gardenpath.analyses.inductive_bias.tasks.clauses import DETERMINER, Contrast
from gardenpath.analyses.inductive_bias.tasks.names import GENERATED_TASKS
from gardenpath.analyses.inductive_bias.tasks.surface import STYLES_OF_FEATURE, Outline, Style
from gardenpath.analyses.inductive_bias.tasks.task import (
    DEFAULT_TEST_SENTENCES,
    DEFAULT_TRAIN_SENTENCES,
    MAX_CHECK_SENTENCES,
    Amounts,
    Sentence,
    Task,
)
from gardenpath.analyses.inductive_bias.tasks.words import list_words
from gardenpath.stimuli.templates.filling import Filler, Filling, fill_patterns
from gardenpath.stimuli.templates.slots import SLOT


def generate_task(name: str, amounts: Amounts) -> Task:
    """Return a task whose sentences depend only on its name. A larger part begins with the sentences of a smaller."""
    n_train, n_test = amounts.train or DEFAULT_TRAIN_SENTENCES, amounts.test or DEFAULT_TEST_SENTENCES
    taken: set[str] = set()

    def draw_part(part: str, n_sentences: int, split: str, *, rules_conflict: bool) -> list[Sentence]:
        rng = random.Random(f"{name} {part}")
        sentences: list[Sentence] = []
        while len(sentences) < n_sentences:
            pair = _draw_pair(name, split, rules_conflict, len(sentences) // 2 + 1, rng)
            if taken.isdisjoint(sentence.text for sentence in pair):
                taken.update(sentence.text for sentence in pair)
                sentences += pair
        return sentences

    return Task(
        test=draw_part("test", n_test, "test", rules_conflict=True),
        check=draw_part("check", min(n_test, MAX_CHECK_SENTENCES), "train", rules_conflict=False),
        train=draw_part("train", n_train, "train", rules_conflict=False),
        held_out=draw_part("held out", amounts.count_held_out(n_train), "train", rules_conflict=False),
        inoculating=draw_part("inoculating", amounts.count_most_inoculating(n_train), "train", rules_conflict=True),
    )


def _draw_pair(name: str, split: str, rules_conflict: bool, number: int, rng: random.Random) -> list[Sentence]:
    """Return a sentence with the label 1, and its partner with the label 0."""
    linguistic_feature, surface_feature = GENERATED_TASKS[name]
    contrasts = _list_contrasts(linguistic_feature, split)
    contrast = contrasts[number % len(contrasts)]  # taking turns keeps the frames balanced in a small sample too
    shortest = f"{contrast.with_feature} {clauses.SUBORDINATE_CLAUSE}"
    most_determiners = shortest.count(DETERMINER) + len(clauses.FURTHER_VERB_PHRASES)
    determiners = rng.choices(clauses.list_determiners(linguistic_feature), k=most_determiners)
    outline = Outline(split == "test", len(shortest.split()), determiners[: shortest.count(DETERMINER)])
    styles = STYLES_OF_FEATURE[surface_feature](outline, rng)
    n_further_verb_phrases = max(style.n_further_verb_phrases for style in styles)
    filling = _make_filler(contrast, n_further_verb_phrases, split).draw_filling(rng)

    pair = []
    for label in (1, 0):
        surface = 1 - label if rules_conflict and linguistic_feature else label
        text = _write_sentence(contrast[label], styles[surface], filling, determiners)
        pair.append(Sentence(text, label if linguistic_feature else None, surface if surface_feature else None, number))
    return pair


def _list_contrasts(linguistic_feature: str | None, split: str) -> list[Contrast]:
    if linguistic_feature is None:
        return [Contrast(clause, clause) for clause in clauses.NEUTRAL_CLAUSES]
    return clauses.CONTRASTS[linguistic_feature][split]


@cache
def _make_filler(contrast: Contrast, n_further_verb_phrases: int, split: str) -> Filler:
    used = SLOT.findall(" ".join([*contrast, _build_subordinate_clause(n_further_verb_phrases)]))
    slots = {slot: requirements for slot, requirements in clauses.SLOTS.items() if slot in used}
    return Filler(slots, list_words(split), place=f"The pattern '{contrast.with_feature}'")


def _build_subordinate_clause(n_further_verb_phrases: int) -> str:
    return " ".join([clauses.SUBORDINATE_CLAUSE, *clauses.FURTHER_VERB_PHRASES[:n_further_verb_phrases]])


def _write_sentence(main_clause: str, style: Style, filling: Filling, determiners: list[str]) -> str:
    patterns = [main_clause, _build_subordinate_clause(style.n_further_verb_phrases)]
    remaining = (style.new_determiners.get(position, usual) for position, usual in enumerate(determiners))
    patterns = [re.sub(re.escape(DETERMINER), lambda _: next(remaining), pattern) for pattern in patterns]
    main, subordinate = fill_patterns(patterns, filling)
    text = f"{subordinate}, {main}." if style.subordinate_first else f"{main} {subordinate}."
    return text.title() if style.title_case else text.capitalize()
