"""Users' sheets of labelled and rated sentences. The sentences are model-written, and the ratings are SIMULATED."""

import numpy as np
import pandas as pd
import pytest

from gardenpath.corpora.labelled.reading import read_test_sentences, read_training_sentences
from gardenpath.corpora.labelled.settings import LabelledSource
from gardenpath.errors import GardenpathError

SPLIT = "sentence,label,split\nOwls hunt.,1,train\nOwls hunts.,0,train\nBats fly.,1,test\nBats flies.,0,test\n"


@pytest.fixture
def read(write):
    def read(content, name="judgments.csv", **keys):
        return read_test_sentences(LabelledSource(source=str(write(name, content)), **keys))

    return read


def read_training(**keys):
    settings = LabelledSource(**keys)
    return read_training_sentences(settings, read_test_sentences(settings).sentences["sentence"].tolist())[0]


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        ("sentence,label\nOwls hunt.,1\nOwls hunts.,0\n", {}),
        ("Text;Grammatical\nOwls  hunt.;TRUE\n*Owls hunts.;false\n", {}),
        ("sentence\tacceptability\nOwls hunt.\t1.0\n* Owls hunts.\t0.0\n", {}),
        ("sentence,judgment\nOwls hunt.,ok\nOwls hunts.,*\n", {}),
        ("sentence,label\nOwls hunt.,\nOwls hunts.,??\n", {"labels": {"acceptable": "", "unacceptable": "??"}}),
        ("sentence,label\nOwls hunt.,0\nOwls hunts.,1\n", {"labels": {"acceptable": 0, "unacceptable": 1}}),
        ("Satz,Urteil\nOwls hunt.,ja\nOwls hunts.,nein\n", {"columns": {"sentence": "Satz", "label": "Urteil"}}),
        ("ab01\t1\t\tOwls hunt.\r\nab01\t0\t*\tOwls hunts.\r\n", {}),
        ('{"sentence": "Owls hunt.", "label": 1}\n{"sentence": "Owls hunts.", "label": 0}\n', {}),
        ("subject,sentence,response\na,Owls hunt.,yes\na,Owls hunts.,no\nb,Owls hunts.,no\n", {}),
    ],
)
def test_labels_are_read_however_they_are_written(read, content, keys):
    sentences = read(content, **keys).sentences
    assert sentences[["sentence", "acceptable", "split"]].to_numpy().tolist() == [
        ["Owls hunt.", True, "dev"],
        ["Owls hunts.", False, "dev"],
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sentence,label\nOwls hunt.,1\nBats fly.,1\n", "only one class: all 2 are labelled acceptable. Add unacc"),
        ("sentence,label\nOwls hunt.,1\nBats fly.,maybe\n", "line 3, column 'label': 'maybe' is an unknown label"),
        ("sentence,label\nOwls hunt.,1\nOwls hunts.,0\nBats fly.,2\n", "line 4, column 'label': '2' is an unknown"),
        ("sentence,label\nOwls hunt.,1\nOwls hunts.,\n", "line 3, column 'label': '' is an unknown label"),
        ("sentence,acceptability\n" + "Owls hunt.,1\nOwls hunts.,0\n" * 3 + "Hi.,11\n", "'11' is an unknown label"),
        ("sentence,label\nOwls hunt.,1\n,0\n", "line 3, column 'sentence': '' is not a sentence"),
        ("sentence,source\nOwls hunt.,a\n", "no column for labels or ratings"),
        ("item,label\n1,1\n", "no column for the sentences"),
        ("sentence,label,split\nOwls hunt.,1,train\nOwls hunts.,0,train\n", "has only training sentences"),
        ("sentence,label,split\nOwls hunt.,1,train\nOwls hunts.,0,\n", "line 3, column 'split': '' is empty"),
        ("subject,sentence,label\na,Owls hunt.,1\nb,Owls hunt.,0\n", "line 3: an earlier row gives 'Owls hunt.' an"),
        ("sentence,rating\nOwls hunt.,7\nOwls hunts.,2\n", "at least 4 sentences"),
        ("sentence,rating\nOwls hunt.,7\nOwls hunts.,high\n", "line 3, column 'rating': 'high' is not a number"),
        ("subject,sentence,rating\na,Owls hunt.,7\nb,Owls hunts.,2\n", "Set 'z_scores: false'"),
        ("ab\t1\t\tOwls hunt.\nab\t0\tOwls hunts.\n", "line 2 has 3 cells"),
        pytest.param(f"sentence,label\n{'owl ' * 3000},1\n", "more than 10,000 characters", id="long"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_a_remedy(read, content, message):
    with pytest.raises(GardenpathError, match=message):
        read(content)


def test_training_sentences_come_from_a_column_a_file_name_or_a_file_of_their_own(write):
    train = str(write("data/my_train.csv", "sentence,label\nOwls hunt.,1\nOwls hunts.,0\n"))
    test = write("data/test.csv", "sentence,label\nBats fly.,1\nBats flies.,0\n")
    for keys in ({"source": write("all.csv", SPLIT)}, {"source": test.parent}, {"source": test, "train": train}):
        keys["source"] = str(keys["source"])
        assert read_training(**keys)["sentence"].tolist() == ["Owls hunt.", "Owls hunts."]
        assert read_test_sentences(LabelledSource(**keys)).sentences["sentence"].tolist() == [
            "Bats fly.",
            "Bats flies.",
        ]


def test_rows_under_train_that_are_neither_trained_on_nor_tested_are_counted(write, notes):
    train = str(write("my_train.csv", "sentence,label\nOwls hunt.,1\nOwls hunts.,0\n"))
    test = str(write("test.csv", "sentence,label\nBats fly.,1\nBats flies.,0\n"))
    assert len(read_training(source=test, train=[train, test])) == 2 and not notes
    more = str(write("more.csv", "sentence,label\nVoles dig.,1\nVoles digs.,0\nVoles hide.,1\n"))
    assert len(read_training(source=test, train=[train, more])) == 2
    assert "more.csv, line 2 is neither trained on nor tested (3 rows in all)" in notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SPLIT + "bats fly .,1,train\n", "line 6: the training sentence 'bats fly .' is also among the test sentences"),
        (SPLIT.replace("0,train", "1,train"), "training sentences of all.csv have only one class"),
        (SPLIT.replace("train", "dev"), "'fine_tune' needs sentences to train on"),
    ],
)
def test_bad_training_sentences_are_refused(write, content, message):
    with pytest.raises(GardenpathError, match=message):
        read_training(source=str(write("all.csv", content)))


