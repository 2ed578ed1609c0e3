"""A model's fields as a command's options, as for every command that reads a table."""

import functools
from collections.abc import Callable
from typing import Any

import click

from oddplot.spec import Spec, parse

Command = Callable[..., None]

_TYPES = {"integer": int, "number": float, "string": str}


def read_options(model: type[Spec]) -> Callable[[Command], Command]:
    """Give a command one option for each field of `model`, and pass them as `options`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_options(**arguments: Any) -> None:
            values = {name: arguments.pop(name) for name in model.model_fields}
            given = {name: value for name, value in values.items() if value not in (None, ())}
            command(options=parse(model, given), **arguments)

        schema = model.model_json_schema()
        for name, field in reversed(schema["properties"].items()):
            required = name in schema.get("required", ())
            option = click.option(f"--{name.replace('_', '-')}", required=required, **_like(field))
            option(with_options)
        return with_options

    return decorate


def _like(field: dict[str, Any]) -> dict[str, Any]:
    value = field.get("items") or field.get("anyOf", [field])[0]
    text = field.get("description", "")
    if value["type"] == "boolean":
        return {"is_flag": True, "default": None, "help": text}
    if repeatable := field.get("type") == "array":
        text += " Repeatable."
    if field.get("default") not in (None, []):
        text += f"  [default: {field['default']}]"
    kind = click.Choice(value["enum"]) if "enum" in value else _TYPES[value["type"]]
    return {"type": kind, "multiple": repeatable, "help": text}
