"""Reading a measure's values, and the signs that they are something else, or in another unit."""

from dataclasses import replace

import pandas as pd

from gardenpath.errors import log
from gardenpath.human.measures.measure import Measure
from gardenpath.human.readers.columns import NAME_THE_TIMES
from gardenpath.human.readers.reader import name_files
from gardenpath.human.settings import Human
from gardenpath.io.sheets import Sheet
from gardenpath.io.sheets.sheet import FALSE, TRUE
from gardenpath.labels import list_first_few

# One participant among others may be faster than is plausible for the task, by holding a key down.
_LOWEST_SINGLE_MEDIAN_MS = 10
# Slips of the finger give times that short too, but not more than this share of them.
_SHARE_OF_SLIPS = 0.02
_LONGEST_USUAL_SECONDS = 3
_ENOUGH_FRACTIONS = 5  # this many times with decimals, in one participant, are not slips
# With fewer times than this, a pattern among them may be chance.
_ENOUGH_TIMES = 15


def read_values(sheet: Sheet, column: str, human: Human) -> pd.Series:
    """Return a time in milliseconds, a binary measure as 0 or 1, and any other as it stands."""
    measure = human.measures[0]
    if not measure.is_binary:
        return sheet.read_numbers(column) * (1000 if human.rt_unit == "s" else 1)
    text = sheet.cells[column].str.lower()
    digits = text.mask(text.isin(TRUE), "1").mask(text.isin(FALSE), "0")
    values = replace(sheet, cells=digits.to_frame()).read_numbers(column)
    remedy = f"If these are means over participants, set 'measure: {{name: {measure.name}, unit: proportion}}'."
    sheet.refuse(values.notna() & ~values.isin(measure.valid_range), column, f"is neither 0 nor 1. {remedy}")
    return values


def check_times(rows: pd.DataFrame, human: Human, measure: Measure, line_units: list[str]) -> None:
    """Warn of times in another unit, and of numbers that are not reading times. Excluded participants do not count.

    `line_units` says what each file's `line` counts, such as rows.
    """
    timed = rows.loc[
        rows["rt_ms"].notna() & ~rows["unwanted"], ["file", "line", "participant", "trial", "start", "rt_ms"]
    ]
    if not measure.is_time:
        _check_other_values(timed, measure)
        return
    positive = timed[timed["rt_ms"] > 0]
    _check_units(positive, human, measure, len(line_units))
    _check_stray_seconds(positive, measure, line_units)
    if len(timed) > 2 and timed["rt_ms"].nunique() == 1:
        log.warning(f"All times are {timed['rt_ms'].iloc[0]:,.6g} ms. {NAME_THE_TIMES}")
        return
    _check_variation(timed)
    _check_course_of_trials(timed, len(line_units))


def _check_other_values(rows: pd.DataFrame, measure: Measure) -> None:
    name_the_column = f"Check its column, which 'measure: {{name: {measure.name}, column: ...}}' names."
    if len(rows) > 2 and rows["rt_ms"].nunique() == 1:
        log.warning(f"All values of '{measure.name}' are {rows['rt_ms'].iloc[0]:,.6g}. {name_the_column}")
        return
    sizes = rows["rt_ms"].abs().groupby([rows["file"], rows["participant"]]).median()
    is_odd = ~sizes.between(*measure.plausible_median)
    if is_odd.any():
        whose = "" if is_odd.all() else f" in {_name_groups(is_odd, rows['file'].max() + 1)}"
        log.warning(
            f"The values of '{measure.name}'{whose} have a median size of {sizes[is_odd].median():,.3g}, so they "
            f"do not look like {measure.unit.name}. Convert them, or give the measure their 'unit'. {name_the_column}"
        )


