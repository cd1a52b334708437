"""Spelling a treebank's words as the words of stimuli are spelled."""

import re

from gardenpath.text import STRAIGHT_QUOTES

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPED_BRACKET = re.compile("|".join(_BRACKETS))
_QUOTES = {"``": '"', "''": '"', "`": "'"}


def restore_spelling(word: str) -> str:
    """Undo the Penn Treebank's escapes, and make quotes straight, as they are made in stimuli."""
    word = _ESCAPED_BRACKET.sub(lambda match: _BRACKETS[match.group()], word)
    word = word.replace("\\/", "/").replace("\\*", "*")
    return _QUOTES.get(word, word).translate(STRAIGHT_QUOTES)
