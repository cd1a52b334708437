"""Finding the words of the data in a text, where the two may be numbered or spelled a little differently."""

from collections.abc import Sequence
from typing import NamedTuple

from gardenpath.stimuli import alignment
from gardenpath.stimuli.alignment import NOWHERE
from gardenpath.stimuli.spelling import fold_text, keep_letters
from gardenpath.text import Sentence, Span

_CONFIRMING_WORDS = 3  # so many words in a row must fit before a change in the numbering is believed
_SHIFTS = (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5)


class Shown(NamedTuple):
    """A distinct row of the data. Its word is empty if the data have only positions."""

    number: int
    word: str


class Match(NamedTuple):
    spans: list[Span]  # for each row. It is NOWHERE if the row does not fit
    first_shifted: Shown | None = None  # the first row that stands elsewhere in the text than its number says


def count_fitting_words(text: Sentence, shown: Sequence[Shown], base: int) -> int:
    """Return how many rows have the word that their number points to, if the first word has the number `base`."""
    words = [_simplify(word) for word in text.words]
    return sum(_fits(words, row, -base) for row in shown)


def match_words(text: Sentence, shown: Sequence[Shown], base: int) -> Match:
    """Return where each row lies in the text. The rows must be in the order of their numbers."""
    if not any(row.word for row in shown):
        span_of_number = dict(enumerate(text.spans, base))
        return Match([span_of_number.get(row.number, NOWHERE) for row in shown])
    match = _follow_words(text, shown, base)
    if NOWHERE in match.spans and (spans := alignment.lay_out_chunks(text.text, shown, base)):
        return Match(spans)  # the rows are phrases, or parts of words
    return match


def _follow_words(text: Sentence, shown: Sequence[Shown], base: int) -> Match:
    """Go through the rows with the current offset between their numbers and their places in the text.

    After a row that does not fit, a single word such as `the` could fit by chance. So several must fit in a row.
    """
    words = [_simplify(word) for word in text.words]
    offset, is_in_step, last_place = -base, True, 0
    spans: list[Span] = []
    first_shifted = None
    for position, row in enumerate(shown):
        if not (is_in_step and _fits(words, row, offset)):
            new_offset = _find_offset(words, shown[position : position + _CONFIRMING_WORDS], offset, last_place)
            is_in_step = new_offset is not None
            if new_offset is None:
                spans.append(NOWHERE)
                continue
            if new_offset != offset:
                _withdraw_doubtful_rows(spans, shown, words, new_offset)
            offset = new_offset
        last_place = row.number + offset
        spans.append(text.spans[last_place])
        if offset != -base and first_shifted is None:
            first_shifted = row
    return Match(spans, first_shifted)


def _find_offset(words: Sequence[str], rows: Sequence[Shown], offset: int, last_place: int) -> int | None:
    """Return the nearest offset at which all these rows fit. The last rows of a text are too few to show a new one."""
    for shift in _SHIFTS if len(rows) == _CONFIRMING_WORDS else (0,):
        is_ahead = rows[0].number + offset + shift >= last_place
        if is_ahead and all(row.word and _fits(words, row, offset + shift) for row in rows):
            return offset + shift
    return None


def _withdraw_doubtful_rows(spans: list[Span], shown: Sequence[Shown], words: Sequence[str], offset: int) -> None:
    """The last rows that were placed may fit the new offset too. Nothing then shows where the numbering changed."""
    for position in reversed(range(len(spans))):
        if spans[position] != NOWHERE and not _fits(words, shown[position], offset):
            return
        spans[position] = NOWHERE


def _fits(words: Sequence[str], row: Shown, offset: int) -> bool:
    place = row.number + offset
    return 0 <= place < len(words) and (not row.word or words[place] == _simplify(row.word))


def _simplify(word: str) -> str:
    """Return the word without case and punctuation. A lone mark is kept."""
    return keep_letters(word) or fold_text(word)
