"""All sentences here are model-written."""

import random
from contextlib import suppress

import openpyxl
import pytest
from probing_tasks import conllu_line, write_treebank

from gardenpath.corpora.probing import span_sheets
from gardenpath.corpora.probing.entities import read_entities
from gardenpath.corpora.probing.reading import read_task
from gardenpath.corpora.probing.settings import TaskSource
from gardenpath.corpora.probing.span_sheets import read_span_sheet
from gardenpath.corpora.probing.treebank_tasks import read_conllu_task, read_constituents
from gardenpath.errors import GardenpathError
from gardenpath.io.settings import validate_settings


def spell(labelled):
    """Return each example as its label and the words of its spans."""
    return [
        (example.label, *(" ".join(each.sentence.words[start:stop]) for start, stop in example.spans))
        for each in labelled
        for example in each.examples
    ]


def test_the_tasks_of_a_conllu_file(write):
    lines = [
        conllu_line(1, "Owls", "NOUN", "Number=Plur", 4, "nsubj", "_", "_", "ARG0", "ARG0"),
        conllu_line("2-3", "don't", "_", "_", "_", "_"),
        conllu_line(2, "do", "AUX", "Mood=Ind|Number=Plur", 4, "aux", "_", "_", "_", "_"),
        conllu_line(3, "n't", "_", "_", 4, "advmod:neg", "_", "_", "ARGM-NEG", "_"),
        conllu_line(4, "stop", "VERB", "_", 0, "root", "_", "stop.01", "V", "_"),
        conllu_line(5, "hunting", "VERB", "_", "_", "_", "_", "hunt.01", "ARG1", "V"),
    ]
    file = write("owls.conllu", "".join(lines))
    assert read_conllu_task("upos", file)[0].sentence.text == "Owls don't stop hunting"
    assert spell(read_conllu_task("upos", file)) == [
        ("NOUN", "Owls"),
        ("AUX", "do"),
        ("VERB", "stop"),
        ("VERB", "hunting"),
    ]
    assert spell(read_conllu_task("Number", file)) == [("Plur", "Owls"), ("Plur", "do")]
    assert spell(read_conllu_task("dependencies", file))[2:] == [
        ("advmod:neg", "n't", "stop"),
        ("root", "stop", "stop"),
    ]
    assert spell(read_conllu_task("semantic_roles", file)) == [
        ("ARG0", "Owls", "stop"),
        ("ARG0", "Owls", "hunting"),
        ("ARGM-NEG", "n't", "stop"),
        ("ARG1", "hunting", "stop"),
    ]
    with pytest.raises(GardenpathError, match="line 1: word 1 has 2 columns of roles for 1 predicate"):
        read_conllu_task("semantic_roles", write("bad.conllu", "".join(lines).replace("hunt.01", "_")))


def test_a_contraction_that_does_not_spell_its_words_is_written_out(write):
    rows = [
        (1, "Loin"),
        ("2-3", "du", "_", "_", "_", "_"),
        (2, "de"),
        (3, "le"),
        (4, "nid", "X", "_", 0, "root", "SpaceAfter=No"),
        (5, "."),
    ]
    (labelled,) = read_conllu_task("upos", write("nid.conllu", "".join(conllu_line(*row) for row in rows)))
    assert (labelled.sentence.text, labelled.sentence.words) == ("Loin de le nid.", ["Loin", "de", "le", "nid", "."])


def test_phrases_with_the_same_words_share_a_label(write):
    file = write("owls.ptb", "(ROOT (S (NP-SBJ (NNS Owls)) (VP (VBP like) (S (VP (TO to) (VB hunt))))))")
    phrases = [("NP", "Owls"), ("S+VP", "to hunt"), ("VP", "like to hunt"), ("S", "Owls like to hunt")]
    assert spell(read_constituents(file)) == phrases
    with pytest.raises(GardenpathError, match="holds bracketed trees, where dependency trees should be"):
        read_conllu_task("upos", file)


