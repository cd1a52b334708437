"""Giving each row of all files its text, and its place in that text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import mean

import numpy as np
import pandas as pd

from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.human.sentences.fragments import CONFIRM_THE_SENTENCES, looks_whole
from gardenpath.human.settings import Human
from gardenpath.human.texts.columns import MOST_WORDS_OF_A_SENTENCE
from gardenpath.human.texts.files import Text, read_texts
from gardenpath.human.texts.matching import Match, Shown, count_fitting_words, match_words
from gardenpath.labels import fold_label, list_first_few
from gardenpath.stimuli.alignment import NOWHERE
from gardenpath.text import MISSING_WORD, Sentence, check_length, normalise_spaces

_GIVE_THE_TEXTS = "Give the texts with 'stimuli' under 'human' (--stimuli), as a folder of text files or as a table."
_DISTINCT = ["text", "index", "word"]
_FEWEST_REPEATED_NUMBERS = 5  # Fewer are likelier to be misspelt words than another screen.

DescribePlace = Callable[[pd.Series], str]  # gives the file and the line of a row


@dataclass(frozen=True)
class Placement:
    base: int  # the number of a text's first word in the data
    line_starts: dict[str, tuple[int, ...]]  # by each text's content, as far as the stimuli show them
    used_settings: set[str]


def place_in_texts(rows: pd.DataFrame, human: Human, base: int | None, describe_place: DescribePlace) -> Placement:
    """Set the `sentence`, `start` and `end` of rows that have only a `text`, an `index` and perhaps a `word`.

    `base` is the index of a text's first word, or None if the data must show it.
    """
    rows["is_used"] = rows["selected"] & ~(rows["practice"] & bool(human.exclude.practice))
    _count_through_sentences(rows, describe_place)
    _count_within_texts(rows)
    distinct_of_row = rows.groupby(_DISTINCT, sort=False).ngroup().to_numpy()
    distinct = rows.iloc[np.unique(distinct_of_row, return_index=True)[1]].reset_index(drop=True)
    distinct["is_used"] = rows["is_used"].groupby(distinct_of_row).any().to_numpy()
    distinct["word"] = distinct["word"].map(normalise_spaces)
    by_text = {str(name): words for name, words in distinct.sort_values("index").groupby("text", sort=False)}

    given = _find_given_texts(human, list(by_text))
    if base is None:
        base = _infer_base(by_text, given, human)
    contents: dict[str, str] = {}
    spans = np.full((len(distinct), 2), -1)
    shifted = {}
    for name, words in by_text.items():
        if name in given:
            contents[name], match = given[name].content, _match_text(given[name], words, base)
        else:
            contents[name], match = _rebuild_text(words, base, human, describe_place, may_be_unknown=bool(given))
        spans[words.index] = match.spans
        if match.first_shifted:
            shifted[name] = match.first_shifted

    distinct["sentence"] = _encode_texts(distinct["text"], contents)
    rows["sentence"] = distinct["sentence"].array.take(distinct_of_row)
    rows[["start", "end"]] = spans[distinct_of_row]
    _check_mismatches(rows, base, human, describe_place)
    _warn_of_shifts(shifted)
    rebuilt = {name: content for name, content in contents.items() if name not in given and content}
    has_gaps = _check_rebuilt_texts(rebuilt, human)
    del rows["is_used"]
    used_settings = {"stimuli"} if given else set()
    if has_gaps:
        used_settings.add("allow_gaps")
    return Placement(base, {text.content: text.line_starts for text in given.values()}, used_settings)


def _encode_texts(names: pd.Series, contents: Mapping[str, str]) -> pd.Categorical:
    """Return the content of each row's text, without ever making a copy of it for each row."""
    name_of_row, distinct_names = pd.factorize(names)
    return pd.Categorical([contents[name] for name in distinct_names]).take(name_of_row)


