"""Each row gets the values of its own word in its own text, or the table is refused. All tables are simulated."""

import math

import numpy as np
import pandas as pd
import pytest
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st

import gardenpath
from gardenpath import GardenpathError, annotate
from gardenpath.analyses.linking.experiment import predictors
from gardenpath.models.surprisal import tabulate_surprisals
from gardenpath.text import Sentence

TEXTS = ["The rain fell and the wind rose.", "Then it rained.", "The snow stopped.", "Now the wind fell on York."]
WORDS = ["the", "rain", "fell", "snow", "stopped", "it", "rained", "wind", "rose", "null", "NA", "007", "fell,"]
COLUMNS = {"word_column": "word", "text_column": "item", "index_column": "n"}


def tabulate(texts=TEXTS, readers=("ann",), base=1):
    """Return a row for each reader and word. A text that has | is cut there into phrases."""
    rows = [
        (reader, item, n, word, text.replace("|", " "))
        for reader in readers
        for item, text in enumerate(texts, 1)
        for n, word in enumerate(text.split("|") if "|" in text else text.split(), base)
    ]
    return pd.DataFrame(rows, columns=["who", "item", "n", "word", "whole"])


def compute_by_plain_loop(model, texts):
    """Return the values of each phrase of each text, under its item and its position from 0."""
    values = {}
    for item, phrases in enumerate(texts, 1):
        bits = iter(gardenpath.score_words(model, [" ".join(phrases)])["surprisal_bits"])
        for position, phrase in enumerate(phrases):
            words = phrase.split()
            values[item, position] = {
                "surprisal_bits": sum(next(bits) for _ in words),
                "length": sum(map(len, words)),
                "frequency": np.mean([wordfreq.zipf_frequency(word, "en") for word in words]),
            }
    return values


@settings(max_examples=25)
@given(
    texts=st.lists(
        st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=2).map(" ".join), min_size=2, max_size=5),
        min_size=1,
        max_size=3,
    ),
    base=st.sampled_from([0, 1]),
    text_column=st.sampled_from(["item", ["whole", "item"]]),
    seed=st.integers(0, 100),
)
def test_shuffled_repeated_and_missing_rows_get_what_a_plain_loop_gives(model, texts, base, text_column, seed):
    table = tabulate(["|".join(phrases) for phrases in texts], ["ann", "bob", "cyd"], base)
    table = table.sample(frac=1, random_state=seed)
    is_spare = table.duplicated(["item", "n"])
    table = table[~is_spare | (np.random.default_rng(seed).random(len(table)) < 0.5)]
    found = annotate(model, table, word_column="word", text_column=text_column, index_column="n", lags=3)
    pd.testing.assert_frame_equal(found[table.columns], table)
    expected = compute_by_plain_loop(model, texts)
    for row in found.to_dict("records"):
        for name in ("surprisal_bits", "length", "frequency"):
            for lag in range(4):
                value = expected.get((row["item"], row["n"] - base - lag), {}).get(name, math.nan)
                assert row[f"{name}_lag{lag}" if lag else name] == pytest.approx(value, nan_ok=True)


def test_the_predictors_are_those_of_a_studys_regression(model):
    sentence = Sentence.from_text(TEXTS[0])
    shown = pd.DataFrame({"word": ["fell and", "the wind"], "n": [2, 3], "sentence": sentence.text})
    rows = shown.assign(participant="a", trial=1, start=[9, 18], end=[17, 26], n_words=2)
    words = predictors.tabulate_words([sentence])
    rows = predictors.add_word_properties(predictors.add_earlier_spans(rows, words, 3), words, 3, "en", {})
    rows = predictors.add_surprisal(rows, tabulate_surprisals(model._scorer, [sentence]))
    found = annotate(model, shown, word_column="word", index_column="n", lags=3).iloc[:, 3:].drop(columns="oov")
    assert len(found.columns) == 12
    pd.testing.assert_frame_equal(found, rows[found.columns])


def test_each_text_is_scored_once(model, monkeypatch):
    asked, score = [], model._scorer.score
    monkeypatch.setattr(model._scorer, "score", lambda texts: asked.extend(texts) or score(texts))
    annotate(model, tabulate([*TEXTS, TEXTS[0]], readers="abc"), **COLUMNS)
    assert sorted(sentence.text for sentence in asked) == sorted(TEXTS)


