"""Files with words but without sentences: the words are joined, unless they are only a part of a stimulus."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean

import numpy as np
import pandas as pd

from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.human.readers.reader import Source
from gardenpath.human.sentences import fragments
from gardenpath.human.sentences.fragments import Words
from gardenpath.human.sentences.stimuli import GIVE_THE_SENTENCES, Stimuli, explain_ambiguity, number_labels
from gardenpath.human.sentences.stimulus_files import LABELS, Labels, Stimulus
from gardenpath.human.settings import Human
from gardenpath.io.stretches import number_stretches

_USUAL_SHARE = 0.9


@dataclass
class _Text:
    """The words that one or more readings have in common."""

    labels: Labels
    words: Words
    gap: int | None  # the place among the words of the first one that does not follow its predecessor
    rows: list[int]  # for each word, the position in the sheet of a row that has it
    readings: int = 0
    stimulus: Stimulus | None = None
    is_rebuilt: bool = False


def fill_down_sentences(rows: pd.DataFrame, context: list[str]) -> None:
    """Give a trial's sentence to all its rows, if it is written only in the first, as in merged cells."""
    is_given = rows["sentence"] != ""
    if is_given.all() or not is_given.any() or (is_given & is_given.shift(fill_value=False)).mean() > 0.01:
        return
    filled = rows["sentence"].where(is_given).groupby(number_stretches(rows[context])).ffill()
    rows["sentence"] = filled.fillna("")


def rebuild_sentences(
    rows: pd.DataFrame, context: list[str], source: Source, human: Human, stimuli: Stimuli
) -> list[Stimulus]:
    """Fill in the empty cells of `sentence`, and set `stimulus` to a place in the returned list or else to -1."""
    lacking = rows[rows["sentence"] == ""]
    first_index = human.index_from if "word_index" in source.shown_roles else None
    texts, text_of_row = _collect_texts(lacking, context, first_index)
    candidates = stimuli.find_candidates(list(dict.fromkeys(text.labels for text in texts)))
    for text in texts:
        _choose_sentence(text, candidates[text.labels], source, human.joiner, stimuli)
    has_other_sentences = bool(stimuli.all) or len(lacking) < len(rows) / 2
    if not human.whole_sentences:
        is_rebuilt = np.array([text.is_rebuilt for text in texts])[text_of_row]
        _check_for_fragments(texts, lacking[is_rebuilt], source, human.joiner, has_other_sentences)
        is_unconfirmed = [text.is_rebuilt and human.joiner.join(text.words) not in stimuli.texts for text in texts]
        fragments.warn_of_missing_regions(lacking[np.array(is_unconfirmed)[text_of_row]], source)
    if not has_other_sentences:
        _refuse_gaps(texts, source)
    if any(text.is_rebuilt for text in texts):
        log.info("Sentences were rebuilt from their words.")

    found = list(dict.fromkeys(text.stimulus for text in texts if text.stimulus))
    places = {stimulus: place for place, stimulus in enumerate(found)}
    sentences = [_spell_sentence(text, human.joiner) for text in texts]
    rows.loc[lacking.index, "sentence"] = pd.array(sentences, "str").take(text_of_row)
    of_texts = np.array([places[text.stimulus] if text.stimulus else -1 for text in texts])
    rows.loc[lacking.index, "stimulus"] = of_texts[text_of_row]
    return found


def _spell_sentence(text: _Text, joiner: str) -> str:
    if text.stimulus:
        return text.stimulus.text
    return joiner.join(text.words) if text.is_rebuilt else ""


def _number_texts(rows: pd.DataFrame, context: list[str]) -> pd.Series:
    """Return a number for each item, if all its readings agree on its words, or else for each reading."""
    versions = rows[rows["word"] != ""].groupby([*LABELS, "index"])["word"].nunique()
    if (rows["item"] != "").all() and versions.max() == 1:
        return rows.groupby(LABELS).ngroup()
    if not rows.duplicated([*context, "index"]).any():
        return rows.groupby(context).ngroup()
    return number_stretches(rows[context].assign(restarts=(rows["index"].diff() <= 0).cumsum())) - 1


