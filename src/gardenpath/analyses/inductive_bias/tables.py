"""What the analysis of inductive bias hands on and publishes."""

from typing import TypedDict

from gardenpath.analyses.columns import MODEL
from gardenpath.analyses.tuning import RUN_COLUMNS, SEED
from gardenpath.io.contracts import Column, TableContract


class TaskSize(TypedDict):
    n_train: int
    n_held_out: int
    n_check: int
    n_test: int
    mean_words: float


class BiasFacts(TypedDict):
    sizes: dict[str, TaskSize]  # by task
    checksums: dict[str, str]


_TASK = Column("task", str, "The task's name.")
_ORIGIN = Column(
    "origin",
    str,
    "Where the task's sentences come from: Warstadt & Bowman (2020), model-written templates, or the study's own.",
)
_INOCULATION = Column("inoculation", float, "The share (below 1) or the number of training sentences that inoculate.")
_N_INOCULATING = Column("n_inoculating", int, "The number of training sentences on which the two rules conflict.")
_N_SENTENCES = Column("n_sentences", int, "The number of test sentences.")
_CHECK_ACCURACY = Column(
    "check_accuracy", float, "The accuracy on unseen sentences like those of training, as a mean over the two labels."
)
_RUN = (MODEL, _TASK, _INOCULATION, SEED)
_RUN_KEY = tuple(column.name for column in _RUN)
_SENTENCE_LABELS = (
    Column("part", str, "The part of the task: train, inoculating, held_out, check or test."),
    Column("number", int, "The sentence's position in that part, counted from 1."),
    Column("pair", int, "A number that the two sentences of a minimal pair share within the part. A sheet has none."),
    Column("linguistic", int, "The label that the linguistic rule gives, 1 or 0. Empty in a surface control."),
    Column("surface", int, "The label that the surface rule gives, 1 or 0. Empty in a linguistic control."),
)

BIAS = TableContract(
    name="inductive_bias",
    row="The rule that one model preferred in one run of fine-tuning on an ambiguous task.",
    key=_RUN_KEY,
    columns=(
        *_RUN,
        Column("kept", bool, "Whether the run passed its controls. If not, its score says nothing about a bias."),
        Column("score", float, "The linguistic bias score: 1 for the linguistic rule, and -1 for the surface rule."),
        Column("pair_accuracy", float, "The share of test pairs in which both sentences got the linguistic label."),
        _CHECK_ACCURACY,
        Column("left_out_because", str, "Why the run is not kept."),
        _N_INOCULATING,
        _N_SENTENCES,
        _ORIGIN,
    ),
)
MEDIANS = TableContract(
    name="inductive_bias_medians",
    row="The kept runs of one model on one task, at one inoculation.",
    key=("model", "task", "inoculation"),
    columns=(
        MODEL,
        _TASK,
        _INOCULATION,
        _N_INOCULATING,
        Column("n_kept", int, "The number of runs that passed their controls."),
        Column("n_left_out", int, "The number of runs that did not."),
        Column("score", float, "The median linguistic bias score of the kept runs. Empty if there is none."),
        Column("lowest", float, "The lowest of those scores."),
        Column("highest", float, "The highest of those scores."),
        Column("pair_accuracy", float, "The median share of test pairs with both sentences right, in the kept runs."),
        _ORIGIN,
    ),
)
CONTROLS = TableContract(
    name="inductive_bias_controls",
    row="How well one model learned a single feature, in one run of fine-tuning on a control task.",
    key=("model", "task", "seed"),
    columns=(
        MODEL,
        _TASK,
        SEED,
        Column("passed", bool, "Whether the MCC is at least 0.7."),
        Column("mcc", float, "The Matthews correlation of the predictions with the feature, on the test sentences."),
        _CHECK_ACCURACY,
        _N_SENTENCES,
        _ORIGIN,
    ),
)
RUNS = TableContract(
    name="inductive_bias_runs",
    row="How one run of fine-tuning on an ambiguous or a control task went.",
    key=_RUN_KEY,
    columns=(
        *_RUN,
        _N_INOCULATING,
        *RUN_COLUMNS,
        Column("ignores_case", bool, "Whether the model cannot see capitals. Empty unless the task is about those."),
    ),
)
PREDICTIONS = TableContract(
    name="inductive_bias_predictions",
    row="The label that one run gave to one sentence, whose text is in inductive_bias_sentences.csv.",
    key=(*_RUN_KEY, "part", "number"),
    columns=(
        *_RUN,
        *_SENTENCE_LABELS,
        Column("predicted", int, "The label that the model found more probable."),
        Column("probability", float, "The probability that the model gave to the label 1."),
    ),
)
SENTENCES = TableContract(
    name="inductive_bias_sentences",
    row="One sentence of a task. With inoculation, the first inoculating sentences replace the last of the part train.",
    key=("task", "part", "number"),
    columns=(_TASK, *_SENTENCE_LABELS, Column("sentence", str, "The sentence, exactly as it was used."), _ORIGIN),
)

PUBLISHED = (BIAS, MEDIANS, CONTROLS, RUNS, PREDICTIONS, SENTENCES)
