"""Classes of unknown words, such as `<unk:lower:ing>`. A word's case and ending hint at its place in the tree.

The endings are not listed by hand. They are those that are common among the treebank's rarest words, in any language.
"""

from collections import Counter
from collections.abc import Container, Iterable

from gardenpath.corpora.word_tokens import UNKNOWN

_MAX_ENDING_LETTERS = 3
_MIN_STEM_LETTERS = 2
# A class needs so large a share of the rare words, and so many of them, or too little could be learned about it.
_MIN_SHARE, _MIN_WORDS = 0.01, 5


def choose_classes(rare_words: Iterable[str]) -> list[str]:
    """Return the classes for which there are enough of these words. A word counts for its narrowest class alone."""
    remaining = sorted(set(rare_words))
    needed = max(_MIN_SHARE * len(remaining), _MIN_WORDS)
    classes = [UNKNOWN]
    for letters in range(_MAX_ENDING_LETTERS, -1, -1):
        names = [_name_class(word, letters) for word in remaining]
        classes += [name for name, count in Counter(names).items() if name and count >= needed]
        remaining = [word for word, name in zip(remaining, names, strict=True) if name not in classes]
    return classes


def classify_word(word: str, classes: Container[str]) -> str:
    """Return the narrowest of the classes that fits the word."""
    names = (_name_class(word, letters) for letters in range(_MAX_ENDING_LETTERS, -1, -1))
    return next((name for name in names if name and name in classes), UNKNOWN)


def _name_class(word: str, letters: int) -> str | None:
    """Return the class of the words with this one's case and its last few letters, if it has such an ending."""
    if letters == 0:
        return f"<unk:{_name_case(word)}>"
    ending = word[-letters:].lower()
    if len(word) < letters + _MIN_STEM_LETTERS or not ending.isalpha():
        return None
    return f"<unk:{_name_case(word)}:{ending}>"


def _name_case(word: str) -> str:
    if any(character.isdigit() for character in word):
        return "number"
    if not any(character.isalpha() for character in word):
        return "symbol"
    if len(word) > 1 and word.isupper():
        return "upper"
    return "capital" if word[0].isupper() else "lower"
