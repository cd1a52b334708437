"""Reading several results files as one table of pseudonymous responses."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from gardenpath.errors import GardenpathError, log
from gardenpath.human import questions
from gardenpath.human.design.labels import check_labels
from gardenpath.human.design.settings import Design
from gardenpath.human.eye_tracking.summary import EyeSummary, combine_summaries
from gardenpath.human.participants import add_pseudonyms
from gardenpath.human.readers import imaze_download
from gardenpath.human.readers.columns import DESIGN_ROLES, LIST_NAMES, PRACTICE_FLAGS, SIMULATED, USUAL_NAMES
from gardenpath.human.readers.listing import read_source
from gardenpath.human.readers.reader import Content, Materials, name_files
from gardenpath.human.readers.tidy_table.contexts import JOINED_SENTENCE
from gardenpath.human.selection import Selector
from gardenpath.human.sentences import checks
from gardenpath.human.sentences.lists import Lists
from gardenpath.human.sentences.locating import identify_sentences, waits_for_its_text
from gardenpath.human.sentences.positions import REGIONS
from gardenpath.human.sentences.stimuli import Stimuli
from gardenpath.human.settings import Human, Task
from gardenpath.human.summary import FileSummary, TrialSummary, summarise_trials
from gardenpath.human.task import decide_task, find_evidence
from gardenpath.human.texts.boundaries import mark_boundaries
from gardenpath.human.texts.columns import NAME_THE_TEXTS, assign_text_roles
from gardenpath.human.texts.files import has_texts_as_stimuli, read_texts
from gardenpath.human.texts.placing import check_identifiers, name_long_stimuli, place_in_texts
from gardenpath.human.tidy import tidy_rows
from gardenpath.human.times import check_times
from gardenpath.io import datasets, sheets
from gardenpath.io.files import STDIN, compute_checksum, read_bytes
from gardenpath.io.sheets import fold_name
from gardenpath.stimuli.column_names import TEXT_NAMES
from gardenpath.stimuli.suites.suite import Suite
from gardenpath.text import Sentence

PUBLIC_COLUMNS = (
    "participant",
    "trial",
    "sentence",
    "word_index",
    "word",
    "rt_ms",
    "correct",
    "n_words",
    *DESIGN_ROLES,
    "practice",
    "repeat",
    SIMULATED,
)
_WORKING_COLUMNS = ["person", "submission", "file", "line", "run", "order"]


@dataclass(frozen=True)
class Trials:
    rows: pd.DataFrame  # as declared by TRIALS in tables.py
    summary: TrialSummary
    key: pd.DataFrame  # each pseudonym's identifier, which is never stored unless the user asks for it
    text_words: pd.DataFrame | None = None  # a row for each word of each text, if the stimuli are natural texts


class _File(NamedTuple):
    """What is kept of one results file once it has been read."""

    rows: pd.DataFrame
    summary: FileSummary
    line_unit: str  # what the column `line` counts: line, row or record
    is_workbook: bool
    task_evidence: set[Task]
    used_settings: set[str]  # those that only some files need
    eye_summary: EyeSummary | None
    path: Path
    waits_for_texts: bool


def read_trials(
    human: Human,
    designs: Sequence[Design] = (),
    covariates: Sequence[str] = (),
    *,
    load_suites: Callable[[], Sequence[Suite]] = list,
) -> Trials:
    """Read the human data of a study, and warn of whatever looks wrong in them. Nothing is excluded yet.

    Args:
        human: The files, and how to read them.
        designs: The experiments' designs, which may name the columns of items, conditions, regions and factors.
        covariates: Names in the regression. The files' columns of these names are kept.
        load_suites: Returns the study's suites. It is called only if a file lacks sentences.
    """
    for design in designs:
        human = _adopt_design_columns(human, design)
    stimuli = Stimuli(human, load_suites)
    labels = [name for design in designs for name in design.label_columns]

    def tests_regions() -> bool:
        return any(design.region != "word_index" for design in designs) if designs else bool(load_suites())

    materials = Materials(stimuli, Lists(human) if human.lists else None, labels, tests_regions)
    files = _read_files(human, covariates, labels, materials)
    rows = pd.concat([file.rows for file in files], ignore_index=True)
    if rows["rt_ms"].isna().all():
        role = human.measure[0].name if human.measure else "rt_ms"
        raise GardenpathError(f"{human.source[0]}: no word has a reading time. Name the right column for {role}.")
    line_starts = _add_texts(rows, files, human)
    used_settings = {name for file in files for name in file.used_settings}
    checks.check_unknown_sentences(rows, human, stimuli, used_settings)
    checks.warn_of_idle_settings(human, stimuli, used_settings)
    checks.warn_of_spaces_in_unspaced_script(rows)
    key = add_pseudonyms(rows, human.exclude)
    _number_trials(rows)
    _number_words(rows)
    text_words = mark_boundaries(rows, split_sentences(rows), line_starts) if "text" in rows else None
    layouts = [file.summary["columns"] for file in files]
    measure = human.named_measure or human.get_measure(
        decide_task([file.task_evidence for file in files], layouts, rows)
    )
    line_units = [file.line_unit for file in files]
    check_times(rows, human, measure, line_units)
    check_labels(rows, line_units)
    _check_repeats(rows, human)
    summary = summarise_trials(rows, [file.summary for file in files], measure)
    if eye_summaries := [file.eye_summary for file in files if file.eye_summary]:
        summary["eye_tracking"] = combine_summaries(eye_summaries)
        rows["skip"] = rows["skip"].fillna("")
    in_column_correct = not measure.asks_at_each_word and questions.adopt_column_correct(rows)
    if question_summary := questions.summarise_questions(rows, in_column_correct):
        summary["questions"] = question_summary
    rows["accuracy"] = questions.choose_accuracy(rows, measure)
    return Trials(rows.drop(columns=_WORKING_COLUMNS), summary, key, text_words)


def _add_texts(rows: pd.DataFrame, files: list[_File], human: Human) -> dict[str, tuple[int, ...]]:
    """If the stimuli are natural texts, give each row its text. Return where each text's lines start, if known."""
    if len({("text" in file.rows, file.waits_for_texts) for file in files}) > 1:
        raise GardenpathError(f"Only some of the files seem to be about natural texts. {NAME_THE_TEXTS}")
    line_starts = {}
    if files[0].waits_for_texts:

        def describe_place(row: pd.Series) -> str:
            return f"{files[row['file']].path}, {files[row['file']].line_unit} {row['line']}"

        has_index = all({"word_index", "area"} & file.summary["columns"].keys() for file in files)
        placement = place_in_texts(rows, human, human.index_from if has_index else 1, describe_place)
        del rows["index"]
        line_starts = placement.line_starts
        for file in files:
            file.summary["index_from"] = placement.base
            file.used_settings.update(placement.used_settings)
    elif "text" not in rows and not human.context:
        name_long_stimuli(rows)
    elif "text" in rows and has_texts_as_stimuli(human):
        line_starts = {text.content: text.line_starts for text in read_texts(human.stimuli, human.joiner).values()}
    if "text" in rows:
        rows["sentence"] = rows["sentence"].astype("category")
        check_identifiers(rows)
    return line_starts


