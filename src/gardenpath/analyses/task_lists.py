"""What the analyses that have the key `tasks` share."""

from collections.abc import Iterable
from typing import Any


def wrap_bare_tasks(value: Any) -> Any:
    """Let a task's name, or a list of tasks, stand for `{tasks: ...}`."""
    return {"tasks": value} if isinstance(value, str | list) else value


def refuse_repeated_names(names: Iterable[str]) -> None:
    """Raise a ValueError if two tasks have one name. Case does not count, since a name becomes a folder's name."""
    seen: set[str] = set()
    for name in names:
        if name.casefold() in seen:
            raise ValueError(f"two tasks are called '{name}'. Remove one, or give it a 'name' of its own.")
        seen.add(name.casefold())
