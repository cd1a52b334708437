"""The works to cite for the datasets of probing."""

_CITATIONS = {"ud-ewt": "silveira2014", "gum": "zeldes2017", "uner-ewt": "mayhew2024", "up-ewt": "akbik2015"}


def cite_source(source: str) -> tuple[str, ...]:
    """Return the citation key of a dataset, and none for a file of the user's."""
    return (_CITATIONS[source],) if source in _CITATIONS else ()