def _adopt_design_columns(human: Human, design: Design) -> Human:
    """Return the settings with the columns that the design names. Regions may be the words themselves."""
    names = {"condition": design.condition, "item": design.item, "region": design.region}
    chosen = {role: name for role, name in names.items() if name not in (role, "word_index")}
    if "region" in chosen and fold_name(design.region) in map(fold_name, USUAL_NAMES["word_index"]):
        chosen["word_index"] = human.columns.get("word_index", design.region)  # The column keeps its own role too.
    return human.model_copy(update={"columns": human.columns | chosen})


def _read_files(human: Human, covariates: Sequence[str], labels: Sequence[str], materials: Materials) -> list[_File]:
    paths = datasets.expand_sources(human.source, "human")
    if imaze_download.DATASET in human.source:
        imaze_download.check_imaze_download(datasets.fetch_dataset(imaze_download.DATASET)[0])
    checksums = _compute_distinct_checksums(paths)
    where, practice = Selector(human.where, "where"), None
    if human.exclude.practice and isinstance(human.exclude.practice, dict):
        practice = Selector(human.exclude.practice, "exclude: practice")
    practice_columns = practice.selection if practice else PRACTICE_FLAGS
    wanted_columns = [*covariates, *labels, *human.where, *practice_columns]
    wanted_columns += [name for role, name in human.columns.items() if role in TEXT_NAMES]
    stimuli, lists = materials.stimuli, materials.lists
    if lists:
        wanted_columns += LIST_NAMES

    files = []
    for number, path in enumerate(paths):
        label = name_files([number], len(paths))
        source = read_source(Content(path, label, read_bytes(path), human, wanted_columns, materials))
        source = assign_text_roles(source, human)
        rows, counting = tidy_rows(source, human, covariates, labels, where, practice, stimuli, lists)
        if human.context and source.roles.get("sentence") != JOINED_SENTENCE:
            raise GardenpathError(f"{path}: 'context' is for tables with a row for each target word. Remove it.")
        if "participant" not in source.roles and len(paths) > 1:
            log.warning("Files without a participant column were each taken for one participant.")
            rows["person"] = str(path)
        summary = FileSummary(
            format=source.format,
            columns=source.columns_used or source.shown_roles,
            index_from=counting.base,
            words=len(rows),
            other_rows=source.other_rows + len(source.sheet.cells) - len(rows),
            sha256=checksums[number],
        )
        if counting.unit == REGIONS:
            summary["index_counts"] = REGIONS
        evidence = set() if human.named_measure else find_evidence(source, rows)
        is_workbook = sheets.is_worksheet(source.sheet)
        used = checks.list_used_settings(source)
        rows, waits = rows.assign(file=number), waits_for_its_text(source)
        files.append(
            _File(rows, summary, source.sheet.unit, is_workbook, evidence, used, source.eye_summary, path, waits)
        )

    if not any(file.is_workbook for file in files):
        sheets.warn_if_sheet_is_idle(human.sheet)
    if lists:
        lists.check_use()
    where.check_matches()
    if practice:
        practice.check_matches()
    return files


