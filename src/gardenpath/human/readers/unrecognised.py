"""Saying what a file seems to be when no reader recognises it. No message quotes a cell, which may name someone."""

import re
from typing import NamedTuple

from gardenpath.errors import GardenpathError
from gardenpath.human.readers.columns import USUAL_NAMES
from gardenpath.human.readers.reader import Content
from gardenpath.io.sheets import Sheet
from gardenpath.io.sheets.sheet import count_known_names

_SEARCHED_CHARACTERS = 20_000
_SENTENCE = re.compile(r"[^\t|;]+ [^\t|;]+[.?!…]\W*|[^\t|;,]+[。？！]\W*")
_NUMBER = re.compile(r"-?\d+([.,]\d+)?\?*")  # a repeated name of a column gets a question mark
_GIVE_RESULTS = "Give the file of results that the experiment wrote."
_IS_A_SUITE = f"{_GIVE_RESULTS} Stimuli belong under 'suites' in a study."
_SAVE_AS_CSV = "Save its table as CSV, with a row for each word."
_USE_PSYCHOPY_CSV = "Give the CSV file beside it. For a whole folder, write a pattern such as 'data/*.csv'."
_EXPORT_A_REPORT = "Open it in Data Viewer, and export a fixation report or an interest-area report."


class _Sign(NamedTuple):
    kind: str
    remedy: str
    pattern: str = ""  # is looked for near the start of the file
    suffixes: tuple[str, ...] = ()


_SIGNS = (
    _Sign(
        "E-Prime's binary data",
        "Export it from E-DataAid as tab-delimited text, or give the session's .txt log.",
        suffixes=(".edat", ".edat2", ".edat3", ".emrg", ".emrg2", ".emrg3"),
    ),
    _Sign("PsychoPy's binary data", _USE_PSYCHOPY_CSV, r"(?s)\A\x80[\x02-\x05].*psychopy", (".psydat",)),
    _Sign("PsychoPy's log of events", _USE_PSYCHOPY_CSV, r"(?m)^\d+\.\d+ ?\t(DATA|EXP|INFO|WARNING) ?\t"),
    _Sign("a Python pickle, which is never opened since it can run code", _SAVE_AS_CSV, r"\A\x80[\x02-\x05]"),
    _Sign("an SPSS data file", _SAVE_AS_CSV, r"\A\$FL[23]"),
    _Sign("a Stata data file", _SAVE_AS_CSV, r"\A<stata_dta>", (".dta",)),
    _Sign("a SAS data file", _SAVE_AS_CSV, suffixes=(".sas7bdat",)),
    _Sign("a MATLAB data file", _SAVE_AS_CSV, r"\AMATLAB \d\.\d MAT-file"),
    _Sign("an archive of JATOS results", "Export the results from JATOS as plain text.", suffixes=(".jrzip",)),
    _Sign("an EyeLink recording", _EXPORT_A_REPORT, r"\ASR_RESEARCH_|\A\*\* CONVERTED FROM "),
    _Sign(
        "a report of EyeLink Data Viewer on samples, saccades or messages",
        "Export a fixation report or an interest-area report.",
        r"\A.*\b(SAMPLE_INDEX|CURRENT_SAC_\w+|CURRENT_MSG_\w+)\b",
    ),
    _Sign("DMDX's record of every key press", "Give the .azk file, which has a time per item.", suffixes=(".zil",)),
    _Sign("a DMDX item file", "Give the .azk file of results.", r"(?i)<(ep|azk|eop|extendedparameters)>"),
    _Sign("a Linger items file", "Give the participants' .dat files.", r"(?m)^# \S+ \d+ \S+\n[^\W\d].*\n(\? |\n|#|\Z)"),
    _Sign("an Ibex or PCIbex script", _GIVE_RESULTS, r"var (items|shuffleSequence) *=|PennController\.ResetPrefix"),
    _Sign("the design of an experiment", _GIVE_RESULTS, suffixes=(".psyexp", ".osexp", ".es2", ".es3", ".iqx")),
    _Sign("a test suite", _IS_A_SUITE, r'(?s)\A\s*\{.*"(region_meta|predictions)" *:'),
    _Sign("an export of Qualtrics", f"Its timers are in seconds. {_SAVE_AS_CSV}", r'\{"+ImportId"+:'),
    _Sign("a questionnaire of Gorilla", "Give the task's file.", r"\A.*Participant Private ID.*(Question Key|Page ID)"),
)


def refuse_other_kinds_of_file(content: Content) -> None:
    """Stop if the file shows what it is. Otherwise it is left to the reader of tidy tables to say what it lacks."""
    start = content.text[:_SEARCHED_CHARACTERS]
    raw_start = content.data[:_SEARCHED_CHARACTERS].decode("latin-1")
    for sign in _SIGNS:
        has_pattern = sign.pattern and (re.search(sign.pattern, start) or re.search(sign.pattern, raw_start))
        if has_pattern or content.path.suffix.lower() in sign.suffixes:
            raise GardenpathError(f"{content.path} seems to be {sign.kind}. {sign.remedy}")
    lines = [line.strip() for line in start.split("\n") if line.strip()]
    if lines and _SENTENCE.fullmatch(lines[0]) and sum(map(_is_sentence, lines)) > 0.8 * len(lines):
        raise GardenpathError(
            f"{content.path} seems to hold sentences, with no reading times. {_GIVE_RESULTS} For the surprisal of "
            "sentences, use `gardenpath surprisal`."
        )
    if content.table is not None:
        _refuse_other_kinds_of_table(content, content.table)


def _is_sentence(line: str) -> bool:
    return bool(_SENTENCE.fullmatch(line)) and not re.search(r"\d,|,\S", line)  # as the commas of a table would be


def _refuse_other_kinds_of_table(content: Content, sheet: Sheet) -> None:
    names = list(sheet.cells)
    known = count_known_names(names, [name for usual in USUAL_NAMES.values() for name in usual])
    parts = names[0].split() if len(names) == 1 else names
    if not known and any(map(_NUMBER.fullmatch, parts)):
        raise GardenpathError(
            f"{content.path} seems to be a table without a header, since its first row holds numbers. Add a first "
            "row that names the columns, such as participant, item, word and rt, and save it as CSV."
        )
    has_sentences = count_known_names(names, USUAL_NAMES["sentence"]) > 0
    has_responses = count_known_names(names, [*USUAL_NAMES["participant"], *USUAL_NAMES["word_index"]]) > 0
    if has_sentences and not has_responses and not content.human.measure_column:
        raise sheet.explain_missing_column(
            "reading times",
            f"It seems to be a sheet of stimuli. {_IS_A_SUITE} If it does have times, name their column with "
            "'columns: {rt_ms: ...}' (--column rt_ms=NAME).",
        )
