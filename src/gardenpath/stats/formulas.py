"""Reading the right-hand side of a regression formula in lme4's notation.

Formula libraries evaluate their input as Python. Here a formula may hold only names and operators, and the names are
swapped for placeholders before any library sees it.
"""

import re
from dataclasses import dataclass
from itertools import accumulate

NAME = re.compile(r"`([^`]+)`|([^\W\d][\w.]*)")  # a name in backticks, or a plain name
# Its effects, its bar and its group. It cannot be crossed with what follows.
_RANDOM_TERM = re.compile(r"(?:\+\s*)?\(([^()|]+)(\|\|?)([^()|]+)\)(?!\s*[*:^])")
# The fixed part is checked with every name written as x. An operand is x, 0 or 1, with its brackets and powers.
_OPERAND = r"\(*[x01](\)|\^[23])*"
_OPERANDS_AND_OPERATORS = re.compile(rf"{_OPERAND}([-+*:]{_OPERAND})*")
_CROSSED_NUMBER = re.compile(r"[*:][01]|[01][*:]")


def list_names(text: str) -> list[str]:
    """Return the distinct names in a formula, in their order and without backticks."""
    return list(dict.fromkeys(quoted or plain for quoted, plain in NAME.findall(text)))


def quote_if_needed(name: str) -> str:
    """Return a name as a formula must write it, which is in backticks if it holds a space or an operator."""
    return name if list_names(name) == [name] else f"`{name}`"


@dataclass(frozen=True)
class RandomTerm:
    """A term such as `(1 + length || participant)`."""

    group: str
    slopes: tuple[str, ...] = ()
    intercept: bool = True
    correlated: bool = False

    def __str__(self) -> str:
        effects = ["1" if self.intercept else "0", *map(quote_if_needed, self.slopes)]
        bar = "|" if self.correlated else "||"
        return f"({' + '.join(effects)} {bar} {quote_if_needed(self.group)})"


def parse_terms(text: str) -> tuple[str, tuple[RandomTerm, ...]]:
    """Return the fixed part and the random terms of what follows the `~`. Raise ValueError if it is malformed."""
    random_terms = tuple(_parse_random_term(*match.groups()) for match in _RANDOM_TERM.finditer(text))
    fixed = _RANDOM_TERM.sub("", text).strip().removeprefix("+").strip()
    _check_fixed_part(fixed)
    return fixed, random_terms


def _parse_random_term(effects: str, bar: str, group: str) -> RandomTerm:
    summands = [summand.strip() for summand in effects.split("+")]
    is_plain_sum = all(summand in ("0", "1") or NAME.fullmatch(summand) for summand in summands)
    if not is_plain_sum or not NAME.fullmatch(group.strip()):
        raise ValueError("a random term is a sum of plain names by one group, as in (1 + length | participant).")
    return RandomTerm(
        list_names(group)[0], tuple(list_names(effects)), intercept="0" not in summands, correlated=bar == "|"
    )


def _check_fixed_part(fixed: str) -> None:
    skeleton = "".join(NAME.sub("x", fixed).split())
    # In a formula x^2 is x crossed with itself, which is just x, and not the square that its writer meant.
    if not _OPERANDS_AND_OPERATORS.fullmatch(skeleton) or "x^" in skeleton or _CROSSED_NUMBER.search(skeleton):
        raise ValueError(
            "a formula may hold only column names, + - * : (...)^2 and random terms such as "
            "(1 + surprisal_bits | participant). Put any other function of a column into a column of its own."
        )
    depths = list(accumulate((mark == "(") - (mark == ")") for mark in skeleton))
    if min(depths) < 0 or depths[-1] > 0:
        raise ValueError("the formula's brackets do not match. Close each one.")
