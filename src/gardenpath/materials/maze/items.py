"""The sentences as participants see them: one word at a time, with its punctuation."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.labels import list_first_few
from gardenpath.stimuli.formula.meaning import WHOLE_SENTENCE
from gardenpath.stimuli.suites.suite import Stimulus, Suite

MAX_WORDS = 200
MAX_WORD_CHARACTERS = 60
_OPENING_MARKS = "([{“‘„«¿¡$£€"

Role = Literal["item", "filler", "practice"]


class ShownWord(NamedTuple):
    text: str
    region: str  # the region's number in its suite
    region_name: str
    is_critical: bool


@dataclass(frozen=True)
class Item:
    """An item in all its conditions. A filler or a practice sentence has just one.

    An item whose name is only its line's number has its text as `identity`, which outlasts a new line above it.
    """

    suite: str
    name: str
    role: Role
    sentences: dict[str, list[ShownWord]]
    identity: str | None = None


def list_items(suite: Suite, role: Role, critical_regions: Collection[str] = ()) -> list[Item]:
    """Return the suite's items. `critical_regions` holds the regions' numbers."""
    items = {name: Item(suite.name, name, role, {}) for name in suite.items}
    without_word = []
    for stimulus in replace(suite, attach_punctuation=True).stimuli:
        words = _list_shown_words(stimulus, suite, critical_regions)
        _check_size(words, f"{suite.place}, item {stimulus.item}, condition '{stimulus.condition}'")
        items[stimulus.item].sentences[stimulus.condition] = words
        untimed = set(stimulus.regions) - {word.region for word in words[1:]}
        if untimed.intersection(critical_regions):
            without_word.append(stimulus.item)
    if without_word:
        log.warning(
            f"In '{suite.name}', a critical region holds only punctuation or the sentence's first word, and so gets "
            f"no time that is analysed (item {list_first_few(dict.fromkeys(without_word))}). Give it a later word."
        )
    return list(items.values())


def _list_shown_words(stimulus: Stimulus, suite: Suite, critical_regions: Collection[str]) -> list[ShownWord]:
    """Join each lone punctuation mark or clitic to its word. The word keeps its region, as it does in the analysis."""
    sentence, words = stimulus.sentence, list[ShownWord]()
    waiting, previous_end, is_in_quotes = "", -1, False  # `waiting` holds marks that belong to the next word.
    for (start, end), region in zip(sentence.spans, stimulus.regions, strict=True):
        text = sentence.text[start:end]
        is_critical = region in critical_regions or WHOLE_SENTENCE in critical_regions
        is_mark = all(unicodedata.category(character).startswith("P") and character != "&" for character in text)
        opens = text[0] in _OPENING_MARKS or (text == '"' and not is_in_quotes)
        if is_mark and (opens or not words or waiting):
            waiting += text
        elif is_mark:
            words[-1] = words[-1]._replace(text=words[-1].text + text)
        elif words and start == previous_end and not waiting:
            if is_critical and not words[-1].is_critical:
                words[-1] = ShownWord(words[-1].text, region, suite.region_names[region], is_critical)
            words[-1] = words[-1]._replace(text=words[-1].text + text)
        else:
            words.append(ShownWord(waiting + text, region, suite.region_names[region], is_critical))
            waiting = ""
        previous_end = end
        is_in_quotes ^= text.count('"') % 2 == 1
    if waiting and words:
        words[-1] = words[-1]._replace(text=words[-1].text + waiting)
    return words


def _check_size(words: list[ShownWord], place: str) -> None:
    if not 2 <= len(words) <= MAX_WORDS:
        raise GardenpathError(
            f"{place}: a sentence needs 2 to {MAX_WORDS} words, and this one has {len(words)}. Put spaces between "
            "the words, also in a script that is written without them."
        )
    for word in words:
        if len(word.text) > MAX_WORD_CHARACTERS:
            raise GardenpathError(
                f"{place}: {quote_excerpt(word.text, 30)} is longer than the limit of {MAX_WORD_CHARACTERS} "
                "characters for a word. Divide it with spaces."
            )
