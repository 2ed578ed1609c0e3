"""Options that several commands take."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from oddplot.config import DEFAULT_PORT, DEFAULT_URL
lazy from oddplot.client.studies import connect

type Command = Callable[..., None]

port = click.option(
    "--port", type=click.IntRange(1, 65535), envvar="ODDPLOT_PORT", default=DEFAULT_PORT
)

processes = click.option(
    "--processes",
    type=click.IntRange(1, 64),
    envvar="ODDPLOT_PROCESSES",
    default=lambda: min(os.process_cpu_count() or 1, 4),
    show_default="one a core, up to 4",
)

data_dir = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=lambda: Path(
        os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "oddplot"
    ),
    envvar="ODDPLOT_DATA_DIR",
    show_default="~/.local/share/oddplot",
    help="Where the embedded database and the logs are kept.",
)

lineups = click.option(
    "--lineups",
    type=click.File("rb"),
    help="A table with a row for each lineup, such as render's answers.csv: its data panel, its "
    "number of panels and any factors.",
)

url = click.option(
    "--url", envvar="ODDPLOT_URL", show_envvar=True, default=DEFAULT_URL, help="The server."
)

key = click.option(
    "--key", envvar="ODDPLOT_API_KEY", show_envvar=True, required=True, help="Your API key."
)


def output(*more: str) -> Callable[[Command], Command]:
    formats = click.Choice(["table", "json", *more])
    return click.option("--format", "output", type=formats, default="table")


def study(command: Command) -> Command:
    """The command takes a study's id, its server and a key, and is passed the study."""

    @functools.wraps(command)
    def connected(id: str, url: str, key: str, **given: Any) -> None:
        command(connect(url, key).study(id), **given)

    return click.argument("id")(url(key(connected)))