def _check_units(timed: pd.DataFrame, human: Human, measure: Measure, file_count: int) -> None:
    lowest, highest = measure.plausible_median
    medians = timed.groupby(["file", "participant"])["rt_ms"].median()
    if human.rt_unit == "s":
        low_kind, low_remedy = "too short for reading times", "Check the column that was taken for rt_ms."
        high_kind, high_remedy = "like milliseconds, not seconds", "Remove 'rt_unit: s'."
    else:
        low_kind, low_remedy = "like seconds, or logs", "If they are seconds, set 'rt_unit: s'."
        high_kind, high_remedy = "like time stamps, not reading times", NAME_THE_TIMES
    if not (medians < lowest).all():
        lowest = _LOWEST_SINGLE_MEDIAN_MS
    for is_odd, kind, remedy in (
        (medians < lowest, low_kind, low_remedy),
        (medians > highest, high_kind, high_remedy),
    ):
        if not is_odd.any():
            continue
        if is_odd.all():
            log.warning(f"The median time is {timed['rt_ms'].median():,.6g} ms: the times look {kind}. {remedy}")
        else:
            log.warning(
                f"The times of {_name_groups(is_odd, file_count)} look {kind}: their median is "
                f"{medians[is_odd].median():,.6g} ms, and that of the others {medians[~is_odd].median():,.6g} ms. "
                "'rt_unit' applies to all the data, so convert these times, or leave them out with "
                "'exclude: {participants: [...]}'."
            )


def _name_groups(is_odd: pd.Series, file_count: int) -> str:
    """Name the files in which every participant is odd, and the odd participants of the other files."""
    whole_file = is_odd.groupby("file").transform("all")
    names = list(is_odd[is_odd & ~whole_file].index.unique("participant"))
    if whole_file.any():
        names.insert(0, name_files(is_odd[whole_file].index.unique("file"), file_count))
    return list_first_few(names)


def _check_stray_seconds(timed: pd.DataFrame, measure: Measure, line_units: list[str]) -> None:
    """One block or session in seconds hardly moves a participant's median. Odd medians have their own warning."""
    medians = timed.groupby(["file", "participant"])["rt_ms"].transform("median")
    timed = timed[medians >= measure.plausible_median[0]]
    tiny = timed["rt_ms"] < _LOWEST_SINGLE_MEDIAN_MS
    # Seconds have decimals, where a slip of the finger is usually a whole number of milliseconds.
    fractions = tiny & (timed["rt_ms"] % 1 != 0) & (timed["rt_ms"] < _LONGEST_USUAL_SECONDS)
    if tiny.mean() > _SHARE_OF_SLIPS or fractions.groupby(timed["participant"]).sum().max() >= _ENOUGH_FRACTIONS:
        file, line = timed.loc[tiny, ["file", "line"]].iloc[0]
        log.warning(
            f"{tiny.sum():,} times ({tiny.mean():.0%} of the times) are below {_LOWEST_SINGLE_MEDIAN_MS} ms, first in "
            f"{name_files([file], len(line_units))}, {line_units[file]} {line}. They may be seconds, or have a "
            "thousands separator that was read as a decimal mark. 'rt_unit' and 'decimal' apply to all the data, so "
            "convert these times in the file."
        )


def _check_variation(timed: pd.DataFrame) -> None:
    spread = timed[timed["participant"] != ""].groupby("participant")["rt_ms"].agg(["min", "max", "size"])
    constant = spread.index[(spread["min"] == spread["max"]) & (spread["size"] >= _ENOUGH_TIMES)]
    if len(constant):
        log.warning(
            f"The times of {list_first_few(constant)} are all equal. {NAME_THE_TIMES} Or else leave them out "
            "with 'exclude: {participants: [...]}'."
        )


def _check_course_of_trials(timed: pd.DataFrame, file_count: int) -> None:
    """Within a sentence, real times go up and down. Some programs log the sentence's time, or a clock."""
    ordered = timed.sort_values("start", kind="stable")
    steps = ordered.groupby(["participant", "trial"])["rt_ms"].diff().dropna()
    files = ordered["file"].loc[steps.index]
    for shows_pattern, finding in (
        (steps == 0, "are the same for all words of a trial, so they look like times of whole sentences"),
        (steps > 0, "rise from each word of a trial to the next, so they look like running totals"),
    ):
        by_file = shows_pattern.groupby(files).agg(["all", "size"])
        odd_files = by_file.index[by_file["all"] & (by_file["size"] >= _ENOUGH_TIMES)]
        if len(odd_files):
            log.warning(f"The times in {name_files(odd_files, file_count)} {finding}. {NAME_THE_TIMES}")
