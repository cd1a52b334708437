"""The tables of an RNNG's parses and of the checks of its search."""

from gardenpath.analyses.columns import MODEL, SENTENCE, SURPRISAL_BITS, TEXT, WORD, WORD_INDEX
from gardenpath.io.contracts import Column, TableContract

PARSES = TableContract(
    name="parses",
    row="One of the most probable parses that an RNNG holds just after a word.",
    key=("model", "sentence", "word_index", "rank"),
    columns=(
        MODEL,
        SENTENCE,
        WORD_INDEX,
        WORD,
        Column("rank", int, "The parse's place among those after this word. The most probable one has 1."),
        Column("probability", float, "The parse's share of the probability of all the parses in the word beam."),
        Column("parse", str, "The tree up to this word, in brackets. A phrase that is still open is not closed."),
        Column("critical", bool, "Whether a suite's prediction tests the region that the word lies in."),
        TEXT,
    ),
)
DOUBLED_BEAMS = TableContract(
    name="doubled_beams",
    row="A word of a sample of the sentences, as an RNNG scores it with its own beams and with doubled ones.",
    key=("model", "sentence", "word_index"),
    columns=(
        MODEL,
        SENTENCE,
        WORD_INDEX,
        WORD,
        SURPRISAL_BITS,
        Column("doubled_bits", float, "The surprisal in bits when all three beams have twice the size."),
        TEXT,
    ),
)
PARSERS = TableContract(
    name="parsers",
    row="An RNNG, with its accuracy as a parser, and how far its surprisals depend on the size of its beams.",
    key=("model",),
    columns=(
        MODEL,
        Column("n_trees", int, "The number of held-out trees that were parsed after training."),
        Column("bracket_precision", float, "The share of the model's phrases that are in the treebank's trees."),
        Column("bracket_recall", float, "The share of the treebank's phrases that the model found."),
        Column("bracket_f1", float, "The harmonic mean of precision and recall, with beams of 100, 10 and 5."),
        Column("action_beam", int, "The number of parses that the study's search kept after each action."),
        Column("word_beam", int, "The number of parses that it kept after each word."),
        Column("fast_track", int, "The least number of parses that it let go on to the word after each action."),
        Column("n_words", int, "The number of words that were scored again with beams of twice the size."),
        Column("mean_change_bits", float, "The mean of their surprisal with the doubled beams minus that without."),
        Column("mean_absolute_change_bits", float, "The mean size of that change, whatever its direction."),
        Column("largest_change_bits", float, "The size of the largest change."),
        Column("share_over_one_bit", float, "The share of the words whose surprisal changed by more than one bit."),
    ),
)

PUBLISHED = (PARSES, DOUBLED_BEAMS, PARSERS)
