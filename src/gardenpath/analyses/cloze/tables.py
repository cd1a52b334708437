"""What the fill-in tests hand on and publish."""

from typing import TypedDict

from gardenpath.analyses.columns import HIGH, ITEM, LOW, MODEL
from gardenpath.io.contracts import Column, TableContract

GUESSING = "best guessing"  # This stands beside the models in the figure.
OPEN, LISTED = "vocabulary", "listed"  # where an item's candidates come from
TOP = 5


class FillInFacts(TypedDict):
    checksums: dict[str, str]
    origins: dict[str, str]  # for each test, the format of its file


_TEST = Column("test", str, "The name of the fill-in test.")
_GROUP = Column("group", str, "The group of items within the test. All stands for the whole test.")
_CANDIDATES = Column("candidates", str, "What competes for the blank: the shared vocabulary, or listed words.")
_CANDIDATE = Column("candidate", int, "The word's position among those that the item names, counted from 1.")
_WORD = Column("word", str, "The answer, or another listed candidate.")
_IS_ANSWER = Column("is_answer", bool, "Whether the word counts as a right answer.")
_SENTENCE = Column("sentence", str, "The text that the model was given, with ___ for the blank.")
_BITS = Column(
    "bits",
    float,
    "The word's surprisal in the blank. For a listed word, a causal model adds that of any words after the blank. "
    "Empty if the word is outside the model's vocabulary.",
)
_LEFT_ONLY = Column("left_only", bool, "Whether words follow the blank that the model could not take into account.")

BLANKS = TableContract(
    name="blanks",
    row="One answer or listed candidate of one item, with the text around its blank.",
    key=("test", "item", "candidate"),
    columns=(
        _TEST,
        ITEM,
        _GROUP,
        _CANDIDATES,
        _CANDIDATE,
        _WORD,
        _IS_ANSWER,
        Column("before", str, "The text before the blank."),
        Column("after", str, "The text after the blank."),
    ),
)

# Each model writes these two without knowing the other models. The summary replaces them with the published ones.
OWN_SCORES = TableContract(
    name="fill_in_candidates",
    row="One model's score for one row of the blanks, and for an answer how it ranks in the model's own vocabulary.",
    key=("model", "test", "item", "candidate"),
    columns=(
        MODEL,
        _TEST,
        ITEM,
        _CANDIDATE,
        _BITS,
        _LEFT_ONLY,
        Column("rivals", str, "The set of the model's words that are at least as probable as the answer, packed."),
        Column("favourites", str, "The model's most probable words, from the best, with spaces between them."),
    ),
)
OWN_VOCABULARY = TableContract(
    name="fill_in_vocabulary",
    row="The vocabulary of one model.",
    key=("model",),
    columns=(MODEL, Column("words", str, "Its words in lower case, with spaces between them.")),
)

SCORES = TableContract(
    name="fill_in",
    row="The accuracy of one model on one fill-in test, or on a group of its items.",
    key=("model", "test", "group"),
    columns=(
        MODEL,
        _TEST,
        _GROUP,
        _CANDIDATES,
        Column("n_items", int, "The number of items that count. They are the same for every model."),
        Column("accuracy", float, "The share of those in which an answer ranks first. A tie is not correct."),
        LOW,
        HIGH,
        Column("top5_accuracy", float, "The share with an answer among the first five. Empty for listed candidates."),
        Column("chance", float, "The expected accuracy of picking a candidate at random."),
        Column("majority", float, "The accuracy of always giving the one word that is most often right."),
        Column(
            "n_outside", int, "The number of items that are left out, since they are outside the shared vocabulary."
        ),
        Column("n_outside_own", int, "The number of items that this model's own vocabulary rules out."),
        Column("n_left_only", int, "The number of counted items with words after the blank that the model ignored."),
    ),
)
ITEMS = TableContract(
    name="fill_in_items",
    row="The outcome of one item of a fill-in test for one model.",
    key=("model", "test", "item"),
    columns=(
        MODEL,
        _TEST,
        ITEM,
        _GROUP.with_meaning("The group of items within the test."),
        _CANDIDATES,
        _SENTENCE,
        Column("answer", str, "The right answer. Several are separated by |."),
        Column("guess", str, "The best candidate. Empty if none of the model's 100 best words is shared."),
        Column("rank", int, "The rank of the best answer among the shared candidates. A tie puts the answer last."),
        Column("correct", bool, "Whether that rank is 1. Empty if the item is outside the shared vocabulary."),
        Column("n_candidates", int, "The number of shared candidates, with the answers."),
        Column("chance", float, "The share of those that are answers."),
        Column("outside_own", bool, "Whether this model's own vocabulary rules the item out."),
        _LEFT_ONLY,
    ),
)
CANDIDATES = TableContract(
    name=OWN_SCORES.name,
    row="One model's score for one answer or listed candidate of a fill-in test.",
    key=("model", "test", "item", "candidate"),
    columns=(
        MODEL,
        _TEST,
        ITEM,
        _CANDIDATE,
        _SENTENCE,
        _WORD,
        _IS_ANSWER,
        _BITS,
        Column("shared", bool, "Whether every model that took the test can put the word in this blank."),
    ),
)
VOCABULARY = TableContract(
    name=OWN_VOCABULARY.name,
    row="One word that competes for a blank without listed candidates. It is a single token of every model.",
    key=("word",),
    columns=(Column("word", str, "The word, in lower case."),),
)

PUBLISHED = (SCORES, ITEMS, CANDIDATES, VOCABULARY)
