"""A table with a row per word reads the same, however it was saved."""

import gzip
import io

import pandas as pd
import pytest
from builders import FIXTURES

from gardenpath import GardenpathError, read_trials
from human_data import TIDY, list_values

CELLS = pd.read_csv(io.StringIO(TIDY), dtype=str, keep_default_na=False)


TYPED = pd.read_csv(io.StringIO(TIDY), keep_default_na=False, na_values=["NA"])


def test_tidy_table():
    table = read_trials(FIXTURES / "tidy.csv")
    assert list_values(table[1:5], "participant", "trial", "word_index", "word", "rt_ms", "correct") == [
        ["P001", 1, 2, "the", 1040, True],
        ["P001", 1, 3, "owl,", 733.25, False],
        ["P001", 1, 4, "hunts.", None, None],
        ["P002", 1, 1, "None", 655, True],
    ]


def save_as_binary(method, **options):
    buffer = io.BytesIO()
    getattr(TYPED, method)(buffer, index=False, **options)
    return buffer.getvalue()


SAVED_OTHERWISE = {
    "semicolons and decimal commas": TYPED.to_csv(sep=";", decimal=",", index=False),
    "sep line": "sep=;\n" + CELLS.to_csv(sep=";", index=False),
    "tabs": CELLS.to_csv(sep="\t", index=False),
    "row numbers": CELLS.to_csv(),
    "BOM": TIDY.encode("utf-8-sig"),
    "UTF-16": TIDY.encode("utf-16"),
    "UTF-16 without BOM": TIDY.encode("utf-16-le"),
    "Windows-1252": TIDY.encode("cp1252"),
    "decomposed accents": TIDY.replace("ë", "e\u0308"),
    "CRLF": TIDY.replace("\n", "\r\n"),
    "CR": TIDY.replace("\n", "\r"),
    "title and empty rows": "Maze data, spring\n\n" + TIDY.replace("\nbob", "\n,,,,,,,\n\nbob", 1),
    "header again": TIDY.replace("\nbob", f"\n{TIDY.splitlines()[0]}\nbob", 1),
    "header case": CELLS.rename(columns=lambda name: f" {name.upper().replace('_', ' ')} ").to_csv(index=False),
    "TRUE": TIDY.replace(",yes", ",TRUE").replace(",no", ",FALSE"),
    "ones": TIDY.replace(",yes", ",1").replace(",no", ",0"),
    "None": TIDY.replace("NA,NA", "None,NaN"),
    "thousands": TIDY.replace("1040", '"1,040"').replace("1620", '"1,620"'),
    "counting from 1": TYPED.assign(Word_Number=TYPED["Word_Number"] + 1).to_csv(index=False),
    "no index": CELLS.drop(columns="Word_Number").to_csv(index=False),
    "no words": CELLS.drop(columns="Word").to_csv(index=False),
    "no sentences": CELLS.drop(columns="Sentence").to_csv(index=False),
    "words without punctuation": CELLS.assign(Word=CELLS["Word"].str.strip(".,").str.lower()).to_csv(index=False),
    "gzip": gzip.compress(TIDY.encode()),
    "xlsx": save_as_binary("to_excel", startrow=2),
    "parquet": save_as_binary("to_parquet"),
    "parquet with decomposed accents": TYPED.replace("ë", "e\u0308", regex=True).to_parquet(),
    "gzipped parquet": gzip.compress(save_as_binary("to_parquet")),
}


@pytest.fixture(scope="module")
def clean_table():
    return read_trials(FIXTURES / "tidy.csv")


@pytest.mark.parametrize("way", SAVED_OTHERWISE)
def test_ordinary_files_read_like_the_clean_one(write, clean_table, way):
    pd.testing.assert_frame_equal(read_trials(write("data", SAVED_OTHERWISE[way])), clean_table)


def test_unquoted_tsv_keeps_its_quote_marks(write):
    rows = "".join(f"1\t{n}\t{word}\t700\n" for n, word in enumerate(['"Go', 'home"', "now"], 1))
    assert set(read_trials(write("d.tsv", f"item\tzone\tword\trt\n{rows}"))["sentence"]) == {'"Go home" now'}


def test_one_time_in_brackets_does_not_hide_the_other_rows(write):
    path = write("d.csv", "item,word,rt\n1,Owls,300\n1,hunt,[310]\n1,mice.,320\n")
    with pytest.raises(GardenpathError, match=r"line 3.*'\[310\]' is not a number"):
        read_trials(path)


def test_a_whole_question_after_single_words_is_no_word(write):
    rows = "1,Owls,300,\n1,hunt.,310,\n1,Do owls hunt?,1900,1\n2,Bats,330,\n2,fly.,340,\n2,Do bats swim?,2100,0\n"
    table = read_trials(write("d.csv", "item,word,rt,correct\n" + rows))
    assert list_values(table[1:3], "sentence", "question_correct") == [["Owls hunt.", True], ["Bats fly.", False]]
    phrases = read_trials(write("d.csv", "item,word,rt\n1,The owl,300\n1,left.,310\n1,Did it hunt?,500\n"))
    assert phrases["rt_ms"].tolist() == [300, 310, 500]
