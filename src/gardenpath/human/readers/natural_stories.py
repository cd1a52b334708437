"""The Maze data on Natural Stories, as Michaelov et al. (2024) published them: with positions, and without words."""

from dataclasses import replace

import pandas as pd

from gardenpath.errors import GardenpathError
from gardenpath.human.readers.columns import get_chosen_columns
from gardenpath.human.readers.reader import Content, Reader, Source
from gardenpath.human.readers.tidy_table import separate_questions
from gardenpath.human.settings import Human
from gardenpath.io.sheets import Sheet, read_sheet

_COLUMNS = ["rt", "wlen", "unigramsurp", "subject", "docid", "sentid", "sentpos"]
# This file lists every word but the first of each story, and so says how long each sentence is.
_ALL_POSITIONS = "futrell_2018_dl.surprisal.EleutherAI__pythia-160m.causal.output"
_PLACE = ["sentid", "sentpos"]


def _has_its_columns(content: Content) -> bool:
    return content.data.startswith("\t".join(_COLUMNS).encode())


def _read_responses(content: Content, human: Human) -> Source:
    """Add the `story` and the `zone` by which the corpus itself numbers its words."""
    sheet, path = content.require_table(), content.path.with_name(_ALL_POSITIONS)
    if not path.is_file():
        raise GardenpathError(f"{content.path} does not say which word each row is. Use 'human: natural-stories-maze'.")
    listing = read_sheet(path, _COLUMNS)
    words = _read_places(listing).assign(docid=listing.cells["docid"]).sort_values(_PLACE)
    words["story"] = pd.factorize(words["docid"])[0] + 1
    words["zone"] = words.groupby("story").cumcount() + 2
    found = _read_places(sheet).join(words.set_index(_PLACE), on=_PLACE, validate="many_to_one")
    sheet.refuse(found["docid"] != sheet.cells["docid"], "sentpos", f"is no position that {path.name} lists.")
    cells = sheet.cells.assign(story=found["story"].astype("str"), zone=found["zone"].astype("str"))
    usual = {"participant": "subject", "text": "story", "sentence_number": "sentid", "word_index": "zone"}
    sheet = replace(sheet, cells=cells)
    chosen = get_chosen_columns(human)
    return replace(separate_questions(sheet, sheet.assign_roles({}, usual | {"rt_ms": "rt"} | chosen)), task="maze")


def _read_places(sheet: Sheet) -> pd.DataFrame:
    return pd.DataFrame({name: sheet.read_integers(name) for name in _PLACE})


NATURAL_STORIES_MAZE = Reader(name="Natural Stories Maze", recognises=_has_its_columns, read=_read_responses)
