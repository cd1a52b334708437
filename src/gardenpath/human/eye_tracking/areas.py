"""All the areas of each text, whether or not anyone fixated them, and the units in which they are measured.

A *unit* is one area or several in a row: the words of a region, or the characters of a word.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

import pandas as pd

from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.human.eye_tracking.recordings import Recording
from gardenpath.human.eye_tracking.texts import Text
from gardenpath.human.sentences.positions import REGIONS, WORDS
from gardenpath.human.sentences.stimuli import explain_ambiguity
from gardenpath.human.sentences.stimulus_files import Stimulus
from gardenpath.human.settings import Human
from gardenpath.labels import list_first_few
from gardenpath.stimuli.spelling import keep_letters
from gardenpath.text import Span

_LETTERS, _CHARACTERS = "characters other than spaces", "characters"
_PATTERNS = {WORDS: r"\S+", _LETTERS: r"\S", _CHARACTERS: r"."}
# Areas that are numbered as 10, 20 and 30 have no skipped areas between them.
_SPARSE_NUMBERING = 10
_MOST_AREAS_OF_A_TEXT = 100_000
_MOST_SKIPS_AT_THE_START = 3
_MOST_PHRASES_AMONG_WORDS = 0.25  # An area may hold a word and a dash, or a name of two words.
_COLUMNS = ["text", "area", "unit", "word", "region", "sentence", "condition"]


class _Counting(NamedTuple):
    """What the areas of a table are, and the number of the first one."""

    unit: str
    base: int


class _Area(NamedTuple):
    number: int
    word: str  # empty if it is unknown
    region: str
    span: Span | None = None


def list_areas(
    recording: Recording, texts: Sequence[Text], human: Human, *, as_regions: bool, as_words: bool
) -> pd.DataFrame:
    """Return a row for each `area` of each `text`, with its `unit`, and that unit's `word` and `region`.

    `sentence` and `condition` are those of the stimulus, and are empty if none is known. Units count from 1.

    Args:
        recording: The table.
        texts: Its texts.
        human: The settings, which may say how the areas count.
        as_regions: Whether the areas of a region make one unit.
        as_words: Whether areas that are characters make one unit for each word.
    """
    counting = _choose_counting(recording, texts, human)
    numbers = {number for text in texts for number in text.words}
    has_gaps = max(numbers, default=0) < _SPARSE_NUMBERING * len(numbers)
    rows, unfitted, without_region = [], [], 0
    for text_number, text in enumerate(texts):
        stimulus = _choose_stimulus(recording, text, counting)
        if stimulus:
            areas = _list_areas_of_stimulus(text, stimulus, counting)
        else:
            areas = _list_areas_of_table(text, counting.base, has_gaps)
            unfitted += [text] if text.candidates else []
        if as_regions and any(area.region for area in areas):
            areas = _fill_in_regions(areas)
            without_region += sum(not area.region and area.number not in text.regions for area in areas)
        sentence, condition = (stimulus.text, stimulus.labels.condition) if stimulus else (text.sentence, "")
        joins_characters = as_words and stimulus is not None and counting.unit in (_LETTERS, _CHARACTERS)
        for number, unit in enumerate(_group_areas(areas, sentence, as_regions, joins_characters), 1):
            word = _spell_unit(unit, sentence, human.joiner)
            rows += [(text_number, area.number, number, word, unit[0].region, sentence, condition) for area in unit]
    _report_unfitted(recording, unfitted, counting, human)
    if recording.format.has_fixations and has_gaps:
        _warn_of_late_starts(texts, counting)
    if without_region and recording.format.has_fixations and "region" in recording.roles:
        log.warning(
            f"{without_region:,} words that nobody fixated may or may not belong to a region, and were left out of "
            "it. Give the regions in the 'stimuli', and not in the table of fixations."
        )
    # As categories, the sentences are not copied for each of their words.
    table = pd.DataFrame(rows, columns=_COLUMNS, dtype=object).astype(
        dict.fromkeys(_COLUMNS[:3], int) | dict.fromkeys(_COLUMNS[3:], "str") | {"sentence": "category"}
    )
    check_areas_are_words(recording, table["word"], human)
    return table


def check_areas_are_words(recording: Recording, labels: pd.Series, human: Human) -> None:
    """Stop if the study asks for words, and the areas with these labels are phrases."""
    if human.areas != "words":
        return
    phrases = labels[labels.str.contains(" ", na=False)]
    if len(phrases) > _MOST_PHRASES_AMONG_WORDS * labels.count():
        raise GardenpathError(
            f"'areas: words' cannot act, since the areas of {recording.sheet.path} hold several words, such as "
            f"{quote_excerpt(phrases.iloc[0])}. Name a column that numbers the words with 'columns: {{area: ...}}' "
            "(--column), or remove the setting."
        )


@lru_cache(maxsize=4096)
def _number_spans(stimulus: Stimulus, counting: _Counting) -> dict[int, Span]:
    if counting.unit == REGIONS:
        return dict(enumerate((region.span for region in stimulus.regions), counting.base))
    return dict(
        enumerate((each.span() for each in re.finditer(_PATTERNS[counting.unit], stimulus.text)), counting.base)
    )


def _fits(text: Text, stimulus: Stimulus, counting: _Counting) -> bool:
    """Return whether the stimulus has all the text's areas, with their labels."""
    spans = _number_spans(stimulus, counting)
    return bool(spans) and all(
        number in spans and (not word or keep_letters(word) == keep_letters(stimulus.text[slice(*spans[number])]))
        for number, word in text.words.items()
    )


