"""Pronounceable non-words, made by chaining the clusters of consonants and of vowels that real words have."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from random import Random

from gardenpath.errors import GardenpathError
from gardenpath.materials.maze.distractors.choices import Choices, Uses
from gardenpath.materials.maze.distractors.lexicon import Lexicon
from gardenpath.materials.maze.distractors.positions import Position
from gardenpath.materials.maze.distractors.spelling import get_core, lacks_vowel, split_into_clusters

_TRIES = 60
_COST_OF_A_USE = 0.15  # in Zipf units
_WORDS_PER_REQUIRED_EXAMPLE = 3000  # In a list of 18,000 words, a pair of clusters must occur more than 6 times.
_SINGLE_LETTERS = 6  # A word of one letter gets one of the commonest vowels.
_START, _END = "^", "$"


class ClusterChain:
    """Which cluster follows which, in a sample of words.

    A word's first cluster is marked with ^ and its last with $. So `ng$` can end a non-word, and since no word has
    `^ng`, it cannot start one.
    """

    def __init__(self, words: Sequence[str]) -> None:
        pairs = Counter[tuple[str, str]]()
        for word in words:
            clusters = split_into_clusters(word)
            clusters[0] = _START + clusters[0]
            clusters[-1] += _END
            pairs.update(pairwise(["", *clusters]))
        # Few words have just two clusters. A pair makes one if it starts some words and ends others.
        for (cluster, follower), count in list(pairs.items()):
            if cluster.startswith(_START) and (endings := pairs[cluster[1:], follower + _END]):
                pairs[cluster, follower + _END] += min(count, endings)
        self._followers: dict[str, dict[str, int]] = {}
        for (cluster, follower), count in pairs.items():
            if count > len(words) // _WORDS_PER_REQUIRED_EXAMPLE:  # Rare pairs come from loanwords and compounds.
                self._followers.setdefault(cluster, {})[follower] = count
        self._fitting: dict[tuple[str, int], dict[str, int]] = {}
        letters = Counter(letter for word in words for letter in word if not lacks_vowel(letter))
        self._letters = [letter for letter, _ in letters.most_common(_SINGLE_LETTERS)]

    def draw_word(self, length: int, rng: Random) -> str | None:
        """Return a string with this many letters, or None if the chain has none."""
        if length == 1:
            return rng.choice(self._letters) if self._letters else None
        word, cluster = "", ""
        while len(word) < length:
            followers = self._find_fitting_followers(cluster, length - len(word))
            if not followers:
                return None
            (cluster,) = rng.choices(list(followers), list(followers.values()))
            word += cluster.strip(_START + _END)
        return word

    def _find_fitting_followers(self, cluster: str, length: int) -> dict[str, int]:
        """Return the clusters after which a word can end in just `length` letters, counting their own."""
        if (cluster, length) not in self._fitting:
            fitting = {}
            for follower, count in self._followers.get(cluster, {}).items():
                rest = length - len(follower.strip(_START + _END))
                if rest == 0 if follower.endswith(_END) else rest > 0 and self._find_fitting_followers(follower, rest):
                    fitting[follower] = count
            self._fitting[cluster, length] = fitting
        return self._fitting[cluster, length]


def choose_nonwords(positions: Sequence[Position], choices: Choices, uses: Uses, lexicon: Lexicon, seed: int) -> None:
    """Give each of the positions a non-word."""
    chain = ClusterChain(lexicon.spelling_sample)
    for position in positions:
        rng = Random(f"{seed} {position.key} {len(choices[position.key].rejected)}")
        nonword = _choose_nonword(position, chain, uses, lexicon, rng)
        choices[position.key].distractor = nonword
        uses.add(position, nonword)


def _choose_nonword(position: Position, chain: ClusterChain, uses: Uses, lexicon: Lexicon, rng: Random) -> str:
    """Return an unused string that wordfreq has never seen.

    Nearly all strings of up to three letters have been seen somewhere, so one of the rarest must do there.
    """
    length = len(get_core(position.words[0]))
    best, best_cost = None, None
    for _ in range(_TRIES):
        text = chain.draw_word(length, rng)
        if text is None or uses.is_rejected(text) or text.casefold() == get_core(position.words[0]).casefold():
            continue
        zipf = lexicon.look_up_zipf(text)
        is_known = lexicon.is_word(text) or (length > 3 and zipf > 0)
        cost = (is_known, not uses.allows(position, text), zipf + _COST_OF_A_USE * uses.counts[text])
        if (best_cost is None or cost < best_cost) and text not in lexicon.exclusions:
            best, best_cost = text, cost
            if not any(cost):
                break
    if best is None:
        raise GardenpathError(
            f"No non-word of {length} letters could be made for '{position.words[0]}' in item {position.item.name} of "
            f"'{position.item.suite}'. Give a longer --word-list, or choose --variant g-maze."
        )
    return best
