"""A second run obeys the review and changes nothing else, however the sheet was saved or the run was cut off."""

import errno
import shutil
from pathlib import Path

import pytest
from maze_materials import make, read_csv, read_folder, write_inputs

from gardenpath import GardenpathError


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("maze")
    write_inputs(folder, nasty=True, count=2)
    return folder, make(folder)


@pytest.fixture
def folder(first_run, tmp_path):
    return shutil.copytree(first_run[0], tmp_path / "copy")


@pytest.fixture
def before(first_run):
    return first_run[1]


def mark_review(folder):
    """Reject a word and a non-word, and replace two words. Return the sheet, and the places of those four."""
    review = read_csv(folder / "out/review.csv")
    words, nonwords = (review.query(f"kind == '{kind}' and suite == 'birds'").index for kind in ("word", "nonword"))
    review.loc[[words[0], nonwords[0]], "reject"] = ["x", "Yes"]
    review.loc[words[1], "replacement"], review.loc[words[2], "distractor"] = "whom", "unto"
    review.loc[words[3], ["distractor", "reject"]] = review.loc[words[3], "distractor"].upper(), "ok"
    return review, {
        ("birds", row.item, int(row.word_index)) for row in review.loc[[*words[:3], nonwords[0]]].itertuples()
    }


def find_changes(before, after):
    changed = after[after["distractor"] != before["distractor"]]
    return set(changed[["suite", "item", "word_index"]].itertuples(index=False, name=None))


