"""What probing and erasure hand on and publish."""

from typing import TypedDict

from gardenpath.analyses.columns import HIGH, LOW, MODEL
from gardenpath.io.contracts import Column, TableContract

MAJORITY, WORD, RANDOM_WEIGHTS, CONTROL = "majority", "word", "random_weights", "control"
INTACT, ERASED, RANDOM, RESTORED = "intact", "erased", "random", "restored"


class TaskSummary(TypedDict):
    task: str
    source: str
    n_labels: int
    n_train_sentences: int
    n_train_examples: int
    n_valid_sentences: int
    n_test_sentences: int
    n_test_examples: int
    n_seen_test_examples: int


class ProbingFacts(TypedDict):
    tasks: list[TaskSummary]
    checksums: dict[str, str]


def _declare_interval(name: str) -> tuple[Column, Column]:
    return (
        Column(f"{name}_low", float, f"The lower end of the confidence interval of {name}."),
        Column(f"{name}_high", float, f"The upper end of the confidence interval of {name}."),
    )


_TASK = Column("task", str, "The task, which is a kind of label on words or spans.")
_LAYER = Column("layer", int, "The layer of the network. Layer 0 holds the embeddings.")
_MAJORITY = Column("majority_accuracy", float, "The accuracy of always giving the most frequent training label.")
_PROBE = (
    MODEL,
    _TASK,
    _LAYER,
    Column("accuracy", float, "The share of test examples to which the linear probe gives the right label."),
    Column("control_accuracy", float, "The same for the control task, in which each word has one random label."),
    Column("selectivity", float, "The accuracy minus the control accuracy."),
    LOW.with_meaning("The lower end of the confidence interval of the accuracy."),
    HIGH.with_meaning("The upper end of the confidence interval of the accuracy."),
    _MAJORITY,
    Column("word_accuracy", float, "The accuracy of giving each word its most frequent training label."),
    Column("random_weights_accuracy", float, "The probe's accuracy on the same network with random weights."),
    Column("valid_accuracy", float, "The probe's accuracy on the validation sentences."),
    Column("n_examples", int, "The number of test examples."),
    Column("n_oov", int, "The number of test examples with a word that is not in the model's vocabulary."),
    Column("n_missing", int, "The number of test examples that were left out, since a word of theirs has no state."),
)

