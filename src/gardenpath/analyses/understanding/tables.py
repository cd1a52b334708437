"""What the tasks of language understanding publish."""

from typing import TypedDict

from gardenpath.analyses.columns import HIGH, LOW, MODEL
from gardenpath.analyses.tuning import RUN_COLUMNS, SEED
from gardenpath.io.contracts import Column, TableContract

MAJORITY = "majority label"  # This stands beside the models in the figure.


class TaskFacts(TypedDict):
    n_train: int
    n_test: int
    majority: float  # the share of the test items that have their commonest label
    mean_words: float


class UnderstandingFacts(TypedDict):
    checksums: dict[str, str]
    tasks: dict[str, TaskFacts]


_TASK = Column("task", str, "The task: wic, copa or boolq, or the name that the study gives it.")
_N_ITEMS = Column("n_items", int, "The number of test items.")
_N_CUT = Column("n_cut", int, "The number of test items that were too long for the model or for max_tokens, and cut.")

SCORES = TableContract(
    name="understanding",
    row="The accuracy of one fine-tuned model on the test items of one task, over all seeds.",
    key=("model", "task"),
    columns=(
        MODEL,
        _TASK,
        Column("n_seeds", int, "The number of times that the model was fine-tuned."),
        _N_ITEMS,
        Column("accuracy", float, "The mean accuracy over seeds. Its interval reflects the sampling of items only."),
        LOW,
        HIGH,
        Column("lowest", float, "The lowest accuracy among the seeds."),
        Column("highest", float, "The highest accuracy among the seeds."),
        Column("majority", float, "The accuracy of always giving the label that is commonest in the test."),
        Column("n_constant", int, "The number of seeds that gave every test item the same label."),
        _N_CUT,
    ),
)
RUNS = TableContract(
    name="understanding_runs",
    row="One fine-tuning of one model on one task.",
    key=("model", "task", "seed"),
    columns=(
        MODEL,
        _TASK,
        SEED,
        _N_ITEMS,
        Column("accuracy", float, "The share of test items that are correct."),
        Column("is_constant", bool, "Whether every test item was given the same label."),
        _N_CUT,
        Column("n_train_cut", int, "The number of training examples that were cut, with those that were held out."),
        *RUN_COLUMNS,
    ),
)
PREDICTIONS = TableContract(
    name="understanding_predictions",
    row="The answer of one fine-tuned model to one test item.",
    key=("model", "task", "seed", "item"),
    columns=(
        MODEL,
        _TASK,
        SEED,
        Column("item", int, "The item's position among the examples of its file, counted from 1."),
        Column("label", int, "The right answer: 1 for the same sense, for yes, or for the second choice, and else 0."),
        Column("predicted", int, "The model's answer."),
        Column("correct", bool, "Whether that is the right answer."),
        Column("probability", float, "The probability that the model gave to the label 1."),
        Column("cut", bool, "Whether the model saw only a part of the item."),
    ),
)

PUBLISHED = (SCORES, RUNS, PREDICTIONS)
