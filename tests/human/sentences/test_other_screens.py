"""Rows that are no words, and words that have no row. The sentences are model-written, and the times simulated."""

import pandas as pd
import pytest
from builders import FIXTURES

from gardenpath import GardenpathError, annotate, load_model, read_trials, score_words

TEXTS = ["The rain fell on the town.", "Then the cold wind rose again."]
WORDS = " ".join(TEXTS).split()


def tabulate(texts, base=1, readers=("ann", "eve"), index="position"):
    rows = [
        (reader, item, number, word, 300 + 7 * len(word) + number)
        for reader in readers
        for item, text in enumerate(texts, 1)
        for number, word in enumerate(text.split("|") if "|" in text else text.split(), base)
    ]
    return pd.DataFrame(rows, columns=["subject", "item", index, "word", "rt"])


@pytest.fixture
def read_table(write):
    return lambda table, **settings: read_trials(
        write("t.csv", table.to_csv(index=False)), task="self_paced", **settings
    )


@pytest.fixture(scope="module")
def model():
    return load_model(FIXTURES / "weather.arpa", cache=False)


@pytest.mark.parametrize(
    ("form", "base", "warning"),
    [("+ {}", 0, "fixation"), ("##### {}", 1, "fixation"), ("{} N", 1, "question"), ("{} yes", 0, "question")],
)
@pytest.mark.parametrize("has_index", [True, False])
def test_a_fixation_cross_or_an_answer_is_no_word(read_table, model, notes, form, base, warning, has_index):
    table = tabulate([form.format(text) for text in TEXTS], base)
    table = table.sample(frac=1, random_state=1) if has_index else table.drop(columns="position")
    trials = read_table(table)
    assert set(trials["sentence"]) == set(TEXTS) and warning in notes[0]
    real = table[table["word"].isin(WORDS)]
    assert sorted(zip(trials["word"], trials["rt_ms"], strict=True)) == sorted(real[["word", "rt"]].itertuples(False))
    bits = annotate(model, table, word_column="word", text_column="item", language="none")["surprisal_bits"]
    assert bits.sort_index().dropna().tolist() == score_words(model, TEXTS)["surprisal_bits"].tolist() * 2


def test_signs_and_letters_inside_a_text_are_words(read_table, notes):
    texts = ["We know that 2 + 2 is 4.", "It rained all day and night. I left.", "They all went to meet Mr. T"]
    assert read_table(tabulate(texts))["sentence"].unique().tolist() == texts
    assert not notes


@pytest.mark.parametrize("last", ["left", "Did it rain?"])
def test_a_doubtful_last_row_is_pointed_out(read_table, notes, last):
    read_table(tabulate([f"The rain|fell on|the town.|{last}", f"The wind|rose in|the night.|{last}"]))
    assert "after the end" in notes[0]


def test_a_gap_in_regions_that_count_the_words_is_refused(read_table, notes):
    table = tabulate(TEXTS, index="region")
    with pytest.raises(GardenpathError, match=r"'region' skips.*whole_sentences"):
        read_table(table[table["region"] != 2])


@pytest.mark.parametrize(("missing", "words_per_region"), [(1, 1), (2, 1), (2, 2)])
def test_a_region_that_one_condition_lacks_is_pointed_out(read_table, write, notes, missing, words_per_region):
    table = tabulate(TEXTS, base=0, index="region")
    table["region"] = table["region"] // words_per_region + 1
    table["condition"] = table["subject"].map({"ann": "full", "eve": "reduced"})
    reduced = table[(table["condition"] == "full") | ((table["item"] == 2) & (table["region"] != missing))]
    shown = reduced.groupby(["item", "condition"])["word"].agg(" ".join).rename("sentence")
    read_table(table.drop(columns="condition"))
    read_table(reduced, whole_sentences=True)
    read_table(reduced, stimuli=write("shown.csv", shown.to_csv()))
    assert not notes
    assert set(read_table(reduced)["sentence"]) == set(shown)
    assert len(notes) == 1 and f"the region {missing} has no row" in notes[0]


def test_one_of_two_readings_lacks_a_word(read_table, notes):
    read_table(tabulate(TEXTS).drop(columns="position", index=2))
    assert "lack words that other readings" in notes[0]


@pytest.mark.parametrize("others", ["", "1,A cold wind blew.,1,blew,410\n"])
def test_a_critical_word_is_not_taken_for_the_first(write, model, others):
    path = write("t.csv", f"subject,sentence,position,word,rt\n1,{TEXTS[0]},1,the,300\n{others}")
    with pytest.raises(GardenpathError, match=r"line 2.*more than once"):
        annotate(model, path, word_column="word")
    with pytest.raises(GardenpathError, match=r"line 2.*more than once"):
        read_trials(path, task="self_paced")


def test_a_first_word_in_lower_case_is_found_if_the_others_are(read_table):
    table = tabulate(TEXTS).assign(word=lambda rows: rows["word"].str.lower())
    table["sentence"] = [TEXTS[item - 1] for item in table["item"]]
    trials = read_table(table[(table["item"] == 2) | (table["position"] == 1)])
    assert trials["word_index"].tolist()[:3] == [1, 1, 2]


def test_annotate_refuses_windows_and_asks_only_for_what_it_lacks(model):
    windows = tabulate(["fell on the", "rose in York", "wind rose again", "rain fell on"], base=0)
    with pytest.raises(GardenpathError, match="as fragments do"):
        annotate(model, windows, word_column="word", text_column="item")
    table = pd.DataFrame({"sentence": ["It had had rain."], "position": [2], "word": ["had"]})
    with pytest.raises(GardenpathError, match="--index-from") as error:
        annotate(model, table, word_column="word")
    assert "study" not in str(error.value) and "'word' column" not in str(error.value)