def test_several_columns_identify_a_text(model, bits_of):
    table = tabulate(TEXTS[:3]).assign(cond=lambda rows: rows["item"].map({1: "a", 2: "b", 3: None}))
    table["item"] = table["item"].map({1: 1, 2: 1, 3: 2})
    with pytest.raises(
        GardenpathError, match=r"row 8: position 1 .* item '1' has the word 'Then', but in row 1 .*'The'"
    ):
        annotate(model, table, **COLUMNS)
    found = annotate(model, table, **COLUMNS | {"text_column": ["item", "cond"]})
    assert found["surprisal_bits"].tolist() == [bits for text in TEXTS[:3] for bits in bits_of(text)]


@pytest.mark.parametrize(
    ("dropped", "base", "message"),
    [
        ("item == 2 and n == 2", 1, r"row 9: no row has position 2 \('n'\) of the text with item '2', before 'rained"),
        ("n < 3", 1, r"row 1: the text with item '1' starts at position 3 .* fragment .* from 3 more of the 4 texts"),
        (
            "item == 3 and n == 0",
            0,
            r"item '3' starts at position 1 \('n'\) with 'snow', and no row has its position 0",
        ),
        ("n == 0", 0, "most texts start in lower case, like this one with 'rain', as fragments do"),
    ],
)
def test_a_text_with_missing_words_is_refused_unless_its_sentence_is_given(model, dropped, base, message):
    whole = annotate(model, tabulate(base=base), **COLUMNS).query(f"not ({dropped})")
    table = whole.iloc[:, :5]
    with pytest.raises(GardenpathError, match=message):
        annotate(model, table, **COLUMNS)
    pd.testing.assert_frame_equal(annotate(model, table, **COLUMNS | {"text_column": "whole"}), whole)


def test_a_column_of_sentences_shows_that_renumbered_texts_are_fragments(model):
    table = tabulate(["Ann saw Bob", "In York it rained"], base=0).query("item == 1 or n > 0")
    table = table.assign(n=table.groupby("item").cumcount() + 1).rename(columns={"whole": "Sentence"})
    with pytest.raises(GardenpathError, match="row 4: the words give 'York it rained', but the column 'Sentence' has"):
        annotate(model, table, **COLUMNS, index_from=1)


def test_a_column_of_sentences_shows_lost_words_and_lost_punctuation(model, notes):
    table = tabulate().rename(columns={"whole": "sentence"})
    with pytest.raises(GardenpathError, match="the words give 'The fell and"):
        annotate(model, table.drop(index=1), word_column="word", text_column="item")
    notes.clear()
    annotate(model, table.assign(item=1, n=table.index + 1), **COLUMNS)  # The sentences form one story.
    assert notes == []
    annotate(model, table.assign(sentence=table["sentence"].str.replace("Then", "Then,")), **COLUMNS)
    assert "the words give 'Then it rained.', but the column 'sentence' has 'Then, it rained.'" in notes[0]


def test_lower_case_texts_get_a_warning_until_the_first_position_is_stated(model, notes):
    table = tabulate([text.lower() for text in TEXTS])
    annotate(model, table, **COLUMNS, index_from=1)
    assert notes == []
    annotate(model, table, **COLUMNS)
    assert "most texts start in lower case" in notes[0]
    with pytest.raises(GardenpathError, match="starts at position 1 .* no row has its position 0"):
        annotate(model, table, **COLUMNS, index_from=0)
    with pytest.raises(GardenpathError, match="'n' is 0, but index_from"):
        annotate(model, tabulate(base=0), **COLUMNS, index_from=1)


def test_an_empty_word_comes_from_another_reader_or_is_refused(model, bits_of, notes):
    table = tabulate(TEXTS[1:2], readers="ab")
    table.loc[1, "word"] = None
    assert annotate(model, table, **COLUMNS)["surprisal_bits"].tolist() == bits_of(TEXTS[1]) * 2
    assert notes == []
    table.loc[4, "word"] = None
    with pytest.raises(GardenpathError, match="row 2: position 2 .* has no word in any row"):
        annotate(model, table, **COLUMNS)