def _choose_counting(recording: Recording, texts: Sequence[Text], human: Human) -> _Counting:
    """Go by the labels. Without labels, the evidence is that most texts were read up to their last word or region."""
    has_zero = any(0 in text.words for text in texts)
    bases = [human.index_from] if human.index_from is not None else [0] if has_zero else [1, 0]
    has_labels = "word" in recording.roles
    units = [WORDS, REGIONS, _LETTERS, _CHARACTERS] if has_labels else [WORDS, REGIONS]
    if human.index_counts:
        units = [human.index_counts]
    countings = [_Counting(unit, base) for unit, base in product(units, bases)]
    texts = [text for text in texts if text.candidates and text.words]

    def count_texts(counting: _Counting, *, to_the_end: bool = False) -> int:
        return sum(
            any(
                _fits(text, each, counting)
                and (not to_the_end or max(text.words) == max(_number_spans(each, counting)))
                for each in text.candidates
            )
            for text in texts
        )

    if not texts or len(countings) == 1:
        return countings[0]
    if has_labels:
        return max(countings, key=count_texts)
    best = max(countings, key=lambda counting: count_texts(counting, to_the_end=True))
    if count_texts(best, to_the_end=True) > len(texts) / 2:
        return best
    if human.index_from is not None or has_zero:
        possible = [counting for counting in countings if count_texts(counting) > len(texts) / 2]
        if len(possible) == 1:
            return possible[0]
    raise GardenpathError(
        f"{recording.sheet.path}: nothing shows what the areas are. Their numbers run from {min(texts[0].words)} to "
        f"{max(texts[0].words)} in {quote_excerpt(texts[0].candidates[0].text)}. Add a column with their words, or "
        "set 'index_from' to 0 or 1 and 'index_counts' to words or regions (--index-from, --index-counts)."
    )


def _choose_stimulus(recording: Recording, text: Text, counting: _Counting) -> Stimulus | None:
    fitting = text.candidates
    if "word" in recording.roles or len(fitting) == 1:  # the number of areas is no evidence of a condition
        fitting = [each for each in fitting if _fits(text, each, counting)]
    if len(fitting) > 1 and text.words:
        raise explain_ambiguity(recording.sheet.describe_place(text.row), text.labels, fitting)
    return fitting[0] if len(fitting) == 1 else None


