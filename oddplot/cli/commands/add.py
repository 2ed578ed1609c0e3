from pathlib import Path

import click

from oddplot.cli import options, progress
lazy from oddplot.client.studies import Study


@click.command()
@options.study
@click.argument("file", type=click.Path(path_type=Path))
def add(study: Study, file: Path) -> None:
    """Add the lineups of FILE to a study that is running.

    FILE is as for `create`, but only its lineups are taken.
    """
    after = study.add(file, progress.counting("Pictures"))
    had, has = (one.experiment["progress"]["lineups"] for one in (study, after))
    click.echo(f"Added {has - had:,}; the study has {has:,} lineups.")
