"""Reading YAML into typed settings, with messages that name the file, the key and the remedy."""

import glob
from pathlib import Path
from typing import Annotated, Any, TypeVar

import pydantic
from pydantic import AfterValidator, BeforeValidator, ConfigDict, ValidationInfo, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from gardenpath.errors import GardenpathError, excerpt, single_line, suggest
from gardenpath.files import read_text

MAX_SETTINGS_BYTES = 2**20
MAX_SETTINGS_VALUES = 100_000
MAX_SETTINGS_DEPTH = 20

T = TypeVar("T")
Model = TypeVar("Model", bound=pydantic.BaseModel)


class Settings(pydantic.BaseModel):
    """Refuses unknown keys. A key left without a value takes its default."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        for key in given:
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {suggest(str(key), cls.model_fields)}")
        return {key: value for key, value in given.items() if value is not None}


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _beside_the_file(source: str, info: ValidationInfo) -> str:
    """Make a path absolute. The name of a dataset, or of a model on the Hub, stays as it is."""
    if not info.context or source in info.context["names"]:
        return source
    folder: Path = info.context["folder"]
    relative = Path(source).expanduser()
    if not (folder / relative).exists() and "\\" in source:  # typed on Windows
        relative = Path(source.replace("\\", "/"))
    if not (folder / relative).exists() and any(mark in source for mark in "*?["):
        return str(Path(glob.escape(str(folder))) / relative)
    return str((folder / relative).resolve())


def _folder_or_hub_name(source: str, info: ValidationInfo) -> str:
    path = _beside_the_file(source, info)
    return path if Path(path).exists() or source.startswith((".", "~")) else source


OneOrMore = Annotated[list[T], BeforeValidator(_as_list)]
Source = Annotated[str, AfterValidator(_beside_the_file)]
HubSource = Annotated[str, AfterValidator(_folder_or_hub_name)]


def read_yaml(path: Path) -> Any:
    text = read_text(path, MAX_SETTINGS_BYTES)
    try:
        if text.count("[") - text.count("]") > MAX_SETTINGS_DEPTH or "[" * MAX_SETTINGS_DEPTH in text:
            raise RecursionError
        content = YAML(typ="safe", pure=True).load(text)
        _check_size(content, path)
    except RecursionError as error:
        raise GardenpathError(f"{path} is nested more than {MAX_SETTINGS_DEPTH} deep. Flatten it.") from error
    except (YAMLError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        raise GardenpathError(
            f"{path}{f', line {mark.line + 1}' if mark else ''}: not valid YAML "
            f"({single_line(getattr(error, 'problem', None) or error)}). Indent with spaces, not tabs, give "
            "each key once, and put straight quotes around values that hold ':', '%', '*' or '#'."
        ) from error
    return content


def _check_size(content: Any, path: Path) -> None:
    """Aliases can make a few lines stand for billions of values."""
    level, count = [content], 0
    for _ in range(MAX_SETTINGS_DEPTH):
        containers = [v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)]
        if (count := count + sum(map(len, containers))) > MAX_SETTINGS_VALUES:
            raise GardenpathError(f"{path} expands to more than {MAX_SETTINGS_VALUES:,} values. Shorten it.")
        if not (level := [value for container in containers for value in container]):
            return
    raise RecursionError


def validate(model: type[Model], content: Any, place: object, context: dict[str, Any] | None = None) -> Model:
    try:
        return model.model_validate(content, context=context)
    except pydantic.ValidationError as error:
        problems = [f"{place}{_key_path(problem['loc'])}: {_explain(problem)}" for problem in error.errors()]
        raise GardenpathError("\n".join(list(dict.fromkeys(problems))[:5])) from error


def _key_path(location: tuple[int | str, ...]) -> str:
    steps = [f"entry {step + 1}" if isinstance(step, int) else step for step in location]
    named = [
        step for step in steps if "[" not in step and not step.startswith("constrained-")
    ]  # the rest are pydantic's names for validators
    return f", {' > '.join(named)}" if named else ""


def _explain(problem: Any) -> str:
    match problem["type"]:
        case "value_error":
            return str(problem["ctx"]["error"])
        case "missing":
            return "this key is required. Add it."
        case "union_tag_not_found":
            return "the key 'type' is required. Add it."
        case "union_tag_invalid":
            tag, valid = problem["ctx"]["tag"], problem["ctx"]["expected_tags"].replace("'", "").split(", ")
            return f"unknown type '{tag}'. {suggest(tag, valid)}"
        case "model_type" | "model_attributes_type" | "dict_type":
            return f"expected keys with values, not {excerpt(problem['input'])}. Write each as 'key: value'."
    return f"{problem['msg']}, not {excerpt(problem['input'])}."
