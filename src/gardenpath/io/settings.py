"""Reading YAML into typed settings. Error messages name the file, the key and the remedy."""

import glob
import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar, get_args

import pydantic
from pydantic import AfterValidator, BeforeValidator, ConfigDict, ValidationInfo, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import ScalarNode

from gardenpath.errors import GardenpathError, quote_excerpt, shorten_error, suggest_spelling
from gardenpath.io.files import read_text

MAX_SETTINGS_BYTES = 2**20
MAX_SETTINGS_VALUES = 100_000
MAX_SETTINGS_DEPTH = 20
COUNT_PATTERN = r"(\d{1,15}(?:\.\d+)?) ?([kmbt]?)"
_MULTIPLIERS = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}

T = TypeVar("T")
Model = TypeVar("Model", bound=pydantic.BaseModel)


class _WrittenInt(int):
    spelling: str


class _WrittenFloat(float):
    spelling: str


class _SpellingKeeper(SafeConstructor):
    """YAML reads `007` as 7 and `1.10` as 1.1. Only the setting knows whether that is meant, so both are kept."""

    def construct_number(self, node: ScalarNode) -> int | float:
        is_int = str(node.tag).endswith(":int")
        number: int | float = self.construct_yaml_int(node) if is_int else self.construct_yaml_float(node)
        if str(number) == node.value:
            return number
        written = _WrittenInt(number) if isinstance(number, int) else _WrittenFloat(number)
        written.spelling = node.value
        return written

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        for key, _ in node.value:  # every key is a name
            if isinstance(key, ScalarNode) and str(key.tag).endswith((":int", ":float")):
                key.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


_SpellingKeeper.add_constructor("tag:yaml.org,2002:int", _SpellingKeeper.construct_number)
_SpellingKeeper.add_constructor("tag:yaml.org,2002:float", _SpellingKeeper.construct_number)
# No setting is a date.
_SpellingKeeper.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


