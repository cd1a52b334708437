"""The step that reads a study's fill-in tests, once for all models."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from gardenpath.analyses.cloze.formats import ettinger, lama, numersense, own_sheet
from gardenpath.analyses.cloze.items import FillInTest, Item
from gardenpath.analyses.cloze.settings import FillInKeys, FillInSource
from gardenpath.analyses.cloze.tables import BLANKS, LISTED, OPEN, FillInFacts
from gardenpath.analyses.jobs import Job, Stage
from gardenpath.analyses.stimulus_files import list_checksums
from gardenpath.errors import GardenpathError, log
from gardenpath.io import datasets
from gardenpath.io.sheets import Sheet, parse_table, read_content, warn_if_sheet_is_idle
from gardenpath.models.filling.blanks import Blank

MAX_ITEMS = 100_000
_KIND = "cloze"
# The files that hold a dataset's tests, with their names. NumerSense's other file is meant for training.
_TESTS_OF_DATASETS = {
    "numersense": {"validation.masked.tsv": "numersense"},
    "lama-conceptnet-sample": {"ConceptNet.jsonl": "lama-conceptnet-sample"},
    "lm-diagnostics": {
        "CPRAG-102.tsv": "cprag",
        "ROLE-88.tsv": "role",
        "NEG-136-SIMP.tsv": "neg-simp",
        "NEG-136-NAT.tsv": "neg-nat",
    },
}


def read_fill_in_tests(job: Job[FillInKeys]) -> Stage[FillInFacts]:
    tests = [test for entry in job.study.fill_in for test in read_entry(entry)]
    for name, count in Counter(test.name for test in tests).items():
        if count > 1:
            raise GardenpathError(f"Two fill-in tests are called '{name}'. List each once, or rename one's file.")
    checksums = list_checksums([entry.source for entry in job.study.fill_in], _KIND)
    facts = FillInFacts(checksums=checksums, origins={test.name: test.origin for test in tests})
    return Stage({BLANKS.name: _tabulate_blanks(tests)}, facts)


def read_entry(entry: FillInSource) -> list[FillInTest]:
    """Return the tests of one entry under `fill_in:`."""
    tests = [_keep_rankable_items(test) for path, name in _name_files(entry) for test in _read_file(path, name, entry)]
    if entry.columns and not any(test.origin == "own" for test in tests):
        log.warning(f"'columns' has no effect, since {Path(entry.source).name} has a published format. Leave it out.")
    if entry.after_blank == "show":
        return tests
    if not any(candidate.blank.after for test in tests for item in test.items for candidate in item.candidates):
        log.warning(
            f"'after_blank' has no effect, since every blank of {Path(entry.source).name} is last. Leave it out."
        )
    return [test._replace(items=[_hide_text_after_blank(item) for item in test.items]) for test in tests]


def _name_files(entry: FillInSource) -> Iterator[tuple[Path, str]]:
    names = _TESTS_OF_DATASETS.get(entry.source)
    for path in datasets.expand_sources([entry.source], _KIND):
        if names is None:
            stem = Path(path.name.removesuffix(".gz")).stem
            yield path, f"{stem}-{entry.sheet}" if entry.sheet else stem
        elif path.name in names:
            yield path, names[path.name]


def _read_file(path: Path, name: str, entry: FillInSource) -> list[FillInTest]:
    known = [*own_sheet.COLUMNS, *lama.COLUMNS, *ettinger.COLUMNS, *entry.columns.values()]
    content = read_content(path, known, entry.sheet)
    warn_if_sheet_is_idle(entry.sheet, content)
    if isinstance(content, str) and numersense.is_numersense(content):
        _check_size(content.count("\n"), path)
        return [numersense.read_numersense(content, path, name)]
    sheet = content if isinstance(content, Sheet) else parse_table(content, path, known)
    _check_size(len(sheet.cells), path)
    if lama.is_lama(sheet) and not entry.columns:
        return [lama.read_lama(sheet, name)]
    if ettinger.is_ettinger(sheet) and not entry.columns:
        return ettinger.read_ettinger(sheet, name)
    return [own_sheet.read_own_sheet(sheet, name, entry.columns)]


def _check_size(n_rows: int, path: Path) -> None:
    if n_rows > MAX_ITEMS:
        raise GardenpathError(f"{path} has more than the limit of {MAX_ITEMS:,} items. Split it.")


def _keep_rankable_items(test: FillInTest) -> FillInTest:
    """A subword model has other tokens for a word without a space before it, so the shared words do not fit there."""
    kept = [item for item in test.items if not item.is_open or item.candidates[0].blank.before.endswith(" ")]
    reason = "the vocabulary can be ranked only for a blank that follows a word and a space"
    if not kept:
        raise GardenpathError(f"The fill-in test '{test.name}' has no usable item, since {reason}. List candidates.")
    if n_left_out := len(test.items) - len(kept):
        log.warning(f"{test.name}: {n_left_out:,} of {len(test.items):,} items are left out, since {reason}.")
    return test._replace(items=kept)


def _hide_text_after_blank(item: Item) -> Item:
    return replace(item, candidates=[each._replace(blank=Blank(each.blank.before, "")) for each in item.candidates])


def _tabulate_blanks(tests: Sequence[FillInTest]) -> pd.DataFrame:
    rows = []
    for test in tests:
        for item in test.items:
            labels = (test.name, item.name, item.group, OPEN if item.is_open else LISTED)
            for number, (blank, word, is_answer) in enumerate(item.candidates, 1):
                rows.append((*labels, number, word, is_answer, blank.before, blank.after))
    return pd.DataFrame(rows, columns=BLANKS.column_names)
