"""Reading fill-in tests. The items are model-written, in the formats of the published ones."""

import json

import pytest
from task_files import INFERENCE, NEGATION, ROLES

from gardenpath import GardenpathError
from gardenpath.analyses.cloze.reading import read_entry
from gardenpath.analyses.cloze.settings import FillInSource


@pytest.fixture
def read(write):
    """Return a function that gives the filled sentences of each item, with its answers in capitals."""

    def read(text, name="t.csv", **settings):
        tests = read_entry(FillInSource(source=str(write(name, text)), **settings))
        return {(test.name, item.name, item.group): spell(item) for test in tests for item in test.items}

    def spell(item):
        return [blank.fill(word.upper() if is_answer else word).text for blank, word, is_answer in item.candidates]

    return read


@pytest.mark.parametrize("mark", ["___", "__", "[MASK]", "<mask>", "__________"])
def test_a_sheet_gives_answers_and_candidates(read, mark):
    text = f"Item;Condition;Sentence;Answer;Options\n1;a;The  owls {mark} here.;are | were;is|are|were\n"
    assert read(text + f"1;b;{mark} owl is;no;no|null\n") == {
        ("t", "1-a", "a"): ["The owls ARE here.", "The owls WERE here.", "The owls is here."],
        ("t", "1-b", "b"): ["NO owl is", "null owl is"],
    }


