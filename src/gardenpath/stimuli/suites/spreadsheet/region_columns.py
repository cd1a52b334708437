"""A sheet with a column for each region: which columns those are, and which hold factors, questions or notes."""

import re

import pandas as pd

from gardenpath.errors import GardenpathError, log
from gardenpath.io.sheets import Sheet, fold_name
from gardenpath.stimuli.suites.settings import SuiteSource
from gardenpath.stimuli.suites.spreadsheet.regions import Regions, clear_blanks, read_region_texts, stack_regions
from gardenpath.stimuli.suites.spreadsheet.roles import list_unlabelled_columns

_NAMES_OF_OTHER_COLUMNS = (
    "sentence",
    "comment",
    "comments",
    "note",
    "notes",
    "remark",
    "remarks",
    "list",
    "group",
    "distractor",
    "distractors",
    "source",
    "suite",
    "experiment",
    "type",
    "id",
    "index",
    "unnamed0",
)
# These three patterns are matched against folded names, such as `correctanswer`.
_QUESTION_NAME = re.compile(r"(comp|comprehension)?(question|quest|cq)(text|[0-9]+)?|compq")
_ANSWER_NAME = re.compile(
    r"""(correct|incorrect|right|wrong|expected)(answer|ans|response|option|choice|key)|answer|ans|foil
    |(answer|ans|option|opt|choice|foil)(s|[0-9]+|[a-f]|left|right|key|options?)|question(type|target|answer)""",
    re.VERBOSE,
)
_UNTELLING_NAME = re.compile(r"q[0-9]*|probe|(unnamed|column)[0-9]+")
# These are usual names for the levels of a factor, and forms such as `np_gap` and `+wh` that no word has.
_FACTOR_LEVEL = re.compile(
    r"""(un|non|in|im|mis|no)?-?
        (amb|ambig|ambiguous|gram|grammatical|acceptable|plaus|plausible|reduced|match|matched|matching|licensed
        |animate|transitive|congruent|predictable|expected|gap|comma)
    |singular|plural|sg|pl|sing|plur|masc|fem|masculine|feminine|active|passive|short|long|src|orc|nps|npz|mvrr
    |filler|critical|experimental|control|baseline|true|false|yes|no
    |\w+_\w+|[+-][a-z]+""",
    re.VERBOSE,
)
# A design often puts in or leaves out these words by condition, and nobody uses them as the name of a level.
_FUNCTION_WORD = re.compile(
    r"""a|an|the|this|that|these|those|no|not|any|ever|never|only|some|every|who|whom|whose|which|what|where|when
    |whether|if|as|while|after|before|because|although|and|but|or|of|to|by|in|on|at|with|for|from|near
    |am|is|are|was|were|be|been|being|has|have|had|do|does|did|will|would|can|could
    |i|you|he|she|it|we|they|me|him|her|us|them|his|its|their|there|\w+sel(f|ves)""",
    re.VERBOSE,
)
_NUMBER = r"[0-9]+([.,][0-9]+)?"
_SENTENCE_END = r"[.?!。]$"
_MIN_SHARE_OF_SENTENCE_ENDS = 0.4  # A column in which more of the cells end a sentence is taken for its last region.
_MAX_LEVELS = 3
_REMEDY = "If that is wrong, list the 'regions' in the study."


def read_region_columns(sheet: Sheet, roles: dict[str, str], labels: pd.DataFrame, settings: SuiteSource) -> Regions:
    """Read a sheet in which each row holds one sentence, with a column for each of its regions."""
    if settings.regions is not None:
        columns = _find_listed_columns(sheet, settings.regions)
    else:
        columns = _choose_region_columns(sheet, list_unlabelled_columns(sheet, roles, settings), labels)
    if not columns:
        raise GardenpathError(f"{sheet.path} has no region columns. Add them, or list the 'regions' in the study.")
    names = [column.rstrip("?") for column in columns]  # A sheet tells repeated column names apart by question marks.
    return stack_regions(labels, read_region_texts(sheet, columns), names, columns)


def _find_listed_columns(sheet: Sheet, regions: list[str]) -> list[str]:
    """Return the sheet's columns for the regions that the study lists."""
    columns = [sheet.require(name, "a region") for name in regions]
    if len(set(columns)) < len(columns):
        repeated = max(columns, key=columns.count)
        raise GardenpathError(f"{sheet.path}: 'regions' lists the column '{repeated}' twice. List it once.")
    return columns


def list_possible_regions(sheet: Sheet, candidates: list[str]) -> list[str]:
    """Return the candidates without those that plainly hold no region.

    A question that follows the regions ends them, since the columns after it hold its answers under any name.
    """
    columns: list[str] = []
    for column in candidates:
        if _is_question(sheet, column, columns) and (len(columns) > 1 or ends_sentences(sheet, columns[-1:])):
            break
        if not _is_plainly_no_region(column, sheet.cells[column]):
            columns.append(column)
    return columns