PROBE_TASKS = TableContract(
    name="probe_tasks",
    row="The data of one probing task.",
    key=("task",),
    columns=(
        _TASK,
        Column("source", str, "The dataset or file from which the task was read."),
        Column("n_labels", int, "The number of different labels in the sentences that were used."),
        Column("n_train_sentences", int, "The number of sentences on which probes were trained."),
        Column("n_train_examples", int, "The number of labelled words, spans or pairs in those sentences."),
        Column("n_valid_sentences", int, "The number of sentences that decided when training stopped."),
        Column("n_test_sentences", int, "The number of sentences on which probes were tested."),
        Column("n_test_examples", int, "The number of labelled words, spans or pairs in those sentences."),
        Column("n_seen_test_examples", int, "The number of test examples whose sentence is also a training sentence."),
    ),
)
PROBES = TableContract(
    name="probes",
    row="The linear probe of one layer of one model on one task, beside its controls.",
    key=("model", "task", "layer"),
    columns=_PROBE,
)
PROBE_BEST_LAYERS = TableContract(
    name="probe_best_layers",
    row="The row of probes.csv for the layer that did best on the validation sentences.",
    key=("model", "task"),
    columns=_PROBE,
)
PROBE_CONTROLS = TableContract(
    name="probe_controls",
    row="One control of one linear probe, and how far the probe is ahead of it.",
    key=("model", "task", "layer", "control"),
    columns=(
        MODEL,
        _TASK,
        _LAYER,
        Column("control", str, "The control: majority, word, random_weights, or control for the control task."),
        Column("accuracy", float, "The control's accuracy on the test examples."),
        LOW,
        HIGH,
        Column(
            "margin", float, "The probe's accuracy minus the control's. For the control task it is the selectivity."
        ),
        *_declare_interval("margin"),
    ),
)
CODE_LENGTHS = TableContract(
    name="code_lengths",
    row="The online code of one task's training labels, given one layer of one model.",
    key=("model", "task", "layer", "labels"),
    columns=(
        MODEL,
        _TASK,
        _LAYER,
        Column("labels", str, "Which labels were coded: task, or control for those of the control task."),
        Column("code_bits", float, "The length of the online code."),
        Column("uniform_bits", float, "The length of the code that takes all labels to be equally likely."),
        Column("compression", float, "The length of the uniform code divided by that of the online code."),
        LOW,
        HIGH,
        Column("data_bits", float, "The length of the code of the probe that was trained on all the labels."),
        Column("model_bits", float, "The rest of the online code, which is the cost of learning that probe."),
    ),
)
EDGE_PROBES = TableContract(
    name="edge_probes",
    row="The edge probe of one model on one task, given a mix of the layers from 0 up to this one.",
    key=("model", "task", "layer"),
    columns=(
        MODEL,
        _TASK,
        _LAYER,
        Column("f1", float, "The F1 score on the test examples, over the yes-or-no decisions on all labels."),
        LOW,
        HIGH,
        Column("gain", float, "The F1 score minus that of the probe without this layer."),
        Column("mix_weight", float, "This layer's weight in the mix of the probe that is given all layers."),
    ),
)
EDGE_LAYERS = TableContract(
    name="edge_layers",
    row="Where in one model the edge probes find one task.",
    key=("model", "task"),
    columns=(
        MODEL,
        _TASK,
        Column("embedding_f1", float, "The F1 score with layer 0 alone."),
        Column("f1", float, "The F1 score with all layers."),
        Column("centre_of_gravity", float, "The mean layer, weighted by the mix."),
        Column("concentration_bits", float, "How far the mix is from equal weights, as a KL divergence."),
        Column(
            "expected_layer", float, "The mean layer, weighted by the gains. Empty if they add up to no clear gain."
        ),
    ),
)
ERASURE = TableContract(
    name="erasure",
    row="How well one erased model predicts the tokens of the task's test sentences, in one condition.",
    key=("model", "condition"),
    columns=(
        MODEL,
        _TASK.with_meaning("The task whose labels were erased."),
        _LAYER,
        Column("method", str, "The method of erasure: leace or inlp."),
        Column(
            "condition",
            str,
            "The layer's states: intact, erased, random (as many random directions removed), or restored (erased, "
            "and given the true label back).",
        ),
        Column("rank", int, "The number of directions that were removed."),
        Column("accuracy", float, "The share of tokens that were the model's first choice."),
        LOW,
        HIGH,
        Column("change", float, "The accuracy minus that of the intact model."),
        *_declare_interval("change"),
        Column("kl_bits", float, "The mean KL divergence of this model's distribution from the intact model's."),
        *_declare_interval("kl_bits"),
        Column("probe_accuracy", float, "The test accuracy of a new linear probe on the layer's states."),
        *_declare_interval("probe_accuracy"),
        _MAJORITY,
        Column("n_tokens", int, "The number of tokens that were predicted."),
        Column("source", str, "The dataset or file from which the task was read."),
        Column("n_train_examples", int, "The number of labelled words or spans to which the eraser was fitted."),
    ),
)

OF_LINEAR_PROBES = (PROBES, PROBE_CONTROLS, CODE_LENGTHS)
OF_EDGE_PROBES = (EDGE_PROBES, EDGE_LAYERS)
OF_PROBING = (PROBE_TASKS, PROBES, PROBE_BEST_LAYERS, PROBE_CONTROLS, CODE_LENGTHS, *OF_EDGE_PROBES)
