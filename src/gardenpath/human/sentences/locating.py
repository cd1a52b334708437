"""The steps that give each row of one file its sentence and its place in that sentence, in their order."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gardenpath.errors import GardenpathError
from gardenpath.human.questions import add_answers
from gardenpath.human.readers.columns import NAME_THE_WORDS
from gardenpath.human.readers.other_screens import find_fixation_rows
from gardenpath.human.readers.reader import Source
from gardenpath.human.readers.tidy_table.contexts import JOINED_SENTENCE
from gardenpath.human.sentences import fragments, positions, rebuilding
from gardenpath.human.sentences.positions import REGIONS, WORDS, Counting
from gardenpath.human.sentences.stimuli import GIVE_THE_SENTENCES, Stimuli, add_labels_of_stimuli
from gardenpath.human.sentences.stimulus_files import LABELS
from gardenpath.human.settings import Human
from gardenpath.io.stretches import mark_changes, number_stretches
from gardenpath.stimuli import alignment
from gardenpath.stimuli.odd_spellings import warn_of_odd_spellings

_DROP_MISMATCHES = "Check that the right columns are used; to drop such rows, set 'exclude: {mismatched_words: true}'."
_PLACE_THE_WORDS = "If only some words have a row, give their places in a column 'word_index', or set 'context'."


def _has_only_positions(source: Source, human: Human) -> bool:
    """Return whether the rows must be placed without words. A column of sentences shows no regions."""
    if "word" in source.roles:
        return False
    return not {"sentence", "word_index"} <= source.roles.keys() or human.index_counts == REGIONS


def locate_words(rows: pd.DataFrame, source: Source, human: Human, stimuli: Stimuli) -> tuple[pd.DataFrame, Counting]:
    """Return the rows with their `sentence`, `start`, `end`, `run` and answers, and how the file counts.

    The index of `rows` is each row's position in the source's sheet. A row whose sentence is unknown has an empty one,
    and its `word_index` if the file shows it.
    """
    if waits_for_its_text(source):
        return _number_words_of_texts(rows, source, human), Counting(WORDS, 1)
    rows["stimulus"] = -1
    if _has_only_positions(source, human):
        counting = _locate_by_position(rows, source, human, stimuli)
    else:
        rows, counting = _locate_by_words(rows, source, human, stimuli)
    lines = rows["line"]
    warn_of_odd_spellings(rows["sentence"], lambda row: f"Human data, {source.sheet.unit} {lines[row]}")
    is_base_known = counting.base == 0 or human.index_from is not None or (rows["start"] >= 0).any()
    shows_word_index = counting.unit == WORDS and "word_index" in source.roles and is_base_known
    rows["word_index"] = rows["index"] - counting.base + 1 if shows_word_index else np.nan
    return rows.drop(columns=["index", "stimulus"]), counting


def waits_for_its_text(source: Source) -> bool:
    """Return whether the rows are placed only once all files are read, as each file may lack some words of a text."""
    return "text" in source.roles and "sentence" not in source.roles


def _number_words_of_texts(rows: pd.DataFrame, source: Source, human: Human) -> pd.DataFrame:
    """Add `index`, `run` and the answers. A text is one reading, even if each of its pages was a trial."""
    reading = [rows[name] for name in ("person", "submission", "text")]
    if "word_index" in source.roles:
        rows["index"] = source.sheet.read_integers(source.roles["word_index"]).to_numpy()
    elif "word" in source.roles:
        rows["index"] = rows.groupby(number_stretches(reading)).cumcount() + 1
    else:
        raise source.sheet.explain_missing_column("words or their index", NAME_THE_WORDS)
    earlier_readings = rows.groupby([*reading, "sentence_number", "index", "word"]).cumcount()
    rows["run"] = rows.groupby([*reading, earlier_readings], sort=False).ngroup()
    add_answers(rows, source, human)
    return rows.assign(sentence=rows["text"], start=-1, end=-1, word_index=np.nan)


def _list_context(rows: pd.DataFrame) -> list[str]:
    """Return the columns that stay the same throughout a reading."""
    return [name for name in ("person", "submission", "trial", *LABELS) if name in rows]


def _locate_by_words(
    rows: pd.DataFrame, source: Source, human: Human, stimuli: Stimuli
) -> tuple[pd.DataFrame, Counting]:
    sheet, roles = source.sheet, source.roles
    rebuilding.fill_down_sentences(rows, _list_context(rows))
    context = [*_list_context(rows), "sentence"]
    if "word_index" in roles:
        rows["index"] = sheet.read_integers(roles["word_index"]).to_numpy()
    else:
        rows["index"] = rows.groupby(number_stretches(rows[context])).cumcount() + 1
    is_fixation = find_fixation_rows(rows["word"], rows["index"], rows["sentence"])
    rows["word"] = rows["word"].mask(is_fixation, "")
    found = []
    if (rows["sentence"] == "").any():
        found = rebuilding.rebuild_sentences(rows, context, source, human, stimuli)
    elif not human.whole_sentences:
        fragments.warn_of_single_words(rows, source)
    rows["sentence"] = alignment.clean_sentences(sheet, rows["sentence"])
    _number_readings(rows)
    add_answers(rows, source, human)
    if is_fixation.any():
        rows = rows[~is_fixation]
        rows["index"] -= int(rows["index"].min() > (human.index_from or 0))
    rows = rebuilding.drop_blank_tokens(rows, source)

    index_from: int | None = human.index_from if "word_index" in source.shown_roles else 1
    known = rows[rows["sentence"] != ""]
    rows["start"] = rows["end"] = -1
    if known.empty:
        return rows, Counting(WORDS, 1 if index_from is None else index_from)
    if roles.get("sentence") == JOINED_SENTENCE:
        spans, index_from = _locate_last_words(known, human.joiner), 1
    else:
        spans, index_from = alignment.locate_rows(sheet, known, index_from)
    mismatched = (spans[:, 0] < 0) & known["selected"].to_numpy()
    if _must_stop(mismatched, human):
        their_sheet = replace(sheet, cells=sheet.cells.iloc[known.index])
        remedy = _DROP_MISMATCHES if "word_index" in roles else f"{_PLACE_THE_WORDS} {_DROP_MISMATCHES}"
        raise alignment.build_mismatch_error(their_sheet, known, mismatched, index_from, remedy)
    rows.loc[known.index, ["start", "end"]] = spans
    if "word_index" in source.shown_roles:
        rebuilding.disown_shifted_readings(rows, index_from)
    add_labels_of_stimuli(rows, found)
    return rows, Counting(WORDS, index_from)


def _locate_last_words(rows: pd.DataFrame, joiner: str) -> np.ndarray:
    """Return the span of each word that was joined to its context. The same word may stand in that context too."""
    ends = rows["sentence"].str.len()
    return np.column_stack([ends - rows["word"].str.split().str.join(joiner).str.len(), ends])


def _locate_by_position(rows: pd.DataFrame, source: Source, human: Human, stimuli: Stimuli) -> Counting:
    sheet, roles = source.sheet, source.roles
    if not stimuli.all and (source.has_users_columns or "item" not in roles):
        raise sheet.explain_missing_column(
            "sentences or words", f"{NAME_THE_WORDS} If it has none, it needs stimuli. {GIVE_THE_SENTENCES}"
        )
    if "item" not in roles:
        raise sheet.explain_missing_column(
            "words, nor for the items by which to look them up", "Name one with 'columns: {item: ...}'."
        )
    rows["index"] = _read_positions(rows, source)
    found = positions.look_up_sentences(rows, source, stimuli)
    _number_readings(rows)
    add_answers(rows, source, human)
    counting = positions.place_rows(rows, source, human, found)
    mismatched = ((rows["start"] < 0) & (rows["stimulus"] >= 0) & rows["selected"]).to_numpy()
    if _must_stop(mismatched, human):
        raise GardenpathError(
            f"{positions.build_position_error(source, rows, mismatched, counting)} {_DROP_MISMATCHES}"
        )
    add_labels_of_stimuli(rows, found)
    return counting


def _read_positions(rows: pd.DataFrame, source: Source) -> np.ndarray:
    """Return the word index, or else a number for each region."""
    sheet, roles = source.sheet, source.roles
    if "word_index" in roles:
        return np.asarray(sheet.read_integers(roles["word_index"]))
    if "region" not in roles:
        raise sheet.explain_missing_column("words or their positions", "Name one with 'columns: {word_index: ...}'.")
    keys = rows[[*_list_context(rows), "region"]]
    is_repeat = ~mark_changes(keys) & (rows["person"] != "")
    problem = "is the region of the row above too. Name the column of word positions with 'columns: {word_index: ...}'."
    sheet.refuse(is_repeat, roles["region"], problem)
    if positions.has_numbered_regions(rows):
        return np.asarray(rows["region"].astype(int))
    return np.asarray(pd.factorize(rows["region"])[0])


def _must_stop(mismatched: np.ndarray, human: Human) -> bool:
    return bool(mismatched.any() and (not human.exclude.mismatched_words or mismatched.mean() > 0.5))


def _number_readings(rows: pd.DataFrame) -> None:
    """Add the column `run`, which numbers each reading of a sentence."""
    reading = [rows[name] for name in ("person", "submission", "trial") if name in rows]
    reading.append(identify_sentences(rows))
    earlier_readings = rows.groupby([*reading, rows["index"]]).cumcount()
    rows["run"] = rows.groupby([*reading, earlier_readings], sort=False).ngroup()


def identify_sentences(rows: pd.DataFrame) -> pd.Series:
    """Return a number for each sentence. Unknown sentences are told apart by their labels."""
    numbers = pd.Series(pd.factorize(rows["sentence"])[0], rows.index)
    unknown = rows[rows["sentence"] == ""]
    numbers[unknown.index] = -1 - unknown.groupby(LABELS).ngroup()
    return numbers
