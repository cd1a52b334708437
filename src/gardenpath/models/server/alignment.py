"""Finding the place of each of a server's tokens in the text, from the way in which the server spells them.

A token is a run of the text's bytes, and may hold just a part of a character. These spellings of ` a’` are known:

    " a"  "bytes:\\xe2\\x80"  "bytes:\\x99"     the bytes written out, as by OpenAI
    "Ġa"  "âĢ"  "Ļ"                           the entries of a byte-level vocabulary, as by some versions of vLLM
    "▁a"  "<0xE2>"  "<0x80>"  "<0x99>"        the entries of a SentencePiece vocabulary
    " a"  "�"  "�"                            each token decoded alone, as by SGLang
    "a"   "�"  "�"  "�"                       the same with SentencePiece, whose decoder drops the leading space
    " a"  ""  "’"                             a character held back until it is whole, as by vLLM
    " a"  ""  ""                              the parts of characters left out, as by llama-cpp-python

The last four lose information. So every placement that fits is followed, and none is preferred.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from gardenpath.models.tokens.byte_level import BYTE_OF_CHARACTER
from gardenpath.text import Span

# Whether a server would show this token for text[start:end], which begins or ends inside a character.
_PartRule = Callable[[str, bytes, int, int], bool]
UNKNOWN = "<unk>"  # It stands for any characters that a vocabulary without bytes lacks.
_MAX_UNSHOWN_BYTES = 16  # A token is tried with up to so many more bytes than its spelling shows.


def place_tokens(tokens: Sequence[str], text: str) -> list[Span] | None:
    """Return the span of characters of each token, or None unless the tokens spell exactly the whole text.

    If a token can lie in several places, its span covers them all. Should that span reach into two words, both are
    later left without a value, as for any token that spans two words.
    """
    if "".join(tokens) == text and all(tokens):
        return list(pairwise(accumulate(map(len, tokens), initial=0)))
    padded = f" {text}".encode()  # SentencePiece puts a space before the first word.
    rules = [_is_replaced] if text.isascii() else [_is_replaced, _is_held_back, _is_left_out]
    placements = [places for rule in rules if (places := _find_places(tokens, padded, rule))]
    if not placements:
        return None
    character_of_byte = [0, *(place for place, character in enumerate(text) for _ in character.encode())]
    spans = []
    for places_by_rule in zip(*placements, strict=True):
        starts, ends = zip(*set().union(*places_by_rule), strict=True)
        spans.append((character_of_byte[min(starts)], character_of_byte[max(ends) - 1] + 1))
    return spans


@lru_cache(maxsize=2**16)
def read_as_bytes(token: str) -> frozenset[bytes]:
    """Return each run of bytes for which the token can stand, if its spelling has lost nothing."""
    literal = token.encode(errors="replace")
    readings = {literal, literal.replace("▁".encode(), b" ")}
    if all(character in BYTE_OF_CHARACTER for character in token):
        readings.add(bytes(BYTE_OF_CHARACTER[character] for character in token))
    if single_byte := re.fullmatch(r"<0x([0-9A-Fa-f]{2})>", token):
        readings.add(bytes.fromhex(single_byte[1]))
    if token.startswith("bytes:"):
        escaped = literal.removeprefix(b"bytes:")
        readings.add(re.sub(rb"\\x([0-9a-fA-F]{2})", lambda escape: bytes.fromhex(escape[1].decode()), escaped))
    return frozenset(readings)


def _find_places(tokens: Sequence[str], text: bytes, rule: _PartRule) -> list[set[Span]]:
    """Return, for each token, the spans of bytes that it has in any placement of all the tokens."""
    places: list[set[Span]] = []
    reached = {0, 1}  # The first token may or may not hold the space that was put before the text.
    for token in tokens:
        places.append({(start, end) for start in reached for end in _find_ends(token, text, start, rule)})
        reached = {end for _, end in places[-1]}
    # Going back from the end of the text, keep only the spans from which that end can be reached.
    needed = {len(text)}
    for spans in reversed(places):
        spans -= {(start, end) for start, end in spans if end not in needed}
        needed = {start for start, _ in spans}
    return places if all(places) else []


def _find_ends(token: str, text: bytes, start: int, rule: _PartRule) -> Iterator[int]:
    """Yield each place at which the token can end, if it begins at `start`."""
    for reading in read_as_bytes(token):
        if reading and text.startswith(reading, start):
            yield start + len(reading)
        if text.startswith(b" " + reading, start):
            yield start + 1 + len(reading)
    last_end = min(start + len(token.encode(errors="replace")) + _MAX_UNSHOWN_BYTES, len(text))
    if token != UNKNOWN and text[start:last_end].isascii():
        return
    for end in range(start + 1, last_end + 1):
        if b" " in text[start + 1 : end]:  # No tokenizer joins such a token to the next word.
            return
        if _is_inside_character(text, start) or _is_inside_character(text, end):
            if rule(token, text, start, end):
                yield end
        elif token == UNKNOWN:
            yield end


def _is_inside_character(text: bytes, place: int) -> bool:
    return place < len(text) and 0x80 <= text[place] < 0xC0  # These are UTF-8's continuation bytes.


def _is_replaced(token: str, text: bytes, start: int, end: int) -> bool:
    return text[start:end].decode(errors="replace") in (token, f" {token}")


def _is_left_out(token: str, text: bytes, start: int, end: int) -> bool:
    return text[start:end].decode(errors="ignore") == token


def _is_held_back(token: str, text: bytes, start: int, end: int) -> bool:
    if _is_inside_character(text, end):
        return token == ""
    shown = token.encode(errors="replace")
    shows_earlier_bytes_too = len(shown) > end - start and text.endswith(shown, 0, end)
    # vLLM mends only a spelling that ends with U+FFFD, and leaves one such as "�s" as it is.
    return shows_earlier_bytes_too or (not token.endswith("�") and _is_replaced(token, text, start, end))
