"""Mistakes in the labels of human data, which move responses out of a contrast or onto its wrong side."""

from typing import Any

import pandas as pd

from gardenpath.errors import log, quote_excerpt
from gardenpath.human.readers.columns import DESIGN_ROLES
from gardenpath.human.readers.reader import name_files
from gardenpath.labels import find_variants, fold_label, list_first_few


def check_labels(rows: pd.DataFrame, line_units: list[str]) -> None:
    """Warn of labels that contradict each other. `line_units` says what each file's `line` counts."""
    used = rows.loc[rows["selected"] & ~rows["practice"], [*DESIGN_ROLES, "sentence", "file", "line", "run"]]
    for role in DESIGN_ROLES:
        _check_spellings(used, role, line_units)
    _check_sentences(used, line_units)


def _quote_with_place(label: str, row: Any, line_units: list[str]) -> str:
    place = f"{line_units[row.file]} {row.line}"
    if len(line_units) > 1:
        place = f"{name_files([row.file], len(line_units))}, {place}"
    return f"'{label}' ({place})"


def _check_spellings(rows: pd.DataFrame, role: str, line_units: list[str]) -> None:
    """Each suite has its own items, conditions and regions, so labels are compared within a suite."""
    first_rows = rows.drop_duplicates(list({"suite", role}))
    scopes = [first_rows] if role == "suite" else [part for _, part in first_rows.groupby("suite", sort=False)]
    examples = []
    for scope in scopes:
        first_row = {getattr(row, role): row for row in scope.itertuples()}
        for variants in find_variants(first_row):
            quoted = [_quote_with_place(label, first_row[label], line_units) for label in variants]
            examples.append(" and ".join(quoted))
    if examples:
        log.warning(
            f"These {role}s differ only in case, spacing or leading zeros, and were kept apart: "
            f"{list_first_few(examples, '; ')}. A contrast then lacks part of its data. If they are the same "
            f"{role}, spell them alike in the data."
        )


def _check_sentences(rows: pd.DataFrame, line_units: list[str]) -> None:
    """Warn of a sentence under two conditions of one item. It may well belong to several items."""
    stimulus = ["suite", "item", "sentence"]
    readings = rows[(rows["item"] != "") & (rows["condition"] != "") & (rows["sentence"] != "")].drop_duplicates(
        ["file", "run"]
    )
    distinct = readings.drop_duplicates([*stimulus, "condition"])
    distinct = distinct[distinct.duplicated(stimulus, keep=False)]
    distinct = distinct.assign(folded=distinct["condition"].map(fold_label)).drop_duplicates([*stimulus, "folded"])
    clashes = distinct[distinct.duplicated(stimulus, keep=False)].groupby(stimulus, sort=False)
    if not clashes.ngroups:
        return
    (_, item, sentence), clash = next(iter(clashes))
    conditions = " and ".join(_quote_with_place(row.condition, row, line_units) for row in clash.head(2).itertuples())
    log.warning(
        f"In item '{item}', the sentence {quote_excerpt(sentence)} appears under the conditions {conditions}. "
        f"Sentences like this: {clashes.ngroups:,}. A model predicts no difference between such conditions. If "
        "that is not the design, correct the labels, or name the right columns for item and condition in 'columns'."
    )
