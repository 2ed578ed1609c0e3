"""The options of every command that reads a table."""

import functools
from collections.abc import Callable
from typing import Any

import click

from oddplot.read_options import ReadOptions
from oddplot.spec import parse

Command = Callable[..., None]


def read_options(model: type[ReadOptions]) -> Callable[[Command], Command]:
    """Give a command one option for each field of `model`, and pass them as `options`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_options(**arguments: Any) -> None:
            values = {name: arguments.pop(name) for name in model.model_fields}
            given = {name: value for name, value in values.items() if value not in (None, ())}
            command(options=parse(model, given), **arguments)

        for name, schema in reversed(model.model_json_schema()["properties"].items()):
            repeatable = schema.get("type") == "array"
            click.option(
                f"--{name.replace('_', '-')}",
                type=_type(schema),
                multiple=repeatable,
                help=schema["description"] + " Repeatable." * repeatable,
            )(with_options)
        return with_options

    return decorate


def _type(schema: dict[str, Any]) -> Any:
    value = schema.get("items") or schema.get("anyOf", [schema])[0]
    if "enum" in value:
        return click.Choice(value["enum"])
    return int if value["type"] == "integer" else str
