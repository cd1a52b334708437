"""The tables through which analyses ask for word surprisals, and get them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from gardenpath.analyses.columns import MODEL, SENTENCE, SURPRISAL_BITS, TEXT, WORD, WORD_INDEX
from gardenpath.io.contracts import Column, TableContract
from gardenpath.text import Sentence

if TYPE_CHECKING:
    import pandas as pd

_SPAN = (
    Column("start", int, "The position in the sentence of the word's first character, counted from 0."),
    Column("end", int, "The position just after the word's last character."),
)
_SCORED_WORD = (
    SENTENCE,
    WORD_INDEX,
    WORD,
    SURPRISAL_BITS,
    Column("oov", bool, "Whether any part of the word is out of the model's vocabulary."),
    Column("plain_bits", float, "The surprisal with the plain word boundary."),
    Column("corrected_bits", float, "The surprisal with the corrected word boundary. Only subword models have it."),
    Column("entropy_bits", float, "The entropy of the next token just before the word, if the study asks for it."),
)

SENTENCES = TableContract(
    name="sentences",
    row="A word of a sentence that the models are to score.",
    key=("sentence", "start", "end"),
    columns=(SENTENCE, *_SPAN),
)
WORDS = TableContract(
    name="words",
    row="A word of a sentence, as one model scored it.",
    key=("sentence", "word_index"),
    columns=(Column("sentence_id", int, "The sentence's place in the study's list, from 1."), *_SCORED_WORD, *_SPAN),
)
SURPRISAL = TableContract(
    name="surprisal",
    row="A word of a sentence, as one model scored it.",
    key=("model", "sentence", "word_index"),
    columns=(MODEL, *_SCORED_WORD, TEXT),
    always_published=("model", "sentence", "word_index", "word", "surprisal_bits", "oov"),
)


def tabulate_sentences(sentences: Iterable[Sentence]) -> "pd.DataFrame":
    """Return the table `SENTENCES` for these sentences."""
    import pandas as pd  # too slow to import while the workflow is read

    rows = list(dict.fromkeys((sentence.text, start, end) for sentence in sentences for start, end in sentence.spans))
    # As categories, the texts are stored once and not on each of their rows.
    table = pd.DataFrame(rows, columns=["sentence", "start", "end"], dtype=object)
    return table.astype({"sentence": "category", "start": int, "end": int})


def restore_sentences(table: "pd.DataFrame") -> list[Sentence]:
    """Return each text of a table `SENTENCES` once, cut into words wherever any of its rows starts."""
    starts: dict[str, list[int]] = {}
    for text, start in zip(table["sentence"].tolist(), table["start"].tolist(), strict=True):
        starts.setdefault(text, []).append(start)
    return [Sentence.from_text(text, breaks) for text, breaks in starts.items()]
