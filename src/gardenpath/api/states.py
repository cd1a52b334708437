"""The hidden states of the user's own sentences."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Unpack, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gardenpath.api.models import LoadingOptions, Model, open_model
from gardenpath.api.sentences import Sentences, read_sentences
from gardenpath.errors import GardenpathError, log, quote_excerpt, suggest_spelling
from gardenpath.models import loading
from gardenpath.models.states.settings import Pooling
from gardenpath.prose import count_things

_OF_SURPRISAL_ALONE = ("word_boundary", "temperature", "entropy")


class HiddenStates(NamedTuple):
    words: pd.DataFrame
    layers: dict[int, NDArray[np.float32]]


def compute_hidden_states(
    model: Model | str | Path,
    sentences: Sentences,
    *,
    layers: int | Sequence[int] | None = None,
    pooling: Pooling = "mean",
    joiner: str = " ",
    word_column: str | None = None,
    text_column: str | None = None,
    sheet: str | None = None,
    **options: Unpack[LoadingOptions],
) -> HiddenStates:
    """Compute what each layer of a neural model holds at each word.

    Args:
        model: A model from `load_model`, or anything that `load_model` opens.
        sentences: The sentences, in any form that `score_words` takes. Each is given to the model alone.
        layers: The layers to return, if not all. Layer 0 holds the embeddings.
        pooling: Whether a word of several tokens gets the "mean" of their states, the "first" or the "last".
        joiner: What stands between words. Give "" for a script without spaces.
        word_column: The column of words, in a table that has one word in each row.
        text_column: The column that tells the texts of such a table apart.
        sheet: The sheet to read from a workbook.
        **options: The arguments of `load_model`, if the model is not loaded yet.

    Returns:
        A pair. `words` is a DataFrame with `sentence_id`, `word_index`, `word` and `oov`, which marks the words that
        the model does not know. `layers` maps each layer's number to an array with a row for each row of `words`. The
        row is NaN if the word has no token of its own.

    Example:
        >>> states = gardenpath.compute_hidden_states("distilbert/distilgpt2", ["Owls hunt voles."], layers=[3])
        >>> states.layers[3].shape
        (3, 768)
    """
    from gardenpath.models.states.pooling import compute_word_states  # It imports PyTorch.

    if pooling not in get_args(Pooling):
        raise GardenpathError(f"There is no pooling '{pooling}'. {suggest_spelling(str(pooling), get_args(Pooling))}")
    if idle := [option for option in _OF_SURPRISAL_ALONE if options.get(option)]:
        raise GardenpathError(f"The option '{idle[0]}' does not change hidden states. Leave it out.")
    if layers is not None and np.asarray(layers).dtype.kind not in "iu":
        raise GardenpathError(f"'layers' is {quote_excerpt(layers)}. Give a whole number, or a list of them.")
    paragraphs = read_sentences(sentences, joiner, word_column, text_column, sheet)
    texts = [text for paragraph in paragraphs for text in paragraph]
    model = open_model(model, options, default_method="pll-word")
    model._settings.refuse_changed(["context_limit"], "hidden states are computed on whole sentences")
    encoder = loading.find_encoder(model._settings, model._scorer)
    chosen = list(range(encoder.top_layer + 1)) if layers is None else np.unique(layers).tolist()
    for layer in chosen:
        encoder.check_layer(layer)

    inputs = encoder.prepare_inputs(texts)
    for text, place_count in zip(texts, np.diff(inputs.sentence_bounds), strict=True):
        if place_count == 0:
            raise GardenpathError(
                f"{quote_excerpt(text.text)} has no token, or more than the {encoder.window} that {encoder.name} takes "
                "at once. Split it or remove it."
            )
    if missing := np.sum(inputs.word_places.lengths == 0):
        log.warning(f"The states of {count_things(missing, 'word')} are missing, for lack of a token of their own.")
    rows = [(number, index, word) for number, text in enumerate(texts, 1) for index, word in enumerate(text.words, 1)]
    words = pd.DataFrame(rows, columns=["sentence_id", "word_index", "word"]).assign(oov=inputs.is_oov)
    return HiddenStates(words, compute_word_states(encoder, inputs, chosen, pooling))
