"""The step that gives each sentence the scores that need no training (Lau et al. 2017, 2020)."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gardenpath.analyses.acceptability import COUNT_UNIGRAMS, READ_LABELLED, tables
from gardenpath.analyses.acceptability.settings import (
    METHODS_WITH_FREQUENCY,
    METHODS_WITHOUT_FREQUENCY,
    AcceptabilityKeys,
)
from gardenpath.analyses.acceptability.unigrams import is_word
from gardenpath.analyses.jobs import ScoringJob, Tables
from gardenpath.errors import log
from gardenpath.models import loading
from gardenpath.models.surprisal import compute_word_bits
from gardenpath.stats.arrays import Floats
from gardenpath.text import Sentence

_PENALTY_POWER = 0.8
_NOTABLE_UNKNOWN_SHARE = 0.05


def score_shard_of_sentences(job: ScoringJob[AcceptabilityKeys]) -> Tables:
    table = job.get_stage(READ_LABELLED).tables[tables.SENTENCES.name]
    table = table.iloc[len(table) * job.shard // job.shards : len(table) * (job.shard + 1) // job.shards]
    if table.empty:  # there are more shards than sentences
        return {}
    unigram_bits = None
    if job.has_stage(COUNT_UNIGRAMS):
        unigrams = job.get_stage(COUNT_UNIGRAMS).tables[tables.UNIGRAMS.name]
        unigram_bits = dict(zip(unigrams["word"], unigrams["unigram_bits"], strict=True))
    scorer = job.scorer
    if scorer.info.get("method") == "holistic":  # It gives no word a probability.
        scorer = loading.load_scorer(job.model.model_copy(update={"method": "pll-word"}), cache=True)
    sentences = [Sentence.from_text(text) for text in table["sentence"]]
    bits, unknown = compute_word_bits(scorer, sentences, job.model.word_boundary)
    skips_first = all(np.isnan(its_bits[0]) for its_bits in bits)
    _warn_of_weak_scores(sentences, unknown, skips_first)

    first = 1 if skips_first else 0
    scores = pd.DataFrame(
        compute_scores(sentence.words[first:], its_bits[first:], its_unknown[first:], unigram_bits)
        for sentence, its_bits, its_unknown in zip(sentences, bits, unknown, strict=True)
    )
    scores["sentence_id"] = table["sentence_id"].to_numpy()
    judgments = scores.melt("sentence_id", var_name="method", value_name="score")
    judgments["seed"] = pd.Series(pd.NA, judgments.index, "Int64")
    return {tables.JUDGMENTS.name: judgments[["method", "seed", "sentence_id", "score"]]}


def compute_scores(
    words: list[str], bits: Floats, unknown: Floats, unigram_bits: Mapping[str, float] | None
) -> dict[str, float]:
    """Return the sentence's score by each method. Without `unigram_bits`, the last three are left out.

    With L the log probability under the model, U that under the unigram model, and n the number of words:

        logprob = L         mean_logprob = L / n       pen_logprob = L / ((5 + n) / 6)^0.8
        norm_logprob = -L / U       slor = (L - U) / n       wlpm = the lowest -L / U of any one word
    """
    counted = np.array([is_word(word) for word in words], dtype=bool)
    n = int(counted.sum())
    if n == 0:
        return dict.fromkeys([*METHODS_WITHOUT_FREQUENCY, *(METHODS_WITH_FREQUENCY if unigram_bits else ())], np.nan)
    # Punctuation that stands alone is charged to the word before it, as it would be without the space.
    word_of_token = (counted.cumsum() - 1).clip(min=0)
    model = -np.bincount(word_of_token, bits)
    total = float(model.sum())
    scores = {"logprob": total, "mean_logprob": total / n, "pen_logprob": total / ((5 + n) / 6) ** _PENALTY_POWER}
    if unigram_bits is None:
        return scores
    # A word outside the model's vocabulary has the probability of all such words together. Beside its own low
    # frequency it would look well predicted, so it counts as neither more nor less probable than out of context.
    unigram = np.array([-unigram_bits.get(word, np.nan) for word in words])[counted]
    unigram = np.where((unknown[counted] > 0) & (model < 0), model, unigram)
    return scores | {
        "norm_logprob": -total / unigram.sum(),
        "slor": (total - unigram.sum()) / n,
        "wlpm": float(np.min(-model / unigram)),
    }


def _warn_of_weak_scores(sentences: list[Sentence], unknown: list[Floats], skips_first: bool) -> None:
    if skips_first:
        log.warning("Without a start token, each sentence's first word has no probability. Acceptability ignores it.")
    share_unknown = np.concatenate(unknown).mean()
    if share_unknown > _NOTABLE_UNKNOWN_SHARE:
        log.warning(f"{share_unknown:.0%} of the words in the sentences for acceptability are not in its vocabulary.")
    if np.median([len(sentence.spans) for sentence in sentences]) == 1:
        log.warning(
            "Most sentences for acceptability have no spaces, and so count as one word. Put spaces between the words, "
            "or rely on 'logprob' and 'fine_tune' alone."
        )
