"""The check of the iMaze authors' file, on SIMULATED files with its layout."""

import pytest

from gardenpath.errors import GardenpathError
from gardenpath.human.readers.imaze_download import Counts, check_imaze_download
from gardenpath.human.settings import Human
from gardenpath.human.trials import read_trials
from gardenpath.io import datasets

ROWS = """MD5,sentence,word_number,word,rt,correct,l_maze
a,Owls hunt voles,0,Owls,500,yes,TRUE
a,Owls hunt voles,1,hunt,600,yes,TRUE
a,Owls hunt voles,2,voles,700,yes,FALSE
b,Owls hunt voles,1,hunt,8341,yes,TRUE
b,Owls hunt voles,2,voles,8342,yes,TRUE
c,Cats nap often,1,nap,650,no,TRUE
c,Cats nap often,2,often,None,no,TRUE
"""


def test_only_the_rows_that_the_authors_fitted_are_counted(write):
    path = write("results.csv", ROWS)
    check_imaze_download(path, Counts(responses=2, participants=2, sentences=1))
    with pytest.raises(GardenpathError, match="has 2 responses of 2 participants.*fits have 3 responses.*--human"):
        check_imaze_download(path, Counts(responses=3, participants=2, sentences=1))


def test_an_absent_column_is_named(write):
    with pytest.raises(GardenpathError, match="lacks the columns l_maze"):
        check_imaze_download(write("results.csv", ROWS.replace("l_maze", "kind")))


def test_the_dataset_is_checked_when_it_is_read_by_name_but_not_by_its_path(write, monkeypatch):
    path = write("results.csv", ROWS)
    monkeypatch.setattr(datasets, "fetch_dataset", lambda name: [path])
    with pytest.raises(GardenpathError, match="41,211 responses of 168 participants to 1,435 sentences"):
        read_trials(Human(source="wilcox2021", task="maze"))
    assert read_trials(Human(source=str(path), task="maze")).summary["participants"] == 3
