"""From completions, counts or probabilities to a smoothed probability for each word.

With counts, a word that k of N respondents gave has the probability (k + a) / (N + a K), where a is the pseudocount
and K is the number of possible outcomes. Completions show the different answers, so K is their number plus one for all
other words, as in de Varda, Marelli & Amenta (2023). A count alone tells just two outcomes apart, so K is 2.
"""

from collections import Counter
from dataclasses import dataclass, replace

import pandas as pd

from gardenpath.errors import GardenpathError, log
from gardenpath.io.sheets import Sheet
from gardenpath.models.cloze.copies import drop_copies_for_other_targets, warn_of_other_copies
from gardenpath.models.cloze.places import Place, fold_word
from gardenpath.models.cloze.settings import Cloze
from gardenpath.models.cloze.tallies import find_participants, find_total, refuse_unnamed_tallies

_NO_ANSWER = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "NULL")  # `none` and `null` are words that people type.
_SAME_PROBABILITY = 1e-9
_LARGEST_ROUNDING = 0.1  # of a probability, which may also have been smoothed


@dataclass(frozen=True)
class Gap:
    """The smoothed probabilities of the words at one place."""

    probabilities: dict[str, float]
    of_other_words: float = float("nan")  # It is known only from completions.


@dataclass(frozen=True)
class Norms:
    gaps: dict[Place, Gap]
    rule: str  # the end of a sentence of the methods, which says how the probabilities were smoothed


def count_completions(sheet: Sheet, roles: dict[str, str], rows: pd.DataFrame, spec: Cloze) -> Norms:
    """Return the norms of a file with a row for each response, or for each different response with its count."""
    spec.refuse_changed(["total", "floor", "unit"], "its file has the responses themselves, which are counted")
    rows = rows.assign(answer=_read_answers(sheet, roles["response"], spec.name), count=1.0)
    if "count" in roles:
        rows["count"] = _read_counts(sheet, roles["count"])
        sheet.refuse(rows["count"].isna(), roles["count"], "is no count. Fill it in.")
    rows = drop_copies_for_other_targets(rows, spec.name)
    if len(rows) < len(sheet.cells):
        sheet = replace(sheet, cells=sheet.cells.loc[rows.index])
    warn_of_other_copies(rows, find_participants(sheet, rows["place"]), spec.name)
    if "count" not in roles:
        refuse_unnamed_tallies(sheet, roles, rows["place"], spec.name)
    if of_totals := find_total(sheet, roles, rows["place"]):
        listed = rows.groupby("place")["count"].transform("sum")
        problem = (
            "is not the sum of the counts for its word. Smoothing needs every answer: list them all, or give a row "
            "for each word with its count and total, without a column of responses."
        )
        sheet.refuse(listed != _read_counts(sheet, of_totals), of_totals, problem)
    answers_by_place: dict[Place, Counter[str]] = {}
    answered = rows[(rows["answer"] != "") & (rows["count"] > 0)]
    for place, answer, count in answered[["place", "answer", "count"]].itertuples(index=False):
        answers_by_place.setdefault(place, Counter())[answer] += count
    gaps, added = {}, spec.pseudocount
    for place, answers in answers_by_place.items():
        total = answers.total() + added * (len(answers) + 1)
        gaps[place] = Gap({answer: (count + added) / total for answer, count in answers.items()}, added / total)
    rule = (
        f"smoothed as (k + {added:g}) / (N + {'' if added == 1 else f'{added:g} '}K), where k of N completions began "
        "with the word, whatever their case and punctuation, and K was the number of different answers plus one"
    )
    return Norms(gaps, rule)


def _read_answers(sheet: Sheet, column: str, name: str) -> pd.Series:
    """Return the first word of each response, folded. It is empty if there is none."""
    cells = sheet.cells[column].mask(sheet.cells[column].isin(_NO_ANSWER), "")
    words = {text: [word for word in map(fold_word, text.split()) if word] for text in cells.unique()}
    n_words = cells.map({text: len(each) for text, each in words.items()})
    if (n_words == 0).any():
        log.warning(f"{name}: {(n_words == 0).sum():,} of {len(cells):,} rows have no response, and were not counted.")
    if (n_words > 1).any():
        log.warning(f"{name}: {(n_words > 1).sum():,} of {len(cells):,} rows have several words. The first one counts.")
    return cells.map({text: each[0] if each else "" for text, each in words.items()})


