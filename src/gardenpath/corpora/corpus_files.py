"""Which files of a corpus are trained on, and which are held out."""

from collections.abc import Callable
from pathlib import Path

from gardenpath.corpora.settings import Corpus
from gardenpath.corpora.split_names import (
    TEST,
    TRAIN,
    VALID,
    SplitOfFile,
    assign_splits_by_name,
    find_split_in_name,
    get_first_part,
    list_words_in_name,
)
from gardenpath.corpora.treebanks.files import assign_treebank_splits, find_telling_file, list_treebank_files
from gardenpath.corpora.treebanks.formats import looks_like_treebank
from gardenpath.errors import GardenpathError, log
from gardenpath.io import datasets

SplitRule = Callable[[str, Corpus], SplitOfFile]


def is_treebank(source: str, corpus: Corpus) -> bool:
    """Return whether a source is read as a treebank. Unless the corpus says so, its first file must clearly be one."""
    if dataset := datasets.load_registry().get(source):
        return dataset.kind == "treebank"
    if corpus.format:
        return corpus.format == "treebank"
    file = find_telling_file(source)
    return file is not None and looks_like_treebank(file)


def list_trees_in_subfolders(folder: Path) -> list[Path]:
    """Return the files below a folder that are read if the folder is given as a treebank."""
    try:
        files = [file for file in list_treebank_files(folder) if file.parent != folder]
        return files if files and looks_like_treebank(files[0]) else []
    except (GardenpathError, OSError):  # The folder may be meant as something else, whose reader names the fault.
        return []


def assign_splits(source: str, corpus: Corpus) -> SplitOfFile:
    """Return the split of each file of one source. A file that the study holds out is never trained on."""
    if is_treebank(source, corpus):
        split_of_file = assign_treebank_splits(source)
    else:
        split_of_file = assign_splits_by_name(datasets.expand_sources([source], "corpus"))
    held_out = list_held_out_files(corpus)
    return {file: None if file in held_out else split for file, split in split_of_file.items()}


def assign_splits_as_format_1(source: str, corpus: Corpus) -> SplitOfFile:
    """Return the splits with which a model was trained if its `model.json` has no `corpus_digest`."""
    files = datasets.expand_sources([source], "corpus")
    first_parts = {file: get_first_part(file) for file in files}
    if TRAIN not in first_parts.values():
        return dict.fromkeys(files, TRAIN)
    return {file: part if part in (TRAIN, VALID, TEST) else None for file, part in first_parts.items()}


def warn_of_unclear_splits(splits: SplitOfFile, corpus: Corpus) -> None:
    """Warn of files that were left unread, and of files that were trained on though their names raise a doubt."""
    held_out = list_held_out_files(corpus)
    if unread := [file.name for file, split in splits.items() if split is None and file not in held_out]:
        log.warning(
            f"The corpus has a training file, so {', '.join(unread[:5])} beside it was not read. To train on more "
            "files, list them as the corpus's 'source'."
        )
    trained_on = [file for file, split in splits.items() if split == TRAIN]
    if doubtful := [file.name for file in trained_on if find_split_in_name(file) in (VALID, TEST)]:
        log.warning(
            f"{', '.join(doubtful[:5])} was trained on, though its name suggests held-out text. To hold it out, name "
            "it as the corpus's 'valid' or 'test'."
        )
    _warn_of_versions([file for file in trained_on if find_split_in_name(file) == TRAIN])


def _warn_of_versions(training_files: list[Path]) -> None:
    """Warn of a file whose name is another's with one more word, as `ptb.char.train` is beside `ptb.train`."""
    file_of_words = {frozenset(list_words_in_name(file)): file for file in training_files}
    for words, file in file_of_words.items():
        shorter_names = [words - {word} for word in sorted(words)]
        if originals := [file_of_words[name] for name in shorter_names if name in file_of_words]:
            log.warning(
                f"{file.name} was trained on beside {originals[0].name}. If it is another version of that text, "
                "list only the right files as the corpus's 'source', 'valid' and 'test'."
            )


def list_held_out_files(corpus: Corpus) -> list[Path]:
    return datasets.expand_sources([path for path in (corpus.valid, corpus.test) if path], "corpus")
