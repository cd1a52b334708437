"""Word distractors: as long and as common as their word, and very surprising in every condition."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gardenpath.errors import GardenpathError
from gardenpath.materials.maze.distractors.choices import Choices, Scores, Uses
from gardenpath.materials.maze.distractors.lexicon import Lexicon
from gardenpath.materials.maze.distractors.positions import Position
from gardenpath.materials.maze.distractors.spelling import copy_capitals, get_core
from gardenpath.materials.maze.settings import MazeSettings
from gardenpath.models.choosing.chooser import Chooser
from gardenpath.models.families import get_family
from gardenpath.models.tokens.words import Values
from gardenpath.progress import ProgressBar, ignore_progress
from gardenpath.ragged import Indexes

MARGIN_BITS = 3.0  # A distractor is more surprising than the right word by at least this much.
HIGHEST_ZIPF = 5.0  # There are too few commoner words to match `the` or `of` with their like.
_ZIPF_WINDOW = 1.0
_ZIPF_PER_LETTER = 0.3  # A letter more or less makes a match as much worse as this gap in frequency.
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 40, 500
_EXACT_PER_ROUND, _EXACT_ROUNDS = 20, 4
_POSITIONS_PER_STEP = 400
_BITS_PER_ZIPF = math.log2(10)

_Ask = Callable[[Sequence[str], Sequence[Sequence[str]]], list[Values]]


@dataclass
class _Search:
    """The candidates for one position, the best match first. Each array has an element for each of them."""

    position: Position
    threshold: float
    words: list[str]
    fits_length: np.ndarray
    handicap: Values  # the surprisal without any context, plus a penalty for matching the word badly, in bits
    bits: Values  # the lowest surprisal in any condition, or a lower bound on it, or NaN if it is not known
    is_exact: np.ndarray


class _Pool:
    """The possible distractors, as arrays."""

    def __init__(self, lexicon: Lexicon, chooser: Chooser) -> None:
        self.lexicon = lexicon
        self.words = list(lexicon.pool)
        self.zipfs = np.array(list(lexicon.pool.values()))
        self.lengths = np.array([len(word) for word in self.words])
        self.has_capital = np.array([word != word.lower() for word in self.words])
        self.is_unknown = np.zeros(len(self.words), dtype=bool)
        family = chooser.model.info["family"]
        if family != "server" and not get_family(family).has_subwords:
            self.is_unknown = np.isnan(chooser.next_word_bits([self.words[0]], [self.words])[0])

    def start_search(self, position: Position, threshold: float, seed: int) -> _Search:
        cores = [get_core(word) for word in position.words]
        zipf = float(np.mean([self.lexicon.look_up_zipf(core) for core in cores]))
        lowest, highest = self.zipfs.min(), self.zipfs.max()
        zipf_gap = np.abs(self.zipfs - np.clip(zipf, lowest, highest))
        capped_gap = np.abs(self.zipfs.clip(max=HIGHEST_ZIPF) - np.clip(zipf, lowest, min(highest, HIGHEST_ZIPF)))
        is_close = capped_gap <= _ZIPF_WINDOW
        # If the conditions' words differ much in length, the distractor lies halfway between them.
        length_gap = np.maximum(self.lengths - min(map(len, cores)), max(map(len, cores)) - self.lengths)
        fits_length = length_gap <= max(length_gap.min(), 1)
        mismatch = zipf_gap + _ZIPF_PER_LETTER * length_gap

        rng = np.random.default_rng([seed, int(position.key, 16)])
        jitter = rng.uniform(0, _ZIPF_PER_LETTER, len(mismatch))
        # A listed word with a capital, such as a German noun, would stand out beside a word without one.
        fits_case = ~self.has_capital | all(core[:1].isupper() for core in cores)
        n_matches = (fits_length & is_close & fits_case & ~self.is_unknown).sum()
        nearest = np.lexsort((mismatch + jitter, ~is_close, self.is_unknown, ~fits_length))  # The last key leads.
        nearest = nearest[fits_case[nearest]][: np.clip(n_matches, _FEWEST_CANDIDATES, _MOST_CANDIDATES)]
        return _Search(
            position=position,
            threshold=threshold,
            words=[self.words[index] for index in nearest],
            fits_length=fits_length[nearest],
            handicap=(9 - self.zipfs[nearest]) * _BITS_PER_ZIPF + 2 * mismatch[nearest],
            bits=np.full(len(nearest), np.nan),
            is_exact=np.zeros(len(nearest), dtype=bool),
        )


def choose_words(
    positions: Sequence[Position],
    choices: Choices,
    uses: Uses,
    lexicon: Lexicon,
    chooser: Chooser,
    settings: MazeSettings,
) -> None:
    """Give each of the positions a word if it has none yet, and score that word."""
    pool = _Pool(lexicon, chooser)
    with ProgressBar(
        len(positions), desc="Choosing distractors", unit="position", delay=3, mininterval=2
    ) as progress_bar:
        for first in range(0, len(positions), _POSITIONS_PER_STEP):
            step = positions[first : first + _POSITIONS_PER_STEP]
            with ignore_progress():
                thresholds = _set_thresholds(step, chooser, settings.threshold)
                searches = [
                    pool.start_search(position, threshold, settings.seed)
                    for position, threshold in zip(step, thresholds, strict=True)
                    if choices[position.key].distractor is None
                ]
                _run_searches(searches, choices, uses, chooser)
                _score_choices(step, thresholds, choices, chooser)
            progress_bar.update(len(step))


def _set_thresholds(positions: Sequence[Position], chooser: Chooser, least_bits: float) -> list[float]:
    """Return the surprisal that each position's distractor should reach in every condition."""
    prefixes = [prefix for position in positions for prefix in position.prefixes]
    words = [[get_core(word)] for position in positions for word in position.words]
    word_bits = iter(np.nan_to_num(np.concatenate(chooser.next_word_bits(prefixes, words))).tolist())
    return [max(least_bits, *(next(word_bits) + MARGIN_BITS for _ in position.places)) for position in positions]