def test_entities_in_both_layouts(write):
    numbered = "# text = Ann Lee, Bo\n1\tAnn\tB-PER\t-\tx\n2\tLee\tI-PER\t-\tx\n3\t,\tO\t-\t-\n4\tBo\tB-PER\t-\tx\n"
    labelled = read_entities(write("a.iob2", numbered))
    assert spell(labelled) == [("PER", "Ann Lee"), ("PER", "Bo")] and labelled[0].sentence.text == "Ann Lee, Bo"
    plain = "-DOCSTART- -X- O\n\n1 CD O\n#owl NN I-ORG\nOslo NN I-LOC\nRome NN B-LOC\nCity NN E-LOC\nLima NN I-LOC\n"
    expected = [("ORG", "#owl"), ("LOC", "Oslo"), ("LOC", "Rome City"), ("LOC", "Lima")]
    assert spell(read_entities(write("b.txt", plain))) == expected
    with pytest.raises(GardenpathError, match="line 2: .* is not a word with an entity tag"):
        read_entities(write("c.txt", "Ann\tB-PER\nLee\tPERSON\n"))


def test_a_sheet_gives_spans_by_their_words_or_by_their_numbers(write):
    sheet = (
        "Sentence;Label;Span 1;Start 1;Span 2\nAnn said she saw her.;yes;she;;Ann\nAnn said  she saw her.;NA;her;;Ann\n"
    )
    labelled = read_span_sheet(
        write("a.csv", sheet + "the cat saw the cat;1;the cat;4;saw\n小猫喜欢睡觉;1;小猫;;睡觉\n")
    )
    assert spell(labelled) == [
        ("yes", "she", "Ann"),
        ("NA", "her", "Ann"),
        ("1", "the cat", "saw"),
        ("1", "小猫", "睡觉"),
    ]
    assert labelled[0].sentence.words[-2:] == ["her", "."] and labelled[1].examples[0].spans[0] == (3, 5)
    numbers = write("b.csv", "sentence,label,start,end,split\nOwls hunt voles.,x,2,3,Dev\nOwls hunt voles.,y,1,,dev\n")
    assert spell(read_span_sheet(numbers)) == [("x", "hunt voles."), ("y", "Owls")]
    assert read_span_sheet(numbers)[0].split == "valid"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a b a,x,a,,,train", "line 2: 'a' occurs 2 times"),
        ("a bc,x,b,,,train", "is only part of a word"),
        ("a bc,x,B,,,train", "does not stand in the sentence"),
        ("a b c,x,b,1,,train", "does not stand at the given word numbers"),
        ("a b c,x,b,2,3,train", "does not stand at the given word numbers"),
        ("a b,x,,0,1,train", "Count the words from 1"),
        ("a b,x,,2,3,train", "no span from word 2 to word 3"),
        ("a b,x,,,,train", "a span is missing"),
        ("a b,,a,,,train", "is empty"),
        ("a b,x,a,,,holdout", "Write train, valid or test"),
        ("a b,x,a,,,train\na b,y,,1,,train", "line 3: these words already have the label 'x'"),
        ("a b,x,a,,,train\na b,y,b,,,test", "all rows of a sentence into one split"),
    ],
)
def test_a_doubtful_row_of_a_sheet_is_refused(write, rows, message):
    with pytest.raises(GardenpathError, match=message):
        read_span_sheet(write("spans.csv", f"sentence,label,span,start,end,split\n{rows}\n"))


@pytest.mark.parametrize("label", ["Noun", "noun.", "\uff4eoun"])
def test_repeated_rows_count_once_and_labels_that_are_nearly_alike_are_pointed_out(write, notes, label):
    file = write("a.csv", f"sentence,label,span\nOwls hunt.,noun,Owls\nOwls hunt.,noun,Owls\nBats fly.,{label},Bats\n")
    assert spell(read_span_sheet(file)) == [("noun", "Owls"), (label, "Bats")]
    assert f"'noun' and '{label}' count as two labels" in notes[0] and "1 repeated row had no effect" in notes[1]


def test_one_of_several_worksheets_is_chosen(tmp_path):
    workbook = openpyxl.Workbook()
    for title in ("first", "second"):
        worksheet = workbook.create_sheet(title)
        for row in [("sentence", "label", "start"), *((f"owl {n}", f"{title}{n % 2}", 1) for n in range(20))]:
            worksheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    source = str(tmp_path / "a.xlsx")
    with pytest.raises(GardenpathError, match="Choose one with 'sheet'"):
        read_task(TaskSource(task="spans", source=source), 100)
    assert read_task(TaskSource(task="spans", source=source, sheet="second"), 100).classes == ["second0", "second1"]
    with pytest.raises(GardenpathError, match="Leave out 'sheet'"):
        validate_settings(TaskSource, {"task": "upos", "sheet": "first"}, "here")


