"""The three splits of a corpus or a treebank, and how the names of files show them."""

import re
from pathlib import Path

TRAIN, VALID, TEST = "train", "valid", "test"
HELD_OUT_EVERY = 40  # Without files for them, one sentence in 40 is held out for validation, and one for testing.
MIN_SENTENCES_TO_HOLD_OUT = 200
_SPLIT_OF_WORD = {
    **dict.fromkeys(("train", "training", "trainset"), TRAIN),
    **dict.fromkeys(("valid", "validation", "validset", "val", "dev", "devel", "devset", "eval", "heldout"), VALID),
    **dict.fromkeys(("test", "testing", "testset"), TEST),
}

SplitOfFile = dict[Path, str | None]  # None stands for a file that is not read.


def assign_splits_by_name(files: list[Path]) -> SplitOfFile:
    """Return the split of each file.

    Names decide where they show a training file beside a held-out one, as `ptb.train.txt` and `ptb.valid.txt` do.
    One word is not enough, since `the_train.txt` may be a novel.
    """
    split_in_name = {file: find_split_in_name(file) for file in files}
    splits = set(split_in_name.values())
    names_show_splits = TRAIN in splits and (VALID in splits or TEST in splits)
    first_parts = {get_first_part(file) for file in files}
    if not (names_show_splits or TRAIN in first_parts):
        return dict.fromkeys(files, TRAIN)
    split_of_file: SplitOfFile = {}
    for file, split in split_in_name.items():
        # Beside `train.txt`, a file such as `train_small.txt` is more likely a copy than a further part.
        is_likely_copy = split in first_parts and get_first_part(file) != split
        split_of_file[file] = None if is_likely_copy else split
    return split_of_file


def list_words_in_name(file: Path) -> list[str]:
    return re.findall("[a-z]+", file.name.lower())


def find_split_in_name(file: Path) -> str | None:
    if get_first_part(file) in (TRAIN, VALID, TEST):
        return get_first_part(file)
    splits = {_SPLIT_OF_WORD[word] for word in list_words_in_name(file) if word in _SPLIT_OF_WORD}
    return splits.pop() if len(splits) == 1 else None


def get_first_part(file: Path) -> str:
    """Return the file's name up to its first full stop."""
    return file.name.split(".")[0]
