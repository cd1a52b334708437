"""The step that parses the study's sentences with one RNNG, and scores some of them again with wider beams."""

import zlib
from collections.abc import Sequence
from typing import cast

import pandas as pd

from gardenpath.analyses.jobs import ScoringJob, Tables
from gardenpath.analyses.parses.settings import ParseKeys
from gardenpath.analyses.parses.tables import DOUBLED_BEAMS, PARSES
from gardenpath.analyses.suites.reading import restore_suites
from gardenpath.models.cache import CachedModel
from gardenpath.models.loading import load_scorer
from gardenpath.models.protocol import Scorer
from gardenpath.models.rnng.scorer import RnngScorer
from gardenpath.models.rnng.settings import Rnng
from gardenpath.models.surprisal import tabulate_surprisals
from gardenpath.progress import ProgressBar
from gardenpath.stimuli.formula.meaning import WHOLE_SENTENCE
from gardenpath.stimuli.suites.suite import Suite
from gardenpath.text import Sentence

_WORDS_OF_A_LONG_SENTENCE = 30  # In the sample for the doubled beams, a longer text counts as several sentences.


def parse_shard_of_sentences(job: ScoringJob[ParseKeys]) -> Tables:
    model, settings = cast(Rnng, job.model), job.study.parses
    tables = {}
    if settings.per_word and (to_parse := _take_shard(job.sentences, job)):
        critical_words = _find_critical_words(restore_suites(job))
        tables[PARSES.name] = _tabulate_parses(model, to_parse, settings.per_word, critical_words)
    if sample := _take_shard(_draw_sample(job.sentences, settings.doubled_sentences), job):
        tables[DOUBLED_BEAMS.name] = _tabulate_doubled_beams(model, job.scorer, sample)
    return tables


def _take_shard(sentences: Sequence[Sentence], job: ScoringJob[ParseKeys]) -> list[Sentence]:
    """Sentences that begin alike stay together, and so share their search."""
    start, stop = (len(sentences) * shard // job.shards for shard in (job.shard, job.shard + 1))
    return sorted(sentences, key=lambda sentence: sentence.text)[start:stop]


def _draw_sample(sentences: Sequence[Sentence], count: int) -> list[Sentence]:
    """Return sentences in an order that is as good as random, and the same in every run."""
    sample = []
    for sentence in sorted(sentences, key=lambda sentence: zlib.crc32(sentence.text.encode())):
        if count <= 0:
            break
        sample.append(sentence)
        count -= max(len(sentence.spans) // _WORDS_OF_A_LONG_SENTENCE, 1)
    return sample


def _find_critical_words(suites: Sequence[Suite]) -> set[tuple[str, int]]:
    """Return each sentence with the offset of each of its words that lies in a region that a prediction tests."""
    critical_words = set()
    for suite in suites:
        tested = {cell for formula in suite.formulas for cell in formula.cells if cell.region != WHOLE_SENTENCE}
        for stimulus in suite.stimuli:
            for region, (start, _) in zip(stimulus.regions, stimulus.sentence.spans, strict=True):
                if (region, stimulus.condition) in tested:
                    critical_words.add((stimulus.sentence.text, start))
    return critical_words


def _tabulate_parses(
    model: Rnng, sentences: Sequence[Sentence], count: int, critical_words: set[tuple[str, int]]
) -> pd.DataFrame:
    # The cache holds no parses, so this needs the model itself. The same search gives the surprisals for the cache.
    cached = cast(CachedModel, load_scorer(model.model_copy(update={"context_limit": None}), cache=True))
    with ProgressBar(len(sentences), desc="Parsing", unit="sentence", delay=3) as progress_bar:
        progress_bar.start_step(len(sentences))
        scores, parses = cast(RnngScorer, cached.model).score_and_parse(sentences, count)
        progress_bar.update(len(sentences))
    cached.store_scores(sentences, scores)
    rows = []
    for parse in parses:
        text, (start, end) = sentences[parse.text].text, sentences[parse.text].spans[parse.word]
        is_critical = (text, start) in critical_words
        rows.append((text, parse.word + 1, text[start:end], parse.rank, parse.probability, parse.brackets, is_critical))
    columns = ["sentence", "word_index", "word", "rank", "probability", "parse", "critical"]
    # As categories, the texts are stored once and not on each of their rows.
    return pd.DataFrame(rows, columns=columns, dtype=object).astype({"sentence": "category"}).infer_objects()


def _tabulate_doubled_beams(model: Rnng, scorer: Scorer, sentences: Sequence[Sentence]) -> pd.DataFrame:
    table = tabulate_surprisals(scorer, sentences)[["sentence", "word_index", "word", "surprisal_bits"]]
    doubled = tabulate_surprisals(load_scorer(model.double_beams(), cache=True), sentences)
    return table.assign(doubled_bits=doubled["surprisal_bits"])