def _count_through_sentences(rows: pd.DataFrame, describe_place: DescribePlace) -> None:
    """If the word index starts again in each sentence, make it count through the whole text."""
    used = rows[rows["is_used"]]
    sentences_of_position = used.groupby(["text", "index"])["sentence_number"].nunique()
    first_index = used.groupby(["text", "sentence_number"])["index"].min()
    if (sentences_of_position <= 1).all() or (first_index <= 2).mean() < 0.9:
        return
    numbers = pd.to_numeric(rows["sentence_number"], errors="coerce")
    if numbers[used.index].isna().any():
        raise GardenpathError(
            f"{describe_place(used[numbers[used.index].isna()].iloc[0])}: the word index starts again in each "
            "sentence, and no number says which sentence of the text this is. Name a column of such numbers with "
            "'columns: {sentence_number: ...}', or name an index that counts through the text."
        )
    sentence = [rows["text"], numbers.fillna(-1).rename("number")]
    lengths = rows["index"].groupby(sentence).max().rename("words").reset_index()
    lengths["words"] += 1 - min(used["index"].min(), 1)
    # A sentence that is absent leaves a gap in the index, which is then found like any other.
    follows_a_gap = lengths.groupby("text")["number"].diff() > 1
    before = (lengths["words"] + follows_a_gap).groupby(lengths["text"]).cumsum() - lengths["words"]
    rows["index"] += before.to_numpy()[rows.groupby(sentence).ngroup().to_numpy()]


def _count_within_texts(rows: pd.DataFrame) -> None:
    """If the word index runs on from each text into the next, make it start again in each."""
    ranges = rows.groupby("text")["index"].agg(["min", "max"]).sort_values("min")
    first = ranges["min"].iloc[0]
    if first <= 1 and (ranges["min"] == ranges["max"].shift() + 1).iloc[1:].all():
        rows["index"] -= rows["text"].map(ranges["min"] - first)


def _find_given_texts(human: Human, names: list[str]) -> dict[str, Text]:
    stimuli = read_texts(human.stimuli, human.joiner)
    given = {name: stimuli[fold_label(name)] for name in names if fold_label(name) in stimuli}
    if stimuli and not given:
        raise GardenpathError(
            f"{human.source[0]} has the texts {list_first_few(names)}, and the stimuli have {list_first_few(stimuli)}. "
            "Spell them alike. A text file's identifier is its name without the ending."
        )
    return given


def _list_shown(words: pd.DataFrame) -> list[Shown]:
    return [Shown(*row) for row in zip(words["index"].tolist(), words["word"].tolist(), strict=True)]


def _infer_base(by_text: Mapping[str, pd.DataFrame], given: Mapping[str, Text], human: Human) -> int:
    """Return the number that the data give to the first word of a text."""
    texts = {name: Sentence.from_text(text.content) for name, text in given.items()}
    has_zero = any(words["index"].iloc[0] == 0 for words in by_text.values())
    if any((by_text[name]["word"] != "").any() for name in texts):
        from_zero, from_one = (
            sum(count_fitting_words(text, _list_shown(by_text[name]), base) for name, text in texts.items())
            for base in (0, 1)
        )
        if from_zero != from_one and not has_zero:
            return int(from_one > from_zero)
    elif texts and not has_zero:
        reach_the_end = [by_text[name]["index"].iloc[-1] == len(text.spans) for name, text in texts.items()]
        if mean(map(float, reach_the_end)) <= 0.5:
            raise GardenpathError(
                f"{human.source[0]} has no words, and nothing shows whether its positions count from 0 or from 1. "
                "Set 'index_from' (--index-from)."
            )
    return 0 if has_zero else 1


def _match_text(text: Text, words: pd.DataFrame, base: int) -> Match:
    """Rows that the study does not use may belong to another text of this name, and so must not disturb the others."""
    sentence = Sentence.from_text(text.content)
    if (words["word"] == "").all() and words["index"].iloc[-1] - base + 1 < len(sentence.spans) - 1:
        log.warning(
            "The data have no words, and their positions stop before the end of some texts. If the screen split a "
            "text otherwise than at its spaces, the responses are matched with the wrong words."
        )
    match = match_words(sentence, _list_shown(words), base)
    if NOWHERE not in match.spans or words["is_used"].all() or not words["is_used"].any():
        return match
    match = match_words(sentence, _list_shown(words[words["is_used"]]), base)
    spans = iter(match.spans)
    return match._replace(spans=[next(spans) if is_used else NOWHERE for is_used in words["is_used"]])


