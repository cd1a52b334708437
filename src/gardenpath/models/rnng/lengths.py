"""The limit on the length of a sentence that an RNNG scores."""

from collections.abc import Iterable, Sequence

from gardenpath.corpora.vocabulary import Vocabulary
from gardenpath.errors import GardenpathError, quote_excerpt
from gardenpath.text import Sentence

MAX_SENTENCE_TOKENS = 1000


def refuse_long_sentences(texts: Iterable[Sentence], vocabulary: Vocabulary, model: str) -> None:
    """Stop if any sentence of these texts, cut as the model would cut it, is over the limit."""
    for text in texts:
        encoding, start = vocabulary.encode(text), 0
        spellings = [text.text[first:stop] for first, stop in encoding.spans]
        for sentence in encoding.sentences:
            refuse_long_sentence(spellings[start : start + len(sentence)], vocabulary, model)
            start += len(sentence)


def refuse_long_sentence(tokens: Sequence[str], vocabulary: Vocabulary, model: str) -> None:
    if len(tokens) <= MAX_SENTENCE_TOKENS:
        return
    remedy = "End each sentence of a text with a full stop, and begin the next with a capital letter."
    if not vocabulary.splits_sentences:
        remedy += " This model takes a whole text for one sentence, so also set 'context_limit: sentence'."
    raise GardenpathError(
        f"The sentence {quote_excerpt(' '.join(tokens), 40)} has {len(tokens):,} tokens, and the limit for the "
        f"RNNG '{model}' is {MAX_SENTENCE_TOKENS:,}. {remedy}"
    )