def _ask_about(ask: _Ask, questions: Sequence[tuple[Position, Sequence[str]]]) -> list[dict[str, Values]]:
    """Return, for each position, the bits of its candidates after each of its prefixes.

    Punctuation is left out, since its surprisal says nothing about the word. A capital alone makes a word surprising
    inside a sentence, so a candidate that gets one is tried both ways, and the lower value counts.
    """
    rows: dict[tuple[int, str, str], list[str]] = {}
    for number, (position, candidates) in enumerate(questions):
        for prefix, word in zip(position.prefixes, position.words, strict=True):
            rows[number, prefix, "xx"] = list(candidates)
            if (pattern := copy_capitals("xx", word)) != "xx":
                rows[number, prefix, pattern] = [copy_capitals(candidate, word) for candidate in candidates]
    answers: list[dict[str, Values]] = [{} for _ in questions]
    for (number, prefix, _), bits in zip(rows, ask([row[1] for row in rows], list(rows.values())), strict=True):
        answers[number][prefix] = np.fmin(bits, answers[number].get(prefix, bits))
    return answers


def _run_searches(searches: list[_Search], choices: Choices, uses: Uses, chooser: Chooser) -> None:
    """Look at ever more of the candidates, until each position has one that passes or there are no rounds left.

    A first token that is surprising enough settles the matter, so most candidates need no pass of their own.
    """
    if chooser.has_quick_bound:
        answers = _ask_about(chooser.lower_bound_bits, [(search.position, search.words) for search in searches])
        for search, bits in zip(searches, answers, strict=True):
            search.bits = np.min(list(bits.values()), axis=0)
        searches = [search for search in searches if not _settle(search, choices, uses, may_repeat=True)]
    for _ in range(_EXACT_ROUNDS):
        batches = [_select_next_batch(search, uses) for search in searches]
        questions = [
            (search.position, [search.words[index] for index in batch])
            for search, batch in zip(searches, batches, strict=True)
        ]
        for search, batch, bits in zip(searches, batches, _ask_about(chooser.next_word_bits, questions), strict=True):
            search.bits[batch], search.is_exact[batch] = np.min(list(bits.values()), axis=0), True
        searches = [search for search in searches if not _settle(search, choices, uses)]
    for search in searches:
        _settle(search, choices, uses, may_repeat=True, may_miss=True)


def _select_next_batch(search: _Search, uses: Uses) -> Indexes:
    """Return the best matches that have not been scored, and among those the least used."""
    waiting = [index for index in np.flatnonzero(~search.is_exact) if uses.allows(search.position, search.words[index])]
    waiting.sort(key=lambda index: (not search.fits_length[index], uses.counts[search.words[index]]))
    return np.array(waiting[:_EXACT_PER_ROUND], dtype=np.intp)


def _settle(search: _Search, choices: Choices, uses: Uses, *, may_repeat: bool = False, may_miss: bool = False) -> bool:
    """Take the best candidate if it is good enough, and return whether one was taken.

    Of those that pass, an unused one is preferred, and then the one that the context makes least likely. A word
    that is merely rare is surprising too, but may well continue the sentence.
    """
    position = search.position
    is_allowed = np.array([uses.allows(position, word) for word in search.words])
    counts = np.array([uses.counts[word] for word in search.words])
    bits = np.nan_to_num(search.bits, nan=-1000)
    passes = bits >= search.threshold
    merit = np.where(passes, bits - search.handicap - counts / 2, bits - counts)
    best = np.lexsort((-merit, passes & (counts > 0), ~passes, ~search.fits_length, ~is_allowed))[0]
    if not may_miss and not (passes[best] and is_allowed[best] and (may_repeat or counts[best] == 0)):
        return False
    if not is_allowed[best]:
        raise GardenpathError(
            f"No word is left as a distractor for '{position.words[0]}' in item {position.item.name} of "
            f"'{position.item.suite}'. Give a longer --word-list."
        )
    choices[position.key].distractor = search.words[best]
    uses.add(position, search.words[best])
    return True


def _score_choices(positions: Sequence[Position], thresholds: list[float], choices: Choices, chooser: Chooser) -> None:
    questions = [(position, [str(choices[position.key].distractor)]) for position in positions]
    answers = _ask_about(chooser.next_word_bits, questions)
    for position, threshold, bits_by_prefix in zip(positions, thresholds, answers, strict=True):
        bits = np.concatenate(list(bits_by_prefix.values()))
        lowest = int(bits.argmin())
        choices[position.key].scores = Scores(
            bits=None if np.isnan(bits[lowest]) else round(float(bits[lowest]), 2),
            threshold=round(threshold, 2),
            prefix=list(bits_by_prefix)[lowest],
        )
