from pathlib import Path
from typing import BinaryIO

import click

from oddplot.cli import options as shared
from oddplot.cli.read_options import WithModels
lazy from oddplot.client.studies import Study
lazy from oddplot.read_options import ResponseOptions


@click.command(cls=WithModels, models=lambda: {"options": ResponseOptions})
@shared.study
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@shared.lineups
def import_responses(
    study: Study, file: Path, lineups: BinaryIO | None, options: ResponseOptions
) -> None:
    """Add responses collected elsewhere to the study with this id.

    FILE needs the columns observer, lineup and choice. Running it again is safe.
    """
    result = study.call(
        "POST",
        "/responses",
        files={"file": file.read_bytes()} | ({"lineups": lineups.read()} if lineups else {}),
        params=options.model_dump(mode="json", exclude_defaults=True),
    )
    for note in result["notes"]:
        click.echo(f"Note: {note}", err=True)
    click.echo(
        f"Imported {result['imported']:,} of {result['rows']:,} responses; "
        f"{result['already_stored']:,} were stored already."
    )