def test_a_part_called_dev_is_not_mistaken_for_the_whole(read):
    assert read(SPLIT.replace("train", "dev")).sentences["split"].tolist() == ["dev only"] * 2 + ["test"] * 2


def simulate_ratings(noise_sd, n_participants=12, n_sentences=300):
    rng = np.random.default_rng(0)
    truth = rng.normal(size=n_sentences)
    rows = [
        (f"person {person}", f"Owl {number} hunts.", person + (1 + person / 4) * (value + rng.normal(0, noise_sd)))
        for person in range(n_participants)
        for number, value in enumerate(truth)
    ]
    return pd.DataFrame(rows, columns=["participant", "sentence", "rating"]), truth


def test_ratings_are_z_scored_within_participants_and_the_ceiling_is_what_the_truth_reaches(read, notes):
    rows, truth = simulate_ratings(noise_sd=2.5)
    lazy = rows[rows["participant"] == "person 0"].assign(participant="lazy", rating=4)
    tested = read(pd.concat([rows, lazy]).to_csv(index=False))
    by_person = rows["rating"].to_numpy().reshape(12, -1)
    z_scores = (by_person - by_person.mean(1, keepdims=True)) / by_person.std(1, ddof=1, keepdims=True)
    assert tested.sentences["rating"].to_numpy() == pytest.approx(z_scores.mean(0))
    assert tested.ceilings["dev"] == pytest.approx(np.corrcoef(truth, z_scores.mean(0))[0, 1], abs=0.04)
    assert (tested.n_participants, set(tested.sentences["n_ratings"])) == (12, {12})
    assert any("ratings of 1 participant were left out" in note for note in notes)


def test_means_alone_have_no_ceiling_and_answers_of_yes_and_no_are_ratings(read):
    rows, _ = simulate_ratings(noise_sd=1, n_participants=3, n_sentences=8)
    means = read(rows.groupby("sentence")["rating"].mean().rename("acceptability").to_csv())
    assert (means.ceilings, means.sentences["acceptable"].isna().all()) == ({}, True)
    is_yes = rows["rating"] > 1
    answers = rows.drop(columns="rating").assign(response=np.where(is_yes, "yes", "no"))
    shares = read(answers.to_csv(index=False), z_scores=False).sentences["rating"]
    assert shares.to_numpy() == pytest.approx(is_yes.to_numpy().reshape(3, -1).mean(0))


