"""Every format of results files that gardenpath reads."""

from dataclasses import replace

from gardenpath.errors import GardenpathError
from gardenpath.human.readers.columns import list_names_of_times, warn_of_rival_participants
from gardenpath.human.readers.dmdx import DMDX
from gardenpath.human.readers.eye_tracking import EYE_TRACKING
from gardenpath.human.readers.ibex import IBEX
from gardenpath.human.readers.jspsych import JSPSYCH
from gardenpath.human.readers.linger import LINGER
from gardenpath.human.readers.magpie import MAGPIE
from gardenpath.human.readers.natural_stories import NATURAL_STORIES_MAZE
from gardenpath.human.readers.programs import PROGRAMS
from gardenpath.human.readers.reader import Content, Reader, Source
from gardenpath.human.readers.tidy_table import TIDY_TABLE
from gardenpath.human.readers.unrecognised import refuse_other_kinds_of_file
from gardenpath.human.readers.wide import WIDE_TABLE
from gardenpath.io.sheets import fold_name
from gardenpath.io.sheets.alterations import warn_of_altered_words, warn_of_rounded_identifiers
from gardenpath.io.sheets.workbooks import is_workbook

# The first reader that recognises a file reads it. The tidy table asks for the least evidence, so it comes last.
READERS: list[Reader] = [
    IBEX,
    DMDX,
    LINGER,
    JSPSYCH,
    MAGPIE,
    NATURAL_STORIES_MAZE,
    WIDE_TABLE,  # any program may have written one, so it comes before their logs with a row per word
    *PROGRAMS,
    EYE_TRACKING,
    TIDY_TABLE,
]


def read_source(content: Content) -> Source:
    """Read a file in its format. If it has none, the reader of tidy tables explains what the file lacks."""
    # A program's log of fixations also has that program's usual columns.
    readers = [EYE_TRACKING, *READERS] if content.human.names_eye_movements else READERS
    reader = next((reader for reader in readers if reader.recognises(content)), None)
    if reader is None:
        refuse_other_kinds_of_file(content)
        reader = TIDY_TABLE
    if content.human.names_eye_movements and reader not in (EYE_TRACKING, WIDE_TABLE, TIDY_TABLE):
        raise GardenpathError(
            f"{content.path} holds key presses ({reader.name}), and 'measure' names a measure of eye movements. "
            "Remove 'measure', or give the eye-tracking data."
        )
    source = reader.read(content, content.human)
    _check_column_of_measure(source, content, reader)
    if source.sheet.worksheet is None and is_workbook(content.data):  # it was read as a log, from the chosen sheet
        source = replace(source, sheet=replace(source.sheet, worksheet=content.human.sheet))
    if "word" in source.roles:
        warn_of_altered_words(source.sheet, [source.roles["word"]], content.label)
    if "participant" in source.roles:
        warn_of_rounded_identifiers(source.sheet, source.roles["participant"], content.label)
        if reader is not IBEX and "participant" not in content.human.columns:  # Ibex itself tells people apart
            warn_of_rival_participants(source.sentence_rows or source.sheet, source.roles)
    return replace(source, format=source.format or reader.name)


def _check_column_of_measure(source: Source, content: Content, reader: Reader) -> None:
    """Stop if the study measures something other than key presses, and the reader has taken its format's own times."""
    human = content.human
    if not human.measure or human.named_task or source.responses is not None:
        return
    if fold_name(source.roles["rt_ms"]) not in map(fold_name, list_names_of_times(human)):
        name = human.measure[0].name
        raise GardenpathError(
            f"{content.path} holds key presses ({reader.name}), and their times are not the measure '{name}'. Name its "
            f"column with 'measure: {{name: {name}, column: ...}}', or remove 'measure'."
        )
