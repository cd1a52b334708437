"""A decimal mark comes from evidence or from a setting, and is never guessed in silence."""

import pyarrow as pa
import pyarrow.parquet
import pytest

from gardenpath import GardenpathError
from gardenpath.io.sheets import read_sheet


def read_numbers(write, cells, decimal=None):
    path = write("n.tsv", "id\tvalue\n" + "".join(f"x\t{cell}\n" for cell in cells.split()))
    return read_sheet(path, ["id", "value"]).with_decimal(decimal).read_numbers("value").tolist()


@pytest.mark.parametrize(
    "cells",
    [
        "742 1500 1,234",
        "742 1500 1.234",
        "0 0 0 742 1,234",
        "1500 1,234 812.125",
        "742 650 1500 600,000",
        "742 650 1500 31.500",
    ],
)
def test_a_mark_that_may_group_thousands_is_not_guessed(write, cells):
    with pytest.raises(GardenpathError, match="decimal mark or a thousands separator"):
        read_numbers(write, cells)


@pytest.mark.parametrize(
    ("cells", "decimal", "expected"),
    [
        ("742 1500 1,234", ".", [742, 1500, 1234]),
        ("742 1500 1.234", ",", [742, 1500, 1234]),
        ("3.125 12 1.234 0", None, [3.125, 12, 1.234, 0]),
        ("812.125 1500 733.375", None, [812.125, 1500, 733.375]),
        ("1,234 1,234,567", None, [1234, 1234567]),
    ],
)
def test_marks_that_are_settled(write, notes, cells, decimal, expected):
    assert read_numbers(write, cells, decimal) == expected and notes == []


@pytest.mark.parametrize("cells", ["3,125 12 1,234", "12 56 500 1,234 22,038 345,678"])
def test_commas_that_only_look_like_decimal_marks_are_pointed_out(write, notes, cells):
    assert 1.234 in read_numbers(write, cells) and "decimal" in notes[0]


def test_counts_with_a_few_thousands_are_pointed_out(write, notes):
    read_numbers(write, "3 5 12 240 1,234")
    assert "line 6" in notes[0] and "decimal" in notes[0]


def test_half_a_character_in_a_key_of_json_is_replaced(write):
    assert list(read_sheet(write("d.json", '[{"word": "Owls", "a\\ud800b": 1}]'), []).cells) == ["word", "a?b"]


def save_as_parquet(path, names):
    pyarrow.parquet.write_table(pa.table([[number] for number in range(len(names))], names=names), path)
    return path


def test_two_columns_of_one_name_in_a_parquet_file_are_noticed(tmp_path):
    with pytest.raises(GardenpathError, match="several columns named 'rt'"):
        read_sheet(save_as_parquet(tmp_path / "d", ["rt", "rt"]), []).find(["rt"])


def test_a_parquet_file_has_the_limit_on_columns(tmp_path):
    with pytest.raises(GardenpathError, match="limit of 5,000 columns"):
        read_sheet(save_as_parquet(tmp_path / "d", [f"c{number}" for number in range(5001)]), [])
