"""The tables of learning curves."""

from gardenpath.analyses.columns import HIGH, LOW, MODEL
from gardenpath.io.contracts import Column, TableContract

_MEASURE = (
    Column(
        "benchmark",
        str,
        "What was measured: suites, a benchmark of minimal pairs, perplexity, reading_times, or a score of the "
        "analysis with whose name it begins.",
    ),
    Column("phenomenon", str, "A circuit of the suites, a phenomenon of the pairs, a part of another test, or All."),
)
_ARCHITECTURE = Column(
    "architecture",
    str,
    "Models that differ only in training-set size and seed count as one architecture, as do a run's checkpoints.",
)
_TRAIN_TOKENS = Column("train_tokens", int, "The number of tokens that the model was trained on, if that is known.")
_OF_CHECKPOINT = (
    Column("train_steps", int, "The number of steps for which a checkpoint was trained, if that is known."),
    Column("checkpoint", str, "A checkpoint's revision, or else its name. Empty for a model that gardenpath trained."),
)
_SCORE = Column(
    "score",
    float,
    "The accuracy; the test perplexity; for reading_times, gain_nats of model_fit; or the other analysis's own score.",
)
_N_MODELS = Column("n_models", int, "The number of trained models.")

GRID_SCORES = TableContract(
    name="grid_scores",
    row="One score of one model of a grid.",
    key=("model", "benchmark", "phenomenon"),
    columns=(
        MODEL,
        Column("grid", str, "The name of the study's entry that the model comes from."),
        _ARCHITECTURE,
        _TRAIN_TOKENS,
        Column("seed", int, "The random seed of the training. Empty for n-gram models and checkpoints."),
        *_MEASURE,
        _SCORE,
        *_OF_CHECKPOINT,
    ),
    rests_on_human_data=True,
)
LEARNING_CURVES = TableContract(
    name="learning_curves",
    row="An architecture's mean score over seeds, at one training-set size, or the score of one checkpoint.",
    key=("benchmark", "phenomenon", "architecture", "train_tokens", "train_steps", "checkpoint"),
    columns=(
        *_MEASURE,
        _ARCHITECTURE,
        _TRAIN_TOKENS,
        _N_MODELS,
        _SCORE,
        Column("sd", float, "The standard deviation of the score over seeds."),
        Column("lowest", float, "The lowest score among the seeds."),
        Column("highest", float, "The highest score among the seeds."),
        *_OF_CHECKPOINT,
    ),
    rests_on_human_data=True,
)
VARIANCE_SHARES = TableContract(
    name="variance_shares",
    row="The sources of a score's variance over the grid. For perplexity, the score is its logarithm.",
    key=("benchmark", "phenomenon"),
    columns=(
        *_MEASURE,
        Column("architecture_share", float, "The share of the variance that lies between architectures."),
        Column("data_share", float, "The share of the variance that lies between training-set sizes."),
        Column("interaction_share", float, "The share that is due to architectures gaining unequally from more text."),
        Column("seed_share", float, "The share of the variance that lies between seeds."),
    ),
    rests_on_human_data=True,
)
SIZE_STEPS = TableContract(
    name="size_steps",
    row="One step up in the training-set size or in a size of the network, while everything else stays the same.",
    key=("benchmark", "phenomenon", "held", "setting", "smaller"),
    columns=(
        *_MEASURE,
        Column("held", str, "The grid, and the settings that stay the same in this step."),
        Column("setting", str, "The setting that grows in this step."),
        Column("smaller", int, "The setting's value before the step."),
        Column("larger", int, "The setting's value after the step."),
        Column("change", float, "The mean score after the step minus the mean score before it."),
        _N_MODELS,
        Column(
            "bayes_factor",
            float,
            "The evidence for a change against no change, over seeds. Empty unless two seeds give different scores.",
        ),
    ),
    rests_on_human_data=True,
)
EXTRAPOLATIONS = TableContract(
    name="extrapolations",
    row="How much text an architecture would need to reach the target accuracy. It takes three training-set sizes.",
    key=("benchmark", "phenomenon", "architecture"),
    columns=(
        *_MEASURE,
        _ARCHITECTURE,
        Column("target", float, "The study's target_accuracy."),
        Column("largest_tokens", int, "The largest training set that was really used, in tokens."),
        Column("status", str, "reached, EXTRAPOLATED, or no clear improvement."),
        Column(
            "tokens_needed",
            float,
            "The smallest size from which on the target is met. If none meets it, an EXTRAPOLATION by a power law.",
        ),
        LOW,
        HIGH,
    ),
)

PUBLISHED = (GRID_SCORES, LEARNING_CURVES, VARIANCE_SHARES, SIZE_STEPS, EXTRAPOLATIONS)
