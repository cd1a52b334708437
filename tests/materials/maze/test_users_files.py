"""Word lists as people save them, and damaged files of every kind. FUZZ_EXAMPLES=2000 makes this a long search."""

import os
import re
import shutil
from contextlib import suppress

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from maze_materials import make, read_csv, write_inputs

from gardenpath import GardenpathError
from gardenpath.materials.maze.distractors.lexicon import load_lexicon
from gardenpath.materials.maze.settings import MazeSettings

LONG = int(os.environ.get("FUZZ_EXAMPLES", "0"))
ODD = [
    *"\"',;|\t\n #*[]{}:.-0\x00é\u0301İß字",
    "",
    "NA",
    "null",
    "x",
    "-1",
    "1e999",
    "a" * 70,
    "(",
    "the the",
    "..",
    "n't",
]
WORDS = [first + last for first in ("ba", "ko", "zu", "ira", "men") for last in ("ra", "tik", "ko", "an", "ez")]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(WORDS),
        "Word\r\n" + "\r\n".join(WORDS),
        "\n".join(f'"{word}"' for word in ["word", *WORDS]),
        "word,pos\n" + "".join(f"{word},noun\n" for word in WORDS),
        "\n".join(WORDS).upper(),
        "\n".join(WORDS).title(),
    ],
)
def test_a_word_list_is_read_however_it_was_saved(write, text):
    assert list(load_lexicon(MazeSettings(language="eu", word_list=str(write("w.csv", text))), []).pool) == WORDS


def test_a_word_that_is_listed_twice_keeps_its_higher_frequency(write):
    path = write("w.csv", "word,zipf\n" + "".join(f"{word},4\n" for word in WORDS) + "bara,1.5\nBako,2\n")
    lexicon = load_lexicon(MazeSettings(language="eu", word_list=str(path)), [])
    assert lexicon.pool["bara"] == lexicon.look_up_zipf("bako") == 4


@pytest.mark.parametrize("last_row", ["Total,2500", "Gesamt,2500", "Grand Total,2500", ",2500", "TOTAL,900000"])
def test_a_row_of_totals_is_no_word_and_changes_no_frequency(write, notes, last_row):
    path = write("w.csv", "word,count\n" + "".join(f"{word},100\n" for word in WORDS) + last_row)
    pool = load_lexicon(MazeSettings(language="eu", word_list=str(path)), []).pool
    assert pool == pytest.approx(dict.fromkeys(WORDS, 7.602), abs=0.001)  # One word in 25 is 40 million in a billion.
    assert any("line 27" in note and "total" in note for note in notes)


def test_the_word_total_and_a_very_common_word_stay_in_a_list(write):
    path = write("w.csv", "word,count\nthe,9000\n" + "".join(f"{word},100\n" for word in [*WORDS, "total"]))
    assert {"the", "total"} < set(load_lexicon(MazeSettings(language="eu", word_list=str(path)), []).pool)


def test_frequencies_that_cannot_be_told_apart_are_never_dropped_in_silence(write, notes):
    path = write("w.txt", "".join(f"{word} 120\n" for word in WORDS))
    with pytest.raises(GardenpathError, match="w.txt has numbers, like '120'.* 'count' or 'zipf'"):
        load_lexicon(MazeSettings(word_list=str(path)), [])
    path = write("w.csv", "Word,Lg10WF\n" + "".join(f"{word},3.5\n" for word in WORDS))
    load_lexicon(MazeSettings(word_list=str(path)), [])
    assert any("has no column 'count' or 'zipf'" in note for note in notes)


def test_a_listed_word_with_a_capital_stands_only_beside_a_capital(tmp_path):
    write_inputs(tmp_path, count=2)
    (tmp_path / "words.txt").write_text("\n".join([*WORDS, *(f"T{word[1:]}" for word in WORDS)]))
    items = make(tmp_path, variant="g-maze").query("kind == 'word'")
    assert items["word"].str.islower().all() and items["distractor"].str.islower().all()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("maze")
    write_inputs(folder, count=2)
    words = (folder / "words.txt").read_text().split()
    (folder / "words.txt").write_text("word,count\n" + "".join(f"{word},{len(word)}\n" for word in words))
    (folder / "exclude.txt").write_text("people, th* # a comment\n")
    make(folder, exclude=folder / "exclude.txt")
    read_csv(folder / "out/review.csv").head(3).assign(reject="x", replacement=["", "whom", ""]).to_csv(
        folder / "out/review.csv", index=False
    )
    return folder


@pytest.mark.parametrize(
    "name",
    ["birds.csv", "fillers.txt", "words.txt", "exclude.txt", "out/review.csv", "out/texts.yaml", "out/maze.json"],
)
@settings(max_examples=LONG or 3, derandomize=not LONG, phases=[Phase.generate])
@given(edits=st.lists(st.tuples(st.integers(1, 9999), st.sampled_from(ODD), st.booleans()), min_size=1, max_size=4))
def test_a_damaged_file_gives_whole_materials_or_our_own_error(original, tmp_path_factory, name, edits):
    folder = shutil.copytree(original, tmp_path_factory.mktemp("fuzz") / "copy")
    if name == "words.txt":
        shutil.rmtree(folder / "out")
    pieces = re.findall(r"(?s)\w+|.", (folder / name).read_text("utf-8"))
    for number, odd, is_everywhere in edits:
        place = number * 7919 % len(pieces)
        old = pieces[place]
        pieces = [odd if at == place or (is_everywhere and piece == old) else piece for at, piece in enumerate(pieces)]
    (folder / name).write_text("".join(pieces), "utf-8")
    with suppress(GardenpathError):
        items = make(folder, exclude=folder / "exclude.txt")
        assert items["distractor"].str.fullmatch(r"\S+").all() and (items["distractor"] != items["word"]).all()