def test_columns_can_be_named_and_later_text_hidden(read):
    items = read("Satz,Wort\nDie ___ jagt.,Eule\n", columns={"sentence": "Satz", "answer": "Wort"}, after_blank="hide")
    assert items == {("t", "2", "All"): ["Die EULE"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sentence,answer\nOwls hunt.,voles\n", "line 2: 'Owls hunt.' has 0 blanks"),
        ("sentence,answer\n___ hunt ___.,voles\n", "has 2 blanks"),
        ("sentence,answer\nOwls hunt ___s.,vole\n", "part of a word"),
        ("sentence,answer\nOwls hunt ___.,\nA ___.,b\n", "line 2, column 'answer'.* gives no answer"),
        ("sentence,answer\nOwls hunt ___.,NA\n", "gives no answer"),
        ('sentence,answer\nOwls hunt ___.,"voles, mice"\n', "Separate its words with"),
        ("sentence,answer,candidates\nOwls ___.,hunt,Hunt|hunts\n", "'hunt' is not among the candidates"),
        ("sentence,answer,candidates\nOwls ___.,hunt,hunt\n", "every candidate is an answer"),
        ("sentence,answer,candidates\nOwls ___.,a,a|b\nOwls ___.,a,\n", "line 3.* gives no candidates"),
        ("sentence,word\nOwls ___.,hunt\n", "no column for the right answers"),
        ("item,sentence,answer\n1,Owls ___.,a\n1,Voles ___.,a\n", "in an earlier row too"),
        ("sentence,answer\n___ hunt.,Owls\n", "no usable item"),
        (f"sentence,answer\n{'owl ' * 2000}___,a\n", "limit of 5,000 characters"),
        ("Owls have <mask> wings.\ttwo\nOwls have <mask> eyes.\tbig\n", "line 2 does not end with a tab and a number"),
        ('{"masked_sentences": ["Owls fly."], "obj_label": "x"}\n', "has no fact with a single"),
        ("item\tcontext\texpected\texp_cloze\ttarget\n1-a\tThe owl had\teaten\t0.5\teaten\n", "'1-a' and '1-b'"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_mistake_is_refused_with_its_place(read, text, message):
    with pytest.raises(GardenpathError, match=message):
        read(text)


def test_what_is_not_used_is_said(read, notes):
    assert len(read("sentence,answer,distractor\nOwls ___,hunt,hunts\n___,Owls,Owl\n", after_blank="hide")) == 1
    for phrase in ("no candidates were taken from 'distractor'", "1 of 2 items are left out", "'after_blank' has no"):
        assert any(phrase in note for note in notes)


def test_numersense_has_twelve_candidates_and_two_words_for_zero(read):
    (wings, gills) = read('owls have <mask> wings.\ttwo\n"owls have <mask> gills.\tzero\n', "n.tsv").values()
    assert len(wings) == 12 and wings[:2] == ["owls have TWO wings.", "owls have no wings."]
    assert gills[:3] == ['"owls have NO gills.', '"owls have ZERO gills.', '"owls have one gills.']
    (saved_by_spreadsheet,) = read('"owls, ""we"" know, have <mask> wings."\ttwo\n', "n.tsv").values()
    assert saved_by_spreadsheet[0] == 'owls, "we" know, have TWO wings.'


def test_lama_facts_are_grouped_by_relation_and_those_without_one_mask_are_counted(read, notes):
    facts = [(["Owls fly.", "They eat [MASK]."], "voles"), (["[MASK] is [MASK]."], "x"), (["Born in [MASK]."], 1950)]
    lines = [json.dumps({"masked_sentences": text, "obj_label": word, "pred": "p"}) for text, word in facts]
    assert read("\n".join(lines), "f.jsonl") == {
        ("f", "1", "p"): ["Owls fly. They eat VOLES."],
        ("f", "3", "p"): ["Born in 1950."],
    }
    assert "1 of 3 facts are left out" in notes[0]


@pytest.mark.parametrize("text", [INFERENCE, ROLES, NEGATION], ids=["CPRAG", "ROLE", "NEG"])
def test_the_spelling_of_ettingers_column_names_does_not_matter(read, text):
    header, _, rows = text.partition("\n")
    assert read(f"{header.replace('_', ' ').title()}\n{rows}") == read(text)


def test_the_spelling_of_lamas_column_names_does_not_matter(read):
    fact = "Owls eat [MASK].,voles\n"
    assert read(f"Masked Sentences,Obj Label\n{fact}") == read(f"masked_sentences,obj_label\n{fact}")


def test_numersense_reads_decomposed_accents_as_composed_ones(read):
    assert read("Zoe\u0308 has <mask> owls.\ttwo\n", "n.tsv") == read("Zoë has <mask> owls.\ttwo\n", "n.tsv")


def test_ettingers_formats_give_tests_of_prediction_and_of_sensitivity(read):
    header = "item\tcontext_s1\tcontext_s2\texpected\twithin_category\tbetween_category\tconstraint\n"
    assert read(header + "0\tIt hooted.\tIt was an\towl\teagle\totter\tH\n") == {
        ("t-prediction", "0", "high constraint"): ["It hooted. It was an OWL."],
        ("t-sensitivity", "0", "high constraint"): [f"It hooted. It was an {w}." for w in ("OWL", "eagle", "otter")],
    }
    rows = "7-b\twhich owl the vole had \tfled from|seen\t0.1\teaten\n7-a\twhich vole the owl had\teaten\t0.5\teaten\n"
    assert read("item\tcontext\texpected\texp_cloze\ttarget\n" + rows) == {
        ("t-prediction", "7-b", "All"): ["which owl the vole had FLED.", "which owl the vole had SEEN."],
        ("t-prediction", "7-a", "All"): ["which vole the owl had EATEN."],
        ("t-sensitivity", "7", "All"): ["which vole the owl had EATEN.", "which owl the vole had eaten."],
    }
    header = "item\tcontext_aff\tcontext_neg\ttarget_aff\ttarget_neg\n"
    assert read(header + "0\tA vole is (a|an)\tA vole is not (a|an)\trodent\towl\n") == {
        ("t-prediction", "0", "All"): ["A vole is a RODENT."],
        ("t-sensitivity", "0-aff", "affirmative"): ["A vole is a RODENT.", "A vole is an owl."],
        ("t-sensitivity", "0-neg", "negative"): ["A vole is not an OWL.", "A vole is not a rodent."],
    }


@pytest.mark.parametrize("candidates", ["is|*are", "is | ??are", "* are|is"])
def test_a_candidate_with_a_linguists_mark_is_refused(write, candidates):
    path = write("marked.csv", f"sentence,answer,candidates\nThe owl ___ here.,is,{candidates}\n")
    with pytest.raises(GardenpathError, match=r"line 2, column 'candidates'.*a linguist's mark"):
        read_entry(FillInSource(source=str(path)))


def test_a_question_mark_can_be_a_candidate(write):
    path = write("marks.csv", "sentence,answer,candidates\nIs the owl here ___,?,?|.\n")
    (test,) = read_entry(FillInSource(source=str(path)))
    assert [candidate.word for candidate in test.items[0].candidates] == ["?", "."]