def test_test_sentences_that_are_in_the_training_file_are_pointed_out(write, notes):
    def write_sheet(name, numbers):
        return str(write(name, "sentence,label,start\n" + "".join(f"owl {n},{n % 2},1\n" for n in numbers)))

    files = {"source": write_sheet("a.csv", range(20)), "valid": write_sheet("b.csv", range(50, 60))}
    task = read_task(TaskSource(task="spans", test=write_sheet("c.csv", range(17, 27)), **files), 100)
    assert task.find_seen_test_examples().sum() == 3 and "30% of the test examples are in sentences" in notes[-1]


def list_texts_of_splits(task):
    texts = [sentence.text for sentence in task.sentences]
    train, valid, _ = task.split_sizes
    return set(texts[:train]), set(texts[train : train + valid]), set(texts[train + valid :])


def test_no_held_out_sentence_is_trained_on_and_tasks_share_their_sample(tmp_path):
    source = str(write_treebank(tmp_path / "toy.conllu", 300))  # Many of its sentences occur twice.
    task = read_task(TaskSource(task="dependencies", source=source), 50)
    train, valid, test = list_texts_of_splits(task)
    assert task.split_sizes[0] == 50 and not (train & valid or train & test or valid & test)
    assert (len(task.train), task.test.stop) == (350, 7 * len(task.sentences))
    words = [word for sentence in task.sentences for word in sentence.words]
    assert {words[head] for head in task.spans[task.labels == task.classes.index("nsubj"), 1, 0]} <= set(words[5::7])
    assert read_task(TaskSource(task="Number", source=source), 50).sentences == task.sentences
    reseeded = list_texts_of_splits(read_task(TaskSource(task="upos", source=source), 50, seed=2))
    assert reseeded[0] != train and reseeded[2] == test


def test_files_decide_the_splits_unless_the_study_does(tmp_path):
    for name, count in (("train", 30), ("dev", 4), ("test", 6)):
        write_treebank(tmp_path / f"toy-{name}.conllu", count)
    assert read_task(TaskSource(task="upos", source=str(tmp_path)), 100).split_sizes == (30, 4, 6)
    swapped = {"valid": str(tmp_path / "toy-test.conllu"), "test": str(tmp_path / "toy-dev.conllu")}
    assert read_task(TaskSource(task="upos", source=str(tmp_path), **swapped), 100).split_sizes == (30, 6, 4)


def test_a_task_that_cannot_be_probed_is_refused(write):
    for task, message in [("number", "Did you mean 'Number'"), ("UPOS", "Did you mean 'upos'"), ("spans", "Name it")]:
        with pytest.raises(GardenpathError, match=message):
            validate_settings(TaskSource, {"task": task}, "here")
    for count, message in [
        (20, "All training examples of the task few have the label 'x'"),
        (2, "no example in its 0"),
    ]:
        file = write("few.csv", "sentence,label,start\n" + "".join(f"owl {n},x,1\n" for n in range(count)))
        with pytest.raises(GardenpathError, match=message):
            read_task(TaskSource(task="spans", source=str(file)), 100)


@pytest.mark.parametrize(
    ("sentence", "span", "words_before"),
    [
        ("猫が iPhone を見た。", "猫", 0),
        ("猫はiPhone 15を見た。", "iPhone", 1),
        ("ฝนตกหนัก แมวนอนหลับ", "นอน", 2),
        ("लड़का राम का भाई है", "का", 2),  # The first word ends in the same letters, after a combining mark.
    ],
)
def test_a_span_is_found_where_its_script_lets_a_word_begin(write, sentence, span, words_before):
    labelled = read_span_sheet(write("spans.csv", f"sentence,label,span\n{sentence},x,{span}\n"))
    assert spell(labelled) == [("x", span)] and labelled[0].examples[0].spans[0][0] == words_before


@pytest.mark.parametrize(
    ("last_row", "is_doubted"),
    [
        ("A vole hid.,x,2,3,", True),
        ("A vole hid.,x,,,vole", True),
        ("A vole hid.,x,3,,", False),
        ("A b c,x,2,,b", False),
    ],
)
def test_numbers_that_could_count_from_0_are_pointed_out(write, notes, last_row, is_doubted):
    read_span_sheet(write("spans.csv", f"sentence,label,start,end,span\nThe owl hunts.,y,1,,\n{last_row}\n"))
    assert len(notes) == is_doubted
    assert all("line 2" in note and "starts at 'The' and not at 'owl'" in note for note in notes)


