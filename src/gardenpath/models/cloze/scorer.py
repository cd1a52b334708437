"""Cloze norms, looked up by the words before each word. No column of respondents is ever read."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gardenpath.errors import GardenpathError, log
from gardenpath.io.files import compute_checksum
from gardenpath.io.sheets import Sheet, read_sheet, warn_if_sheet_is_idle
from gardenpath.models.cloze.norms import count_completions, smooth_probabilities
from gardenpath.models.cloze.places import Place, fold_context, fold_sentence, fold_word, place_rows
from gardenpath.models.cloze.settings import Cloze
from gardenpath.models.protocol import ModelInfo, Tokens, create_tokens
from gardenpath.stimuli import column_names
from gardenpath.text import Sentence

_JOINED_CONTEXT = "(the words before the gap)"
_USUAL_NAMES = {
    **column_names.USUAL_NAMES,
    "word": (*column_names.USUAL_NAMES["word"], "target", "target_word"),
    "context": ("context", "preamble", "prefix", "fragment", "sentence_fragment", "frame", "sentence_frame", "stem"),
    "response": ("response", "completion", "continuation", "answer"),
    "probability": ("cloze", "cloze_probability", "cloze_prob", "cloze_p", "probability", "prob"),
    "count": ("count", "cloze_count", "response_count"),
    "total": ("total_response_count", "total_responses", "n_responses", "n_respondents", "respondents", "cloze_total"),
}


class ClozeModel:
    """A file of cloze norms that answers as a model does. A word without norms has no value."""

    def __init__(self, spec: Cloze) -> None:
        path = Path(spec.source)
        known = [
            *(name for names in _USUAL_NAMES.values() for name in names),
            *map(str, spec.columns.values()),
            *spec.context_columns,
        ]
        sheet = read_sheet(path, known, spec.sheet).with_decimal(spec.decimal)
        warn_if_sheet_is_idle(spec.sheet, sheet)
        sheet = _join_context(sheet, spec)
        roles = _find_roles(sheet, spec)
        sheet = _drop_rows_without_text(sheet, roles, spec.name)
        read_norms = count_completions if "response" in roles else smooth_probabilities
        norms = read_norms(sheet, roles, place_rows(sheet, roles, spec.index_from), spec)
        if not norms.gaps:
            raise GardenpathError(f"{path} gives no word a cloze value. Name its columns under 'columns'.")
        self.gaps = norms.gaps
        self.context_lengths = {place.offset for place in self.gaps} if "context" in roles else None
        self.info: ModelInfo = {
            "family": spec.type,
            "source": path.name,
            "content": f"sha256:{compute_checksum(path)}",
            "smoothing": norms.rule,
        }

    def score(self, sentences: Sequence[Sentence]) -> list[Tokens]:
        return [self._look_up(sentence) for sentence in sentences]

    def _look_up(self, sentence: Sentence) -> Tokens:
        tokens, whole = create_tokens(sentence.spans), fold_sentence(sentence.text)
        letters, offset, position = fold_context(sentence.text), 0, 0
        for index, (start, end) in enumerate(sentence.spans):
            offset, position = offset + len(fold_context(sentence.text[position:start])), start
            if self.context_lengths is None:
                gap = self.gaps.get(Place(whole, offset))
            else:  # Looking at the length first spares a long text the copying of each of its beginnings.
                gap = self.gaps.get(Place(letters[:offset], offset)) if offset in self.context_lengths else None
            if gap and (word := fold_word(sentence.text[start:end])):
                tokens["bits"][index] = 0.0 - math.log2(gap.probabilities.get(word, gap.of_other_words))
        return tokens


def _join_context(sheet: Sheet, spec: Cloze) -> Sheet:
    if not spec.context_columns:
        return sheet
    first, *others = (sheet.cells[sheet.require(name, "'context'")].replace("NA", "") for name in spec.context_columns)
    joined = first.str.cat(others, sep=" ").str.strip() if others else first
    return replace(sheet, cells=sheet.cells.assign(**{_JOINED_CONTEXT: joined}))


def _find_roles(sheet: Sheet, spec: Cloze) -> dict[str, str]:
    """Return the columns that say where each word stands, and those that say how often it was guessed."""
    chosen = {str(role): str(name) for role, name in spec.columns.items()}
    if spec.context_columns:
        chosen["context"] = _JOINED_CONTEXT
    roles = sheet.assign_roles(_USUAL_NAMES, chosen)
    name_them = f"in the entry of '{spec.name}'."

    def choose(kept: str, *dropped: str) -> None:
        for role in dropped:
            if role in chosen:
                raise GardenpathError(f"There cannot be columns for both '{kept}' and '{role}'. Remove one {name_them}")
            roles.pop(role, None)

    if "context" in chosen or ("context" in roles and not {"sentence", "word_index"} <= roles.keys()):
        choose("context", "sentence", "word_index")
        spec.refuse_changed(["index_from"], "its words are placed by their context")
    elif {"sentence", "word_index"} <= roles.keys():
        choose("sentence", "context")
    else:
        remedy = f"Set 'columns: {{context: ...}}', or 'columns: {{sentence: ..., word_index: ...}}', {name_them}"
        raise sheet.explain_missing_column("the words before each gap", remedy)

    if "probability" in chosen:
        choose("probability", "response", "count")
    elif "response" in chosen or "count" in chosen:
        choose("response" if "response" in chosen else "count", "probability")
    if "probability" in roles and "response" in roles:
        raise GardenpathError(
            f"{sheet.path} has both the responses '{roles['response']}' and the probabilities "
            f"'{roles['probability']}'. Choose with 'columns: {{response: ...}}' or 'columns: {{probability: ...}}' "
            f"{name_them}"
        )
    if not {"response", "probability", "count"} & roles.keys():
        remedy = f"Name the column of each response, probability or count under 'columns' {name_them}"
        raise sheet.explain_missing_column("responses or cloze probabilities", remedy)
    if "context" in roles and not {"word", "response"} & roles.keys():
        raise sheet.explain_missing_column("the word in each gap", f"Set 'columns: {{word: ...}}' {name_them}")
    return roles


def _drop_rows_without_text(sheet: Sheet, roles: dict[str, str], name: str) -> Sheet:
    """A row of an instruction has no text. It must not count as a guess at the first word of every sentence."""
    has_text = ~sheet.cells[roles.get("context") or roles["sentence"]].isin(["", "NA"])
    if not has_text.all():
        log.warning(f"{name}: {(~has_text).sum():,} of {len(has_text):,} rows have no text, and were left out.")
    if not has_text.any():
        raise GardenpathError(f"{sheet.path} has no row with a text. Name the right column under 'columns'.")
    return replace(sheet, cells=sheet.cells[has_text])
