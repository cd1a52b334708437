"""What is said, once all files are read, about unknown or doubtful sentences and settings that were not needed."""

import pandas as pd

from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.human.readers.dmdx import DMDX
from gardenpath.human.readers.reader import Source
from gardenpath.human.sentences.stimuli import GIVE_THE_SENTENCES, Stimuli, number_labels
from gardenpath.human.settings import Human
from gardenpath.labels import list_first_few
from gardenpath.text import is_written_without_spaces

_WHY_IDLE = {
    "stimuli": "no row that lacks its sentence has one of their items and conditions",
    "index_counts": "the files have their words",
    "whole_sentences": "no sentence is rebuilt from its words",
    "allow_gaps": "no natural text lacks a word",
    "item_code": "no file is from DMDX",
    "skips": "no file holds the eye movements of single trials",
    "areas": "no file holds the eye movements of single trials",
    "fixation_ms": "no file holds fixations",
}
_ROLES_OF_EYE_TRACKING = ("area", "duration", "skipped")
_SPLIT_THE_CODES = (
    " If DMDX's codes also hold the condition, give their pattern as in 'item_code: CIIWW' (--item-code)."
)


def check_unknown_sentences(rows: pd.DataFrame, human: Human, stimuli: Stimuli, used: set[str]) -> None:
    """Warn of the rows that have no sentence. Stop if there are stimuli and they gave none at all."""
    unknown = rows[rows["sentence"] == ""]
    codes = _SPLIT_THE_CODES if "item_code" in used and not human.item_code else ""
    if len(unknown) == len(rows):
        if not stimuli.all:
            log.warning(f"The files have no words, and a study needs them. {GIVE_THE_SENTENCES}")
            return
        raise GardenpathError(
            f"{human.source[0]} lacks its sentences, and the stimuli have none of them. The data start with "
            f"{number_labels(unknown.head(1))[1][0].describe()}. {stimuli.describe_labels()}{codes} Spell them alike, "
            f"or name the right 'columns'. {GIVE_THE_SENTENCES}"
        )
    unknown = unknown[unknown["selected"] & ~unknown["practice"]]
    if not unknown.empty:
        listing = list_first_few((labels.describe() for labels in number_labels(unknown)[1]), "; ")
        if "text" in rows:
            listing = list_first_few((f"text '{name}'" for name in unknown["text"].unique()), "; ")
        log.warning(
            f"{len(unknown):,} of {len(rows):,} responses cannot be analysed, since no stimulus gives their sentence: "
            f"{listing}. If they are fillers, add their sentences under 'stimuli' (--stimuli). If not, check that "
            f"their items, conditions and words are those of the stimuli.{codes}"
        )


def warn_of_spaces_in_unspaced_script(rows: pd.DataFrame) -> None:
    """Warn if most sentences are in a script such as Chinese, and yet have spaces between their words."""
    sentences = rows["sentence"].unique().tolist()
    spaced = [sentence for sentence in sentences if " " in sentence and is_written_without_spaces(sentence)]
    if len(spaced) > len(sentences) / 2 and not _are_most_words_joined(rows):
        log.warning(
            f"Sentences such as {quote_excerpt(spaced[0])} are scored with their spaces, which their script does not "
            "put between words. If the model should see none, set 'joiner: \"\"', or take the spaces out of the "
            "file's sentences."
        )


def _are_most_words_joined(rows: pd.DataFrame) -> bool:
    """Return whether most words have no space before them. Thai, for one, rightly has spaces between its clauses."""
    later_words = rows.loc[rows["start"] > 0, ["sentence", "start"]].drop_duplicates()
    n_joined = sum(sentence[start - 1] != " " for sentence, start in later_words.itertuples(index=False))
    return bool(n_joined > len(later_words) / 2)


def list_used_settings(source: Source) -> set[str]:
    """Return the settings that this file needs and others do not."""
    used = set()
    cells, roles = source.sheet.cells, source.roles
    if "word" not in roles and "text" not in roles:
        used.add("index_counts")
    elif "word" not in roles:
        return used
    elif "sentence" not in roles or cells[roles["sentence"]].isin(["", *cells[roles["word"]].unique()]).any():
        used.add("whole_sentences")
    if source.format.startswith(DMDX.name):
        used.add("item_code")
    if source.eye_summary:
        used |= {"skips", "areas"}
        if "fixations" in source.eye_summary:
            used.add("fixation_ms")
    if source.columns_used and "word" not in source.columns_used:
        used.add("index_counts")
    return used


def warn_of_idle_settings(human: Human, stimuli: Stimuli, used: set[str]) -> None:
    for name in human.find_changed(_WHY_IDLE):
        if name not in used and not (name == "stimuli" and stimuli.were_used):
            log.warning(f"'{name}' has no effect, since {_WHY_IDLE[name]}. Leave it out.")
    for role in _ROLES_OF_EYE_TRACKING:
        if role in human.columns and "areas" not in used:
            log.warning(f"'columns: {role}' has no effect, since {_WHY_IDLE['areas']}. Leave it out.")