def _rebuild_text(
    words: pd.DataFrame, base: int, human: Human, describe_place: DescribePlace, may_be_unknown: bool
) -> tuple[str, Match]:
    """Join the words of one text. Its content is empty if that cannot be done and the study can go on without it."""
    name = words["text"].iloc[0]
    spelled = words[words["word"] != ""].drop_duplicates(["index", "word"])
    if spelled["index"].duplicated().any():  # rows that are not selected may come from another text of this name
        spelled = spelled[spelled["is_used"]]
    if spelled["index"].duplicated().any():
        raise GardenpathError(f"{_explain_two_words(spelled, describe_place)} {_GIVE_THE_TEXTS}")
    steps = np.diff(spelled["index"].to_numpy(), prepend=base - 1)
    is_complete = len(steps) > 0 and ((steps == 1).all() or (human.allow_gaps and (steps > 0).all()))
    if not is_complete and (may_be_unknown or not words["is_used"].any()):
        return "", Match([NOWHERE] * len(words))
    if spelled.empty:
        raise GardenpathError(f"{describe_place(words.iloc[0])}: the text '{name}' has no words. {_GIVE_THE_TEXTS}")
    if not is_complete:
        after_gap = spelled.iloc[int(np.argmax(steps != 1))]
        raise GardenpathError(
            f"{describe_place(after_gap)}: the text '{name}' cannot be rebuilt, since no row has the word before "
            f"{quote_excerpt(after_gap['word'])} (word {after_gap['index']}, counting from {base}). {_GIVE_THE_TEXTS} "
            "To score it without its missing words, set 'allow_gaps: true' (--allow-gaps)."
        )
    check_length(MISSING_WORD * min(int(steps.sum()) - len(steps), 10**6), describe_place(spelled.iloc[-1]))
    word_at = dict(zip(spelled["index"].tolist(), spelled["word"].tolist(), strict=True))
    text = Sentence.from_words(
        [word_at.get(index, MISSING_WORD) for index in range(base, max(word_at) + 1)], human.joiner
    )
    check_length(text.text, describe_place(spelled.iloc[0]))
    spans = [
        text.spans[index - base] if index in word_at and word in ("", word_at[index]) else NOWHERE
        for index, word in _list_shown(words)
    ]
    return text.text, Match(spans)


def _check_mismatches(rows: pd.DataFrame, base: int, human: Human, describe_place: DescribePlace) -> None:
    placeable = rows["is_used"] & (rows["sentence"] != "")
    lost = rows[placeable & (rows["start"] < 0)]
    if lost.empty:
        return
    if human.exclude.mismatched_words and len(lost) <= placeable.sum() / 2:
        examples = lost.drop_duplicates(_DISTINCT)[_DISTINCT].itertuples(index=False)
        listing = list_first_few((f"text {name}, word {index} '{word}'" for name, index, word in examples), "; ")
        log.warning(f"{len(lost):,} responses do not fit their text, and were left out: {listing}.")
        return
    _refuse_two_words_at_one_place(rows[placeable], lost, describe_place)
    row = lost.iloc[0]
    words, place = row["sentence"].split(), row["index"] - base
    in_text = f"is {quote_excerpt(words[place])}" if 0 <= place < len(words) else "does not exist"
    raise GardenpathError(
        f"{describe_place(row)}: the word is {quote_excerpt(row['word'])}, but word {row['index']} of the text "
        f"'{row['text']}', counting from {base}, {in_text}. {len(lost):,} of {len(rows):,} rows do not fit their text. "
        "Correct the data or the stimuli. To drop such rows, set 'exclude: {mismatched_words: true}'."
    )


