"""The tables of the responses themselves, which a study has once for all its models."""

from collections.abc import Iterator

from gardenpath.analyses.columns import (
    CONDITION,
    HIGH,
    ITEM,
    LOW,
    REGION,
    REGION_NAME,
    SENTENCE,
    SUITE,
    TEXT,
    WORD,
    WORD_INDEX,
)
from gardenpath.analyses.linking.tables.columns import CRITICAL, RT_MS, N, declare_table
from gardenpath.io.contracts import Column
from gardenpath.variable_names import MAX_LAG, SURPRISAL, name_at_lag


def _declare_predictors() -> Iterator[Column]:
    meanings = {
        "length": "The number of characters, or the value of the study's own column,",
        "frequency": "The Zipf frequency, or the value of the study's own column,",
        SURPRISAL: "The surprisal in bits",
    }
    for name, meaning in meanings.items():
        for lag in range(MAX_LAG + 1):
            which = f"the word or phrase at distance {lag} before this one" if lag else "this word or phrase"
            yield Column(name_at_lag(name, lag), float, f"{meaning} of {which}.", optional=True)


REGION_MEANS = declare_table(
    name="region_means",
    row="The reading time per word or phrase in one region of one condition, in the order of the sentence.",
    key=("suite", "region", "condition"),
    columns=(
        SUITE,
        REGION,
        REGION_NAME,
        CONDITION,
        Column("mean_ms", float, "The mean of the participants' means, or of the items' if there are no participants."),
        LOW.with_meaning("The lower end of its within-participant interval (Cousineau 2005; Morey 2008)."),
        HIGH.with_meaning("The upper end of that interval."),
        Column("example", str, "The region's words in one item."),
        Column("critical", bool, "Whether a contrast tests this region in this condition."),
    ),
)
WORD_TIMES = declare_table(
    name="word_times",
    row="The mean reading time of a word or phrase.",
    key=("sentence", "word_index", "word"),
    columns=(SENTENCE, WORD_INDEX, WORD, RT_MS, N, CRITICAL, TEXT),
)
_PLACE_OF_RESPONSE = (
    Column("participant", str, "The participant's pseudonym. It is empty if the data are means over participants."),
    Column("trial", int, "The place of this sentence among those that the participant read, from 1."),
    Column("experiment", str, "The design or suite that the sentence belongs to. It is empty if there is none."),
    ITEM,
    CONDITION,
    REGION.with_meaning("The region's name."),
    TEXT,
    SENTENCE,
    WORD_INDEX,
    WORD,
    RT_MS.with_meaning("The reading time, in milliseconds."),
)
ANALYSED_RESPONSES = declare_table(
    name="responses",
    row="One participant's response to one word or phrase that was analysed.",
    key=(),
    columns=(
        *_PLACE_OF_RESPONSE,
        Column("unadjusted_rt_ms", float, "The reading time before it was residualised on length.", optional=True),
        Column("critical", bool, "Whether a design, a contrast or a suite's own prediction tests this region."),
        Column("filler", bool, "Whether its sentence is a stimulus of no suite or design that has critical regions."),
        Column("n_words", int, "The number of words that were shown together."),
        Column("word_in_sentence", int, "The word's place in its sentence of a natural text, from 1.", optional=True),
        *_declare_predictors(),
    ),
    meaning_of_further_columns=(
        "A factor or covariate under its name in the study, with data_ in front if that name is taken; or, in a "
        "study of several models, one model's surprisal, as in surprisal_bits_gpt2 and surprisal_bits_gpt2_lag1."
    ),
    in_workbook=False,  # It is for refitting in R, and would take longer to write than all other sheets together.
)
EXCLUDED_RESPONSES = declare_table(
    name="excluded_responses",
    row="One word or phrase of the results files that was not analysed.",
    key=(),
    columns=(*_PLACE_OF_RESPONSE, Column("reason", str, "The first reason for leaving it out that applies to it.")),
)
EXCLUSIONS = declare_table(
    name="exclusions",
    row="One reason for leaving responses out. A response is counted under the first reason that applies to it.",
    key=("reason",),
    columns=(
        Column("reason", str, "Why the responses were left out."),
        Column("rows", int, "The number of responses that were left out."),
    ),
    always_published=("reason", "rows"),
)
SENTENCE_MATCHES = declare_table(
    name="sentence_matches",
    row="A sentence of the human data, with the suite's sentence that it matches or comes nearest to.",
    key=("sentence", "match", "stimulus_place"),
    columns=(
        SENTENCE,
        Column("match", str, "exact; the kind of difference that was ignored; design columns; near match; or filler."),
        Column("stimulus", str, "The sentence as the suite spells it."),
        Column("stimulus_place", str, "The suite, item and condition of that sentence."),
        Column("responses", int, "The number of rows of the human data that have this sentence."),
    ),
)

PUBLISHED = (REGION_MEANS, WORD_TIMES, ANALYSED_RESPONSES, EXCLUDED_RESPONSES, EXCLUSIONS, SENTENCE_MATCHES)