def _collect_texts(rows: pd.DataFrame, context: list[str], first_index: int | None) -> tuple[list[_Text], np.ndarray]:
    """Return the distinct texts, and the place of each row's text among them. A blank is no word, and no gap."""
    label_numbers, in_file = number_labels(rows)
    numbers = _number_texts(rows, context)
    words = rows[["index", "word"]].assign(text=numbers, labels=label_numbers, is_blank=rows["word"] == "")
    words = words.sort_values(["text", "index", "is_blank"]).drop_duplicates(["text", "index"])
    if first_index is None:
        first_index = min(words["index"].min(), 1)
    is_gap = (words["index"] != words.groupby("text").cumcount() + first_index).to_numpy()
    bounds = [*np.flatnonzero(words["text"].diff() != 0).tolist(), len(words)]
    spellings, labels = words["word"].tolist(), words["labels"].tolist()

    texts: dict[tuple[int, Words, int | None], _Text] = {}
    places: dict[tuple[int, Words, int | None], int] = {}
    place_of_number = []
    for start, end in pairwise(bounds):
        kept = [row for row in range(start, end) if spellings[row]] or [start]
        is_broken = is_gap[kept] if spellings[kept[0]] else np.array([True])
        gap = int(is_broken.argmax()) if is_broken.any() else None
        key = (labels[start], tuple(spellings[row] for row in kept), gap)
        if key not in texts:
            places[key] = len(texts)
            texts[key] = _Text(in_file[key[0]], key[1], gap, words.index[kept].tolist())
        texts[key].readings += 1
        place_of_number.append(places[key])
    return list(texts.values()), np.array(place_of_number)[numbers.to_numpy()]


def _choose_sentence(text: _Text, candidates: list[Stimulus], source: Source, joiner: str, stimuli: Stimuli) -> None:
    """Set the text's `stimulus` or `is_rebuilt`. If neither is set, its sentence is unknown."""
    joined = joiner.join(text.words)
    text.is_rebuilt = text.gap is None
    if text.is_rebuilt and not stimuli.given.intersection(candidates):
        # A suite need not be what was shown, so it is believed only where it completes a fragment.
        is_whole = fragments.looks_whole(text.words) or joined in stimuli.texts
        candidates = [] if is_whole else [each for each in candidates if _is_cut_from(joined, each.text)]
    fitting = [each for each in candidates if fragments.is_subsequence(*_split_both(joined, each.text))]
    if text.is_rebuilt:
        fitting = [each for each in fitting if _has_same_words(joined, each.text)] or fitting
        fitting = [each for each in fitting if each.text == joined] or fitting
    if len(fitting) > 1:
        if not joined:  # the file has no words, and its other rows have their sentences
            return
        if text.is_rebuilt and all(_is_start_of(joined, each.text) for each in fitting):
            return  # a maze that stopped before the conditions differ: the context is the same in all of them
        raise explain_ambiguity(source.sheet.describe_place(text.rows[0]), text.labels, fitting)
    if fitting or len(candidates) == 1:  # words that do not fit are reported when they are located
        text.stimulus, text.is_rebuilt = (fitting or candidates)[0], False


def _split_both(part: str, whole: str) -> tuple[list[str], list[str]]:
    has_spaces = " " in whole
    return (
        fragments.split_into_tokens(part, has_spaces=has_spaces),
        fragments.split_into_tokens(whole, has_spaces=has_spaces),
    )


def _has_same_words(part: str, whole: str) -> bool:
    part_tokens, whole_tokens = _split_both(part, whole)
    return part_tokens == whole_tokens


def _is_start_of(part: str, whole: str) -> bool:
    part_tokens, whole_tokens = _split_both(part, whole)
    return whole_tokens[: len(part_tokens)] == part_tokens


def _is_cut_from(part: str, whole: str) -> bool:
    """Return whether the part is an unbroken stretch of the whole, and shorter."""
    part_tokens, whole_tokens = _split_both(part, whole)
    return len(part_tokens) < len(whole_tokens) and f" {' '.join(part_tokens)} " in f" {' '.join(whole_tokens)} "


