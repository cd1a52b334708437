"""Telling the user that a model forgets the earlier sentences of a text, as one does that was trained on sentences."""

import re
from collections.abc import Iterable
from typing import Any
from weakref import WeakSet

from gardenpath.corpora.vocabulary import Vocabulary
from gardenpath.errors import log, quote_excerpt
from gardenpath.models.protocol import Scorer
from gardenpath.text import Sentence

_FINAL_MARK_BEFORE_WORD = re.compile(r"[.?!。][^\w.?!。]*\w")
_models_warned_of: WeakSet[Any] = WeakSet()


def warn_once_of_restarts(model: Scorer, texts: Iterable[Sentence]) -> None:
    """Warn if the model starts afresh inside one of the texts. Whether their scores are cached makes no difference."""
    info = model.info
    if not info.get("splits_sentences") or info.get("uses_context") or info.get("context_limit") == "sentence":
        return
    inner: Any = model
    while hasattr(inner, "model"):  # The cache and the other wrappers keep their scorer under this name.
        inner = inner.model
    vocabulary = getattr(inner, "vocabulary", None)
    if not isinstance(vocabulary, Vocabulary) or inner in _models_warned_of:
        return
    for text in texts:
        if word := _find_word_at_restart(vocabulary, text):
            _models_warned_of.add(inner)
            log.warning(
                f"The {info['family']} model was trained on single sentences, and starts afresh at each sentence of a "
                f"text, as at {quote_excerpt(word)} in {quote_excerpt(text.text)}. Earlier sentences do not bear on "
                "its surprisals. To score each text as a whole, train it with 'split_sentences: false'."
            )
            return


def _find_word_at_restart(vocabulary: Vocabulary, text: Sentence) -> str | None:
    if not _FINAL_MARK_BEFORE_WORD.search(text.text):  # This spares most texts being cut into tokens once more.
        return None
    encoding = vocabulary.encode(text)
    if len(encoding.sentences) == 1:
        return None
    start, _ = encoding.spans[len(encoding.sentences[0])]
    return text.text[start:].split()[0]
