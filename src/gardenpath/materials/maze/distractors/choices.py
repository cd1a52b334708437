"""The distractor of a position, and the count of those that are in use."""

from collections import Counter
from collections.abc import Iterable

from pydantic import BaseModel, Field

from gardenpath.materials.maze.distractors.positions import Position
from gardenpath.materials.maze.distractors.spelling import get_core


class Scores(BaseModel):
    """What the model says about a word distractor. A value is None for a word outside its vocabulary."""

    bits: float | None  # the distractor's lowest surprisal in any condition
    threshold: float  # the surprisal that it should reach
    prefix: str  # the words after which it has that lowest surprisal


class Choice(BaseModel):
    """This is stored in `maze.json`. The distractor has no punctuation yet, and is None while there is none."""

    distractor: str | None = None
    by_user: bool = False
    rejected: list[str] = Field(default_factory=list)
    scores: Scores | None = None


Choices = dict[str, Choice]  # by the position's key


class Uses:
    """Knows which distractors a position may not get, and how often each has been used."""

    def __init__(self, positions: Iterable[Position], choices: Choices) -> None:
        self.counts = Counter[str]()
        self._rejected = {word.casefold() for choice in choices.values() for word in choice.rejected}
        self._in_item: dict[tuple[str, str], set[str]] = {}
        for position in positions:
            item = position.item
            if (item.suite, item.name) not in self._in_item:
                words = {get_core(word.text).casefold() for words in item.sentences.values() for word in words}
                self._in_item[item.suite, item.name] = words
            if distractor := choices[position.key].distractor:
                self.add(position, distractor)

    def add(self, position: Position, distractor: str) -> None:
        self.counts[distractor] += 1
        self._in_item[position.item.suite, position.item.name].add(distractor.casefold())

    def is_rejected(self, distractor: str) -> bool:
        return distractor.casefold() in self._rejected

    def allows(self, position: Position, distractor: str) -> bool:
        """Return False for a word of the item, another of its distractors, or one that the user rejected anywhere."""
        is_in_item = distractor.casefold() in self._in_item[position.item.suite, position.item.name]
        return not is_in_item and not self.is_rejected(distractor)
