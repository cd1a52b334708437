"""The sentences of a task as a table."""

from collections.abc import Iterable

import pandas as pd

from gardenpath.analyses.inductive_bias.tasks.task import Task


def tabulate_sentences(task: Task, parts: Iterable[str]) -> pd.DataFrame:
    """Return a row for each sentence of these parts, in their order."""
    rows = [
        (part, number, sentence.pair, sentence.linguistic, sentence.surface, sentence.text)
        for part in parts
        for number, sentence in enumerate(getattr(task, part), 1)
    ]
    table = pd.DataFrame(rows, columns=["part", "number", "pair", "linguistic", "surface", "sentence"])
    return table.astype({"pair": "Int64", "linguistic": "Int64", "surface": "Int64"})