def _is_question(sheet: Sheet, column: str, earlier_columns: list[str]) -> bool:
    """Return whether the column is named as one of questions, or has no telling name and asks after a full stop."""
    name = fold_name(column)
    if _QUESTION_NAME.fullmatch(name):
        return True
    cells = clear_blanks(sheet.cells[column])
    asks = cells[cells != ""].str.endswith("?").mean() > _MIN_SHARE_OF_SENTENCE_ENDS
    return bool(asks and _UNTELLING_NAME.fullmatch(name) and ends_sentences(sheet, earlier_columns[-1:]))


def ends_sentences(sheet: Sheet, columns: list[str]) -> bool:
    """Return whether many cells of any of the columns end a sentence."""
    return any(
        sheet.cells[column].str.contains(_SENTENCE_END).mean() > _MIN_SHARE_OF_SENTENCE_ENDS for column in columns
    )


def choose_regions_beside_factors(
    sheet: Sheet, candidates: list[str], stimulus_labels: pd.DataFrame, named_as_factors: list[str]
) -> list[str] | None:
    """Return the columns to list as 'regions' in a sheet with named factors, or None if no list is of use.

    A factor may also be a part of the conditions' names, so a column of its name that holds words remains a region.
    """
    factors = [
        column
        for column in candidates
        if column in named_as_factors
        and (
            _is_plainly_no_region(column, sheet.cells[column]) or _may_be_a_factor(sheet.cells[column], stimulus_labels)
        )
    ]
    if not factors:
        return None
    columns = _choose_region_columns(sheet, [each for each in candidates if each not in factors], stimulus_labels)
    names = [fold_name(column) for column in sheet.cells]
    if repeated := [column for column in columns if names.count(fold_name(column)) > 1]:
        if set(factors).isdisjoint(list_possible_regions(sheet, candidates)):
            return None
        raise GardenpathError(f"{sheet.path} has several columns named '{repeated[0]}'. Rename all but one.")
    return columns


def _choose_region_columns(sheet: Sheet, candidates: list[str], stimulus_labels: pd.DataFrame) -> list[str]:
    """Return the candidates without those that plainly hold no region, and warn wherever that choice may be wrong.

    `stimulus_labels` has the item and the condition of each row.
    """
    file_name = sheet.path.name
    columns = list_possible_regions(sheet, candidates)
    left_out = [column for column in candidates if column not in columns]
    if left_out:
        log.warning(f"{file_name}: the columns {', '.join(left_out)} were not taken for regions. {_REMEDY}")

    doubtful = [column for column in columns if _may_be_a_factor(sheet.cells[column], stimulus_labels)]
    if doubtful:
        log.warning(
            f"{file_name}: these columns have as few values as a factor has, but were taken for regions and scored as "
            f"words: {', '.join(doubtful)}. {_REMEDY}"
        )

    listing = f"{file_name}: the regions are {', '.join(columns)}."
    if _sentences_end_early(sheet, columns):
        log.warning(f"{listing} Sentences end before the last of these columns, yet all were scored. {_REMEDY}")
    else:
        log.info(listing)
    return columns


def _is_plainly_no_region(column: str, cells: pd.Series) -> bool:
    """Return whether the column has the name of something else, or holds only numbers or levels of a factor.

    That a value recurs in its condition's name shows nothing: `that` is a word in the condition `that_gap`.
    """
    name = fold_name(column)
    if name in _NAMES_OF_OTHER_COLUMNS or _QUESTION_NAME.fullmatch(name) or _ANSWER_NAME.fullmatch(name):
        return True
    if cells.str.fullmatch(_NUMBER).all():
        return True
    values = cells.str.lower().unique()
    return len(values) > 1 and all(_FACTOR_LEVEL.fullmatch(value) for value in values)


def _may_be_a_factor(cells: pd.Series, stimulus_labels: pd.DataFrame) -> bool:
    """Return whether the column's values are spread like a factor's levels, and could be the names of levels."""
    values = clear_blanks(cells).str.lower()
    if values.str.contains(_SENTENCE_END).any():
        return False
    if _follows_the_condition(values, stimulus_labels["condition"]) or _groups_items(values, stimulus_labels["item"]):
        words = re.findall(r"\w+", " ".join(values.unique()))
        return not all(_FUNCTION_WORD.fullmatch(word) for word in words)
    return False


def _follows_the_condition(values: pd.Series, conditions: pd.Series) -> bool:
    """Return whether each condition has one value in all its items, as with a factor within items."""
    has_several_items = conditions.duplicated().any()  # With a single item, any column would pass.
    return bool(has_several_items and values.groupby(conditions).nunique().max() == 1)


def _groups_items(values: pd.Series, items: pd.Series) -> bool:
    """Return whether the items share a few one-word values, as with a factor between items."""
    has_few_values = 1 < values.nunique() <= min(_MAX_LEVELS, items.nunique() // 2)
    return bool(has_few_values and not values.str.contains(" ").any())


def _sentences_end_early(sheet: Sheet, columns: list[str]) -> bool:
    """Return whether sentences end in some column but not in the last one, which may then hold remarks."""
    return ends_sentences(sheet, columns) and not ends_sentences(sheet, columns[-1:])
