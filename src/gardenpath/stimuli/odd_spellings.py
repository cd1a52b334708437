"""Marks that an experiment's script needs, or that a linguist adds, and that no participant saw."""

from collections.abc import Callable, Mapping

import pandas as pd

from gardenpath.errors import log, quote_excerpt

# Each pattern has the end of a sentence that starts with "'The_owl' was scored".
SCRIPT_SPELLINGS = {
    "[A-Za-z]_[A-Za-z]": "with its underscores. If they stand for spaces, replace them.",
    "%2C": "as it stands. If %2C stands for a comma, replace it.",
    r"(?:^|[.?!] )(?:\++|[#*]{2,})(?: |$)": "with its +, # or *. If that is a fixation cross, remove it.",
}
ODD_SPELLINGS = SCRIPT_SPELLINGS | {
    r"^\*[A-Za-z]": "with its asterisk. If participants did not see it, remove it.",
}


def warn_of_odd_spellings(
    texts: pd.Series, describe_place: Callable[[int], str], spellings: Mapping[str, str] = ODD_SPELLINGS
) -> None:
    """Warn of the first text that has each odd spelling. `describe_place` is given that text's label in `texts`."""
    distinct = texts.drop_duplicates()
    for pattern, problem in spellings.items():
        odd = distinct[distinct.str.contains(pattern)]
        if not odd.empty:
            log.warning(f"{describe_place(int(odd.index[0]))}: {quote_excerpt(odd.iloc[0])} was scored {problem}")
