"""Reading one file of labelled or rated sentences into rows."""

import re
from pathlib import Path

import pandas as pd

from gardenpath.corpora.labelled.settings import LabelledSource, LabelSpellings
from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.io import sheets
from gardenpath.io.sheets import Sheet
from gardenpath.io.sheets.sheet import FALSE, MISSING, TRUE
from gardenpath.prose import count_things
from gardenpath.stimuli.column_names import PARTICIPANT_NAMES, USUAL_NAMES
from gardenpath.stimuli.linguists_marks import MarkRemover
from gardenpath.stimuli.worksheets import WorksheetTracker
from gardenpath.text import normalise_spaces

MAX_ROWS = 1_000_000
MAX_CHARACTERS = 10_000

_USUAL_NAMES = {
    "sentence": USUAL_NAMES["sentence"],
    "label": ("acceptable", "grammatical", "is_acceptable", "is_grammatical", "label", "grammaticality"),
    "rating": ("rating", "ratings", "mean_rating", "acceptability_rating", "likert"),
    "participant": (*PARTICIPANT_NAMES, "rater", "annotator"),
    "split": ("split", "partition"),
    "phenomenon": ("phenomenon", "construction", "paradigm"),
}
_LABEL_OR_RATING_NAMES = ("acceptability", "judgment", "judgement", "response")
_SHARE_OF_BINARY_CELLS = 0.75
_USUAL_SPELLINGS = LabelSpellings(
    acceptable=[*TRUE, "acceptable", "grammatical", "good", "ok", "✓"],
    unacceptable=[*FALSE, "unacceptable", "ungrammatical", "bad", "*"],
)
_COLA_COLUMNS = ["source", "label", "mark", "sentence"]
_COLA_LINE = re.compile(r"[^\t\n]*\t[01]\t[^\t\n]{0,5}\t[^\t\n]+$", re.MULTILINE)


def read_rows(
    path: Path, settings: LabelledSource, worksheets: WorksheetTracker, *, for_training: bool
) -> pd.DataFrame:
    """Return the file's rows, with the columns sentence, acceptable, rating, participant, split, phenomenon and place.

    `place` names the file and the line. What the file does not give is missing, or empty text, and `asks_for_rating`
    tells a missing answer from a file without ratings. A file that is read `for_training` need not have the columns
    that the study names for the sentences to be tested.
    """
    sheet = _open_sheet(path, settings, worksheets)
    chosen: dict[str, str] = {
        role: name for role, name in settings.columns.items() if not for_training or sheet.find([name])
    }
    columns = _assign_columns(sheet, chosen, settings.labels)
    rows = pd.DataFrame({"sentence": _read_sentences(sheet, columns["sentence"])})
    rows["acceptable"] = pd.Series(pd.NA, rows.index, "boolean")
    if "label" in columns:
        spellings = settings.labels or _USUAL_SPELLINGS
        if for_training and _parse_labels(sheet, columns["label"], spellings).isna().all():
            spellings = _USUAL_SPELLINGS
        rows["acceptable"] = _read_labels(sheet, columns["label"], spellings, may_be_empty="rating" in columns)
        _warn_of_starred_good_sentences(sheet, columns["sentence"], rows["acceptable"])
    rows["asks_for_rating"] = "rating" in columns
    rows["rating"] = _read_ratings(sheet, columns["rating"]) if "rating" in columns else float("nan")
    for role in ("participant", "split", "phenomenon"):
        rows[role] = sheet.read_labels(columns[role]) if role in columns else ""
    for role in ("participant", "split"):
        if role in columns:
            sheet.refuse(rows[role] == "", columns[role], f"is empty. Give each row its {role}.")
    return rows.assign(place=f"{path}, {sheet.unit} " + rows.index.astype(str))


