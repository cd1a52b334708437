"""The pages of the site that are generated from the code: functions, commands, study keys and tables."""

import json
from typing import Literal, get_args, get_origin, get_type_hints

import typer

import gardenpath
from gardenpath.cli import app
from gardenpath.study.study import PUBLISHED_TABLES, Study

TYPE_NAMES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "object": "a mapping",
}
LIMITS = {"minimum": "at least", "exclusiveMinimum": "above", "maximum": "at most", "exclusiveMaximum": "below"}
COLUMN_TYPES = {str: "text", int: "whole number", float: "number", bool: "true or false"}


def format_table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(escape_cell(cell) for cell in line) + " |" for line in lines) + "\n"


def escape_cell(text):
    return " ".join(text.split()).replace("|", "\\|")


def describe_functions():
    parts = ["# Python functions\n", "[Python](../python.md) has an example of each.\n"]
    for name in gardenpath.__all__:
        directive = "autoclass" if isinstance(getattr(gardenpath, name), type) else "autofunction"
        parts.append(f"```{{eval-rst}}\n.. {directive}:: gardenpath.{name}\n```\n")
    return "\n".join(parts)


def list_choices(annotation):
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return [choice for part in get_args(annotation) for choice in list_choices(part)]


def describe_flag(flag, annotation):
    choices = ", ".join(f"`{choice}`" for choice in list_choices(annotation))
    default = "" if flag.default is None else f"`{json.dumps(flag.default, default=str)}`"
    names = " / ".join(flag.opts + flag.secondary_opts)
    return [f"`{names}`", flag.help or "", choices, "required" if flag.required else default]


def describe_commands():
    parts = ["# Flags of the commands\n", "[Commands](../commands.md) has an example of each.\n"]
    for name, command in typer.main.get_command(app).commands.items():
        annotations = get_type_hints(command.callback)
        rows = [describe_flag(flag, annotations[flag.name]) for flag in command.params]
        table = format_table(["Argument or flag", "Meaning", "Choices", "Default"], rows)
        parts += [f"## gardenpath {name}\n", f"{command.help}\n", table]
    return "\n".join(parts)


def describe_values(schema):
    """Put a key's JSON schema into words."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return " or ".join(describe_values(choice) for choice in choices if choice.get("type") != "null")
    if "const" in schema or "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema.get("enum") or [schema["const"]])
    if "items" in schema:
        return f"a list, each {describe_values(schema['items'])}"
    if "prefixItems" in schema:
        return f"a list of {len(schema['prefixItems'])} values"
    limits = [f"{words} {schema[key]:,}" for key, words in LIMITS.items() if key in schema]
    return ", ".join([TYPE_NAMES.get(schema.get("type"), "any value"), *limits])


def describe_default(key, schema):
    if key in schema.get("required", []):
        return "required"
    default = schema["properties"][key].get("default")
    return "" if default is None else f"`{json.dumps(default)}`"


def describe_study_keys():
    study = Study.model_json_schema()
    parts = [
        "# Values of the study keys\n",
        "[Study keys](../study.md) explains what each key means. The first table has the keys at the top of a study. "
        "Where a key holds further keys, follow its link.\n",
    ]
    for name, schema in {"Study": study, **study["$defs"]}.items():
        rows = [
            [f"`{key}`", describe_values(values), describe_default(key, schema)]
            for key, values in schema["properties"].items()
        ]
        summary = schema.get("description", "").partition("\n\n")[0]
        parts += [f"## {name}\n", f"{summary}\n", format_table(["Key", "Values", "Default"], rows)]
    return "\n".join(parts)


def describe_tables():
    parts = ["# Columns of the tables\n", "A study writes those tables that its analyses call for.\n"]
    for table in PUBLISHED_TABLES:
        rows = [[f"`{column.name}`", COLUMN_TYPES[column.type], column.meaning] for column in table.columns]
        parts += [f"## {table.name}\n", f"{table.row}\n", format_table(["Column", "Type", "Meaning"], rows)]
    return "\n".join(parts)


PAGES = {
    "functions": describe_functions,
    "flags": describe_commands,
    "keys": describe_study_keys,
    "tables": describe_tables,
}


def write_reference(folder):
    folder.mkdir(exist_ok=True)
    for name, describe in PAGES.items():
        (folder / f"{name}.md").write_text(describe(), "utf-8")
