"""The tables that list a study's stimuli and models."""

from gardenpath.analyses.columns import CONDITION, ITEM, MODEL, SENTENCE, SUITE
from gardenpath.io.contracts import Column, TableContract

STIMULI = TableContract(
    name="stimuli",
    row="A sentence of an item, as a suite has it or as the participants read it.",
    key=("suite", "item", "condition", "sentence"),
    columns=(SUITE, ITEM, CONDITION, SENTENCE),
)
MODELS = TableContract(
    name="models",
    row="A model, as it was loaded.",
    key=("model",),
    columns=(
        MODEL,
        Column("family", str, "The model's type in the study."),
        Column("source", str, "The model's name on the Hugging Face Hub, or the name of its file."),
        Column("content", str, "The model's commit on the Hub, or a checksum of its files."),
        Column("start_token", str, "The token that was put before each sentence. Empty if there was none."),
        Column("word_boundary", str, "Which word the space between two words counts towards: plain or corrected."),
        Column("method", str, "How a masked model was scored. Empty for other models."),
        Column("parameters", int, "The number of weights of a network that gardenpath trained."),
        Column("train_tokens", int, "The number of tokens that the model was trained on."),
        Column("vocabulary_size", int, "The number of words that the model knows."),
        Column("test_set", str, "A digest of the vocabulary and test text. Compare perplexities only if it is equal."),
        Column("test_tokens", int, "The number of tokens in the test text."),
        Column("test_perplexity", float, "The perplexity per token on the test text, the ends of sentences included."),
        Column("oov_share", float, "The share of the stimuli's words that are out of the model's vocabulary."),
        Column("tag_accuracy", float, "The share of held-out words to which the model gave the right supertag."),
        Column("tag_baseline_accuracy", float, "That share if each word gets its most frequent supertag."),
    ),
)

PUBLISHED = (STIMULI, MODELS)
