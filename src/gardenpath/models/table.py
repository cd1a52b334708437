"""Surprisals computed elsewhere, looked up by sentence and word."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gardenpath import alignment
from gardenpath.errors import log
from gardenpath.files import checksum
from gardenpath.models.protocol import Tokens, unscored
from gardenpath.sheets import Sheet, key, read_sheet
from gardenpath.study.models import Table
from gardenpath.text import Sentence

_BITS_PER_UNIT = {"bits": 1.0, "nats": 1 / math.log(2), "log10": math.log2(10)}
_VALUE_NAMES = ("surprisal_bits", "surprisal", "bits")
_FINAL_MARKS = ".?!"


class TableModel:
    def __init__(self, spec: Table) -> None:
        path = Path(spec.source)
        known = [name for names in alignment.USUAL_NAMES.values() for name in names]
        sheet = read_sheet(path, [*known, *spec.columns.values(), *_VALUE_NAMES]).with_decimal(spec.decimal)
        self.info: dict[str, Any] = {
            "family": "table",
            "source": path.name,
            "content": f"sha256:{checksum(path)}",
            "unit": spec.unit,
        }
        self.name = spec.name
        rows = _read_rows(sheet, spec)
        self.rows = {text: rows.iloc[at, 1:].to_numpy() for text, at in rows.groupby("sentence").indices.items()}
        self.spellings: dict[str, list[str]] = {}
        for text in self.rows:
            self.spellings.setdefault(_loosely(text), []).append(text)

    def score(self, sentences: Sequence[Sentence]) -> list[Tokens]:
        return [self._look_up(sentence) for sentence in sentences]

    def _look_up(self, sentence: Sentence) -> Tokens:
        spellings = [sentence.text] if sentence.text in self.rows else self.spellings.get(_loosely(sentence.text), [])
        if len(spellings) != 1:
            return unscored([])
        if spellings[0] != sentence.text:
            log.warning(f"{self.name}: some sentences were matched despite other quotes, case, spacing or final marks.")
        theirs, ours = alignment.squashed(spellings[0])[1], alignment.squashed(sentence.text)[1]
        found: list[tuple[int, int, float]] = []
        uncovered = np.arange(len(ours)) < len(theirs)
        for start, end, bits in self.rows[spellings[0]]:
            first, stop = np.minimum(np.searchsorted(theirs, [start, end]), len(ours))
            if first < stop:
                found.append((ours[first], ours[stop - 1] + 1, bits))
                uncovered[first:stop] = False
        # A word that is only partly covered must come out missing, not too small.
        found = sorted([*found, *((offset, offset + 1, np.nan) for offset in ours[uncovered])])
        tokens = unscored([(start, end) for start, end, _ in found])
        tokens["bits"] = [bits for _, _, bits in found]
        return tokens


def _loosely(text: str) -> str:
    return alignment.squashed(text)[0].rstrip(_FINAL_MARKS)


def _read_rows(sheet: Sheet, spec: Table) -> pd.DataFrame:
    roles = sheet.assign_roles(alignment.USUAL_NAMES, {str(role): name for role, name in spec.columns.items()})
    for role in ("sentence", "word_index"):
        if role not in roles:
            raise sheet.missing_column(role, f"Name it with 'columns: {{{role}: ...}}' in the model's entry.")
    column = sheet.require(spec.column, "surprisal") if spec.column else sheet.find([*_VALUE_NAMES, spec.name])
    if column is None:
        raise sheet.missing_column("surprisal", "Name it with 'column' in the model's entry.")
    if spec.unit != "bits" and key(column).endswith("bits"):
        log.warning(f"{spec.name}: the column '{column}' is read as {spec.unit}, as the study says.")
    bits = sheet.numbers(column) * _BITS_PER_UNIT[spec.unit]
    sheet.refuse(bits < -1e-6, column, "is negative. Surprisal is minus the log probability: change the sign.")
    rows = pd.DataFrame(
        {
            "sentence": alignment.clean_sentences(sheet, sheet.cells[roles["sentence"]]),
            "index": sheet.integers(roles["word_index"]),
            "word": sheet.cells[roles["word"]] if "word" in roles else "",
            "run": 0,
        }
    )
    spans, base = alignment.locate(sheet, rows, spec.index_from)
    if (spans[:, 0] < 0).any():
        raise alignment.mismatch(sheet, rows, spans[:, 0] < 0, base, "Give a row per word of the sentence.")
    rows = rows[["sentence"]].assign(start=spans[:, 0], end=spans[:, 1], bits=bits)
    first = rows.groupby(["sentence", "start"])["bits"].transform("first")
    sheet.refuse(
        (rows["bits"] - first).abs() > 1e-6,
        column,
        "is a second, different value for the same word. Give each model a column or a file of its own.",
    )
    return rows.dropna().drop_duplicates(["sentence", "start"])