@pytest.mark.parametrize("text_column", ["item", "whole"])
def test_rows_that_are_no_words_are_kept_and_counted(model, bits_of, notes, text_column):
    others = pd.DataFrame([{}, {"item": 1, "word": "Did it rain?", "whole": TEXTS[1]}, {"n": 1, "word": "Press"}])
    table = pd.concat([others, tabulate(TEXTS[1:2])])
    found = annotate(model, table, **COLUMNS | {"text_column": text_column})
    assert found.iloc[:3, len(table.columns) :].isna().all(axis=None)
    assert found["surprisal_bits"].iloc[3:].tolist() == bits_of(TEXTS[1])
    assert len(notes) == 1 and "a text or a position get no predictors: 3 of 6, starting at row 1." in notes[0]


@pytest.mark.parametrize("position", [-1, 1.5, "two"])
def test_a_cell_that_is_no_position_is_refused(model, position):
    table = tabulate().astype({"n": object})
    table.loc[2, "n"] = position
    with pytest.raises(GardenpathError, match="row 3, column 'n'"):
        annotate(model, table, **COLUMNS)


def test_columns_with_usual_names_are_found(model):
    table = tabulate(readers="ab").sample(frac=1, random_state=0)
    usual = table.rename(columns={"n": "Word Number", "whole": "sentence"}).assign(pos="NOUN", text="practice")
    expected = annotate(model, table, **COLUMNS)["surprisal_bits"]
    assert annotate(model, usual, word_column="word")["surprisal_bits"].equals(expected)


def test_an_index_that_runs_through_several_readers_is_refused(model):
    table = tabulate(readers="ab").rename(columns={"who": "subject"}).assign(n=lambda rows: rows.index + 1)
    with pytest.raises(GardenpathError, match="as if it were the rows of several participants"):
        annotate(model, table, word_column="word", index_column="n")


@pytest.mark.parametrize(
    ("table", "message"),
    [(tabulate(readers="ab")[["word"]], "several participants"), (tabulate(), "'item' suggests several")],
)
def test_row_numbers_under_a_usual_name_do_not_make_one_text(model, table, message):
    with pytest.raises(GardenpathError, match=message):
        annotate(model, table.reset_index(), word_column="word")


class TestWithoutPositions:
    @pytest.mark.parametrize("text_column", ["item", "whole"])
    @pytest.mark.parametrize("order", [["subj", "item", "n"], ["item", "n", "subj"]])
    def test_readers_who_agree_give_the_order(self, model, text_column, order):
        table = tabulate(readers="abc").rename(columns={"who": "subj"}).sort_values(order)
        found = annotate(model, table, word_column="word", text_column=text_column)
        pd.testing.assert_frame_equal(found, annotate(model, table, **COLUMNS))

    def test_a_list_of_words_is_one_text(self, model, bits_of, notes):
        found = annotate(model, tabulate()[["word"]], word_column="word")
        assert found["surprisal_bits"].tolist() == bits_of(" ".join(TEXTS))
        assert "no column of positions" in notes[0]

    @pytest.mark.parametrize(
        ("table", "text_column", "message"),
        [
            (tabulate(readers="ab"), "item", "row 20: the text with item '1' comes back after other rows"),
            (tabulate().sample(frac=1, random_state=0), "item", "comes back after other rows"),
            (tabulate(readers="ab").sort_values(["item", "who", "n"]), "item", "rows of several participants"),
            (tabulate(readers="ab").sort_values(["item", "n"]), "item", "rows of several participants"),
            (tabulate(readers="ab").drop(index=[3, 30])[["word"]], None, "rows of several participants"),
            (tabulate(readers="abc").sample(frac=0.9, random_state=0)[["word"]], None, "rows of several participants"),
            (tabulate(), None, "the column 'item' suggests several"),
            (tabulate(readers="ab").drop(index=1).rename(columns={"who": "subj"}), "item", "not have the same words"),
            (tabulate().query("n == 3"), "item", "every text has a single word"),
            (tabulate().query("n > 1"), "item", "as fragments do"),
            (tabulate().replace("rain", None), "item", "row 2, column 'word': '' is empty"),
            (tabulate().query("n == 5"), "whole", "'the' stands 2 times in 'The rain fell"),
            (tabulate().replace("rain", "hail"), "whole", "stands [02] times"),
        ],
    )
    def test_any_doubt_is_refused(self, model, table, text_column, message):
        with pytest.raises(GardenpathError, match=message):
            annotate(model, table, word_column="word", text_column=text_column)

    def test_a_critical_word_is_found_in_its_sentence(self, model):
        table = tabulate().query("n == 3")
        found = annotate(model, table.replace("rained.", "RAINED"), word_column="word", text_column="whole")
        pd.testing.assert_frame_equal(found.iloc[:, 5:], annotate(model, tabulate(), **COLUMNS).iloc[table.index, 5:])


