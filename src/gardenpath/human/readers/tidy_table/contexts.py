"""Tables in which only a target word has a row, and other columns hold the words before it."""

from dataclasses import replace

from gardenpath.errors import GardenpathError
from gardenpath.human.settings import Human
from gardenpath.io.sheets import Sheet
from gardenpath.io.sheets.sheet import MISSING

JOINED_SENTENCE, _WORD_INDEX = "(context and word)", "(words of the context)"


def join_context_and_word(sheet: Sheet, roles: dict[str, str], human: Human) -> tuple[Sheet, dict[str, str]]:
    """Return the table with a sentence and a word index for each row. The sentence ends with the row's word."""
    if "word" not in roles:
        raise GardenpathError(
            f"{sheet.path}: 'context' needs the word that follows it. Name its column in 'columns: {{word: ...}}'."
        )
    columns = [sheet.require(name, "'context'") for name in human.context]
    words = sheet.cells[roles["word"]]
    context = sheet.cells[columns[0]]
    for column in columns[1:]:
        context = context + " " + sheet.cells[column]
    lacks_context = sheet.cells[columns].apply(lambda cells: cells.str.lower().isin(MISSING)).all(axis=1)
    problem = "lacks the word or its context. Fill it in, or delete the row."
    sheet.refuse((words == "") | (lacks_context & (words == "NA")), roles["word"], problem)
    sheet.refuse((sheet.cells[columns] == "NA").any(axis=1), columns[0], problem)
    cells = sheet.cells.assign(
        **{
            JOINED_SENTENCE: (context + " " + words).str.split().str.join(human.joiner).astype("str"),
            _WORD_INDEX: (context.str.split().str.len() + 1).astype("str"),
        }
    )
    return replace(sheet, cells=cells), roles | {"sentence": JOINED_SENTENCE, "word_index": _WORD_INDEX}