def parse_cola_lines(text: str, path: Path) -> Sheet:
    """Return a table in CoLA's own layout, which has four columns, no header and no quoting."""
    rows = [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    for number, cells in rows:
        if len(cells) != len(_COLA_COLUMNS):
            raise GardenpathError(
                f"{path}, line {number} has {len(cells)} cells. The file begins in CoLA's layout, which has four: "
                "source, label, mark and sentence. Correct the line."
            )
    return Sheet.from_rows(path, _COLA_COLUMNS, rows, "line")


def _open_sheet(path: Path, settings: LabelledSource, worksheets: WorksheetTracker) -> Sheet:
    usual_names = [name for names in _USUAL_NAMES.values() for name in names]
    known = [*usual_names, *_LABEL_OR_RATING_NAMES, *settings.columns.values()]
    content = worksheets.read_content(path, known, settings.sheet)
    if isinstance(content, str):
        content = (
            parse_cola_lines(content, path) if _COLA_LINE.match(content) else sheets.parse_table(content, path, known)
        )
    if len(content.cells) > MAX_ROWS:
        raise GardenpathError(f"{path} has more than the limit of {MAX_ROWS:,} rows. Use a sample of it.")
    return content.with_decimal(settings.decimal)


def _assign_columns(sheet: Sheet, chosen: dict[str, str], spellings: LabelSpellings | None) -> dict[str, str]:
    columns = sheet.assign_roles(_USUAL_NAMES, chosen)
    if "sentence" not in columns:
        raise sheet.explain_missing_column("the sentences", "Name it, as in 'columns: {sentence: NAME}'.")
    taken = {sheets.fold_name(name) for name in columns.values()}
    column = sheet.find(name for name in _LABEL_OR_RATING_NAMES if name not in taken)
    if column:
        has_named_labels = spellings is not None and "label" not in columns
        role = "rating" if _holds_ratings(sheet, column, columns) and not has_named_labels else "label"
        if role not in columns:
            columns[role] = column
            log.info(f"{sheet.path.name}: the column '{column}' is read as {role}s. 'columns' can say otherwise.")
    if "label" not in columns and "rating" not in columns:
        remedy = (
            "Name it, as in 'columns: {label: NAME}' or 'columns: {rating: NAME}'. If each participant has a column, "
            "reshape the table so that it has a row for each rating."
        )
        raise sheet.explain_missing_column("labels or ratings", remedy)
    return columns


def _holds_ratings(sheet: Sheet, column: str, columns: dict[str, str]) -> bool:
    """Return whether a column such as `acceptability` holds graded numbers, or answers in which people differ."""
    cells = sheet.read_labels(column)[~sheet.cells[column].str.lower().isin(MISSING)]
    if "participant" in columns and (cells.groupby(sheet.cells[columns["sentence"]]).nunique() > 1).any():
        return True
    is_numeric = cells.str.fullmatch(r"[+−-]?[\d.,]+([eE][+-]?\d+)?").mean() > 0.5
    is_binary_but_for_slips = cells.isin(["0", "1"]).mean() > _SHARE_OF_BINARY_CELLS
    return bool(is_numeric and cells.nunique() > 2 and not is_binary_but_for_slips)


def _read_sentences(sheet: Sheet, column: str) -> pd.Series:
    cells = sheet.cells[column]
    sheet.refuse(cells.str.len() > MAX_CHARACTERS, column, f"has more than {MAX_CHARACTERS:,} characters. Shorten it.")
    has_no_word = cells.isin(["NA", "#N/A", "NaN"]) | cells.map(lambda text: not any(map(str.isalpha, text)))
    sheet.refuse(has_no_word, column, "is not a sentence. Fill it in, delete the row, or name the right column.")
    distinct, remover = list(cells.unique()), MarkRemover()
    cleaned = remover.clean_item([[text] for text in distinct])
    remover.warn(sheet.path.name)
    return cells.map({text: normalise_spaces(parts[0]) for text, parts in zip(distinct, cleaned, strict=True)})


def _parse_labels(sheet: Sheet, column: str, spellings: LabelSpellings) -> pd.Series:
    meanings = {each.strip().casefold(): False for each in spellings.unacceptable}
    meanings |= {each.strip().casefold(): True for each in spellings.acceptable}
    return sheet.read_labels(column).str.casefold().map(meanings).astype("boolean")


def _read_labels(sheet: Sheet, column: str, spellings: LabelSpellings, may_be_empty: bool) -> pd.Series:
    labels = _parse_labels(sheet, column, spellings)
    is_unknown = labels.isna() & ~(may_be_empty & sheet.cells[column].str.lower().isin(MISSING))
    sheet.refuse(
        is_unknown,
        column,
        "is an unknown label. Write 1 for an acceptable sentence and 0 for an unacceptable one, or list your own as in "
        f"'labels: {{acceptable: [A], unacceptable: [B]}}'. For ratings, write 'columns: {{rating: {column}}}'.",
    )
    return labels


def _warn_of_starred_good_sentences(sheet: Sheet, column: str, labels: pd.Series) -> None:
    texts = sheet.cells[column]
    starred = texts[texts.str.match(r"\*[^*]*$") & labels.fillna(False)]
    if not starred.empty:
        log.warning(
            f"{sheet.path.name}, {sheet.unit} {starred.index[0]}: {quote_excerpt(starred.iloc[0])} has an asterisk, "
            f"but is labelled acceptable. The label counts, so check it in {count_things(len(starred), 'such row')}."
        )


def _read_ratings(sheet: Sheet, column: str) -> pd.Series:
    """Answers of yes and no count as 1 and 0."""
    answers = _parse_labels(sheet, column, _USUAL_SPELLINGS)
    if (answers.notna() | sheet.cells[column].str.lower().isin(MISSING)).all():
        return answers.astype("Float64").astype(float)
    return sheet.read_numbers(column)