def smooth_probabilities(sheet: Sheet, roles: dict[str, str], rows: pd.DataFrame, spec: Cloze) -> Norms:
    """Return the norms of a file that gives each word its probability or its count."""
    column = roles.get("count") or roles["probability"]
    if "total" in roles or spec.total:
        probability, rule = _smooth_counts(sheet, roles, spec)
    elif "count" in roles:
        raise sheet.explain_missing_column(
            "the number of respondents", "Name it with 'columns: {total: ...}', or set 'total'."
        )
    else:
        spec.refuse_changed(["pseudocount"], "its file has no counts, and 'total' is not set")
        probability, rule = _read_probabilities(sheet, column, spec), "which were used as they were given"
        if spec.floor:
            rule = f"in which values below {spec.floor:g} were raised to {spec.floor:g}"
            probability = probability.clip(lower=spec.floor)
        problem = (
            f"has an infinite surprisal. In the entry of '{spec.name}', give the number of respondents as 'total', or "
            "else the lowest probability as 'floor'."
        )
        sheet.refuse(probability == 0, column, problem)
    rows = rows.assign(probability=probability.where(rows["word"] != ""))
    first = rows.groupby(["place", "word"])["probability"].transform("first")
    problem = "is a second, different value for the same word in the same context. Give each word one value."
    sheet.refuse((rows["probability"] - first).abs() > _SAME_PROBABILITY, column, problem)
    if unused := rows["probability"].isna().sum():
        log.warning(f"{spec.name}: {unused:,} of {len(rows):,} rows have no word or no value, and were left out.")
    gaps: dict[Place, Gap] = {}
    for place, word, value in rows.dropna()[["place", "word", "probability"]].itertuples(index=False):
        gaps.setdefault(place, Gap({})).probabilities[word] = value
    return Norms(gaps, rule)


def _smooth_counts(sheet: Sheet, roles: dict[str, str], spec: Cloze) -> tuple[pd.Series, str]:
    spec.refuse_changed(["floor"], "its counts are smoothed")
    total = pd.Series(spec.total, sheet.cells.index)
    if "total" in roles:
        spec.refuse_changed(["total"], f"its file has the column '{roles['total']}'")
        total = _read_counts(sheet, roles["total"])
        has_value = sheet.read_numbers(roles.get("count") or roles["probability"]).notna()
        sheet.refuse(has_value & total.isna(), roles["total"], "is no number of respondents. Fill it in.")
    if "count" in roles:
        spec.refuse_changed(["unit"], "its file has counts")
        count = _read_counts(sheet, roles["count"])
        sheet.refuse(count > total, roles["count"], "is more than the number of respondents. Correct one of them.")
        if "probability" in roles:
            _check_counts_fit_probabilities(sheet, roles, count / total)
    else:
        count = _read_probabilities(sheet, roles["probability"], spec) * total
    added, out_of = spec.pseudocount, f"N = {spec.total}" if spec.total else "N"
    rule = f"smoothed as (k + {added:g}) / (N + {2 * added:g}), where k of {out_of} respondents gave the word"
    return ((count + added) / (total + 2 * added)).where(total > 0), rule


def _check_counts_fit_probabilities(sheet: Sheet, roles: dict[str, str], shares: pd.Series) -> None:
    """Beside a probability, a column called `count` may well hold the number of respondents."""
    probabilities = sheet.read_numbers(roles["probability"])
    if probabilities.max() > 1:
        probabilities /= 100
    problem = (
        f"does not fit the probability in '{roles['probability']}'. Choose with 'columns: {{count: ...}}' or "
        "'columns: {probability: ...}'."
    )
    sheet.refuse((shares - probabilities).abs() > _LARGEST_ROUNDING, roles["count"], problem)


def _read_counts(sheet: Sheet, column: str) -> pd.Series:
    counts = sheet.read_numbers(column)
    sheet.refuse((counts < 0) | (counts % 1 > 0), column, "is not a count. Correct it, or name the right column.")
    return counts


def _read_probabilities(sheet: Sheet, column: str, spec: Cloze) -> pd.Series:
    values = sheet.read_numbers(column) / (100 if spec.unit == "percent" else 1)
    problem = "is no probability. For percentages set 'unit: percent', and for surprisals use 'type: table'."
    sheet.refuse((values < 0) | (values > 1), column, problem)
    if spec.unit == "percent" and values.max() <= 0.01:
        raise GardenpathError(f"{sheet.path}: no value in '{column}' is above 1 percent. Remove 'unit: percent'.")
    return values
