"""What `score_words` takes for sentences and words."""

import pandas as pd
import pytest
from tiny_models import unigram_arpa

from gardenpath import GardenpathError, score_words

WORDS = pd.DataFrame({"story": [1, 1, 2, 2], "word": ["owls", "hunt", "bats", "fly"]})


@pytest.fixture
def model(write):
    return write("m.arpa", unigram_arpa({"owls": 1 / 2, "hunt": 1 / 4, "bats": 1 / 8, "fly": 1 / 16}))


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (pd.DataFrame({"id": [5, 6], "Sentence": ["owls hunt", " bats fly"]}, index=[3, 3]), {}),
        (WORDS, {"word_column": "word", "text_column": "story"}),
        (WORDS.assign(zone=[1.0, 2.0, 1.0, 2.0]).iloc[[1, 0, 3, 2]], {"word_column": "word", "text_column": "story"}),
    ],
)
def test_a_data_frame_is_read_like_its_file(model, write, frame, options):
    table = score_words(model, frame, **options)
    assert table["surprisal_bits"].tolist() == pytest.approx([1, 2, 3, 4], abs=1e-5)
    assert table["sentence_id"].tolist() == [1, 1, 2, 2]
    pd.testing.assert_frame_equal(table, score_words(model, write("t.csv", frame.to_csv(index=False)), **options))


@pytest.mark.parametrize(
    ("sentences", "options", "complaint"),
    [
        (WORDS, {}, "no column for the sentences"),
        (pd.DataFrame({"word": ["owls", None]}), {"word_column": "word"}, "row 2.*is empty"),
        ({"first": "owls hunt"}, {}, "dict"),
        ({"owls hunt", "bats fly"}, {}, "set"),
        ([{"sentence": "owls hunt"}], {}, "Sentence 1"),
        (pd.Series(["owls hunt", None]), {}, "Sentence 2"),
        (["owls hunt"], {"word_column": "word"}, "word_column"),
        (["owls hunt"], {"text_column": "story"}, "text_column"),
        (WORDS.assign(sentence="owls hunt"), {"text_column": "story"}, "word_column"),
    ],
)
def test_what_would_be_misread_is_refused(model, sentences, options, complaint):
    with pytest.raises(GardenpathError, match=complaint):
        score_words(model, sentences, **options)


@pytest.mark.parametrize("options", [{}, {"word_column": "sentence"}])
def test_a_sheet_of_a_workbook_can_be_chosen(model, tmp_path, notes, options):
    path = tmp_path / "s.xlsx"
    with pd.ExcelWriter(path) as workbook:
        for title in ("owls", "bats"):
            pd.DataFrame({"sentence": [title]}).to_excel(workbook, sheet_name=title, index=False)
    with pytest.raises(GardenpathError, match="several sheets.*--sheet"):
        score_words(model, path, **options)
    assert score_words(model, path, sheet="bats", **options)["word"].tolist() == ["bats"] and not notes
    score_words(model, ["owls"], sheet="bats")
    assert "has no effect" in notes[0]


def test_the_rows_of_two_participants_are_not_one_text(model, write, notes):
    both = pd.concat([WORDS.assign(subject="ann"), WORDS.assign(subject="bob")])
    path = write("t.csv", both.to_csv(index=False))
    with pytest.raises(GardenpathError, match="line 6, column 'subject'.*one participant"):
        score_words(model, path, word_column="word", text_column="story")
    assert len(score_words(model, path, word_column="word", text_column="subject")) == 8 and notes == []
    for rows in (both, both.sort_index()):
        notes.clear()
        score_words(model, write("t.csv", rows[["story", "word"]].to_csv(index=False)), word_column="word")
        assert "more than once" in notes[0]


def test_a_word_that_is_spelled_like_the_header_is_kept(model, write):
    assert score_words(model, write("t.csv", "word\na\nword\n"), word_column="word")["word"].tolist() == ["a", "word"]


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        ("s.txt", "owls hunt\n\nbats fly\n", None),
        ("s.csv", 'owls hunt\n"bats fly"\n', None),
        ("s.csv", "Sentences\nowls hunt\nbats fly\n", None),
        ("s.txt", "owls\thunt\nbats\tfly\n", "head its column of sentences"),
        ("s.txt", "nr\tsentence\tquestion\n1\towls hunt\tWho?\n2\tbats fly\t-\n", None),
        ("s.txt", "My stimuli\n\nList;Sentence\n1;owls hunt\n2;bats fly\n", None),
        ("s.dat", "item,sentence,correct?\n1,owls hunt,yes\n2,bats fly,no\n", None),
        ("stimuli", "text|note\nowls hunt|a\nbats fly|b\n", None),
        ("s.txt", '"sentence"\n"owls hunt"\n"bats fly"\n', None),
        ("s.txt", "Sentence\nowls hunt\nbats fly\n", None),
        ("s.jsonl", '{"sentence": "owls hunt"}\n{"sentence": "bats fly"}\n', None),
    ],
)
def test_a_sentence_on_each_line(model, write, notes, name, content, warning):
    assert score_words(model, write(name, content))["word"].tolist() == ["owls", "hunt", "bats", "fly"]
    assert [warning in note for note in notes] == ([True] if warning else [])


@pytest.mark.parametrize(
    "content",
    [
        "Text, they say, is dead.\nOwls, they say, hunt.\nBats, we hear, fly.\n",
        "While Ann bathed, the owl left.\nWhile Bo ate, the bat left.\n",
        "owls hunt\ntext, image and sound\nbats fly\nowls fly\n",
        "the sentence ends\nthe owl hunts\n",
        "text\nowls\nbats\n",
        "Owls hunt;\tbats fly.\nBats fly.\n",
    ],
)
def test_sentences_with_commas_or_tabs_are_no_table(model, write, content):
    assert score_words(model, write("s.txt", content))["word"].tolist() == content.split()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("item,sentence\n", "no rows"),
        ("item\tSatz\n1\towls hunt\n", "no column for the sentences"),
        ("item,sentence\n1,owls hunt\n2,owls, bats fly\n3,bats fly\n", "line 3 has 3 cells"),
    ],
)
def test_a_faulty_table_named_txt_is_not_scored_as_text(model, write, content, complaint):
    with pytest.raises(GardenpathError, match=complaint):
        score_words(model, write("s.txt", content))
