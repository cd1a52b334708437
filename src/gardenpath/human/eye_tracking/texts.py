"""Which trials showed the same text, and what the table and the stimuli say about each such text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gardenpath.human.eye_tracking.recordings import Recording
from gardenpath.human.eye_tracking.scanpaths import OFF_TEXT
from gardenpath.human.sentences.stimuli import Stimuli
from gardenpath.human.sentences.stimulus_files import LABELS, Labels, Stimulus, split_at_bars
from gardenpath.human.settings import Human
from gardenpath.io.sheets.sheet import BLANKS, MISSING
from gardenpath.text import check_length


@dataclass
class Text:
    """What was on the screen in some trials.

    Attributes:
        labels: Its suite, item and condition, as the table gives them.
        row: The position in the sheet of one of its rows, for messages.
        sentence: Its words, if the table has a column of sentences.
        area_count: The number of its areas, if the table states that, or else 0.
        words: The label of each area that the table has a row for. It is empty if the table has no labels.
        regions: The region of each of those areas. It is empty if the table has none.
        candidates: The stimuli that it may be.
    """

    labels: Labels
    row: int
    sentence: str
    area_count: int
    words: dict[int, str] = field(default_factory=dict)
    regions: dict[int, str] = field(default_factory=dict)
    candidates: list[Stimulus] = field(default_factory=list)


def describe_trials(recording: Recording, factors: Sequence[str]) -> pd.DataFrame:
    """Return a row for each trial, with the position in the sheet of its first `row`, and what tells its text.

    `factors` are further columns that may tell apart the versions of an item.
    """
    rows = recording.rows.sort_values("area", key=lambda area: area == OFF_TEXT, kind="stable")
    firsts = rows.drop_duplicates("trial").sort_values("trial")
    first_rows = recording.select_rows(firsts.index.to_numpy())
    trials = pd.DataFrame({role: first_rows.read_labels(role) for role in (*LABELS, "sentence", "participant")})
    trials[LABELS] = trials[LABELS].replace(list(BLANKS), "")
    for column in filter(None, (recording.sheet.find([name]) for name in factors)):
        trials[f"factor {column}"] = first_rows.sheet.read_labels(column).array
    trials["area_count"] = 0
    if "area_count" in recording.roles:
        trials["area_count"] = first_rows.sheet.read_numbers(recording.roles["area_count"]).fillna(0).array
    return trials.assign(row=firsts.index).set_axis(firsts["trial"].to_numpy())


def collect_texts(
    recording: Recording, trials: pd.DataFrame, human: Human, stimuli: Stimuli
) -> tuple[list[Text], pd.Series]:
    """Return the distinct texts, and the place among them of each trial's text."""
    areas = recording.rows[["trial", "area"]].assign(word=recording.read_words())
    regions = recording.read_labels("region")
    areas["region"] = regions.mask(regions.str.lower().isin(MISSING))
    areas = areas[areas["area"] != OFF_TEXT]
    text_of_trial = _number_texts(trials, areas, can_be_confirmed="word" in recording.roles or bool(stimuli.all))

    firsts = trials[~text_of_trial.duplicated()]
    texts = [
        Text(Labels(suite, item, condition), row, sentence, int(count))
        for suite, item, condition, row, sentence, count in firsts[
            [*LABELS, "row", "sentence", "area_count"]
        ].itertuples(index=False)
    ]
    areas["text"] = areas["trial"].map(text_of_trial)
    areas = areas.groupby(["text", "area"])[["word", "region"]].first().fillna("").reset_index()
    for number, area, word, region in zip(
        *(areas[name].tolist() for name in ("text", "area", "word", "region")), strict=True
    ):
        texts[number].words[area] = word
        texts[number].regions[area] = region
    _add_candidates(texts, recording, human, stimuli)
    return texts, text_of_trial


def _number_texts(trials: pd.DataFrame, areas: pd.DataFrame, *, can_be_confirmed: bool) -> pd.Series:
    """Trials with the same labels share a text, unless their areas' words or regions differ.

    Without words or stimuli, nothing could show that an item has versions of several lengths.
    """
    keys = list(trials.columns.drop(["row", "participant"]))
    number = trials.groupby(keys, sort=False).ngroup()
    versions = areas.assign(text=areas["trial"].map(number)).groupby(["text", "area"])[["word", "region"]].nunique()
    in_conflict = versions[(versions > 1).any(axis="columns")].index.get_level_values("text")
    is_named = (trials["sentence"] != "") | ((trials["item"] != "") & can_be_confirmed)
    own_number = np.where(is_named & ~number.isin(in_conflict), number, -1 - np.arange(len(trials)))
    return pd.Series(pd.factorize(own_number)[0], trials.index)


def _add_candidates(texts: list[Text], recording: Recording, human: Human, stimuli: Stimuli) -> None:
    by_sentence: dict[str, list[Stimulus]] = {}
    for stimulus in stimuli.all:
        by_sentence.setdefault(stimulus.text, []).append(stimulus)
    by_labels = stimuli.find_candidates(list(dict.fromkeys(text.labels for text in texts)))
    for text in texts:
        text.candidates = by_labels[text.labels]
        if text.sentence:
            check_length(text.sentence, recording.sheet.describe_place(text.row))
            text.sentence, regions = split_at_bars(text.sentence, human.joiner)
            own = Stimulus(text.labels, text.sentence, regions)
            same = [each for each in (*text.candidates, *by_sentence.get(own.text, ())) if each.text == own.text]
            text.candidates = [own if regions or not same else same[0]]
        elif not text.candidates:
            text.candidates = by_sentence.get(human.joiner.join(text.words.values()), [])[:1]
        stimuli.were_used |= any(candidate in stimuli.given for candidate in text.candidates)
