"""The tokens of a model that has a fixed vocabulary of words."""

from collections.abc import Sequence

from gardenpath.corpora.vocabulary import WordEncoding
from gardenpath.models.protocol import create_tokens
from gardenpath.models.tokens.words import join_spans
from gardenpath.ragged import Ragged


def create_word_level_tokens(encodings: Sequence[WordEncoding]) -> Ragged:
    """Return a row of tokens for each text, with the unknown ones flagged. The caller fills in their scores."""
    spans = join_spans([encoding.spans for encoding in encodings])
    tokens = create_tokens(spans.values)
    tokens["unknown"] = [is_unknown for encoding in encodings for is_unknown in encoding.is_unknown]
    return Ragged(tokens, spans.bounds)
