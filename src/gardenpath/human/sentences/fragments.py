"""Signs that the words of a file are only parts of sentences, such as the critical word and the two after it.

A fragment that is scored as a sentence loses its context, and so gets a wrong surprisal.
"""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import mean, median

import pandas as pd

from gardenpath.errors import log, quote_excerpt
from gardenpath.human.readers.reader import Source
from gardenpath.human.sentences.stimuli import GIVE_THE_SENTENCES
from gardenpath.human.sentences.stimulus_files import Labels
from gardenpath.io.sheets import fold_name
from gardenpath.stimuli.spelling import keep_letters, split_at_punctuation

CONFIRM_THE_SENTENCES = "If they are whole sentences, set 'whole_sentences: true' (--whole-sentences)."
_FINAL_MARK = re.compile(r"[.?!…。？！؟।]\W*$")
_SENTENCE_BORDER = re.compile(r"\b[a-z]+[.?!] [A-Z]")  # unlike the one in `Mr. Smith`
_NO_OWN_ITEM = r"(?i)|fill(er)?s?|practi[cs]e"
_LONGEST_WINDOW = 5  # rows: a critical word, and two on either side
_SAMPLED_ROWS = 20_000
_MOST_VERSIONS_COMPARED = 50

Words = tuple[str, ...]


def _starts_in_lower_case(words: Words) -> bool:
    return re.sub(r"^\W+", "", words[0])[:1].islower()


def looks_whole(words: Words) -> bool:
    return not _starts_in_lower_case(words) and bool(_FINAL_MARK.search(words[-1]))


def split_into_tokens(text: str, *, has_spaces: bool) -> list[str]:
    """Return the text's words without case and punctuation. In a script without spaces, return its letters."""
    return split_at_punctuation(text) if has_spaces else list(keep_letters(text))


def is_subsequence(part: Sequence[str], whole: Sequence[str]) -> bool:
    remaining = iter(whole)
    return all(token in remaining for token in part)


def find_proof(texts: Sequence[Words], source: Source, rows: pd.DataFrame) -> str | None:
    """Return why the rebuilt texts must be taken for fragments, or None. `rows` are the rows that they come from."""
    if "word_index" not in source.roles and "region" in source.roles and _skips_regions(rows.head(_SAMPLED_ROWS)):
        return f"the column '{source.roles['region']}' skips a number"
    is_short = median(map(len, texts)) <= _LONGEST_WINDOW
    if not is_short and mean(map(looks_whole, texts)) > 0.5:
        return None
    if "word_index" not in source.roles and (column := _find_late_count(source, rows)):
        return f"the column '{column}' counts them from more than 1"
    index_column = fold_name(source.shown_roles.get("word_index", ""))
    may_be_relative = _may_hold_chosen_words(source) and not index_column.startswith(("word", "wnum", "zone"))
    if may_be_relative and is_short and mean(map(_starts_in_lower_case, texts)) > 0.5:
        return "they are short and start in lower case"
    return None


def _may_hold_chosen_words(source: Source) -> bool:
    """A program logs every word. A user may have kept only some rows of a table, or some columns of a wide one."""
    return source.has_users_columns or source.sentence_rows is not None


def _skips_regions(rows: pd.DataFrame) -> bool:
    """Return whether the regions count the rows, and most items lack a number in all their conditions.

    A number that only some conditions lack may be an empty region. A long jump leads to a code, such as 99.
    """
    if not rows["region"].str.fullmatch("[0-9]{1,3}").all():
        return False
    numbers = rows["region"].astype(int)
    steps = numbers.diff()[rows["index"] > 1]
    if not ((steps >= 1).all() and (steps == 1).mean() >= 0.5):
        return False
    used = rows[["suite", "item"]].assign(number=numbers).drop_duplicates().sort_values("number")
    used["skips"] = used.groupby(["suite", "item"])["number"].diff().between(2, _LONGEST_WINDOW + 1)
    return bool(used.groupby(["suite", "item"])["skips"].any().mean() > 0.5)


def _find_late_count(source: Source, rows: pd.DataFrame) -> str | None:
    """Return a column that counts up within each reading and starts again in the next, but seldom at 0 or 1."""
    rows = rows.head(_SAMPLED_ROWS)
    is_inner = (rows["index"] > 1).to_numpy()
    for column in source.sheet.cells:
        cells = source.sheet.cells[column].iloc[rows.index]
        if not is_inner.any() or not cells.str.fullmatch(r"\D{0,8}[0-9]{1,3}").all():
            continue
        numbers = cells.str.replace(r"\D", "", regex=True).astype(int).set_axis(rows.index)
        steps = numbers.diff()[is_inner]
        counts_up = steps.isin([0, 1]).all() and (steps == 1).mean() >= 0.5
        starts_again = rows[["person"]].assign(number=numbers)[~is_inner].duplicated().any()
        runs_on = (numbers.diff()[~is_inner].dropna() > 0).mean() > 0.75  # as a counter of trials does in each block
        if counts_up and starts_again and not runs_on and numbers[~is_inner].median() > 1:
            return str(column)
    return None


