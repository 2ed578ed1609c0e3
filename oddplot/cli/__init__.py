"""The `oddplot` command. Each module in `commands` holds one subcommand, under its own name.

A command imports the library inside its function, so that `--help` answers at once.
"""

import ast
import pkgutil
from importlib import resources
from typing import Any

import click

from oddplot.cli import commands
from oddplot.errors import InputError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = pkgutil.resolve_name(f"{commands.__name__}.{name}:{name}")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _summary(name)) for name in self.list_commands(ctx)])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, FileNotFoundError, PermissionError) as error:
            raise click.ClickException(str(error)) from None


def _summary(command: str) -> str:
    """Read from the source, since importing every command's options is most of `--help`'s time."""
    name = command.replace("-", "_")
    module = ast.parse(resources.files(commands).joinpath(f"{name}.py").read_bytes())
    [function] = [f for f in module.body if isinstance(f, ast.FunctionDef) and f.name == name]
    return str(ast.get_docstring(function)).partition("\n")[0]


@click.group(cls=_Commands, context_settings={"show_default": True})
@click.version_option(package_name="oddplot")
def main() -> None:
    """Crowdsourced visual inference: lineups, observers and p-values."""
