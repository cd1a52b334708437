"""Expanding the lists in an entry under `models:` into a model for each combination of their values."""

import math
from itertools import product
from typing import Any

from gardenpath.errors import suggest_spelling
from gardenpath.io.settings import spell_as_written
from gardenpath.labels import label_setting

MAX_MODELS = 2000
_OF_EACH_REVISION = ("train_steps", "train_tokens")  # Beside a list of revisions, each is given as {revision: amount}.
_NEVER_VARIED = ("name", "type", "corpus", "treebank", "source", "grid", "erase", *_OF_EACH_REVISION)


def expand_grid(entry: Any) -> list[Any]:
    """Return the entry's models, named as in `lstm-hidden200-1M-seed2`. Each has the entry's name as its `grid`.

    The entry is as YAML gave it. If it is malformed, it is passed on for the study's validation to refuse.
    """
    if not isinstance(entry, dict) or "name" not in entry:
        return [entry]
    axes = _find_axes(entry)
    if not axes:
        return [entry]
    _check_axes(axes, entry["name"])
    if "revision" in axes:
        _check_amounts(entry)
    return [_build_entry(entry, dict(zip(axes, values, strict=True))) for values in product(*axes.values())]


def _find_axes(entry: dict[str, Any]) -> dict[str, list[Any]]:
    """Return the settings that have a list of values, in the order in which a model's name has them."""
    axes = {str(key): values for key, values in entry.items() if isinstance(values, list) and key not in _NEVER_VARIED}
    corpus = entry.get(_name_corpus_key(entry))
    if isinstance(corpus, dict) and isinstance(corpus.get("tokens"), list):
        axes["tokens"] = corpus["tokens"]
    if "seed" in axes:
        axes["seed"] = axes.pop("seed")  # The seed comes last.
    return axes


def _name_corpus_key(entry: dict[str, Any]) -> str:
    return "treebank" if "treebank" in entry else "corpus"


def _check_axes(axes: dict[str, list[Any]], name: object) -> None:
    for key, values in axes.items():
        if not values or len({str(value) for value in values}) < len(values):
            raise ValueError(f"'{key}' of '{name}' is empty or repeats a value. List each value once.")
    count = math.prod(len(values) for values in axes.values())
    if count > MAX_MODELS:
        raise ValueError(f"'{name}' expands to {count:,} models, and the limit is {MAX_MODELS:,}. Split it.")


def _check_amounts(entry: dict[str, Any]) -> None:
    revisions = spell_as_written(entry["revision"])
    for key in _OF_EACH_REVISION:
        amounts, place = entry.get(key), f"'{key}' of '{entry['name']}'"
        if amounts is None:
            continue
        if not isinstance(amounts, dict):
            raise ValueError(f"{place} must say which revision has which amount, as in {{{revisions[-1]}: 143000}}.")
        for revision in amounts:
            if revision not in revisions:
                advice = suggest_spelling(str(revision), map(str, revisions))
                raise ValueError(f"{place} names '{revision}', which is not among its revisions. {advice}")


def _build_entry(entry: dict[str, Any], combination: dict[str, Any]) -> dict[str, Any]:
    model = {"grid": entry["name"]} | entry
    corpus_key = _name_corpus_key(entry)
    labels = [str(spell_as_written(entry["name"]))]
    for key, value in combination.items():
        if key == "tokens" and isinstance(entry.get(corpus_key), dict):
            model[corpus_key] = entry[corpus_key] | {"tokens": value}
            labels.append(str(value))
        else:
            model[key] = value
            labels.append(label_setting(key, value))
    for key in _OF_EACH_REVISION:
        if "revision" in combination and entry.get(key) is not None:
            model[key] = entry[key].get(str(spell_as_written(combination["revision"])))
    return model | {"name": "-".join(labels)}
