from urllib.parse import quote

import click

from oddplot.cli import options
lazy from oddplot.client.http import Client


@click.command()
@click.argument("experiment")
@click.argument("wanted", type=click.Choice(["open", "paused", "closed"]))
@options.url
@options.key
def state(experiment: str, wanted: str, url: str, key: str) -> None:
    """Pause, resume or close the study with this id. Closing cannot be undone."""
    with Client(url, key) as client:
        client.call(
            "PATCH", f"/v1/experiments/{quote(experiment, safe='')}", json={"state": wanted}
        )
    click.echo(f"The study is {wanted}.")