def _list_areas_of_stimulus(text: Text, stimulus: Stimulus, counting: _Counting) -> list[_Area]:
    has_own_regions = any(text.regions.values())
    areas = []
    for number, (start, end) in _number_spans(stimulus, counting).items():
        if has_own_regions:
            region = text.regions.get(number, "")
        else:
            region = next((each.name for each in stimulus.regions if each.span[0] <= start < each.span[1]), "")
        areas.append(_Area(number, stimulus.text[start:end], region, (start, end)))
    return areas


def _list_areas_of_table(text: Text, base: int, has_gaps: bool) -> list[_Area]:
    """Return the areas that have rows, and with `has_gaps` also those whose numbers are left out."""
    numbers: Sequence[int] = list(text.words)
    if has_gaps:
        count = text.area_count if text.area_count < _MOST_AREAS_OF_A_TEXT else 0
        numbers = range(base, max([*numbers, base + count - 1]) + 1)
    return [_Area(number, text.words.get(number, ""), text.regions.get(number, "")) for number in numbers]


def _fill_in_regions(areas: list[_Area]) -> list[_Area]:
    """Put an area without a region into that of its neighbours, if it lies between two areas of one region."""
    runs = [list(run) for _, run in groupby(areas, lambda area: area.region)]
    for before, run, after in zip(runs, runs[1:], runs[2:], strict=False):
        if not run[0].region and before[0].region == after[0].region:
            run[:] = [area._replace(region=before[0].region) for area in run]
    return [area for run in runs for area in run]


def _group_areas(areas: list[_Area], sentence: str, as_regions: bool, joins_characters: bool) -> list[list[_Area]]:
    units: list[list[_Area]] = []
    for area in areas:
        last = units[-1][-1] if units else None
        is_same_region = last is not None and area.region == last.region
        # A space goes with the word after it, as is usual for interest areas.
        goes_on_in_word = (
            joins_characters and " " in sentence and last is not None and area.span is not None
            and (last.word == " " or " " not in sentence[max(area.span[0] - 1, 0) : area.span[1]])
        )  # fmt: skip
        if (as_regions and is_same_region and area.region) or goes_on_in_word:
            units[-1].append(area)
        else:
            units.append([area])
    return units


def _spell_unit(unit: list[_Area], sentence: str, joiner: str) -> str:
    """Return the unit's words, or nothing if any of them is unknown."""
    first, last = unit[0].span, unit[-1].span
    if first and last:
        return sentence[first[0] : last[1]].strip()
    return joiner.join(area.word for area in unit) if all(area.word for area in unit) else ""


def _warn_of_late_starts(texts: Sequence[Text], counting: _Counting) -> None:
    starts = [min(text.words) for text in texts if text.words and not text.candidates]
    late = [start for start in starts if start > counting.base + _MOST_SKIPS_AT_THE_START]
    if len(late) > len(starts) / 2:
        log.warning(
            f"In most texts, nobody fixated the first {_MOST_SKIPS_AT_THE_START + 1} or more areas, which count as "
            "skipped. Number the areas of each text from 1, and give all fixations."
        )


def _report_unfitted(recording: Recording, texts: Sequence[Text], counting: _Counting, human: Human) -> None:
    """Without labels, an area that its stimulus lacks puts all the others in doubt."""
    texts = [text for text in texts if text.words]
    if not texts:
        return
    listing = list_first_few(dict.fromkeys(text.labels.describe() for text in texts), "; ")
    problem = f"the areas are not the {counting.unit} of the sentence, counted from {counting.base}, in {listing}"
    if "word" not in recording.roles and not human.exclude.mismatched_words:
        raise GardenpathError(
            f"{recording.sheet.describe_place(texts[0].row)}: {problem}. Check the stimuli. To leave such trials out "
            "of a study, set 'exclude: {mismatched_words: true}'."
        )
    log.warning(f"Only the table's own areas are known for some trials, since {problem}.")
