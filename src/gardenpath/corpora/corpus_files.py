"""Which files of a corpus are trained on, and which are held out."""

import re
from collections.abc import Callable
from pathlib import Path

from gardenpath.corpora.settings import Corpus
from gardenpath.errors import log
from gardenpath.io import datasets

TRAIN, VALID, TEST = "train", "valid", "test"
HELD_OUT_EVERY = 40  # Without files for them, one sentence in 40 is held out for validation, and one for testing.
MIN_SENTENCES_TO_HOLD_OUT = 200
_SPLIT_OF_WORD = {
    **dict.fromkeys(("train", "training", "trainset"), TRAIN),
    **dict.fromkeys(("valid", "validation", "validset", "val", "dev", "devel", "devset", "eval", "heldout"), VALID),
    **dict.fromkeys(("test", "testing", "testset"), TEST),
}

SplitOfFile = dict[Path, str | None]  # None stands for a file that is not read.
SplitRule = Callable[[str, Corpus], SplitOfFile]


def assign_splits(source: str, corpus: Corpus) -> SplitOfFile:
    """Return the split of each file of one source. A file that the study holds out is never trained on."""
    split_of_file = assign_splits_by_name(datasets.expand_sources([source], "corpus"))
    held_out = _list_held_out_files(corpus)
    return {file: None if file in held_out else split for file, split in split_of_file.items()}


def assign_splits_by_name(files: list[Path]) -> SplitOfFile:
    """Return the split of each file.

    Names decide where they show a training file beside a held-out one, as `ptb.train.txt` and `ptb.valid.txt` do.
    One word is not enough, since `the_train.txt` may be a novel.
    """
    split_in_name = {file: _find_split_in_name(file) for file in files}
    splits = set(split_in_name.values())
    names_show_splits = TRAIN in splits and (VALID in splits or TEST in splits)
    first_parts = {_get_first_part(file) for file in files}
    if not (names_show_splits or TRAIN in first_parts):
        return dict.fromkeys(files, TRAIN)
    split_of_file: SplitOfFile = {}
    for file, split in split_in_name.items():
        # Beside `train.txt`, a file such as `train_small.txt` is more likely a copy than a further part.
        is_likely_copy = split in first_parts and _get_first_part(file) != split
        split_of_file[file] = None if is_likely_copy else split
    return split_of_file


def assign_splits_as_format_1(source: str, corpus: Corpus) -> SplitOfFile:
    """Return the splits with which a model was trained if its `model.json` has no `corpus_digest`."""
    files = datasets.expand_sources([source], "corpus")
    first_parts = {file: _get_first_part(file) for file in files}
    if TRAIN not in first_parts.values():
        return dict.fromkeys(files, TRAIN)
    return {file: part if part in (TRAIN, VALID, TEST) else None for file, part in first_parts.items()}


def warn_of_unclear_splits(splits: SplitOfFile, corpus: Corpus) -> None:
    """Warn of files that were left unread, and of files that were trained on though their names raise a doubt."""
    held_out = _list_held_out_files(corpus)
    if unread := [file.name for file, split in splits.items() if split is None and file not in held_out]:
        log.warning(
            f"The corpus has a training file, so {', '.join(unread[:5])} beside it was not read. To train on more "
            "files, list them as the corpus's 'source'."
        )
    trained_on = [file for file, split in splits.items() if split == TRAIN]
    if doubtful := [file.name for file in trained_on if _find_split_in_name(file) in (VALID, TEST)]:
        log.warning(
            f"{', '.join(doubtful[:5])} was trained on, though its name suggests held-out text. To hold it out, name "
            "it as the corpus's 'valid' or 'test'."
        )
    _warn_of_versions([file for file in trained_on if _find_split_in_name(file) == TRAIN])


def _warn_of_versions(training_files: list[Path]) -> None:
    """Warn of a file whose name is another's with one more word, as `ptb.char.train` is beside `ptb.train`."""
    file_of_words = {frozenset(_list_words_in_name(file)): file for file in training_files}
    for words, file in file_of_words.items():
        shorter_names = [words - {word} for word in sorted(words)]
        if originals := [file_of_words[name] for name in shorter_names if name in file_of_words]:
            log.warning(
                f"{file.name} was trained on beside {originals[0].name}. If it is another version of that text, "
                "list only the right files as the corpus's 'source', 'valid' and 'test'."
            )


def _list_held_out_files(corpus: Corpus) -> list[Path]:
    return datasets.expand_sources([path for path in (corpus.valid, corpus.test) if path], "corpus")


def _list_words_in_name(file: Path) -> list[str]:
    return re.findall("[a-z]+", file.name.lower())


def _find_split_in_name(file: Path) -> str | None:
    if _get_first_part(file) in (TRAIN, VALID, TEST):
        return _get_first_part(file)
    splits = {_SPLIT_OF_WORD[word] for word in _list_words_in_name(file) if word in _SPLIT_OF_WORD}
    return splits.pop() if len(splits) == 1 else None


def _get_first_part(file: Path) -> str:
    """Return the file's name up to its first full stop."""
    return file.name.split(".")[0]