def _check_for_fragments(
    texts: list[_Text], rows: pd.DataFrame, source: Source, joiner: str, has_other_sentences: bool
) -> None:
    """Take back the rebuilt sentences if they are fragments, or stop if the file then has no sentence at all."""
    rebuilt = [text for text in texts if text.is_rebuilt]
    if not rebuilt:
        return
    words = [text.words for text in rebuilt]
    proof = fragments.find_proof(words, source, rows)
    if proof and not has_other_sentences:
        raise GardenpathError(
            f"{source.sheet.describe_place(rebuilt[0].rows[0])}: words such as {quote_excerpt(joiner.join(words[0]))} "
            f"seem to be only parts of their sentences, since {proof}. {GIVE_THE_SENTENCES} "
            f"{fragments.CONFIRM_THE_SENTENCES}"
        )
    lacks_context = [not _is_start_of(joiner.join(text.words), text.stimulus.text) for text in texts if text.stimulus]
    if proof or (lacks_context and mean(lacks_context) > 0.5):
        for text in rebuilt:
            text.is_rebuilt = fragments.looks_whole(text.words)
        return
    fragments.warn_of_signs(words, source, joiner)
    if "word_index" not in source.roles:
        readings: Counter[tuple[Labels, Words]] = Counter()
        for text in rebuilt:
            readings[text.labels, text.words] += text.readings
        fragments.warn_of_missing_rows(readings, joiner)
        if "trial" not in source.shown_roles or "trial" not in rows:
            fragments.warn_of_joined_sentences(list(readings), joiner)


def _refuse_gaps(texts: list[_Text], source: Source) -> None:
    for text in texts:
        if text.gap is not None:
            raise GardenpathError(
                f"{source.sheet.describe_place(text.rows[text.gap])}: no sentence is given, and it cannot be rebuilt "
                f"because a word at or before {quote_excerpt(text.words[text.gap])} is missing. The file needs a "
                f"column 'sentence', or stimuli. {GIVE_THE_SENTENCES}"
            )


def drop_blank_tokens(rows: pd.DataFrame, source: Source) -> pd.DataFrame:
    """Drop the rows of a blank screen within a sentence, and close the gap that it leaves in the index.

    A row without its word is such a blank only if the other positions' words make up the whole sentence.
    """
    is_blank = (rows["word"] == "") & (rows["sentence"] != "")
    if "word" not in source.roles or not is_blank.any():
        return rows
    affected = rows[rows["sentence"].isin(rows.loc[is_blank, "sentence"].unique())]
    stimulus = [*LABELS, "sentence"]
    words = affected[affected["word"] != ""].drop_duplicates([*stimulus, "index"]).sort_values("index")
    joined = words.groupby(stimulus)["word"].agg("".join).reset_index()
    is_complete = [
        fragments.split_into_tokens(word, has_spaces=False) == fragments.split_into_tokens(text, has_spaces=False)
        for word, text in zip(joined["word"], joined["sentence"], strict=True)
    ]
    in_complete = pd.MultiIndex.from_frame(affected[stimulus]).isin(
        pd.MultiIndex.from_frame(joined[is_complete][stimulus])
    )
    has_word = (affected["word"] != "").groupby([affected[name] for name in (*stimulus, "index")]).transform("any")
    is_dropped = in_complete & ~has_word
    if not is_dropped.any():
        return rows
    positions = affected.assign(dropped=is_dropped).groupby([*stimulus, "index"])["dropped"].any()
    shifts = positions.groupby(level=stimulus).cumsum().rename("shift")
    rows.loc[affected.index, "index"] -= affected.join(shifts, on=[*stimulus, "index"])["shift"]
    log.warning(
        f"{is_dropped.sum():,} row(s) have a position but no word, first in {source.sheet.unit} "
        f"{affected.loc[is_dropped, 'line'].iloc[0]}. They were taken for blank screens and left out. If a word was "
        "lost there, as 'null' or 'None' can be when a file is saved, put it back."
    )
    return rows.drop(index=affected.index[is_dropped])


def disown_shifted_readings(rows: pd.DataFrame, index_from: int) -> None:
    """Take the stimulus away from a reading whose words stand elsewhere in it than the file's true index says.

    Such a participant saw another version of the sentence. The index is true if nearly all readings fit it.
    """
    if (rows["stimulus"] < 0).all():
        return
    firsts = rows[rows["start"] >= 0].sort_values("index").drop_duplicates("run")
    openings = zip(firsts["sentence"].tolist(), firsts["start"].tolist(), strict=True)
    is_shifted = firsts["index"] - index_from != [text.count(" ", 0, start) for text, start in openings]
    if is_shifted.mean() <= 1 - _USUAL_SHARE:
        disowned = rows["run"].isin(firsts.loc[is_shifted & (firsts["stimulus"] >= 0), "run"])
        rows.loc[disowned, ["start", "end", "stimulus"]] = -1
        rows.loc[disowned, "sentence"] = ""
