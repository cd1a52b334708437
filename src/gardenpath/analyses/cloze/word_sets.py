"""A set of a model's words as a short text, with one bit for each word of its vocabulary.

A model's job does not know which words the other models have. It therefore notes which of its own words rival each
answer, and the summary counts those that are shared. All the scores would take 64 times the room.
"""

import base64
import zlib

import numpy as np
from numpy.typing import NDArray


def pack_word_set(is_member: NDArray[np.bool_]) -> str:
    return base64.b64encode(zlib.compress(np.packbits(is_member).tobytes())).decode()


def unpack_word_set(packed: str, n_words: int) -> NDArray[np.bool_]:
    bits = np.frombuffer(zlib.decompress(base64.b64decode(packed)), dtype=np.uint8)
    return np.unpackbits(bits, count=n_words).astype(bool)