def simulate_likert_ratings():
    rows, _ = simulate_ratings(noise_sd=1, n_participants=4, n_sentences=10)
    return rows.assign(rating=(rows["rating"] + 3).round().clip(1, 7))


def test_a_file_of_labels_beside_the_ratings_leaves_them_as_they_were(read, write, notes):
    rows = simulate_likert_ratings().to_csv(index=False)
    alone = read(rows)
    files = [write("ratings.csv", rows), write("labels.csv", "sentence,label\nOwls hunt.,1\nOwls hunts.,0\n")]
    both = read_test_sentences(LabelledSource(source=list(map(str, files))))
    assert both.sentences["rating"].dropna().tolist() == alone.sentences["rating"].tolist()
    assert (both.ceilings, both.n_participants, both.has_z_scores) == (alone.ceilings, 4, True)
    assert not notes


def test_z_scores_are_not_dropped_because_one_file_names_no_participants(write, notes):
    rows = simulate_likert_ratings()
    means = write("means.csv", "sentence,rating\nOwls hunt.,6.5\n")
    files = [str(write("answers.csv", rows.to_csv(index=False))), str(means)]
    with pytest.raises(GardenpathError, match=r"means.csv, line 2.*no participant.*'z_scores: false'"):
        read_test_sentences(LabelledSource(source=files))
    assert len(read_test_sentences(LabelledSource(source=files, z_scores=False)).sentences) == 11 and not notes


def test_a_column_of_participants_that_is_not_recognised_is_pointed_out(read, notes):
    content = simulate_likert_ratings().rename(columns={"participant": "who"}).to_csv(index=False)
    read(content, z_scores=False)
    read(content, columns={"participant": "who"})
    assert not notes
    read(content)
    assert "without z-scores" in notes[0] and "columns: {participant: NAME}" in notes[0]


@pytest.mark.parametrize(
    ("scale", "value", "is_stray"),
    [
        *[(range(1, 8), code, True) for code in (99, -99, 999, -9, 9, -1)],
        (range(0, 101, 10), 999, True),
        (range(0, 91, 10), 99, False),
        (range(1, 9), 9, False),
        (range(2), -1, False),
        ([1], -1, False),
    ],
)
def test_a_code_for_a_missing_answer_is_pointed_out(read, notes, scale, value, is_stray):
    read("sentence,rating\n" + "".join(f"Owl {n} hunts.,{each}\n" for n, each in enumerate([*scale] * 3 + [value])))
    assert any(f"{value} may stand for a missing answer" in note for note in notes) == is_stray


def test_answers_given_twice_and_participants_in_two_files_are_pointed_out(read, write, notes):
    rows = simulate_likert_ratings()
    read(pd.concat([rows, rows.head(3)]).to_csv(index=False))
    assert len(notes) == 1 and "a participant's earlier rating of the same sentence is repeated in 3 rows" in notes[0]
    write("both/first.csv", rows.to_csv(index=False))
    second = write("both/second.csv", rows.to_csv(index=False).replace("Owl", "Bat"))
    read_test_sentences(LabelledSource(source=str(second.parent)))
    assert len(notes) == 2 and "several files have the name of 4 participants" in notes[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SPLIT + "Elks run.,1,trian\n", "the split 'trian' is tested, and not trained on"),
        (SPLIT + "Elks run.,1,Test\n", "'test' and 'Test' count as different splits"),
        ("sentence,label,phenomenon\nOwls hunt.,1,NPI\nOwls hunts.,0,npi\n", "'NPI' and 'npi' count as different phen"),
        (SPLIT + "Bats fly.,0,test\n", "'Bats fly.' is labelled both acceptable and unacceptable"),
        (SPLIT + "*Elks runs.,1,test\n", "line 6: '*Elks runs.' has an asterisk, but is labelled acceptable"),
    ],
)
def test_slips_in_labels_are_pointed_out(read, notes, content, message):
    read(SPLIT + "*Elks runs.,0,trial\n")
    assert len(notes) == 1 and "a linguist's marks" in notes[0]
    read(content)
    assert any(message in note for note in notes)


def test_a_column_for_each_participant_gets_its_own_remedy(read):
    with pytest.raises(GardenpathError, match="a row for each rating"):
        read("sentence,P1,P2\nOwls hunt.,7,6\n")