def warn_of_signs(texts: Sequence[Words], source: Source, joiner: str) -> None:
    """Warn if the rebuilt texts may be fragments, though nothing proves it."""
    is_short = median(map(len, texts)) <= _LONGEST_WINDOW
    if mean(map(_starts_in_lower_case, texts)) > 0.5:
        sign = "start in lower case"
    elif is_short and _may_hold_chosen_words(source) and mean(map(looks_whole, texts)) < 0.5:
        sign = "are short and lack a final punctuation mark"
    else:
        return
    example = next(words for words in texts if not looks_whole(words))
    log.warning(
        f"Sentences were rebuilt from their words, but most {sign}, like {quote_excerpt(joiner.join(example))}. If "
        f"words are missing, the surprisals will be wrong. {GIVE_THE_SENTENCES} {CONFIRM_THE_SENTENCES}"
    )


def warn_of_missing_rows(readings: Counter[tuple[Labels, Words]], joiner: str) -> None:
    """Warn of a rare version of an item that is its usual one with holes, as when outliers' rows were deleted."""
    by_labels: dict[Labels, list[tuple[Words, int]]] = {}
    for (labels, words), count in readings.most_common():
        by_labels.setdefault(labels, []).append((words, count))
    damaged = []
    for labels, versions in by_labels.items():
        for words, count in versions if labels.item else ():
            usual = (other for other, n in versions[:_MOST_VERSIONS_COMPARED] if n > count or count == 1)
            fuller = (other for other in usual if len(other) > len(words))
            if any(is_subsequence(words, other) and other[: len(words)] != words for other in fuller):
                damaged.append(words)
    if damaged:
        log.warning(
            f"{len(damaged):,} rebuilt sentence(s) lack words that other readings of the same item have, like "
            f"{quote_excerpt(joiner.join(damaged[0]))}. If rows were deleted, the surprisals will be wrong. Add a "
            f"column 'word_index' or 'sentence'. {CONFIRM_THE_SENTENCES}"
        )


def warn_of_missing_regions(rows: pd.DataFrame, source: Source) -> None:
    """Warn of a reading that skips a region's number. Nothing shows whether that region was empty or lost its rows."""
    if "word_index" in source.roles or "region" not in source.roles:
        return
    numbers = rows["region"].where(rows["region"].str.fullmatch("[0-9]{1,3}")).astype(float)
    before_item = numbers.groupby([rows["suite"], rows["item"]]).transform("min") - 1
    previous = numbers.shift().where(rows["index"] > 1, before_item)
    steps = (numbers - previous).dropna()
    if (steps < 0).any():  # the numbers are codes, and do not follow the order of the words
        return
    after_gaps = steps.index[steps.between(2, _LONGEST_WINDOW + 1)]
    if len(after_gaps):
        row = after_gaps[0]
        log.warning(
            f"In {source.sheet.unit} {rows.at[row, 'line']}, the region {previous[row] + 1:.0f} has no row, and was "
            f"taken to be empty. Gaps like this: {len(after_gaps):,}. If words are missing there, the surprisals will "
            f"be wrong. {GIVE_THE_SENTENCES} {CONFIRM_THE_SENTENCES}"
        )


def warn_of_joined_sentences(texts: Sequence[tuple[Labels, Words]], joiner: str) -> None:
    """Warn of a text of several sentences whose item is empty or only says `filler`, as that of the next may too."""
    for labels, words in texts:
        if re.fullmatch(_NO_OWN_ITEM, labels.item) and _SENTENCE_BORDER.search(" ".join(words)):
            log.warning(
                f"Nothing tells consecutive sentences apart, so some were joined, as in "
                f"{quote_excerpt(joiner.join(words))}. If they were separate trials, their surprisals will be wrong: "
                "give each its own item. If each is one text, set 'whole_sentences: true' (--whole-sentences)."
            )
            return


def warn_of_single_words(rows: pd.DataFrame, source: Source) -> None:
    """Warn if the column that was taken for sentences only repeats the words."""
    if not {"word", "sentence"} <= source.shown_roles.keys() or not rows["sentence"].equals(rows["word"]):
        return
    texts = [tuple(text.split()) for text in rows["sentence"].unique()]
    if len(texts) > 1 and mean(map(looks_whole, texts)) < 0.5:
        log.warning(
            f"The column '{source.roles['sentence']}' was taken for the sentences, but it only repeats the words, so "
            "each is scored without context. Name the right column with 'columns: {sentence: ...}', or rename this "
            f"one. {CONFIRM_THE_SENTENCES}"
        )
