"""From the tokens that a model prints back to the characters that they stand for."""

import html
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from gardenpath.models.tokens.byte_level import BYTE_OF_CHARACTER

_START_OR_END = re.compile(r"</?s>|<[be]os>|<\|\w+\|>|\[(CLS|SEP)\]", re.IGNORECASE)
_UNKNOWN = re.compile(r"(?i:<unk>|\[unk\])|UNK(-[A-Za-z]+)*")
_SUBWORD_MARKS = re.compile(r"^##(?=.)|(?<=.)@@$|</w>$")
_SINGLE_BYTE = re.compile(r"<0x([0-9A-F]{2})>")
# The Penn Treebank's brackets and quotes, and the hyphens and decimal marks of WikiText.
_ESCAPES = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}", "``": '"', "''": '"'}
_ESCAPES |= {"@-@": "-", "@,@": ",", "@.@": "."}
# The endings that the Berkeley parser's classes of unknown words record, in the order in which it tries them.
_CLASS_ENDINGS = ("ed", "ing", "ion", "er", "est", "ly", "ity", "y", "al")


class Piece(NamedTuple):
    """One token, or several that make up a character together. The text of an unknown word is its token."""

    text: str
    bits: float
    is_unknown: bool


def is_byte_level(tokens: list[str]) -> bool:
    """Return whether the tokens, in their order, are bytes as GPT-2 prints them."""
    text = "".join(tokens)
    try:
        bytes(BYTE_OF_CHARACTER[character] for character in text).decode()
    except (KeyError, UnicodeDecodeError):
        return False
    return not text.isascii()


def spell_tokens(tokens: Iterable[tuple[str, float]], *, byte_level: bool) -> list[Piece]:
    """Return the pieces of a sentence, given its tokens and their bits. A piece keeps the space that its token marks.

    Start and end tokens are left out. A token that is only a space, or a part of a character, joins the next one.
    """
    pieces = []
    pending, pending_bits = b"", 0.0
    for token, bits in tokens:
        if _START_OR_END.fullmatch(token):
            continue
        pending_bits += bits
        if _UNKNOWN.fullmatch(token):
            pieces.append(Piece(token, pending_bits, is_unknown=True))
            pending, pending_bits = b"", 0.0
            continue
        pending += bytes(BYTE_OF_CHARACTER[character] for character in token) if byte_level else _spell_token(token)
        with suppress(UnicodeDecodeError):
            if pending.decode().strip():
                pieces.append(Piece(pending.decode(), pending_bits, is_unknown=False))
                pending, pending_bits = b"", 0.0
    return pieces


def _spell_token(token: str) -> bytes:
    if byte := _SINGLE_BYTE.fullmatch(token):
        return bytes.fromhex(byte[1])
    if token.lower() in _ESCAPES:
        return _ESCAPES[token.lower()].encode()
    if "&" in token and ";" in token:  # the Moses tokenizer writes an apostrophe as &apos;
        token = html.unescape(token)
    return _SUBWORD_MARKS.sub("", token).replace("▁", " ").encode()


def fits_unknown_class(word: str, token: str) -> bool:
    """Return whether the word could have become this token. A class such as UNK-LC-ing describes its spelling."""
    features = token.split("-")[1:]
    if not features:
        return True
    has_digit, has_dash = any(character.isdigit() for character in word), "-" in word
    if ("NUM" in features) != has_digit or ("DASH" in features) != has_dash:
        return False
    ending = features[-1] if features[-1].islower() else ""
    is_irregular = has_dash or (has_digit and word != word.lower())
    return ending == _find_class_ending(word.lower(), is_irregular)


def _find_class_ending(word: str, is_irregular: bool) -> str:
    if len(word) >= 3 and word.endswith("s"):
        return "" if word.endswith(("ss", "is", "us")) else "s"
    if len(word) < 5 or is_irregular:
        return ""
    return next((ending for ending in _CLASS_ENDINGS if word.endswith(ending)), "")
