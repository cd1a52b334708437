"""The works to cite for the corpora and treebanks that are known by name."""

_WORK_OF_DATASET = {
    "wikitext-2": "merity2016",
    "gum": "zeldes2017",
    "gum-dependencies": "zeldes2017",
    "craft": "verspoor2012",
    "ud-ewt": "silveira2014",
    "uner-ewt": "mayhew2024",
    "up-ewt": "akbik2015",
    "pmb-ccg": "abzianidze2017",
}


def cite_datasets(*sources: str) -> tuple[str, ...]:
    """Return the citation key of each source that is a dataset. A file of the user's has none."""
    return tuple(_WORK_OF_DATASET[source] for source in sources if source in _WORK_OF_DATASET)