WAYS_TO_SAVE = {
    "sorted, in UTF-16": lambda table, out: table[::-1].to_csv(out / "review.csv", sep=";", encoding="utf-16"),
    "by R": lambda table, out: table.replace("", None).to_csv(out / "review.csv", na_rep="NA"),
    "as a workbook": lambda table, out: table.to_excel(out / "review.xlsx", index=False),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_a_second_run_changes_only_what_was_marked_and_a_third_nothing(folder, before, notes, way):
    review, places = mark_review(folder)
    WAYS_TO_SAVE[way](review, folder / "out")
    after = make(folder)
    assert find_changes(before, after) == places and {"whom", "unto"} <= set(after["distractor"].str.strip(".,"))
    new = read_csv(folder / "out/review.csv")
    assert new["doubt"].str.startswith("new").tolist() == [True] * 4 + [False] * (len(new) - 4)

    files = read_folder(folder)
    WAYS_TO_SAVE[way](review, folder / "out")  # The old sheet was still open, and is saved again.
    make(folder)
    assert read_folder(folder) | {"out/review.xlsx": b""} == files | {"out/review.xlsx": b""}
    assert not any("passed over" in note for note in notes)


def test_a_late_mark_in_an_old_sheet_is_reported_and_notes_are_kept(folder, notes):
    review, _ = mark_review(folder)
    review.assign(remark="too plausible").to_csv(folder / "out/review.csv", index=False)
    after = make(folder)
    review.replace({"replacement": {"whom": "thus"}}).to_csv(folder / "out/review.csv", index=False)
    assert make(folder).equals(after) and any("marks in 1 row were passed over" in note for note in notes)
    first, second = (read_csv(folder / f"out/earlier_reviews/review-{number}.csv") for number in (1, 2))
    assert set(first["remark"]) == {"too plausible"} and "thus" in set(second["replacement"])


def test_other_settings_start_afresh_but_never_undo_a_review(folder, notes):
    make(folder, seed=2)
    assert any("'seed' has changed" in note for note in notes)
    mark_review(folder)[0].to_csv(folder / "out/review.csv", index=False)
    files = read_folder(folder)
    with pytest.raises(GardenpathError, match="with another 'seed' .* It was 2"):
        make(folder)
    assert read_folder(folder) == files


def test_an_excluded_word_goes_and_the_others_stay(folder, before):
    row = read_csv(folder / "out/review.csv").query("kind == 'word'").iloc[0]
    (folder / "no.csv").write_text(f'"zzz";"{row["distractor"].upper()}"')
    place = (row["suite"], row["item"], int(row["word_index"]))
    assert find_changes(before, make(folder, exclude=folder / "no.csv")) == {place}


def test_new_sentences_leave_the_distractors_of_the_others_alone(folder, before, notes):
    fillers = (folder / "fillers.txt").read_text("utf-8")
    (folder / "fillers.txt").write_text("Snow lay on the hills.\n" * 2 + fillers, "utf-8")
    with (folder / "birds.csv").open("a") as sheet:
        sheet.write("9,hard,When it rained,the roof,leaked,a lot.\n9,easy,When it poured,the roof,held,up well.\n")
    after = make(folder)
    after = after[~(after["suite"] + after["item"]).isin(["fillers1", "birds9"])]
    assert after["distractor"].tolist() == before["distractor"].tolist()
    assert any("leaves out 1 repeat" in note for note in notes)


@pytest.mark.parametrize(
    ("kind", "cells", "problem"),
    [
        ("word", {"replacement": "two words"}, "not a single word"),
        ("nonword", {"replacement": "people"}, "needs a non-word"),
        ("word", {"reject": "fine"}, "not a clear mark"),
        ("word", {"reject": "wrong"}, "not a clear mark"),
    ],
)
def test_an_unusable_mark_is_refused_with_its_line(folder, kind, cells, problem):
    review = read_csv(folder / "out/review.csv")
    review[review["kind"] == kind].assign(**cells).to_csv(folder / "out/review.csv", index=False)
    with pytest.raises(GardenpathError, match=f"review.csv, line 2.*{problem}"):
        make(folder)


@pytest.mark.parametrize("is_first_run", [True, False])
def test_a_run_that_stops_at_any_write_loses_nothing(folder, monkeypatch, is_first_run):
    """Every file takes its place by one renaming, so a kill and a full disk both come down to a missing one."""
    out, start, rename = folder / "out", folder / "start", Path.replace
    if is_first_run:
        shutil.rmtree(out)
        out.mkdir()
    else:
        mark_review(folder)[0].assign(remark="mine").to_csv(out / "review.csv", index=False)
        (out / "items.csv").write_text("my own notes")
    shutil.copytree(out, start)
    states = []

    def record_and_rename(scratch, path):
        states.append(shutil.copytree(out, folder / f"state{len(states)}"))  # what a kill would leave just now
        return rename(scratch, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", record_and_rename)
        make(folder)
    expected = read_folder(out)
    assert len(states) >= 5 and (is_first_run or expected["items.csv.edited"] == b"my own notes")
    for state in states:
        make(folder, state.name)
        assert read_folder(state) == expected

    def fill_disk(path, content):
        is_full = path.is_relative_to(start)
        with path.open("wb") as file:
            file.write(content[:10] if is_full else content)
        if is_full:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", fill_disk)
        make(folder, "start")
    make(folder, "start")
    assert read_folder(start) == expected


def test_all_unusable_replacements_are_named_at_once(folder):
    review = read_csv(folder / "out/review.csv").query("kind == 'word'").head(3)
    review["replacement"] = ["two words", "whom", review["word"].iloc[2]]
    review.to_csv(folder / "out/review.csv", index=False)
    with pytest.raises(GardenpathError, match="line 2.*not a single word.*\n.*line 4.*the right word itself"):
        make(folder)


def test_a_misspelt_replacement_for_a_word_is_doubted(folder):
    review = read_csv(folder / "out/review.csv").query("kind == 'word'").head(2)
    review.assign(replacement=["whom", "whomm"]).to_csv(folder / "out/review.csv", index=False)
    make(folder)
    review = read_csv(folder / "out/review.csv")
    assert review.loc[review["doubt"].str.contains("may be no word"), "distractor"].tolist() == ["whomm"]


def test_a_capital_that_a_spreadsheet_gave_a_replacement_does_not_give_it_away(folder):
    review = read_csv(folder / "out/review.csv").query("suite == 'birds'").drop_duplicates("kind").sort_values("kind")
    review.assign(replacement=["Blaf", "People"]).to_csv(folder / "out/review.csv", index=False)
    assert {"blaf", "people"} <= set(make(folder)["distractor"].str.strip(".,"))
