"""Scoring words, suites and minimal pairs with one model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Unpack

import numpy as np
import pandas as pd

from gardenpath.analyses.pairs.outcomes import evaluate_pairs, list_sentences
from gardenpath.analyses.suites.outcomes import evaluate_suites, mark_needed_words, warn_of_suites_without_predictions
from gardenpath.api.models import LoadingOptions, Model, open_model
from gardenpath.api.sentences import Sentences, read_sentences
from gardenpath.api.sources import drop_unset, list_sources, read_named_suites
from gardenpath.errors import GardenpathError, log
from gardenpath.io.files import Paths
from gardenpath.io.settings import validate_settings
from gardenpath.models import surprisal
from gardenpath.stimuli.pairs.reading import read_pairs
from gardenpath.stimuli.pairs.settings import PairSource
from gardenpath.text import Sentence

_WHOLE_NUMBER = "0|[1-9][0-9]{0,15}"


def score_words(
    model: Model | str | Path,
    sentences: Sentences,
    *,
    context: bool = False,
    joiner: str = " ",
    word_column: str | None = None,
    text_column: str | None = None,
    sheet: str | None = None,
    **options: Unpack[LoadingOptions],
) -> pd.DataFrame:
    """Compute the surprisal of each word, in bits.

    Args:
        model: A model from `load_model`, or anything that `load_model` opens.
        sentences: A sentence, a list in which each sentence is a string or a list of its words, a file, or a
            DataFrame. A table has a column `sentence`, unless `word_column` is given.
        context: Whether each sentence follows those before it, back to the last empty line of a file.
        joiner: What stands between words. Give "" for a script without spaces.
        word_column: The column of words, in a table that has one word in each row.
        text_column: The column that tells the texts of such a table apart.
        sheet: The sheet to read from a workbook.
        **options: The arguments of `load_model`, if the model is not loaded yet.

    Returns:
        A row for each word, with `sentence_id`, `word_index`, `word`, `surprisal_bits` and `oov`. The last says
        whether the word is out of the model's vocabulary.

    Example:
        >>> words = gardenpath.score_words("distilbert/distilgpt2", ["The horse raced past the barn fell."])
        >>> words.loc[words["word_index"] == 7, "word"].item()
        'fell.'
    """
    paragraphs = read_sentences(sentences, joiner, word_column, text_column, sheet)
    model = open_model(model, options)
    if context and not model.info.get("uses_context"):
        log.warning("This model was trained on single sentences, so each sentence was scored without context.")
        context = False
    single_sentences = [sentence for paragraph in paragraphs for sentence in paragraph]
    texts = [_join_sentences(paragraph, joiner) for paragraph in paragraphs] if context else single_sentences
    table = surprisal.tabulate_surprisals(model._scorer, texts, model._settings.word_boundary)
    lengths = [len(sentence.spans) for sentence in single_sentences]
    table["sentence_id"] = np.repeat(np.arange(len(lengths)) + 1, lengths)
    table["word_index"] = table.groupby("sentence_id").cumcount() + 1

    columns = ["sentence_id", "word_index", "word", "surprisal_bits", "oov"]
    if model._settings.entropy:
        columns.append("entropy_bits")
    if "method" in model.info:
        table["method"] = model.info["method"]
        columns.append("method")
    if not context and not word_column:  # a whole story on each of its rows would dwarf the table
        columns.append("sentence")
    return table[columns]


def _join_sentences(paragraph: Sequence[Sentence], joiner: str) -> Sentence:
    return Sentence.from_words([word for sentence in paragraph for word in sentence.words], joiner)


def score_suites(
    model: Model | str | Path,
    suites: Paths,
    *,
    by: Literal["item", "prediction", "region"] = "item",
    predictions: Sequence[str] | None = None,
    attach_punctuation: bool | None = None,
    sheet: str | None = None,
    index_from: Literal[0, 1] | None = None,
    **options: Unpack[LoadingOptions],
) -> pd.DataFrame:
    """Test whether a model's surprisal goes the way that some test suites predict.

    Args:
        model: A model from `load_model`, or anything that `load_model` opens.
        suites: Dataset names such as "hu2020", files or folders of suites, or one study file.
        by: What each row is: the outcome of an item, the outcome of one prediction in an item, or a region with
            its surprisal.
        predictions: Formulas to test in place of the suites' own.
        attach_punctuation: Whether to score "a, b" where a suite has "a , b".
        sheet: The sheet to read from a workbook.
        index_from: The position that a sheet of sentences and critical positions gives to the first word.
        **options: The arguments of `load_model`, if the model is not loaded yet.

    Returns:
        By default a row for each item, with `suite`, `item`, `correct`, `tied`, `circuit` and `in_sg_score`.

    Example:
        >>> items = gardenpath.score_suites("distilbert/distilgpt2", "config/demo/suites")
        >>> accuracy = items.groupby("suite")["correct"].mean()
    """
    if by not in ("item", "prediction", "region"):
        raise GardenpathError(f"Cannot score by '{by}'. Choose item, prediction or region.")
    read = read_named_suites(
        suites, predictions=predictions, attach_punctuation=attach_punctuation, sheet=sheet, index_from=index_from
    )
    if by != "region" and not any(suite.predictions for suite in read):
        raise GardenpathError(
            f"{read[0].place} has no predictions. Give one with --prediction or in a study, or ask for "
            "region surprisals with --by region."
        )
    warn_of_suites_without_predictions(read)
    model = open_model(model, options)
    surprisal.require_incremental(model._scorer)
    if by == "region":
        sentences = [stimulus.sentence for suite in read for stimulus in suite.stimuli]
    else:
        sentences = [mark_needed_words(suite, stimulus) for suite in read for stimulus in suite.stimuli]
    bits, _ = surprisal.compute_word_bits(model._scorer, sentences, model._settings.word_boundary)
    by_sentence = iter(bits)
    outcomes = evaluate_suites(read, {suite.name: [next(by_sentence) for _ in suite.stimuli] for suite in read})
    table = {"item": outcomes.items, "prediction": outcomes.predictions, "region": outcomes.regions}[by]
    if "method" in model.info:
        table["method"] = model.info["method"]
    return table.astype({"item": int}) if table["item"].str.fullmatch(_WHOLE_NUMBER).all() else table


def score_pairs(
    model: Model | str | Path,
    pairs: Paths,
    *,
    compare: Literal["sentence", "one-prefix", "two-prefix"] = "sentence",
    sample: int | None = None,
    seed: int = 1,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    **options: Unpack[LoadingOptions],
) -> pd.DataFrame:
    """Test whether a model prefers the acceptable sentence of each minimal pair.

    Args:
        model: A model from `load_model`, or anything that `load_model` opens. A masked model that is not loaded yet
            is scored by the method "pll-word", unless `method` names another.
        pairs: Dataset names such as "blimp", or files or folders of pairs.
        compare: Whether to compare whole sentences, two words after one prefix, or one word after two prefixes.
        sample: The number of pairs to draw from each paradigm. The default is to score them all.
        seed: The seed of that draw.
        sheet: The sheet to read from a workbook, or the table to read from an R file.
        columns: The file's own column for each role that is not recognised, as in `{"good": "A", "bad": "B"}`.
        **options: The arguments of `load_model`, if the model is not loaded yet.

    Returns:
        A row for each pair, with `paradigm`, `pair`, `good_bits`, `bad_bits`, `correct`, and the pair's labels.

    Example:
        >>> pairs = gardenpath.score_pairs("distilbert/distilgpt2", "config/demo/pairs", sample=5)
        >>> len(pairs)
        10
    """
    keys = drop_unset(
        {"compare": compare, "sample": sample, "seed": seed, "sheet": sheet, "columns": dict(columns or {})}
    )
    read = read_pairs(
        validate_settings(PairSource, {"source": name} | keys, "The options") for name in list_sources(pairs)
    )
    model = open_model(model, options, default_method="pll-word")
    bits, unknown = surprisal.compute_word_bits(model._scorer, list_sentences(read), model._settings.word_boundary)
    return evaluate_pairs(read, bits, unknown, method=model.info.get("method"))
