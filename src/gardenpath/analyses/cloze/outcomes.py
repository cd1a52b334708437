"""The outcome of each item, among the candidates that all the models share."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from gardenpath.analyses.cloze.tables import ITEMS, OPEN
from gardenpath.analyses.cloze.word_sets import unpack_word_set
from gardenpath.rounding import zero_if_rounding_error

_Row = Mapping[Any, Any]  # one model's score for one candidate, with the columns of the blanks and `shared`


class _Vocabulary:
    """One model's words, and which of them are shared."""

    def __init__(self, own_words: Sequence[str], shared_words: frozenset[str]) -> None:
        self.shared_words = shared_words
        self.position_of_word = {word: position for position, word in enumerate(own_words)}
        self.is_shared = np.array([word in shared_words for word in own_words], dtype=bool)


def judge_items(scores: pd.DataFrame, own_words: Sequence[str], shared_words: frozenset[str]) -> pd.DataFrame:
    """Return a row for each item, from one model's scores. Those have the candidates of an item in a run of rows."""
    vocabulary, outcomes = _Vocabulary(own_words, shared_words), []
    for _, run in groupby(scores.to_dict("records"), key=lambda row: (row["test"], row["item"])):
        rows = list(run)
        is_open, shared = rows[0]["candidates"] == OPEN, [row for row in rows if row["shared"]]
        outcome = {
            **rows[0],
            "answer": "|".join(row["word"] for row in rows if row["is_answer"]),
            "outside_own": not _leaves_a_choice([row for row in rows if pd.notna(row["bits"])], is_open),
        }
        if _leaves_a_choice(shared, is_open):
            outcome |= _rank_in_vocabulary(shared, vocabulary) if is_open else _rank_in_list(shared)
        outcomes.append(outcome)
    items = pd.DataFrame(outcomes).reindex(columns=ITEMS.column_names)
    items = items.astype({"guess": "str", "rank": "Int64", "n_candidates": "Int64"})
    return items.assign(correct=items["rank"] == 1)


def _leaves_a_choice(rows: Sequence[_Row], is_open: bool) -> bool:
    """Return whether these candidates hold an answer, and something wrong competes with it."""
    return any(row["is_answer"] for row in rows) and (is_open or not all(row["is_answer"] for row in rows))


def _rank_in_list(rows: Sequence[_Row]) -> dict[str, object]:
    best_answer = min(row["bits"] for row in rows if row["is_answer"])
    wrong = np.array([row["bits"] for row in rows if not row["is_answer"]])
    margins = zero_if_rounding_error(wrong - best_answer, size=wrong + best_answer)
    return {
        "guess": min(rows, key=lambda row: (row["bits"], row["is_answer"]))["word"],
        "rank": 1 + int((margins <= 0).sum()),
        "n_candidates": len(rows),
        "chance": 1 - len(wrong) / len(rows),
    }


def _rank_in_vocabulary(answers: Sequence[_Row], vocabulary: _Vocabulary) -> dict[str, object]:
    best_answer = min(answers, key=lambda row: row["bits"])
    answer_words = {row["word"].lower() for row in answers}
    is_rival = unpack_word_set(best_answer["rivals"], len(vocabulary.is_shared)) & vocabulary.is_shared
    is_rival[[vocabulary.position_of_word[word] for word in answer_words]] = False
    guess = next((word for word in best_answer["favourites"].split() if word in vocabulary.shared_words), None)
    return {
        "guess": guess if is_rival.any() else best_answer["word"].lower(),
        "rank": 1 + int(is_rival.sum()),
        "n_candidates": len(vocabulary.shared_words),
        "chance": len(answer_words) / len(vocabulary.shared_words),
    }
