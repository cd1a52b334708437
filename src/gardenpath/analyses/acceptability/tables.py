"""What the analysis of acceptability hands on and publishes."""

from typing import TypedDict

from gardenpath.analyses.columns import MODEL
from gardenpath.analyses.tuning import RUN_COLUMNS, SEED
from gardenpath.io.contracts import Column, TableContract


class SentenceFacts(TypedDict):
    """`corpora.labelled.reading.JudgedSentences` explains those beside the checksums."""

    checksums: dict[str, str]
    ceilings: dict[str, float]
    n_participants: int
    has_z_scores: bool


class TrainingFacts(TypedDict):
    checksums: dict[str, str]
    n_left_out: int  # of CoLA's training sentences, because they are tested too


class UnigramFacts(TypedDict):
    checksums: dict[str, str]


class ReportFacts(TypedDict):
    n_participants: int
    has_z_scores: bool
    n_training: int
    n_left_out: int


_SENTENCE_ID = Column("sentence_id", int, "The sentence's number in acceptability_sentences.csv.")
_SENTENCE = Column("sentence", str, "The sentence, exactly as the models were given it.")
_ACCEPTABLE = Column("acceptable", bool, "Whether the sentence is labelled acceptable. Empty if it has no label.")
_METHOD = Column("method", str, "How the model judged: by fine_tune, or by a score such as slor.")
_SPLIT = Column("split", str, "The sentences: dev for all that were tested, or one of their parts, such as in_domain.")
_SEED = SEED.with_meaning("The seed of the fine-tuning run. Empty for the other methods.")
_PHENOMENON = (
    Column("grouping", str, "It is minor for the 63 fine phenomena of CoLA, and else major."),
    Column("phenomenon", str, "The phenomenon. A sentence of CoLA may show several."),
)
_N_SENTENCES = Column("n_sentences", int, "The number of sentences that have a label and a prediction.")
_MCC = (
    Column("mcc", float, "The Matthews correlation of predictions and labels. Empty if the labels are all the same."),
    Column("mcc_low", float, "The lower end of its bootstrap confidence interval."),
    Column("mcc_high", float, "The upper end of its bootstrap confidence interval."),
)
_ACCURACY = (
    Column("accuracy", float, "The share of sentences whose label was predicted."),
    Column("accuracy_low", float, "The lower end of its confidence interval."),
    Column("accuracy_high", float, "The upper end of its confidence interval."),
)
_OVER_SEEDS = (
    Column("n_seeds", int, "The number of fine-tuning runs that are averaged. Empty for the other methods."),
    *_MCC,
    Column("mcc_sd", float, "The standard deviation of the MCC over the seeds."),
    *_ACCURACY,
    _N_SENTENCES,
)

SENTENCES = TableContract(
    name="acceptability_sentences",
    row="A sentence on which the models' judgments were tested.",
    key=("sentence_id",),
    columns=(
        _SENTENCE_ID.with_meaning("The sentence's number, counted from 1 in the order of the files."),
        _SPLIT.with_meaning("The part of the tested sentences that it belongs to, or dev if they have no parts."),
        _SENTENCE,
        _ACCEPTABLE,
        Column("rating", float, "The mean of its ratings, or of their z-scores within each participant."),
        Column("n_ratings", int, "The number of ratings in that mean."),
    ),
)
SHOWN_PHENOMENA = TableContract(
    name="shown_phenomena",
    row="A phenomenon that a tested sentence shows.",
    key=("sentence_id", "grouping", "phenomenon"),
    columns=(_SENTENCE_ID, *_PHENOMENON),
)
TRAINING_SENTENCES = TableContract(
    name="training_sentences", row="A sentence to fine-tune on.", key=(), columns=(_SENTENCE, _ACCEPTABLE)
)
UNIGRAMS = TableContract(
    name="unigrams",
    row="A word of the tested sentences.",
    key=("word",),
    columns=(
        Column("word", str, "The word with its punctuation, as it stands in a sentence."),
        Column("unigram_bits", float, "The word's surprisal when nothing is known of its context."),
    ),
)
JUDGMENTS = TableContract(
    name="acceptability_judgments",
    row="One model's judgment of one sentence, by one method.",
    key=("model", "method", "seed", "sentence_id"),
    columns=(
        MODEL,
        _METHOD,
        _SEED,
        _SENTENCE_ID,
        Column(
            "score",
            float,
            "The score, which is higher for a better sentence. Its logarithms are to base 2. For fine_tune it is the "
            "probability that the sentence is acceptable.",
        ),
        Column("predicted", bool, "Whether the model takes the sentence for acceptable.", optional=True),
    ),
)
RUNS = TableContract(
    name="acceptability_runs",
    row="One run of fine-tuning on acceptability.",
    key=("model", "seed"),
    columns=(MODEL, SEED, *RUN_COLUMNS),
)
ACCURACIES = TableContract(
    name="acceptability",
    row="How well one model's judgments, by one method and from one seed, agree with the labels.",
    key=("model", "method", "split", "seed"),
    columns=(
        MODEL,
        _METHOD,
        _SPLIT,
        _SEED,
        *_MCC,
        *_ACCURACY,
        _N_SENTENCES,
        Column("n_missing", int, "The number of labelled sentences that the model gave no score."),
    ),
)
MEANS = TableContract(
    name="acceptability_means",
    row="The mean over the seeds. Its intervals allow for the choice of both the sentences and the seeds.",
    key=("model", "method", "split"),
    columns=(MODEL, _METHOD, _SPLIT, *_OVER_SEEDS),
)
PHENOMENA = TableContract(
    name="acceptability_phenomena",
    row="The mean over the seeds, on the sentences that show one phenomenon.",
    key=("model", "method", "grouping", "phenomenon"),
    columns=(MODEL, _METHOD, *_PHENOMENON, *_OVER_SEEDS),
)
CORRELATIONS = TableContract(
    name="acceptability_ratings",
    row="How well one model's scores, by one method and from one seed, agree with the sentences' mean ratings.",
    key=("model", "method", "split", "seed"),
    columns=(
        MODEL,
        _METHOD,
        _SPLIT,
        _SEED,
        Column("pearson", float, "Pearson's correlation of the scores and the mean ratings."),
        Column("low", float, "The lower end of its confidence interval, which takes the sentences as independent."),
        Column("high", float, "The upper end of its confidence interval."),
        Column("spearman", float, "Spearman's correlation of their ranks."),
        Column("ceiling", float, "The correlation that a perfect model would reach, given the noise in the ratings."),
        _N_SENTENCES.with_meaning("The number of sentences that have a rating and a score."),
    ),
)
COLA_PUBLISHED = TableContract(
    name="cola_published",
    row="A result on CoLA, as Warstadt, Singh & Bowman (2019) published it.",
    key=("judge", "split"),
    columns=(
        Column("judge", str, "The human annotators of that paper, or one of its models."),
        _SPLIT.with_meaning("The domain: in_domain, out_of_domain, or dev for both."),
        Column("mcc", float, "The Matthews correlation of the judgments and the labels."),
        Column("measured_on", str, "The sentences on which it was measured, which are not quite those tested here."),
    ),
)

PUBLISHED = (ACCURACIES, MEANS, PHENOMENA, CORRELATIONS, SENTENCES, JUDGMENTS, RUNS, COLA_PUBLISHED)
