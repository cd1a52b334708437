"""The works that a methods paragraph cites. Each analysis and model family keeps its own in a `references.bib`."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A value stands in braces, which may hold two more levels of them, or in quotes, or is a bare number.
_FIELD = re.compile(r'(\w+)\s*=\s*(?:\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}|"([^"]*)"|(\d+))')
_ACCENT = re.compile(r"""\\(["'`^~]|[cv](?=[ {]))[ {]?(\w)""")
_COMBINING_MARKS = dict(zip("\"'`^~cv", "\u0308\u0301\u0300\u0302\u0303\u0327\u030c", strict=True))
_VENUE_FIELDS = ("journal", "booktitle", "howpublished", "publisher", "school", "institution")


@cache
def read_references() -> dict[str, str]:
    """Return every BibTeX entry by its key."""
    entries = {}
    for file in sorted(_PACKAGE.rglob("references.bib")):
        for entry in re.split(r"\n+(?=@)", file.read_text("utf-8").strip()):
            entries[re.split("[{,]", entry)[1]] = entry
    return entries


def find_reference(key: str) -> str:
    if key not in read_references():
        raise LookupError(f"No file references.bib has the key '{key}', which a methods sentence cites.")
    return read_references()[key]


def format_bibtex(keys: Iterable[str]) -> str:
    return "".join(f"{find_reference(key)}\n\n" for key in keys)


def cite_in_text(key: str) -> str:
    """Return a citation such as `Hu et al., 2020`, from an entry whose authors are written as `Last, First`."""
    fields = _read_fields(key)
    surnames = [author.split(",")[0] for author in fields["author"].split(" and ")]
    names = f"{surnames[0]} et al." if len(surnames) > 2 else " & ".join(surnames)
    return f"{names}, {fields['year']}"


def format_reference(key: str) -> str:
    """Return the work as a list of references gives it: authors, year, title, and where it appeared."""
    fields = _read_fields(key)
    *others, last = map(_abbreviate_name, fields["author"].split(" and "))
    authors = f"{', '.join(others)}, & {last}" if others else last
    venue = next((fields[name] for name in _VENUE_FIELDS if name in fields), "")
    volume = fields.get("volume", "")
    if "number" in fields:
        volume += f"({fields['number']})"
    place = ", ".join(filter(None, [venue, volume, fields.get("pages")]))
    parts = filter(None, [f"{authors} ({fields['year']})", fields.get("title"), place])
    return " ".join(part if part.endswith((".", "?", "!")) else f"{part}." for part in parts)


def _abbreviate_name(author: str) -> str:
    """Return `Wang, S.-F.` for `Wang, Sheng-Fu`. The name of a group has no comma, and stays whole."""
    surname, comma, given_names = author.partition(",")
    return surname + comma + re.sub(r"(\w)[^\s-]*", r"\1.", given_names)


def _read_fields(key: str) -> dict[str, str]:
    """Return the entry's fields as plain text."""
    fields = {name.lower(): _remove_latex("".join(forms)) for name, *forms in _FIELD.findall(find_reference(key))}
    if not {"author", "year"} <= fields.keys():
        raise LookupError(f"The reference '{key}' needs an author and a year.")
    return fields


def _remove_latex(text: str) -> str:
    text = _ACCENT.sub(lambda accent: accent[2] + _COMBINING_MARKS[accent[1]], text)
    text = re.sub(r"[{}]|\\(?=[&%_#])", "", text).replace("---", "—").replace("--", "–")
    return unicodedata.normalize("NFC", " ".join(text.split()))