class TestWithSentences:
    def test_a_word_that_is_not_in_its_place_is_refused(self, model):
        with pytest.raises(GardenpathError, match="row 2: the word is 'hail', but word 2 of .* is 'rain'"):
            annotate(model, tabulate().replace("rain", "hail"), **COLUMNS | {"text_column": "whole"})

    def test_one_sentence_may_be_cut_in_two_ways_only_in_two_texts(self, model):
        table = tabulate(["The rain|fell", "The|rain fell"])
        with pytest.raises(GardenpathError, match="Name every column that tells the texts apart"):
            annotate(model, table, **COLUMNS | {"text_column": "whole"})
        with pytest.raises(GardenpathError, match="overlaps with"):
            annotate(model, table, word_column="word", text_column="whole")
        found = annotate(model, table, **COLUMNS | {"text_column": ["item", "whole"]})
        assert found["length_lag1"].dropna().tolist() == [7, 3]

    def test_an_identifier_that_holds_some_words_is_no_sentence(self, model, bits_of):
        found = annotate(model, tabulate(TEXTS[:1]).assign(item="The wind story"), **COLUMNS)
        assert found["surprisal_bits"].tolist() == bits_of(TEXTS[0])


class TestScriptsWithoutSpaces:
    TABLE = pd.DataFrame(
        {"item": 1, "n": [1, 2, 3, 4], "word": ["小猫", "很", "喜欢", "睡觉"], "whole": "小猫很喜欢睡觉"}
    )

    @pytest.mark.parametrize(
        ("table", "options"),
        [
            (TABLE, {"joiner": ""}),
            (TABLE, {"text_column": "whole"}),
            (TABLE, {"text_column": "whole", "index_column": None}),
            (TABLE.assign(whole="小猫 很 喜欢 睡觉"), {"text_column": "whole", "joiner": ""}),
        ],
    )
    def test_the_model_sees_no_spaces(self, model, monkeypatch, table, options):
        asked, score = [], model._scorer.score
        monkeypatch.setattr(model._scorer, "score", lambda texts: asked.extend(texts) or score(texts))
        found = annotate(model, table, **COLUMNS | options, language="none")
        assert asked == [Sentence.from_words(list(table["word"]), "")]
        assert found["length_lag1"].tolist()[1:] == [2, 1, 2] and "frequency" not in found

    def test_a_space_is_not_taken_for_granted(self, model):
        with pytest.raises(GardenpathError, match="--joiner"):
            annotate(model, self.TABLE, **COLUMNS)

    def test_no_lag_reaches_into_a_stretch_of_unknown_words(self, model):
        found = annotate(model, self.TABLE[2:], **COLUMNS | {"text_column": "whole"}, language="none")
        np.testing.assert_equal(found[["length_lag1", "length_lag2"]].to_numpy(), [[np.nan, np.nan], [2, np.nan]])


@pytest.mark.parametrize("text_column", ["item", "whole"])
@pytest.mark.parametrize(
    ("text", "warning"),
    [("It rained .", "space before a punctuation"), ("The_rain fell", "underscores"), ("Then%2C it rained", "%2C")],
)
def test_spellings_that_readers_did_not_see_get_a_warning(model, notes, text, warning, text_column):
    annotate(model, tabulate([text]), **COLUMNS | {"text_column": text_column}, language="none")
    assert len(notes) == 1 and warning in notes[0]