def _compute_distinct_checksums(paths: list[Path]) -> list[str]:
    """Return each file's checksum, and stop if two files are the same."""
    checksums: list[str] = []
    for path in paths:
        digest = compute_checksum(path) if path != STDIN and path.is_file() else ""
        if digest and digest in checksums:
            raise GardenpathError(f"{paths[checksums.index(digest)]} and {path} are the same file. Leave one out.")
        checksums.append(digest)
    return checksums


def _number_trials(rows: pd.DataFrame) -> None:
    """Number each participant's readings from 1, and mark later readings of the same sentence as repeats."""
    reading = rows.groupby(["file", "run"], sort=False).ngroup().to_numpy()
    first_rows = rows.iloc[np.unique(reading, return_index=True)[1]].reset_index(drop=True)
    first_rows = first_rows.sort_values(["file", "order"], kind="stable")
    rows["trial"] = (first_rows.groupby("participant").cumcount() + 1).sort_index().to_numpy()[reading]
    first_rows["sentence"] = identify_sentences(first_rows)
    is_repeat = first_rows.duplicated(["participant", "sentence"]) & (first_rows["participant"] != "")
    rows["repeat"] |= is_repeat.sort_index().to_numpy()[reading]


def split_sentences(rows: pd.DataFrame) -> dict[str, Sentence]:
    """Return each sentence, split at white space and wherever a row starts or ends inside a word."""
    spans = rows.loc[rows["start"] >= 0, ["sentence", "start", "end"]].drop_duplicates()
    breaks: dict[str, set[int]] = {}
    for text, start, end in _iterate_spans(spans):
        inside_words = [cut for cut in (start, end) if 0 < cut < len(text) and " " not in text[cut - 1 : cut + 1]]
        breaks.setdefault(text, set()).update(inside_words)
    return {text: Sentence.from_text(text, cuts) for text, cuts in breaks.items()}


def _iterate_spans(rows: pd.DataFrame) -> Iterator[tuple[str, int, int]]:
    return zip(rows["sentence"].tolist(), rows["start"].tolist(), rows["end"].tolist(), strict=True)


def _number_words(rows: pd.DataFrame) -> None:
    """Take each row's word index, number of words and spelling from the sentence itself."""
    sentences = split_sentences(rows)
    span_number = rows.groupby(["sentence", "start", "end"], sort=False).ngroup().to_numpy()
    first_rows = rows.iloc[np.unique(span_number, return_index=True)[1]]
    indexes, word_counts, spellings = [], [], []
    for text, start, end in _iterate_spans(first_rows):
        spans = sentences[text].spans if start >= 0 else ()
        words_before = bisect_left(spans, (start, 0))
        indexes.append(words_before + 1)
        word_counts.append(bisect_left(spans, (end, 0)) - words_before)
        spellings.append(text[start:end])
    mismatched = rows["start"] < 0
    in_file = rows["word_index"].where(rows["sentence"] == "").astype("Int64")
    rows["word_index"] = pd.Series(np.array(indexes)[span_number], dtype="Int64").mask(mismatched, in_file)
    rows["n_words"] = np.array(word_counts)[span_number]
    rows["word"] = rows["word"].where(mismatched, pd.array(spellings, dtype="str").take(span_number))


def _check_repeats(rows: pd.DataFrame, human: Human) -> None:
    if (rows["participant"] == "").all():
        name_them = "Set 'columns: {participant: ...}'."
        if rows[(rows["sentence"] != "") & rows["selected"]].duplicated(["sentence", "start"]).mean() > 0.2:
            log.warning(f"Words repeat, but no column names participants. {name_them}")
        if human.exclude.repeats:
            log.warning(f"'repeats' has no effect, since no column names participants. {name_them}")
    if rows["repeat"].any() and not human.exclude.repeats:
        log.warning(
            f"{rows['repeat'].sum():,} responses come from a repeated submission or reading under one identifier, "
            "and are kept. To drop them, set 'exclude: {repeats: true}'."
        )
