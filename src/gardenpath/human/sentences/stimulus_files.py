"""Reading the sentences that participants were shown, from the files under `human: stimuli` and from suites."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gardenpath.errors import GardenpathError
from gardenpath.human.readers.columns import USUAL_NAMES, read_design_labels
from gardenpath.human.settings import StimulusSource
from gardenpath.human.texts.files import holds_texts, read_texts
from gardenpath.io import datasets, sheets
from gardenpath.io.sheets import Sheet
from gardenpath.stimuli import alignment
from gardenpath.stimuli.suites.reading import read_suites
from gardenpath.stimuli.suites.settings import SuiteSource
from gardenpath.stimuli.suites.suite import Suite
from gardenpath.text import Span, check_length, normalise_spaces

LABELS = ["suite", "item", "condition"]
_USUAL_NAMES = {role: USUAL_NAMES[role] for role in (*LABELS, "sentence", "word", "word_index", "region")}
_SYNTAXGYM_KEY = re.compile(r'"region_meta"\s*:')


class Labels(NamedTuple):
    """What names a stimulus. Any of them may be empty."""

    suite: str
    item: str
    condition: str

    def describe(self) -> str:
        return ", ".join(f"{role} '{label}'" for role, label in self._asdict().items() if label) or "no item"


class Region(NamedTuple):
    number: int  # from 1. An empty region has no entry, but keeps its number
    name: str
    span: Span


class Stimulus(NamedTuple):
    labels: Labels
    text: str
    regions: tuple[Region, ...] = ()


def list_stimuli_of_suites(suites: Sequence[Suite]) -> Iterator[Stimulus]:
    for suite in suites:
        for stimulus in suite.stimuli:
            regions = []
            for number, words in groupby(zip(stimulus.regions, stimulus.sentence.spans, strict=True), lambda w: w[0]):
                spans = [span for _, span in words]
                regions.append(Region(int(number), suite.region_names[number], (spans[0][0], spans[-1][1])))
            yield Stimulus(
                Labels(suite.name, stimulus.item, stimulus.condition), stimulus.sentence.text, tuple(regions)
            )


def read_stimuli(sources: Sequence[StimulusSource], joiner: str) -> Iterator[Stimulus]:
    """Yield the stimuli of tables that have a row for each sentence or for each word, and of suites."""
    for settings in sources:
        if holds_texts(settings):
            for name, text in read_texts([settings], joiner).items():
                yield Stimulus(Labels("", name, ""), text.content)
            continue
        if settings.replace or "line_number" in settings.columns:
            raise GardenpathError(
                f"{settings.source}: 'replace' and the column 'line_number' are for natural texts. Name the column "
                "that identifies each text with 'stimuli: {source: ..., columns: {text: ...}}', or remove them."
            )
        for path in datasets.expand_sources([settings.source], "suites"):
            yield from _read_file(path, settings, joiner)


def _read_file(path: Path, settings: StimulusSource, joiner: str) -> Iterator[Stimulus]:
    chosen = {str(role): name for role, name in settings.columns.items()}
    known = [*(name for names in _USUAL_NAMES.values() for name in names), *chosen.values()]
    content = sheets.read_content(path, known, settings.sheet)
    sheets.warn_if_sheet_is_idle(settings.sheet, content)
    if isinstance(content, str) and _SYNTAXGYM_KEY.search(content):
        return _read_as_suite(path, settings)
    sheet = sheets.parse_table(content, path, known) if isinstance(content, str) else content
    roles = sheet.assign_roles(_USUAL_NAMES, chosen)
    if "item" not in roles:
        raise sheet.explain_missing_column(
            "items", "Name it in the study, with 'stimuli: {source: ..., columns: {item: ...}}'."
        )
    sheet.refuse(sheet.cells[roles["item"]] == "", roles["item"], "names no item. Give each row its item.")
    if _has_a_row_per_word(sheet, roles):
        return _read_word_rows(sheet, roles, joiner)
    if "sentence" in roles and not _is_laid_out_as_a_suite(sheet, roles):
        return _read_sentence_rows(sheet, roles, joiner)
    return _read_as_suite(path, settings)


def _read_labels(sheet: Sheet, roles: dict[str, str]) -> pd.DataFrame:
    return read_design_labels(sheet, roles)[LABELS]


def _has_a_row_per_word(sheet: Sheet, roles: dict[str, str]) -> bool:
    """Beside a sentence, a single word and its position are those of the critical word."""
    if "word" not in roles:
        return False
    if "sentence" not in roles:
        return True
    return bool(_read_labels(sheet, roles).assign(text=sheet.cells[roles["sentence"]]).duplicated().mean() >= 0.5)


def _is_laid_out_as_a_suite(sheet: Sheet, roles: dict[str, str]) -> bool:
    """Return whether the column `text` holds one region in each row, or slashes stand between the regions."""
    if "region" in roles and _read_labels(sheet, roles).duplicated().mean() >= 0.5:
        return True
    return bool(sheet.cells[roles["sentence"]].str.contains("/").mean() > 0.5)


def _read_as_suite(path: Path, settings: StimulusSource) -> Iterator[Stimulus]:
    columns = {role: name for role, name in settings.columns.items() if role in ("item", "condition")}
    source = SuiteSource.model_validate({"source": str(path), "columns": columns, "sheet": settings.sheet})
    try:
        return list_stimuli_of_suites(read_suites([source]))
    except GardenpathError as error:
        raise GardenpathError(
            f"{path} has no column of plain sentences or words, and cannot be read as a suite either. Name that "
            f"column in the study, with 'stimuli: {{source: ..., columns: {{sentence: ...}}}}'. As a suite: {error}"
        ) from error


def _read_sentence_rows(sheet: Sheet, roles: dict[str, str], joiner: str) -> Iterator[Stimulus]:
    """A bar in a sentence stands between two regions."""
    sentences = sheet.cells[roles["sentence"]]
    sheet.refuse(sentences.str.strip("| ") == "", roles["sentence"], "is no sentence. Give each row one.")
    for position, labels in enumerate(_read_labels(sheet, roles).to_numpy().tolist()):
        text, regions = split_at_bars(sentences.iloc[position], joiner)
        check_length(text, sheet.describe_place(position))
        yield Stimulus(Labels(*labels), text, regions)


def split_at_bars(sentence: str, joiner: str) -> tuple[str, tuple[Region, ...]]:
    """Return the sentence without its bars, and the regions between them."""
    parts = [normalise_spaces(part) for part in sentence.split("|")]
    regions, start = [], 0
    for number, part in enumerate(parts, 1):
        if part and len(parts) > 1:
            regions.append(Region(number, str(number), (start, start + len(part))))
            start += len(part) + len(joiner)
    return joiner.join(filter(None, parts)), tuple(regions)


def _read_word_rows(sheet: Sheet, roles: dict[str, str], joiner: str) -> Iterator[Stimulus]:
    """Each row is a region of its own, unless a column puts several rows into one."""
    sheet.refuse(sheet.cells[roles["word"]] == "", roles["word"], "is no word. Give each row its word.")
    rows = read_design_labels(sheet, roles).assign(word=sheet.cells[roles["word"]].map(normalise_spaces))
    rows["sentence"] = sheet.cells[roles["sentence"]] if "sentence" in roles else ""
    rows["run"] = rows.groupby([*LABELS, "sentence"], sort=False).ngroup()
    if "word_index" in roles:
        rows["index"] = sheet.read_integers(roles["word_index"])
    else:
        rows["index"] = rows.groupby("run").cumcount() + 1
    rows = rows.reset_index(drop=True).drop_duplicates(["run", "index", "word"]).sort_values(["run", "index"])
    sheet = replace(sheet, cells=sheet.cells.iloc[rows.index])
    if "sentence" not in roles:
        _check_words_are_complete(sheet, rows, roles)
        rows["sentence"] = rows["run"].map(rows.groupby("run")["word"].agg(joiner.join))
    rows["sentence"] = alignment.clean_sentences(sheet, rows["sentence"])
    spans, base = alignment.locate_rows(sheet, rows, None)
    if (spans[:, 0] < 0).any():
        raise alignment.build_mismatch_error(sheet, rows, spans[:, 0] < 0, base, "Correct the stimuli.")
    rows["start"], rows["end"] = spans[:, 0], spans[:, 1]
    records = rows[["run", *LABELS, "sentence", "region", "start", "end"]].to_numpy().tolist()
    for (_, *labels, text), words in groupby(records, lambda record: record[:5]):
        yield Stimulus(
            Labels(*labels), text, _join_into_regions([(name, (start, end)) for *_, name, start, end in words])
        )


def _check_words_are_complete(sheet: Sheet, rows: pd.DataFrame, roles: dict[str, str]) -> None:
    if "word_index" in roles:
        expected = rows.groupby("run").cumcount() + max(0, min(rows["index"].min(), 1))
        problem = (
            "does not follow the last word of its item. Give every word of each sentence once, and name the column "
            "that tells an item's sentences apart with 'stimuli: {source: ..., columns: {condition: ...}}'."
        )
        sheet.refuse(rows["index"] != expected, roles["word_index"], problem)
    elif (rows.groupby("run").size() == 1).all():
        raise sheet.explain_missing_column("sentences", "It has only one word for each item. Add the sentences.")
    else:
        is_elsewhere = rows.index.to_series().groupby(rows["run"]).diff() > 1
        problem = "stands apart from the other words of its item. Add a column 'word_index' or 'condition'."
        sheet.refuse(is_elsewhere, roles["word"], problem)


def _join_into_regions(words: list[tuple[str, Span]]) -> tuple[Region, ...]:
    """Each word is given as its region's name and its own span."""
    has_names = any(name for name, _ in words)
    regions: list[Region] = []
    for name, (start, end) in words:
        if has_names and regions and regions[-1].name == name:
            regions[-1] = regions[-1]._replace(span=(regions[-1].span[0], end))
        else:
            number = len(regions) + 1
            regions.append(Region(number, name if has_names else str(number), (start, end)))
    return tuple(regions)