def test_the_numbers_of_a_second_span_need_evidence_of_their_own(write, notes):
    read_span_sheet(write("spans.csv", "sentence,label,start,start2\nThe owl hunts.,y,3,1\n"))
    assert len(notes) == 1 and "under 'span2'" in notes[0]


def test_a_sheet_of_spans_has_a_limit(write, monkeypatch):
    monkeypatch.setattr(span_sheets, "MAX_ROWS", 1)
    with pytest.raises(GardenpathError, match="more than the limit of 1 rows"):
        read_span_sheet(write("spans.csv", "sentence,label,start\nOwls hunt.,x,1\nOwls hunt.,y,2\n"))


def test_a_span_does_not_end_before_the_vowel_sign_of_its_last_letter(write):
    with pytest.raises(GardenpathError, match="is only part of a word"):
        read_span_sheet(write("spans.csv", "sentence,label,span\nलड़की आई,x,लड़क\n"))


@pytest.mark.parametrize("task", ["upos", "constituents", "entities"])
def test_a_sheet_that_is_given_to_another_task_is_recognised(write, task):
    file = write("mine.CSV", "sentence,label,span\nOwls hunt.,x,Owls\n")
    with pytest.raises(GardenpathError, match="line 1: .* give it to the task 'spans'"):
        read_task(TaskSource(task=task, source=str(file)), 100)


@pytest.mark.parametrize(("new_count", "expected"), [(1, []), (10, ["25% of the test examples"])])
def test_test_labels_that_are_never_trained_on_are_pointed_out(write, notes, new_count, expected):
    rows = [f"owl {n},{n % 2},2,train\n" for n in range(40)]
    rows += [f"vole {n},{'Plural' if n < new_count else n % 2},1,test\n" for n in range(40)]
    read_task(TaskSource(task="spans", source=str(write("a.csv", "sentence,label,start,split\n" + "".join(rows)))), 100)
    assert len(notes) == len(expected)
    assert all(part in note and "'Plural'" in note for part, note in zip(expected, notes, strict=True))


def test_a_test_file_that_is_trained_on_is_pointed_out(tmp_path, notes):
    for name in ("dev", "test"):
        write_treebank(tmp_path / f"toy-{name}.conllu", 20)
    read_task(TaskSource(task="upos", source=str(tmp_path)), 100)
    assert "toy-test.conllu was trained on" in notes[0]
    notes.clear()
    read_task(TaskSource(task="upos", source=str(tmp_path / "toy-dev.conllu")), 100)
    assert not notes


def test_a_test_file_replaces_the_test_rows_of_a_sheet(write):
    rows = [f"owl {n},{n % 2},1,{'train' if n < 20 else 'test'}\n" for n in range(25)]
    source = write("a.csv", "sentence,label,start,split\n" + "".join(rows))
    test = write("b.csv", "sentence,label,start\nbat 1,1,1\nbat 2,0,1\n")
    task = read_task(TaskSource(task="spans", source=str(source), test=str(test)), 100)
    assert task.split_sizes == (18, 2, 2) and list_texts_of_splits(task)[2] == {"bat 1", "bat 2"}


@pytest.mark.parametrize(
    ("read", "name", "content"),
    [
        (read_span_sheet, "a.csv", 'sentence,span,start,end2,start2,label\n"Oh, an owl.",owl,3,2,1,x\na b,,1,,2,y\n'),
        (read_entities, "a.iob2", "# text = Ann Lee.\n1\tAnn\tB-PER\n2\tLee\tI-PER\n3\t.\tO\n\n1\t#\tS-ORG\n"),
    ],
    ids=["spans", "entities"],
)
def test_a_damaged_file_is_refused_or_gives_spans_inside_its_sentences(write, read, name, content):
    rng, pieces, example_count = random.Random(0), ["", *'0129,."#-B \t\n\u00a0\u200b\u0301'], 0
    for _ in range(120):
        characters = list(content)
        for _ in range(rng.randint(1, 3)):
            characters[rng.randrange(len(characters))] = rng.choice(pieces)
        with suppress(GardenpathError):
            for each in read(write(name, "".join(characters))):
                spans = [span for example in each.examples for span in example.spans]
                assert all(0 <= start < stop <= len(each.sentence.words) for start, stop in spans)
                example_count += len(each.examples)
    assert example_count > 10