def spell_as_written(value: Any) -> Any:
    """Return the value with each number in it as text, spelled as in the YAML file if it came from one."""
    if isinstance(value, dict):
        return {key: spell_as_written(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [spell_as_written(inner) for inner in value]
    if isinstance(value, int | float) and not isinstance(value, bool):
        return getattr(value, "spelling", str(value))
    return value


def _holds_text(annotation: Any) -> bool:
    """Return whether the type is text or a collection of text. Nested settings handle their own keys."""
    return annotation is str or any(_holds_text(argument) for argument in get_args(annotation))


class Settings(pydantic.BaseModel):
    """The base class of all settings.

    An unknown key is refused, a key without a value takes its default, and text keeps its spelling.
    """

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, content: Any) -> Any:
        if not isinstance(content, dict):
            return content
        filled = {}
        for key, value in content.items():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {suggest_spelling(str(key), cls.model_fields)}")
            if value is not None:
                filled[key] = spell_as_written(value) if _holds_text(cls.model_fields[key].annotation) else value
        return filled

    def find_changed(self, keys: Iterable[str]) -> list[str]:
        """Return those of the keys whose value is not the default."""
        fields = type(self).model_fields
        return [key for key in keys if getattr(self, key) != fields[key].get_default(call_default_factory=True)]


class IdleSetting(NamedTuple):
    """A setting that differs from its default and still changes nothing. The reason follows the word `since`."""

    key: str
    reason: str


def _wrap_in_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _resolve_path(source: str, info: ValidationInfo) -> str:
    """Make a path absolute, starting from the folder of the YAML file. The name of a dataset stays as it is."""
    if not info.context or source in info.context["names"]:
        return source
    folder: Path = info.context["folder"]
    relative = Path(source).expanduser()
    if not (folder / relative).exists() and "\\" in source:  # typed on Windows
        relative = Path(source.replace("\\", "/"))
    if not (folder / relative).exists() and any(mark in source for mark in "*?["):
        return str(Path(glob.escape(str(folder))) / relative)
    return str((folder / relative).resolve())


def _resolve_path_or_hub_name(source: str, info: ValidationInfo) -> str:
    """Make a path absolute, unless it may be the name of a model on the Hugging Face Hub."""
    path = _resolve_path(source, info)
    return path if Path(path).exists() or source.startswith((".", "~")) else source


OneOrMore = Annotated[list[T], BeforeValidator(_wrap_in_list)]
Source = Annotated[str, AfterValidator(_resolve_path)]
HubSource = Annotated[str, AfterValidator(_resolve_path_or_hub_name)]


def list_path_keys(annotation: Any) -> set[str]:
    """Return the names of the keys, at any depth of a settings class, whose type is `Source` or holds one."""
    keys: set[str] = set()
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        for key, field in annotation.model_fields.items():
            keys |= list_path_keys(field.annotation)
            if _holds_path(field.rebuild_annotation()):
                keys.add(key)
    return keys.union(*map(list_path_keys, get_args(annotation)))


def _holds_path(annotation: Any) -> bool:
    if isinstance(annotation, AfterValidator):
        return annotation in (*get_args(Source), *get_args(HubSource))
    return any(_holds_path(argument) for argument in get_args(annotation))


def read_yaml(path: Path) -> Any:
    """Return the content of a YAML file, which may be neither huge nor nested very deeply."""
    text = read_text(path, MAX_SETTINGS_BYTES)
    try:
        if text.count("[") - text.count("]") > MAX_SETTINGS_DEPTH or "[" * MAX_SETTINGS_DEPTH in text:
            raise RecursionError  # the parser would take very long to find that out
        reader = YAML(typ="safe", pure=True)
        reader.Constructor = _SpellingKeeper
        content = reader.load(text)
        _check_size(content, path)
    except RecursionError as error:
        raise GardenpathError(f"{path} is nested more than {MAX_SETTINGS_DEPTH} deep. Flatten it.") from error
    except (YAMLError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        problem = shorten_error(getattr(error, "problem", None) or error)
        raise GardenpathError(
            f"{place}: not valid YAML ({problem}). Indent with spaces, not tabs, give each key once, and put "
            "straight quotes around values that hold ':', '%', '*', '#' or a '{' of their own."
        ) from error
    return content


def _check_size(content: Any, path: Path) -> None:
    """Stop if the content is huge or too deep. With aliases, a few lines can stand for billions of values."""
    level, count = [content], 0
    for _ in range(MAX_SETTINGS_DEPTH):
        containers = [value for value in level if isinstance(value, dict | list)]
        count += sum(len(container) for container in containers)
        if count > MAX_SETTINGS_VALUES:
            raise GardenpathError(f"{path} expands to more than {MAX_SETTINGS_VALUES:,} values. Shorten it.")
        level = []
        for container in containers:
            level.extend(container.values() if isinstance(container, dict) else container)
        if not level:
            return
    raise RecursionError


def validate_settings(model: type[Model], content: Any, place: object, context: dict[str, Any] | None = None) -> Model:
    """Return the content as settings, or raise an error that lists its first few problems under `place`."""
    try:
        return model.model_validate(content, context=context)
    except pydantic.ValidationError as error:
        problems = [f"{_locate_key(place, each['loc'])}: {_explain_problem(each)}" for each in error.errors()]
        raise GardenpathError("\n".join(list(dict.fromkeys(problems))[:5])) from error


def _locate_key(place: object, location: tuple[int | str, ...]) -> str:
    """Return a place such as `study.yaml, models > entry 2 > epochs`."""
    steps = []
    for step in location:
        if isinstance(step, int):
            steps.append(f"entry {step + 1}")
        elif "[" not in step and not step.startswith("constrained-"):  # those are pydantic's names for validators
            steps.append(step)
    return f"{place}, {' > '.join(steps)}" if steps else str(place)


def _explain_problem(problem: Any) -> str:
    match problem["type"]:
        case "value_error":
            return str(problem["ctx"]["error"])
        case "missing":
            return "this key is required. Add it."
        case "union_tag_not_found":
            return "the key 'type' is required. Add it."
        case "union_tag_invalid":
            tag, valid = problem["ctx"]["tag"], problem["ctx"]["expected_tags"].replace("'", "").split(", ")
            return f"unknown type '{tag}'. {suggest_spelling(tag, valid)}"
        case "model_type" | "model_attributes_type" | "dict_type":
            return f"expected keys with values, not {quote_excerpt(problem['input'])}. Write each as 'key: value'."
        case "tuple_type":
            return f"expected two values in brackets, as in [100, 5000], not {quote_excerpt(problem['input'])}."
        case "less_than" | "less_than_equal" if 1 in problem["ctx"].values():
            return f"{problem['msg']}, not {quote_excerpt(problem['input'])}. Write a share such as 80% as 0.8."
    return f"{problem['msg']}, not {quote_excerpt(problem['input'])}."


def wrap_bare_source(value: Any) -> Any:
    """Let a bare name or path, or a list of them, stand for `{source: ...}`."""
    return {"source": value} if isinstance(value, str | list) else value


def parse_count(value: Any) -> Any:
    """Read a count such as `143k` or `1.5T`. A value that is not text is left for pydantic to judge."""
    if not isinstance(value, str):
        return value
    match = re.fullmatch(COUNT_PATTERN, value.lower())
    if not match:
        raise ValueError(f"'{value}' is not a count. Write it as 250000, 250k, 1.5M, 4B or 2T.")
    return round(Decimal(match[1]) * _MULTIPLIERS[match[2]])
