from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

import click

from oddplot.cli import options as shared
from oddplot.cli.read_options import WithModels
lazy from oddplot.client.http import Client
lazy from oddplot.read_options import ResponseOptions


@click.command(cls=WithModels, models=lambda: {"options": ResponseOptions})
@click.argument("experiment")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@shared.lineups
@shared.url
@shared.key
def import_responses(
    experiment: str,
    file: Path,
    lineups: BinaryIO | None,
    url: str,
    key: str,
    options: ResponseOptions,
) -> None:
    """Add responses collected elsewhere to the study with this id.

    FILE needs the columns observer, lineup and choice. Running it again is safe.
    """
    with Client(url, key) as client:
        result = client.call(
            "POST",
            f"/v1/experiments/{quote(experiment, safe='')}/responses",
            files={"file": file.read_bytes()} | ({"lineups": lineups.read()} if lineups else {}),
            params=options.model_dump(mode="json", exclude_defaults=True),
        )
    for note in result["notes"]:
        click.echo(f"Note: {note}", err=True)
    click.echo(
        f"Imported {result['imported']:,} of {result['rows']:,} responses; "
        f"{result['already_stored']:,} were stored already."
    )