def _refuse_two_words_at_one_place(rows: pd.DataFrame, lost: pd.DataFrame, describe_place: DescribePlace) -> None:
    """Where the numbers start again, even the rows that fit their text cannot be placed, for want of neighbours."""
    spelled = rows[(rows["text"] == lost["text"].iloc[0]) & (rows["word"] != "")].drop_duplicates(["index", "word"])
    if spelled["index"].duplicated().sum() >= _FEWEST_REPEATED_NUMBERS:
        raise GardenpathError(_explain_two_words(spelled, describe_place))


def _explain_two_words(spelled: pd.DataFrame, describe_place: DescribePlace) -> str:
    """Return a message about the first number that two different words of one text have."""
    second = spelled[spelled["index"].duplicated()].iloc[0]
    first = spelled[spelled["index"] == second["index"]].iloc[0]
    return (
        f"{describe_place(second)}: word {second['index']} of the text '{second['text']}' is "
        f"{quote_excerpt(second['word'])}, but it is {quote_excerpt(first['word'])} in {describe_place(first)}. If "
        "the text spans several screens, number its words once through. If it has several versions, give each its "
        "own identifier."
    )


def _warn_of_shifts(shifted: Mapping[str, Shown]) -> None:
    if shifted:
        listing = list_first_few((f"text {name} from '{row.word}' on" for name, row in shifted.items()), "; ")
        log.warning(
            f"The data number some words otherwise than their texts do: {listing}. These words were placed by their "
            "spelling, and `word_index` in the results is their place in the text."
        )


def _check_rebuilt_texts(contents: Mapping[str, str], human: Human) -> bool:
    """Warn of signs that the texts lack words, and return whether any has a known gap."""
    with_gaps = [name for name, content in contents.items() if MISSING_WORD in content]
    if with_gaps:
        log.warning(
            f"Words are missing from the texts {list_first_few(with_gaps)}. The models saw {MISSING_WORD} in their "
            "place, so the surprisal of the words after them is inexact. No lag reaches across such a gap."
        )
    doubtful = [content for content in contents.values() if not looks_whole(tuple(content.split()))]
    if len(doubtful) > len(contents) / 2 and not human.whole_sentences:
        log.warning(
            "Texts were rebuilt from their words, but most start in lower case or lack a final punctuation mark, like "
            f"{quote_excerpt(doubtful[0])}. If words or marks are missing, the surprisals will be wrong. "
            f"{_GIVE_THE_TEXTS} {CONFIRM_THE_SENTENCES}"
        )
    return bool(with_gaps)


def name_long_stimuli(rows: pd.DataFrame) -> None:
    """Add the column `text` if the files spell out stimuli that are too long to be sentences."""
    stimuli = rows.loc[rows["sentence"] != "", ["item", "sentence"]].drop_duplicates()
    contents = stimuli["sentence"].drop_duplicates()
    if rows["condition"].nunique() > 1 or not contents.str.count(" ").median() + 1 > MOST_WORDS_OF_A_SENTENCE:
        return
    if (stimuli["item"] != "").all() and stimuli["item"].is_unique and len(stimuli) == len(contents):
        rows["text"] = rows["item"]
    else:
        numbers = pd.Index(contents).get_indexer(rows["sentence"]) + 1
        rows["text"] = pd.Series(numbers, rows.index).astype("str").where(numbers > 0, "")
    rows["sentence_number"] = rows["line_number"] = ""


def check_identifiers(rows: pd.DataFrame) -> None:
    """Make sure that each text has one identifier, and that each identifier has one text."""
    pairs = rows.loc[rows["sentence"] != "", ["text", "sentence"]].drop_duplicates()
    if (is_reused := pairs["text"].duplicated()).any():
        raise GardenpathError(
            f"The files have different texts under the identifier '{pairs.loc[is_reused, 'text'].iloc[0]}'. Give each "
            "version of a text its own identifier."
        )
    if (is_copy := pairs["sentence"].duplicated()).any():
        copies = pairs.loc[is_copy, "text"]
        log.warning(f"The texts {list_first_few(copies)} are the same as earlier ones, and were given their names.")
        first_names = pairs.groupby("sentence")["text"].transform("first")
        rows["text"] = rows["text"].replace(dict(zip(copies, first_names[is_copy], strict=True)))
