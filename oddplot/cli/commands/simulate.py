from pathlib import Path
from typing import Any

import click

from oddplot.cli import options, progress
lazy from oddplot.cli.crowd import Crowd, run_pilot
lazy from oddplot.client.http import Client
lazy from oddplot.client.uploading import upload_definition

SHARE = click.FloatRange(0, 1)


@click.command()
@click.argument("study")
@click.option("--detection-rate", type=SHARE, default=0.5, help="The chance of seeing the data.")
@click.option("--drop-out-rate", type=SHARE, default=0.0, help="The share who leave midway.")
@click.option("--careless-rate", type=SHARE, default=0.0, help="The share who rush and guess.")
@click.option(
    "--observers",
    type=click.IntRange(1, 1_000_000),
    show_default="five times those needed",
    help="Send no more than this many.",
)
@click.option("--seed", type=int, help="Seeds the simulated observers' behaviour.")
@options.url
@options.key
def simulate(study: str, url: str, key: str, **behaviour: Any) -> None:
    """Pilot a study through HTTP with simulated observers.

    STUDY is a definition file or a study's id. The pilot is a copy marked as simulated, so
    the real study gets no answer from it and keeps its data panels secret.
    """
    with Client(url, key) as client:
        if Path(study).exists() or not study.isalnum():
            definition = upload_definition(client, Path(study), progress.counting("Pictures"))
        else:
            definition = client.call("GET", f"/v1/experiments/{study}/definition")
        run_pilot(client, definition, Crowd(**behaviour), click.echo)
