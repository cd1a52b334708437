"""The warnings of a study as its user reads them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from gardenpath.prose import join_with_and


def label_message(message: str, measure: str | None) -> str:
    return f"[{measure}] {message}" if measure else message


def merge_notes_of_measures(notes_of_measure: Mapping[str, Sequence[str]]) -> list[str]:
    """A warning that every measure has is given once, without a measure's name."""
    notes = [
        (note, note.removeprefix(label_message("", name))) for name, each in notes_of_measure.items() for note in each
    ]
    counts = Counter(bare for _, bare in notes)
    return list(dict.fromkeys(bare if counts[bare] == len(notes_of_measure) else note for note, bare in notes))


def merge_notes_of_models(notes: Iterable[str], models: Sequence[str]) -> list[str]:
    """Give a warning once if several models have it, so that a grid's many copies do not hide the other warnings.

    A model's warning has the form `model: text`, and may begin with `[measure] `.
    """
    # Longer names are tried first, since a name may itself hold a colon.
    names = "|".join(re.escape(model) for model in sorted(models, key=len, reverse=True))
    note_of_model = re.compile(rf"(?P<measure>|\[.*?\] )(?P<model>{names}): (?P<text>.*)", re.DOTALL)
    matches = {note: note_of_model.fullmatch(note) for note in notes}
    models_of_warning: dict[tuple[str, str], list[str]] = defaultdict(list)
    for match in matches.values():
        if match:
            models_of_warning[match["measure"], match["text"]].append(match["model"])
    merged = []
    for note, match in matches.items():
        if match:
            named = _name_models(models_of_warning[match["measure"], match["text"]], len(models))
            merged.append(f"{match['measure']}{named}: {match['text']}")
        else:
            merged.append(note)
    return list(dict.fromkeys(merged))


def _name_models(named: Sequence[str], model_count: int) -> str:
    if len(named) == 1:
        return named[0]
    return "For every model" if len(named) == model_count else f"For each of {join_with_and(named)}"
